"""The law of the training errors k when a pool of m points, p of them errors, is split at random."""

import math
from typing import NamedTuple, TypeVar

from vcexplore.base.types import Floats, Side
from vcexplore.core.numerics.series import SUM_DEPTH, bell_area, descend, log_add
from vcexplore.core.numerics.stirling import remainder

_Counts = TypeVar("_Counts", int, Floats)

_WORTH_NARROWING = 2.0
# The terms beyond so many standard deviations, and the rounding of a bell's area, are well within this share of it.
_BELL_SIGMAS, _BELL_ERROR = 8, 1e-6


class Law(NamedTuple):
    """The hypergeometric law of the training errors: P(k) = C(p,k)·C(m−p,l−k)/C(m,l)."""

    pool_size: int
    train_size: int
    pool_errors: int

    @property
    def least(self) -> int:
        """The smallest possible count of training errors."""
        return max(0, self.pool_errors + self.train_size - self.pool_size)

    @property
    def most(self) -> int:
        """The largest possible count of training errors."""
        return min(self.train_size, self.pool_errors)

    @property
    def mode(self) -> int:
        return (self.train_size + 1) * (self.pool_errors + 1) // (self.pool_size + 2)

    @property
    def variance(self) -> float:
        pool, train, errors = self
        return train * errors * (pool - train) * (pool - errors) / (pool * pool * (pool - 1))

    def mirrored(self) -> "Law":
        """The law of l − k. Its lower tail is this law's upper tail, so only lower tails need code."""
        return Law(self.pool_size, self.train_size, self.pool_size - self.pool_errors)

    def arms(self, side: Side) -> tuple["Law", ...]:
        """The laws whose lower tails make up the large deviations on that side."""
        if side == "two":
            return self, self.mirrored()
        return (self,) if side == "upper" else (self.mirrored(),)

    def deviation(self, train_errors: int) -> int:
        """Test error minus training error, times l·n."""
        return self.pool_errors * self.train_size - train_errors * self.pool_size

    def reaching(self, deviation: int) -> "Tail":
        """Return the tail in which the deviation, times l·n, is at least the one given."""
        return Tail(self, (self.pool_errors * self.train_size - deviation) // self.pool_size)

    def log_pmf(self, train_errors: int) -> float:
        """ln P(k) in saddle-point form: each cell of the 2×2 table against its expected count."""
        pool, train, errors = self
        test, correct = pool - train, pool - errors
        excess = train_errors * pool - errors * train
        total = remainder(train) + remainder(test) + remainder(errors) + remainder(correct) - remainder(pool)
        for count, surplus, margins in (
            (train_errors, excess, errors * train),
            (errors - train_errors, -excess, errors * test),
            (train - train_errors, -excess, correct * train),
            (test - errors + train_errors, excess, correct * test),
        ):
            if count:
                total -= count * math.log1p(surplus / margins) + remainder(count)
        return total

    def step_down(self, train_errors: _Counts) -> tuple[_Counts, _Counts]:
        """P(k−1)/P(k), as its numerator and denominator."""
        pool, train, errors = self
        return (
            train_errors * (train_errors + (pool - train - errors)),
            (errors + 1 - train_errors) * (train + 1 - train_errors),
        )

    def terms_down(self, start: int, depth: float = SUM_DEPTH) -> Floats:
        """P(start − i)/P(start) for i = 0, 1, …, until the rest sum to under exp(−depth)."""

        def ratio(counts: Floats) -> Floats:
            top, bottom = self.step_down(counts)
            top /= bottom
            return top

        top, bottom = self.step_down(start)
        slope = max(0.0, math.log(bottom / top)) if top else 0.0
        return descend(ratio, start, self.least, depth, slope, self.variance)

    def log_error(self, log_probability: float) -> float:
        """A limit on the rounding error in the logarithm of a tail of about that size."""
        size = abs(log_probability)
        return 4e-15 * (100 + 4 * size + math.sqrt(self.variance) * (20 + math.sqrt(2 * size)))


class Tail(NamedTuple):
    """The event k ≤ last."""

    law: Law
    last: int

    def complement(self) -> "Tail":
        """Return the event k > last, as a lower tail of the mirrored law."""
        return Tail(self.law.mirrored(), self.law.train_size - self.last - 1)

    def log_probability(self) -> float:
        law, last = self
        if last < law.least:
            return -math.inf
        if last >= law.most:
            return 0.0
        if last < law.mode:
            return self._log_sum()
        return math.log1p(-math.exp(self.complement()._log_sum()))

    def log_bracket(self) -> tuple[float, float]:
        """Return a lower and an upper limit on the log-probability, without summing."""
        law, last = self
        if last < law.least:
            return -math.inf, -math.inf
        if last >= law.mode:
            return -2.0, 0.0  # a tail that holds the mode has over 1/e² of the mass
        top, bottom = law.step_down(last)
        # In units of the last term: that term alone, and a geometric series on it.
        least, most = 1.0, bottom / (bottom - top)
        if most > _WORTH_NARROWING and (bends := self._bends()):
            slope = math.log1p((bottom - top) / top)
            if slope > bends[1]:
                least = max(least, bell_area(slope, bends[1]) * (1 - _BELL_ERROR))
                most = min(most, 1 + bell_area(slope, bends[0]) * (1 + _BELL_ERROR))
        log_term = law.log_pmf(last)
        return log_term + math.log(least), log_term + math.log(most)

    def _bends(self) -> tuple[float, float] | None:
        """The least and the most that ln(P(k−1)/P(k)) falls with each step down, over the terms that matter.

        It falls by about the sum of 1/cell over the 2×2 table, and each step moves each cell by one.
        """
        (pool, train, errors), last = self
        cells = last, errors - last, train - last, pool - train - errors + last
        if not (smallest := min(cells)):
            return None
        bend = 1 / cells[0] + 1 / cells[1] + 1 / cells[2] + 1 / cells[3]
        drift = (_BELL_SIGMAS / math.sqrt(bend) + 3) / smallest
        return (bend / (1 + drift), bend / (1 - drift)) if drift < 0.5 else None

    def _log_sum(self) -> float:
        return self.law.log_pmf(self.last) + math.log(self.law.terms_down(self.last).sum())


#: Tails whose probabilities are to be added.
Tails = tuple[Tail, ...]


def log_total(tails: Tails) -> float:
    """Return the logarithm of the sum of the tails' probabilities."""
    total = -math.inf
    for tail in tails:
        total = log_add(total, tail.log_probability())
    return total
