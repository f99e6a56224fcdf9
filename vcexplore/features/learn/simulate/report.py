"""The words, rows and tables of `simulate`."""

import math
from typing import Any

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.bounds import TARGETS
from vcexplore.core.bounds.setting import Quantity
from vcexplore.features.learn.simulate.result import BoundFailures, Histogram, SimulateResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Interval, IntervalChart, Series
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, outwards, share
from vcexplore.report.wording.bounds import bound_name, remarks_on, unanswered
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

UNCORRECTED = "uncorrected"

_MOST_BARS = 60


def summary(result: SimulateResult) -> Summary:
    setting = facts(
        ("world", f"{result.world}: {result.description}"),
        (
            "samples",
            f"{result.trials:,}, with {numerals.sizes(result.train_size, result.test_size)}; seed {result.seed}",
        ),
        (
            "the best classifier",
            f"training error {_percent(result.mean_train_error)}, true risk {_percent(result.mean_true_risk)} (means)",
        ),
        ("level", f"δ = {numerals.given(result.delta)}"),
        best=-1,
    )
    columns = ("bound", "failures", "rate", "95% interval", "mean limit", "would do", "")
    listings = [
        Listing(columns, tuple(_line(result, row) for row in group), f"Limits on {target.meaning}", (1, 2, 3, 4, 5))
        for target, group in group_by_target(result).items()
    ]
    reasons = [(row.id, row.reason) for row in result.bounds if row.reason]
    asides = unanswered([*reasons, *result.not_applied.items()])
    return Summary(headline(result), (setting, *listings), _sentence(result), tuple(asides))


def group_by_target(result: SimulateResult) -> dict[Quantity, list[BoundFailures]]:
    """Return the rows that have figures, grouped by the quantity that they limit."""
    grouped: dict[Quantity, list[BoundFailures]] = {}
    for row in (result.uncorrected, *result.bounds):
        if row.failures is not None:
            grouped.setdefault(TARGETS[row.target], []).append(row)
    return grouped


def name_of(result: SimulateResult, row: BoundFailures) -> str:
    """Return the row's id, or "uncorrected" for the limit that ignores the capacity."""
    return UNCORRECTED if row is result.uncorrected else row.id


def headline(result: SimulateResult) -> str:
    return f"{_describe_uncorrected(result)}\n{_describe_worst_bound(result)}"


def score_in_brief(result: SimulateResult) -> str:
    """Two lines that keep their height in a narrow pane while the numbers change."""
    rates = [row.failure_rate for row in result.bounds if row.failure_rate is not None]
    if failing := [row.id for row in result.bounds if row.fails_too_often]:
        bounds = f"Failing too often: {numerals.listed(failing)}"
    elif rates and max(rates) > float(result.delta):
        bounds = f"Worst bound: {_percent(max(rates))}, which may be chance"
    elif rates:
        bounds = f"Worst bound: fails on {_percent(max(rates))}; δ is {_percent(float(result.delta))}"
    else:
        bounds = "None of these bounds applies"
    anyone, best = _percent(result.uncorrected_failure_rate), _percent(result.chosen_failure_rate)
    uncorrected = (
        f"Uncorrected limit: fails on {anyone}"
        if anyone == best
        else f"Uncorrected: {anyone} fail; {best} for the best"
    )
    return f"{uncorrected}\n{bounds}"


def _describe_uncorrected(result: SimulateResult) -> str:
    failed = f"{result.uncorrected.failures:,} of {numerals.plural(result.trials, 'sample')}"
    return (
        f"The uncorrected limit fails on {failed} ({_percent(result.uncorrected_failure_rate)}), "
        f"against δ = {numerals.given(result.delta)}"
    )


def _describe_worst_bound(result: SimulateResult) -> str:
    if failing := [row.id for row in result.bounds if row.fails_too_often]:
        return f"{numerals.listed(failing)} {'fails' if len(failing) == 1 else 'fail'} more often than δ allows"
    scored = [row for row in result.bounds if row.failures is not None]
    if not scored:
        return "None of these bounds applies"
    most = max(scored, key=lambda row: row.failures or 0)
    if not most.failures:
        return "No bound fails on any"
    within = "within δ" if (most.failure_rate or 0) <= float(result.delta) else "which chance can explain"
    return f"No bound fails on more than {most.failures:,} ({_percent(most.failure_rate)}, {most.id}), {within}"


def _sentence(result: SimulateResult) -> str:
    sentences = [
        f"{_describe_uncorrected(result)}. {_describe_worst_bound(result)}.",
        "The uncorrected limit is Clopper–Pearson for one classifier fixed in advance. It fails for such a classifier "
        f"on {_percent(result.fixed_failure_rate)}, and for the best on {_percent(result.chosen_failure_rate)}.",
        f"The bounds are given {_capacity(result)}. A bound fails on a sample if any classifier's real error exceeds "
        "its limit.",
        "“Would do” is the mean limit after the bound's margin is scaled to the least that fails on at most a share δ "
        "of these samples. It is hindsight about this one world, and no guarantee.",
    ]
    if not result.latest.is_whole_class and len(group_by_target(result)) > 1:
        sentences.append("Only the best classifiers are tested, so failures on the test points may be undercounted.")
    return " ".join(sentences)


def _line(result: SimulateResult, row: BoundFailures) -> Line:
    assert row.failure_interval is not None
    low, high = row.failure_interval
    cells = (
        name_of(result, row),
        f"{row.failures:,}",
        _percent(row.failure_rate),
        f"{numerals.percent(low, 'down', 3)} to {numerals.percent(high, 'up', 3)}",
        _percent(row.mean_limit),
        _percent(row.least_limit),
        ", ".join(remarks(result, row)),
    )
    return Line(cells, "best" if row.fails_too_often else "faint" if is_vacuous(row) else "plain")


