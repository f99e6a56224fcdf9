"""What the columns of a table of examples show against a guarantee."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.dependence import streak_strength, tally_column
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.formats.frames import table_in_memory
from vcexplore.intake.readers.heldout.splits import doubt_listed_split
from vcexplore.intake.table.names import Role, role_of, says_weight
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.repeated_ids import find_repeats, flag_for, sample_values
from vcexplore.intake.table.table import Table

# Streaks are measured by Cohen's kappa. Rain from one day to the next has about 0.3.
_STREAKS_IN_TIME, _STREAKS_OF_A_LEAK = 0.3, 0.9
_LEAST_ROWS = 30
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}\b.*|\d{4}-\d\d|.*[A-Za-z]{3}.*\b\d{4}\b.*|\d\d?:\d\d(:\d\d.*)?")
_NAMES_A_MOMENT = re.compile(r"date.*|.*(date|timestamp|datetime)|ts|unix(time)?")
# These may also be durations, so they count as times only where the rows are in their order.
_NAMES_A_TIME = re.compile(r"t|time.*|.*time|second|minute|hour|day|week|month|year|step|frame|period")
# These also name measurements, such as a person's weight.
_MEASURES = ("weight", "wt", "frequency")


def repeated_identifiers(table: Table, keep: Collection[int], groups: Ints | None) -> Iterator[Doubt]:
    """Yield a doubt for each identifier that repeats, even a dropped one: that only keeps it from the model."""
    for index, name in enumerate(table.header or ()):
        if role_of(name) is Role.IDENTIFIER and index not in keep and (found := find_repeats(table, index, groups)):
            yield Doubt(
                f"{table.column_name(index)} repeats ({found.evidence})",
                "keep one row for each case, or let those that belong together count once with --group "
                + flag_for(table, index),
            )


def streaks_in_time(table: Table, columns: Sequence[int], labels: Ints, groups: Ints | None) -> Iterator[Doubt]:
    """Yield a doubt if the labels run in streaks along a date, so that a held-out row's neighbours give it away."""
    for index in columns:
        if (times := _read_times(table, index)) is None:
            continue
        if streak_strength(labels, times, groups) >= _STREAKS_IN_TIME:
            yield Doubt(
                f"the labels run in streaks along {table.column_name(index)}, so the rows are a time series",
                "let each period that is much longer than a streak count once, with --group",
            )
            return


def doubts_of_index(table: Table, labels: Ints, groups: Ints | None) -> Iterator[Doubt]:
    """Yield the doubts that a data frame's index raises, if it has names or holds times."""
    index = getattr(table.frame, "index", None)
    if index is None or not (any(index.names) or index.dtype.kind == "M"):
        return
    levels = {
        name or "date": index.get_level_values(level)
        for level, name in enumerate(index.names)
        if name or index.nlevels == 1
    }
    own = table_in_memory(table.name, levels)
    for doubt in (*repeated_identifiers(own, (), groups), *streaks_in_time(own, range(own.width), labels, groups)):
        yield replace(doubt, shows=f"in the index, {doubt.shows}", remedy=f"call reset_index(), and {doubt.remedy}")


def unused_counts(table: Table, dataset: Dataset, chosen: Sequence[int], decided: Collection[int]) -> Iterator[Doubt]:
    """Yield a doubt for each column of counts or weights. `decided` holds those that the user kept or dropped."""
    labels = np.unique(dataset.labels, return_inverse=True)[1]
    found = [index for index in range(table.width) if index not in decided and _holds_counts_or_weights(table, index)]
    tally = None if found or not table.header else tally_column(dataset.features, labels)
    if tally is not None and chosen[tally] not in decided and dataset.columns[tally].kind == "number":
        found.append(chosen[tally])
    for index in found:
        flag = flag_for(table, index)
        yield Doubt(
            f"{table.column_name(index)} looks like a count or a weight for each row, but each row counted once",
            f"give one row for each case; if that is so already, say with --keep {flag} or --drop {flag} whether the "
            "column is an input",
        )


