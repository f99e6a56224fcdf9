"""What a result gives to a paper: its complete tables, and its charts as the user wants them shown."""

from dataclasses import replace
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.report.finding import report_of
from vcexplore.report.model.chart import Chart, Figure, HeatMap, IntervalChart
from vcexplore.report.model.table import ValueTable, of_records
from vcexplore.report.writers.latex import as_latex
from vcexplore.shared.parameters.figures import SCALE_Y, SHOW_AS
from vcexplore.shared.result import Result, Results


def write_latex(results: Results) -> str:
    """Return the results' tables as LaTeX, unless there is one result whose report writes its own."""
    first, *others = results.values()
    if not others and (write := getattr(report_of(first), "latex", None)) is not None:
        return str(write(first))
    return as_latex([table for result in results.values() for table in list_tables(result)])


def list_tables(result: Result) -> list[ValueTable]:
    """Return a report's tables, or else its rows as tables."""
    report = report_of(result)
    if (tables := getattr(report, "tables", None)) is not None:
        return list(tables(result))
    return of_records(report.summary(result).sentence, report.rows(result))


def charts_of(result: Result, *, show_as: object = None, scale_y: object = None) -> list[Figure]:
    """Return a result's charts, shown and scaled as asked. None leaves a choice to the report."""
    report: Any = report_of(result)
    shown, scale = SHOW_AS.optional(show_as), SCALE_Y.optional(scale_y)
    if shown is not None and not hasattr(report, "charts_showing"):
        raise InputError("`show_as` applies only to the limits that compare draws")
    charts: list[Figure] = report.charts(result) if shown is None else report.charts_showing(result, shown)
    if scale is None:
        return charts
    return [_set_scale(chart, scale == "log") for chart in charts]


def _set_scale(chart: Figure, logarithmic: bool) -> Figure:
    """Return a chart with a logarithmic or linear scale. Values that can be negative keep a linear one."""
    if isinstance(chart, HeatMap):
        return replace(chart, logarithmic=logarithmic and bool((chart.values > 0).any()))
    if isinstance(chart, IntervalChart):
        ends = (end for each in chart.intervals for end in (each.low, each.value, each.high) if end is not None)
        return replace(chart, log_x=logarithmic and all(end >= 0 for end in ends))
    if not isinstance(chart, Chart):
        return chart
    return replace(chart, log_y=logarithmic and not any(value < 0 for series in chart.series for value in series.y))
