"""What the errors on a held-out set say of a model that was fixed without it.

Every function takes the level left to one model: δ/N when N of them were tried.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from vcexplore.core.exact.interval import most_test_errors
from vcexplore.core.exact.ties import Judge
from vcexplore.core.heldout.binomial import SAFETY, rate_with_at_most
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level

# For fewer intervals than this, loading SciPy takes longer than finding each.
_WORTH_SCIPY = 200
# SciPy's inverse is not to be trusted in the far tails.
_LEAST_SCIPY_LOG_LEVEL = -40.0


def risk_limit(errors: int, size: int, level: Level) -> float:
    """Return the Clopper–Pearson upper limit on the true error rate."""
    return rate_with_at_most(errors, size, level.log)


def complement(limit: float) -> float:
    """Turn an upper limit on a rate into a lower limit on 1 − the rate, rounded down."""
    return max(0.0, math.nextafter(1 - limit, -1))


def future_errors(errors: int, size: int, future_size: int, level: Level) -> int:
    """Return the most errors among the next cases: the top of the paper's exact interval, one-sided.

    It is not `future_size` times `risk_limit`, because the next cases are a sample too.
    """
    return most_test_errors(size, future_size, errors, Judge(level))


def two_sided(
    limit: Callable[[Level], float], opposite_limit: Callable[[Level], float], level: Level
) -> tuple[float, float]:
    """Return an interval from upper limits on a rate and on 1 − the rate, with half the level in each tail."""
    tails = Budget(level)
    return complement(opposite_limit(tails.one_of(2))), limit(tails.one_of(2))


def rate_interval(hits: int, size: int, level: Level) -> tuple[float, float]:
    """Return the two-sided Clopper–Pearson interval. With no cases it is all of [0, 1]."""
    return two_sided(partial(risk_limit, hits, size), partial(risk_limit, size - hits, size), level)


def rate_intervals(hits: Sequence[int], sizes: Sequence[int], level: Level) -> list[tuple[float, float]]:
    """Return `rate_interval` for each of many counts."""
    counts = list(zip(hits, sizes, strict=True))
    distinct = list(set(counts))
    found = {}
    if len(distinct) >= _WORTH_SCIPY and level.log >= _LEAST_SCIPY_LOG_LEVEL:
        found = _checked_intervals(distinct, math.exp(Budget(level).each_of(2).log))
    found |= {count: rate_interval(*count, level) for count in distinct if count not in found}
    return [found[count] for count in counts]


def _checked_intervals(counts: list[tuple[int, int]], tail: float) -> dict[tuple[int, int], tuple[float, float]]:
    """Return SciPy's intervals, widened by the usual margin, for those counts where the tails confirm them."""
    from scipy import special

    hits, sizes = np.array(counts, dtype=np.float64).T
    # The lower limit on the hits, and the lower limit on the misses.
    seen = np.array([hits, sizes - hits])
    shapes = np.maximum(seen, 1), sizes - seen + 1
    least = special.betaincinv(*shapes, tail)
    least *= 1 - SAFETY * (1 - least)
    holds = ((special.betainc(*shapes, least) <= tail) | (seen == 0)).all(axis=0)
    low, least_missed = np.where(seen == 0, 0.0, least)
    high = np.minimum(1.0, np.nextafter(1 - least_missed, 2))
    ends = zip(low.tolist(), high.tolist(), strict=True)
    return {count: interval for count, interval, is_sure in zip(counts, ends, holds, strict=True) if is_sure}
