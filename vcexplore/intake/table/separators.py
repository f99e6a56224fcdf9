"""What separates the cells of a text: whatever splits its first lines most evenly, header and all."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from vcexplore.intake.table.columns import is_numeric

#: Runs of blanks separate the cells.
SPACES = " "
#: Each line is one cell. No table holds this character.
UNSEPARATED = "\x1f"

#: A cell among blanks: quoted, or a word with any percent sign that follows it.
WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \(?%\)?(?!\S))?)')
_QUOTED = re.compile(r'(?<![^\s;|,])"((?:[^"]++|"")*+)"')
_SEPARATING = re.compile(r"[\s;|,]")
_PUNCTUATION = re.compile(r"[;|,]")
_MOST_LINES = 200
_ENDS = 50


class _Split(NamedTuple):
    """How well a separator splits the lines. The fields are in order of importance, and greater is better."""

    is_named: bool
    even_rows: int
    is_numeric: bool
    #: A tie goes to the rarer character.
    rarity: int
    separator: str
    #: The lines above the first even row.
    above: list[str]


def find_separator(sample: str, is_name: Callable[[str], bool], listing: bool) -> str:
    """Return the separator of a text, given its first lines without comments.

    `is_name` knows the names that a header may hold. A `listing` is likely to have one value on each line.
    """
    masked = _QUOTED.sub(lambda match: _SEPARATING.sub("_", match[1]) or "_", sample)
    lines = [line for line in masked.split("\n") if line.strip()][:_MOST_LINES]
    splits = (_rate_separator(lines, separator, rarity, is_name) for rarity, separator in enumerate(" ,|;\t"))
    best = max(filter(None, splits), default=None)
    if best is None or _is_one_column(best, lines, is_name, listing):
        return UNSEPARATED
    return best.separator


def _rate_separator(lines: list[str], separator: str, rarity: int, is_name: Callable[[str], bool]) -> _Split | None:
    """Return how well a separator splits the lines, or None if it makes no table of them."""
    rows = [_split_cells(line, separator) if separator in line or separator == SPACES else [line] for line in lines]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return None
    width = max(widths, key=lambda each: (widths[each], each))
    first = next(index for index, cells in enumerate(rows) if len(cells) == width)
    even = [_sample_cells(cells) for cells in rows if len(cells) == width]
    if separator == SPACES:
        even = [cells for cells in even if not any(cell.endswith((",", ";", "|")) for cell in cells)]
    if not even:
        return None
    # A word of the last row, such as `class` in `class 3`, heads nothing.
    values = even[-1] if len(even) > 1 else []
    top_rows = [cells for cells in rows[: first + 1] if len(cells) > 1]
    if separator == SPACES:
        # The True of `True 0,41,5` is a part of a cell.
        top_rows = [cells for cells in top_rows if not any(_PUNCTUATION.search(cell) for cell in _sample_cells(cells))]
    top = (cell for cells in top_rows for cell in _sample_cells(cells))
    is_named = any(is_name(cell) and cell not in values for cell in top)
    numeric = all(is_numeric(cell.strip()) for cells in even[len(even) // 2 :][:_ENDS] for cell in cells)
    fitting = len(even) if separator == SPACES else widths.total()
    if 2 * fitting <= len(rows) - first and not (is_named and separator != SPACES):
        return None
    if fitting <= first and not (is_named or numeric):
        return None
    return _Split(is_named, len(even), numeric, rarity, separator, lines[:first])


def _split_cells(line: str, separator: str) -> list[str]:
    if separator != SPACES:
        return line.split(separator)
    return [word for _, word in WORD.findall(line)] if "%" in line else line.split()


def _sample_cells(cells: list[str]) -> list[str]:
    """Return the cells at both ends of a row, which stand for all of a long one."""
    return cells if len(cells) <= 2 * _ENDS else cells[:_ENDS] + cells[-_ENDS:]


def _is_one_column(split: _Split, lines: list[str], is_name: Callable[[str], bool], listing: bool) -> bool:
    """Return whether the split only cuts up single values, at their blanks, punctuation or decimal commas."""
    if split.is_named:
        return False
    has_name = any(map(is_name, split.above))
    if split.is_numeric:
        is_headed = has_name or (len(split.above) > 0 and len(lines[0].split()) == 1)
        return split.separator == "," and is_headed and all(map(is_numeric, lines[max(1, len(split.above)) :]))
    return has_name or (listing and (split.separator == SPACES or split.even_rows < len(lines)))
