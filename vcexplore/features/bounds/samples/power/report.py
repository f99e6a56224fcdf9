"""The report of `samples` with a power: how many held-out cases to label."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.heldout.power import holdout_size
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.samples import report as samples
from vcexplore.features.bounds.samples.power.result import PlannedSamples
from vcexplore.features.bounds.samples.report import format_rate
from vcexplore.params.numbers import as_exact
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import ValueTable, exact, quantities, share
from vcexplore.shared.parameters.common import DELTA

_BINOMIAL = "clopper-pearson"
_POINTS = 120
_TRIED = (1, 10, 100, 1000, 10**4, 10**5, 10**6)
# Each point of the curve is a search, which takes seconds for larger sets.
_MOST_CHARTED_SIZE = 10**6


def summary(result: PlannedSamples) -> Summary:
    own = _summarise_plan(result)
    if not _is_about_training(result):
        return own
    training = samples.summary(result)
    sentence = f"{own.sentence} Without held-out cases: {training.sentence}"
    return replace(own, listings=(*own.listings, *training.listings), sentence=sentence, asides=training.asides)


def _is_about_training(result: PlannedSamples) -> bool:
    """Whether the user also described a learner, for the bounds that need no held-out cases."""
    capacity = result.capacity
    return not (capacity.tried or capacity.is_one_classifier) or bool(result.given_inputs)


def _summarise_plan(result: PlannedSamples) -> Summary:
    rate, goal, power = (
        format_rate(result.plan.rate),
        format_rate(result.plan.goal),
        format_rate(result.power),
    )
    size = result.holdout_size
    cases = f"over {MAX_POOL_SIZE:,}" if size is None else f"{size:,}"
    headline = (
        f"If a model's true error rate is {rate}, {cases} held-out cases are needed to certify at most {goal} "
        f"with a chance of {power}"
    )
    lines = [("held-out cases needed", cases)]
    sentences = [
        f"{headline}.",
        f"The certificate has confidence {numerals.confidence(result.delta)}, "
        f"and holds for {result.holdout_holds_for}.",
    ]
    if size is not None and result.holdout_chance is not None:
        lines += [
            ("errors allowed on them", f"{result.holdout_errors:,}"),
            ("chance of success", numerals.percent(result.holdout_chance, "down", 3)),
        ]
        sentences.append("Every larger set has that chance too. Fix the size before you see any result.")
    lines += [
        ("true error rate", f"{rate}, assumed"),
        ("limit to certify", goal),
        ("models tried", numerals.given(result.tried or 1)),
        ("confidence", numerals.confidence(result.delta)),
    ]
    if (lucky := _size_if_as_assumed(result)) is not None and lucky < (size or math.inf):
        sentences.append(
            f"{lucky:,} cases are enough if the held-out error rate comes out at {rate} or less, but they succeed only "
            f"{numerals.percent(result.plan.chance(lucky), 'nearest', 3)} of the time."
        )
    if not result.plan.rate:
        sentences.append("A true error rate of 0 is the best case; give the one that you expect.")
    brief = (
        f"{cases} held-out cases, to certify at most {goal} with a chance of {power} if the true error rate is {rate}"
    )
    return Summary(brief, (facts(*lines),), " ".join(sentences))


def _size_if_as_assumed(result: PlannedSamples) -> int | None:
    """Return the size that would do if the held-out error rate were just the assumed one, or None."""
    if _is_about_training(result):
        return None
    return next((bound.train_size for bound in result.bounds if bound.id == _BINOMIAL), None)


def rows(result: PlannedSamples) -> list[dict[str, Any]]:
    return samples.rows(result)


def tables(result: PlannedSamples) -> list[ValueTable]:
    return [
        quantities(
            _summarise_plan(result).sentence,
            ("held-out cases needed", result.holdout_size),
            ("errors allowed on them", result.holdout_errors),
            ("chance of success", share(result.holdout_chance, "down")),
            ("true error rate, assumed", exact(result.train_error_rate)),
            ("margin", exact(result.margin)),
            ("models tried", exact(result.tried or 1)),
            ("level δ", exact(result.delta)),
            cited=(_BINOMIAL,),
        ),
        *(samples.tables(result) if _is_about_training(result) else ()),
    ]


def charts(result: PlannedSamples) -> list[Figure]:
    return list(iterate_charts(result))


def iterate_charts(result: PlannedSamples) -> Iterator[Figure]:
    """Yield the charts, each computed only when it is asked for."""
    largest = min(MAX_POOL_SIZE, 2 * (result.holdout_size or MAX_POOL_SIZE))
    sizes = np.unique(np.linspace(1, largest, _POINTS).round())
    series = [
        Series("chance", sizes, [result.plan.chance(int(size)) for size in sizes], chosen=True, meaning="classical"),
        Series("asked for", sizes[[0, -1]], [float(as_exact(result.power) or 0)] * 2, meaning="reference"),
    ]
    if result.holdout_size is not None and result.holdout_chance is not None:
        series.append(Series("needed", [result.holdout_size], [result.holdout_chance], "points", chosen=True))
    chance = Chart(
        f"The chance to certify at most {format_rate(result.plan.goal)}",
        "held-out cases",
        "chance",
        tuple(series),
        ceiling=1.0,
        percent=True,
        setting=f"true error rate {format_rate(result.plan.rate)}, confidence {numerals.confidence(result.delta)}",
    )
    yield chance
    yield from _search_chart(result, chance.setting)
    yield from samples.charts(result) if _is_about_training(result) else ()


def _search_chart(result: PlannedSamples, setting: str) -> list[Figure]:
    """Return the chart of the cases needed against the models tried, unless the size is too large to chart."""
    if result.holdout_size is None or result.holdout_size > _MOST_CHARTED_SIZE:
        return []
    power, level = float(as_exact(result.power) or 0), Level.of(DELTA.check(result.delta))
    sizes = [
        holdout_size(replace(result.plan, level=Budget(level).each_of(tried)), power) or math.nan for tried in _TRIED
    ]
    series = [Series("needed", _TRIED, sizes, meaning="classical")]
    if isinstance(own := result.tried or 1, int) and own <= _TRIED[-1]:
        series.append(Series("yours", [own], [result.holdout_size], "points", chosen=True))
    title = "The cost of trying more models"
    return [Chart(title, "models tried", "held-out cases", tuple(series), log_x=True, setting=setting)]
