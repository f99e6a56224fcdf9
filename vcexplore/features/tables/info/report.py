"""The report of `tables info`, which also describes the table that `tables build` made."""

from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.features.tables.axes import abridge
from vcexplore.features.tables.info.query import TableInfo
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Cell, Row, ValueTable, quantities
from vcexplore.report.writers.export import scalars
from vcexplore.shared.result import plain

# A row of a printed table cannot go on over the page.
_VALUES_IN_A_ROW = 40


def summary(result: TableInfo) -> Summary:
    about = facts(
        ("file", result.file),
        ("size", f"{numerals.number(result.bytes / 1e6, 3)} MB"),
        ("format", str(result.format_version)),
        *((name, " × ".join(axes)) for name, axes in result.variables.items()),
        best=-1,
    )
    lines = tuple(Line((name, f"{len(values):,}", abridge(values))) for name, values in result.axes.items())
    cells = numerals.plural(result.cells, "cell")
    sentence = f"The table has {cells}. A question on this grid is read from it; any other is computed."
    return Summary(cells, (about, Listing(("axis", "length", "values"), lines, "", (1,))), sentence)


def rows(result: TableInfo) -> list[dict[str, Any]]:
    return [scalars(result)]


def charts(result: TableInfo) -> list[Figure]:
    raise InputError("a table's description has no figure; surface draws its cells")


def tables(result: TableInfo) -> list[ValueTable]:
    caption = summary(result).sentence
    variables = ((name, " × ".join(axes)) for name, axes in result.variables.items())
    about: list[tuple[str, Cell]] = [("file", result.file), ("bytes", result.bytes), ("format", result.format_version)]
    lines = tuple(
        Row((name, len(values), "; ".join(map(numerals.given, plain(values[start : start + _VALUES_IN_A_ROW])))))
        for name, values in result.axes.items()
        for start in range(0, len(values), _VALUES_IN_A_ROW)
    )
    return [
        quantities(caption, *about, *variables),
        ValueTable("The axes of the table.", ("axis", "length", "values"), lines),
    ]
