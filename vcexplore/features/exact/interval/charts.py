"""The interval as a picture, and three more on why it holds: one classifier's gap, its tails, the cost of capacity."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import MAX_VC_DIM, Progress, Side, no_progress
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.epsilon import quantile
from vcexplore.core.exact.gap import log_probability, observed_tails
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.exact.interval import error_interval
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.distribution_chart import distribution_chart
from vcexplore.features.exact.interval.query import IntervalResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series
from vcexplore.shared.parameters.common import DELTA

_LN_10 = math.log(10)
_TAIL_POINTS, _CAPACITY_POINTS = 25, 9


class _Observation(NamedTuple):
    """The sizes, the training errors and the side: all that the charts need besides a level."""

    train_size: int
    test_size: int
    train_errors: int
    side: Side

    def law(self, test_errors: int) -> Law:
        return Law(self.train_size + self.test_size, self.train_size, self.train_errors + test_errors)

    def gap(self, test_errors: int) -> float:
        return test_errors / self.test_size - self.train_errors / self.train_size

    def log10_chance(self, test_errors: int) -> float:
        """Return log10 of the chance that a random split gives one such classifier a gap at least this large."""
        return log_probability(observed_tails(self.law(test_errors), self.train_errors, self.side)) / _LN_10

    def interval_at(self, level: Level) -> tuple[int, int]:
        """Return the least and the most test errors that the level allows."""
        return error_interval(self.train_size, self.test_size, self.train_errors, level, self.side)[:2]

    def cut_offs(self, interval: tuple[int, int]) -> tuple[int, ...]:
        """Return the ends of an interval that its side limits. The one that matters most comes last."""
        return {"two": interval, "upper": interval[1:], "lower": interval[:1]}[self.side]


class IntervalCharts(NamedTuple):
    """The interval, and the three steps of the argument for it."""

    interval: IntervalChart
    law: Chart
    tails: Chart
    capacity: Chart


def interval_charts(
    result: IntervalResult, test_errors: int | None = None, progress: Progress = no_progress
) -> IntervalCharts:
    """Return the four charts, with `test_errors` marked if they were observed."""
    observed = _Observation(result.train_size, result.test_size, result.train_errors, result.side)
    delta = Level.of(DELTA.check(result.delta))
    fixed = _fixed_interval(observed, result.delta)
    setting = (
        f"{numerals.sizes(observed.train_size, observed.test_size)}, training errors {observed.train_errors:,}, "
        f"{numerals.capacity(result)}, δ = {numerals.given(result.delta)}, {numerals.side(observed.side)}"
    )
    reasons = (
        _law_chart(observed, delta, fixed, test_errors),
        _tails_chart(observed, delta, result, test_errors, progress),
        _capacity_chart(observed, delta, result, test_errors, progress),
    )
    answer = replace(_answer_chart(result, fixed, test_errors), setting=setting)
    return IntervalCharts(answer, *(replace(picture, setting=setting) for picture in reasons))


def describe_interval(result: IntervalResult) -> str:
    """Say what the picture of the interval shows, for someone who has not met the theory."""
    if result.fixed_classifier:
        return "Only luck parts the two errors. This is transductive: it assumes only a random split."
    return "A learner can fit by luck, which widens its range. This is transductive: it assumes a random split."


@lru_cache(maxsize=16)
def _fixed_interval(observed: _Observation, delta: float | str) -> tuple[int, int]:
    """Return the interval on the test errors of one classifier that was fixed in advance."""
    return observed.interval_at(Level.of(DELTA.check(delta)))


def describe_shares(result: IntervalResult) -> str:
    """Describe the step from δ to δ/G(m), with this question's numbers."""
    delta = numerals.given(result.delta)
    if result.fixed_classifier:
        return f"One classifier keeps all of δ = {delta}"
    count = numerals.power_of_ten(_log10_count(result))
    things = "classifiers" if result.tried else "error patterns"
    return (
        f"Up to {count} {things} (G) share δ = {delta}, so each gets {numerals.power_of_ten(result.log10_eta, 'down')}"
    )


def _log10_count(result: IntervalResult) -> float:
    """Return log10 G(m)."""
    return result.capacity.log_count(result.pool_size) / _LN_10


def _law_chart(observed: _Observation, delta: Level, fixed: tuple[int, int], test_errors: int | None) -> Chart:
    """Return the law of the gap for the worst classifier that the training errors allow."""
    law = observed.law(observed.cut_offs(fixed)[-1])
    chart = distribution_chart(
        law, observed.side, quantile(law, delta, observed.side).numerator + 1, ("usual", "tail: at most δ")
    )
    series = list(chart.series)
    positions = np.concatenate([each.x for each in series])
    if test_errors is not None and positions.min() <= observed.gap(test_errors) <= positions.max():
        floor = min(0.0, float(np.concatenate([each.y for each in series]).min()))
        series.append(Series("observed", [observed.gap(test_errors)], [floor], "points", meaning="measured"))
    title = f"1. One classifier that errs on {numerals.percent(law.pool_errors / law.pool_size, digits=3)} of the pool"
    return replace(chart, title=title, series=tuple(series), percent_x=True)


