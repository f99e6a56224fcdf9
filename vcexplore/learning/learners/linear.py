"""Least squares and ridge regression on labels ±1, classifying by the sign."""

import math
from typing import Any

import numpy as np

from vcexplore.base.types import Bools, Floats
from vcexplore.learning.learners.learner import Learner

# Directions with less than this share of the largest variance are rounding noise.
_RANK_CUT = 1e-12
# Keeps a training set that does not span the inputs solvable, at its least-norm solution.
_JITTER = 1e-11
# A fit this near to 0 is a tie, which goes to the negative class on every machine.
_TIE = 1e-8
# On inputs of size 1 this leaves no weight at all, and it cannot overflow.
_MOST_ALPHA = 1e100
# The most products of pairs of inputs, over all the points, that are held at once: 32 MB.
_MOST_PRODUCTS = 4_000_000


class LeastSquares(Learner):
    """The linear learner that minimises Σ(w·x + b − y)² + α|w|²."""

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha
        self.name = f"ridge alpha={alpha!r}" if alpha else "least-squares"

    def vc_dim(self, inputs: int) -> int:
        return inputs + 1

    def model_for(self, classes: np.ndarray) -> Any:
        from sklearn.linear_model import LinearRegression, Ridge
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        # The scales do not change a least-squares fit, but equal ones keep it accurate.
        return Ridge(self.alpha) if self.alpha else make_pipeline(StandardScaler(), LinearRegression())

    def predictions(self, points: Floats, labels: Bools, trained: Bools | None, seed: int) -> Bools:
        targets = np.where(labels, 1.0, -1.0)
        seen = len(points) if trained is None else int(trained[0].sum())
        # Where the solution is unique it does not depend on the inputs' scales, and equal scales are safest.
        scale_free = not self.alpha and (trained is None or seen > points.shape[1])
        centred, unit = _centre_points(points, by_column=scale_free)
        alpha = min(self.alpha / unit / unit, _MOST_ALPHA)
        if scale_free:
            spreads = np.sqrt(np.einsum("ij,ij->j", centred, centred))
            centred /= np.where(spreads > 0, spreads, np.inf)
        scores, variances = _principal_scores(centred)
        if trained is None:
            fitted = (targets @ scores / (variances + alpha)) @ scores.T + targets.mean(axis=1, keepdims=True)
        elif scale_free:
            fitted = _fit_subsets(scores / np.sqrt(variances), targets, trained, _JITTER)
        else:
            fitted = _fit_subsets(scores, targets, trained, alpha + _JITTER * variances.max(initial=0.0))
        return np.asarray(fitted > _TIE)


def _centre_points(points: Floats, by_column: bool) -> tuple[Floats, float]:
    """Return the centred points and their unit, which is near their size so that squares of 1e±200 stay in range.

    Each column has its own unit, or all share the one that is given back. Units are powers of 2, which round nothing.
    """
    varying = points.max(axis=0) > points.min(axis=0)
    kept = np.where(varying, points, 0.0)
    sizes = np.abs(kept).max(axis=0)
    exponents = np.frexp(sizes if by_column else sizes.max())[1] - 1
    scaled = np.ldexp(kept, -exponents)
    return scaled - scaled.mean(axis=0), 1.0 if by_column else math.ldexp(1.0, int(exponents))


def _principal_scores(centred: Floats) -> tuple[Floats, Floats]:
    """Return the points on their principal axes, which changes no length, and each axis's sum of squares."""
    tall = centred.shape[0] > centred.shape[1]
    variances, axes = np.linalg.eigh(centred.T @ centred if tall else centred @ centred.T)
    kept = variances > _RANK_CUT * variances[-1]
    variances, axes = variances[kept], axes[:, kept]
    return centred @ axes if tall else axes * np.sqrt(variances), variances


def _fit_subsets(scores: Floats, targets: Floats, trained: Bools, penalty: float) -> Floats:
    """Fit ridge regression to the points that each row of `trained` marks, and return its values at all points."""
    design = np.hstack([scores, np.ones((len(scores), 1))])
    width = design.shape[1]
    fitted = np.empty(targets.shape)
    step = max(1, 2_000_000 // width**2)
    for start in range(0, len(targets), step):
        weights = trained[start : start + step].astype(np.float64)
        grams = _gram_matrices(design, weights) + np.diag([penalty] * (width - 1) + [0.0])
        moments = (weights * targets[start : start + step]) @ design
        fitted[start : start + step] = np.linalg.solve(grams, moments[:, :, None])[:, :, 0] @ design.T
    return fitted


def _gram_matrices(design: Floats, weights: Floats) -> Floats:
    """Return XᵀX of the points that each row of `weights` marks: in one product for a small pool, or else in turn."""
    points, width = design.shape
    if points * width**2 > _MOST_PRODUCTS:
        return np.array([part.T @ part for part in (design[row > 0] for row in weights)])
    products = (design[:, :, None] * design[:, None, :]).reshape(points, -1)
    return (weights @ products).reshape(-1, width, width)
