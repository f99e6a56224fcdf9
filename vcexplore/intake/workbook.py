"""A sheet of an .xlsx workbook, as comma-separated text whose lines are the sheet's rows."""

import csv
import io
import re
import warnings
from contextlib import closing
from datetime import datetime, time
from typing import Any
from xml.parsers import expat

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.files import InputFile, report_damage
from vcexplore.intake.limits import check_size, check_spare

_DECIMAL_COMMA = re.compile(r"\d,\d")
_TRUE = ("1", "true")


class _Markup:
    """What a sheet's XML says beyond its values. openpyxl passes over all this when it streams the rows."""

    def __init__(self, content: bytes, sheet_path: str) -> None:
        import zipfile

        self.hidden_rows: list[int] = []
        #: Such as A2:A11.
        self.merged_ranges: list[str] = []
        #: The row and the reference of the first formula whose value was never computed.
        self.uncomputed: tuple[int, str] | None = None
        self._values_are_stale = self._awaits_value = self._in_value = False
        self._row = 0
        self._cell: dict[str, str] = {}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for path in ("xl/workbook.xml", sheet_path):
                self._parser = expat.ParserCreate()
                self._parser.StartElementHandler = self._start_element
                with archive.open(path) as stream:
                    self._parser.ParseFile(stream)
        self._end_cell()

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._in_value = tag == "v"
        if tag == "c":
            self._end_cell()
            self._cell = attributes
        elif tag == "row":
            self._end_cell()
            self._row = int(float(attributes.get("r", self._row + 1)))
            if attributes.get("hidden") in _TRUE:
                self.hidden_rows.append(self._row)
        elif tag == "f" and self._cell:
            # A formula whose result is text may have an empty value.
            self._awaits_value = self._values_are_stale or self._cell.get("t") != "str"
            self._parser.CharacterDataHandler = self._read_text
        elif tag == "mergeCell":
            self.merged_ranges.append(attributes["ref"])
        elif tag == "calcPr":
            # Libraries that write formulas store 0 or nothing for each, and ask the spreadsheet to compute them.
            is_unsaved = attributes.get("calcMode") == "manual" and attributes.get("calcOnSave", "1") not in _TRUE
            self._values_are_stale = attributes.get("fullCalcOnLoad") in _TRUE or is_unsaved
        elif tag in ("extLst", "conditionalFormatting", "dataValidations"):
            self._end_cell()

    def _read_text(self, text: str) -> None:
        if self._in_value and text.strip() and not self._values_are_stale:
            self._awaits_value = False

    def _end_cell(self) -> None:
        if self._awaits_value and self.uncomputed is None:
            self.uncomputed = self._row, self._cell.get("r", "")
        self._awaits_value, self._cell = False, {}


def read_workbook(file: InputFile, sheet: str | None) -> tuple[str, list[Fact]]:
    """Return a sheet as text, and notes on it.

    `sheet` is a name, or a number counted from 1. The default is the first sheet that is not hidden.
    """
    import openpyxl

    # No part of a zip archive unpacks to more than its declared size.
    check_size(f"{file.name}, once unpacked,", sum((file.parts or {}).values()))
    content = file.read()
    with report_damage(file.name, "a workbook"), warnings.catch_warnings():
        # They are about styles and extensions, which are not read.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
            chosen = _choose_sheet(file.name, book.worksheets, sheet)
            markup = _Markup(content, chosen._worksheet_path)
            _refuse_uncomputed_formulas(file.name, markup)
            rows = _read_rows(file.name, chosen)
            others = [other.title for other in book.worksheets if other is not chosen]
        _refuse_hidden_rows(file.name, rows, markup)
        _fill_merged_cells(file.name, rows, markup.merged_ranges)
    file.sheet, notes = chosen.title, []
    if others and sheet is None:
        notes.append(Fact(f"{file.name}: the sheet {quoted(chosen.title)} was read, and not {listed(others)}."))
    return _write_rows(file.name, rows), notes


