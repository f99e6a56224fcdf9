"""The columns of a data set that say something about its rows: groups, slices and a baseline's predictions."""

from dataclasses import replace
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.readers.examples.features import Wishes
from vcexplore.intake.readers.examples.holders import is_column
from vcexplore.intake.readers.heldout.arrays import table_of_arrays
from vcexplore.intake.readers.heldout.categories import groups_in
from vcexplore.intake.readers.heldout.doubts import twin_groups
from vcexplore.intake.readers.heldout.models import read_predicted_codes
from vcexplore.intake.readers.heldout.rows import keeps_every_label
from vcexplore.intake.readers.heldout.slices import (
    doubt_baseline_spelling,
    doubt_guessing_baseline,
    doubt_twin_slices,
    read_slices,
    refuse_class_slices,
    refuse_outcome_slices,
)
from vcexplore.intake.table.table import Table

_RESPELL = "spell each slice in one way; if these are two, number the slices"


def find_column(table: Table, argument: str, given: Any, label_index: int | None) -> int | None:
    """Return the index of the column that an argument names, or None if it is not given or holds the values."""
    if given is None or not is_column(given):
        return None
    if (index := table.find(argument, given)) == label_index:
        raise InputError(f"`{argument}` and `label` must not both be {table.column_name(index)}")
    return index


def _open_column(table: Table, argument: str, given: Any, rows: Bools) -> tuple[Table, int]:
    """Return a table of those rows that has the column which an argument names or holds, and the column's index."""
    if is_column(given):
        source, index = table, table.find(argument, given)
    else:
        source, index = replace(table_of_arrays({argument: given})[0], notes=table.notes), 0
        if (source.rows, source.width) != (table.rows, 1):
            raise InputError(f"`{argument}` must name a column, or hold one value for each of the {table.rows:,} rows")
    return source if rows.all() else source.take(rows), index


def add_slices(
    dataset: Dataset, table: Table, by: Any, rows: Bools, roles: dict[int | None, str], wishes: Wishes
) -> Dataset:
    """Return the data set with the slices of those rows of its table, if `by` is given."""
    if by is None:
        return dataset
    source, index = _open_column(table, "by", by, rows)
    is_decided = is_column(by) and (index in wishes.keep or index in wishes.drop)
    overruled_by = None if is_decided else "keep"
    if is_column(by):
        refuse_outcome_slices(source, index, roles.get(index), overruled_by)
    slices = read_slices(source, index)
    if not is_decided and set(slices.names) <= set(dataset.classes):
        refuse_class_slices(slices, dataset.classes, [_label_indices(dataset)], "keep")
    twins = doubt_twin_slices(source, index, slices, overruled_by)
    doubts = twins if is_column(by) else [replace(each, remedy=_RESPELL) for each in twins]
    return replace(dataset, slices=slices, doubts=tuple(doubts))


def _label_indices(dataset: Dataset) -> Ints:
    """Return the index of each row's label among the classes."""
    return np.array([dataset.classes.index(name) for name in dataset.labels.tolist()])


def add_baseline(dataset: Dataset, table: Table, baseline: Any, rows: Bools, ignore_label: Any) -> Dataset:
    """Return the data set with the baseline's predictions for those rows of its table, if `baseline` is given."""
    if baseline is None:
        return dataset
    source, index = _open_column(table, "baseline", baseline, rows)
    predicted = read_predicted_codes(source, index, dataset.classes, "")
    misspelt = doubt_baseline_spelling(source, index, dataset.classes, predicted)
    guessing = doubt_guessing_baseline(source.names[index], _label_indices(dataset), predicted)
    return replace(
        dataset,
        baseline=source.names[index],
        baseline_predictions=predicted,
        doubts=(*dataset.doubts, *([] if keeps_every_label(ignore_label) else misspelt), *guessing),
        notes=tuple(dict.fromkeys((*dataset.notes, *source.notes))),
    )


def read_groups(table: Table, given: Any, rows: Bools) -> tuple[str | None, Ints | None, list[Doubt]]:
    """Return the name of the groups, the group of each of those rows, and any doubt about their spelling."""
    if given is None:
        return None, None, []
    source, index = _open_column(table, "group", given, rows)
    return source.names[index], groups_in(source, index), twin_groups(source, index)
