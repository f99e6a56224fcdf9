"""Limits for a model that is a fixed function of s of its l training points, and errs on k of the others.

For a stable scheme the errors count as part of the set, so those limits take only c = s + k, as `kept`.
"""

import math
from fractions import Fraction

from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.exact.ties import exact_probability
from vcexplore.core.heldout.binomial import log_at_most_at_odds, log_pmf_at_odds, rate_of
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.rounding import SAFETY
from vcexplore.core.numerics.search import first_true
from vcexplore.core.numerics.series import log_add
from vcexplore.core.numerics.stirling import log_choose

# A near tie is settled in whole numbers up to this pool size, and taken on the safe side above it.
_MOST_EXACT_POOL = 5000


def stable_risk_limit(train_size: int, kept: int, delta: Level) -> float:
    """The limit on the true risk for a stable scheme (Campi, Garatti 2023, one-sided).

    It is the q at which S(q) = Σ_{c≤i<l} [C(i,c)/C(l,c)]·(1−q)^−(l−i) reaches l/δ.

    >>> round(stable_risk_limit(1000, 110, Level(math.log(0.05))), 4)
    0.1429
    """
    if kept >= train_size:
        return 1.0
    # The slack outweighs rounding where δ is so near 1 that the root is near 0, and has no digits to spare.
    goal = math.log(train_size) - delta.log + 1e-13

    # ln S is convex and rising in u = −ln(1−q), so Newton's steps fall to the root from above, never past it.
    # They start where the first term of S alone reaches the goal, or from Bernstein's inequality if that is nearer.
    rest = train_size - kept
    hazard = (goal + log_choose(train_size, kept)) / rest
    guess = (kept + 2 * goal + math.sqrt(2 * goal * kept * rest / train_size)) / train_size
    if guess < 1:
        hazard = min(hazard, -math.log1p(-guess))
    previous = math.inf
    while True:
        log_sum, slope = _log_stable_sum(train_size, kept, hazard)
        step = (log_sum - goal) / slope
        hazard -= step
        if abs(step) < 1e-13 * hazard or previous <= abs(step) < 1e-7 * hazard + 1e-13 / train_size:
            return rate_of(_log_odds(hazard) + SAFETY)
        previous = abs(step)


def _log_odds(hazard: float) -> float:
    """Return the log-odds of the risk 1 − exp(−hazard)."""
    return hazard + math.log(-math.expm1(-hazard))


def _log_stable_sum(train_size: int, kept: int, hazard: float) -> tuple[float, float]:
    """ln S and its derivative in u. With X ~ Binomial(l,q), S = Pr{X > c}/(q·Pr{X = c})."""
    log_odds = _log_odds(hazard)
    log_risk = -log_add(0.0, -log_odds)
    log_above = log_at_most_at_odds(train_size - kept - 1, train_size, -log_odds)
    log_ratio = log_above - log_pmf_at_odds(kept, train_size, log_odds)
    rest = train_size - kept
    slope = rest * (1 + math.exp(-log_ratio)) - (kept + 1) * math.exp(-log_odds)
    # It is a weighted mean of l−i, whatever the cancellation made of it.
    return log_ratio - log_risk, slope if 1 <= slope <= rest else (rest + 1) / 2


def stable_test_errors(train_size: int, test_size: int, kept: int, delta: Level) -> int:
    """The most errors of a stable scheme on the n other points of a random split.

    It is the greatest j at which T(j) = Σ_{c≤i<l} [C(i,c)/C(l,c)]·C(m−i,l−i)/C(m−i−j,l−i) is below l/δ.

    >>> stable_test_errors(1000, 500, 110, Level(math.log(0.05)))
    84
    """
    if kept >= train_size:
        return test_size
    return first_true(lambda count: _rules_out(train_size, test_size, kept, count, delta), 1, test_size + 1) - 1


def _rules_out(train_size: int, test_size: int, kept: int, test_errors: int, delta: Level) -> bool:
    """Whether T(j) ≥ l/δ for certain.

    A term of T is C(i,c)·C(m−i,j)/(C(l,c)·C(n,j)), and its numerator counts the subsets of c+j+1 among m+1 positions
    whose (c+1)th member is at position i+1. So with X the members among the first l, which is hypergeometric,
    T = ((n+1)/(j+1))·Pr{X > c}/Pr{X = c}.
    """
    law = Law(train_size + test_size + 1, train_size, kept + test_errors + 1)
    above = Tail(law, kept).complement()
    log_at = law.log_pmf(kept)
    log_needed = log_at + math.log(train_size * (test_errors + 1) / (test_size + 1)) - delta.log
    error = 2 * law.log_error(abs(log_at) - delta.log)
    low, high = above.log_bracket()
    if low <= log_needed + error and high >= log_needed - error:
        low = high = above.log_probability()
    if low > log_needed + error:
        return True
    if high < log_needed - error or law.pool_size > _MOST_EXACT_POOL or (exact_delta := delta.exact()) is None:
        return False
    ways = math.comb(train_size, kept) * math.comb(test_size, test_errors)
    total = exact_probability(above) * Fraction(math.comb(law.pool_size, law.pool_errors), ways)
    return total * exact_delta >= train_size
