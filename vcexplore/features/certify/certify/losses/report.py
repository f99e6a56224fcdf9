"""The report of a certificate from losses."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import scored_report, statement
from vcexplore.features.certify.certify.charts import (
    format_setting,
    limit_intervals,
    limits_chart,
    other_model_intervals,
    search_chart,
)
from vcexplore.features.certify.certify.losses.query import LossCertificate
from vcexplore.features.certify.claim.conditions import NOT_COVERED, random_sample, right_labels
from vcexplore.features.certify.claim.description import Condition, Description
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.table import Row, ValueTable, rounded
from vcexplore.shared.result import plain


def describe(result: LossCertificate) -> Description:
    seen, upper = partial(_format_loss, result, "nearest"), partial(_format_loss, result, "up")
    low, high = map(written, result.loss_range)
    subject, assurance = scored_report.find_subject(result, "loss", None), statement.assurance(result.delta)
    mean = "mean" if result.groups is None else "mean over groups"
    averaged = "" if result.groups is None else ", averaged over groups,"
    vacuous = ", which rules nothing out" if result.risk_limit >= result.loss_range[1] else ""
    limit = upper(result.risk_limit)
    return Description(
        subject=subject,
        observed=[(f"held-out {mean}", seen(result.observed_risk))],
        finding=f"expected loss{'' if result.groups is None else ' of a group'} at most {limit}",
        assurance=assurance,
        limit=limit,
        terms=[
            *statement.search_facts(result),
            statement.PREPRINT if result.bound == GAFFKE.id else ("method", result.bound),
        ],
        tables=scored_report.models_tables(result, "mean", seen, upper),
        sentences=[
            f'{assurance}, the expected loss in column "{result.chosen}"{averaged} is at most {limit}{vacuous}.',
            f"This is the one-sided {result.bound} limit for a {mean} of {seen(result.observed_risk)} in "
            f"{subject.evidence} ({result.bounds[0].origin}).",
            *statement.search_sentences(result),
        ],
        conditions=[
            random_sample(result.subset, result.group),
            right_labels(),
            statement.unseen_condition(result),
            Condition(
                f"no loss can lie outside {low} to {high}, and the method was chosen in advance",
                f"no case can have a loss outside {low} to {high}, and that range and the bound were not picked for "
                "their result",
            ),
        ],
        closing=[NOT_COVERED],
    )


def _format_loss(result: LossCertificate, direction: numerals.Direction, value: float) -> str:
    """Format a loss, with more digits where its range lies far from 0."""
    low, high = result.loss_range
    extra = max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
    return numerals.number(value, 4 + extra, direction)


def rows(result: LossCertificate) -> list[dict[str, Any]]:
    """Return a row for each model, and then one for each bound on the chosen model."""
    bounds = [{"row": "bound", "name": result.chosen} | each for each in plain(result.bounds)]
    span = dict(zip(("loss_low", "loss_high"), result.loss_range, strict=True))
    return scored_report.add_terms(result, [row | span for row in (*scored_report.model_rows(result), *bounds)])


def tables(result: LossCertificate) -> list[ValueTable]:
    rows = tuple(
        Row((each.id, rounded(each.limit, "up"), each.origin), each.id == result.bound, each.reason or "")
        for each in result.bounds
    )
    caption = (
        f"What each bound gives for {result.chosen}: {format_setting(result)}. Only the first bound certifies: the "
        "least of several, picked afterwards, is no guarantee."
    )
    bounds = ValueTable(caption, ("bound", "limit", "origin"), rows, cited=tuple(each.id for each in result.bounds))
    return [scored_report.models_values(result, "mean", ""), bounds]


def charts(result: LossCertificate) -> Iterator[Figure]:
    least = result.loss_range[0]
    intervals = [*limit_intervals(result, result.chosen, least), *other_model_intervals(result, least)]
    yield limits_chart(result, intervals, percent=False)
    yield search_chart(result, percent=False)
