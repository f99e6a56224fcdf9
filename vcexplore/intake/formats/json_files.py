"""JSON Lines, and JSON documents that hold a table in any of the layouts that pandas writes."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.data.dataset import MAX_DATA_CELLS
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.files import InputFile
from vcexplore.intake.limits import TooLarge, check_spare, check_width
from vcexplore.intake.table.columns import EXACT_WHOLES
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.rows import lines_were
from vcexplore.intake.table.table import Asked, Table
from vcexplore.intake.text import check_room, start_of, text_in

# Markdown puts ``` around what it quotes.
_COMMENT = re.compile(r"(?:#|//|```)[^\n]*")
_BLANKS = re.compile(r"\s*")
_SCALAR = r'(?:-?\d[\d.eE+-]*|"[^"\n]*"|true|false|null|NaN)'
_START = re.compile(
    rf'(?:\s*+{_COMMENT.pattern}\n)*+\s*+(?:(?:\[\s*)?\{{\s*"|\[\s*\[\s*{_SCALAR}\s*[,\]]|\[\s*{_SCALAR}\s*,\s*{_SCALAR}\s*[,\]])'
)
#: A few lines of plain text, above a line that is one whole object.
_TITLES = re.compile(r'\s*+(?:[^\s{}\[][^{}\n]*\n\s*+){1,8}(?=\{\s*"[^"\n]+"\s*:.*\}[ \t]*$)', re.MULTILINE)


class _Rows(NamedTuple):
    """The rows of a table: all objects, all lists, or all single values."""

    records: list[Any]
    #: The names of the items, where the rows are lists.
    columns: list[Any] | None = None
    #: What pandas wrote as the index.
    labels: list[Any] | None = None
    #: The keys that lead to the rows, where the document holds more than the table.
    path: str = ""


def is_json(file: InputFile) -> bool:
    start = _unify_line_ends(start_of(file))
    return bool(_START.match(start) or _TITLES.match(start))


def read_json(file: InputFile, asked: Asked) -> Table:
    """Read JSON Lines or a JSON document.

    `pandas.read_json` would round long whole numbers, must be told the layout, and cannot name the line of a fault.
    """
    text = text_in(file)
    check_room(text, text.content.count("\n"), text.content.count(","), bytes_per_value=120)
    name, content, notes = text.name, _unify_line_ends(text.content), list(text.notes)
    try:
        values, offsets = _parse_values(name, content, notes)
        lines = _find_lines(content, offsets) if len(values) > 1 else None
        rows = _Rows(values) if lines else _find_rows(name, values[0], asked.names)
        _check_rows(name, rows, lines)
        header, columns = _split_columns(name, rows)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply") from None
    if rows.path:
        notes.append(Fact(f"{name}: the rows were read from {quoted(_as_text(rows.path))}."))
    cells = [_convert_values(column) for column in columns]
    return Table(name, header, cells, len(rows.records), notes, (lambda: lines) if lines else None)


def _unify_line_ends(content: str) -> str:
    return content.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _find_lines(content: str, offsets: list[int]) -> list[int]:
    """Return the number of the line on which each of the rising offsets lies."""
    steps = (content.count("\n", start, end) for start, end in pairwise([0, *offsets]))
    return list(accumulate(steps, initial=1))[1:]


def _parse_values(name: str, content: str, notes: list[Fact]) -> tuple[list[Any], list[int]]:
    """Return the JSON values that follow each other in a text, and their offsets. Skipped lines get `notes`."""
    values: list[Any] = []
    offsets, comments, offset = [], [], 0
    if not _START.match(content) and (titles := _TITLES.match(content)):
        lines = [number for number, line in enumerate(titles[0].split("\n"), start=1) if line.strip()]
        notes.append(Fact(f"{name}: {lines_were(lines)} taken as a title."))
        offset = titles.end()
    decoder = json.JSONDecoder()
    # In a document that is one object, keys may name the rows, and a key that repeats would lose one.
    strict = json.JSONDecoder(object_pairs_hook=partial(_build_object, name))
    while (offset := _skip_blanks(content, offset)) < len(content):
        if comment := _COMMENT.match(content, offset):
            if re.fullmatch(r'[#/\s]+\{\s*".*\}\s*', comment[0]) and values:
                line = _find_lines(content, [offset])[0]
                raise InputError(f"{name}, line {line}: a row cannot be commented out; remove the line or its mark")
            comments.append(offset)
            offset = comment.end()
            continue
        offsets.append(offset)
        value, offset = _parse_value(name, content, offset, decoder if values or content[offset] == "[" else strict)
        values.append(value)
    if comments:
        notes.append(Fact(f"{name}: {lines_were(_find_lines(content, comments))} skipped as a comment."))
    return values, offsets


def _skip_blanks(content: str, offset: int) -> int:
    return blanks.end() if (blanks := _BLANKS.match(content, offset)) else offset


def _parse_value(name: str, content: str, offset: int, decoder: json.JSONDecoder) -> tuple[Any, int]:
    """Return the value that begins at an offset, and the offset of its end."""
    try:
        return decoder.raw_decode(content, offset)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        # A line that is cut short shows only where the next begins.
        before = content[: error.pos].rstrip()
        is_cut_short = len(before) > offset and "\n" in content[len(before) : error.pos]
        fault = json.JSONDecodeError(error.msg, content, len(before)) if is_cut_short else error
        where = f"{name}, line {fault.lineno}, column {fault.colno}"
        raise InputError(f"{where}: this is not valid JSON ({error.msg.lower().removesuffix(' at')})") from None
    except ValueError:
        raise InputError(f"{name}, line {_find_lines(content, [offset])[0]}: a number has too many digits") from None


def _build_object(name: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(built := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"{name}: an object has the key {quoted(_as_text(key))} more than once; keep one of them")
    return built


def _find_rows(name: str, document: Any, names: Collection[str]) -> _Rows:
    """Return the rows of a whole document. `names` are those that a column may have."""
    if isinstance(document, list):
        return _Rows(document)
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if "data" in lists and "columns" in lists:
        return _Rows(lists["data"], lists["columns"], lists.get("index"))
    if "data" in lists and "schema" in document:
        return _Rows(lists["data"])
    found = dict(_find_lists_of_objects(document, ""))
    lengths = set(map(len, lists.values()))
    is_longest = len(lengths) == 1 and all(len(records) <= max(lengths) for records in found.values())
    if lists and (not found or (is_longest and not lists.keys() <= found.keys())):
        if len(lengths) > 1:
            sizes = listed([f"{_as_text(key)} has {len(value):,}" for key, value in lists.items()])
            raise InputError(f"{name}: its lists must be columns of one length, but {sizes}")
        return _Rows([list(row) for row in zip(*lists.values(), strict=True)], list(lists))
    objects = {key: value for key, value in document.items() if isinstance(value, dict)}
    if len(found) > 1:
        paths = listed([_as_text(path) for path in found])
        raise InputError(f"{name} holds several lists of objects ({paths}); save the one with the cases on its own")
    if found:
        [(path, records)] = found.items()
        return _Rows(records, path=path)
    if len(objects) == 1 and all(
        isinstance(value, list | dict) for inner in objects.values() for value in inner.values()
    ):
        [(key, inner)] = objects.items()
        rows = _find_rows(name, inner, names)
        return rows._replace(path=f"{key}.{rows.path}".removesuffix("."))
    return _orient_objects(name, objects, names) if objects and len(objects) == len(document) else _Rows([document])


def _find_lists_of_objects(document: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield the dotted path and the items of each list of objects, at any depth of nested objects."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _find_lists_of_objects(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value


def _orient_objects(name: str, objects: dict[str, dict[str, Any]], names: Collection[str]) -> _Rows:
    """Return the rows of an object of objects, whose outer keys name either the columns or the rows."""
    outer, inner = list(objects), list(dict.fromkeys(key for value in objects.values() for key in value))
    _check_room(name, max(len(outer), len(inner)), min(len(outer), len(inner)))

    def rate_as_columns(keys: list[str]) -> tuple[bool, bool]:
        has_words = not all(key.lstrip("-").isdecimal() for key in keys)
        return has_words, has_words and any(len(key) > 1 and plain_name(key) in names for key in keys)

    as_outer, as_inner = rate_as_columns(outer), rate_as_columns(inner)
    if as_outer == as_inner:
        raise InputError(
            f"{name}: its outer keys ({listed([_as_text(key) for key in outer])}) could name the columns or the rows; "
            'save it as a list of objects, as to_json(orient="records") does'
        )
    if as_outer < as_inner:
        return _Rows(list(objects.values()), labels=outer)
    return _Rows([[column.get(key) for column in objects.values()] for key in inner], outer, inner)


def _check_rows(name: str, rows: _Rows, lines: list[int] | None) -> None:
    """Refuse rows that are not all objects, all lists of one length, or all single values."""
    if not rows.records:
        raise InputError(f"{name} has no rows")
    if rows.labels is not None and len(rows.labels) != len(rows.records):
        raise InputError(f"{name} has {len(rows.records):,} rows, but an index of {len(rows.labels):,}")

    def describe(record: Any) -> str:
        if isinstance(record, list):
            return f"a list of {len(record)}"
        return "a JSON object" if isinstance(record, dict) else "a single value"

    wanted = describe(rows.records[0] if rows.columns is None else rows.columns)
    for index, record in enumerate(rows.records):
        if describe(record) != wanted:
            where = f"line {lines[index]}" if lines else f"row {index + 1}"
            raise InputError(f"{name}, {where}: expected {wanted}, not {quoted(_as_text(record))}")


def _split_columns(name: str, rows: _Rows) -> tuple[list[str] | None, list[list[Any]]]:
    """Return the header, if the columns have names, and the values of each column."""
    if rows.columns is None:
        fields = list(_flatten(name, "", rows.records))
    else:
        columns = zip(rows.columns, zip(*rows.records, strict=True), strict=True)
        fields = [field for key, values in columns for field in _flatten(name, _as_text(key), list(values))]
    check_width(name, len(fields))
    if not fields:
        raise InputError(f"{name} has no columns")
    # As in a CSV file, an index is a first column without a name. One that only counts the rows says nothing.
    if rows.labels and any(str(label) != str(index) for index, label in enumerate(rows.labels)):
        fields.insert(0, ("", rows.labels))
    has_names = rows.columns is not None or isinstance(rows.records[0], dict)
    return [_as_text(path) for path, _ in fields] if has_names else None, [values for _, values in fields]


def _flatten(name: str, path: str, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Yield the fields of objects as `a.b`, and the items of lists of one length as `a.0` and `a.1`.

    A list of one item stands for that item.
    """
    present = [value for value in values if value is not None]
    kinds, prefix = set(map(type, present)), path and f"{path}."
    if kinds == {dict}:
        keys = dict.fromkeys(key for value in present for key in value)
        _check_room(name, len(values), len(keys))
        for key in keys:
            yield from _flatten(name, prefix + key, [value.get(key) if value else None for value in values])
    elif kinds == {list} and len(lengths := set(map(len, present))) == 1:
        _check_room(name, len(values), length := lengths.pop())
        for index in range(length):
            items = [value[index] if value else None for value in values]
            yield from _flatten(name, path if length == 1 else f"{prefix}{index}", items)
    else:
        yield path, values


def _check_room(name: str, rows: int, columns: int) -> None:
    """Refuse a table that is too large. Objects whose keys all differ make one far larger than their file."""
    check_width(name, columns)
    if rows * columns > MAX_DATA_CELLS:
        raise TooLarge(f"{name} has {rows * columns:,} values; the most is {MAX_DATA_CELLS:,}")
    check_spare(name, 16 * rows * columns)


def _convert_values(values: list[Any]) -> Any:
    """Return an array of floats if they hold every value exactly, and an array of texts otherwise."""
    if all(
        value is None or type(value) is float or (type(value) is int and abs(value) < EXACT_WHOLES) for value in values
    ):
        return np.array(values, dtype=np.float64)
    return np.array([_as_text(value) for value in values], dtype=object)


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, sort_keys=True)
    # An escape can spell half of a letter, which no output could hold.
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()
