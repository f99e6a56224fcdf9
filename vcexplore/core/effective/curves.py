"""The mean deviation of a label-switching run as a function of the half size l and the dimension h."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from vcexplore.base.types import Floats
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.epsilon import quantile
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level

# Vapnik, Levin and Le Cun's a, b and κ.
_HEIGHT, _BEND, _SHIFT = 0.16, 1.2, 0.14928
#: An empirical correction, and so the least dimension that the linear curve can report.
LINEAR_OFFSET = 0.4


def vll(size: ArrayLike, vc_dim: ArrayLike) -> Floats:
    """Φ(l/h) of Vapnik, Levin and Le Cun (1994).

    >>> vll([5, 10, 100], 10).round(6).tolist()
    [1.0, 0.721609, 0.194024]
    """
    ratio = np.divide(size, vc_dim)
    clipped = np.maximum(ratio, 0.5)
    entropy, excess = np.log(2 * clipped) + 1, clipped - _SHIFT
    curve = _HEIGHT * entropy / excess * (np.sqrt(1 + _BEND * excess / entropy) + 1)
    return np.where(ratio <= 0.5, 1.0, curve)


def linear(size: ArrayLike, vc_dim: ArrayLike) -> Floats:
    """erf(√((h−0.4)/(2(2l−h)))): what least squares with h parameters gains on 2l random labels."""
    from scipy.special import erf

    signal = np.maximum(np.subtract(vc_dim, LINEAR_OFFSET), 0.0)
    noise = np.maximum(2 * np.subtract(np.multiply(size, 2.0), vc_dim), 1e-200)
    return np.asarray(erf(np.sqrt(signal / noise)))


def linear_inverse(size: ArrayLike, mean: ArrayLike) -> Floats:
    """Return the h at which the linear curve passes through one mean below 1."""
    from scipy.special import erfinv

    ratio = 2 * erfinv(np.maximum(mean, 0.0)) ** 2
    return np.asarray((np.multiply(size, 2.0) * ratio + LINEAR_OFFSET) / (1 + ratio))


def linear_allowance(vc_dim: float) -> tuple[float, float]:
    """How much too high, and how much too low, the linear curve may read when it reads this h.

    One offset cannot suit every h. On least squares with Gaussian inputs the curve reads too high by about
    0.85/h − 0.2, which is negative from h = 5 on. The allowance is that error and two fifths more.

    >>> linear_allowance(2), linear_allowance(24)
    ((0.3, 0.0), (0.0, 0.25))
    """
    excess = 1.2 / vc_dim - 0.3
    return max(0.0, excess), max(0.0, -excess)


# Rows that are being typed are fitted again and again, at mostly the same sizes.
@lru_cache(maxsize=4096)
def envelope(size: int, vc_dim: int) -> float:
    """∫₀¹ min(1, G(2l)·max_p Pr{D > x}) dx: no class of dimension h has a larger mean deviation.

    D is |p − 2k|/l, so the integrand has l steps. At each, the likeliest p is l or l−1, by parity.
    """
    if vc_dim >= 2 * size:
        return 1.0
    level = Level(-Capacity(vc_dim).log_count(2 * size) - math.log(2))
    area = 0.0
    for pool_errors in range(max(1, size - 1), size + 1):
        law = Law(2 * size, size, pool_errors)
        innermost = (pool_errors - 1) // 2
        last_within = min(innermost, law.reaching(quantile(law, level, "upper").numerator).last - 1)
        area += innermost - last_within
        if last_within >= 0:
            tails = np.cumsum(law.terms_down(last_within)[::-1])
            area += math.exp(law.log_pmf(last_within) - level.log) * float(tails.sum())
    return min(1.0, area / size)
