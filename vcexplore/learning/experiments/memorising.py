"""The experiment behind the counted h: give m points labels by a fair coin, train, and see whether all are fitted."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import LearnerError
from vcexplore.base.types import Bools, Progress
from vcexplore.core.effective.counted import STAGES, Batch, Stage, Tally, Trials, add_up, half_fitted_size
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.learning.experiments.exactness import TRIALS_PER_BATCH, decide_exactness, run_exactness_batch
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.switching import LEAST_RUNS, PILOT_RUNS, Task
from vcexplore.learning.experiments.workers import Run

# The counted h has a relative standard error of about 0.9/√(h·trials), which this keeps near 2%.
TRIALS_TIMES_DIMENSION, LEAST_TRIALS, MOST_TRIALS = 2400, 32, 448
# Each block of trials gives the first six points each of their labelings once.
_BALANCED_POINTS = 6
_BLOCK = 2**_BALANCED_POINTS
# A learner that fits the opposite of each of at least so many labelings in the first block is taken to be symmetric.
_LEAST_OPPOSITES = 20
_FIRST_POINTS = 16
_CHECKING_BATCHES, _MOST_CHECKS = 4, 3
# Nearly any learner fits every labeling of two points, which would tell nothing.
_LEAST_POINTS = 3
_LEAST_EXACTNESS_POINTS = 16
# Keep these draws apart from those of every other experiment.
_TRIAL_STREAM, _BLOCK_STREAM = 7002, 7003


class Bracket(NamedTuple):
    """Two numbers of points, between which the learner stops memorising random labels."""

    memorised: int
    #: None if it memorised the most that were tried.
    too_many: int | None


def run_batch(experiments: Sequence[Experiment], job: tuple[int, Batch, bool]) -> tuple[Batch, Tally]:
    """Run one batch of trials. The job is the experiment's index, the batch, and whether the learner is symmetric."""
    index, batch, symmetric = job
    experiment = experiments[index]
    if batch.stage == "exactness":
        return batch, run_exactness_batch(experiment, batch.points, batch.number)
    stage = STAGES.index(batch.stage)
    block, first = divmod(batch.number * TRIALS_PER_BATCH, _BLOCK)
    patterns = experiment.rng(batch.points, block, _BLOCK_STREAM, stage).permutation(_BLOCK)
    rng = experiment.rng(batch.points, batch.number, _TRIAL_STREAM, stage)
    own_patterns = patterns[first : first + TRIALS_PER_BATCH].tolist()
    return batch, add_up(_run_trial(experiment, batch, pattern, symmetric, rng) for pattern in own_patterns)


def _run_trial(experiment: Experiment, batch: Batch, pattern: int, symmetric: bool, rng: np.random.Generator) -> Tally:
    """Train on fresh points with random labels; and for the count, on the opposite labels if those were fitted.

    A `symmetric` learner is taken to fit the opposite labels too, which saves that training.
    """
    checkpoint()
    inputs, _labels = experiment.source.draw(batch.points, rng)
    labels, seed = _draw_labels(inputs, pattern, rng), int(rng.integers(2**31))

    def fits(wanted: Bools) -> bool:
        answers = experiment.predictions(inputs, wanted[None], None, seed, f"{batch.points:,} examples")
        return np.array_equal(answers[0], wanted)

    try:
        fitted = fits(labels)
        return Tally(1, int(fitted), int(fitted and batch.stage == "count" and (symmetric or fits(~labels))))
    except LearnerError:
        return Tally(trials=1, failed=1)


def _draw_labels(inputs: Any, pattern: int, rng: np.random.Generator) -> Bools:
    """Return random labels, of which the points that are lowest in the first input take theirs from `pattern`.

    Every labeling is still equally likely in each trial. Balancing the patterns only lessens the variance of the
    share (Hoeffding, 1956), so its interval stays valid; and it helps most where h is small and the noise is worst.
    """
    labels = rng.random(len(inputs)) < 0.5
    # A vectoriser gets a series of texts, which has no columns.
    first_input = np.asarray(inputs if inputs.ndim == 1 else getattr(inputs, "iloc", inputs)[:, 0])
    is_numeric = first_input.dtype.kind in "biuf"
    order = np.argsort(first_input, kind="stable") if is_numeric else np.arange(len(inputs))
    lowest = order[:_BALANCED_POINTS]
    labels[lowest] = pattern >> np.arange(lowest.size) & 1
    return labels


