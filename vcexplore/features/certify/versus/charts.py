"""The charts of `versus`: each pair's difference, and the cost of trying more models."""

import math

import numpy as np

from vcexplore.core.heldout.estimates import mean_intervals
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.features.certify.certify.command import CLAIM_DELTA
from vcexplore.features.certify.versus.contest import VersusResult
from vcexplore.features.certify.versus.pairs import Pair, joint_level
from vcexplore.features.certify.versus.scale import Scale
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series


def differences_chart(result: VersusResult, pairs: list[Pair], setting: str) -> IntervalChart:
    """Return the chart of the proved interval on each of these pairs' difference."""
    intervals = tuple(
        Interval(
            f"{pair.first} − {pair.second}",
            *pair.joint_difference,
            pair.observed_difference,
            "plain" if pair.better is None else "best",
            "classical",
        )
        for pair in pairs
    )
    return IntervalChart(
        f"The difference in {Scale.of(result).true}",
        "below 0, the first is better",
        intervals,
        interval_label="proved" if result.tests == 1 else "proved, all at once",
        value_label="held out",
        percent=result.loss_range is None,
        borders=(0.0,),
        setting=setting,
    )


def search_chart(result: VersusResult, pair: Pair, setting: str) -> Chart:
    """Return the chart of a pair's interval, had the two been picked from more models."""
    delta = CLAIM_DELTA.check(result.delta)
    seen = Disagreements(pair.only_first, pair.only_second, result.holdout_size)
    tried = np.unique(np.geomspace(1 if result.baseline else 2, max(10**4, result.tried), 20).round())
    tests = [int(count) if result.baseline else math.comb(int(count), 2) for count in tried]
    intervals = [mean_intervals([seen.estimate], joint_level(delta, count))[0] for count in tests]
    low, high = 100 * np.array(intervals).T
    series = (
        Series("upper end", tried, high, meaning="classical"),
        Series("lower end", tried, low, meaning="classical"),
        Series("equal", tried[[0, -1]], [0, 0], meaning="reference"),
        Series("yours", [result.tried] * 2, [100 * end for end in pair.joint_difference], "points", chosen=True),
    )
    y_label = f"{pair.first} − {pair.second}, in points"
    return Chart("The cost of trying more models", "models tried", y_label, series, log_x=True, setting=setting)
