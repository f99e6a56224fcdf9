"""The rungs as bars, and the tails behind them."""

import numpy as np

from vcexplore.base.types import Floats, Side
from vcexplore.features.exact.deviation.result import DeviationResult
from vcexplore.features.exact.deviation.wording import RUNGS, describe_setting, label_gap
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series

_GAP_LABELS: dict[Side, str] = {
    "two": "gap between test and training error",
    "upper": "test − training error",
    "lower": "training − test error",
}


def bars_chart(result: DeviationResult) -> IntervalChart:
    """Return a bar for each rung. A lower estimate is hatched."""
    bars = tuple(
        Interval(
            RUNGS[rung.id].name,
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
    gaps, log_shares = result.ladder.tails()
    # The smallest share that can be measured is one split.
    floor = 0.5 / result.splits
    series = []
    for rung in (rung for rung in result.rungs if rung.id in log_shares):
        style, (x, y) = RUNGS[rung.id], _cut_at_floor(gaps, np.exp(log_shares[rung.id]), floor)
        label = f"≥ {style.short_name}" if rung.lower_estimate else style.short_name
        series.append(Series(label, x, y, chosen=rung.id == "uniform", meaning=style.meaning))
    if (delta := float(result.ladder.delta)) > floor:
        series.append(Series("δ", [gaps[0], gaps[-1]], [delta, delta], meaning="reference"))
    return Chart(
        "How often the gap is larger",
        _GAP_LABELS[result.side],
        "share of splits with a larger gap",
        tuple(series),
        log_y=True,
        percent=True,
        percent_x=True,
        setting=describe_setting(result),
    )


def _cut_at_floor(gaps: Floats, shares: Floats, floor: float) -> tuple[Floats, Floats]:
    """Return a falling curve as far as the floor, on which it then ends."""
    end = int(np.count_nonzero(shares > floor)) + 1
    return gaps[:end], np.maximum(shares[:end], floor)
