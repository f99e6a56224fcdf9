"""From text to rows of cells. Nothing that has content is left out here."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.intake.limits import MAX_COLUMNS, check_width
from vcexplore.intake.table.columns import is_numeric
from vcexplore.intake.table.separators import SPACES, WORD, find_separator
from vcexplore.intake.text import Text, check_room

_SAMPLE_LINES, _SAMPLE_LETTERS, _LEAST_SAMPLE_LINES = 400, 100_000, 4
# A spreadsheet's #N/A is a bad value, not a comment. Markdown puts ``` around a table.
_COMMENT = re.compile(r"[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|//|% |```)[# ]*")
_DECLARED = re.compile(r'"?sep=([^"\n])"?\s*\n', re.IGNORECASE)


class TextRow(NamedTuple):
    line: int
    cells: list[str]


class TextLayout(NamedTuple):
    #: What messages call the text.
    name: str
    separator: str
    #: Every row that has content.
    rows: list[TextRow]
    #: For the lines of those that begin like a comment, what follows the mark.
    comments: dict[int, str]
    #: The lines that have cells, but nothing in them, such as `,,` or `""`.
    empty_lines: list[int]
    blank_lines: list[int]


def split_rows(text: Text, is_name: Callable[[str], bool], listing: bool) -> TextLayout:
    """Split a text into rows of cells, and sort out its blank and empty lines."""
    content = text.content.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    content = content.replace("\r", "\n").rstrip("\x1a")
    if declared := _DECLARED.match(content):
        separator, content = declared[1], "\n" * declared[0].count("\n") + content[declared.end() :]
    else:
        separator = "," if text.from_workbook else find_separator(_sample_lines(content), is_name, listing)
    count = content.count("\n")
    # Columns padded with blanks count too often, which errs to the safe side.
    cells_at_most = count + content.count(separator) + (content.count("\t") if separator == SPACES else 0)
    check_room(text, count, cells_at_most, bytes_per_value=70)
    # The limit on a cell is one for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    layout = TextLayout(text.name, separator, [], {}, [], [])
    spanning: list[tuple[TextRow, list[str]]] = []
    for number, lines, cells in _number_records(text, content, separator):
        line = lines[0]
        if len(lines) > 1 and not text.from_workbook:
            spanning.append((TextRow(number, cells), lines))
        if len(cells) > MAX_COLUMNS:
            check_width(text.name, len(cells))
        if not any(cells):
            (layout.empty_lines if len(cells) > 1 or '"' in line else layout.blank_lines).append(number)
            continue
        layout.rows.append(TextRow(number, cells))
        if mark := _COMMENT.match(line):
            layout.comments[number] = line[mark.end() :].strip()
    if spanning:
        _refuse_swallowed_rows(layout, spanning, is_padded=f"{separator} " in content.partition("\n")[0])
    return layout


def _refuse_swallowed_rows(layout: TextLayout, spanning: list[tuple[TextRow, list[str]]], is_padded: bool) -> None:
    """Refuse a record of several lines if two of them, with quotation marks taken as letters, are rows of the table.

    `spanning` has each such record with its lines. A line of prose may have the right number of commas by chance, so
    its cells must also be like those of their columns. `is_padded` says whether blanks follow the separators.
    """
    separator = layout.separator

    @cache
    def find_values(column: int) -> tuple[set[str], bool]:
        """Return a column's distinct values, and whether most of them come only once."""
        values = {row.cells[column] for row in layout.rows if column < len(row.cells)}
        return values, 2 * len(values) > len(layout.rows)

    def fits(cell: str, column: int, own: str) -> bool:
        values, hardly_repeat = find_values(column)
        return cell in values or (hardly_repeat and cell == cell.strip() and is_numeric(cell) and is_numeric(own))

    def is_row(line: str, record: TextRow) -> bool:
        cells = [cell.strip() if is_padded else cell for cell in line.rstrip("\n").split(separator)]
        if len(cells) != len(record.cells):
            return False
        others = [column for column, own in enumerate(record.cells) if "\n" not in own]
        alike = sum(bool(cells[column]) and fits(cells[column], column, record.cells[column]) for column in others)
        return separator == "\t" or 2 * alike >= len(others)

    for record, lines in spanning:
        if sum(is_row(line, record) for line in lines) > 1:
            raise InputError(
                f"{layout.name}, line {record.line}: a quotation mark opens a cell that runs on to line "
                f"{record.line + len(lines) - 1}, over lines that look like rows of the table. Remove the mark if they "
                "are rows; if they are one cell, save the table as JSON Lines, Parquet or a workbook"
            )


def split_line(line: str, separator: str) -> list[str]:
    """Return the cells of one line, or the whole line if its quotation marks do not pair up."""
    try:
        return [cell.strip() for cell in next(_parse_records([line], separator), [])]
    except csv.Error:
        return [line]


def lines_were(numbers: list[int]) -> str:
    """Return the start of a note, such as "lines 3, 8 were"."""
    shown = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5} more" if len(numbers) > 5 else "")
    return f"line {shown} was" if len(numbers) == 1 else f"lines {shown} were"


def _iterate_lines(content: str) -> Iterator[str]:
    """Yield the lines that are not empty. Unlike `io.StringIO`, this does not copy the whole text."""
    return (match[0] for match in re.finditer(r"[^\n]+\n?", content))


def _sample_lines(content: str) -> str:
    """Return the first lines that are not comments, or the start of the text if all are."""
    lines: list[str] = []
    letters = 0
    for line in _iterate_lines(content):
        if len(lines) >= _SAMPLE_LINES or (letters > _SAMPLE_LETTERS and len(lines) >= _LEAST_SAMPLE_LINES):
            break
        if not _COMMENT.match(line):
            lines.append(line)
            letters += len(line)
    return "".join(lines) or content[:_SAMPLE_LETTERS]


def _number_records(text: Text, content: str, separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield the number of each record's first line, its lines, and its cells."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(content):
            taken.append(line)
            yield line

    records, number = _parse_records(lines(), separator), 1
    while True:
        try:
            cells = next(records, None)
        except csv.Error:
            if len(taken) > 1 or not _COMMENT.match(taken[0]):
                raise InputError(f"{text.name}, line {number}: a quotation mark is not closed properly") from None
            cells = taken[:]
        if cells is None:
            return
        yield number, taken[:], [cell.strip() for cell in cells]
        number += 1 if text.from_workbook else len(taken)
        taken.clear()


def _parse_records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        return ([quoted.replace('""', '"') or word for quoted, word in WORD.findall(line)] for line in lines)
    if separator == "|":
        lines = map(_strip_frame, lines)
    # Blanks after a closing quotation mark are harmless, but the strict reader would refuse them.
    padded = re.compile(rf'(?<=[^"]") +(?={re.escape(separator)}|$)')
    lines = (padded.sub("", line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _strip_frame(line: str) -> str:
    """Return a Markdown row without the bars at both ends. A bar at only one end marks an empty cell."""
    bare = line.strip()
    return bare[1:-1] if len(bare) > 2 and bare[0] == bare[-1] == "|" else line
