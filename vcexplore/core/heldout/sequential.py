"""A limit on an error rate that holds at every size at once, so that labelling may stop whenever it pleases.

If the true rate is q, the likelihood ratio of a lower rate against q is a martingale, and so is its mean over the rates
in (0, q). By Ville's inequality that mean ever reaches 1/δ with probability at most δ. It rises with q.
"""

import math

from vcexplore.core.heldout.binomial import SAFETY, log_at_most_at_odds, log_pmf_at_odds, rate_of
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.series import log_add

# No rate that matters has lower log-odds, and at the higher ones a float is 1.
_LOG_ODDS = (-60.0, 40.0)


def sequential_limit(errors: int, size: int, level: Level) -> float:
    """Return the q at which Pr{Binomial(l+1, q) ≥ k+1} / ((l+1)·q·Pr{Binomial(l, q) = k}) is 1/δ.

    >>> from decimal import Decimal
    >>> round(sequential_limit(40, 1000, Level.of(Decimal("0.05"))), 6)
    0.061032
    """
    if errors >= size:
        return 1.0
    low, high = _LOG_ODDS
    if errors:
        low = math.log(errors / (size - errors))
    while high - low > 1e-13:
        middle = (low + high) / 2
        if _log_mean_ratio(errors, size, middle) >= -level.log:
            high = middle
        else:
            low = middle
    return rate_of(high + SAFETY)


def is_within(errors: int, size: int, goal: float, level: Level) -> bool:
    """Return whether `sequential_limit` is at most a goal below 1, without finding it."""
    if errors >= goal * size:
        return False
    return _log_mean_ratio(errors, size, math.log(goal / (1 - goal)) - 2 * SAFETY) >= -level.log


def _log_mean_ratio(errors: int, size: int, log_odds: float) -> float:
    """Return the log of the likelihood ratio against q, averaged over the rates below q."""
    log_more_errors = log_at_most_at_odds(size - errors, size + 1, -log_odds)
    log_rate = -log_add(0.0, -log_odds)
    return log_more_errors - math.log(size + 1) - log_rate - log_pmf_at_odds(errors, size, log_odds)
