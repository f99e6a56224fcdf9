"""Summarise the counts of `growth` by pool size, with the limits and the ε that go with each."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.capacity.growth import GROWTH_BOUNDS, Capacity
from vcexplore.core.capacity.sauer import log_sauer
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.growth.question import GrowthQuestion
from vcexplore.features.capacity.growth.result import GrowthPoint, PoolCount
from vcexplore.learning.experiments.counting import Count

# The logarithm of about the largest float.
_LOG_LARGEST = 700
# The sizes at which a sequential count is reported, evenly spaced on a log axis.
_CURVE_POINTS = 60
# The logarithm of a sequential count can be high by this factor through chance alone.
_SEQUENTIAL_SLACK = 1.1


def summarise_splits(question: GrowthQuestion, counts: Sequence[Count]) -> tuple[PoolCount, ...]:
    """Return a summary for each size whose splits were tried. `counts` has the pools of one size together."""
    starts = range(0, len(counts), question.repeats)
    return tuple(_summarise_one_size(question, counts[start : start + question.repeats]) for start in starts)


def summarise_sequential(
    question: GrowthQuestion, sizes: Sequence[int], log_counts: Floats
) -> tuple[tuple[PoolCount, ...], tuple[GrowthPoint, ...]]:
    """Return a summary for each of these sizes, and the curve up to the largest, from a sequential count."""
    log_cards = _average_pools(log_counts, question.experiment.proved_vc_dim)
    pools = tuple(_summarise_estimate(question, size, float(log_cards[size])) for size in sizes)
    return pools, _sample_curve(log_cards, question.vc_dim)


def _summarise_one_size(question: GrowthQuestion, group: Sequence[Count]) -> PoolCount:
    """Return the means over the pools of one size."""
    pool, vc_dim = group[0].pool, question.vc_dim
    card = Fraction(sum(count.card for count in group), len(group))
    at_eta, at_delta = np.mean([count.exceeded for count in group], axis=0).tolist()
    return PoolCount(
        pool_size=pool.size,
        train_size=pool.train_size,
        method="exhaustive" if pool.exhaustive else "sampled",
        card=float(card),
        log10_card=math.log10(card),
        cards=tuple(count.card for count in group),
        exhaustive=pool.exhaustive,
        splits=pool.splits,
        unseen_share=float(np.mean([count.unseen for count in group])),
        growth_limits=_growth_limits(pool.size, vc_dim),
        epsilon_from_card=_largest_epsilon(pool.size, Capacity(card=card), question),
        epsilon_from_vc_dim=None if vc_dim is None else _largest_epsilon(pool.size, Capacity(vc_dim), question),
        union_probability=at_eta,
        union_bound=float(Fraction(question.eta) * card),
        union_probability_at_delta=at_delta,
        union_exhaustive=all(count.exceeded_exactly for count in group),
    )


def _summarise_estimate(question: GrowthQuestion, size: int, log_card: float) -> PoolCount:
    """Return the summary of one size that was counted point by point."""
    vc_dim = question.vc_dim
    # Twelve digits undo the rounding of the logarithm, so that a count that is exact is whole.
    card = Decimal(f"{Decimal(log_card).exp():.11e}")
    return PoolCount(
        pool_size=size,
        train_size=size // 2,
        method="sequential",
        card=None if log_card > _LOG_LARGEST else float(card),
        log10_card=log_card / math.log(10),
        growth_limits=_growth_limits(size, vc_dim),
        epsilon_from_card=_largest_epsilon(size, Capacity(card=card), question),
        epsilon_from_vc_dim=None if vc_dim is None else _largest_epsilon(size, Capacity(vc_dim), question),
    )


def _average_pools(log_counts: Floats, proved_vc_dim: int | None) -> Floats:
    """Return the mean over the pools at each size, held to what a proved h allows."""
    means = log_counts.mean(axis=0)
    limits = np.inf if proved_vc_dim is None else [log_sauer(size, proved_vc_dim) for size in range(len(means))]
    return np.asarray(np.minimum(means, limits))


def _sample_curve(log_cards: Floats, vc_dim: float | None) -> tuple[GrowthPoint, ...]:
    """Return the count and Sauer's sum at sizes that are evenly spaced on a log axis."""
    sizes = np.unique(np.geomspace(1, len(log_cards) - 1, _CURVE_POINTS).round().astype(int)).tolist()
    return tuple(
        GrowthPoint(
            size,
            float(log_cards[size]) / math.log(10),
            None if vc_dim is None else Capacity(vc_dim).log_count(size) / math.log(10),
        )
        for size in sizes
    )


def _largest_epsilon(pool_size: int, capacity: Capacity, question: GrowthQuestion) -> float:
    """Return the largest ε over all error rates, when δ is shared among the capacity's error vectors."""
    train_size, level = pool_size // 2, capacity.share(Level.of(question.delta), pool_size)
    errors = np.arange(pool_size + 1)
    numerators, _ = quantiles(np.array(pool_size), np.array(train_size), errors, [level], np.array(0), question.side)
    return int(numerators.max()) / (train_size * (pool_size - train_size))


def _growth_limits(pool_size: int, vc_dim: float | None) -> dict[str, float | None]:
    """Return each growth bound's limit on the count, or None for one that no float can hold."""

    def limit(capacity: Capacity) -> float | None:
        log_count = capacity.log_count(pool_size)
        return None if log_count > _LOG_LARGEST else float(capacity.count(pool_size) or math.exp(log_count))

    return {} if vc_dim is None else {form: limit(Capacity(vc_dim, None, form)) for form in GROWTH_BOUNDS}


def _exceeds_sauer(pool: PoolCount) -> bool:
    sauer = pool.growth_limits.get("sauer") or math.inf
    if pool.method == "sequential":
        return pool.log10_card > _SEQUENTIAL_SLACK * math.log10(sauer)
    return max(pool.cards) > sauer


def list_cautions(pools: Sequence[PoolCount]) -> list[str]:
    """Return notes on counts that may be too low, or that refute the VC dimension given."""
    cautions = []
    if sampled := [str(pool.pool_size) for pool in pools if pool.method == "sampled"]:
        cautions.append(
            f"Splits were sampled at m = {', '.join(sampled)}. Those counts and the degree may be too low, "
            "and an ε built on them is no guarantee."
        )
    if any(map(_exceeds_sauer, pools)):
        cautions.append("A count exceeds Sauer's sum, so the learner's VC dimension is above the one given.")
    return cautions
