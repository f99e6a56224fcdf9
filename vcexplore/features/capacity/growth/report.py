"""The report of `growth`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.features.capacity.growth.result import GrowthResult, PoolCount
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Interval, IntervalChart, Series
from vcexplore.report.model.palette import Meaning
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, rounded, times
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

# Beyond this pool, 2^m would press every count flat against the axis.
_LARGEST_POOL_FOR_ALL = 24
# A chart leaves out counts of more digits, since its axis and ticks must stay within the range of floats.
_MOST_DIGITS = 200
_UNION_COLUMNS = ("m", "real share", "loose by", "at η", "η·count")


def summary(result: GrowthResult) -> Summary:
    counts = Listing(
        ("m", "count", "ε by count", "ε by h", "splits"),
        tuple(map(_count_line, result.pools)),
        _describe_setting(result),
        (0, 1, 2, 3),
    )
    listings = [counts]
    if checked := _checked_pools(result):
        title = f"The union bound: splits on which any vector exceeds its ε at δ/count; {_describe_levels(result)}"
        union = tuple(_union_line(result, pool) for pool in checked)
        listings.append(Listing(_UNION_COLUMNS, union, title, (0, 1, 2, 3, 4)))
    if result.vc_dim is not None:
        forms = tuple(result.pools[0].growth_limits)
        lines = tuple(
            Line((str(pool.pool_size), *map(_format_number, pool.growth_limits.values()))) for pool in result.pools
        )
        title = f"Limits on the count by each growth bound, for h = {numerals.given(result.vc_dim)}"
        listings.insert(1, Listing(("m", *forms), lines, title, (0, 1, 2, 3, 4)))
    finding = _describe_interval(result) if result.curve else describe_looseness(result)
    lead = [describe_growth(result)]
    if result.estimated_vc_dim is not None:
        lead.insert(int(result.saturated), f"On random points, the VC dimension is about {result.estimated_vc_dim:,}")
    sentences = [*lead, *_relate_to_dimension(result), finding]
    return Summary("\n".join([*lead, finding]), tuple(listings), ". ".join(sentences) + ".")


def _relate_to_dimension(result: GrowthResult) -> list[str]:
    """Return sentences on what the counts say about the learner's VC dimension."""
    sentences = []
    if result.degree is not None and not result.saturated:
        sentences.append(
            "That degree is the learner's effective dimension, at these pool sizes only. On large pools it is at most "
            "the VC dimension h: it is h for unions of intervals, but h − 1 for half-spaces"
        )
    if result.counted_vc_dim is not None:
        counted = (
            f"The random labels that the learner can memorise give h = {numerals.number(result.counted_vc_dim, 3)}"
        )
        larger = "" if result.saturated else ", and the larger reading was taken"
        sentences.append(f"{counted}{larger}; a class that shatters only special sets of points can have more")
    elif result.least_vc_dim is not None:
        why = "is not exact, so only small pools were counted" if result.exact is False else "gave no estimate here"
        sentences.append(
            f"The learner {why}. Its VC dimension is at least {result.least_vc_dim:,} (with 95% confidence), and the "
            "command measure can estimate it"
        )
    return sentences


def _describe_setting(result: GrowthResult) -> str:
    pools = numerals.plural(result.repeats, "pool")
    return f"{result.model} on {result.data}, {result.training} training, mean of {pools}"


def _describe_levels(result: GrowthResult) -> str:
    return f"η = {numerals.given(result.eta)}, δ = {numerals.given(result.delta)}, {numerals.side(result.side)}"


def describe_growth(result: GrowthResult) -> str:
    """Return the degree of growth in words, or why there is none."""
    largest = result.pools[-1].pool_size
    if result.saturated and result.curve:
        return (
            f"Saturated: the learner fits most labelings of {largest // 4:,} points, so a degree takes pools of "
            f"more than {largest:,}"
        )
    if result.saturated:
        slope = "the count" if result.degree is None else f"the slope, {result.degree:.2f},"
        return (
            f"Saturated: nearly every split of some pool gave a new vector, so {slope} "
            "shows the number of splits and not the capacity"
        )
    if result.degree is None:
        return f"No degree of growth: {result.no_degree}"
    spread = "one pool of each size, so no interval" if result.repeats == 1 else "the same in every pool"
    if result.degree_low is not None and result.degree_high is not None:
        low, high = (Decimal(str(end)) for end in (result.degree_low, result.degree_high))
        spread = f"95% interval {numerals.fixed(low, 2, 'down')} to {numerals.fixed(high, 2, 'up')}"
    sampled = "" if all(pool.exhaustive for pool in result.pools) else ", from sampled splits"
    where = f", from m = {largest // 4:,} to {largest:,}" if result.curve else sampled
    return f"The count grows with degree {result.degree:.2f} ({spread}){where}"


