"""Probabilities that may lie far below the smallest float."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial

from vcexplore.params.exact import Exact, log_of


@dataclass(frozen=True, slots=True)
class Level:
    """A probability as its logarithm, with its exact value on demand for settling ties.

    `exact` gives None when the value is irrational or too long to write out.
    """

    log: float
    exact: Callable[[], Fraction | None] = lambda: None

    def __reduce__(self) -> tuple[type["Level"], tuple[object, ...]]:
        """Pickle the exact value itself, since the closure in `exact` cannot be pickled."""
        return Level, (self.log, partial(_identity, self.exact()))

    @classmethod
    def of(cls, probability: Exact) -> "Level":
        return cls(log_of(probability), lambda: Fraction(probability))

    def divided(self, log_count: float, count: Callable[[], Fraction | None]) -> "Level":
        """Return this level divided by a count, which is given as its logarithm and its exact value."""

        @cache
        def exact() -> Fraction | None:
            divisor = count()
            dividend = None if divisor is None else self.exact()
            return None if dividend is None or divisor is None else dividend / divisor

        return Level(self.log - log_count, exact) if log_count else self

    def complement(self) -> "Level":
        """Return 1 minus this probability."""
        exact = self.exact()
        return Level(math.log(-math.expm1(self.log))) if exact is None else Level.of(1 - exact)


def _identity(value: Fraction | None) -> Fraction | None:
    return value
