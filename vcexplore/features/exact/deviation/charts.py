"""The rungs as bars, and the tails behind them."""

import math

import numpy as np

from vcexplore.base.types import Floats, Side
from vcexplore.core.bounds.rungs import Rung, TailCurve
from vcexplore.features.exact.deviation.result import DeviationResult
from vcexplore.features.exact.deviation.wording import RUNGS, describe_setting, label_gap, name_rung
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series

#: The textbook's tail lies far off the scale of these.
_WITH_TAILS: tuple[Rung, ...] = ("learner", "uniform", "counted", "capacity")
#: The line at δ runs this far beyond the curves, which leaves room for their names.
_ROOM = 1.15
_GAP_LABELS: dict[Side, str] = {
    "two": "gap between test and training error",
    "upper": "test − training error",
    "lower": "training − test error",
}


def bars_chart(result: DeviationResult) -> IntervalChart:
    """Return a bar for each rung. A lower estimate is hatched."""
    bars = tuple(
        Interval(
            name_rung(result, rung.id),
            high=max(0.0, rung.gap),
            style="approximate" if rung.lower_estimate else "best" if rung.id == "uniform" else "plain",
            meaning=RUNGS[rung.id].meaning,
            text=label_gap(rung),
        )
        for rung in result.rungs
    )
    title = f"The gap that {numerals.confidence(result.delta)} of the splits stay within"
    return IntervalChart(
        title, _GAP_LABELS[result.side], bars, percent=True, bars=True, setting=describe_setting(result)
    )


def tails_chart(result: DeviationResult) -> Chart:
    """Return the share of splits beyond each gap, measured and by the bounds. Each curve falls to δ at its rung."""
    delta = float(result.ladder.delta)
    # Just under one split, which is the smallest share that can be measured.
    floor = 0.5 / result.splits
    series = []
    for rung in (rung for rung in result.rungs if rung.id in _WITH_TAILS):
        style, tail = RUNGS[rung.id], result.ladder.tail(rung.id)
        gaps, shares = _cut_at_floor(tail if style.meaning == "measured" else _without_plateau(tail), floor)
        series.append(Series(style.short_name, gaps, shares, chosen=rung.id == "uniform", meaning=style.meaning))
    if delta >= floor:
        ends = np.concatenate([[result.gaps["uniform"]], *(each.x for each in series)])
        series.append(Series("δ", [min(0.0, ends.min()), _ROOM * ends.max()], [delta, delta], meaning="reference"))
    return Chart(
        "How often the gap is larger: measured, and as the bounds allow",
        _GAP_LABELS[result.side],
        "share of splits with a larger gap",
        tuple(series),
        log_y=True,
        percent=True,
        percent_x=True,
        setting=describe_setting(result),
        names_on_lines=True,
    )


def _without_plateau(tail: TailCurve) -> TailCurve:
    """Return a bound's tail from its last point at 100%. Before that, it says nothing."""
    start = max(0, int(np.count_nonzero(tail.log_shares >= 0)) - 1)
    return TailCurve(tail.gaps[start:], tail.log_shares[start:])


def _cut_at_floor(tail: TailCurve, floor: float) -> tuple[Floats, Floats]:
    """Return the gaps and shares of a tail, as far as its line meets the floor. A share of 0 is drawn on the floor."""
    log_floor = math.log(floor)
    end = int(np.count_nonzero(tail.log_shares > log_floor))
    gaps, logs = tail.gaps[:end], tail.log_shares[:end]
    if 0 < end < len(tail.gaps):
        below = tail.log_shares[end] if np.isfinite(tail.log_shares[end]) else log_floor
        crossing = np.interp(log_floor, [below, logs[-1]], [tail.gaps[end], gaps[-1]])
        gaps, logs = np.append(gaps, crossing), np.append(logs, log_floor)
    return gaps, np.exp(logs)
