"""Test whether a learner is exact: trained on its own answers, it gives them back.

An exact learner finds a classifier that fits the labels whenever its class holds one, so counting what it fits counts
its class. Least squares is not exact: it can miss labels that a plane separates.
"""

from collections.abc import Callable

import numpy as np

from vcexplore.base.errors import LearnerError
from vcexplore.core.effective.counted import EXACT_SHARE, LEAST_EXACTNESS_TRIALS, Tally, add_up, shows_exact
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.learning.experiments.examples import Experiment

TRIALS_PER_BATCH = 4
# The test can stop after each of these numbers of batches.
_ROUNDS = (2, 6, 8, 11, 15, 25)
# A learner that misses now and then gets this many trials.
_MOST_TRIALS = 60
_FEWEST_SHOWN = 2
# Keeps these draws apart from those of every other experiment.
_STREAM = 7001


def is_exact(experiment: Experiment, points: int) -> bool:
    """Return whether the learner gives back its own answers on so many points, in at least 90% of the trials.

    Take about four times as many points as it can memorise, or more: on fewer, every learner passes. The test takes
    16 to 200 trainings as a rule, in this process. A learner that raises an error, or answers one class however few
    labels it is given, is not exact.
    """
    return decide_exactness(
        lambda batches: add_up(run_exactness_batch(experiment, points, number) for number in batches)
    )


def decide_exactness(tally_of: Callable[[range], Tally]) -> bool:
    """Return whether a learner is exact, asking `tally_of` for batches of trials until the answer is clear."""
    tally, done = Tally(), 0
    for batches in _ROUNDS:
        tally, done = add_up([tally, tally_of(range(done, batches))]), batches
        misses = tally.trials - tally.fitted
        mostly_constant = batches > _ROUNDS[0] and tally.trials < batches
        enough = tally.trials >= (_MOST_TRIALS if misses else LEAST_EXACTNESS_TRIALS)
        if enough or mostly_constant or misses > round((1 - EXACT_SHARE) * _MOST_TRIALS):
            break
    return shows_exact(tally)


def run_exactness_batch(experiment: Experiment, points: int, batch_number: int) -> Tally:
    """Run one batch of trials: train on random labels, then on the answers, and see whether they stay the same.

    Constant answers are left out, since any learner gives those back. A function that gives up on labels that it
    cannot fit has only such answers, so it is then first trained on fewer of the points.
    """
    rng = experiment.rng(points, batch_number, _STREAM)
    tally, shown = _run_trials(experiment, points, points, rng), points
    while not tally.trials and shown >= 2 * _FEWEST_SHOWN:
        shown //= 2
        tally = _run_trials(experiment, points, shown, rng)
    return tally


def _run_trials(experiment: Experiment, points: int, shown: int, rng: np.random.Generator) -> Tally:
    """Return the tally of a batch whose first training sees only `shown` of the points, and answers for all."""
    trained = None if shown == points else np.arange(points)[None] < shown
    where = f"{points:,} examples"
    tallies = [Tally()]
    for _ in range(TRIALS_PER_BATCH):
        checkpoint()
        inputs, _labels = experiment.source.draw(points, rng)
        labels, seed = rng.random((1, points)) < 0.5, int(rng.integers(2**31))
        try:
            answers = experiment.predictions(inputs, labels, trained, seed, where)
            if answers.any() and not answers.all():
                again = experiment.predictions(inputs, answers, None, seed, where)
                tallies.append(Tally(trials=1, fitted=int(np.array_equal(again, answers))))
        except LearnerError:
            tallies.append(Tally(trials=1, failed=1))
    return add_up(tallies)