@dataclass
class Counting:
    """Chooses and runs the trials of one learner. Every choice follows from its trials, so resuming changes none."""

    #: Its workers share a list of experiments, in which this one has the `index`.
    run: Run
    index: int
    record: Callable[[Batch, Tally], None]
    progress: Progress
    trials: Trials

    def find_bracket(self, most_points: int) -> Bracket:
        """Double the number of points until most of a few trials fail to fit their labels."""
        memorised, points = 1, min(_FIRST_POINTS, most_points)
        while points > memorised:
            if not _needs_more_points(self._run_batches("search", points, range(1))):
                return Bracket(memorised, points)
            memorised, points = points, min(2 * points, most_points)
        return Bracket(memorised, None)

    def count(self, bracket: Bracket, most_points: int, runs: int | None = None, unlimited: bool = False) -> None:
        """Find the number of points at which half the labelings are fitted, and run most of the trials there.

        If the user asked for a number of `runs`, the trials grow or shrink with it. A learner whose capacity seems
        `unlimited` gets few trials and no test of exactness, since its count cannot be the estimate.
        """
        memorised, too_many = bracket
        if too_many is None:
            self._run_batches("limit", memorised, range(1))
            return
        points = self._refine_points(self._bisect(memorised, too_many), too_many)
        if points is None:
            return
        # On hardly more points than it can memorise, any learner would give its answers back.
        tested_on = min(max(4 * points, _LEAST_EXACTNESS_POINTS), most_points)
        exact = (
            not unlimited
            and tested_on >= 2 * points
            and decide_exactness(lambda batch: self._run_batches("exactness", tested_on, batch))
        )
        batches = range((LEAST_TRIALS if unlimited else _plan_trials(points, exact, runs)) // TRIALS_PER_BATCH)
        first = self._run_batches("count", points, batches[: _BLOCK // TRIALS_PER_BATCH])
        self._run_batches("count", points, batches, symmetric=first.fitted_both == first.fitted >= _LEAST_OPPOSITES)

    def _bisect(self, low: int, high: int) -> int:
        """Return a rough number of points at which half the trials succeed. The share falls over about √m points."""
        while high - low > math.sqrt(high):
            middle = (low + high) // 2
            too_few = _needs_more_points(self._run_batches("search", middle, range(1)))
            low, high = (middle, high) if too_few else (low, middle)
        return (low + high + 1) // 2

    def _refine_points(self, points: int, most_points: int) -> int | None:
        """Return a better number of points, from more trials. None if the learner cannot train on so few."""
        for _ in range(_MOST_CHECKS):
            tally = self._run_batches("search", points, range(_CHECKING_BATCHES))
            if tally.failed:
                return None
            share = (tally.fitted + 0.5) / (tally.trials + 1)
            points = min(max(_LEAST_POINTS, half_fitted_size(points, share)), most_points)
            if 0.2 < share < 0.8:
                break
        return points

    def _run_batches(self, stage: Stage, points: int, numbers: range, symmetric: bool = False) -> Tally:
        """Return the tally of those batches, after running the ones that are missing."""
        batches = [Batch(stage, points, number) for number in numbers]
        missing = [(self.index, batch, symmetric) for batch in batches if batch not in self.trials]
        self.progress(0, 0)
        with closing(self.run(run_batch, missing)) as answers:
            for done, (batch, tally) in enumerate(answers, start=1):
                self.trials[batch] = tally
                self.record(batch, tally)
                # Only the last stage knows how much work is left.
                self.progress(*((done, len(missing)) if stage == "count" else (0, 0)))
        return add_up(self.trials[batch] for batch in batches)


def _needs_more_points(tally: Tally) -> bool:
    """Return whether at least half the trials fitted their labels. An error is taken to mean too few points, too."""
    return bool(tally.failed) or 2 * tally.fitted >= tally.trials


def bracket_memorised_size(deviations: Mapping[Task, float]) -> Bracket:
    """Return the bracket that the first label-switching runs give."""
    perfect: dict[int, list[bool]] = {}
    for (size, number), deviation in deviations.items():
        if number < PILOT_RUNS:
            perfect.setdefault(2 * size, []).append(deviation == 1)
    memorised = max((points for points, runs in perfect.items() if 2 * sum(runs) > len(runs)), default=1)
    return Bracket(memorised, min((points for points in perfect if points > memorised), default=None))


def _plan_trials(points: int, exact: bool, runs: int | None) -> int:
    """Return how many trials to run. Where the count is not the estimate, one block is enough."""
    usual = min(TRIALS_TIMES_DIMENSION / (points / 2), MOST_TRIALS if exact else _BLOCK)
    wanted = max(LEAST_TRIALS, usual * (runs or LEAST_RUNS) / LEAST_RUNS)
    step = _BLOCK if wanted > _BLOCK else TRIALS_PER_BATCH
    return step * math.ceil(wanted / step)
