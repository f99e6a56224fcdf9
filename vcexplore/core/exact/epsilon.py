"""ε(μ, l, m, η): the smallest value that the deviation D can take with Pr{D > ε} ≤ η (the paper's eq. 3)."""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Floats, Side
from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.exact.ties import Judge
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true
from vcexplore.params.exact import Exact

# Above this log-level, summing from the centre is quicker than searching for a better start.
_SHALLOW = -22.0


class Quantile(NamedTuple):
    """The value of ε, as a whole numerator over l·n."""

    #: ε times l·n.
    numerator: int
    #: False if a tie was too costly to settle, and the larger ε was taken.
    exact: bool


def nearest_count(rate: Exact, size: int) -> int:
    """The whole number nearest to rate·size, halves up."""
    if rate < 1e-30:
        return 0
    top, bottom = rate.as_integer_ratio()
    return (2 * top * size + bottom) // (2 * bottom)


def count_at_least(rate: Exact, size: int) -> int:
    """⌈rate·size⌉."""
    return int(rate > 0) if rate < 1e-30 else math.ceil(Fraction(rate) * size)


def quantile(law: Law, level: Level, side: Side) -> Quantile:
    """ε for one law and level.

    >>> quantile(Law(pool_size=5, train_size=1, pool_errors=1), Level.of(Fraction(1, 5)), "two")
    Quantile(numerator=1, exact=True)
    """
    arms = law.arms(side)
    if len(arms) == 1 and level.log > -0.69:
        # Short of a tie, the same count is the quantile of the other side at 1 − η.
        opposite, settled = _quantile_by_summing((arms[0].mirrored(),), level.complement())
        numerator = -opposite
    else:
        numerator, settled = _quantile_by_summing(arms, level)
    return Quantile(numerator, True) if settled else _quantile_by_bisection(arms, level, numerator)


def _quantile_by_summing(arms: tuple[Law, ...], level: Level) -> tuple[int, bool]:
    """Return ε's numerator from a float sum of the terms around it, and whether floats settle it."""
    start = max(_inner_deviation(arm, level, len(arms)) for arm in arms)
    tails = sorted((arm.reaching(start) for arm in arms), key=lambda tail: tail.law.deviation(tail.last))
    error = arms[0].log_error(level.log)
    columns = [_terms_in_levels(tail, level, error) for tail in tails]
    # Each arm's deviations step by m, so in order of size the two arms alternate.
    rising = np.zeros(len(arms) * max(map(len, columns)) + 1)
    for offset, column in enumerate(columns):
        rising[::-1][offset : len(arms) * len(column) : len(arms)] = column
    np.add.accumulate(rising, out=rising)
    within = int(rising.searchsorted(1.0))
    settled = within < len(rising) and rising[within] > 1 + error and rising[within - 1] < 1 - error
    steps, offset = divmod(len(rising) - 1 - within, len(arms))
    law, last = tails[offset]
    return law.deviation(last - steps), bool(settled)


def _terms_in_levels(tail: Tail, level: Level, error: float) -> Floats:
    """The tail's terms from the last one down, divided by the level, leaving out under a tenth of `error`."""
    law, last = tail
    if last < law.least:
        return np.empty(0)
    # The cap only bites at the end of the support, where no terms follow.
    log_first = min(600.0, law.log_pmf(last) - level.log)
    terms = law.terms_down(last, max(0.0, log_first) + math.log(10 / error))
    terms *= math.exp(log_first)
    return terms


def _inner_deviation(arm: Law, level: Level, sides: int) -> int:
    """A deviation that is not beyond ε. One-sided, that holds for levels up to about one half."""
    if level.log <= _SHALLOW:
        return arm.deviation(first_true(lambda count: arm.log_pmf(count) > level.log, arm.least, arm.mode))
    return 0 if sides == 2 else arm.deviation(min(arm.most, arm.mode + 1))


def _quantile_by_bisection(arms: tuple[Law, ...], level: Level, guess: int) -> Quantile:
    """Find ε by bisection, starting near `guess` and settling ties exactly."""
    judge = Judge(level)
    exceeds = cache(judge.exceeds)

    def within_level(deviation: int) -> bool:
        return not exceeds(tuple(arm.reaching(deviation + 1) for arm in arms))

    low = 0 if len(arms) == 2 else arms[0].deviation(arms[0].most)
    high = max(arm.deviation(arm.least) for arm in arms)
    # The guess is rarely off by more than one count.
    for probe in (guess - arms[0].pool_size - 1, guess + arms[0].pool_size):
        if low <= probe < high:
            low, high = (low, probe) if within_level(probe) else (probe + 1, high)
    return Quantile(first_true(within_level, low, high), judge.exact)


def absolute_epsilon(train_size: int, level: Level) -> float:
    """The paper's eq. 4, an upper limit on ε for n = l ≥ 2: √(ln(2/η)/(l−1))."""
    return math.sqrt((math.log(2) - level.log) / (train_size - 1))


def relative_epsilon(mu: float, train_size: int, level: Level) -> float:
    """The paper's eq. 5, an upper limit on ε for n = l: 2·√(μ·ln(2/η)/l)."""
    return 2 * math.sqrt(mu * (math.log(2) - level.log) / train_size)