def is_vacuous(row: BoundFailures) -> bool:
    return row.mean_limit is not None and row.mean_limit >= 1


def remarks(result: SimulateResult, row: BoundFailures) -> list[str]:
    """Return the short warnings that go with a row, such as "vacuous"."""
    found = ["fails too often"] if row.fails_too_often else ["vacuous"] if is_vacuous(row) else []
    if row.answers < result.trials:
        found.append(f"applied on {row.answers:,}")
    return found + remarks_on(row)


def _percent(rate: float | None) -> str:
    return "–" if rate is None else numerals.percent(rate, digits=4 if 0.9995 <= rate < 1 else 3)


def rows(result: SimulateResult) -> list[dict[str, Any]]:
    parts = []
    for row in (result.uncorrected, *result.bounds):
        low, high = row.failure_interval or (None, None)
        part = {name: value for name, value in plain(row).items() if name != "failure_interval"}
        parts.append(part | {"id": name_of(result, row), "failure_low": low, "failure_high": high})
    return with_scalars(result, parts)


def tables(result: SimulateResult) -> list[ValueTable]:
    columns = ("bound", "failures", "rate", "95% interval", "mean limit", "would do")

    def entry(row: BoundFailures) -> Row:
        low, high = row.failure_interval or (None, None)
        rate = share(row.failure_rate), outwards(low, high, "%")
        cells = name_of(result, row), row.failures, *rate, share(row.mean_limit), share(row.least_limit)
        return Row(cells, remark=", ".join(remarks(result, row)))

    return [
        ValueTable(
            f"Limits on {target.meaning}. {_setting(result)}: {result.description}. {_sentence(result)}",
            columns,
            tuple(map(entry, group)),
            cited=tuple(dict.fromkeys(row.id for row in group)),
        )
        for target, group in group_by_target(result).items()
    ]


def _capacity(result: SimulateResult) -> str:
    return f"h = {result.vc_dim:,}" if result.tried is None else f"N = {result.tried:,}"


def _setting(result: SimulateResult) -> str:
    return (
        f"World {result.world}, {_capacity(result)}, l = {result.train_size:,}, δ = {numerals.given(result.delta)}, "
        f"{numerals.plural(result.trials, 'sample')}"
    )


def charts(result: SimulateResult) -> list[Figure]:
    return [gaps(result), _failures(result), _limits(result)]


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

    def bars(label: str, histogram: Histogram) -> Series:
        counts = counted(histogram)
        return Series(label, middles[counts > 0], counts[counts > 0], "bars")

    series = (
        bars("the best", result.chosen_gaps),
        bars("the best, past its uncorrected limit", result.breaking_gaps),
        Series("one fixed in advance", middles, counted(result.fixed_gaps)),
    )
    title, across = "The best classifier looks better than it is", "risk − training error"
    return Chart(title, across, "samples", series, borders=(0.0,), setting=_setting(result), percent_x=True)


def latest_sample(result: SimulateResult) -> Chart:
    """Return a chart of each watched classifier's errors on the latest sample, in the order of their true risks."""
    latest = result.latest
    order = np.argsort(latest.risks, kind="stable")
    positions, errors = np.arange(1.0, order.size + 1), latest.train_errors[order] / result.train_size
    best = np.flatnonzero(order == latest.chosen)
    ends = np.array([0.5, order.size + 0.5])
    series = (
        Series("training error", positions, errors, "points"),
        Series("true risk", positions, latest.risks[order]),
        Series("the best's uncorrected limit", ends, np.full(2, latest.uncorrected_limit)),
        Series("the best", positions[best], errors[best], "points", chosen=True),
    )
    across = "classifier" if latest.is_whole_class else "classifier (only some)"
    return Chart(f"Sample {result.trials:,}", across, "error", series, setting=_setting(result), percent=True)


def _labelled(result: SimulateResult) -> list[tuple[str, BoundFailures]]:
    named = []
    for group in group_by_target(result).values():
        for row in group:
            name = "Uncorrected" if row is result.uncorrected else bound_name(row.id)
            named.append((name if row.target == "true_risk" else f"{name}, {TARGETS[row.target].name}", row))
    return named


def _failures(result: SimulateResult) -> IntervalChart:
    """Return the bounds' failure rates. The uncorrected one would squeeze them into a corner, so the title has it."""
    spans, labelled = [], _labelled(result)
    for name, row in labelled[1:] or labelled:
        low, high = row.failure_interval or (None, None)
        spans.append(Interval(name, low, high, row.failure_rate))
    return IntervalChart(
        f"Failures against δ (uncorrected: {_percent(result.uncorrected_failure_rate)})",
        "share of the samples",
        tuple(spans),
        "95% interval",
        "observed",
        percent=True,
        borders=(float(result.delta),),
        setting=_setting(result),
    )


def _limits(result: SimulateResult) -> IntervalChart:
    spans = []
    for name, row in _labelled(result):
        if row.mean_limit is not None and row.mean_limit < 1:
            ends = (None, None) if row.least_limit is None else sorted((row.least_limit, row.mean_limit))
            spans.append(Interval(name, ends[0], ends[1], row.mean_limit))
    return IntervalChart(
        "Limits against the least that would do",
        "limit for the best classifier",
        tuple(spans),
        "to the least that would do",
        "mean limit",
        percent=True,
        setting=_setting(result),
    )
