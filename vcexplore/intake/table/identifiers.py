"""Columns that name or count the rows. A learner that is given one can read the labels off the order of a file."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.table import Table

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_ID_WORDS = frozenset({"id", "uid", "uuid", "guid", "identifier", "rowid", "rownames", "rowname"})
# These say as much only of a column whose values hardly repeat: a `number` may be a count, and an `index` a measure.
_INDEX_NAMES = frozenset({"", "unnamed", "index", "idx", "row", "obs", "case", "record", "serial", "key", "level"})
# What often has several rows.
_SUBJECTS = frozenset({"patient", "subject", "participant", "person", "user", "customer", "speaker", "mrn"})
_NUMBER_WORDS = frozenset({"no", "nr", "number", "code"})
# In fewer rows, a count could be chance; and as few values could be categories.
_LEAST_TELLING = 10
_NEARLY_ALL = 0.9
_LARGE = 10_000
# Where this many equal pairs are to be expected, none comes up about once in a thousand times.
_TELLING_PAIRS = 7


class Suspicion(NamedTuple):
    """A reason to leave a column out of the features."""

    #: Completes "The column …".
    reason: str
    #: If not, it is only likely.
    certain: bool


def suspect_identifier(table: Table, index: int) -> Suspicion | None:
    """Return the reason why a column may be an identifier, or None if it does not look like one."""
    column = table.column(index)
    words = _words_of(table, index)
    by_name = _is_named_id(words)
    if index == 0 and table.header and (not table.header[0] or words == ["unnamed"]):
        return Suspicion("has no name, like the index that pandas and R write", certain=_hardly_repeats(column))
    if column.words is None and not _is_whole(column):
        if by_name:
            return Suspicion("is named like an identifier", certain=False)
        return Suspicion("follows the order of the rows", certain=False) if _follows_row_order(table, column) else None
    if by_name:
        few = len(np.unique(column.values)) <= min(_LEAST_TELLING, table.rows / 3)
        return Suspicion("is named like an identifier", certain=not few)
    values = column.values[~column.missing]
    may_be_index = words is not None and _names_an_index(table.header[index] if table.header else "", words)
    if not may_be_index and (column.words is not None or _repeats_early(values)):
        return None
    distinct = len(np.unique(values))
    unique = distinct >= _NEARLY_ALL * table.rows
    if may_be_index and unique and (distinct >= _LEAST_TELLING or words == ["index"]):
        return Suspicion("numbers or names the rows", certain=True)
    if column.words is not None or distinct < _LEAST_TELLING:
        return None
    return _suspect_by_values(
        values.astype(np.float64), distinct, unique, index in (0, table.width - 1) or words is None
    )


def _words_of(table: Table, index: int) -> list[str] | None:
    """Return the words of a column's name in lower case, or None if the table has no header."""
    return [word.lower() for word in _WORD.findall(table.header[index])] if table.header else None


def _is_named_id(words: list[str] | None) -> bool:
    """Return whether a name begins or ends with a word such as id, ignoring a merge's suffix _x or _y."""
    if words and len(words) > 2 and words[-1] in ("x", "y"):
        words = words[:-1]
    return bool(words and _ID_WORDS.intersection((words[0], words[-1])))


def _follows_row_order(table: Table, column: Column) -> bool:
    """Return whether a column only rises or only falls, in a table that has other features."""
    is_telling = table.rows >= 3 * _LEAST_TELLING and table.width > 2
    return is_telling and _is_monotone(column.values[:50]) and _is_monotone(column.values)


def _is_monotone(values: NDArray[Any]) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def _suspect_by_values(values: NDArray[Any], distinct: int, unique: bool, is_exposed: bool) -> Suspicion | None:
    """Return why whole numbers look like identifiers, or None. `is_exposed` marks a first, last or unnamed column."""
    steps = np.diff(values)
    counting = max(np.mean(steps == 1), np.mean(steps == -1)) >= _NEARLY_ALL
    # A count stays one when the rows are shuffled, or a few are taken out.
    fills_its_range = distinct == len(values) and distinct >= _NEARLY_ALL * (np.ptp(values) + 1)
    if unique and (counting or fills_its_range):
        return Suspicion("counts the rows", certain=bool(counting) or distinct >= 3 * _LEAST_TELLING)
    if counting and distinct > len(values) / 4:
        return Suspicion("counts the rows, and starts again", certain=False)
    if unique and _is_monotone(values):
        return Suspicion("has whole numbers that follow the order of the rows", certain=False)
    if distinct > 0.75 * len(values) and is_exposed and np.median(values) >= _LARGE:
        return Suspicion("has large whole numbers that hardly repeat, as an identifier does", certain=False)
    if distinct == len(values) and distinct * (distinct - 1) / 2 >= _TELLING_PAIRS * (np.ptp(values) + 1):
        return Suspicion("has whole numbers that lie close but never repeat, as an identifier's do", certain=False)
    return None


def _names_an_index(name: str, words: list[str]) -> bool:
    """Return whether a name is usual for row numbers or ids. A number, such as a wavelength, is not."""
    if not words:
        return name in ("", "#", "...1")
    joined = "".join(words)
    return (
        joined in _INDEX_NAMES
        or joined in _SUBJECTS
        or joined == "indexlevel"
        or words[-1] in _NUMBER_WORDS
        or words[-1].endswith("id")
    )


def _hardly_repeats(column: Column) -> bool:
    """Return whether a column has enough distinct values for an index, which restarts in joined frames."""
    return len(np.unique(column.values)) > min(_LEAST_TELLING, len(column.values) / 2)


def _is_whole(column: Column) -> bool:
    def whole(values: NDArray[Any]) -> bool:
        return values.dtype.kind in "iu" or bool(((values == np.floor(values)) | np.isnan(values)).all())

    return whole(column.values[:50]) and whole(column.values)


def _repeats_early(values: NDArray[Any]) -> bool:
    """Return whether the first values mostly repeat, which spares sorting a long column of counts or pixels."""
    start = values[:200]
    return len(np.unique(start)) < len(start) / 5
