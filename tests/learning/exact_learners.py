"""Training functions that fit every labeling that their class holds, and the growth functions of those classes."""

import math

import numpy as np
from scipy.optimize import nnls


def intervals(X, y, count=1):
    """The first `count` runs of positive points."""
    order = np.argsort(X[:, 0])
    cuts = X[order, 0][np.diff(y[order].astype(int), prepend=0) != 0][: 2 * count]
    return lambda new: np.searchsorted(cuts, new[:, 0], side="right") % 2


def half_space(X, y):
    """The shortest w with y·(w·x + b) ≥ 1, by Lawson and Hanson's least-distance programming."""
    signed = np.column_stack([X, np.ones(len(X))]) * (2.0 * y - 1)[:, None]
    system = np.vstack([signed.T, np.ones(len(X))])
    weights = signed.T @ nnls(system, np.eye(len(system))[-1], maxiter=10_000)[0]
    return lambda new: (new @ weights[:-1] + weights[-1] > 0).astype(int)


def labelings_by_intervals(points, count):
    return sum(math.comb(points, cuts) for cuts in range(2 * count + 1))


def labelings_by_half_spaces(points, inputs):
    """Cover 1965."""
    return 2 * sum(math.comb(points - 1, size) for size in range(inputs + 1))
