"""A table in text. Its first lines show the layout, and pandas then parses the rows.

pandas is lenient: it pads short rows, and lets a stray quotation mark swallow lines. So its answer stands only if every
line is one whole row. Otherwise the text is split line by line, which is slower, but can name each fault.
"""

import codecs
import csv
import io
import re
import warnings
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools
from vcexplore.core.data.cells import ERROR_VALUES, MISSING, TRUTHS, plain_number
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.intake.files import InputFile
from vcexplore.intake.limits import MAX_LINE_BYTES, TooLarge, check_spare
from vcexplore.intake.table.columns import is_numeric
from vcexplore.intake.table.records import Sheet, plain_name, sheet_of
from vcexplore.intake.table.rows import split_line
from vcexplore.intake.table.separators import SPACES
from vcexplore.intake.table.table import Asked, Table
from vcexplore.intake.text import Text, encoding_of, notes_on, text_in
from vcexplore.machine.memory import spare_bytes

_HEAD_BYTES = 1 << 16
_HEAD_LINES, _MOST_HEAD_LINES = 30, 500
# For a value in pandas' blocks, in its joined column, and in the matrix of features.
_BYTES_PER_VALUE = 24
# For a cell that stays text, beyond its letters; and for a row's label and masks.
_BYTES_PER_TEXT, _BYTES_PER_ROW = 150, 60
_WIDE = 500
_EVIDENCE_CELLS = 100_000
_REREAD_CELLS = 500_000
# Each of pandas' threads reserves addresses, which count under `ulimit -v`.
_THREAD_BYTES = 500_000_000
_STEP_LETTERS = 1 << 18
# A whole number of more digits may not fit a float.
_EXACT_DIGITS = 15
# Text that hardly repeats. pandas reads it several times faster if it is left to find the type, which is then checked.
_NAMES = "names"
# Numbers that may be classes. 007 is not 7, so their bytes are kept; eight of them can be compared as one integer.
_CODES = "S8"
_SHORT_WHOLE = re.compile(r"-?[0-9]{1,5}(?:[.,]0)?")
_MISSING_SPELLINGS = {"NaN", "NaT"} | {
    spell(word) for word in MISSING - ERROR_VALUES | {"#n/a"} for spell in (str, str.upper, str.title)
}


class _Irregular(ValueError):
    """The text needs to be split line by line."""


class _CodeCutShort(Exception):
    """A cell may have been longer than the bytes that were kept of it."""


def read_delimited(file: InputFile, asked: Asked) -> Table:
    """Read a table in text: with pandas if it is regular, and otherwise line by line."""
    try:
        head, share = _read_head(file)
        known, types = _inspect_head(head, frozenset(asked.names), asked.listing, asked.of_classes)
        # The table's reader may change its header and add to its notes.
        sheet = copy(known)
        sheet.header, sheet.notes = copy(known.header), copy(known.notes)
        body = _Body(file, sheet, head.content.split("\n")[sheet.rows[0].line - 1])
        needed = _check_room(file, len(sheet.rows) / share, types)
        try:
            return body.parse(types, needed)
        except _CodeCutShort:
            return body.parse(["float64" if kind == _CODES else kind for kind in types], needed)
    except TooLarge:
        raise
    except (ValueError, TypeError, csv.Error):
        return split_table(file, asked)


# The explorer reads its file at each key. The text itself is the key of this cache, so it cannot be out of date.
@lru_cache(maxsize=2)
def _inspect_head(head: Text, names: frozenset[str], listing: bool, of_classes: bool) -> tuple[Sheet, list[str]]:
    """Return the table in a file's first lines, and the type that pandas is to give each column."""
    sheet, asked = sheet_of(head, names, listing), Asked(None, names, listing, of_classes)
    return sheet, [_choose_type(sheet, index, _may_be_label(sheet, index, asked)) for index in range(sheet.width)]


