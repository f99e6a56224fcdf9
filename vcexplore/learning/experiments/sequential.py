"""Count the labelings that an exact learner can fit on a large pool, by growing them one point at a time.

A few labelings stand for all those of the points so far. A new point extends each in one or two ways, and a few of the
results are drawn to go on: stochastic enumeration (Rubinstein 2013). While none has been dropped, the count is exact.

After that, children over parents would estimate each point's factor, but it reads low, since a few labelings have most
of the descendants. So the factor is measured backwards. Take a point away, and two labelings merge exactly if they
differ there alone. If a share f of single labels can be switched, the count thus falls by the factor 1 − f/2, and f
varies little from one labeling to another. Each switch that succeeds is kept, which is a Metropolis step towards a
uniform sample of the labelings.
"""

import math
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints, Progress
from vcexplore.core.data.dataset import take_rows
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.workers import Run

# Keeps these draws apart from those of the other experiments.
_SEQUENTIAL_STREAM = 7
# A point adds about h/size to the logarithm of the count, so the early points deserve more labelings.
_LABELINGS_TIMES_SIZE = 1024
_FEWEST_LABELINGS, _MOST_LABELINGS = 4, 48
# The switches that each labeling tries for each new point.
_SWITCHES = 3
# The points that one task adds, which sets how often progress is reported.
_STAGE_POINTS = 32


class _Count(NamedTuple):
    """One pool's count, as far as it has come."""

    pool_number: int
    pool_size: int
    #: labelings × the points so far.
    labelings: Bools
    #: ln of the count on 0, 1, 2, … points.
    log_counts: tuple[float, ...]
    #: Whether `labelings` are still all that there are.
    complete: bool


def count_sequentially(pool_size: int, pools: int, run: Run, progress: Progress) -> Floats:
    """Return ln of the number of labelings on the first 0, 1, …, `pool_size` points of each pool, a row for each.

    `run` comes from `Workers.start`, with an `Experiment` whose learner is exact. For any other it counts too few.
    """
    counts = [_Count(number, pool_size, np.empty((1, 0), dtype=np.bool_), (0.0,), True) for number in range(pools)]
    stages = math.ceil(pool_size / _STAGE_POINTS)
    progress(0, stages * pools)
    for stage in range(stages):
        with closing(run(add_points, list(counts))) as answers:
            for done, count in enumerate(answers, start=1):
                counts[count.pool_number] = count
                progress(stage * pools + done, stages * pools)
    return np.array([count.log_counts for count in counts])


def add_points(experiment: Experiment, count: _Count) -> _Count:
    """Return the count after one more stage of points."""
    start, log_counts, complete = count.labelings.shape[1], list(count.log_counts), count.complete
    stop = min(count.pool_size, start + _STAGE_POINTS)
    pool, _ = experiment.source.draw(count.pool_size, experiment.rng(_SEQUENTIAL_STREAM, count.pool_number, 0, 1))
    points = take_rows(pool, slice(stop))
    rng = experiment.rng(_SEQUENTIAL_STREAM, count.pool_number, start, 2)

    # Each labeling travels as the answers of a classifier that fits it, which extend it by a point for free.
    answers = _train(experiment, points, np.pad(count.labelings, ((0, 0), (0, stop - start))), max(1, start))
    for size in range(start + 1, stop + 1):
        others, fitted = _train_with_switch(experiment, points, answers, size, np.full(len(answers), size - 1))
        answers = np.concatenate([answers, others[fitted]])
        kept = min(_MOST_LABELINGS, max(_FEWEST_LABELINGS, _LABELINGS_TIMES_SIZE // size))
        complete = complete and len(answers) <= kept * (1 + _SWITCHES)
        if complete:
            log_counts.append(math.log(len(answers)))
            continue
        answers = rng.permutation(answers)[:kept]
        switched = 0
        for indices in rng.integers(size, size=(_SWITCHES, len(answers))):
            others, fitted = _train_with_switch(experiment, points, answers, size, indices)
            answers[fitted] = others[fitted]
            switched += int(fitted.sum())
        log_counts.append(log_counts[-1] + _estimate_log_factor(switched, _SWITCHES * len(answers)))
    return _Count(count.pool_number, count.pool_size, answers, tuple(log_counts), complete)


def _train(experiment: Experiment, points: Any, labels: Bools, size: int) -> Bools:
    """Train on the first `size` labels of each row, and return the answers on all the points."""
    checkpoint()
    trained = np.broadcast_to(np.arange(labels.shape[1]) < size, labels.shape)
    return experiment.predictions(points, labels, trained, experiment.seed, f"pool size {size}")


def _train_with_switch(
    experiment: Experiment, points: Any, answers: Bools, size: int, indices: Ints
) -> tuple[Bools, Bools]:
    """Train with one label of each row switched. Return the new answers, and which fit all `size` labels."""
    labels = answers.copy()
    labels[np.arange(len(labels)), indices] ^= True
    others = _train(experiment, points, labels, size)
    return others, (others[:, :size] == labels[:, :size]).all(axis=1)


def _estimate_log_factor(switched: int, tried: int) -> float:
    """Estimate −ln(1 − f/2) = Σ (f/2)^k/k. Putting in the share itself would read high, so each power is unbiased."""
    earlier = np.arange(switched)
    return float((np.cumprod((switched - earlier) / (2 * (tried - earlier))) / (earlier + 1)).sum())
