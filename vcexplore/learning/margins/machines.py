"""Kernel machines with squared slack, one against the rest, and their scores R²|w|²."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.learning.margins.ball import squared_radius
from vcexplore.learning.margins.kernels import Kernel
from vcexplore.machine.parallel import on_cores

#: Squared slack is a hard margin with this share of R² added to the kernel's diagonal.
SLACK = 0.01

# Far above any multiplier that the added diagonal allows, so the margin is hard.
_HARD = 1e9
_ROWS_PER_STEP = 1024
# Below this share of the points' squared length, a radius is too near the rounding noise.
_COINCIDENT = 1e-11


class _Machine(NamedTuple):
    column: int
    coefficients: Floats
    bias: float


@dataclass(frozen=True)
class Machines:
    """Fitted kernel machines: one for two classes, and otherwise one for each class."""

    kernel: Kernel
    #: Taken off every point before the kernel sees it.
    origin: Floats
    points: Floats
    #: points × machines.
    coefficients: Floats
    biases: Floats
    squared_radius: float
    #: |w|² of each machine, with its slack. Infinite where the points coincide and so have no margin.
    squared_norms: Floats

    def outputs(self, points: Floats) -> Floats:
        """Return each machine's decision value at each point, as points × machines."""
        support = self.coefficients.any(axis=1)
        outputs = np.tile(self.biases, (len(points), 1))
        for start in range(0, len(points) if support.any() else 0, _ROWS_PER_STEP):
            rows = slice(start, start + _ROWS_PER_STEP)
            matrix = self.kernel.matrix(points[rows] - self.origin, self.points[support])
            outputs[rows] += matrix @ self.coefficients[support]
        return outputs


def signs(classes: Ints, class_count: int) -> Floats:
    """Return the targets, as points × machines: +1 for the class that each machine stands for, and −1 for the rest."""
    return np.where(classes[:, None] == (np.arange(class_count) if class_count > 2 else [1]), 1.0, -1.0)


def predict_classes(outputs: Floats) -> Ints:
    """Return the index of the predicted class for each row of decision values."""
    return np.asarray(outputs.argmax(axis=1) if outputs.shape[1] > 1 else outputs[:, 0] > 0, dtype=np.int64)


def train(kernel: Kernel, points: Floats, targets: Floats, jobs: int | None, pause: Callable[[], None]) -> Machines:
    """Fit one machine to each column of `targets`.

    `pause` is called now and then, and may raise to stop the work.
    """
    from sklearn import config_context
    from sklearn.svm import SVC

    origin = points.mean(axis=0) * kernel.ignores_origin
    points = points - origin
    matrix = kernel.matrix(points, points)
    longest = float(matrix.diagonal().max())
    # The solver keeps the kernel in single precision, so it gets one that is centred and of radius 1.
    means = matrix.mean(axis=0)
    matrix -= means
    matrix -= (means - means.mean())[:, None]
    radius = squared_radius(matrix, pause)
    if radius <= _COINCIDENT * longest:
        return Machines(
            kernel,
            origin,
            points,
            np.zeros(targets.shape),
            targets.mean(axis=0),
            0.0,
            np.full(targets.shape[1], np.inf),
        )
    matrix /= radius
    matrix[np.diag_indices_from(matrix)] += SLACK

    def solve(column: int) -> _Machine:
        wanted, coefficients = targets[:, column], np.zeros(len(points))
        if np.ptp(wanted) == 0:
            return _Machine(column, coefficients, float(wanted[0]))
        with config_context(assume_finite=True):
            solver = SVC(C=_HARD, kernel="precomputed", tol=1e-4).fit(matrix, wanted)
        coefficients[solver.support_] = solver.dual_coef_[0] / radius
        return _Machine(column, coefficients, float(solver.intercept_[0] - means @ coefficients))

    coefficients, biases = np.zeros(targets.shape), np.zeros(targets.shape[1])
    with closing(on_cores(solve, range(targets.shape[1]), jobs, threads=True)) as machines:
        for machine in machines:
            coefficients[:, machine.column], biases[machine.column] = machine.coefficients, machine.bias
            pause()
    # At a hard margin, |w|² is the sum of the multipliers.
    return Machines(kernel, origin, points, coefficients, biases, radius, np.abs(coefficients).sum(axis=0))


def fold_numbers(classes: Ints, folds: int, seed: int) -> Ints:
    """Return a fold for each point, with every class spread evenly over the folds."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    numbers = np.empty(len(classes), dtype=np.int64)
    numbers[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % folds
    return numbers
