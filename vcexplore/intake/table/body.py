"""The rows below the header. One that has the table's shape is data, whatever it holds."""

import re
from collections.abc import Callable
from itertools import pairwise

from vcexplore.base.errors import InputError
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.table.heading import HEAD_ROWS, Heading, header_in, is_word
from vcexplore.intake.table.rows import TextLayout, TextRow, lines_were
from vcexplore.intake.table.separators import SPACES

_UNDERLINE = re.compile(r":?-{3,}:?|:-+:?|-+:")


def body_of(
    layout: TextLayout, heading: Heading, is_name: Callable[[str], bool]
) -> tuple[list[str] | None, list[TextRow], list[Fact]]:
    """Return the header and the rows, all of one width, and notes on each line that was skipped or padded."""
    header, rows = heading.header and list(heading.header.cells), layout.rows[heading.start :]
    if header and rows and layout.separator in ("|", SPACES) and all(map(_UNDERLINE.fullmatch, rows[0].cells)):
        del rows[0]
    comments, copies = _find_comments(layout, heading, rows, is_name), _find_header_copies(layout, heading, rows)
    if skipped := {*comments, *copies}:
        rows = [row for row in rows if row.line not in skipped]
    if not rows:
        raise InputError(f"{layout.name} has no rows below its header")
    short = _pad_rows(layout, header, rows)
    top = heading.header.line if heading.header else 0
    empty = [line for line in layout.empty_lines if line > top]
    if len(rows[0].cells) == 1:
        rows, empty = sorted(rows + [TextRow(line, [""]) for line in empty + _find_blank_values(layout, rows)]), []
    remarks = {
        "skipped as a comment": [line for line in comments if line not in set(copies)] if copies else comments,
        "skipped as a copy of the header": copies,
        "short of cells, so the last ones count as missing": short,
        "skipped, with nothing in any cell": empty,
    }
    notes = [Fact(f"{layout.name}: {lines_were(lines)} {what}.") for what, lines in remarks.items() if lines]
    return header, rows, notes


def _find_comments(
    layout: TextLayout, heading: Heading, rows: list[TextRow], is_name: Callable[[str], bool]
) -> list[int]:
    """Return the lines that begin like a comment, and cannot be a row."""
    lines = []
    for line, cells in (row for row in rows if row.line in layout.comments) if layout.comments else ():
        comment = layout.comments[line]
        if heading.header and heading.is_comment:
            names = header_in(comment, layout.separator, heading.width, lambda cells: is_name(cells[0]))
            if names == heading.header.cells:
                lines.append(line)
                continue
            if names:
                raise InputError(f"{layout.name}, line {line}: another header begins here; keep one table in a file")
        is_unsplit = len(cells) == 1 and layout.separator not in comment
        if len(cells) != heading.width and (is_unsplit or layout.separator == SPACES):
            lines.append(line)
    return lines


def _find_header_copies(layout: TextLayout, heading: Heading, rows: list[TextRow]) -> list[int]:
    """Return the lines that repeat the header, as in joined files.

    Only a column of numbers proves that they are not cases. Without one, they are data if their words also occur in
    other rows, and refused if not.
    """
    header = heading.header.cells if heading.header else []
    lines = [row.line for row in rows if row.cells == header] if any(map(is_word, header)) else []
    if not lines:
        return []
    others = [row.cells for row in rows if row.cells != header and len(row.cells) == len(header)]
    if any(
        is_word(name) and not any(is_word(cells[index]) for cells in others[:HEAD_ROWS])
        for index, name in enumerate(header)
    ):
        return lines
    if {cell for cells in others for cell in cells}.issuperset(header):
        return []
    raise InputError(
        f"{layout.name}, line {lines[0]}: this repeats the header, but could also be a row of data. Remove it if files "
        "were joined, and otherwise rename a column"
    )


def _pad_rows(layout: TextLayout, header: list[str] | None, rows: list[TextRow]) -> list[int]:
    """Give every row the header's width, losing no cell that has content, and return the lines that were short."""
    first = header or rows[0].cells
    width = len(first)
    while width > 1 and not first[width - 1] and not any(any(row.cells[width - 1 :]) for row in rows):
        width -= 1
    del first[width:]
    short = []
    for line, cells in rows:
        if len(cells) == width:
            continue
        if any(cells[width:]) or (len(cells) < width and layout.separator == SPACES):
            hint = "; if commas are also decimal marks, separate with semicolons" * (layout.separator == ",")
            problem = f"has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has {width} columns{hint}"
            raise InputError(f"{layout.name}, line {line}, column {min(width, len(cells)) + 1}: {problem}")
        if len(cells) < width:
            short.append(line)
        cells[:] = (cells + [""] * width)[:width]
    return short


def _find_blank_values(layout: TextLayout, rows: list[TextRow]) -> list[int]:
    """Return the blank lines that are missing values, as spreadsheets write them in a table of one column.

    Blank lines between all the rows are only spacing.
    """
    if len(rows) > 2 and len({later.line - earlier.line for earlier, later in pairwise(rows)}) == 1:
        return []
    return [line for line in layout.blank_lines if rows[0].line < line < rows[-1].line]