def split_table(file: InputFile, asked: Asked) -> Table:
    """Read a table in text, or a sheet of a workbook, line by line."""
    sheet = sheet_of(text_in(file, asked.sheet), asked.names, asked.listing)
    lines = [row.line for row in sheet.rows]
    cells = [np.array(sheet.texts(index), dtype=object) for index in range(sheet.width)]
    table = Table(file.name, sheet.header, cells, len(lines), sheet.notes, lambda: lines, sheet.decimal_mark)
    table.may_have_header = sheet.may_have_header
    return table


@dataclass
class _Body:
    """The lines of a file from its first row of data on."""

    file: InputFile
    #: The table in the file's first lines.
    sheet: Sheet
    #: The line of the first row. Every line must have as many cells, even empty ones beyond the table.
    first: str
    #: The columns that were last read again, by their index.
    _texts: dict[int, Any] = field(default_factory=dict)

    def parse(self, types: list[str], needed_bytes: float) -> Table:
        """Parse the rows with pandas, given each column's type. Raises ValueError if they are irregular."""
        import pandas as pd

        file, sheet = self.file, self.sheet
        types = types + ["float64"] * (len(split_line(self.first, sheet.separator)) - sheet.width)
        with self._open() as lines:
            rows, is_padded = _count_rows(lines, sheet.separator, len(types))
            has_lone_returns = "\r" in (lines.newlines if isinstance(lines.newlines, tuple) else [lines.newlines])
        # Given a path, pandas uses several cores, but more memory.
        is_plain = file.path is not None and file.encoding == "utf-8" and not has_lone_returns and len(types) <= _WIDE
        by_path = is_plain and 2 * (needed_bytes + file.size) + _THREAD_BYTES < spare_bytes()
        with self._open() as lines, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            # Before version 3.1, pandas misses the last bit of a long number unless it is told not to.
            warnings.filterwarnings("ignore", "The 'float_precision' argument is deprecated")
            frame = pd.read_csv(
                file.path if by_path else lines,
                skiprows=sheet.rows[0].line - 1 if by_path else 0,
                compression=None,
                sep=self._separator,
                header=None,
                names=range(len(types)),
                dtype={index: kind for index, kind in enumerate(types) if kind != _NAMES},
                na_values=_list_missing_spellings(sheet, types),
                keep_default_na=False,
                decimal=sheet.decimal_mark or ".",
                skipinitialspace=is_padded,
                skip_blank_lines=sheet.width > 1,
                float_precision="round_trip",
            )
        if len(frame) != rows or not isinstance(frame.index, pd.RangeIndex):
            raise _Irregular
        cells = [_convert_column(series, kind) for (_, series), kind in zip(frame.items(), types, strict=True)]
        cells, beyond = cells[: sheet.width], cells[sheet.width :]
        if not np.isnan(beyond).all() or _has_empty_row(cells) or _repeats_header(sheet, cells):
            raise _Irregular
        table = Table(file.name, sheet.header, cells, rows, sheet.notes, self.find_lines, sheet.decimal_mark)
        table.find_texts, table.may_have_header = self.find_texts, sheet.may_have_header
        return table

    def find_lines(self) -> Sequence[int]:
        """Return the number of each row's line."""
        with self._open() as lines:
            return array("q", (number for number, line in enumerate(lines, self.sheet.rows[0].line) if line != "\n"))

    def find_texts(self, index: int, rows: int) -> Any:
        """Return the first cells of a column that was parsed as numbers, as they are written."""
        import pandas as pd

        if len(self._texts.get(index, ())) < rows:
            # Reading one column at a time would take a time that grows with the square of their number.
            end = min(self.sheet.width, index + max(1, _REREAD_CELLS // rows))
            with self._open() as lines:
                frame = pd.read_csv(
                    lines,
                    sep=self._separator,
                    header=None,
                    usecols=range(index, end),
                    index_col=False,
                    nrows=rows,
                    dtype=object,
                    na_filter=False,
                    skipinitialspace=True,
                    skip_blank_lines=self.sheet.width > 1,
                )
            if len(frame) != rows:
                raise InputError(f"{self.file.name} changed while it was being read")
            self._texts = dict(enumerate(frame.to_numpy().T, index))
        return self._texts[index][:rows]

    @property
    def _separator(self) -> str:
        return r"\s+" if self.sheet.separator == SPACES else self.sheet.separator

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        """Open the file as text, at its first row of data."""
        encoding = "utf-8-sig" if self.file.encoding == "utf-8" else self.file.encoding
        try:
            with self.file.open() as stream, io.TextIOWrapper(stream, encoding) as lines:
                for _ in range(self.sheet.rows[0].line - 1):
                    lines.readline()
                yield lines
        except OSError as error:
            raise InputError(f"cannot read {self.file.name} again: {error.strerror}") from None


def _read_head(file: InputFile) -> tuple[Text, float]:
    """Return the first whole lines, and their share of the file."""
    decoder, length = codecs.getincrementaldecoder(encoding_of(file))(), _HEAD_BYTES
    while len(start := file.start(length)) < min(file.size, 2 * MAX_LINE_BYTES):
        if max(map(start.count, b"\n\r")) >= _HEAD_LINES:
            break
        length *= 4
    content = decoder.decode(start, final=len(start) >= file.size)
    # pandas would count the lines above the rows in another way.
    if "\0" in content or "\r\r\n" in content:
        raise _Irregular
    lines = io.StringIO(content, newline=None).readlines()
    # Narrow rows are many, and splitting them all by hand would take longer than pandas does for the rest.
    kept = lines if len(start) >= file.size else lines[:-1][:_MOST_HEAD_LINES]
    if not kept:
        raise _Irregular
    share = len(start) / file.size * sum(map(len, kept)) / sum(map(len, lines))
    return Text(file.name, "".join(kept), notes_on(file)), share


def _count_rows(lines: io.TextIOWrapper, separator: str, columns: int) -> tuple[int, bool]:
    """Return the number of lines that are not blank, and whether any cell begins with a blank.

    Raises `_Irregular` if a quoted cell runs over the end of a line, or the cells do not add up to whole rows.
    """
    rows, is_padded = 0, False
    while part := lines.read(_STEP_LETTERS):
        part = f"\n{part}{lines.readline()}\n"
        # pandas would misread these without a word. The last two are the frame of a Markdown table.
        if any(mark in part for mark in "\0\x1a\ufeff") or (separator == "|" and "\n|" in part and "|\n" in part):
            raise _Irregular
        letters = np.frombuffer(part.encode(), dtype=np.uint8)
        is_end = letters == ord("\n")
        is_separator = is_end | (letters == ord(separator))
        if separator == SPACES:
            is_separator |= letters == ord("\t")
        if '"' in part:
            is_quoted = _mark_quoted(letters)
            if (is_end & is_quoted).any():
                raise _Irregular
            is_separator &= ~is_quoted
        is_padded = is_padded or (" " in part and bool((is_separator[:-1] & (letters[1:] == ord(" "))).any()))
        filled = np.count_nonzero(is_end[1:] > is_end[:-1])
        if separator == SPACES:
            cells = np.count_nonzero(is_separator[1:] > is_separator[:-1])
        else:
            cells = np.count_nonzero(is_separator) - np.count_nonzero(is_end) + filled
        if cells != filled * columns:
            raise _Irregular
        rows += int(filled)
    return rows, is_padded


def _mark_quoted(letters: NDArray[np.uint8]) -> Bools:
    """Return, for each byte, whether an odd number of quotation marks stand up to it.

    This is `np.logical_xor.accumulate`, done faster: first within each byte of packed bits, then across them.
    """
    bits = np.packbits(letters == ord('"'))
    for shift in (1, 2, 4):
        bits ^= bits >> shift
    bits[1:] ^= np.bitwise_xor.accumulate(bits[:-1] & 1) * np.uint8(255)
    return np.unpackbits(bits, count=len(letters)).view(np.bool_)


def _check_room(file: InputFile, likely_rows: float, types: list[str]) -> float:
    """Refuse a table that is too large, and otherwise return the bytes that parsing it will take."""
    # The count of rows is an estimate, so this refuses only what is well over.
    if likely_rows * len(types) > 1.2 * MAX_DATA_CELLS:
        raise TooLarge(f"{file.name} has about {likely_rows * len(types):,.0f} values; the most is {MAX_DATA_CELLS:,}")
    texts = types.count("object") + types.count(_NAMES)
    needed = likely_rows * (_BYTES_PER_ROW + _BYTES_PER_VALUE * (len(types) + 1) + _BYTES_PER_TEXT * texts)
    needed += file.size if texts else 0
    check_spare(file.name, needed)
    return needed


def _may_be_label(sheet: Sheet, index: int, asked: Asked) -> bool:
    is_named = sheet.header is not None and plain_name(sheet.header[index]) in asked.names
    return asked.of_classes or is_named or index in (0, sheet.width - 1)


def _choose_type(sheet: Sheet, index: int, may_be_label: bool) -> str:
    """Return the type that pandas is to give a column. What is not plainly numbers stays text, for `column_of`."""
    cells = [row.cells[index] for row in sheet.rows[: max(5, _EVIDENCE_CELLS // sheet.width)]]
    present = [cell for cell in cells if cell.lower() not in MISSING]
    distinct = set(present)
    mark, other = (",", ".") if sheet.decimal_mark == "," else (".", ",")
    are_numbers = all(
        other not in cell
        and plain_number(cell.replace(mark, ".")) is not None
        and not (len(cell) > _EXACT_DIGITS and cell.isdigit())
        for cell in distinct
    )
    if present and are_numbers and sheet.decimal_mark:
        may_be_classes = may_be_label and len(distinct) < len(present) and all(map(_SHORT_WHOLE.fullmatch, distinct))
        return _CODES if may_be_classes else "float64"
    # pandas converts categories that all look like numbers or truths, by rules of its own.
    if all(is_numeric(cell) or cell.lower() in TRUTHS for cell in distinct):
        return "object"
    return "category" if 2 * len(distinct) <= len(cells) else _NAMES


def _list_missing_spellings(sheet: Sheet, types: list[str]) -> dict[int, list[str]]:
    """Return, for each column, the cells that pandas is to take as missing. Among words, `column_of` judges that.

    pandas is slow to set up a long list for each of many columns. So a wide table gets only the spellings that its
    first rows show, and with any other it is read line by line.
    """
    shown = {cell for row in sheet.rows for cell in row.cells} & _MISSING_SPELLINGS if sheet.width > _WIDE else None
    spellings = sorted(_MISSING_SPELLINGS if shown is None else {"", *shown})
    return {index: spellings if kind == "float64" and index < sheet.width else [""] for index, kind in enumerate(types)}


def _convert_column(series: Any, kind: str) -> Any:
    """Return a parsed column as `column_of` takes it: an array of floats, or a series of texts or categories."""
    import pandas as pd

    if kind == _NAMES and pd.api.types.infer_dtype(series) != "string":
        raise _Irregular
    if kind != _CODES:
        return series.to_numpy() if kind == "float64" else series
    codes, distinct = pd.factorize(np.ascontiguousarray(series, dtype=_CODES).view(np.uint64))
    spellings = distinct.view(_CODES).tolist()
    if max(map(len, spellings), default=0) == distinct.itemsize:
        raise _CodeCutShort
    categories = pd.Categorical.from_codes(codes, [word.decode() for word in spellings], validate=False)
    return pd.Series(categories.remove_categories("") if b"" in spellings else categories, copy=False)


def _repeats_header(sheet: Sheet, cells: list[Any]) -> bool:
    """Return whether a column of text holds its own name, as it does where files were joined."""
    return any(
        ((column.cat.categories if column.dtype == "category" else column) == name).any()
        for name, column in zip(sheet.header or (), cells, strict=False)
        if not isinstance(column, np.ndarray)
    )


def _has_empty_row(cells: list[Any]) -> bool:
    import pandas as pd

    empty = np.ones(len(cells[0]), dtype=np.bool_)
    for column in cells:
        empty &= np.asarray(pd.isna(column))
        if not empty.any():
            return False
    return True
