"""Named, typed columns, whatever file or frame they came from, with errors that name the line and the column."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.cells import MISSING, plain_number
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.files import InputFile
from vcexplore.intake.table.columns import EXACT_WHOLES, Column, column_of, is_numeric, spellings_of
from vcexplore.intake.table.records import plain_name
from vcexplore.params.numbers import DecimalMark

#: What a column of labels is called, if nobody says.
LABEL_NAMES = ("label", "labels", "target", "class", "y")


class Asked(NamedTuple):
    """What the reader of a format is told beside the file."""

    sheet: str | None = None
    #: Names that a header may hold, as `plain_name` spells them.
    names: Collection[str] = ()
    #: Whether it is likely to be a list, with one value on each line.
    listing: bool = False
    #: Whether any of its columns may hold classes, and not only the labels.
    of_classes: bool = False


@dataclass
class Table:
    """A table of cells, whose columns are typed when they are first asked for.

    Rows and columns are counted from 0 here, and from 1 in messages and arguments.
    """

    name: str
    #: None if the columns have no names.
    header: list[str] | None
    #: For each column, what `column_of` takes.
    cells: list[Any]
    rows: int
    notes: list[Fact] = field(default_factory=list)
    #: Gives the line of the file on which each row began. That may take a second reading, so it waits until needed.
    find_lines: Callable[[], Sequence[int]] | None = None
    decimal_mark: DecimalMark | None = "."
    #: The user's own data frame, if it came as one.
    frame: Any = None
    #: The column that the format itself takes for the labels.
    usual_label: int | None = None
    #: Where it came from, unless that was memory.
    file: InputFile | None = None
    #: Gives the text of a column in so many first rows, if some of `cells` are numbers that were parsed from it.
    find_texts: Callable[[int, int], Any] | None = None
    #: Whether its first row is 0, 1, 2 and so on, which is also how pandas heads columns that have no names.
    may_have_header: bool = False
    #: The table from which these rows were taken, and their indices in it.
    _whole: "tuple[Table, Ints] | None" = None
    _typed: dict[tuple[int, bool], Column] = field(default_factory=dict)
    _spelled: dict[int, Column] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return len(self.cells)

    @cached_property
    def names(self) -> list[str]:
        """A different name for each column: its own, numbered as pandas does if it repeats, or else its number."""
        names: dict[str, None] = {}
        copies: Counter[str] = Counter()
        for index in range(self.width):
            name = own = (self.header and self.header[index]) or str(index + 1)
            while name in names:
                copies[own] += 1
                name = f"{own}.{copies[own]}"
            names[name] = None
        return list(names)

    def column(self, index: int, *, literal: bool = False) -> Column:
        """Return a column as numbers or as words. If `literal`, words such as NA are values, not missing ones."""
        if (index, literal) not in self._typed:
            column = column_of(
                self.cells[index], self.decimal_mark, lambda row, why: self.error(row, index, why), literal
            )
            if column.remark:
                self.note(index, column.remark)
            self._typed[index, literal] = column
        return self._typed[index, literal]

    def spelled(self, index: int) -> Column:
        """Return a column as words, spelled as in the source. For numbers, that may take a second reading."""
        if index not in self._spelled:
            self._spelled[index] = spellings_of(self._read_texts(index, self.rows))
        return self._spelled[index]

    def plain_numbers(self, index: int) -> NDArray[Any] | None:
        """Return a column of plain numbers, with NaN for missing values; or None if floats could lose anything."""
        if self._holds_numbers(index) and self.find_texts is None:
            return self.column(index).values
        if not self._holds_numbers(index):
            mark, words = self.decimal_mark or ".", self.spelled(index).words or ()
            if any(plain_number(word.replace(mark, ".")) is None and word.lower() not in MISSING for word in words):
                return None
        column = self.column(index)
        is_rounded = column.values.dtype.kind == "f" and bool((np.abs(column.values) >= EXACT_WHOLES).any())
        return None if column.words is not None or is_rounded else column.values

    def take(self, rows: Bools | Ints) -> "Table":
        """Return the rows of a mask, or at these indices. Messages still give their old lines, and notes are shared."""
        positions = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp)
        cells = [_take_cells(each, positions) for each in self.cells]
        frame = None if self.frame is None else self.frame.iloc[positions]
        return replace(
            self, cells=cells, rows=len(positions), frame=frame, _whole=(self, positions), _typed={}, _spelled={}
        )

    def start(self, rows: int) -> "Table":
        """Return the first rows, to look at a column without typing all of it. Notes on them are not kept."""
        return replace(self.take(np.ones(min(rows, self.rows), dtype=np.bool_)), notes=[])

    def numbers(self, index: int, *, missing_allowed: bool = False) -> Floats:
        """Return a column of finite numbers, or refuse the first cell that is none."""
        column = self.column(index)
        if column.words is not None:
            row = self.first_word(index)
            raise self.error(row, index, f"{quoted(self.cell(row, index))} is not a number")
        if not missing_allowed and column.missing.any():
            raise self.error(int(column.missing.argmax()), index, "the value is missing; fill it in or remove the row")
        self.require(index, ~np.isinf(column.values), "a finite number")
        return np.asarray(column.values, dtype=np.float64)

    def try_numbers(self, index: int) -> Floats | None:
        """Return a column's numbers, with NaN for missing values, or None if it holds anything else."""
        with suppress(InputError):
            if (column := self.column(index)).words is None:
                return np.asarray(column.values, dtype=np.float64)
        return None

    def first_word(self, index: int) -> int:
        """Return the first row of a column of text that holds no number, or 0 if all do."""
        column = self.column(index)
        return int(np.array([*(not is_numeric(word) for word in column.words or ()), False])[column.values].argmax())

    def cell(self, row: int, index: int) -> str:
        """Return a cell as text for a message, which is empty if its value is missing."""
        column = self.column(index)
        if column.missing[row]:
            return ""
        value = column.values[row]
        return str(value).removesuffix(".0") if column.words is None else column.words[value]

    @cached_property
    def _header_counts(self) -> Counter[str]:
        return Counter(self.header or ())

    @cached_property
    def _index_by_name(self) -> dict[str, int]:
        """The column of each name. A search of the list would be quadratic when every column is asked for."""
        return {name: index for index, name in enumerate(self.names)}

    def find(self, argument: str, wanted: object) -> int:
        """Return the index of the column that an argument names, in any letter case, or numbers from 1 or from −1."""
        text = str(wanted).strip()
        if self._header_counts[text] > 1:
            raise self._build_ambiguity_error(
                argument, [index for index, name in enumerate(self.header or ()) if name == text]
            )
        if self.header and text in self._index_by_name:
            return self._index_by_name[text]
        # pandas writes its index first and without a name. In a data frame, the same column is called so.
        if text == "index" and self.header and not self.header[0] and self.named(argument, [text]) is None:
            return 0
        if re.fullmatch(r"-?[1-9][0-9]{0,8}", text):
            if abs(int(text)) <= self.width:
                return int(text) - 1 if int(text) > 0 else self.width + int(text)
        elif plain_name(text) and (found := self.named(argument, [plain_name(text)])) is not None:
            return found
        raise self.refusal(f"`{argument}` must be {self.choices}, not {quoted(text)}")

    def find_all(self, argument: str, wanted: object) -> list[int]:
        """Return the indices of the columns in a list, or in a text with commas between them."""
        if wanted is None:
            return []
        if isinstance(wanted, str):
            wanted = [wanted] if wanted in self.names else [part for part in wanted.split(",") if part.strip()]
        items = list(wanted) if hasattr(wanted, "__iter__") else [wanted]
        return list(dict.fromkeys(self.find(argument, item) for item in items))

    def named(self, argument: str, spellings: Sequence[str]) -> int | None:
        """Return the index of the column with one of these plain names, or None. Two such columns are refused."""
        found = [index for index, name in enumerate(self.header or ()) if plain_name(name) in spellings]
        if len(found) > 1:
            raise self._build_ambiguity_error(argument, found)
        return found[0] if found else None

    @property
    def choices(self) -> str:
        names = f"one of {listed(self.names)}, or " if self.header else ""
        return f"a column of {self.name}: {names}a number from 1 to {self.width}"

    def refusal(self, message: str) -> InputError:
        """Return an error with the notes so far, since a missing column may be on another sheet or in a title."""
        return InputError(". ".join([message, *(note.removesuffix(".") for note in self.notes)]))

    def where(self, row: int) -> str:
        """Return a row's position for a message: `line 12` in a text or a workbook, and `row 11` otherwise."""
        if self._whole is not None:
            return self._whole[0].where(int(self._whole[1][row]))
        return f"row {row + 1}" if self.find_lines is None else f"line {self._lines[row]}"

    def where_all(self, rows: Bools) -> str:
        """Return the positions of rows for a message, such as `lines 3, 8, 12`, cut short if they are many."""
        found = np.flatnonzero(rows)
        if len(found) == 1:
            return self.where(int(found[0]))
        positions = [self.where(row).split() for row in found[:5].tolist()]
        more = f" and {len(found) - 5:,} more" if len(found) > 5 else ""
        return f"{positions[0][0]}s {', '.join(number for _, number in positions)}{more}"

    def column_name(self, index: int) -> str:
        return f"column {index + 1}" + (f" ({self.header[index]})" if self.header and self.header[index] else "")

    def note(self, index: int, remark: str) -> None:
        """Add a note on a column. It must state a fact, and not a doubt."""
        self.notes.append(Fact(f"{self.name}: {self.column_name(index)} {remark}."))

    def error(self, row: int, index: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.where(row)}, {self.column_name(index)}: {problem}")

    def require(self, index: int, allowed: Bools, wanted: str) -> None:
        """Refuse the first row that is not allowed. `wanted` completes "must be …"."""
        if not allowed.all():
            row = int(allowed.argmin())
            raise self.error(row, index, f"must be {wanted}, not {quoted(self.cell(row, index))}")

    @cached_property
    def _lines(self) -> Sequence[int]:
        return self.find_lines() if self.find_lines else ()

    def _read_texts(self, index: int, rows: int) -> Any:
        """Return at least the first `rows` cells of a column, as the source has them."""
        if self.find_texts is None or not self._holds_numbers(index):
            return self.cells[index]
        if self._whole is None:
            return self.find_texts(index, rows)
        whole, positions = self._whole[0], self._whole[1][:rows]
        return whole._read_texts(index, int(positions.max(initial=0)) + 1)[positions]

    def _holds_numbers(self, index: int) -> bool:
        return isinstance(self.cells[index], np.ndarray) and self.cells[index].dtype.kind in "iuf"

    def _build_ambiguity_error(self, argument: str, found: list[int]) -> InputError:
        first, second = map(self.column_name, found[:2])
        return InputError(f"`{argument}` must say which is meant in {self.name}, by its number: {first} or {second}")


def _take_cells(cells: Any, positions: Ints) -> Any:
    if isinstance(cells, np.ndarray | Column):
        return cells.take(positions)
    # pandas would join all the pieces of a long column to take a few cells from its start.
    taken = cells.iloc[: positions.max(initial=0) + 1].iloc[positions]
    return taken.cat.remove_unused_categories() if taken.dtype == "category" else taken
