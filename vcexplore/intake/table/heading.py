"""Finds where the titles of a text end, and whether the next row names the columns.

The first row that has the table's shape is the header or else data, and every row after it is data. Only a row that
plainly is a header can make titles of a few such rows above it.
"""

from collections import Counter
from collections.abc import Callable, Collection
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from vcexplore.base.errors import InputError, listed
from vcexplore.core.data.cells import MISSING, plain_number
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.table.columns import is_numeric
from vcexplore.intake.table.rows import TextLayout, TextRow, lines_were, split_line
from vcexplore.intake.table.separators import SPACES

HEAD_ROWS = 400
_MOST_FULL_TITLES = 8
# In fewer rows, a value that stands alone could be chance.
_LEAST_TELLING_ROWS = 9
# If at most this share of a column's cells are words that come once, a new word is a surprise.
_RARELY = 0.05
# Of a wide table, the columns at each end show enough.
_ENDS = 20


class Heading(NamedTuple):
    #: The index of the first row below the header.
    start: int
    header: TextRow | None
    #: The usual number of cells in a row.
    width: int
    is_comment: bool
    notes: list[Fact]


class _Fit(Enum):
    """How a cell compares with those below it."""

    #: A word that comes again, or a number within the range of the others.
    ALIKE = auto()
    #: A word above numbers, or a new value where the others all come again.
    UNLIKE = auto()
    UNKNOWN = auto()


def find_heading(layout: TextLayout, is_name: Callable[[str], bool]) -> Heading:
    """Find the header, if there is one, and the first row of data. `is_name` knows the names that a header may hold."""
    if not layout.rows:
        raise InputError(f"{layout.name} has no rows")
    head = _FirstRows(layout, cache(is_name))
    start, header = head.split()
    above = [row for row in layout.rows[:start] if header is None or row.line != header.line]
    titles = [row for row in above if row.line not in layout.comments]
    for row in titles:
        if (len(row.cells) > 1 or header is None) and head.is_stray(row):
            problem = f"looks like a row of data, but the table below has {head.width} columns; mend or remove it"
            raise InputError(f"{layout.name}, line {row.line}: {problem}")
    if header is None:
        titles = [row for row in above if row.line not in layout.comments or len(row.cells) == head.width]
    notes = [Fact(f"{layout.name}: {note}.") for note in head.notes]
    if titles:
        notes.append(Fact(f"{layout.name}: {lines_were([row.line for row in titles])} taken as a title."))
    if header is not None and head.lacks_first_name(header.cells, start):
        header = header._replace(cells=["", *header.cells])
    return Heading(start, header, head.width, header is not None and header.line in layout.comments, notes)


def header_in(comment: str, separator: str, width: int, accepts: Callable[[list[str]], bool]) -> list[str] | None:
    """Return the names in a comment, if it is a header. NumPy's `savetxt` writes one so, with any separator."""
    splits = (split_line(comment, tried) for tried in (separator, ",", SPACES))
    return next((cells for cells in splits if len(cells) == width and accepts(cells)), None)


def is_index(texts: list[str]) -> bool:
    """Return whether the texts count from 0 or 1, as pandas and R number the rows."""
    return texts[0] in ("0", "1") and all(text == str(index) for index, text in enumerate(texts, int(texts[0])))


def is_word(cell: str) -> bool:
    """Return whether a cell is neither a number nor a missing value."""
    return cell.lower() not in MISSING and not is_numeric(cell)


