"""Sauer's sum Σ_{i≤h} C(x,i), exactly and as a logarithm."""

import math
from functools import lru_cache

from vcexplore.core.numerics.series import SUM_DEPTH, descend
from vcexplore.core.numerics.stirling import log_choose

#: Exact counts only settle ties. Above this dimension they take too long to write out.
MOST_EXACT_DIMENSION = 5000


def sauer_sum(points: int, dimension: int) -> int:
    """Return Σ_{i≤h} C(x,i) exactly, for x points and dimension h."""
    term = total = 1
    for size in range(min(points, dimension)):
        term = term * (points - size) // (size + 1)
        total += term
    return total


@lru_cache(maxsize=256)
def log_sauer(points: int, dimension: int) -> float:
    """ln Σ_{i≤h} C(x,i)."""
    if dimension >= points:
        return points * math.log(2)
    if dimension <= 32:
        return math.log(sauer_sum(points, dimension))
    if 2 * dimension > points:
        log_all = points * math.log(2)
        return log_all + math.log1p(-math.exp(log_sauer(points, points - dimension - 1) - log_all))
    slope = math.log((points - dimension + 1) / dimension)
    terms = descend(lambda size: size / (float(points + 1) - size), dimension, 0, SUM_DEPTH, slope, dimension)
    return log_choose(points, dimension) + math.log(terms.sum())
