"""The upper tail T(q) of a mean whose weights are drawn uniformly from the simplex, for many samples at once.

With values x, their counts n and standard exponential variables E, T(q) = Pr{Σ E·(x − q) > 0}. That sum has the moment
generating function M(s) = Π (1 − s·(x − q))^−n, and T(q) is the integral of M(s)/(2πi·s) along any path that runs
upwards between the pole at 0 and the first pole of M. The path taken here is that of steepest descent from the saddle
point. The integrand does not oscillate on it, so thirty nodes do for any counts and any depth of the tail.

Each row of an array is one sample, whose greatest value is 1.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.types import Floats
from vcexplore.core.numerics.interruption import checkpoint

Complexes = NDArray[np.complexfloating[Any, Any]]

# At the node τ, the integrand has fallen to exp(−τ²/2) of its value at the saddle point.
_STEP = 0.3
_NODES = _STEP * np.arange(1, 31)
# Added to ln T. It is over ten times the error of the trapezoid rule and of rounding together.
_SAFETY = 1e-7
# The range of ln(distance), in units of 1 − the mean. Nearer than this, q is too close to 1 to matter.
_LOG_DISTANCES = (-30.0, 18.0)
_MOST_UNMERGED, _OCTAVES = 8, 40


class Samples(NamedTuple):
    #: The values less their mean, so that a q near the mean keeps all its digits.
    centred: Floats
    #: 1 − each value.
    below_top: Floats
    counts: Floats
    mean: Floats

    @classmethod
    def of(cls, values: Floats, counts: Floats) -> "Samples":
        mean = (values * counts).sum(axis=1) / counts.sum(axis=1)
        return cls(values - mean[:, None], 1 - values, counts, mean)


class Saddle(NamedTuple):
    """For each sample, one q and the saddle point c of M(s)/s that belongs to it."""

    #: q − the mean.
    margin: Floats
    point: Floats
    #: With s = c·(1 + z), M(s) = M(c)·Π (1 − z·tilt)^−n.
    tilts: Floats
    counts: Floats

    @property
    def log_height(self) -> Floats:
        """ln M(c)."""
        return _sum_by_row(self.counts, np.log1p(self.tilts))

    @property
    def width(self) -> Floats:
        """The standard deviation in z of the bell that the integrand makes at the saddle point."""
        return 1 / np.sqrt(1 + _sum_by_row(self.counts, self.tilts**2))

    @property
    def approximate_log_tail(self) -> Floats:
        """Laplace's approximation to ln T(q), which is within about 0.1."""
        return self.log_height + np.log(self.width / math.sqrt(2 * math.pi))


def find_saddle(samples: Samples, excess: Callable[[Saddle], Floats], tolerance: float) -> Saddle:
    """Return the saddle at which `excess`, which must fall as q rises, is within the tolerance of 0."""
    low, high = (np.log(1 - samples.mean) + end for end in _LOG_DISTANCES)
    for _ in range(60):
        checkpoint()
        middle = (low + high) / 2
        saddle = _saddle_at(samples, np.exp(middle))
        found = excess(saddle)
        # Where the excess is small enough, both ends move to the middle and stay there.
        low, high = np.where(found < tolerance, middle, low), np.where(found > -tolerance, middle, high)
        if (low == high).all():
            break
    return saddle


def _saddle_at(samples: Samples, distance: Floats) -> Saddle:
    """Return the saddle with q + 1/c = 1 + distance. Both q and c then have a closed form."""
    inverse = 1 / (samples.below_top + distance[:, None])
    weights = samples.counts * inverse
    total = weights.sum(axis=1)
    margin = (_sum_by_row(weights, samples.centred) - 1) / total
    tilts = (samples.centred - margin[:, None]) * inverse
    return Saddle(margin, total / (samples.counts.sum(axis=1) + 1), tilts, samples.counts)


