"""Identifiers that repeat, and so show that the rows are not independent cases."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from vcexplore.core.data.cells import GAPS
from vcexplore.core.data.doubt import Doubt
from vcexplore.errors import quoted
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.names import names_cases
from vcexplore.intake.table.table import Table
from vcexplore.types import Ints

# Fewer values than this are categories sooner than identifiers.
_LEAST_IDS = 10
# So many values do not all occur equally often by chance. A design may see to it, but its cells are then larger.
_LEAST_EVEN_VALUES, _MOST_COPIES = 30, 10
# A random sample repeats a few of its cases too.
_MOST_DISTINCT, _LEAST_REPEATED_ERRORS = 0.8, 3


class Repeats(NamedTuple):
    table: Table
    at: int
    evidence: str

    def doubt(self, overruling: str) -> Doubt:
        """`overruling` completes "overrule this …"."""
        column = self.table.column_name(self.at)
        return Doubt(
            f"{column} repeats ({self.evidence}), so the rows seem not to be independent cases",
            "keep one row for each case, or let those that belong together count once with --group "
            f"{flag_for(self.table, self.at)}; if every row is a separate case, overrule this {overruling}",
        )


def flag_for(table: Table, at: int, value: str | None = None) -> str:
    """A column, or COLUMN=VALUE, as one would type it."""
    name = table.names[at] if table.names[at].isprintable() and "," not in table.names[at] else str(at + 1)
    return shlex.quote(name if value is None else f"{name}={value if len(value) <= 40 else 'VALUE'}")


def repeats_of(table: Table, at: int, groups: Ints | None) -> Repeats | None:
    """Rows with one identifier are not independent, unless they lie in one group."""
    values = _raw(table, at)
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and (values[1:] > values[:-1]).all():
        return None
    codes, distinct = _factorized(values)
    if len(distinct) == table.rows:
        return None
    sizes = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    for place in np.flatnonzero(sizes > 1)[:_LEAST_IDS].tolist():
        sizes[place] *= str(distinct[place]).strip().lower() not in GAPS
    if not (sizes > 1).any():
        return None
    # One value tells no rows apart, and a few sites may each have many of the groups.
    is_category = len(distinct) < (2 if groups is None else _LEAST_IDS)
    if is_category and not names_cases(table.header[at] if table.header else ""):
        return None
    if groups is not None:
        group_of = np.zeros(len(distinct), dtype=np.int64)
        group_of[codes[codes >= 0]] = groups[codes >= 0]
        sizes *= np.bincount(codes[(codes >= 0) & (group_of[codes] != groups)], minlength=len(sizes)) > 0
        if not (sizes > 1).any():
            return None
    worst = int(sizes.argmax())
    value, across = quoted(str(distinct[worst]).removesuffix(".0")), "" if groups is None else ", in several groups"
    return Repeats(table, at, f"{value} occurs {sizes[worst]:,} times{across}")


def even_copies(table: Table, columns: Sequence[int]) -> Iterator[Repeats]:
    """Whatever its name, a column shows copies of the cases if each of its many values occurs equally often."""
    for at in columns:
        values = _raw(table, at)
        first = values[0] if isinstance(values, np.ndarray) else values.iloc[0]
        if not isinstance(first, str | float | int | np.number):
            continue
        copies = int((values == first).sum())
        if 1 < copies <= min(_MOST_COPIES, table.rows // _LEAST_EVEN_VALUES) and table.rows % copies == 0:
            codes, _ = _factorized(values)
            if codes.min() >= 0 and (np.bincount(codes) == copies).all():
                yield Repeats(table, at, f"each of its {table.rows // copies:,} values occurs {copies} times")


def uneven_copies(table: Table, columns: Sequence[int], labels: Ints, predicted: Ints) -> Iterator[Repeats]:
    """Yield each column whose many values often repeat, and always with the same label and prediction, errors too.

    Separate cases that merely share a value would sometimes differ in their label.
    """
    outcomes = labels.astype(np.int64) * (int(predicted.max()) + 1) + predicted
    for at in columns:
        values = _raw(table, at)
        # Where only right and wrong are known, a number may be what decided between them.
        if not labels.any() and values.dtype.kind in "iuf":
            continue
        codes, distinct = _factorized(values)
        if not _LEAST_EVEN_VALUES <= len(distinct) <= _MOST_DISTINCT * table.rows or codes.min() < 0:
            continue
        outcome_of = np.zeros(len(distinct), dtype=np.int64)
        outcome_of[codes] = outcomes
        repeated_errors = np.count_nonzero(np.bincount(codes[labels != predicted]) > 1)
        is_finer = len(distinct) > 2 * len(np.unique(outcome_of))
        if repeated_errors >= _LEAST_REPEATED_ERRORS and is_finer and np.array_equal(outcome_of[codes], outcomes):
            yield Repeats(table, at, f"it has {len(distinct):,} values in {table.rows:,} rows, each with one outcome")


def distinct_count(table: Table, at: int) -> int:
    return len(_factorized(_raw(table, at))[1])


def _raw(table: Table, at: int) -> Any:
    """A million names are told apart far sooner as they are than as a typed column."""
    cells = table.cells[at]
    if not isinstance(cells, Column):
        return cells
    return cells.values if cells.words is None else np.array([*cells.words, None], dtype=object)[cells.values]


def _factorized(values: Any) -> tuple[Ints, Any]:
    import pandas as pd

    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):
        # Lists and the like cannot be hashed.
        codes, distinct = pd.factorize(np.array([str(value) for value in values], dtype=object))
    return codes, distinct
