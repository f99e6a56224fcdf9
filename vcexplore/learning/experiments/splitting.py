"""Split a whole data set many times, train on each training part, and keep the errors on all the rows."""

import math
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Progress, no_progress
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.exact.reached import Packed, Reached
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.core.numerics.stirling import log_choose
from vcexplore.learning.experiments.examples import Experiment, Sampled, make_source
from vcexplore.learning.experiments.workers import Workers
from vcexplore.learning.learners.learner import Learner

if TYPE_CHECKING:
    from vcexplore.learning.certifying.trainer import Trainer

# Keeps these draws apart from those of the other experiments.
_SPLITTING_STREAM = 8
# The memory grows with splits × rows.
_MOST_BITS = 500_000_000


def most_splits(rows: int) -> int:
    """Return the most splits of so many rows that keep the experiment within 1 GB."""
    return _MOST_BITS // rows


def covers_every_split(rows: int, train_size: int, splits: int) -> bool:
    """Return whether the rows can be split in no more ways than that."""
    # The logarithm spares writing out a number of many thousand digits.
    return log_choose(rows, train_size) < math.log(splits) + 1 and math.comb(rows, train_size) <= splits


@dataclass(frozen=True)
class _BuiltInErrors:
    """Trains a learner of two classes on many splits at once, without loading scikit-learn."""

    experiment: Experiment
    source: Sampled

    @property
    def block_length(self) -> int:
        return min(250, max(1, 2_000_000 // len(self.source.positive)))

    def __call__(self, trained: Bools) -> Bools:
        labels = np.broadcast_to(self.source.positive, trained.shape)
        where = f"a split of {trained.shape[1]:,} rows"
        predicted = self.experiment.predictions(self.source.features, labels, trained, self.experiment.seed, where)
        return np.asarray(predicted != labels)


@dataclass(frozen=True)
class _EstimatorErrors:
    """Trains an estimator on one split after another, with any number of classes."""

    trainer: "Trainer"

    @property
    def block_length(self) -> int:
        return min(20, max(1, 200_000 // len(self.trainer.labels)))

    def __call__(self, trained: Bools) -> Bools:
        from vcexplore.learning.experiments.validation import find_errors

        wrong = np.empty(trained.shape, dtype=np.bool_)
        for index, training in enumerate(trained):
            checkpoint()
            (wrong[index],) = find_errors(self.trainer, np.flatnonzero(training), [np.arange(len(training))])
        return wrong


class _Plan(NamedTuple):
    """All that a worker needs. The seed and a split's number settle its rows, whatever the learner."""

    errors_of: _BuiltInErrors | _EstimatorErrors
    rows: int
    train_size: int
    exhaustive: bool
    seed: int

    def training_sets(self, block: range) -> Bools:
        """Return splits × rows: which rows each split of the block trains on."""
        smaller = min(self.train_size, self.rows - self.train_size)
        if self.exhaustive:
            parts = np.array(list(islice(combinations(range(self.rows), smaller), block.start, block.stop)))
        else:
            generators = (np.random.default_rng([self.seed, _SPLITTING_STREAM, split]) for split in block)
            parts = np.array([rng.choice(self.rows, smaller, replace=False, shuffle=False) for rng in generators])
        in_smaller = np.zeros((len(block), self.rows), dtype=np.bool_)
        np.put_along_axis(in_smaller, parts, True, axis=1)
        return in_smaller if smaller == self.train_size else ~in_smaller


def train_on_splits(
    learner: Learner,
    dataset: Dataset,
    *,
    train_size: int,
    splits: int,
    seed: int,
    notes: list[str],
    workers: Workers,
    progress: Progress = no_progress,
) -> Reached:
    """Return the error vectors of so many random splits, or of every split if there are no more than that.

    `train_size` is from 1 to the rows less one, and `splits` from 1 to `most_splits`. Each training prepares its own
    rows, and `notes` gains what the user should know about that.
    """
    rows = len(dataset.features)
    exhaustive = covers_every_split(rows, train_size, splits)
    if exhaustive:
        splits = math.comb(rows, train_size)
    plan = _Plan(_make_error_finder(learner, dataset, seed, notes), rows, train_size, exhaustive, seed)
    length = plan.errors_of.block_length
    blocks = [range(start, min(start + length, splits)) for start in range(0, splits, length)]
    trained, wrong = (np.empty((splits, math.ceil(rows / 8)), dtype=np.uint8) for _ in range(2))
    threads = isinstance(plan.errors_of, _BuiltInErrors) and learner.vectorised
    done = 0
    progress(done, splits)
    with (
        workers.start(plan, progress, threads=threads) as run,
        closing(run(_train_block, blocks)) as answers,
    ):
        for block, block_trained, block_wrong in answers:
            trained[block], wrong[block] = block_trained, block_wrong
            done += len(block)
            progress(done, splits)
    return Reached.of(rows, train_size, trained, wrong, exhaustive)


def _make_error_finder(
    learner: Learner, dataset: Dataset, seed: int, notes: list[str]
) -> _BuiltInErrors | _EstimatorErrors:
    """Return the callable that trains on a block of splits and marks the rows that each gets wrong."""
    if len(dataset.classes) == 2 and not hasattr(learner, "estimator"):
        source = make_source(None, dataset, notes)
        return _BuiltInErrors(Experiment(learner, source, seed), source)
    from vcexplore.learning.experiments.validation import build_trainer

    return _EstimatorErrors(build_trainer(learner, dataset, seed, notes))


def _train_block(plan: _Plan, block: range) -> tuple[range, Packed, Packed]:
    """Train on a block of splits. Return the block, and packed masks of its training rows and its errors."""
    trained = plan.training_sets(block)
    return block, np.packbits(trained, axis=1), np.packbits(plan.errors_of(trained), axis=1)
