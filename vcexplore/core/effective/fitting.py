"""The effective VC dimension: fit each curve to measured deviations, and say how far to trust it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints, Progress, no_progress
from vcexplore.core.effective import curves
from vcexplore.core.effective.measurements import Measurements
from vcexplore.core.numerics.search import first_true_near

Status = Literal["ok", "drifting", "saturated"]

SATURATED_MEAN = 0.95
LINEAR_MOST_MEAN = 0.5
MOST_DRIFT = 0.3
CONFIDENCE = 0.95
RESAMPLES = 2000

# Candidate dimensions above a curve's floor, 4% apart; a parabola through the best three refines them.
_LOG_GRID = np.linspace(math.log(1e-3), math.log(4e9), 726)
_SIZES_PER_BLOCK = 1000
_NUDGE = 1e-6
# Leaving sizes out of the envelope only lowers a lower limit.
_MOST_ENVELOPE_SIZES = 48


@dataclass(frozen=True)
class CurveFit:
    """A dimension and its 95% interval. Each is None where the data give none."""

    vc_dim: float | None = None
    low: float | None = None
    high: float | None = None


class Fit(NamedTuple):
    """The dimension that each curve gives, and how far it can be trusted."""

    status: Status
    fits: dict[str, CurveFit]
    #: The slope of ln(h from each size alone) on ln l.
    drift: float | None
    drift_error: float | None
    #: The sizes that the linear curve was fitted on.
    used: Bools
    #: The least whole h whose envelope lies above every mean. No estimate is below it.
    least_vc_dim: int


class _Problem(NamedTuple):
    """Weighted least squares for h in `curve(l, h)`, with h above `floor`."""

    curve: Callable[[Ints, Floats], Floats]
    weights: Floats
    floor: float

    def scores(self, sizes: Ints, means: Floats, part: slice, log_grid: Floats) -> Floats:
        """Return the loss, up to a constant, of each row of means at each point of the grid."""
        shapes = self.curve(sizes[part, None], self.floor + np.exp(log_grid))
        weights = self.weights[part]
        # A column of ones adds the squares within the one product, which saves a pass over the large result.
        factors = np.column_stack([-2 * means * weights, np.ones(len(means))])
        scores: Floats = factors @ np.vstack([shapes, weights @ shapes**2])
        return scores


def fit_dimension(data: Measurements, scale: float, seed: int, progress: Progress = no_progress) -> Fit:
    """Fit the linear curve, `scale` times Φ, and the envelope to the measured deviations."""
    # A mean that dips below a larger size's saturated one shows noise, not the end of saturation.
    unsaturated = data.sizes > data.sizes[data.means >= SATURATED_MEAN].max(initial=0)
    low_means = unsaturated & (data.means <= LINEAR_MOST_MEAN)
    used = low_means if low_means.any() else unsaturated
    has_spread = bool((np.nan_to_num(data.standard_errors()) > 0).any())
    rng = np.random.default_rng(seed) if has_spread else None
    least, envelope = _least_dimension(data, rng)
    no_estimate = {"linear": CurveFit(), "vll": CurveFit(), "envelope": envelope}
    if unsaturated.sum() < _sizes_needed(unsaturated, low_means):
        return Fit("saturated", no_estimate, None, None, np.zeros_like(used), least)
    problems = {
        "linear": _Problem(curves.linear, np.where(used, data.sizes, 0.0), curves.LINEAR_OFFSET),
        "vll": _Problem(lambda size, vc_dim: scale * curves.vll(size, vc_dim), np.ones(used.size), 0.0),
    }
    fits = _least_squares(data, problems, rng, progress)
    fits["linear"] = _widen_for_curve_bias(fits["linear"])
    supported = {name: fit for name, fit in fits.items() if fit.vc_dim is not None and fit.vc_dim >= least}
    # One size shows no slope, so the larger means have to serve.
    drift, error = _fit_drift(data, used if used.sum() > 1 else unsaturated)
    if "linear" not in supported:
        return Fit("drifting", no_estimate, drift, error, np.zeros_like(used), least)
    status: Status = "drifting" if drift is not None and abs(drift) > MOST_DRIFT else "ok"
    return Fit(status, no_estimate | supported, drift, error, used, least)


def _sizes_needed(unsaturated: Bools, low_means: Bools) -> int:
    """Return how many unsaturated sizes a fit needs: one, and one more for each sign of memorising."""
    signs = (not unsaturated.all(), not low_means.any())
    return 1 + sum(signs)


def _widen_for_curve_bias(fit: CurveFit) -> CurveFit:
    """Widen the interval by the linear curve's own error, which the bootstrap cannot see."""
    if fit.vc_dim is None or fit.low is None or fit.high is None:
        return fit
    too_high, too_low = curves.linear_allowance(fit.vc_dim)
    return CurveFit(fit.vc_dim, max(0.0, fit.low - too_high), fit.high + too_low)


def calibrated_scale(data: Measurements, known_vc_dim: float) -> float:
    """Return the s for which s·Φ(l/h) best fits a learner whose h is known."""
    shape = curves.vll(data.sizes, known_vc_dim)
    return float(shape @ data.means / (shape @ shape))


