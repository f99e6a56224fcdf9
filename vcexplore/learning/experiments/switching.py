"""The paper's experiment: switch half the labels, train, and see how far the two halves' errors part."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import LearnerError
from vcexplore.base.types import FIRST_SIZE, Progress
from vcexplore.core.effective.curves import linear_inverse
from vcexplore.core.effective.measurements import Measurements
from vcexplore.learning.experiments.examples import Experiment
from vcexplore.learning.experiments.workers import Run

PILOT_RUNS = 5
PILOT_GOAL = 0.3
MAIN_SIZES = 8
# h's relative standard error is about 1/√(h·runs), so a small h needs more runs than the usual 20.
LEAST_RUNS, MOST_RUNS, RUNS_TIMES_DIMENSION = 20, 60, 800
# Where the counted h is the estimate, the runs only stand beside it, and these are enough.
RUNS_BESIDE_COUNT = 6
# A mean that follows the theory about halves when l grows fourfold.
_STALLED = 0.8
# A learner that fails at every size up to this one is taken as broken.
_LARGEST_FIRST_SIZE = 256

#: (half size l, run number)
Task = tuple[int, int]


def run_once(experiment: Experiment, task: Task) -> tuple[Task, float]:
    """Run the experiment once, and return the task and its deviation.

    The deviation is the error on the switched half minus that on the other, which is 1 − 2·(training error).
    """
    size = task[0]
    rng = experiment.rng(*task)
    points, labels = experiment.source.draw(2 * size, rng)
    switched_labels = labels ^ (rng.permutation(2 * size) < size)
    where = f"l = {size:,} ({2 * size:,} examples)"
    predicted = experiment.predictions(points, switched_labels[None], None, int(rng.integers(2**31)), where)[0]
    return task, (size - int(np.count_nonzero(predicted != switched_labels))) / size


def run_job(experiments: Sequence[Experiment], job: tuple[int, Task]) -> tuple[int, Task, float]:
    """Call `run_once` on the experiment with the job's index, and return the index, the task and the deviation."""
    index, task = job
    return index, *run_once(experiments[index], task)


class _Pilot(NamedTuple):
    """The rough estimate of h from one learner's first few runs."""

    #: None if its mean never fell far enough.
    guess: float | None
    #: The largest size that it calls for.
    wanted: int


class Design(NamedTuple):
    """The sizes and the number of runs of the main experiment, as chosen from the pilot runs."""

    #: Empty if no learner's mean fell far enough.
    sizes: list[int]
    runs: int
    #: The largest size that was wanted, which may be more than the examples allow.
    wanted: int


