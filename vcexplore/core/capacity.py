"""G(x): how many labelings of x points a learner can reach (the paper's eq. 7)."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from vcexplore.core.level import Exact, Level, log_of
from vcexplore.core.series import SUM_DEPTH, descend, log_add
from vcexplore.core.stirling import log_choose

GrowthBound = Literal["sauer", "vapnik", "exponential", "power"]
GROWTH_BOUNDS: tuple[GrowthBound, ...] = ("sauer", "vapnik", "exponential", "power")

# Exact counts only settle ties. Above this dimension they take too long to write out.
_MOST_EXACT_DIMENSION = 5000


@dataclass(frozen=True)
class Capacity:
    """A VC dimension, a count of error vectors, or neither: one classifier fixed in advance."""

    vc_dim: float | None = None
    card: Exact | None = None
    growth_bound: GrowthBound = "sauer"
    #: The dimension was measured, not proved, so whatever follows from it is a heuristic.
    estimated: bool = False

    def log_count(self, points: int) -> float:
        """ln G(points).

        >>> round(math.exp(Capacity(vc_dim=2).log_count(10)))
        56
        """
        if self.vc_dim is None:
            return 0.0 if self.card is None else log_of(self.card)
        dimension = self.vc_dim
        if self.growth_bound == "power":
            return log_add(dimension * math.log(points), 0.0)
        if points <= dimension:
            return points * math.log(2)
        if self.growth_bound == "exponential":
            return dimension * (1 + math.log(points) - math.log(dimension)) if dimension else 0.0
        sauer = _log_sauer(points, math.ceil(dimension))
        if self.growth_bound == "sauer":
            return sauer
        return max(sauer, math.log(1.5) + dimension * math.log(points) - math.lgamma(dimension + 1))

    def count(self, points: int) -> Fraction | None:
        """G(points) exactly, or None if it is irrational or too long."""
        if self.vc_dim is None:
            return Fraction(self.card or 1)
        if self.growth_bound != "power" and points <= min(self.vc_dim, 10**6):
            return Fraction(2**points)
        whole = math.ceil(self.vc_dim)
        if whole > _MOST_EXACT_DIMENSION:
            return None
        if self.growth_bound == "sauer":
            return Fraction(_sauer(points, whole))
        if whole != self.vc_dim or self.growth_bound == "exponential":
            return None
        if self.growth_bound == "power":
            return Fraction(points**whole + 1)
        return max(Fraction(_sauer(points, whole)), Fraction(3 * points**whole, 2 * math.factorial(whole)))

    def share(self, level: Level, points: int) -> Level:
        """The level left to each error vector on that many points: η = δ/G."""
        return level.divided(self.log_count(points), lambda: self.count(points))


def _sauer(points: int, dimension: int) -> int:
    term = total = 1
    for size in range(min(points, dimension)):
        term = term * (points - size) // (size + 1)
        total += term
    return total


@lru_cache(maxsize=256)
def _log_sauer(points: int, dimension: int) -> float:
    """ln Σ_{i≤h} C(x,i)."""
    if dimension >= points:
        return points * math.log(2)
    if dimension <= 32:
        return math.log(_sauer(points, dimension))
    if 2 * dimension > points:
        log_all = points * math.log(2)
        return log_all + math.log1p(-math.exp(_log_sauer(points, points - dimension - 1) - log_all))
    slope = math.log((points - dimension + 1) / dimension)
    terms = descend(lambda size: size / (float(points + 1) - size), dimension, 0, SUM_DEPTH, slope, dimension)
    return log_choose(points, dimension) + math.log(terms.sum())