def _least_squares(
    data: Measurements, problems: dict[str, _Problem], rng: np.random.Generator | None, progress: Progress
) -> dict[str, CurveFit]:
    """Return each problem's estimate of h, with a bootstrap interval if `rng` is given."""
    parts = [slice(start, start + _SIZES_PER_BLOCK) for start in range(0, data.sizes.size, _SIZES_PER_BLOCK)]
    grid = _LOG_GRID[: _LOG_GRID.searchsorted(math.log(2 * data.sizes[-1])) + 1]
    estimates = {name: _estimate(data, problem, parts, grid) for name, problem in problems.items()}
    fits = {name: CurveFit(estimate) for name, estimate in estimates.items()}
    if rng is None:
        return fits
    widenings = {name: _widening_factor(data, problem, estimates[name]) for name, problem in problems.items()}
    scores: dict[str, Floats] = {}
    for done, part in enumerate(parts):
        progress(done, len(parts))
        noise = data.resampled_noise(part, RESAMPLES, rng)
        for name in filter(widenings.get, problems):
            found = problems[name].scores(data.sizes, data.means[part] + widenings[name] * noise, part, grid)
            scores[name] = scores[name] + found if name in scores else found
    for name, resampled in scores.items():
        low, high = (
            problems[name].floor + np.exp(np.quantile(_locate_minima(resampled, grid), _interval_ends()))
        ).tolist()
        estimate = estimates[name]
        fits[name] = CurveFit(estimate, min(estimate, low), max(estimate, high))
    return fits


def _estimate(data: Measurements, problem: _Problem, parts: list[slice], grid: Floats) -> float:
    """Return the h with the least loss, found on the grid and then refined around its best point."""

    def best(among: Floats) -> float:
        scores = np.sum([problem.scores(data.sizes, data.means[None, part], part, among) for part in parts], axis=0)
        return float(_locate_minima(scores, among)[0])

    return problem.floor + math.exp(best(best(grid) + (grid[1] - grid[0]) * np.linspace(-1, 1, 41)))


def _widening_factor(data: Measurements, problem: _Problem, estimate: float) -> float:
    """Return Student's quantile over the normal one, since the spread is estimated, or 0 if there is none.

    The degrees of freedom are Satterthwaite's, from each size's share in the variance of the estimate.
    """
    from scipy.special import ndtri, stdtrit

    lower, upper = (problem.curve(data.sizes, np.array(estimate * factor)) for factor in (0.999, 1.001))
    shares = (problem.weights * (upper - lower) * np.nan_to_num(data.standard_errors())) ** 2
    if not shares.any():
        return 0.0
    shares /= shares.sum()
    own = ~np.isnan(data.sds)
    freedom = data.runs[own] - 1
    effective = 1 / ((shares[own] ** 2 / freedom).sum() + shares[~own].sum() ** 2 / freedom.sum())
    top = _interval_ends()[1]
    return float(stdtrit(effective, top) / ndtri(top))


def _interval_ends() -> tuple[float, float]:
    """Return the two quantiles between which a central interval of `CONFIDENCE` lies."""
    return (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2


def _locate_minima(scores: Floats, grid: Floats) -> Floats:
    """Return where on the grid each row of scores is least, by a parabola through its best three points."""
    best = scores.argmin(axis=1).clip(1, grid.size - 2)
    before, middle, after = (scores[np.arange(best.size), best + step] for step in (-1, 0, 1))
    bend = before - 2 * middle + after
    shift = np.divide(before - after, 2 * bend, out=np.sign(before - after), where=bend > 0)
    minima: Floats = grid[best] + shift.clip(-1, 1) * (grid[1] - grid[0])
    return minima


def _least_dimension(data: Measurements, rng: np.random.Generator | None) -> tuple[int, CurveFit]:
    """Return the least whole h whose envelope lies above every mean, alone and with its interval."""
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
        return estimate, CurveFit(estimate)
    noise = np.hstack([data.resampled_noise(slice(index, index + 1), RESAMPLES, rng) for index in chosen])
    low, high = (least(np.minimum(1.0, means + noise), share) for share in _interval_ends())
    return estimate, CurveFit(estimate, min(estimate, low), max(estimate, high))


def _fit_drift(data: Measurements, compared: Bools) -> tuple[float | None, float | None]:
    """Return the slope of ln h on ln l and its standard error, with h read from each size alone."""
    kept = compared & (data.means > 0)
    if kept.sum() < 2:
        return None, None
    sizes, means, errors = data.sizes[kept], data.means[kept], data.standard_errors()[kept]
    levers = np.log(sizes) - np.log(sizes).mean()
    levers /= levers @ levers
    log_dimensions, nudged = (np.log(curves.linear_inverse(sizes, means + step)) for step in (0, _NUDGE))
    error = float(np.linalg.norm(levers * (nudged - log_dimensions) / _NUDGE * errors))
    return float(levers @ log_dimensions), None if math.isnan(error) else error
