"""Labels, predictions or losses that are given as values, and not as columns of a file."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.intake.formats.frames import array_of, is_frame
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.table.table import Table


def table_of_arrays(given: Mapping[str, Any]) -> tuple[Table, dict[str, Any]]:
    """Return a table of the arguments' values, and the names of each argument's columns in it.

    Values are matched by position. The table's frame has the index of a series, if one was given.
    """
    columns: dict[str, Any] = {}
    names: dict[str, Any] = {}
    parts_given: list[tuple[str, Any]] = []
    for argument, value in given.items():
        if isinstance(value, str | int):
            raise InputError(f"`file` is needed: the table that has the column {quoted(value)}")
        several = is_frame(value)
        parts = {str(name): value[name] for name in getattr(value, "columns", value)} if several else {argument: value}
        parts_given += [(argument, part) for part in parts.values()]
        own = {
            key: cells for name, part in parts.items() for key, cells in _split_columns(argument, name, part).items()
        }
        if taken := own.keys() & columns.keys():
            raise InputError(f"`{argument}` must not have a column named {quoted(min(taken))}, which is taken")
        columns |= own
        names[argument] = list(own) if len(own) != 1 else next(iter(own))
    if len({len(values) for values in columns.values()}) > 1:
        lengths = listed([f"{name} has {len(values):,}" for name, values in columns.items()])
        raise InputError(f"each held-out case needs one value in every column, but {lengths}")
    table = read_table(columns, name="the table")
    refuse_other_orders(parts_given)
    if indexes := [part.index for _, part in parts_given if hasattr(part, "iloc")]:
        table.frame.index = next((index for index in indexes if index.has_duplicates), indexes[0])
    return table, names


def refuse_other_orders(given: Iterable[tuple[str, Any]]) -> None:
    """Refuse series or frames, each given with its argument's name, that have one index in different orders."""
    indexes = [(argument, values.index) for argument, values in given if hasattr(values, "iloc")]
    for argument, index in indexes[1:]:
        first, usual = indexes[0]
        if not index.equals(usual) and index.nlevels == usual.nlevels and index.isin(usual).all():
            raise InputError(
                f"`{first}` and `{argument}` have the same index in different orders. To match them by the index, "
                "reindex one like the other; to match them by position, give their .to_numpy()"
            )


def _split_columns(argument: str, name: str, values: Any) -> dict[str, Any]:
    """Return an argument's values as named 1-D arrays, so that pandas cannot align them by a shuffled index."""
    try:
        array = array_of(values.astype(object) if _has_nullable_integers(values) else values)
    except (TypeError, ValueError):
        raise InputError(f"`{argument}` must hold one value for each held-out case") from None
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim and not len(array):
        raise InputError(f"`{argument}` is empty, and an empty held-out set shows nothing")
    if array.ndim == 2 and argument == "prediction":
        return {f"{name}.{position}": column for position, column in enumerate(array.T)}
    if array.ndim != 1:
        raise InputError(
            f"`{argument}` must hold one value for each held-out case, not an array of shape {array.shape}"
        )
    return {name: array}


def _has_nullable_integers(values: Any) -> bool:
    """Return whether a series has nullable integers, which NumPy would round to floats."""
    return hasattr(values, "iloc") and not isinstance(values.dtype, np.dtype) and values.dtype.kind in "iu"