def leaked_labels(table: Table, dataset: Dataset, chosen: Sequence[int], keep: Collection[int]) -> Iterator[Doubt]:
    """Yield a doubt for each input that gives the labels away: a copy of them, or an identifier in their order."""
    labels = np.unique(dataset.labels, return_inverse=True)[1]
    if len(labels) < _LEAST_ROWS or len(chosen) < 2:
        return
    for position, index in enumerate(chosen):
        values = dataset.features[:, position]
        if index in keep:
            continue
        if _is_relabelling(values[:200], labels[:200]) and _is_relabelling(values, labels):
            shows = f"{table.column_name(index)} is a copy of the labels"
        elif position in dataset.identifiers and streak_strength(labels, values, None) >= _STREAKS_OF_A_LEAK:
            shows = f"{table.column_name(index)} looks like an identifier, and its order gives the labels away"
        else:
            continue
        flag = flag_for(table, index)
        yield Doubt(shows, f"leave it out with --drop {flag}; if it is known of each new case, give --keep {flag}")


def mixed_splits(table: Table, decided: Collection[int]) -> Iterator[Doubt]:
    """Yield a doubt if a column says that the rows for a fitted model come from its training set."""
    for index in range(table.width) if table.header else ():
        if index not in decided and (doubt := doubt_listed_split(table, index, sample_values(table, index))):
            remedy = "give only rows that had no part in making the model; if that is so already, give --drop "
            yield Doubt(doubt.shows, remedy + flag_for(table, index))


def _is_relabelling(values: Floats, labels: Ints) -> bool:
    """Return whether each class has one value, and each value one class."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return bool((values == values[first][codes]).all()) and len(np.unique(values[first])) == len(first)


def _holds_counts_or_weights(table: Table, index: int) -> bool:
    """Return whether a column's name and values both suggest a count or a weight for each row."""
    name = table.header[index] if table.header else ""
    if role_of(name) is not Role.COUNT and not says_weight(name):
        return False
    column = table.column(index)
    values, counts = np.unique(column.values[~column.missing], return_counts=True)
    if column.words is not None or len(values) < 2 or values[0] < 0 or (values[0] == 0 and not role_of(name)):
        return False
    if role_of(name) and plain_name(name) not in _MEASURES:
        return True
    # Weights are mostly 1, or average 1, or add up to 1, or have one value for each of a few strata.
    total, rows = float(values @ counts), int(counts.sum())
    return bool(2 * counts[values == 1].sum() > rows or np.isclose(total, [1, rows], 0.01).any() or len(values) <= 3)


def _read_times(table: Table, index: int) -> Floats | None:
    """Return a number for each row that rises with its date or time, or None if the column holds no times."""
    import pandas as pd

    column, name = table.column(index), plain_name(table.header[index]) if table.header else ""
    if column.words is None:
        if _NAMES_A_MOMENT.fullmatch(name) or (_NAMES_A_TIME.fullmatch(name) and _is_sorted(column.values)):
            return np.asarray(column.values, dtype=np.float64)
        return None
    if not column.words or not all(map(_DATE.fullmatch, column.words[:20])):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if pd.to_datetime(column.words[:20], errors="coerce", format="mixed", utc=True).isna().any():
            return None
        times = pd.to_datetime(column.words, errors="coerce", utc=True)
        if times.isna().any():
            day_first = pd.to_datetime(column.words, errors="coerce", utc=True, dayfirst=True)
            times = min(times, day_first, key=lambda each: each.isna().sum())
    ranks = pd.Series(times).rank().to_numpy(dtype=np.float64, na_value=np.nan)
    return np.asarray(np.append(ranks, np.nan)[column.values])


def _is_sorted(values: np.ndarray) -> bool:
    steps = np.diff(values.astype(np.float64))
    return bool((steps >= 0).all() or (steps <= 0).all())
