"""Two models on the same held-out cases. Only the cases that exactly one of them gets wrong tell them apart."""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Progress
from vcexplore.core.capacity.sauer import sauer_sum
from vcexplore.core.heldout import gaffke
from vcexplore.core.heldout.binomial import log_at_most
from vcexplore.core.heldout.estimates import MeanLoss
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.level import Level

# Probabilities are decimals, which neither underflow nor blur a tie with the level.
_UPWARDS = Context(prec=30, rounding=ROUND_CEILING, Emax=MAX_EMAX, Emin=MIN_EMIN)
_MOST_SUMMED_EXACTLY = 1000
_LOG_LEAST_FLOAT = -700.0
#: The span of one model's error minus another's.
DIFFERENCE_SPAN = (-1.0, 1.0)


class Disagreements(NamedTuple):
    """The counts of the held-out cases on which two models differ."""

    #: The cases that only the first model gets wrong.
    only_first: int
    only_second: int
    #: All the held-out cases.
    size: int

    @property
    def total(self) -> int:
        return self.only_first + self.only_second

    @property
    def mirrored(self) -> "Disagreements":
        return Disagreements(self.only_second, self.only_first, self.size)

    @property
    def difference(self) -> float:
        """The first model's held-out error rate minus the second's."""
        return (self.only_first - self.only_second) / self.size

    @property
    def estimate(self) -> MeanLoss:
        """The estimate of the true difference. A case is 0 if only the second errs, 1 if only the first, else ½."""
        counts = np.array([self.only_second, self.size - self.total, self.only_first], dtype=np.float64)
        return MeanLoss(
            Tally(np.array([0.0, 0.5, 1.0]), counts), self.difference if self.size else None, DIFFERENCE_SPAN
        )


def mcnemar(seen: Disagreements) -> Decimal:
    """Return McNemar's exact two-sided p-value against equal true error rates.

    >>> mcnemar(Disagreements(5, 0, 100))
    Decimal('0.0625')
    """
    fewer = min(seen.only_first, seen.only_second)
    if 2 * fewer + 1 >= seen.total:
        return Decimal(1)
    if seen.total > _MOST_SUMMED_EXACTLY:
        log_tail = log_at_most(fewer, seen.total, 0.5)
        rounding_error = 1e-15 * (100 + seen.total)
        return probability_from_log(math.log(2) + log_tail + rounding_error)
    # The splits with at most that many on one side: Σ_{i≤fewer} C(total, i).
    ways = sauer_sum(seen.total, fewer)
    return _UPWARDS.divide(2 * ways, 2**seen.total)


def probability_from_log(log: float) -> Decimal:
    """Return exp(log) as a decimal, rounded up and at most 1."""
    return min(Decimal(1), _UPWARDS.exp(Decimal(log)))


def holm(probabilities: Sequence[Decimal], tests: int) -> list[Decimal]:
    """Return Holm's adjusted p-values, in the order given. Any of the `tests` that are not given count as 1."""
    adjusted = list(probabilities)
    highest = Decimal(0)
    for rank, index in enumerate(sorted(range(len(adjusted)), key=probabilities.__getitem__)):
        highest = max(highest, _UPWARDS.multiply(probabilities[index], tests - rank))
        adjusted[index] = min(Decimal(1), highest)
    return adjusted


def gaffke_test(differences: Sequence[MeanLoss], progress: Progress) -> list[Decimal]:
    """Return each two-sided p-value for a true mean in the middle of the span, which is a difference of 0."""
    below = [each.tally if each.tally.mean < 0.5 else each.tally.mirrored for each in differences]
    return [probability_from_log(math.log(2) + log) for log in gaffke.log_p_values(below, 0.5, progress)]


def tango_interval(seen: Disagreements, level: Level) -> tuple[float, float] | None:
    """Return Tango's approximate interval on the true difference, or None at a level below any float."""
    if level.log < _LOG_LEAST_FLOAT:
        return None
    quantile = -NormalDist().inv_cdf(math.exp(level.log) / 2)
    return 0.0 - _tango_top(seen.mirrored, quantile), _tango_top(seen, quantile)


def _tango_top(seen: Disagreements, quantile: float) -> float:
    """Return the upper end of Tango's interval, by bisection."""
    first, second, size = seen

    def is_kept(difference: float) -> bool:
        spread = difference * (1 - difference)
        linear = (2 * size - first + second) * difference - first - second
        # The likeliest chance that only the second model errs, given this difference.
        second_errs = (math.sqrt(max(0.0, linear**2 + 8 * size * second * spread)) - linear) / (4 * size)
        variance = max(0.0, size * (2 * second_errs + spread))
        return size * difference - (first - second) <= quantile * math.sqrt(variance)

    low, high = seen.difference, 1.0
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if is_kept(middle) else (low, middle)
    return high
