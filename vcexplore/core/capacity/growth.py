"""G(x): how many labelings of x points a learner can reach (the paper's eq. 7)."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from vcexplore.core.capacity.sauer import MOST_EXACT_DIMENSION, log_sauer, sauer_sum
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.series import log_add
from vcexplore.params.exact import Exact, log_of

if TYPE_CHECKING:
    from vcexplore.core.capacity.families import ModelFamily

GrowthBound = Literal["sauer", "vapnik", "exponential", "power"]
GROWTH_BOUNDS: tuple[GrowthBound, ...] = ("sauer", "vapnik", "exponential", "power")


@dataclass(frozen=True)
class Capacity:
    """A VC dimension, a family of models, a count of error vectors, or none: one classifier fixed in advance."""

    vc_dim: float | None = None
    card: Exact | None = None
    growth_bound: GrowthBound = "sauer"
    #: The dimension was measured, not proved, so whatever follows from it is a heuristic.
    estimated: bool = False
    #: It gives G in place of the growth bound. Set it through `of_family`.
    family: "ModelFamily | None" = None
    #: `card` counts classifiers that were fixed before the data, and not just error vectors on one pool.
    tried: bool = False

    @property
    def is_one_classifier(self) -> bool:
        return not self.vc_dim and self.card in (None, 1)

    @property
    def is_given(self) -> bool:
        return self.vc_dim is not None or self.card is not None

    @classmethod
    def of_family(cls, family: "ModelFamily") -> "Capacity":
        """Return the capacity with the family's own G, and its h for the bounds that need one."""
        return cls(family.vc_dim, family=family)

    def log_count(self, points: int) -> float:
        """ln G(points).

        >>> round(math.exp(Capacity(vc_dim=2).log_count(10)))
        56
        """
        if self.family is not None:
            return self.family.log_count(points)
        if self.vc_dim is None:
            return 0.0 if self.card is None else log_of(self.card)
        dimension = self.vc_dim
        if self.growth_bound == "power":
            return log_add(dimension * math.log(points), 0.0)
        if points <= dimension:
            return points * math.log(2)
        if self.growth_bound == "exponential":
            return dimension * (1 + math.log(points) - math.log(dimension)) if dimension else 0.0
        sauer = log_sauer(points, math.ceil(dimension))
        if self.growth_bound == "sauer":
            return sauer
        return max(sauer, math.log(1.5) + dimension * math.log(points) - math.lgamma(dimension + 1))

    def count(self, points: int) -> Fraction | None:
        """G(points) exactly, or None if it is irrational or too long."""
        if self.family is not None:
            count = self.family.count(points)
            return None if count is None else Fraction(count)
        if self.vc_dim is None:
            return Fraction(self.card or 1)
        if self.growth_bound != "power" and points <= min(self.vc_dim, 10**6):
            return Fraction(2**points)
        whole = math.ceil(self.vc_dim)
        if whole > MOST_EXACT_DIMENSION:
            return None
        if self.growth_bound == "sauer":
            return Fraction(sauer_sum(points, whole))
        if whole != self.vc_dim or self.growth_bound == "exponential":
            return None
        if self.growth_bound == "power":
            return Fraction(points**whole + 1)
        return max(Fraction(sauer_sum(points, whole)), Fraction(3 * points**whole, 2 * math.factorial(whole)))

    def share(self, level: Level, points: int) -> Level:
        """Return η = δ/G(points), the share of the level that each error vector gets."""
        return level.divided(self.log_count(points), lambda: self.count(points))
