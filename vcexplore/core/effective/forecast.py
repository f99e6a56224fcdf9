"""Forecast the test error for more rows, by a power law that falls towards the training error. It is no bound."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Floats

#: The forecast reads the curve at the largest size, and at a half, a quarter and an eighth of it.
HALVINGS = 3
LEAST_SIZES = 3

# Keeps the ratio of two gaps finite where the test error has reached the floor.
_LEAST_GAP = 1e-4


class CurvePoint(NamedTuple):
    """The error rates of a learner that was trained on `size` rows."""

    size: int
    #: NaN where it was not measured. If any size has one, the largest must.
    train_error: float
    test_error: float


class Outlook(NamedTuple):
    """A forecast of the test error, with its range."""

    error: float
    #: About 80% of measured errors fell between these.
    low: float
    high: float


def enough_sizes(sizes: Sequence[int]) -> bool:
    """Return whether the training sizes are enough for a forecast, in number and in spread."""
    return len(sizes) >= LEAST_SIZES and min(sizes) <= smallest_needed(max(sizes))


def smallest_needed(largest: int) -> int:
    """Return the size that a curve must reach down to. It is rounded up, as halving a size may have done."""
    return math.ceil(largest / 2.0**HALVINGS)


def forecast(curve: Sequence[CurvePoint], times: float, cases: int) -> Outlook:
    """Return the forecast of the test error at `times` the largest size.

    The sizes must be in ascending order. `cases` is the number of cases on which the test errors were counted.

    >>> curve = [CurvePoint(125 * 2**step, 0.04, error) for step, error in enumerate([0.21, 0.16, 0.125, 0.10])]
    >>> [round(value, 6) for value in forecast(curve, 4, 1000)]
    [0.069987, 0.048574, 0.091399]
    """
    training, testing = _interpolate_halvings(curve)
    # The training error is still on its way up, as a rule, so the floor is where one more doubling would take it.
    floor = 0.0 if math.isnan(training[0]) else max(0.0, 2 * training[0] - training[1])
    gaps = np.maximum(testing - floor, 0)
    slopes = np.log2((gaps[1:] + _LEAST_GAP) / (gaps[0] + _LEAST_GAP)) / np.arange(1, HALVINGS + 1)
    exponent = float(np.clip(np.median(slopes), 0, 1))
    error = float(testing[0] - gaps[0] * (1 - times**-exponent))

    # The range widens with the curve's recent movement, and with each doubling that is forecast.
    movement = max(abs(testing[1] - testing[0]), abs(testing[2] - testing[0]) / 2)
    drift = math.log2(times) * (0.2 * movement + 0.02 * testing[0])
    half_width = math.hypot(1.5 * _standard_error(testing[0], cases), drift)
    return Outlook(error, max(0.0, error - half_width), min(1.0, error + half_width))


def is_rising(curve: Sequence[CurvePoint], cases: int) -> bool:
    """Return whether the test error at the largest size exceeds that at a half or a quarter of it, beyond noise."""
    testing = _interpolate_halvings(curve)[1]
    return bool(testing[0] - testing[1:3].min() > _standard_error(testing[0], cases) / 2)


def _standard_error(error: float, cases: int) -> float:
    """Return the standard error of an error rate that was counted on so many cases."""
    return math.sqrt(error * (1 - error) / cases)


def _interpolate_halvings(curve: Sequence[CurvePoint]) -> tuple[Floats, Floats]:
    """Return the training and test errors at the largest size and each halving of it, interpolated in ln size."""
    sizes, training, testing = np.array(curve, dtype=np.float64).T
    wanted, known = np.log(sizes[-1] / 2.0 ** np.arange(HALVINGS + 1)), ~np.isnan(training)
    known |= not known.any()  # without any training error, NaN is carried through
    return np.interp(wanted, np.log(sizes[known]), training[known]), np.interp(wanted, np.log(sizes), testing)
