"""The counted h: its accuracy on classes whose VC dimension is known, and what it adds to the time of `measure`."""

from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np

import vcexplore
from vcexplore.base.types import Bools, Floats
from vcexplore.learning.experiments.memorising import Counting
from vcexplore.learning.learners.learner import Learner

from ..measuring import Row, scales, seconds

# The numbers of trials were chosen on seed 0.
_FIRST_SEED = 5000


class Intervals(Learner):
    """The first few runs of positive labels along the input. Its VC dimension is twice their number."""

    def __init__(self, count: int) -> None:
        self.count, self.name = count, f"{count} intervals"

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        order = np.argsort(points[:, 0])
        ordered, answers = labels[:, order], np.empty_like(labels)
        runs_begun = np.cumsum(np.diff(ordered.astype(int), prepend=0) == 1, axis=1)
        answers[:, order] = ordered & (runs_begun <= self.count)
        return answers


def accuracy(seeds: int = 100) -> Iterator[Row]:
    """No learner here has a proved h, which would cut off the estimates that are too high."""
    plane = "sklearn.linear_model.LogisticRegression"
    classes: list[tuple[str, object, str | None, int, int]] = [
        *((f"{count} intervals", Intervals(count), None, 1, 2 * count) for count in (1, 2, 4, 12, 50)),
        *((f"half-spaces on {inputs} inputs", plane, "C=1e6", inputs, inputs + 1) for inputs in (2, 19, 99)),
    ]
    for name, model, param, inputs, vc_dim in classes:
        measure = partial(vcexplore.measure, model=model, param=param, inputs=inputs, jobs=1)
        results = [measure(seed=_FIRST_SEED + number) for number in range(seeds)]
        estimates = [result.fits[result.reading] for result in results]
        found, low, high = np.array([(fit.vc_dim, fit.low, fit.high) for fit in estimates], dtype=float).T / vc_dim
        near, covered = np.mean(np.abs(found - 1) <= 0.05), np.mean((low <= 1) & (high >= 1))
        result = f"{near:.1%} within 5%, {covered:.1%} covered, mean error {found.mean() - 1:+.1%}"
        yield f"`measure`, {name}, {seeds} seeds", result, "≥ 90%, ≥ 93%", near >= 0.9 and covered >= 0.93


def cost() -> Iterator[Row]:
    for model, inputs in (("interval", 1), ("stump", 20), ("least-squares", 30), ("logistic", 7), ("logistic", 40)):
        measure = partial(vcexplore.measure, model=model, inputs=inputs, seed=_FIRST_SEED)
        counting, not_counting = seconds(measure, mock.patch.object(Counting, "count", _skip)(measure), repeats=3)
        yield scales(f"`measure`, {model}, D = {inputs}, against the runs alone", counting, not_counting, 1.5)


def _skip(*arguments: object) -> None:
    pass
