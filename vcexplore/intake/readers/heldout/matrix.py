"""A confusion matrix, as a table with a row for each pair of a label and a prediction, and its count."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import SUMMARIES, plain_number
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.readers.heldout.counts import MAX_COUNTED_CASES, find_total
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.columns import is_numeric
from vcexplore.intake.table.names import is_truth_name, role_of, says_prediction, says_result, says_truth
from vcexplore.intake.table.table import Table

#: The arguments that name the columns of the table that is made here.
COLUMNS = ("label", "prediction", "count")

_MARK = r"(?:y[\W_]?)?(true|truth|actual|observed|obs|reference|gold|label|predicted|prediction|pred)"
_MARKED = (re.compile(rf"(?i){_MARK}(?:[ _](?:class|label))?[ _:.=]+(.+)"), re.compile(rf"(?i)(.+?)[ _.(]+{_MARK}\)?"))
_MARGINS = SUMMARIES - {"mean", "average"} | {"all", "__all__", "support"}
_OTHER_SIDE = {"rows": "columns", "columns": "rows"}


class _Headings(NamedTuple):
    classes: list[str]
    #: A word such as True or Pred that each of them carries.
    mark: str = ""


class Matrix(NamedTuple):
    """A confusion matrix as rows of label, prediction and count, with any doubts about it."""

    #: It has the `COLUMNS`.
    pairs: Table
    doubts: list[Doubt]


def matrix_in(table: Table, true_side: str | None, *, has_label: bool) -> Matrix | None:
    """Read a table as a confusion matrix, or return None. `true_side` is the axis with the true classes."""
    if true_side is None and table.rows > 2 * table.width:
        return None
    table = _with_headings(table)
    if table.header is None or (sides := _find_headings(table)) is None:
        return _read_bare_square(table, true_side, has_label)
    rows, columns = sides
    stated = _stated_side(table.header[0], rows.mark, columns.mark)
    if true_side is None and stated is None:
        raise _unclear_axis_error(table)
    if true_side is not None and stated not in (None, true_side):
        table.notes.append(
            Fact(f"{table.name}: its headings put the true classes in its {stated}, but --matrix overrules them.")
        )
    spelling = {_match_key(name): name for name in rows.classes}
    names = columns.classes
    if len(spelling) == len(rows.classes) and len(set(map(_match_key, names))) == len(names):
        names = [spelling.get(_match_key(name), name) for name in names]
    kept = [index for index, name in enumerate(names, 1) if not _is_rate(table, index, name, rows.classes)]
    return _build_matrix(
        table, rows.classes, [names[index - 1] for index in kept], kept, true_side or stated or "", true_side
    )


def _match_key(heading: str) -> float | str:
    """Return what two spellings of one class on the two axes have in common."""
    number = plain_number(heading)
    return heading.casefold() if number is None else number


def _is_rate(table: Table, index: int, name: str, classes: list[str]) -> bool:
    """Return whether a column beside the classes holds no counts at all, but shares of 1 or text."""
    if name in classes:
        return False
    column = table.column(index)
    if column.words is not None:
        return not any(is_numeric(word) for word in column.words)
    return bool(np.nanmax(column.values, initial=0) <= 1 and (column.values > np.floor(column.values)).any())


def _with_headings(table: Table) -> Table:
    """Return the table with the rows' classes as its first column and the columns' as its header, if it has them."""
    frame = table.frame
    if frame is not None and frame.index.nlevels == 1 and frame.index.name not in frame.columns:
        indexed = read_table(frame.reset_index(names=frame.index.name or "", allow_duplicates=True), name=table.name)
        if _find_headings(table) is None and _find_headings(indexed) is not None:
            return indexed
    if table.header is None and table.rows > 1 and table.width > 1:
        # Classes that are numbers make a header look like a row.
        header = [table.cell(0, index) for index in range(table.width)]
        below = replace(table.take(np.arange(table.rows) > 0), header=header)
        if _is_numbered(below) or (plain_number(header[0]) is None and _find_headings(below) is not None):
            return below
    return table


def _is_numbered(table: Table) -> bool:
    return table.rows == table.width and table.header == list(map(str, range(table.width)))


def _find_headings(table: Table) -> tuple[_Headings, _Headings] | None:
    """Return the headings of the rows and of the columns if they are mostly the same classes, or else None."""
    if table.header is None or table.width < 2:
        return None
    codes, names = classes_in(table, 0, literal=True)
    if len(names) != table.rows:
        return None
    rows, columns = _strip_axis_word([names[code] for code in codes]), _strip_axis_word(table.header[1:])
    # R puts an X before a name that begins with a digit.
    if all(re.fullmatch(r"X\d+", name) for name in columns.classes) and rows.classes[0].isdecimal():
        columns = _Headings([name[1:] for name in columns.classes])
    own, others = (set(map(_match_key, side.classes)) for side in (rows, columns))
    is_alike = 2 * len(own & others) > min(len(own), len(others)) and 2 * len(own & others) >= len(others)
    return (rows, columns) if is_alike and (len(others) > 1 or len(own) > 1) else None


def _strip_axis_word(headings: list[str]) -> _Headings:
    """Return the headings without a word such as True or Pred that all of them carry, and that word."""
    for pattern, (mark, name) in zip(_MARKED, ((1, 2), (2, 1)), strict=True):
        found = [pattern.fullmatch(heading) for heading in headings]
        margins = [heading.lower() in _MARGINS for heading in headings]
        marks = {match[mark].lower() for match in found if match}
        if len(marks) == 1 and all(match or is_margin for match, is_margin in zip(found, margins, strict=True)):
            classes = [match[name] if match else heading for match, heading in zip(found, headings, strict=True)]
            return _Headings(classes, marks.pop())
    return _Headings(headings)


def _stated_side(corner: str, row_mark: str, column_mark: str) -> str | None:
    """Return the axis on which the headings put the true classes, or None. In actual\\predicted, it is the rows."""
    first = re.split(r"[\\/]| vs?\.? ", corner)[0]
    for word, side in ((row_mark, "rows"), (column_mark.replace("label", ""), "columns"), (first, "rows")):
        # A corner that says class, or Row Labels, does not say whose.
        if says_prediction(word) != (says_truth(word) and word.lower() != "class") and not _names_both(word):
            return _OTHER_SIDE[side] if says_prediction(word) else side
    return None


def _names_both(corner: str) -> bool:
    """Return whether a corner such as `actual predicted` speaks of both axes."""
    return says_prediction(corner) and any(
        map(says_truth, re.split(r"[\W_]+", re.sub("label|class|y", "", corner.lower())))
    )


def _read_bare_square(table: Table, true_side: str | None, has_label: bool) -> Matrix | None:
    """Read a square of counts that has no row headings as a matrix, or return None if it is no matrix."""
    is_square = table.rows == table.width > 1
    has_roles = any(role_of(name) or is_truth_name(name) or says_result(name) for name in table.header or ())
    if true_side is None:
        has_names = table.header is not None and not _is_numbered(table) and (has_label or has_roles)
        if is_square and not has_names and all(table.column(index).words is None for index in range(table.width)):
            values = np.array([table.column(index).values for index in range(table.width)])
            if (values == np.floor(values)).all() and values.min() >= 0 and values.max() > table.rows:
                raise _unclear_axis_error(table)
        return None
    if not is_square or has_roles:
        raise table.refusal(
            f"`matrix` needs a square of counts, with or without the classes above it and to its left, and "
            f"{table.name} has {table.rows:,} rows of {table.width:,} columns with other headings"
        )
    classes = _strip_axis_word(table.header).classes if table.header else list(map(str, range(table.width)))
    return _build_matrix(table, classes, classes, list(range(table.width)), true_side, true_side)


def _unclear_axis_error(table: Table) -> InputError:
    return InputError(
        f"{table.name} looks like a confusion matrix, which can be read in two ways: the true classes are in its rows, "
        "as scikit-learn has them, or in its columns, as R's caret has them. If it holds counts of cases, say which "
        "with `matrix` rows or `matrix` columns"
    )


def _read_counts(table: Table, index: int) -> Ints:
    """Return a column of counts, with 0 for a blank."""
    values = np.nan_to_num(table.numbers(index, missing_allowed=True))
    is_count = (values >= 0) & (values == np.floor(values)) & (values <= 4 * MAX_COUNTED_CASES)
    table.require(index, is_count, "a count of cases (a weight or a share is none)")
    return values.astype(np.int64)


def _find_totals(table: Table, rows: list[str], columns: list[str], counts: Ints) -> tuple[int | None, int | None]:
    """Return the row and the column that add up the others, where there are any.

    With both, the arithmetic is proof enough. One alone could also be a class, unless it is named as a total.
    """
    row, column = find_total(counts), find_total(counts.T)
    if row is not None and column is not None:
        return row, column
    if counts.shape[0] == counts.shape[1] > 2 and counts[-1, -1]:
        # Some tools add up only the errors.
        errors = counts[:-1, :-1] - np.diag(counts.diagonal()[:-1])
        if (counts[-1] == [*errors.sum(axis=0), errors.sum()]).all() and (counts[:-1, -1] == errors.sum(axis=1)).all():
            raise InputError(f"{table.name}: its last row and column add up the errors in the others; remove them")
    for index, names, others in ((row, rows, columns), (column, columns, rows)):
        if index is not None and names[index].lower() not in _MARGINS and names[index] not in others:
            raise InputError(f"{table.name}: {quoted(names[index])} adds up the other counts; remove the totals")
        for name in set(names).difference(others, [] if index is None else [names[index]]):
            if name.lower() in _MARGINS:
                raise InputError(f"{table.name}: its totals are not the sums of its counts; mend or remove them")
    return (
        row if row is not None and rows[row].lower() in _MARGINS else None,
        column if column is not None and columns[column].lower() in _MARGINS else None,
    )


def _build_matrix(
    table: Table, rows: list[str], columns: list[str], indexes: list[int], true_side: str, given: str | None
) -> Matrix:
    """Return the matrix whose counts are in these columns of the table. `given` is the argument `matrix`."""
    counts = np.column_stack([_read_counts(table, index) for index in indexes])
    total_row, total_column = _find_totals(table, rows, columns, counts)
    if total_row is None and total_column is None:
        # Only totals show that a blank stands for 0.
        for index in indexes:
            table.require(index, ~table.column(index).missing, "a count of cases, and 0 if there are none")
    if total_row is not None:
        rows, counts = rows[:total_row] + rows[total_row + 1 :], np.delete(counts, total_row, axis=0)
    if total_column is not None:
        columns, counts = columns[:total_column] + columns[total_column + 1 :], np.delete(counts, total_column, axis=1)
    if total_row is not None and find_total(counts) is not None:
        raise InputError(f"{table.name} has more than one row of totals; remove them")
    if true_side == "columns":
        rows, columns, counts = columns, rows, counts.T
    if not counts.any():
        raise InputError(f"{table.name} counts no case, and an empty held-out set shows nothing")
    doubts = []
    may_be_percent = (np.abs(counts.sum(axis=1) - 100) <= 1).all() or counts.sum() == 100
    if may_be_percent and given is None and (total_row is None or counts.sum() == 100):
        remedy = f"give the counts of cases; if these are counts, say so with --matrix {true_side}"
        doubts.append(Doubt(f"the numbers in {table.name} add up to 100, as percentages do", remedy))
    remark = f"was read as a confusion matrix of {counts.sum():,} cases, with the true classes in its {true_side}"
    if total_row is not None or total_column is not None:
        remark += ", and without its totals"
    labels, predictions = np.nonzero(counts)
    cells = np.array(rows, dtype=object)[labels], np.array(columns, dtype=object)[predictions], counts[counts > 0]
    pairs = read_table(dict(zip(COLUMNS, cells, strict=True)), name=table.name)
    return Matrix(replace(pairs, notes=[*table.notes, Fact(f"{table.name} {remark}.")]), doubts)
