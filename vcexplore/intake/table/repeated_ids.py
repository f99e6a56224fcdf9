"""Identifiers that repeat, and so show that the rows are not independent cases."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import ALWAYS_MISSING
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.names import names_cases
from vcexplore.intake.table.table import Table

# Fewer values than this are categories sooner than identifiers.
_LEAST_IDS = 10
# So many values do not all occur equally often by chance. A design may see to it, but its cells are then larger.
_LEAST_EVEN_VALUES, _MOST_COPIES = 30, 10
# A random sample repeats a few of its cases too.
_MOST_DISTINCT, _LEAST_REPEATED_ERRORS = 0.8, 3


class Repeats(NamedTuple):
    """A column whose values repeat, with a phrase that says how."""

    table: Table
    column_index: int
    evidence: str

    def doubt(self, overruling: str) -> Doubt:
        """Return the doubt that these repeats raise. `overruling` completes "overrule this …"."""
        column = self.table.column_name(self.column_index)
        return Doubt(
            f"{column} repeats ({self.evidence}), so the rows seem not to be independent cases",
            "keep one row for each case, or let those that belong together count once with --group "
            f"{flag_for(self.table, self.column_index)}; if every row is a separate case, overrule this {overruling}",
        )


def flag_for(table: Table, index: int, value: str | None = None) -> str:
    """Return COLUMN, or COLUMN=VALUE, quoted as the value of a flag in a shell."""
    name = table.names[index] if table.names[index].isprintable() and "," not in table.names[index] else str(index + 1)
    return shlex.quote(name if value is None else f"{name}={value if len(value) <= 40 else 'VALUE'}")


def find_repeats(table: Table, index: int, groups: Ints | None) -> Repeats | None:
    """Return the identifier that repeats most in a column, or None. Repeats within one group do not count."""
    values = _raw_values(table, index)
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and (values[1:] > values[:-1]).all():
        return None
    codes, distinct = _factorize(values)
    if len(distinct) == table.rows:
        return None
    sizes = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    for position in np.flatnonzero(sizes > 1)[:_LEAST_IDS].tolist():
        sizes[position] *= str(distinct[position]).strip().lower() not in ALWAYS_MISSING
    if not (sizes > 1).any():
        return None
    # One value tells no rows apart, and a few sites may each have many of the groups.
    is_category = len(distinct) < (2 if groups is None else _LEAST_IDS)
    if is_category and not names_cases(table.header[index] if table.header else ""):
        return None
    if groups is not None:
        group_of = np.zeros(len(distinct), dtype=np.int64)
        group_of[codes[codes >= 0]] = groups[codes >= 0]
        sizes *= np.bincount(codes[(codes >= 0) & (group_of[codes] != groups)], minlength=len(sizes)) > 0
        if not (sizes > 1).any():
            return None
    worst = int(sizes.argmax())
    value, across = quoted(str(distinct[worst]).removesuffix(".0")), "" if groups is None else ", in several groups"
    return Repeats(table, index, f"{value} occurs {sizes[worst]:,} times{across}")


def even_copies(table: Table, columns: Sequence[int]) -> Iterator[Repeats]:
    """Yield each column whose many values all occur equally often, as they do when cases were copied."""
    for index in columns:
        values = _raw_values(table, index)
        first = values[0] if isinstance(values, np.ndarray) else values.iloc[0]
        if not isinstance(first, str | float | int | np.number):
            continue
        copies = int((values == first).sum())
        if 1 < copies <= min(_MOST_COPIES, table.rows // _LEAST_EVEN_VALUES) and table.rows % copies == 0:
            codes, _ = _factorize(values)
            if codes.min() >= 0 and (np.bincount(codes) == copies).all():
                yield Repeats(table, index, f"each of its {table.rows // copies:,} values occurs {copies} times")


def uneven_copies(table: Table, columns: Sequence[int], labels: Ints, predicted: Ints) -> Iterator[Repeats]:
    """Yield each column whose many values often repeat, and always with the same label and prediction, errors too.

    Separate cases that merely share a value would sometimes differ in their label.
    """
    outcomes = labels.astype(np.int64) * (int(predicted.max()) + 1) + predicted
    for index in columns:
        values = _raw_values(table, index)
        # Where only right and wrong are known, a number may be what decided between them.
        if not labels.any() and values.dtype.kind in "iuf":
            continue
        codes, distinct = _factorize(values)
        if not _LEAST_EVEN_VALUES <= len(distinct) <= _MOST_DISTINCT * table.rows or codes.min() < 0:
            continue
        outcome_of = np.zeros(len(distinct), dtype=np.int64)
        outcome_of[codes] = outcomes
        repeated_errors = np.count_nonzero(np.bincount(codes[labels != predicted]) > 1)
        is_finer = len(distinct) > 2 * len(np.unique(outcome_of))
        if repeated_errors >= _LEAST_REPEATED_ERRORS and is_finer and np.array_equal(outcome_of[codes], outcomes):
            yield Repeats(
                table, index, f"it has {len(distinct):,} values in {table.rows:,} rows, each with one outcome"
            )


def distinct_count(table: Table, index: int) -> int:
    """Return the number of distinct values in a column."""
    return len(_factorize(_raw_values(table, index))[1])


def _raw_values(table: Table, index: int) -> Any:
    """Return a column's cells without parsing them, which is far quicker for a million names."""
    cells = table.cells[index]
    if not isinstance(cells, Column):
        return cells
    return cells.values if cells.words is None else np.array([*cells.words, None], dtype=object)[cells.values]


def _factorize(values: Any) -> tuple[Ints, Any]:
    """Return `pandas.factorize` of the values, comparing them as text if they cannot be hashed."""
    import pandas as pd

    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):
        # Lists and the like cannot be hashed.
        codes, distinct = pd.factorize(np.array([str(value) for value in values], dtype=object))
    return codes, distinct
