"""The effective VC dimension: fit each curve to measured deviations, and say how far to trust it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.core import curves
from vcexplore.core.measurements import Measurements
from vcexplore.core.search import first_true_near
from vcexplore.core.types import Bools, Floats, Ints, Progress, no_progress

Status = Literal["ok", "drifting", "saturated"]

SATURATED_MEAN = 0.95
LINEAR_MOST_MEAN = 0.5
MOST_DRIFT = 0.3
CONFIDENCE = 0.95
RESAMPLES = 2000

# Candidate dimensions above a curve's floor, 4% apart; a parabola through the best three refines them.
_LOG_GRID = np.linspace(math.log(1e-3), math.log(4e9), 726)
_SIZES_PER_BLOCK = 1000
# Leaving sizes out of the envelope only lowers a lower limit.
_MOST_ENVELOPE_SIZES = 48


@dataclass(frozen=True)
class CurveFit:
    """A dimension and its 95% bootstrap interval. Each is None where the data give none."""

    vc_dim: float | None = None
    low: float | None = None
    high: float | None = None


class Fit(NamedTuple):
    status: Status
    fits: dict[str, CurveFit]
    #: The slope of ln(h from each size alone) on ln l.
    drift: float | None
    #: The sizes that the linear curve was fitted on.
    used: Bools


class _Problem(NamedTuple):
    """Weighted least squares for h in `curve(l, h)`, with h above `floor`."""

    curve: Callable[[Ints, Floats], Floats]
    weights: Floats
    floor: float

    def scores(self, sizes: Ints, means: Floats, part: slice, log_grid: Floats) -> Floats:
        """The loss, up to a constant, of each row of means at each point of the grid."""
        shapes = self.curve(sizes[part, None], self.floor + np.exp(log_grid))
        weights = self.weights[part]
        scores: Floats = weights @ shapes**2 - 2 * (means * weights) @ shapes
        return scores


def fit_dimension(data: Measurements, scale: float, seed: int, progress: Progress = no_progress) -> Fit:
    unsaturated = data.means < SATURATED_MEAN
    low_means = data.means <= LINEAR_MOST_MEAN
    used = low_means if low_means.any() else unsaturated
    has_spread = bool((np.nan_to_num(data.standard_errors()) > 0).any())
    rng = np.random.default_rng(seed) if has_spread else None
    envelope = _least_dimension(data, rng)
    if not unsaturated.any():
        return Fit("saturated", {"linear": CurveFit(), "vll": CurveFit(), "envelope": envelope}, None, used)
    problems = {
        "linear": _Problem(curves.linear, np.where(used, data.sizes, 0.0), curves.LINEAR_OFFSET),
        "vll": _Problem(lambda size, vc_dim: scale * curves.vll(size, vc_dim), np.ones(used.size), 0.0),
    }
    fits = _least_squares(data, problems, rng, progress) | {"envelope": envelope}
    # One size shows no slope, so the larger means have to serve.
    compared = used if used.sum() > 1 else unsaturated
    drift = _drift(data.sizes[compared], data.means[compared])
    return Fit("drifting" if drift is not None and abs(drift) > MOST_DRIFT else "ok", fits, drift, used)


def calibrated_scale(data: Measurements, known_vc_dim: float) -> float:
    """The s for which s·Φ(l/h) best fits a learner whose h is known."""
    shape = curves.vll(data.sizes, known_vc_dim)
    return float(shape @ data.means / (shape @ shape))


def _least_squares(
    data: Measurements, problems: dict[str, _Problem], rng: np.random.Generator | None, progress: Progress
) -> dict[str, CurveFit]:
    """Row 0 of each score matrix is the data itself, and the others are its resamples."""
    count = data.sizes.size
    parts = [slice(start, start + _SIZES_PER_BLOCK) for start in range(0, count, _SIZES_PER_BLOCK)]
    grid = _LOG_GRID[: _LOG_GRID.searchsorted(math.log(2 * data.sizes[-1])) + 1]
    scores = {name: np.zeros((1 if rng is None else 1 + RESAMPLES, grid.size)) for name in problems}
    for done, part in enumerate(parts):
        progress(done, len(parts))
        means = data.means[None, part]
        if rng is not None:
            means = np.vstack([means, means + data.resampled_noise(part, RESAMPLES, rng)])
        for name, problem in problems.items():
            scores[name] += problem.scores(data.sizes, means, part, grid)

    fits = {}
    errors = np.nan_to_num(data.standard_errors())
    for name, problem in problems.items():
        found = _minima(scores[name], grid)
        fine = found[0] + (grid[1] - grid[0]) * np.linspace(-1, 1, 41)
        fine_scores = np.sum([problem.scores(data.sizes, data.means[None, at], at, fine) for at in parts], 0)
        estimate = problem.floor + math.exp(_minima(fine_scores, fine)[0])
        fits[name] = CurveFit(estimate)
        if (errors * problem.weights).any():
            low, high = problem.floor + np.exp(np.quantile(found[1:], _interval_ends()))
            fits[name] = CurveFit(estimate, min(estimate, float(low)), max(estimate, float(high)))
    return fits


def _interval_ends() -> tuple[float, float]:
    return (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2


def _minima(scores: Floats, grid: Floats) -> Floats:
    best = scores.argmin(axis=1).clip(1, grid.size - 2)
    before, at, after = (scores[np.arange(best.size), best + step] for step in (-1, 0, 1))
    bend = before - 2 * at + after
    shift = np.divide(before - after, 2 * bend, out=np.sign(before - after), where=bend > 0)
    minima: Floats = grid[best] + shift.clip(-1, 1) * (grid[1] - grid[0])
    return minima


def _least_dimension(data: Measurements, rng: np.random.Generator | None) -> CurveFit:
    """The least whole h whose envelope lies above every mean."""
    chosen = np.unique(np.linspace(0, data.sizes.size - 1, _MOST_ENVELOPE_SIZES).round().astype(np.int64))
    sizes = data.sizes[chosen].tolist()

    @cache
    def ceiling(vc_dim: int) -> Floats:
        return np.array([curves.envelope(size, vc_dim) + 1e-12 for size in sizes])

    def least(means: Floats, share: float) -> int:
        return first_true_near(lambda h: float((means <= ceiling(h)).all(axis=1).mean()) >= share, 0, 2 * sizes[-1])

    means = data.means[None, chosen]
    estimate = least(means, 1.0)
    if rng is None:
        return CurveFit(estimate)
    noise = np.hstack([data.resampled_noise(slice(at, at + 1), RESAMPLES, rng) for at in chosen])
    low, high = (least(np.minimum(1.0, means + noise), share) for share in _interval_ends())
    return CurveFit(estimate, min(estimate, low), max(estimate, high))


def _drift(sizes: Ints, means: Floats) -> float | None:
    positive = means > 0
    if positive.sum() < 2:
        return None
    log_sizes = np.log(sizes[positive])
    log_sizes -= log_sizes.mean()
    log_dimensions = np.log(curves.linear_inverse(sizes[positive], means[positive]))
    return float(log_sizes @ log_dimensions / (log_sizes @ log_sizes))
