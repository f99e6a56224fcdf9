"""From rows to a table with named columns, whose errors name the line and the column."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.cells import MISSING
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.table.body import body_of
from vcexplore.intake.table.columns import to_float
from vcexplore.intake.table.heading import counts_from_zero, find_heading, is_index
from vcexplore.intake.table.rows import TextRow, split_rows
from vcexplore.intake.text import Text
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Ambiguous, DecimalMark, decimal_mark_shown, is_number, parse_number

#: For each meaning, the column names that stand for it, as `plain_name` spells them.
Vocabulary = Mapping[str, Sequence[str]]

_EVIDENCE_CELLS = 20_000


def plain_name(name: str) -> str:
    """Return a column's name without case, punctuation or brackets: `Train Size (l)` becomes `trainsize`."""
    name = name.casefold()
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\S)\s*[(\[].*[)\]]", "", name))


@dataclass
class Sheet:
    """A table whose cells are still text, each row with the number of its line."""

    name: str
    separator: str
    header: list[str] | None
    rows: list[TextRow]
    notes: list[Fact] = field(default_factory=list)
    #: Whether the header stood in a comment, as NumPy writes it.
    header_is_comment: bool = False

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @property
    def may_have_header(self) -> bool:
        """Whether the first row may be pandas' header for unnamed columns. A square table is a matrix's to settle."""
        return self.header is None and len(self.rows) > self.width + 2 and counts_from_zero(self.rows[0].cells)

    def find(self, meaning: str, vocabulary: Vocabulary) -> int | None:
        """Return the index of the column with that meaning, or None. Two such columns are refused."""
        found = [index for index, name in enumerate(self.header or ()) if plain_name(name) in vocabulary[meaning]]
        if len(found) > 1:
            first, second = map(self.column_name, found[:2])
            raise InputError(f"{self.name}: {first} and {second} could both be {meaning}; rename one of them")
        return found[0] if found else None

    def column_name(self, column: int) -> str:
        """Return words for a column in a message, such as "column 3 (deviation)"."""
        named = f" ({self.header[column]})" if self.header and self.header[column] else ""
        return f"column {column + 1}{named}"

    def error(self, row: int, column: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {self.rows[row].line}, {self.column_name(column)}: {problem}")

    def texts(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def counts_rows(self, column: int) -> bool:
        """Return whether the column is a running index, as pandas and R write one."""
        return is_index(self.texts(column))

    def exact(self, row: int, column: int) -> Exact:
        """Return a cell's number without rounding, or refuse the cell."""
        text = self.rows[row].cells[column]
        in_percent = self.in_percent(column) and not text.endswith("%")
        try:
            number = parse_number(text + "%" * in_percent, self.decimal_mark)
        except Ambiguous:
            problem = f"{text} could have decimals or thousands; write it without a thousands separator"
            raise self.error(row, column, problem) from None
        if number is None:
            missing = text.lower() in MISSING
            problem = "the value is missing; fill it in or remove the row"
            advice = "; a row cannot be commented out, so remove it" * text.startswith(("# ", "//"))
            raise self.error(row, column, problem if missing else f"{quoted(text)} is not a number{advice}")
        return number

    def floats(self, column: int, *, blank_allowed: bool = False) -> Floats:
        """Return a column of finite numbers, with NaN for a missing value where that is allowed."""
        texts = self.texts(column)
        if self.decimal_mark == "." and not self.in_percent(column):
            try:
                values = np.array(texts, dtype=np.float64)
                if np.isfinite(values).all():
                    return values
            except ValueError:
                pass
        known: dict[str, float] = {}
        for row, text in enumerate(texts):
            if text not in known:
                blank = blank_allowed and text.lower() in MISSING
                known[text] = np.nan if blank else to_float(self.exact(row, column))
        values = np.array([known[text] for text in texts])
        self.require(column, ~np.isinf(values), "a number of at most 1e308 in size")
        return values

    def wholes(self, column: int, least: int, most: int) -> Ints:
        """Return a column of whole numbers from `least` to `most`."""
        values = self.floats(column)
        allowed = (values == values.round()) & (least <= values) & (values <= most)
        self.require(column, allowed, f"a whole number from {least:,} to {most:,}")
        return values.astype(np.int64)

    def require(self, column: int, allowed: Bools, wanted: str) -> None:
        """Refuse the first row that is not allowed. `wanted` completes "must be …"."""
        if not allowed.all():
            row = int(allowed.argmin())
            raise self.error(row, column, f"must be {wanted}, not {quoted(self.rows[row].cells[column])}")

    def in_percent(self, column: int) -> bool:
        return self.header is not None and "%" in self.header[column]

    @cached_property
    def decimal_mark(self) -> DecimalMark | None:
        """The mark that the file's own numbers show. Failing that, a point; or None if it may well be a comma."""
        cells = list(islice((cell for row in self.rows for cell in row.cells), _EVIDENCE_CELLS))
        if self.separator != ";" and not any("," in cell or cell.count(".") > 1 for cell in cells):
            return "."
        shown = {mark for mark in map(decimal_mark_shown, filter(is_number, set(cells))) if mark}
        if shown:
            return shown.pop() if len(shown) == 1 else None
        has_commas = any("," in cell and is_number(cell) for cell in cells)
        return None if self.separator == ";" or (has_commas and self.separator != ",") else "."


def read_sheet(text: Text, vocabulary: Vocabulary) -> Sheet:
    """Return the table in a text whose columns have the meanings of a vocabulary."""
    return sheet_of(text, {name for names in vocabulary.values() for name in names})


def sheet_of(text: Text, names: Collection[str], listing: bool = False) -> Sheet:
    """Return the table in a text. `names` are those that its header may hold, as `plain_name` spells them."""

    def is_name(cell: str) -> bool:
        return plain_name(cell) in names

    layout = split_rows(text, is_name, listing)
    try:
        heading = find_heading(layout, is_name)
        header, rows, notes = body_of(layout, heading, is_name)
    except InputError as error:
        if text.from_workbook and text.notes:
            # The table may be on another sheet.
            raise InputError(f"{error.args[0]}. {' '.join(text.notes).removesuffix('.')}") from None
        raise
    return Sheet(text.name, layout.separator, header, rows, [*text.notes, *heading.notes, *notes], heading.is_comment)
