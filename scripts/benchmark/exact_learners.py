"""Learners that fit every labeling that their class holds, and for which vcexplore knows no VC dimension."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import nnls

from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.learning.learners.learner import Learner


class Intervals(Learner):
    """The first few runs of positive labels along the input. Its VC dimension is twice their number."""

    def __init__(self, count: int) -> None:
        self.count, self.name = count, f"{count} intervals"

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        order = np.argsort(points[:, 0])
        ordered, answers = labels[:, order], np.empty_like(labels)
        if trained is not None:
            # A point that is not trained on takes the label of the last one before it that is.
            last = np.maximum.accumulate(np.where(trained[:, order], np.arange(len(order)), -1), axis=1)
            ordered = np.take_along_axis(ordered, last, axis=1) & (last >= 0)
        runs_begun = np.cumsum(np.diff(ordered.astype(int), prepend=0) == 1, axis=1)
        answers[:, order] = ordered & (runs_begun <= self.count)
        return answers


def half_space(points: Floats, labels: Ints) -> Callable[[Floats], Ints]:
    """Return the plane of least norm that separates the labels with margin 1, if there is one (Lawson and Hanson)."""
    signed = np.column_stack([points, np.ones(len(points))]) * (2.0 * labels - 1)[:, None]
    system = np.vstack([signed.T, np.ones(len(points))])
    weights = signed.T @ nnls(system, np.eye(len(system))[-1], maxiter=100_000)[0]
    return lambda new: (new @ weights[:-1] + weights[-1] > 0).astype(np.int64)