def _choose_sheet(name: str, sheets: list[Any], wanted: str | None) -> Any:
    if wanted is None:
        return next((sheet for sheet in sheets if sheet.sheet_state == "visible"), sheets[0])
    by_name = {sheet.title.casefold(): sheet for sheet in sheets}
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, start=1)}
    if (found := (by_number | by_name).get(wanted.casefold())) is None:
        allowed = f"one of {listed([sheet.title for sheet in sheets])}, or a number from 1 to {len(sheets)}"
        raise InputError(f"`sheet` must be a sheet of {name}: {allowed}, not {quoted(wanted)}")
    return found


def _read_rows(name: str, sheet: Any) -> list[list[object]]:
    """Return each row's values. A row to which missing values were written has one empty cell, an unused row none."""
    # Some programs declare a wrong size, beyond which rows would be lost.
    sheet.reset_dimensions()
    rows, width = [], 0
    for cells in sheet.iter_rows():
        values = [cell.value for cell in cells]
        while values and values[-1] in (None, ""):
            values.pop()
        if not values and any(cell.data_type != "n" for cell in cells):
            values = [""]
        rows.append(values)
        width = max(width, len(values))
        check_size(f"{name}, once unpacked,", 8 * width * len(rows))
    return rows


def _count_values(row: list[object]) -> int:
    return sum(value not in (None, "") for value in row)


def _refuse_uncomputed_formulas(name: str, markup: _Markup) -> None:
    if markup.uncomputed is not None:
        line, reference = markup.uncomputed
        where = f"line {line}, cell {reference}" if reference else f"line {line}"
        raise InputError(
            f"{name}, {where}: the formula has no value, since it was never computed; open the workbook, recalculate "
            "it and save it, or if the cell is text that begins with =, save the table as CSV"
        )


def _refuse_hidden_rows(name: str, rows: list[list[object]], markup: _Markup) -> None:
    if hidden := [line for line in markup.hidden_rows if line <= len(rows) and _count_values(rows[line - 1])]:
        more = f", with {len(hidden) - 1:,} more" if len(hidden) > 1 else ""
        raise InputError(
            f"{name}, line {hidden[0]}: a filter or a user has hidden this row{more}, so the table could be all the "
            "rows or the visible ones. Show them all and save it, or copy the visible rows to a new sheet"
        )


def _fill_merged_cells(name: str, rows: list[list[object]], ranges: list[str]) -> None:
    """Give every cell of a merged range the value of its first, in the rows that hold anything else.

    So a title across the table stays one cell, and a case that is drawn two rows high stays one row.
    """
    from openpyxl.utils import range_boundaries

    if not ranges:
        return
    counts, width, filled = list(map(_count_values, rows)), max(map(len, rows), default=0), 0
    for left, top, right, bottom in map(range_boundaries, ranges):
        if top > len(rows) or left > len(rows[top - 1]):
            continue
        value, end = rows[top - 1][left - 1], min(right, width)
        for index in range(top - 1, min(bottom, len(rows))):
            if counts[index] > (index == top - 1):
                rows[index] += [None] * (end - len(rows[index]))
                rows[index][left - 1 : end] = [value] * (end - left + 1)
            filled += end - left + 1
        check_size(f"{name}, once unpacked,", 8 * filled)


def _write_rows(name: str, rows: list[list[object]]) -> str:
    """Return the rows as comma-separated text, padded to one width."""
    # A workbook stores a text once, however many cells hold it.
    letters = sum(len(value) for row in rows for value in row if isinstance(value, str))
    check_size(f"{name}, once unpacked,", letters)
    check_spare(name, 8 * letters)
    width, written = max(map(len, rows), default=0), io.StringIO()
    has_commas = any(isinstance(value, str) and _DECIMAL_COMMA.search(value) for row in rows for value in row)
    texts = (row and [_format_cell(value, has_commas) for value in row] + [""] * (width - len(row)) for row in rows)
    csv.writer(written).writerows(texts)
    return written.getvalue()


def _format_cell(value: object, has_commas: bool) -> str:
    """Return a cell's value as the text that a CSV file would hold."""
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    text = str(value)
    # A fourth decimal keeps 1.234 from looking like thousands beside text with decimal commas.
    return text + "0" if has_commas and isinstance(value, float) and text[-4:-3] == "." else text
