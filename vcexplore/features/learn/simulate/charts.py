"""The charts of a simulation."""

import math

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.bounds import TARGETS
from vcexplore.features.learn.simulate.result import BoundFailures, Histogram, SimulateResult
from vcexplore.features.learn.simulate.wording import describe_setting, format_rate, group_by_target
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series, meaning_of_bound
from vcexplore.report.model.palette import Meaning
from vcexplore.report.wording.bounds import bound_name, name_and_id

_MOST_BARS, _MOST_BOUNDS_IN_BARS = 60, 3


def gaps(result: SimulateResult) -> Chart:
    """Return histograms of true risk minus training error, for the best classifier and for a fixed one."""
    step = 1 / result.train_size
    reach = np.concatenate([result.chosen_gaps.gaps, result.fixed_gaps.gaps])
    # A bar spans whole steps of 1/l, or some bars would gather more of them than their neighbours.
    steps = round((reach.max() - reach.min()) / step) + 1
    width = math.ceil(steps / _MOST_BARS)
    edges = reach.min() + step * (width * np.arange(-1, math.ceil(steps / width) + 2) - 0.5)
    middles = (edges[:-1] + edges[1:]) / 2

    def counted(histogram: Histogram) -> Floats:
        return np.histogram(histogram.gaps, edges, weights=histogram.counts)[0].astype(float)

    def bars(label: str, histogram: Histogram, meaning: Meaning) -> Series:
        counts = counted(histogram)
        return Series(label, middles[counts > 0], counts[counts > 0], "bars", meaning=meaning)

    series = (
        bars("the best", result.chosen_gaps, "measured"),
        bars("the best, past its limit", result.breaking_gaps, "classical"),
        Series("a fixed one", middles, counted(result.fixed_gaps), meaning="reference"),
    )
    title, across = "The best classifier looks better than it is", "risk − training error"
    return Chart(title, across, "samples", series, borders=(0.0,), setting=describe_setting(result), percent_x=True)


def latest_sample(result: SimulateResult) -> Chart:
    """Return a chart of each watched classifier's errors on the latest sample, in the order of their true risks."""
    latest = result.latest
    order = np.argsort(latest.risks, kind="stable")
    positions, errors = np.arange(1.0, order.size + 1), latest.train_errors[order] / result.train_size
    best = np.flatnonzero(order == latest.chosen)
    ends = np.array([0.5, order.size + 0.5])
    series = (
        Series("training error", positions, errors, "points"),
        Series("true risk", positions, latest.risks[order], meaning="reference"),
        Series("best's limit", ends, np.full(2, latest.uncorrected_limit), meaning="classical"),
        Series("the best", positions[best], errors[best], "points", chosen=True),
    )
    across = "classifier" if latest.is_whole_class else "classifier (only some)"
    return Chart(f"Sample {result.trials:,}", across, "error", series, setting=describe_setting(result), percent=True)


def failure_bars(result: SimulateResult) -> IntervalChart:
    """Return the failure rates of the uncorrected limit and of the few bounds that fail most, beside δ."""

    def bar(label: str, rate: float, meaning: Meaning | None) -> Interval:
        return Interval(label, high=rate, meaning=meaning, text=format_rate(rate))

    scored = (row for row in result.bounds if row.failures is not None)
    worst = sorted(scored, key=lambda row: (-(row.failures or 0), row.mean_limit or math.inf))[:_MOST_BOUNDS_IN_BARS]
    bars = (
        bar("The uncorrected limit", result.uncorrected_failure_rate, "measured"),
        bar("Allowed: δ", float(result.delta), "reference"),
        *(
            bar(name_and_id(row.id, row.declaration, marked=True), row.failure_rate or 0, meaning_of_bound(row.id))
            for row in worst
        ),
    )
    title, across = "How often each limit fails", "share of the samples on which it fails"
    return IntervalChart(title, across, bars, percent=True, bars=True, setting=describe_setting(result))


def _label_rows(result: SimulateResult) -> list[tuple[str, BoundFailures]]:
    """Return each row that has figures, with its label for a chart."""
    named = []
    for group in group_by_target(result).values():
        for row in group:
            name = "Uncorrected" if row is result.uncorrected else bound_name(row.id)
            named.append((name if row.target == "true_risk" else f"{name}, {TARGETS[row.target].name}", row))
    return named


def failure_intervals(result: SimulateResult) -> IntervalChart:
    """Return the bounds' failure rates. The uncorrected one would squeeze them into a corner, so the title has it."""
    spans, labelled = [], _label_rows(result)
    for name, row in labelled[1:] or labelled:
        low, high = row.failure_interval or (None, None)
        spans.append(Interval(name, low, high, row.failure_rate, meaning=meaning_of_bound(row.id)))
    return IntervalChart(
        f"Failures against δ (uncorrected: {format_rate(result.uncorrected_failure_rate)})",
        "share of the samples",
        tuple(spans),
        "95% interval",
        "observed",
        percent=True,
        borders=(float(result.delta),),
        setting=describe_setting(result),
    )


def limits_against_needed(result: SimulateResult) -> IntervalChart:
    """Return each bound's mean limit, and the least that would have done on these samples."""
    spans = []
    for name, row in _label_rows(result):
        if row.mean_limit is not None and row.mean_limit < 1:
            ends = (None, None) if row.least_limit is None else sorted((row.least_limit, row.mean_limit))
            spans.append(Interval(name, ends[0], ends[1], row.mean_limit, meaning=meaning_of_bound(row.id)))
    return IntervalChart(
        "Limits against the least that would do",
        "limit for the best classifier",
        tuple(spans),
        "to the least that would do",
        "mean limit",
        percent=True,
        setting=describe_setting(result),
    )
