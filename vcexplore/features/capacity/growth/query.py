"""The question `growth`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Floats, Missing, Progress, Side, Training, no_progress, progress_within
from vcexplore.core.capacity.growth import GROWTH_BOUNDS, Capacity
from vcexplore.core.capacity.sauer import log_sauer
from vcexplore.core.data.dataset import Examples
from vcexplore.core.effective.degree import final_degree, growth_degree, still_doubles, why_no_degree
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.growth.command import (
    GROWTH,
    MAX_COUNTED_POOL,
    MAX_SAMPLED_POOL,
    POOL_SIZES,
    REPEATS,
    SPLITS,
    TRAINING,
    UNION_ETA,
)
from vcexplore.learning.experiments.counting import Count, count_pools
from vcexplore.learning.experiments.exactness import is_exact
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.sequential import count_sequentially
from vcexplore.learning.experiments.splits import Pool
from vcexplore.learning.experiments.workers import workers
from vcexplore.learning.learners.built_in import Params
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number, echo
from vcexplore.params.parameter import only_one
from vcexplore.shared.inputs.data import reading_of
from vcexplore.shared.inputs.experiment import experiment_of
from vcexplore.shared.parameters.common import DELTA, ETA, SEED, SIDE, VC_DIM, jobs_of
from vcexplore.shared.parameters.data import MISSING
from vcexplore.shared.result import Result

# The splits tried for each pool, and how many make one task: for learners in NumPy, and for the others.
_SPLITS = {True: 200_000, False: 1000}
_BLOCK = {True: 16_384, False: 50}
_REPEATS = {True: 8, False: 3}
# The logarithm of about the largest float.
_LOG_LARGEST = 700
# The sizes at which a sequential count is reported, evenly spaced on a log axis.
_CURVE_POINTS = 60
# The logarithm of a sequential count can be high by this factor through chance alone.
_SEQUENTIAL_SLACK = 1.1

CountMethod = Literal["exhaustive", "sampled", "sequential"]


@dataclass(frozen=True, kw_only=True)
class PoolCount:
    """The pools of one size in a `GrowthResult`."""

    pool_size: int
    train_size: int
    #: Whether every split was tried, or a sample of them, or the labelings were counted point by point.
    method: CountMethod
    #: Card Δ, averaged over the pools: a lower count if sampled, and an estimate if sequential. None past 1e304.
    card: float | None
    log10_card: float
    #: Of each pool. Empty for a sequential count, which tries no splits.
    cards: tuple[int, ...] = ()
    exhaustive: bool = False
    splits: int = 0
    #: Good–Turing: the share of splits whose error vector was never seen.
    unseen_share: float | None = None
    #: The four limits of eq. 7 on the count; empty unless h is known.
    growth_limits: dict[str, float | None]
    #: The largest ε over μ at level δ/Card (eq. 9), and at level δ/G(m) with Sauer's sum.
    epsilon_from_card: float
    epsilon_from_vc_dim: float | None
    #: The share of splits on which any vector exceeds its ε at level η, and the union bound η·Card on it.
    union_probability: float | None = None
    union_bound: float | None = None
    #: The same share at level δ/Card, where the union bound is δ.
    union_probability_at_delta: float | None = None
    #: Whether those shares are over every split.
    union_exhaustive: bool = False


@dataclass(frozen=True)
class GrowthPoint:
    """The sequential count at one size on the way to the largest pool."""

    pool_size: int
    log10_card: float
    #: Of Sauer's sum, if h is known.
    log10_sauer: float | None


@dataclass(frozen=True, kw_only=True)
class GrowthResult(Result):
    """What `growth` returns."""

    model: str
    data: str
    #: What was used of the data. None for Gaussian inputs.
    examples: Examples | None = None
    inputs: int
    training: Training
    eta: float | str
    delta: float | str
    side: Side
    seed: int
    #: Pools of each size.
    repeats: int
    #: The h behind `growth_limits`: the one given, or else a proved upper limit.
    vc_dim: float | None
    #: The slope of ln E[Card Δ] on ln m; for a sequential count, over the last two doublings. None if unsupported.
    degree: float | None
    #: Its 95% interval over the choice of pools. None unless the pools of some size gave different counts.
    degree_low: float | None
    degree_high: float | None
    #: Why there is no degree, in words.
    no_degree: str | None
    #: Whether the count is still near the number of splits or of labelings, so that the degree is not the learner's.
    saturated: bool
    pools: tuple[PoolCount, ...]
    #: Empty unless some pool was counted sequentially.
    curve: tuple[GrowthPoint, ...] = ()


@GROWTH.documents
def growth(
    *,
    model: Any = None,
    param: Params = None,
    inputs: Number | None = None,
    data: Any = None,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    pool_sizes: str | Sequence[Number] = POOL_SIZES.default,
    training: Training = TRAINING.default,
    repeats: Number | None = None,
    splits: Number | None = None,
    eta: Number = ETA.default,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    side: Side = SIDE.default,
    vc_dim: Number | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    seed: Number = SEED.default,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> GrowthResult:
    """Count Card Δ, the error vectors that a learner reaches over the splits of a pool into halves.

    Its degree of growth with the pool's size is the effective VC dimension as Bottou, Cortes and Vapnik
    (1994) define it. Training is "ordinary", or "flip", which maximises the deviation. A pool with too many
    splits has them sampled. But if the learner is exact, training is "flip" and `splits` is not given, its labelings
    are counted point by point, on pools of up to 4,096. The learner and the examples are given as for `measure`.

    Returns
    -------
    GrowthResult
        `pools` has the count at each size, and `degree` is the power of the size with which it grows.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, sections 3 and 4.

    Examples
    --------
    >>> result = growth(model="threshold", pool_sizes=[8, 12, 16])
    >>> round(result.degree), all(pool.exhaustive and pool.card <= pool.pool_size + 1 for pool in result.pools)
    (1, True)
    """
    notes: list[str] = []
    only_one(jobs=jobs, scheduler=scheduler)
    cores, kind = jobs_of(jobs), TRAINING.check(training)
    level = UNION_ETA.check(eta)
    risk, checked_side = DELTA.check(delta), SIDE.check(side)
    given_dimension = VC_DIM.optional(vc_dim)
    reading = reading_of(label, drop, keep, missing, sheet, encoding)
    experiment = experiment_of(model, param, inputs, data, reading, seed, notes)
    learner, source = experiment.learner, experiment.source
    largest = min(MAX_COUNTED_POOL, source.rows or MAX_COUNTED_POOL)
    why = "the rows of the data" if largest < MAX_COUNTED_POOL else ""
    sizes = set(POOL_SIZES.each_within(Whole(2, largest, why)).check(pool_sizes))
    count = REPEATS.optional(repeats) or _REPEATS[experiment.vectorised]
    budget = SPLITS.optional(splits) or _SPLITS[experiment.vectorised]

    too_large = [size for size in sorted(sizes) if math.comb(size, size // 2) > budget]
    sequential = too_large if too_large and _counts_sequentially(experiment, too_large[-1], kind, splits) else []
    by_splits = sorted(sizes - set(sequential))
    pools = [
        Pool(size, number, min(budget, math.comb(size, size // 2)), _BLOCK[experiment.vectorised])
        for size in by_splits
        for number in range(count)
    ]
    # Beside a sequential count, the small pools take little of the time.
    small_progress = progress_within(progress, 0, 100, 1000) if sequential else progress
    with workers(experiment, cores, scheduler, progress, threads=experiment.learner.vectorised) as run:
        counts = count_pools(pools, kind, Level.of(level), Level.of(risk), checked_side, run, small_progress)
        large_progress = progress_within(progress, 100, 900, 1000)
        log_counts = count_sequentially(sequential[-1], count, run, large_progress) if sequential else None
    dimension = experiment.proved_vc_dim if given_dimension is None else given_dimension
    groups = [counts[start : start + count] for start in range(0, len(counts), count)]
    summaries = tuple(_summarise(group, level, risk, checked_side, dimension) for group in groups)
    curve: tuple[GrowthPoint, ...] = ()
    slope: tuple[float | None, float | None, float | None]
    if log_counts is None:
        cards = np.array([pool.cards for pool in summaries])
        slope = growth_degree(np.array(by_splits), cards)
        no_degree = why_no_degree(cards, *slope)
        saturated = any(min(pool.cards) > 0.9 * pool.splits for pool in summaries)
    else:
        slope, no_degree, saturated = final_degree(log_counts), None, still_doubles(log_counts)
        log_cards = _pooled(log_counts, experiment.proved_vc_dim)
        summaries += tuple(
            _summarise_sequential(size, float(log_cards[size]), risk, checked_side, dimension) for size in sequential
        )
        curve = _curve(log_cards, dimension)
    degree, low, high = (None, None, None) if no_degree else slope
    return GrowthResult(
        model=learner.name,
        data=source.name,
        examples=source.examples,
        inputs=source.inputs,
        training=kind,
        eta=echo(level),
        delta=echo(risk),
        side=checked_side,
        seed=experiment.seed,
        repeats=count,
        vc_dim=dimension,
        degree=degree,
        degree_low=low,
        degree_high=high,
        no_degree=no_degree,
        saturated=saturated,
        pools=summaries,
        curve=curve,
        notes=(*notes, *_cautions(summaries)),
    )


def _counts_sequentially(experiment: Experiment, pool_size: int, training: Training, splits: Number | None) -> bool:
    """Return whether a pool of many splits is counted point by point. Refuse one that is too large to sample."""
    if training != "flip":
        reason = "`training` is ordinary"
    elif splits is not None:
        reason = "`splits` is given"
    elif not is_exact(experiment, pool_size):
        reason = f"{experiment.learner.name} is not exact on so many: it failed the test of giving back its own answers"
    else:
        return True
    if pool_size > MAX_SAMPLED_POOL:
        raise InputError(
            f"`pool_sizes` must be at most {MAX_SAMPLED_POOL}, not {pool_size:,}. Larger pools are counted point by "
            f"point, which cannot be done here, since {reason}"
        )
    return False


def _summarise(group: list[Count], eta: Exact, delta: Exact, side: Side, vc_dim: float | None) -> PoolCount:
    pool = group[0].pool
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
        epsilon_from_card=_largest_epsilon(pool.size, Capacity(card=card), delta, side),
        epsilon_from_vc_dim=None if vc_dim is None else _largest_epsilon(pool.size, Capacity(vc_dim), delta, side),
        union_probability=at_eta,
        union_bound=float(Fraction(eta) * card),
        union_probability_at_delta=at_delta,
        union_exhaustive=all(count.exceeded_exactly for count in group),
    )


def _summarise_sequential(size: int, log_card: float, delta: Exact, side: Side, vc_dim: float | None) -> PoolCount:
    # Twelve digits undo the rounding of the logarithm, so that a count that is exact is whole.
    card = Decimal(f"{Decimal(log_card).exp():.11e}")
    return PoolCount(
        pool_size=size,
        train_size=size // 2,
        method="sequential",
        card=None if log_card > _LOG_LARGEST else float(card),
        log10_card=log_card / math.log(10),
        growth_limits=_growth_limits(size, vc_dim),
        epsilon_from_card=_largest_epsilon(size, Capacity(card=card), delta, side),
        epsilon_from_vc_dim=None if vc_dim is None else _largest_epsilon(size, Capacity(vc_dim), delta, side),
    )


def _pooled(log_counts: Floats, proved_vc_dim: int | None) -> Floats:
    """Return the mean over the pools at each size, held to what a proved h allows."""
    means = log_counts.mean(axis=0)
    limits = np.inf if proved_vc_dim is None else [log_sauer(size, proved_vc_dim) for size in range(len(means))]
    return np.asarray(np.minimum(means, limits))


def _curve(log_cards: Floats, vc_dim: float | None) -> tuple[GrowthPoint, ...]:
    sizes = np.unique(np.geomspace(1, len(log_cards) - 1, _CURVE_POINTS).round().astype(int)).tolist()
    return tuple(
        GrowthPoint(
            size,
            float(log_cards[size]) / math.log(10),
            None if vc_dim is None else Capacity(vc_dim).log_count(size) / math.log(10),
        )
        for size in sizes
    )


def _largest_epsilon(pool_size: int, capacity: Capacity, delta: Exact, side: Side) -> float:
    train_size, level = pool_size // 2, capacity.share(Level.of(delta), pool_size)
    errors = np.arange(pool_size + 1)
    numerators, _ = quantiles(np.array(pool_size), np.array(train_size), errors, [level], np.array(0), side)
    return int(numerators.max()) / (train_size * (pool_size - train_size))


def _growth_limits(pool_size: int, vc_dim: float | None) -> dict[str, float | None]:
    def limit(capacity: Capacity) -> float | None:
        log_count = capacity.log_count(pool_size)
        return None if log_count > _LOG_LARGEST else float(capacity.count(pool_size) or math.exp(log_count))

    return {} if vc_dim is None else {form: limit(Capacity(vc_dim, None, form)) for form in GROWTH_BOUNDS}


def _exceeds_sauer(pool: PoolCount) -> bool:
    sauer = pool.growth_limits.get("sauer") or math.inf
    if pool.method == "sequential":
        return pool.log10_card > _SEQUENTIAL_SLACK * math.log10(sauer)
    return max(pool.cards) > sauer


def _cautions(pools: tuple[PoolCount, ...]) -> list[str]:
    cautions = []
    if sampled := [str(pool.pool_size) for pool in pools if pool.method == "sampled"]:
        cautions.append(
            f"Splits were sampled at m = {', '.join(sampled)}. Those counts and the degree may be too low, "
            "and an ε built on them is no guarantee."
        )
    if any(map(_exceeds_sauer, pools)):
        cautions.append("A count exceeds Sauer's sum, so the learner's VC dimension is above the one given.")
    return cautions