def _tails_chart(
    observed: _Observation, delta: Level, result: IntervalResult, test_errors: int | None, progress: Progress
) -> Chart:
    marked = {} if test_errors is None else {test_errors: observed.log10_chance(test_errors)}
    depth = _axis_end(-min([result.log10_eta, *marked.values()]))
    progress(0, 0)
    gaps, chances = _tail_curve(observed, depth)
    ends, cut_offs = (gaps[0], gaps[-1]), observed.cut_offs(result.test_errors)
    series = [
        Series("one classifier", gaps, chances, chosen=True, meaning="transductive"),
        Series("δ", ends, [delta.log / _LN_10] * 2, meaning="reference"),
    ]
    if not result.fixed_classifier:
        series.append(Series("δ/G", ends, [result.log10_eta] * 2, meaning="yours"))
    series += [
        Series("observed", [observed.gap(count)], [chance], "points", meaning="measured")
        for count, chance in marked.items()
    ]
    title = "2. The chance of a gap so large, and the level that rules it out"
    borders = tuple(map(observed.gap, cut_offs))
    return Chart(title, "test − training error", "log10 chance", tuple(series), borders=borders, percent_x=True)


@lru_cache(maxsize=16)
def _tail_curve(observed: _Observation, depth: int) -> tuple[list[float], list[float]]:
    """Return gaps and log10 of their chances, down to 10^−depth. They depend on neither δ nor the capacity."""
    low, high = observed.interval_at(Level(-depth * _LN_10))
    level_with_training = round(observed.train_errors * observed.test_size / observed.train_size)
    # On a side that is not limited, the chance only nears 1.
    if observed.side == "upper":
        low = max(0, level_with_training - (high - level_with_training) // 4 - 1)
    elif observed.side == "lower":
        high = min(observed.test_size, level_with_training + (level_with_training - low) // 4 + 1)
    counts = np.unique(np.append(np.linspace(low, high, _TAIL_POINTS).round(), level_with_training).astype(np.int64))
    return [observed.gap(count) for count in counts.tolist()], [
        observed.log10_chance(count) for count in counts.tolist()
    ]


def _capacity_chart(
    observed: _Observation, delta: Level, result: IntervalResult, test_errors: int | None, progress: Progress
) -> Chart:
    """Return the largest gap allowed, against h where G comes from h, and otherwise against the count G."""
    capacity, pool_size = result.capacity, result.pool_size
    by_dimension = capacity.card is None and capacity.family is None
    yours = (capacity.vc_dim or 0) if by_dimension else _log10_count(result)
    # Closer together at the start, where the curve is steep.
    spread = np.linspace(0, 1, _CAPACITY_POINTS) ** 2 * min(_axis_end(yours), MAX_VC_DIM)
    positions = np.unique(spread.round() if by_dimension else spread).tolist()
    heights = []
    for done, position in enumerate(positions):
        progress(done, len(positions))
        log_count = (
            Capacity(position, None, capacity.growth_bound).log_count(pool_size) if by_dimension else position * _LN_10
        )
        heights.append(_cut_off(observed, delta.log - log_count))
    series = [
        Series("cut-off", positions, heights, chosen=True, meaning="transductive"),
        Series("yours", [yours], [observed.gap(observed.cut_offs(result.test_errors)[-1])], "points", chosen=True),
    ]
    if test_errors is not None:
        series.append(
            Series("observed", [positions[0], positions[-1]], [observed.gap(test_errors)] * 2, meaning="measured")
        )
    along = "VC dimension h" if by_dimension else "log10 of the count G"
    return Chart(
        "3. The cut-off moves out with the capacity", along, "largest gap allowed", tuple(series), percent=True
    )


@lru_cache(maxsize=256)
def _cut_off(observed: _Observation, log_level: float) -> float:
    """Return the gap at the end of the interval that this level allows."""
    return observed.gap(observed.cut_offs(observed.interval_at(Level(log_level)))[-1])


def _answer_chart(result: IntervalResult, fixed: tuple[int, int], test_errors: int | None) -> IntervalChart:
    size, trained = result.test_size, result.train_errors / result.train_size
    rows = [Interval("fixed in advance", fixed[0] / size, fixed[1] / size, trained, "best", "transductive")]
    if not result.fixed_classifier or result.heuristic:
        label = "heuristic" if result.heuristic else "your learner"
        yours = Interval(
            label, *result.test_error_rate, trained, "approximate" if result.heuristic else "best", "transductive"
        )
        rows = [yours, replace(rows[0], style="plain", meaning="reference")]
    if test_errors is not None:
        rows.append(Interval("your test", test_errors / size, test_errors / size, meaning="measured"))
    return IntervalChart(
        "The test error to expect", "test error", tuple(rows), value_label="training error", percent=True
    )


def _axis_end(needed: float) -> int:
    """Round up to 4, 16, 64, …: an axis that stays put through small changes lets the eye see what moves."""
    return int(4 ** max(1, math.ceil(math.log(max(1.0, 1.1 * needed), 4))))
