"""The degree of growth of a count: the slope of ln E[count] on ln m."""

import math

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.capacity.sauer import log_sauer
from vcexplore.core.effective.fitting import CONFIDENCE


def growth_degree(sizes: Ints, counts: Ints) -> tuple[float | None, float | None, float | None]:
    """Return (degree, low, high) from sizes × repeats counts, with Student's interval by the delta method.

    There is none where the pools of each size agree, since nothing then shows how far another pool could differ.
    """
    if sizes.size < 2:
        return None, None, None
    log_sizes = np.log(sizes) - np.log(sizes).mean()
    weights, means, repeats = log_sizes / (log_sizes @ log_sizes), counts.mean(axis=1), counts.shape[1]
    # Relative to the first, so that equal counts have a slope of exactly 0.
    degree = float(weights @ np.log(means / means[0])) + 0.0
    if (counts == counts[:, :1]).all():
        return degree, None, None
    from scipy.special import stdtrit

    variance = weights**2 @ (counts.var(axis=1, ddof=1) / (repeats * means**2))
    reach = float(stdtrit(repeats - 1, (1 + CONFIDENCE) / 2)) * math.sqrt(variance)
    return degree, degree - reach, degree + reach


def final_degree(log_counts: Floats) -> tuple[float, float | None, float | None]:
    """Return (degree, low, high) over the last two doublings, from pools × sizes logarithms of counts from size 0.

    Each pool gives one slope, and the interval is Student's over those. There is none if they all agree.
    """
    size = log_counts.shape[1] - 1
    slopes = (log_counts[:, size] - log_counts[:, size // 4]) / math.log(size / (size // 4))
    degree = float(slopes.mean())
    if np.allclose(slopes, degree):
        return degree, None, None
    from scipy.special import stdtrit

    reach = float(stdtrit(len(slopes) - 1, (1 + CONFIDENCE) / 2) * slopes.std(ddof=1)) / math.sqrt(len(slopes))
    return degree, max(0.0, degree - reach), degree + reach


def dimension_with_degree(degree: float, size: int) -> int:
    """Return the h whose Sauer's sum comes closest to this degree over the last two doublings up to `size`.

    On a finite pool the sum grows a little faster than its power h:

    >>> dimension_with_degree(21.5, 256)
    20
    """
    start = size // 4

    def distance(vc_dim: int) -> float:
        return abs((log_sauer(size, vc_dim) - log_sauer(start, vc_dim)) / math.log(size / start) - degree)

    return min(range(max(0, math.ceil(degree)) + 2), key=distance)


def still_doubles(log_counts: Floats) -> bool:
    """Return whether most labelings are still fitted where `final_degree` starts, so that its slope is no dimension."""
    size = (log_counts.shape[1] - 1) // 4
    return bool(log_counts[:, size].mean() > (size - 1) * math.log(2))


def why_no_degree(counts: Ints, slope: float | None, low: float | None, high: float | None) -> str | None:
    """Return the reason why the slope of those counts is no estimate of a dimension, or None if it is one."""
    if slope is None:
        return "that needs two pool sizes"
    if ((counts == 1).mean(axis=1) >= 0.5).any():
        return (
            "in at least half the pools of one size every split gave the same classifier, as when a pool holds one "
            "class alone; try larger pools"
        )
    if slope < 0:
        return "the count fell as the pools grew, which no capacity explains; try more pools or larger ones"
    if low is not None and low < 0:
        return (
            f"the counts vary so much from pool to pool that the slope may be anything from {low:.2f} to {high:.2f}; "
            "try more pools or a wider range of sizes"
        )
    return None
