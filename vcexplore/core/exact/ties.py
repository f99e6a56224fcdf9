"""Compare a tail probability with a level, with as much precision as the comparison needs.

Floats decide nearly always. Within their error of the level, whole numbers decide where they are short,
then 50-digit decimals, then long whole numbers. What is still open after that is reported as open.
"""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

from vcexplore.core.exact.hypergeometric import Tail, Tails, log_total
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.series import log_add
from vcexplore.core.numerics.stirling import log_choose, precise_log_factorial

# Work is the number of terms times their length in bits; the larger budget is about a second.
_QUICK_WORK = 2e6
_MOST_WORK = 2e9
_FIXED_POINT_BITS = 240
_PRECISE = Context(prec=80, Emax=MAX_EMAX, Emin=MIN_EMIN)
_PRECISE_ERROR = Decimal("1e-50")


class Judge:
    """Says whether tails exceed one level, and remembers if it ever had to guess."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.exact = True

    def exceeds(self, tails: Tails) -> bool:
        """Whether the probability is above the level. An open case counts as above: that widens a limit."""
        if len(tails) == 1 and self.level.log > -0.5:
            # Near 1, only the complements can be told apart.
            sign = _compare((tails[0].complement(),), self.level.complement())
            sign = None if sign is None else -sign
        elif self.level.log > -0.5 and _are_certain(tails):
            sign = 1
        else:
            sign = _compare(tails, self.level)
        if sign is None:
            self.exact = False
        return sign is None or sign > 0

    def may_exceed(self, tails: Tails) -> bool:
        """False only if floats alone show that the probability is below the level."""
        return _compare_in_floats(tails, self.level) != -1


def _are_certain(tails: Tails) -> bool:
    """Whether the two tails of one law leave no count between them. No sum could tell that from 1 − 1e-60."""
    lower, upper = tails
    return upper.law.mirrored() == lower.law and upper.complement().last <= lower.last


def _compare(tails: Tails, level: Level) -> int | None:
    """The sign of probability − level, or None if it costs too much to find."""
    if (sign := _compare_in_floats(tails, level)) is not None:
        return sign
    if (threshold := level.exact()) is None:
        return None
    work = sum(map(_estimate_work, tails))
    if work > _QUICK_WORK and (sign := _compare_in_decimals(tails, threshold)) is not None:
        return sign
    if work > _MOST_WORK:
        return None
    probability = sum(map(exact_probability, tails))
    return (probability > threshold) - (probability < threshold)


def _compare_in_floats(tails: Tails, level: Level) -> int | None:
    """Return the sign of probability − level, or None if rounding errors could change it."""
    low = high = -math.inf
    error = 0.0
    for tail in tails:
        tail_low, tail_high = tail.log_bracket()
        low, high = log_add(low, tail_low), log_add(high, tail_high)
        error = max(error, tail.law.log_error(level.log))
    if low <= level.log + error and high >= level.log - error:
        low = high = log_total(tails)
    if low > level.log + error:
        return 1
    return -1 if high < level.log - error else None


def _known_probability(tail: Tail) -> Fraction | None:
    """The probability of an empty tail, a full one, or exactly half of a symmetric law."""
    law, last = tail
    if not law.least <= last < law.most:
        return Fraction(last >= law.most)
    symmetric = law.pool_size in (2 * law.train_size, 2 * law.pool_errors)
    return Fraction(1, 2) if symmetric and 2 * last + 1 == law.least + law.most else None


def _estimate_work(tail: Tail) -> float:
    """Estimate the cost of `exact_probability`: the number of terms times their length in bits."""
    if _known_probability(tail) is not None:
        return 0.0
    draws = tail.law.most - tail.law.least
    return draws * log_choose(tail.law.pool_size, draws) / math.log(2)


def exact_probability(tail: Tail) -> Fraction:
    """Return the tail's probability as a fraction, taking the smallest of p, m−p, l and n as the number drawn."""
    if (known := _known_probability(tail)) is not None:
        return known
    (pool, train, errors), last = tail
    if train + errors > pool:
        train, errors, last = pool - train, pool - errors, last - tail.law.least
    draws, marked = sorted((train, errors))
    term = total = math.comb(pool - marked, draws)
    for count in range(last):
        term = term * ((marked - count) * (draws - count))
        term //= (count + 1) * (pool - marked - draws + count + 1)
        total += term
    return Fraction(total, math.comb(pool, draws))


def _compare_in_decimals(tails: Tails, threshold: Fraction) -> int | None:
    """Return the sign of probability − threshold, or None if they agree to 50 digits."""
    with localcontext(_PRECISE):
        level = _leading_digits(threshold.numerator) / _leading_digits(threshold.denominator)
        excess = sum(map(_precise_probability, tails)) / level - 1
        if abs(excess) <= _PRECISE_ERROR:
            return None
        return 1 if excess > 0 else -1


def _leading_digits(number: int) -> Decimal:
    """Return a huge integer as a Decimal, from its first 300 bits."""
    shift = max(0, number.bit_length() - 300)
    return Decimal(number >> shift) * Decimal(2) ** shift


def _precise_probability(tail: Tail) -> Decimal:
    """Return the tail's probability in decimal arithmetic, with far more digits than a float has."""
    if (known := _known_probability(tail)) is not None:
        return Decimal(known.numerator) / known.denominator
    return _precise_sum(tail) if tail.last < tail.law.mode else 1 - _precise_sum(tail.complement())


def _precise_sum(tail: Tail) -> Decimal:
    """Sum the terms of a tail that lies below the mode, in fixed-point arithmetic."""
    law, last = tail
    pool, train, errors = law
    margins = (train, pool - train, errors, pool - errors)
    cells = (pool, last, errors - last, train - last, pool - train - errors + last)
    log_term = sum(map(precise_log_factorial, margins)) - sum(map(precise_log_factorial, cells), Decimal(0))
    term, total = 1 << _FIXED_POINT_BITS, 0
    while term:
        total += term
        top, bottom = law.step_down(last)
        term = term * top // bottom
        last -= 1
    return log_term.exp() * total / (1 << _FIXED_POINT_BITS)