def log_tail_and_slope(saddle: Saddle) -> tuple[Floats, Floats]:
    """Return ln T(q), rounded up, and its derivative in q."""
    # The factor 1/s is one more of the same form, with a tilt of −1. From here on, z is in units of the width.
    width, log_height = saddle.width, saddle.log_height
    tilts = np.column_stack([saddle.tilts, -np.ones_like(width)]) * width[:, None]
    counts = np.column_stack([saddle.counts, np.ones_like(width)])
    # Any path gives the same integral, so it may be traced on fewer factors.
    path, velocity = _trace_descent(*_merge_similar(tilts, counts))
    terms = velocity * np.exp(np.column_stack([_log_product(z, tilts, counts) for z in path.T]))
    # The path's lower half mirrors the upper, and the saddle point itself adds half a term of 1.
    integral = 0.5 + terms.imag.sum(axis=1)
    at_double_step = 2 * (0.5 + terms.imag[:, 1::2].sum(axis=1))
    # Halving the step about squares the error, so this is negligible unless the path was a poor one.
    error = _SAFETY + 1e-13 * np.abs(log_height) + (at_double_step / integral - 1) ** 2
    log_tail = log_height + np.log(integral * width * _STEP / math.pi) + error
    mean_s = saddle.point * (1 + width * (terms * path).imag.sum(axis=1) / integral)
    return log_tail, -(saddle.counts.sum(axis=1) - 1) * mean_s


def _trace_descent(tilts: Floats, counts: Floats) -> tuple[Complexes, Complexes]:
    """Return z and dz/dτ at each node, where ln Π (1 − z·tilt)^−n = −τ²/2, by Newton's method from the node before."""
    weights = counts * tilts
    # This is 0 at a saddle point, but for rounding.
    drift = weights.sum(axis=1)
    z: Complexes = 1j * _STEP + _sum_by_row(weights, tilts**2) * _STEP**2 / 3
    path, velocities = [], []
    for node in _NODES:
        checkpoint()
        for _ in range(12):
            slope = (weights / (1 - z[:, None] * tilts)).sum(axis=1) - drift
            miss = _log_product(z, tilts, counts) - drift * z + node**2 / 2
            z = z - miss / slope
            z.imag = np.abs(z.imag)
            if not (np.abs(miss) > 1e-5).any():
                break
        velocity = -node / ((weights / (1 - z[:, None] * tilts)).sum(axis=1) - drift)
        path.append(z)
        velocities.append(velocity)
        z = z * (1 + _STEP / node) * np.exp(_STEP * (velocity / z - 1 / node))
    return np.column_stack(path), np.column_stack(velocities)


def _merge_similar(tilts: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Merge the tilts of one sign and one octave, keeping Σ n·tilt and Σ n·tilt²."""
    rows, columns = tilts.shape
    if columns <= _MOST_UNMERGED:
        return tilts, counts
    bins = 2 * np.clip(-np.frexp(tilts)[1], 0, _OCTAVES - 1) + (tilts > 0) + 2 * _OCTAVES * np.arange(rows)[:, None]
    first, second = (
        np.bincount(bins.ravel(), (counts * tilts**power).ravel(), 2 * _OCTAVES * rows).reshape(rows, -1)
        for power in (1, 2)
    )
    # Each row's filled bins come first, and the columns that no row fills are dropped.
    order = np.argsort(second == 0, axis=1, kind="stable")[:, : np.count_nonzero(second, axis=1).max()]
    first, second = np.take_along_axis(first, order, axis=1), np.take_along_axis(second, order, axis=1)
    merged = np.divide(second, first, out=np.zeros_like(second), where=second > 0)
    return merged, np.divide(first, merged, out=np.zeros_like(second), where=second > 0)


def _log_product(z: Complexes, tilts: Floats, counts: Floats) -> Complexes:
    """Return ln Π (1 − z·tilt)^−n. NumPy's complex `log1p` is slow, and loses the digits of a small argument."""
    real, imaginary = -z.real[:, None] * tilts, -z.imag[:, None] * tilts
    log_modulus = _sum_by_row(counts, np.log1p(real * (2 + real) + imaginary**2)) / 2
    return -log_modulus - 1j * _sum_by_row(counts, np.arctan2(imaginary, 1 + real))


def _sum_by_row(weights: Floats, values: Floats) -> Floats:
    """Return each row's weighted sum."""
    sums: Floats = np.einsum("ij,ij->i", weights, values)
    return sums
