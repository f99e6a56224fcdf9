"""The degree of growth of a count: the slope of ln E[count] on ln m."""

import math

import numpy as np

from vcexplore.core.fitting import CONFIDENCE
from vcexplore.core.types import Ints


def growth_degree(sizes: Ints, counts: Ints) -> tuple[float | None, float | None, float | None]:
    """(degree, low, high) from sizes × repeats counts. The interval is Student's, on the delta method's error."""
    if sizes.size < 2:
        return None, None, None
    log_sizes = np.log(sizes) - np.log(sizes).mean()
    weights, means, repeats = log_sizes / (log_sizes @ log_sizes), counts.mean(axis=1), counts.shape[1]
    degree = float(weights @ np.log(means))
    if repeats < 2:
        return degree, None, None
    from scipy.special import stdtrit

    variance = weights**2 @ (counts.var(axis=1, ddof=1) / (repeats * means**2))
    reach = float(stdtrit(repeats - 1, (1 + CONFIDENCE) / 2)) * math.sqrt(variance)
    return degree, degree - reach, degree + reach