@dataclass
class Protocol:
    """Chooses sizes and runs them, the same for each of one or more learners.

    It reads only its own runs, so resuming changes no choice.
    """

    #: Runs tasks on workers that hold the list of experiments.
    run: Run
    #: Gets the experiment's index, the task and the deviation.
    record: Callable[[int, Task, float], None]
    progress: Progress
    #: The runs of each experiment.
    deviations: list[dict[Task, float]]
    #: The tasks that were asked for, and that every experiment has finished.
    shared: set[Task] = field(default_factory=set)

    def measure(self, sizes: Sequence[int], runs: int) -> None:
        """Make `runs` runs of every experiment at each size, skipping those that are already done."""
        tasks = [(size, run) for run in range(runs) for size in sizes]
        missing = [(index, task) for task in tasks for index, own in enumerate(self.deviations) if task not in own]
        done = sum(map(len, self.deviations))
        total = done + len(missing)
        self.progress(done, total)
        with closing(self.run(run_job, missing)) as answers:
            for index, task, deviation in answers:
                self.deviations[index][task] = deviation
                self.record(index, task, deviation)
                done += 1
                self.progress(done, total)
        self.shared.update(tasks)

    def measurements(self, index: int, tasks: Iterable[Task]) -> Measurements:
        """Return the deviations of these tasks, for the experiment with that index."""
        sizes, deviations = zip(*((task[0], self.deviations[index][task]) for task in tasks), strict=True)
        return Measurements.from_rows(np.array(sizes), np.array(deviations))

    def first_size(self, largest: int) -> int:
        """Return the half size l to start from: the usual one, or a larger one if a learner fails on that.

        Some learners need more examples than the usual first size has: 25 nearest neighbours, for one.
        """
        size = min(FIRST_SIZE, largest)
        try:
            self.measure([size], 1)
        except LearnerError:
            while (size := 2 * size) <= min(largest, _LARGEST_FIRST_SIZE):
                self.progress(0, 0)
                with suppress(LearnerError):
                    list(self.run(run_job, [(index, (size, 0)) for index in range(len(self.deviations))]))
                    # At the first size that works, another draw may still fail.
                    return min(2 * size, largest)
            raise
        return size

    def search(self, least: int, largest: int, patience: int) -> Design:
        """Double l until every mean is low, and return sizes around the h that this suggests.

        From `patience` on, a mean that has stopped falling is not waited for.
        """
        pilot_sizes: list[int] = []
        pilots: list[_Pilot | None] = [None] * len(self.deviations)
        while not all(pilots):
            pilot_sizes.append(min(2 * pilot_sizes[-1], largest) if pilot_sizes else least)
            self.measure(pilot_sizes[-1:], PILOT_RUNS)
            pilots = [
                pilot or self._assess_pilot(index, pilot_sizes, largest, patience) for index, pilot in enumerate(pilots)
            ]
        wanted = max(pilot.wanted for pilot in pilots if pilot)
        if estimable := [pilot for pilot in pilots if pilot and pilot.guess]:
            guesses = sorted(pilot.guess or 0 for pilot in estimable)
            last = min(max(pilot.wanted for pilot in estimable), largest)
            first = min(max(FIRST_SIZE, 2 * guesses[0]), max(1.0, last / 4))
            if least > FIRST_SIZE:
                first, last = max(first, least), min(largest, max(last, 4 * least))
            main = _log_spaced_sizes(first, last) if len(pilots) == 1 else _root_two_sizes(first, last, largest)
            usual_runs = min(MOST_RUNS, max(LEAST_RUNS, math.ceil(RUNS_TIMES_DIMENSION / guesses[-1])))
            # The fit weighs a size by l alone, so the few runs of a pilot size would set the error of the whole.
            return Design(sorted({*main, *(size for size in pilot_sizes if size >= guesses[0])}), usual_runs, wanted)
        return Design([], 0, wanted)

    def _assess_pilot(self, index: int, sizes: list[int], largest: int, patience: int) -> _Pilot | None:
        """Return the pilot's first guess at h, or None if a larger size must be run."""
        means = [
            float(np.mean([self.deviations[index][size, run] for run in range(PILOT_RUNS)])) for size in sizes[-3:]
        ]
        size, mean = sizes[-1], means[-1]
        if mean >= PILOT_GOAL and size < largest:
            return _Pilot(None, size) if size >= patience and mean > _STALLED * means[0] else None
        if mean > 0.99:
            return _Pilot(None, 2 * size)
        guess = float(linear_inverse(size, mean))
        return _Pilot(guess, max(256, round(32 * guess)))


def _log_spaced_sizes(first: float, last: int) -> list[int]:
    """Return `MAIN_SIZES` sizes from `first` to `last`, evenly spaced on a log scale."""
    return [round(size) for size in np.geomspace(first, last, MAIN_SIZES).tolist()]


def _root_two_sizes(first: float, last: int, largest: int) -> list[int]:
    """Return sizes that are powers of √2, so that a sweep which gains a value can reuse its earlier runs."""
    lowest, highest = (math.ceil(2 * math.log2(size)) for size in (first, last))
    return [min(round(2 ** (rung / 2)), largest) for rung in range(lowest, highest + 1)]
