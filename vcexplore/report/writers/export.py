"""Results as JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from vcexplore.base.version import __version__
from vcexplore.params.numbers import is_number
from vcexplore.report.finding import report_of
from vcexplore.report.writers.console import escaped
from vcexplore.shared.result import Result, Results

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_FORMULA_AFTER_BREAK = re.compile(f"\n[{re.escape(''.join(_FORMULA_STARTS))}]")


def write_json(results: Results) -> str:
    """Return results as JSON. Several stand under the names of their commands."""
    contents = {name: result.to_dict() for name, result in results.items()}
    return as_json(contents if len(contents) > 1 else next(iter(contents.values())))


def write_csv(results: Results) -> str:
    """Return results as CSV. The rows of several get a first column that names their command."""
    rows = {name: rows_of(result) for name, result in results.items()}
    if len(rows) == 1:
        return as_csv(*rows.values())
    return as_csv([{"command": name} | row for name, own in rows.items() for row in own])


def rows_of(result: Result) -> list[dict[str, Any]]:
    """Return a result's rows. Each ends with the version, unless the user's own file had a column of that name."""
    return [row if "version" in row else row | {"version": __version__} for row in report_of(result).rows(result)]


def as_json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=2, allow_nan=False) + "\n"


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_escape_cell, names))
    writer.writerows(zip(*(_escape_column([row.get(name) for row in rows]) for name in names), strict=True))
    return text.getvalue()


def scalars(result: Result) -> dict[str, Any]:
    """Return the fields of a result that fit in one cell each."""
    content = result.to_dict()
    del content["version"]
    return {name: value for name, value in content.items() if not isinstance(value, list | dict)}


def with_scalars(result: Result, parts: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a row for each part, which starts with the result's own `scalars`."""
    shared = scalars(result)
    return [shared | part for part in parts]


def _escape_column(values: list[Any]) -> list[Any]:
    """Return a column with its cells escaped. Most need no change, which is far quicker to see for all at once."""
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return values
    if kinds == {str} and "".join(values).isprintable() and not _FORMULA_AFTER_BREAK.search("\n".join(["", *values])):
        return values
    return list(map(_escape_cell, values))


def _escape_cell(value: Any) -> Any:
    """Return a value as CSV should hold it: booleans in lower case, and text that can be neither run nor obeyed."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    # A spreadsheet would run such text as a formula; the apostrophe keeps it text.
    is_formula = value.startswith(_FORMULA_STARTS) and not is_number(value)
    return escaped("'" + value if is_formula else value)
