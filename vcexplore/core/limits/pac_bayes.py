"""The numerical parts of the PAC-Bayes bounds."""

import math

import numpy as np

from vcexplore.core.numerics.divergence import greatest_rate, kl

# From here on, the series for ξ is exact to a float's precision.
_SERIES_FROM = 3000


def log_moment(train_size: int) -> float:
    """ln ξ, where ξ = E exp(l·kl(r‖q)) = Σ_{i≤l} l!/((l−i)!·lⁱ) for every q (Maurer 2004)."""
    if train_size < _SERIES_FROM:
        return math.log(1 + np.cumprod(np.arange(train_size, 0, -1) / train_size)[:500].sum())
    # ξ − 1 is Ramanujan's function Q(l), and this is its asymptotic series.
    small = 1 / train_size
    leading = math.sqrt(math.pi * train_size / 2) * (1 + small / 12 + small**2 / 288 - 139 * small**3 / 51840)
    return math.log(leading + 2 / 3 - 4 * small / 135 + 8 * small**2 / 2835)


def greatest_test_rate(train_size: int, test_size: int, rate: float, allowed: float) -> float:
    """Return the greatest test error t with l·kl(r‖q) + n·kl(t‖q) ≤ `allowed`, where q is the error on the pool."""
    pool_size = train_size + test_size

    def is_allowed(test_rate: float) -> bool:
        pool_rate = rate + (test_rate - rate) * (test_size / pool_size)
        return train_size * kl(rate, pool_rate) + test_size * kl(test_rate, pool_rate) <= allowed

    return greatest_rate(is_allowed, rate)