def _describe_interval(result: GrowthResult) -> str:
    """Return in words how far eq. 9 lets the two errors part on the largest pool."""
    pool = result.pools[-1]
    points = numerals.number(100 * pool.epsilon_from_card, 3, "up")
    relation = {"two": "within {} of", "upper": "at most {} above", "lower": "at most {} below"}[result.side]
    return (
        f"With {pool.train_size:,} training points, eq. 9 puts the test error {relation.format(f'{points} points')} "
        "the training error: a heuristic, since the count is an estimate"
    )


def _checked_pools(result: GrowthResult) -> list[PoolCount]:
    """Return the pools whose splits were tried, so that the union bound was measured on them."""
    return [pool for pool in result.pools if pool.method != "sequential"]


def _looseness_ratio(result: GrowthResult, pool: PoolCount) -> float | None:
    """Return δ over the share of splits that fail at δ/count, or None if none does. Below 1, δ was exceeded."""
    if not pool.union_probability_at_delta:
        return None
    return float(Fraction(str(result.delta)) / Fraction(pool.union_probability_at_delta))


def describe_looseness(result: GrowthResult) -> str:
    """Return in words how much the union bound gives away."""
    ratios = {pool.pool_size: ratio for pool in result.pools if (ratio := _looseness_ratio(result, pool)) is not None}
    if not ratios:
        return "The union bound was not put to the test: at δ/count, no split exceeded ε"
    if exceeded := [str(size) for size, ratio in ratios.items() if ratio < 1]:
        return f"At δ/count, more than a share δ of the sampled splits exceeded ε, at m = {', '.join(exceeded)}"
    ends = dict.fromkeys(numerals.number(ratio, 2) for ratio in (min(ratios.values()), max(ratios.values())))
    return f"The union bound δ is {' to '.join(ends)} times the real share of splits that fail"


def _format_number(value: float | None) -> str:
    return "–" if value is None else numerals.number(value, 3)


def _count_line(pool: PoolCount) -> Line:
    epsilons = (pool.epsilon_from_card, pool.epsilon_from_vc_dim)
    limits = ("–" if value is None else numerals.number(value, 3, "up") for value in epsilons)
    if pool.method == "sequential":
        count = f"≈{numerals.exp10(pool.log10_card):.2g}" if pool.log10_card >= 6 else f"≈{pool.card:,.0f}"
        return Line((str(pool.pool_size), count.replace("e+", "e"), *limits, "none: counted point by point"))
    unseen = numerals.percent(pool.unseen_share or 0.0, "up", 2)
    splits = f"all {pool.splits:,}" if pool.exhaustive else f"{pool.splits:,} sampled, {unseen} unseen"
    return Line((str(pool.pool_size), numerals.number(pool.card or 0.0, 4), *limits, splits))


def _union_line(result: GrowthResult, pool: PoolCount) -> Line:
    """Return a pool's row in the table of how much the union bound gives away."""
    ratio = _looseness_ratio(result, pool)
    verdict = "–" if ratio is None else "exceeded" if ratio < 1 else f"{ratio:,.1f}×"
    about = "" if pool.union_exhaustive else "≈"
    at_delta, at_eta = (
        about + _format_number(share) for share in (pool.union_probability_at_delta, pool.union_probability)
    )
    return Line((str(pool.pool_size), at_delta, verdict, at_eta, _format_number(pool.union_bound)))


def rows(result: GrowthResult) -> list[dict[str, Any]]:
    def cells(pool: PoolCount) -> dict[str, Any]:
        own = {name: value for name, value in plain(pool).items() if name not in ("cards", "growth_limits")}
        return own | pool.growth_limits

    return with_scalars(result, map(cells, result.pools))


