"""Weka's ARFF format, dense or sparse."""

import io
import re
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.data.cells import plain_number
from vcexplore.intake.files import InputFile
from vcexplore.intake.limits import check_width
from vcexplore.intake.table.columns import Column, spellings_of
from vcexplore.intake.table.table import Asked, Table
from vcexplore.intake.text import check_room, start_of, text_in

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_START = re.compile(r"(?:\s*%[^\r\n]*[\r\n])*\s*@relation\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|\w+)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*(?:,|$)")
_WEIGHT = re.compile(r"(?<=[,\s}])\{\s*([^\s{}]+)\s*\}$")
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    numeric: bool
    #: The values of a nominal attribute.
    values: list[str] | None


def is_arff(file: InputFile) -> bool:
    return _START.match(start_of(file)) is not None


def read_arff(file: InputFile, _: Asked) -> Table:
    """Read an ARFF file. Its last attribute is the label, unless another is named so."""
    text = text_in(file)
    check_room(text, text.content.count("\n"), text.content.count(","), bytes_per_value=70)
    attributes: list[_Attribute] = []
    rows: list[list[str | None]] = []
    lines: list[int] = []
    first_weight = None
    in_data = False
    for number, whole in enumerate(io.StringIO(text.content.lstrip("\ufeff"), newline=None), start=1):
        line = (whole[: match.end()] if "%" in whole and (match := _BEFORE_COMMENT.match(whole)) else whole).strip()
        where = f"{text.name}, line {number}"
        if not line or (not in_data and line.lower().startswith("@relation")):
            continue
        if in_data:
            values, weight = _split_weight(line)
            first_weight = weight if first_weight is None else first_weight
            if weight != first_weight:
                raise InputError(
                    f"{where}: this row has the weight {weight:g} and the first has {first_weight:g}, but every row "
                    "must count once. Remove the weights in braces, or write a row for each case"
                )
            rows.append(_parse_row(values, attributes, where))
            lines.append(number)
            if len(rows) == 1:
                check_room(text, count := text.content.count("\n"), count * len(attributes), bytes_per_value=24)
        elif line.lower() == "@data":
            check_width(text.name, len(attributes))
            in_data = True
        else:
            attributes.append(_parse_attribute(line, where))
    if not rows:
        raise InputError(f"{text.name} has no rows below @data")
    header = [attribute.name for attribute in attributes]
    table = Table(text.name, header, [], len(rows), list(text.notes), lambda: lines, usual_label=len(header) - 1)
    for index, (attribute, cells) in enumerate(zip(attributes, zip(*rows, strict=True), strict=True)):
        table.cells.append(
            _convert_nominal(table, index, cells, attribute.values) if attribute.values else _convert_texts(cells)
        )
        if attribute.numeric:
            table.numbers(index, missing_allowed=True)
    return table


def _parse_attribute(line: str, where: str) -> _Attribute:
    match = _ATTRIBUTE.match(line)
    kind = match[2] if match else ""
    if match is None or not (kind.startswith("{") or kind.lower() in (*_NUMERIC, "string", "date")):
        wanted = "@data, or @attribute with a name and numeric, string, date or {values}"
        raise InputError(f"{where}: expected {wanted}, not {quoted(line)}")
    values = [_unquote(cell) for cell in _split_cells(kind[1:-1])] if kind.startswith("{") else None
    return _Attribute(_unquote(match[1]), kind.lower() in _NUMERIC, values)


def _split_weight(line: str) -> tuple[str, float]:
    """Return a row without its weight, and that weight. It stands last, in braces, and is 1 by default."""
    if line.endswith("}") and (match := _WEIGHT.search(line)) and (weight := plain_number(match[1])) is not None:
        return line[: match.start()].rstrip().removesuffix(",").rstrip(), weight
    return line, 1.0


def _parse_row(line: str, attributes: list[_Attribute], where: str) -> list[str | None]:
    if line.startswith("{") and line.endswith("}"):
        return _parse_sparse_row(line[1:-1], attributes, where)
    cells = _split_cells(line)
    if len(cells) == 1 < len(attributes):
        cells = re.findall(rf"{_QUOTED}|\S+", line)
    if len(cells) != len(attributes):
        position = f"{where}, column {min(len(cells), len(attributes)) + 1}"
        raise InputError(f"{position}: has {len(cells)} values where there are {len(attributes)} attributes")
    return [_read_value(cell) for cell in cells]


def _parse_sparse_row(pairs: str, attributes: list[_Attribute], where: str) -> list[str | None]:
    """Return every cell of a sparse row. One that is left out is 0, or a nominal attribute's first value."""
    cells: list[str | None] = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    for pair in _split_cells(pairs):
        match = re.fullmatch(r"(\d{1,9})\s+(.+)", pair)
        if match is None or int(match[1]) >= len(cells):
            raise InputError(f"{where}: expected an index below {len(cells)} and a value, not {quoted(pair)}")
        cells[int(match[1])] = _read_value(match[2])
    return cells


def _split_cells(line: str) -> list[str]:
    has_quotes = "'" in line or '"' in line
    cells = _CELL.findall(line) if has_quotes else [cell.strip() for cell in line.split(",")]
    return cells if cells[-1] else cells[:-1]


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell


def _read_value(cell: str) -> str | None:
    """Return a cell without its quotation marks, or None for a bare question mark, which is a missing value."""
    return None if cell == "?" else _unquote(cell)


def _convert_texts(cells: tuple[str | None, ...]) -> Any:
    """Return the cells of an attribute that declares no values. A question mark that is left in them is a word."""
    texts = np.array([cell or "" for cell in cells], dtype=object)
    return spellings_of(texts) if "?" in cells else texts


def _convert_nominal(table: Table, index: int, cells: tuple[str | None, ...], values: list[str]) -> Column:
    """Return a column of categories, and refuse a value that was not declared."""
    seen = {cell for cell in cells if cell is not None}
    if strange := seen.difference(values):
        row = next(row for row, cell in enumerate(cells) if cell in strange)
        raise table.error(row, index, f"must be one of {listed(values)}, as declared, not {quoted(cells[row])}")
    position: dict[str | None, int] = {word: code for code, word in enumerate(sorted(seen))}
    return Column(np.array([position.get(cell, -1) for cell in cells]), sorted(seen), declared=True)
