"""The one place where δ is divided."""

import math
from decimal import Decimal
from fractions import Fraction

from vcexplore.core.numerics.level import Level
from vcexplore.params.exact import Exact, log_of

# The account is kept in floats, and ten thousand equal shares add up to 1 only so nearly. The shares are exact.
_SLACK = 1e-10


class Overspent(AssertionError):
    """Raised when more than δ is asked for. That is a fault in the program, never in its input."""


class Budget:
    """A chance of failure, to be shared among claims that must all hold at once.

    Each claim takes its level from here. The levels that are handed out never add up to more than the whole.

    >>> budget = Budget(Level.of(Fraction(1, 20)))
    >>> budget.one_of(4).exact(), budget.part(Fraction(3, 4)).exact()
    (Fraction(1, 80), Fraction(3, 80))
    >>> budget.one_of(100)
    Traceback (most recent call last):
    vcexplore.core.numerics.budget.Overspent: 1.01 times δ was asked for
    """

    def __init__(self, whole: Level) -> None:
        self._whole = whole
        self._spent = 0.0

    def one_of(self, claims: int | Exact) -> Level:
        """Spend one of `claims` equal shares of the whole, and return it."""
        log_claims = log_of(Decimal(claims) if isinstance(claims, int) else claims)
        self._spend(math.exp(-log_claims))
        return self._whole.divided(log_claims, lambda: Fraction(claims))

    def each_of(self, claims: int | Exact) -> Level:
        """Spend the whole on `claims` equal shares, and return the level of each."""
        self._spend(1)
        return Budget(self._whole).one_of(claims)

    def part(self, share: Fraction) -> Level:
        """Spend that share of the whole, and return it."""
        return self.one_of(1 / share)

    def numbered(self, number: int) -> Level:
        """Spend the whole on endlessly many claims that the data choose from, and return one claim's level.

        The claim with that number, counted from 1, gets the share 6/(π²·number²).
        """
        self._spend(1)
        return Level(self._whole.log - math.log(math.pi**2 / 6) - 2 * math.log(number))

    def _spend(self, share: float) -> None:
        if self._spent + share > 1 + _SLACK:
            raise Overspent(f"{self._spent + share:.12g} times δ was asked for")
        self._spent += share
