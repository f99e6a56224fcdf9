"""The report of `samples` with a recall: how many cases to label, and how many of the class."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.features.bounds.samples.recall.planning import PlannedRecall
from vcexplore.features.bounds.samples.report import format_rate
from vcexplore.params.numbers import as_exact
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import ValueTable, exact, quantities, share
from vcexplore.report.writers.export import scalars

_POINTS = 120


def summary(result: PlannedRecall) -> Summary:
    recall, goal, power = map(format_rate, (result.recall, result.min_recall, result.power))
    in_all, of_class = _format_size(result.holdout_size), _format_size(result.class_cases)
    lines = [("held-out cases needed", f"{in_all}, drawn at random"), ("or cases of the class", of_class)]
    if result.holdout_errors is not None:
        lines.append(("misses allowed on those", f"{result.holdout_errors:,}"))
    lines += [
        ("true recall", f"{recall}, assumed"),
        ("share of the class", f"{format_rate(result.class_share)}, assumed"),
        ("models tried", numerals.given(result.tried or 1)),
        ("confidence", numerals.confidence(result.delta)),
    ]
    headline = (
        f"{in_all} held-out cases, to certify a recall of at least {goal} with a chance of {power} if the true "
        f"recall is {recall}; or {of_class} cases of the class"
    )
    sentence = (
        f"If the class is {format_rate(result.class_share)} of all cases and the true recall is {recall}, {in_all} "
        f"random cases certify a recall of at least {goal} with a chance of {power}. So do {of_class} cases of the "
        f"class, if you can draw them alone at random. The certificate has confidence "
        f"{numerals.confidence(result.delta)}, and holds for {result.holdout_holds_for}. Fix the size before you see "
        "any result."
    )
    return Summary(headline, (facts(*lines),), sentence)


def _format_size(size: int | None) -> str:
    return f"over {MAX_POOL_SIZE:,}" if size is None else f"{size:,}"


def rows(result: PlannedRecall) -> list[dict[str, Any]]:
    return [scalars(result)]


def tables(result: PlannedRecall) -> list[ValueTable]:
    table = quantities(
        summary(result).sentence,
        ("held-out cases needed", result.holdout_size),
        ("their chance of success", share(result.holdout_chance, "down")),
        ("or cases of the class", result.class_cases),
        ("true recall, assumed", exact(result.recall)),
        ("share of the class, assumed", exact(result.class_share)),
        ("margin", exact(result.margin)),
        ("models tried", exact(result.tried or 1)),
        ("level δ", exact(result.delta)),
        cited=("clopper-pearson",),
    )
    return [table]


def charts(result: PlannedRecall) -> list[Figure]:
    return list(iterate_charts(result))


def iterate_charts(result: PlannedRecall) -> Iterator[Figure]:
    """Yield the chart of the chance of success against the number of cases of the class."""
    cases = result.class_cases
    sizes = np.unique(np.linspace(1, min(MAX_POOL_SIZE, 2 * (cases or MAX_POOL_SIZE)), _POINTS).round())
    series = [
        Series("chance", sizes, [result.plan.chance(int(size)) for size in sizes], chosen=True, meaning="classical"),
        Series("asked for", sizes[[0, -1]], [float(as_exact(result.power) or 0)] * 2, meaning="reference"),
    ]
    if cases is not None:
        series.append(Series("needed", [cases], [result.plan.chance(cases)], "points", chosen=True))
    yield Chart(
        f"The chance to certify a recall of at least {format_rate(result.min_recall)}",
        "cases of the class",
        "chance",
        tuple(series),
        percent=True,
        setting=f"true recall {format_rate(result.recall)}, confidence {numerals.confidence(result.delta)}",
    )