def tables(result: GrowthResult) -> list[ValueTable]:
    def count(pool: PoolCount) -> Row:
        epsilons = rounded(pool.epsilon_from_card, "up"), rounded(pool.epsilon_from_vc_dim, "up")
        if pool.method == "sequential":
            estimate = Decimal(f"{numerals.exp10(pool.log10_card):.2g}")
            return Row((pool.pool_size, estimate, *epsilons, None, None), remark="Estimated point by point")
        cells = (pool.pool_size, rounded(pool.card), *epsilons, pool.splits, rounded(pool.unseen_share, "up", 2))
        return Row(cells, remark="" if pool.exhaustive else "The splits were sampled, so the count may be too low")

    def union(pool: PoolCount) -> Row:
        ratio = _looseness_ratio(result, pool)
        verdict = "exceeded" if ratio is not None and ratio < 1 else times(ratio)
        at_eta = rounded(pool.union_probability), rounded(pool.union_bound)
        cells = (pool.pool_size, rounded(pool.union_probability_at_delta), verdict, *at_eta)
        return Row(cells, remark="" if pool.union_exhaustive else "Estimated from sampled splits")

    made = [
        ValueTable(
            f"Error vectors reached by {_describe_setting(result)}; {_describe_levels(result)}. "
            f"{describe_growth(result)}.",
            ("m", "count (Card Δ)", "ε by count", "ε by h", "splits", "share unseen"),
            tuple(map(count, result.pools)),
            cited=("effective-dimension",),
        ),
    ]
    if checked := _checked_pools(result):
        caption = (
            f"The share of splits on which any vector exceeds its ε at δ/count, and at η; {_describe_levels(result)}."
        )
        made.append(ValueTable(caption, _UNION_COLUMNS, tuple(map(union, checked))))
    if result.vc_dim is not None:
        limits = tuple(
            Row((pool.pool_size, *(rounded(limit, "up") for limit in pool.growth_limits.values())))
            for pool in result.pools
        )
        caption = f"Limits on the count (Card Δ) for h = {numerals.given(result.vc_dim)}."
        made.insert(1, ValueTable(caption, ("m", *result.pools[0].growth_limits), limits))
    return made


def charts(result: GrowthResult) -> list[Figure]:
    counts = _curve_series(result) if result.curve else _pool_series(result)
    made: list[Chart | IntervalChart] = [
        Chart("Error vectors reached", "pool size m", "error vectors (Card Δ)", counts, log_x=True, log_y=True)
    ]
    if checked := _checked_pools(result):
        made.append(_union_chart(result, checked))
    return [replace(chart, setting=f"{_describe_setting(result)}; {_describe_levels(result)}") for chart in made]


def _union_chart(result: GrowthResult, checked: Sequence[PoolCount]) -> IntervalChart:
    """Return the union bound's δ as a bar, above the share of splits that really fail in each pool."""
    bars = [Interval("union bound δ", high=float(Fraction(str(result.delta))), meaning="transductive")]
    for pool in checked:
        share = pool.union_probability_at_delta or 0.0
        text = ("" if pool.union_exhaustive else "≈") + numerals.percent(share, digits=2)
        bars.append(Interval(f"real share, m = {pool.pool_size:,}", high=share, meaning="measured", text=text))
    return IntervalChart("The union bound", "share of splits beyond ε", tuple(bars), percent=True, bars=True)


def _curve_series(result: GrowthResult) -> tuple[Series, ...]:
    """Return the sequential count as it leaves 2^m, beside Sauer's sum."""
    sizes = np.array([point.pool_size for point in result.curve], dtype=np.float64)
    counted = np.array([point.log10_card for point in result.curve])
    sauer = np.array([point.log10_sauer for point in result.curve], dtype=np.float64)
    top = min(_MOST_DIGITS, np.nanmax([*counted, *sauer]) + 1)

    def series(label: str, log10_counts: Floats, meaning: Meaning = "reference") -> Series:
        counts = 10 ** np.where(log10_counts <= top, log10_counts, np.nan)
        return Series(label, sizes, counts, chosen=meaning == "measured", meaning=meaning)

    limits = [series("all 2^m", sizes * math.log10(2))]
    if result.vc_dim is not None:
        limits.append(series(f"Sauer, h = {numerals.given(result.vc_dim)}", sauer, "classical"))
    return (*limits, series("counted", counted, "measured"))


def _pool_series(result: GrowthResult) -> tuple[Series, ...]:
    """Return the counts over the splits, beside their slope, Sauer's sum and 2^m."""
    sizes, cards = np.array([(pool.pool_size, pool.card) for pool in result.pools]).T
    series = []
    if result.degree is not None:
        centre = np.log(cards).mean() + result.degree * (np.log(sizes) - np.log(sizes).mean())
        series.append(Series(f"slope {result.degree:.2f}", sizes, np.exp(centre), chosen=True, meaning="measured"))
    if result.vc_dim is not None:
        sauer = [pool.growth_limits["sauer"] or np.nan for pool in result.pools]
        series.append(Series(f"Sauer, h = {numerals.given(result.vc_dim)}", sizes, sauer, meaning="classical"))
    if sizes.min() <= _LARGEST_POOL_FOR_ALL:
        small = np.linspace(sizes.min(), min(sizes.max(), _LARGEST_POOL_FOR_ALL), 9)
        series.append(Series("all 2^m", small, 2.0**small, meaning="reference"))
    series.append(Series("counted", sizes, cards, "points"))
    return tuple(series)
