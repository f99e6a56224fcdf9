"""The report of `compare --formula`."""

from typing import Any

from rich.console import Console

from vcexplore.features.bounds.compare import report as compare_report
from vcexplore.features.bounds.compare.formula.result import FormulaResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.writers.working import WorkingText, working_as_latex
from vcexplore.shared.parameters.figures import ShownAs

_WIDTH = 100


def text(result: FormulaResult) -> str:
    lines = Console(width=_WIDTH).render_lines(WorkingText(result.working), pad=False)
    return "".join("".join(segment.text for segment in line).rstrip() + "\n" for line in lines)


def latex(result: FormulaResult) -> str:
    return working_as_latex(result.working)


def summary(result: FormulaResult) -> Summary:
    working = result.working
    steps = (*working.given, *working.steps)
    lines = tuple(Line((step.symbol, " = ".join(step.lines), step.about)) for step in steps)
    listings = (Listing(("symbol", "value", ""), lines, working.formula),) if lines else ()
    confidence = numerals.confidence(result.comparison.delta)
    claim = f"With confidence {confidence}, {working.conclusion}, by {working.title}."
    sentence = f"{working.title}. {working.conclusion}" if working.limit is None else claim
    return Summary(working.conclusion, listings, " ".join((sentence, *working.remarks)))


def rows(result: FormulaResult) -> list[dict[str, Any]]:
    working = result.working
    steps = [
        {"symbol": step.symbol, "about": step.about, "formula": step.lines[0], "value": step.value}
        for step in (*working.given, *working.steps)
    ]
    return [{"id": working.id} | step for step in steps or [{"about": working.conclusion}]]


def charts(result: FormulaResult) -> list[Figure]:
    return charts_showing(result, "limit")


def charts_showing(result: FormulaResult, show_as: ShownAs) -> list[Figure]:
    return compare_report.charts_showing(result.comparison, show_as)
