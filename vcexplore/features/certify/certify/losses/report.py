"""The report of a certificate from losses."""

import math
from functools import partial
from typing import Any

from vcexplore.features.certify.certify import charts as figures
from vcexplore.features.certify.certify import report as counts
from vcexplore.features.certify.certify import scored_report as scored
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.losses.query import LossCertificate
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, rounded
from vcexplore.shared.result import plain

_ONE_BOUND = "Only the first bound certifies: the least of several, picked afterwards, is no guarantee."


def summary(result: LossCertificate) -> Summary:
    seen, upper = partial(_in_units, result, "nearest"), partial(_in_units, result, "up")
    low, high = map(written, result.loss_range)
    mean = "mean" if result.groups is None else "mean over groups"
    averaged = "" if result.groups is None else ", averaged over groups,"
    vacuous = ", which rules nothing out" if result.risk_limit >= result.loss_range[1] else ""
    place = "" if result.file is None else f" of {result.file}"
    claim = (
        f'{statement.opening(result)}, the expected loss in column "{result.chosen}"{place}{averaged} is at most '
        f"{upper(result.risk_limit)}{vacuous}"
    )
    more = [
        f"no case can have a loss outside {low} to {high}",
        "the range and the bound were not picked for their result",
    ]
    conditions = statement.conditions(result, drawn=statement.sampling(result.group), more=more)
    paragraph = (
        f"{claim}. This is the {result.bound} limit ({result.bounds[0].origin}) for a {mean} of "
        f"{seen(result.observed_risk)} in {scored.evidence(result)}"
        f"{statement.sharing(result)}. {conditions}"
    )
    cost = numerals.number(result.risk_limit - result.uncorrected_limit, 3)
    answer = facts(
        ("expected loss", f"at most {upper(result.risk_limit)}"),
        *scored.chosen_fact(result),
        (f"held-out {mean}", f"{seen(result.observed_risk)} in {scored.evidence(result)}"),
        ("loss range", f"{low} to {high}"),
        *counts.terms_facts(result, upper(result.uncorrected_limit), cost),
    )
    lines = tuple(
        Line((each.id, "–", each.reason or ""), "faint")
        if each.limit is None
        else Line((each.id, upper(each.limit), each.origin), "best" if each.id == result.bound else "plain")
        for each in result.bounds
    )
    bounds = Listing(("bound", "limit", ""), lines, f"What each bound gives for {result.chosen}", (1,))
    listings = (answer, *scored.models_listing(result, "mean", seen, upper), bounds)
    headline = f"Expected loss ≤ {upper(result.risk_limit)}, {counts.assurance(result)}{scored.chosen_line(result)}"
    return Summary(headline, listings, paragraph, (_ONE_BOUND,))


def _in_units(result: LossCertificate, direction: numerals.Direction, value: float) -> str:
    """With more digits where the range lies far from 0."""
    low, high = result.loss_range
    extra = max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
    return numerals.number(value, 4 + extra, direction)


def rows(result: LossCertificate) -> list[dict[str, Any]]:
    """A row for each model, and then one for each bound on the chosen model."""
    bounds = [{"row": "bound", "name": result.chosen} | each for each in plain(result.bounds)]
    span = dict(zip(("loss_low", "loss_high"), result.loss_range, strict=True))
    return scored.with_terms(result, [row | span for row in (*scored.model_rows(result), *bounds)])


def tables(result: LossCertificate) -> list[ValueTable]:
    rows = tuple(
        Row((each.id, rounded(each.limit, "up"), each.origin), each.id == result.bound, each.reason or "")
        for each in result.bounds
    )
    caption = f"What each bound gives for {result.chosen}: {figures.setting(result)}. {_ONE_BOUND}"
    bounds = ValueTable(caption, ("bound", "limit", "origin"), rows, cited=tuple(each.id for each in result.bounds))
    return [scored.models_table(result, "mean", ""), bounds]


def charts(result: LossCertificate) -> list[Figure]:
    least = result.loss_range[0]
    intervals = figures.limit_intervals(result, f"{result.chosen}: {result.bound}", least)
    intervals += [
        Interval(each.id, least, each.limit, result.observed_risk)
        for each in result.bounds[1:]
        if each.limit is not None
    ]
    intervals += figures.other_models(result, least)
    return [figures.limits_chart(result, intervals, percent=False), figures.search_chart(result, percent=False)]