class _FirstRows:
    """The first rows of a text, in which the header is sought. Their lower half shows the table's shape."""

    def __init__(self, layout: TextLayout, is_name: Callable[[str], bool]) -> None:
        self.layout, self.is_name = layout, is_name
        self.notes: list[str] = []
        opening = next((index for index, row in enumerate(layout.rows) if not self._is_comment(row)), 0)
        self.rows = layout.rows[: opening + HEAD_ROWS]
        plain = [row.cells for row in self.rows if not self._is_comment(row)] or [row.cells for row in self.rows]
        lower = plain[len(plain) // 2 :]
        widths = Counter(map(len, lower))
        self.width = max(widths, key=lambda width: (widths[width], width))
        filled = [any(cells) for cells in zip(*(cells for cells in lower if len(cells) == self.width), strict=True)]
        #: How many columns have values, and how many cells a row needs to reach the last of them.
        self.used, self.reach = sum(filled), self.width - filled[::-1].index(True)

    def split(self) -> tuple[int, TextRow | None]:
        """Return the index of the first row of data, and the header above it."""
        full = (index for index, row in enumerate(self.rows) if not self._is_comment(row) and self._has_shape(index))
        first = next(full, len(self.rows))
        if first < len(self.rows) and self._has_header_names(first):
            if any(map(is_numeric, self.rows[first].cells)):
                self.notes.append(f"line {self.rows[first].line} was taken as the header")
            return first + 1, self.rows[first]
        if (named := next(filter(self._is_certain_header, full), None)) is not None:
            above = [
                index
                for index in range(first, named)
                if not self._is_comment(self.rows[index]) and self._has_shape(index)
            ]
            if len(above) <= _MOST_FULL_TITLES and not any(self._is_data(index, named) for index in above):
                return named + 1, self.rows[named]
            if not self._looks_like_header(first):
                raise InputError(
                    f"{self.layout.name}, line {self.rows[first].line}: rows stand above the header on line "
                    f"{self.rows[named].line}; move them below it, or remove them if they are titles"
                )
        if found := self._find_header_above(first, lambda cells: any(map(self.is_name, cells))):
            return found
        # A row may begin like a comment, as one with the colour #ff0000 does.
        start = next((index for index in range(first) if self._has_shape(index) and self._is_data(index)), first)
        if start == len(self.rows):
            raise InputError(f"{self.layout.name} has no rows")
        if start == first and self._looks_like_header(first):
            self.notes.append(f"line {self.rows[first].line} was taken as the header")
            return first + 1, self.rows[first]
        if found := self._find_header_above(start, None):
            return found
        self._check_first_row(start)
        return start, None

    def is_stray(self, row: TextRow) -> bool:
        """Return whether a row that lacks the table's shape holds nothing but the table's kind of values."""
        below = {cell for other in self.rows if other.line > row.line for cell in other.cells[:_ENDS]}
        return all(is_numeric(cell) or cell in below for cell in row.cells if cell) and not any(
            map(self.is_name, row.cells)
        )

    def lacks_first_name(self, header: list[str], start: int) -> bool:
        """Return whether the header lacks a name above the rows' names, as R writes it.

        Decimal commas also make the rows one cell longer than the header, and must not pass for this.
        """
        if not 1 < len(header) == self.width - 1 == self.reach - 1:
            return False
        names = [row.cells[0] for row in self.rows[start:]]
        may_be_decimals = self.layout.separator == "," and not (is_index(names or [""]) or any(map(is_word, names)))
        return len(set(names)) == len(names) and not may_be_decimals

    def _is_comment(self, row: TextRow) -> bool:
        return row.line in self.layout.comments

    def _has_shape(self, index: int) -> bool:
        """Return whether a row has the table's shape, and is not a title that a spreadsheet padded with empty cells."""
        cells = self.rows[index].cells
        if len(cells) < self.reach or any(cells[self.width :]):
            return False
        is_corner = not cells[0] and all(cells[1:])
        return 2 * sum(map(bool, cells)) > self.used or is_corner or self._is_data(index)

    def _list_rows_below(self, index: int, without: int | None = None) -> list[list[str]]:
        """Return the full rows below one, less its later copies, since joined files repeat their header."""
        own = self.rows[index].cells
        rows = [row.cells for position, row in enumerate(self.rows[index + 1 :], index + 1) if position != without]
        rows = rows[:1] + [cells for cells in rows[1:] if cells != own]
        return [cells for cells in rows if len(cells) == self.width]

    def _compare_cells(self, index: int, without: int | None = None) -> list[tuple[str, _Fit]]:
        """Return each cell of a row, and how it compares with the cells below it."""
        cells, below = self.rows[index].cells[: self.width], self._list_rows_below(index, without)
        positions = [position for position in range(len(cells)) if position < _ENDS or position >= len(cells) - _ENDS]
        columns = {position: Counter(other[position] for other in below) for position in positions}
        # The classes of one column are also those of the next.
        seen = {cell for cell in cells if cells[: 2 * _ENDS].count(cell) > 1}.union(*columns.values())
        return [(cells[position], _compare_cell(cells[position], column, seen)) for position, column in columns.items()]

    def _is_data(self, index: int, without: int | None = None) -> bool:
        """Return whether a row's cells are like those below it, leaving the row `without` aside."""
        fits = self._compare_cells(index, without)
        if self.width == 1 and without is None and any(is_word(cells[0]) for cells in self._list_rows_below(index)):
            return True
        alike = [cell for cell, fit in fits if fit is _Fit.ALIKE]
        return any(map(is_word, alike)) or len(alike) > sum(fit is _Fit.UNLIKE for _, fit in fits)

    def _find_names(self, index: int) -> dict[int, str]:
        """Return the cells of a row that are known names of columns, by their position."""
        return {
            position: cell for position, cell in enumerate(self.rows[index].cells[: self.width]) if self.is_name(cell)
        }

    def _has_header_names(self, index: int) -> bool:
        """Return whether a row has a known name that is not a class. A class such as `y` comes again below."""
        if not (names := self._find_names(index)):
            return False
        if len({name for name in names.values() if len(name) > 1}) > 1:
            return True
        below = self._list_rows_below(index)
        new = [name for position, name in names.items() if all(cells[position] != name for cells in below)]
        if any(len(name) > 1 for name in new):
            return True
        fits = self._compare_cells(index)
        alike = [cell for cell, fit in fits if fit is _Fit.ALIKE]
        stands_out = any((name, _Fit.UNLIKE) in fits for name in new)
        return bool(new) and not (any(map(is_word, alike)) if stands_out else alike)

    def _is_certain_header(self, index: int) -> bool:
        """Return whether a row has several known names, or has one and also looks like a header."""
        return self._has_header_names(index) and (
            len(set(self._find_names(index).values())) > 1 or self._looks_like_header(index)
        )

    def _looks_like_header(self, index: int) -> bool:
        """Return whether a row is a header by its looks alone, whatever its names."""
        if self._numbers_the_columns(index):
            return True
        if self.width == 1 and any(is_word(cells[0]) for cells in self._list_rows_below(index)):
            return False
        fits = self._compare_cells(index)
        alike = [cell for cell, fit in fits if fit is _Fit.ALIKE and not (len(cell) > 1 and self.is_name(cell))]
        return sum(fit is _Fit.UNLIKE for _, fit in fits) > len(alike)

    def _numbers_the_columns(self, index: int) -> bool:
        """Return whether a row is a header of numbers: pandas' 0, 1, 2, or ordered ones after an empty corner."""
        cells, below = self.rows[index].cells[: self.reach], self._list_rows_below(index)
        if not cells[0] and len(below) > 2 and len({other[0] for other in below} - {""}) == len(below):
            return cells[1:] == ["0"] or _is_ordered(cells[1:])
        numbered = {position: cell for position, cell in enumerate(cells) if not is_word(cell)}
        if not numbered or not counts_from_zero(list(numbered.values())):
            return False
        words = [fit for cell, fit in self._compare_cells(index) if is_word(cell)]
        if words:
            return len(numbered) > 1 and all(fit is _Fit.UNLIKE for fit in words)
        if len(cells) > 3:
            return len(cells) > 6 or not all(
                _is_within(cell, [each[index] for each in below]) for index, cell in numbered.items()
            )
        wholes = [any(each[position].lstrip("-").isdecimal() for each in below) for position in numbered]
        return len(below) >= _LEAST_TELLING_ROWS and not all(wholes)

    def _find_header_above(
        self, start: int, is_named: Callable[[list[str]], bool] | None
    ) -> tuple[int, TextRow] | None:
        """Find a header that lacks the table's shape: one in a comment, or with too few or too many cells."""

        def has_only_words(cells: list[str]) -> bool:
            return self.layout.separator != SPACES and len(cells) > 2 and not any(map(is_numeric, cells))

        for index, row in reversed(list(enumerate(self.rows[:start]))):
            if self._is_comment(row):
                comment = self.layout.comments[row.line]
                if cells := header_in(comment, self.layout.separator, self.width, is_named or has_only_words):
                    return index + 1, TextRow(row.line, cells)
            elif is_named and sum(map(bool, row.cells)) > 1 and is_named(row.cells):
                return index + 1, row
            elif not is_named and index == start - 1 and self.lacks_first_name(row.cells, start) and all(row.cells):
                self.notes.append(f"line {row.line} was taken as the header")
                return index + 1, row
        return None

    def _check_first_row(self, index: int) -> None:
        """Refuse a first row that is as likely to be a header as data."""
        row, fits, below = self.rows[index], self._compare_cells(index), self._list_rows_below(index)
        is_new = bool(below) and not any(fit is _Fit.ALIKE for _, fit in fits)
        are_years = len(below) >= _LEAST_TELLING_ROWS and _is_ordered(row.cells)
        if is_new and self.width > 1 and (are_years or all(is_word(cell) for cell in row.cells if cell)):
            raise InputError(
                f"{self.layout.name}, line {row.line}: {listed(row.cells)} could be the header or a row of data. If it "
                "is the header, give a column by its name, which must be a word; if not, add a header above it"
            )
        is_lone_word = self.width == 1 and is_new and is_word(row.cells[0])
        is_lone_word = is_lone_word and all(other.cells != row.cells for other in self.rows[index + 1 :])
        if is_lone_word and fits[0][1] is _Fit.UNLIKE:
            raise InputError(
                f"{self.layout.name}, line {row.line}: {listed(row.cells)} could be the header or a row of data. Put a "
                "line of names such as label or prediction in its place if it is the header, and above it if it is data"
            )
        if is_lone_word:
            self.notes.append(f"line {row.line} was taken as data")


def _compare_cell(cell: str, column: Counter[str], seen: Collection[str]) -> _Fit:
    """Return how a cell compares with its column. `seen` has the values of all the columns."""
    present = {other: count for other, count in column.items() if other.lower() not in MISSING}
    if cell.lower() in MISSING or not present:
        return _Fit.UNKNOWN
    rows, words = sum(present.values()), [count for other, count in present.items() if not is_numeric(other)]
    if is_numeric(cell) and len(words) < len(present):
        return _Fit.ALIKE if rows < _LEAST_TELLING_ROWS or _is_within(cell, present) else _Fit.UNKNOWN
    if cell in seen:
        return _Fit.ALIKE
    is_closed = rows >= _LEAST_TELLING_ROWS and words.count(1) <= _RARELY * rows
    return _Fit.UNLIKE if is_closed or not words else _Fit.UNKNOWN


def counts_from_zero(cells: list[str]) -> bool:
    """Return whether the cells are 0, 1, 2 and so on."""
    return cells == [str(count) for count in range(len(cells))]


def _is_ordered(cells: list[str]) -> bool:
    """Return whether the cells are several numbers that only rise or only fall."""
    numbers = [number for number in map(plain_number, cells) if number is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    return len(numbers) == len(cells) > 1 and (min(steps) > 0 or max(steps) < 0)


def _is_within(cell: str, others: Collection[str]) -> bool:
    """Return whether a number lies among the others, or no farther from them than they spread."""
    number, numbers = plain_number(cell), [other for other in map(plain_number, others) if other is not None]
    if number is None or not numbers:
        return True
    return 2 * min(numbers) - max(numbers) <= number <= 2 * max(numbers) - min(numbers)
