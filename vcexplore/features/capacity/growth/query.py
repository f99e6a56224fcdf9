"""Answer `growth`: how the number of error vectors that a learner reaches grows with the pool."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from vcexplore.base.types import Missing, Progress, Side, Training, no_progress, progress_within
from vcexplore.core.effective.degree import (
    dimension_with_degree,
    final_degree,
    growth_degree,
    still_doubles,
    why_no_degree,
)
from vcexplore.core.numerics.level import Level
from vcexplore.features.capacity.growth.command import GROWTH, TRAINING
from vcexplore.features.capacity.growth.pools import list_cautions, summarise_sequential, summarise_splits
from vcexplore.features.capacity.growth.question import GrowthQuestion
from vcexplore.features.capacity.growth.result import GrowthPoint, GrowthResult
from vcexplore.features.capacity.growth.sizes import choose_sizes
from vcexplore.learning.experiments.counting import count_pools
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
    pool_sizes: str | Sequence[Number] | None = None,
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
    are counted point by point, on pools of up to 4,096. Without `pool_sizes`, such a learner gets a pool that is large
    enough to show its degree. The learner and the examples are given as for `measure`.

    Returns
    -------
    GrowthResult
        `pools` has the count at each size, and `degree` is the power of the size with which it grows. For an exact
        learner, `estimated_vc_dim` is the VC dimension that this suggests.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, sections 3 and 4.

    Examples
    --------
    >>> result = growth(model="threshold", pool_sizes=[8, 12, 16])
    >>> round(result.degree), all(pool.exhaustive and pool.card <= pool.pool_size + 1 for pool in result.pools)
    (1, True)
    >>> growth(model="interval").estimated_vc_dim
    2
    """
    return compute_growth(GrowthQuestion.read(Arguments(locals())), progress)


def compute_growth(question: GrowthQuestion, progress: Progress) -> GrowthResult:
    """Count the error vectors on pools of each size, and return the counts with their degree of growth."""
    experiment = question.experiment
    by_splits, sequential, memorised = choose_sizes(question, progress)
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
    proved = math.inf if experiment.proved_vc_dim is None else experiment.proved_vc_dim
    least = None if memorised is None else int(min(memorised.least_vc_dim, proved))
    counted = estimated = None
    if sequential and memorised is not None and memorised.estimate is not None:
        counted = min(memorised.estimate[0], proved)
        by_degree = 0 if saturated or degree is None else dimension_with_degree(degree, sequential[-1])
        # Each reading is too low for some classes, and neither is too high but by chance.
        estimated = int(min(max(round(counted), by_degree), proved))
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
        exact=None if memorised is None else bool(sequential) or memorised.exact,
        counted_vc_dim=counted,
        estimated_vc_dim=estimated,
        least_vc_dim=least,
        degree=degree,
        degree_low=low,
        degree_high=high,
        no_degree=no_degree,
        saturated=saturated,
        pools=summaries,
        curve=curve,
        notes=(*question.notes, *list_cautions(summaries)),
    )
