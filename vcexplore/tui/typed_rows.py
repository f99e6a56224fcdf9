"""Read rows that were typed under a field's own header, whatever separates their cells."""

import re

from vcexplore.params.numbers import as_exact


def match_header(text: str, header: str) -> str:
    """Return the text with commas in every row, if it begins with the header that the field supplied.

    A file has one separator throughout. Here the header's commas are not the user's choice, so a row may use spaces,
    tabs or semicolons instead.

    >>> match_header("name,h\\nline;3\\ndegree 2  6\\n", "name,h").splitlines()
    ['name,h', 'line,3', 'degree 2,6']
    """
    first, *rows = text.split("\n")
    if "," not in header or not first.startswith(header):
        return text
    return "\n".join([first, *(_rewrite_row(row, first.count(",") + 1) for row in rows)])


def _rewrite_row(row: str, columns: int) -> str:
    """Return a row with commas between its cells, and an empty cell for each column that it leaves out."""
    if not row.strip() or row.lstrip().startswith("#") or '"' in row:
        return row
    cells = row.split(",") if "," in row else _split_cells(row, columns)
    return ",".join([*cells, *[""] * (columns - len(cells))])


def _split_cells(row: str, columns: int) -> list[str]:
    """Return a row's cells. Words beyond the number of columns belong to the first cell, unless that is a number."""
    if re.search(r"[;\t]", row):
        return re.split(r"[;\t]", row.rstrip())
    words = row.split()
    return row.rsplit(maxsplit=columns - 1) if as_exact(words[0]) is None else words
