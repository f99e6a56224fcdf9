"""ε(μ, l, m, η): the smallest value that the deviation D can take with Pr{D > ε} ≤ η (the paper's eq. 3)."""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from vcexplore.core.hypergeometric import Law
from vcexplore.core.level import Exact, Level
from vcexplore.core.search import first_true
from vcexplore.core.series import SUM_DEPTH
from vcexplore.core.ties import Judge
from vcexplore.core.types import Side

# Above this log-level, summing from the centre is quicker than searching for a better start.
_SHALLOW = -30.0


class Quantile(NamedTuple):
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
    numerator = _from_window(arms, level)
    return _by_bisection(arms, level) if numerator is None else Quantile(numerator, True)


def _from_window(arms: tuple[Law, ...], level: Level) -> int | None:
    """Sum the terms around the answer in floats. None if the window misses it or floats cannot tell."""
    start = max(_inner_deviation(arm, level, len(arms)) for arm in arms)
    tails = sorted((arm.reaching(start) for arm in arms), key=lambda tail: tail.law.deviation(tail.last))
    columns = []
    for law, last in tails:
        # Terms are in units of the level. The cap only bites at the end of the support, where none follow.
        log_first = min(600.0, law.log_pmf(last) - level.log) if last >= law.least else -math.inf
        matters = log_first > -SUM_DEPTH - 12 or last >= law.mode
        columns.append(law.terms_down(last, max(0.0, log_first) + SUM_DEPTH) * math.exp(log_first) if matters else ())
    # Each arm's deviations step by m, so in order of size the two arms alternate.
    terms = np.zeros(len(arms) * max(map(len, columns)) + 1)
    for offset, column in enumerate(columns):
        terms[offset : len(arms) * len(column) : len(arms)] = column
    rising = np.add.accumulate(terms[::-1])
    within = int(rising.searchsorted(1.0))
    error = arms[0].log_error(level.log)
    if within == len(rising) or rising[within] <= 1 + error or rising[within - 1] >= 1 - error:
        return None
    steps, offset = divmod(len(rising) - 1 - within, len(arms))
    law, last = tails[offset]
    return law.deviation(last - steps)


def _inner_deviation(arm: Law, level: Level, sides: int) -> int:
    """A deviation that is not beyond ε, unless a one-sided level is above one half."""
    if level.log <= _SHALLOW:
        return arm.deviation(first_true(lambda count: arm.log_pmf(count) > level.log, arm.least, arm.mode))
    return 0 if sides == 2 else arm.deviation(min(arm.most, arm.mode + 1))


def _by_bisection(arms: tuple[Law, ...], level: Level) -> Quantile:
    judge = Judge(level)
    exceeds = cache(judge.exceeds)
    numerator = first_true(
        lambda deviation: not exceeds(tuple(arm.reaching(deviation + 1) for arm in arms)),
        0 if len(arms) == 2 else arms[0].deviation(arms[0].most),
        max(arm.deviation(arm.least) for arm in arms),
    )
    return Quantile(numerator, judge.exact)


def absolute_epsilon(train_size: int, level: Level) -> float:
    """The paper's eq. 4, an upper limit on ε for n = l ≥ 2: √(ln(2/η)/(l−1))."""
    return math.sqrt((math.log(2) - level.log) / (train_size - 1))


def relative_epsilon(mu: float, train_size: int, level: Level) -> float:
    """The paper's eq. 5, an upper limit on ε for n = l: 2·√(μ·ln(2/η)/l)."""
    return 2 * math.sqrt(mu * (math.log(2) - level.log) / train_size)
