"""Answer `growth`: how the number of error vectors that a learner reaches grows with the pool."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Missing, Progress, Side, Training, no_progress, progress_within
from vcexplore.core.effective.degree import final_degree, growth_degree, still_doubles, why_no_degree
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.growth.command import GROWTH, MAX_SAMPLED_POOL, POOL_SIZES, TRAINING
from vcexplore.features.capacity.growth.pools import list_cautions, summarise_sequential, summarise_splits
from vcexplore.features.capacity.growth.question import GrowthQuestion
from vcexplore.features.capacity.growth.result import GrowthPoint, GrowthResult
from vcexplore.learning.experiments.counting import count_pools
from vcexplore.learning.experiments.exactness import is_exact
from vcexplore.learning.experiments.sequential import count_sequentially
from vcexplore.learning.experiments.splits import Pool
from vcexplore.learning.learners.built_in import Params
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, ETA, SEED, SIDE
from vcexplore.shared.parameters.data import MISSING

# The splits that make one task, by whether the learner trains on many at once.
_BLOCK = {True: 16_384, False: 50}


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
    return compute_growth(GrowthQuestion.read(Arguments(locals())), progress)


def compute_growth(question: GrowthQuestion, progress: Progress) -> GrowthResult:
    """Count the error vectors on pools of each size, and return the counts with their degree of growth."""
    experiment = question.experiment
    by_splits, sequential = _divide_sizes(question)
    pools = [
        Pool(size, number, min(question.most_splits, math.comb(size, size // 2)), _BLOCK[experiment.vectorised])
        for size in by_splits
        for number in range(question.repeats)
    ]
    # Beside a sequential count, the small pools take little of the time.
    small_progress = progress_within(progress, 0, 100, 1000) if sequential else progress
    large_progress = progress_within(progress, 100, 900, 1000)
    eta, delta = Level.of(question.eta), Level.of(question.delta)
    with question.workers.start(experiment, progress, threads=experiment.learner.vectorised) as run:
        counts = count_pools(pools, question.training, eta, delta, question.side, run, small_progress)
        log_counts = count_sequentially(sequential[-1], question.repeats, run, large_progress) if sequential else None
    summaries = summarise_splits(question, counts)
    curve: tuple[GrowthPoint, ...] = ()
    slope: tuple[float | None, float | None, float | None]
    if log_counts is None:
        cards = np.array([pool.cards for pool in summaries])
        slope = growth_degree(np.array(by_splits), cards)
        no_degree = why_no_degree(cards, *slope)
        saturated = any(min(pool.cards) > 0.9 * pool.splits for pool in summaries)
    else:
        slope, no_degree, saturated = final_degree(log_counts), None, still_doubles(log_counts)
        large_pools, curve = summarise_sequential(question, sequential, log_counts)
        summaries += large_pools
    degree, low, high = (None, None, None) if no_degree else slope
    return GrowthResult(
        model=experiment.learner.name,
        data=experiment.source.name,
        examples=experiment.source.examples,
        inputs=experiment.source.inputs,
        training=question.training,
        eta=echo(question.eta),
        delta=echo(question.delta),
        side=question.side,
        seed=experiment.seed,
        repeats=question.repeats,
        vc_dim=question.vc_dim,
        degree=degree,
        degree_low=low,
        degree_high=high,
        no_degree=no_degree,
        saturated=saturated,
        pools=summaries,
        curve=curve,
        notes=(*question.notes, *list_cautions(summaries)),
    )


def _divide_sizes(question: GrowthQuestion) -> tuple[list[int], list[int]]:
    """Return the pool sizes whose splits are tried, and those that are counted point by point.

    Refuse a pool that is too large to sample, if it cannot be counted point by point.
    """
    sizes = list(question.pool_sizes)
    large = [size for size in sizes if math.comb(size, size // 2) > question.most_splits]
    if not large:
        return sizes, []
    if (obstacle := _find_obstacle(question, large[-1])) is None:
        return sizes[: -len(large)], large
    if large[-1] > MAX_SAMPLED_POOL:
        raise InputError(
            f"`pool_sizes` must be at most {MAX_SAMPLED_POOL}, not {large[-1]:,}. Larger pools are counted point by "
            f"point, which cannot be done here, since {obstacle}"
        )
    return sizes, []


def _find_obstacle(question: GrowthQuestion, pool_size: int) -> str | None:
    """Return why a pool of this size cannot be counted point by point, or None if it can."""
    if question.training != "flip":
        return "`training` is ordinary"
    if question.splits is not None:
        return "`splits` is given"
    if not is_exact(question.experiment, pool_size):
        name = question.experiment.learner.name
        return f"{name} is not exact on so many: it failed the test of giving back its own answers"
    return None
