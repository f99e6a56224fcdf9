"""Samples drawn from a world, with running totals of their gaps. Nothing grows with the number of samples."""

from collections.abc import Sequence

import numpy as np

from vcexplore.base.types import Floats, Ints, Progress, no_progress
from vcexplore.core.worlds.score import Cases, Score
from vcexplore.core.worlds.world import Samples, World

_BLOCK_NUMBERS = 100_000
_MOST_BLOCK_SAMPLES = 1000


class Gaps:
    """A histogram of true risk minus training error, in steps of 1/l that meet the gaps at one risk exactly."""

    def __init__(self, train_size: int, risk: float) -> None:
        self._train_size = train_size
        self._offset = risk * train_size % 1
        self._counts = np.zeros(2 * train_size + 3, dtype=np.int64)

    def add(self, risks: Floats, train_errors: Ints) -> None:
        steps = np.rint(risks * self._train_size - self._offset).astype(int) - train_errors
        np.add.at(self._counts, steps + self._train_size + 1, 1)

    def histogram(self) -> tuple[Floats, Ints]:
        """The gaps that occurred, and how often each did."""
        indices = np.flatnonzero(self._counts)
        return (indices - self._train_size - 1 + self._offset) / self._train_size, self._counts[indices]


class Simulation:
    """Draws samples, picks the classifier with the fewest training errors on each, and scores every bound.

    A seed gives the same samples whichever bounds are scored, and however the samples are shared among calls.
    """

    def __init__(self, world: World, train_size: int, test_size: int, scores: Sequence[Score], seed: int) -> None:
        self.world = world
        self.train_size = train_size
        self.test_size = test_size
        self.scores = scores
        self.trials = 0
        self.chosen_gaps = Gaps(train_size, world.risks[0])
        self.fixed_gaps = Gaps(train_size, world.risks[0])
        #: Those of the chosen classifier's gaps that broke the first bound's limit.
        self.breaking_gaps = Gaps(train_size, world.risks[0])
        #: The training errors of every watched classifier on the latest sample, and the index of the chosen one.
        self.latest: tuple[Ints, int] | None = None
        self._risks = world.risks
        self._distinct_risks, self._risk_indices = np.unique(self._risks, return_inverse=True)
        self._times_chosen = np.zeros(self._risks.size, dtype=np.int64)
        self._chosen_errors = 0
        self._train_random, self._test_random = np.random.default_rng(seed).spawn(2)
        self._waiting = Samples(np.zeros((0, 0), dtype=np.int64), None)

    @property
    def mean_train_error(self) -> float:
        """The chosen classifier's mean training error."""
        return self._chosen_errors / (self.trials * self.train_size)

    @property
    def mean_risk(self) -> float:
        """The chosen classifier's mean true risk."""
        return float(self._times_chosen @ self._risks) / self.trials

    def run_to(self, trials: int, progress: Progress = no_progress) -> None:
        """Draw samples until there have been `trials` in all. If `progress` raises, the totals so far stay valid."""
        while self.trials < trials:
            progress(self.trials, trials)
            if not len(self._waiting):
                self._waiting = self._draw_block(trials - self.trials)
            samples = self._waiting[: trials - self.trials]
            counts = np.flatnonzero(np.bincount(samples.train_errors.ravel()))
            for score in self.scores:
                score.prepare(counts, lambda: progress(self.trials, trials))
            self._add(samples)
            self._waiting = self._waiting[len(samples) :]

    def _draw_block(self, wanted: int) -> Samples:
        """Return the next samples. A whole block is drawn where its size would change what a seed gives."""
        count = min(max(1, _BLOCK_NUMBERS // self.world.width), _MOST_BLOCK_SAMPLES)
        if self.world.draws_in_order:
            count = min(count, wanted)
        train_errors = self.world.training_errors(self._train_random, self.train_size, count)
        if not any(score.on_test_set for score in self.scores):
            return Samples(train_errors, None)
        return Samples(train_errors, self.world.test_errors(self._test_random, self.test_size, count))

    def _add(self, samples: Samples) -> None:
        """Choose the best classifier on each sample, and add the samples to the totals and to each score."""
        errors, rows = samples.train_errors, np.arange(len(samples))
        # Ties go to the worst classifier, so that the choice never profits from knowing the truth.
        chosen = (errors - self._risks / 2).argmin(axis=1)
        chosen_errors, chosen_risks = errors[rows, chosen], self._risks[chosen]
        on_risk = on_test = Cases.of(errors, self._risk_indices, self._distinct_risks)
        if samples.test_errors is not None:
            on_test = Cases.of(errors, samples.test_errors, np.arange(self.test_size + 1) / self.test_size)
        for score in self.scores:
            cases = on_test if score.on_test_set else on_risk
            broken = score.add(cases, cases.indices[rows, chosen])
            if score is self.scores[0]:
                self.breaking_gaps.add(chosen_risks[broken], chosen_errors[broken])
        self.chosen_gaps.add(chosen_risks, chosen_errors)
        self.fixed_gaps.add(self._risks[:1], errors[:, 0])
        np.add.at(self._times_chosen, chosen, 1)
        self._chosen_errors += int(chosen_errors.sum())
        self.trials += len(errors)
        self.latest = errors[-1].copy(), int(chosen[-1])
