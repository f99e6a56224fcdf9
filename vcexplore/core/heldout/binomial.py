"""Inversions of binomial tails in the error rate, at levels of any depth, rounded upwards."""

import math

from vcexplore.core.numerics.series import SUM_DEPTH, descend, log_add
from vcexplore.core.numerics.stirling import log_choose

# Added to the log-odds of each root: over five times the rounding error at 1e10 trials.
SAFETY = 2e-10


def rate_with_at_most(errors: int, trials: int, log_level: float) -> float:
    """Return the q at which Pr{Binomial(trials, q) ≤ errors} falls to the level."""
    return 1.0 if errors >= trials else rate_of(_solve_log_odds(errors, trials, log_level) + SAFETY)


def rate_with_at_least(errors: int, trials: int, log_level: float) -> float:
    """Return the q at which Pr{Binomial(trials, q) ≥ errors} rises to the level, for errors ≥ 1."""
    return 1.0 if errors > trials else rate_of(SAFETY - _solve_log_odds(trials - errors, trials, log_level))


def log_at_most(errors: int, trials: int, rate: float) -> float:
    """Return ln Pr{Binomial(trials, rate) ≤ errors}."""
    if errors < 0 or (rate >= 1 and errors < trials):
        return -math.inf
    if errors >= trials or rate <= 0:
        return 0.0
    return log_at_most_at_odds(errors, trials, math.log(rate) - math.log1p(-rate))


def rate_of(log_odds: float) -> float:
    """Return the rate q with these log-odds, rounded upwards."""
    return min(1.0, math.nextafter(math.exp(-log_add(0.0, -log_odds)), 2))


def _solve_log_odds(errors: int, trials: int, log_level: float) -> float:
    """Return the log-odds at which the lower tail equals the level. Its log is concave, so Newton's steps converge."""
    log_level = min(log_level, -1e-12)
    rest = trials - errors
    log_odds = math.log((errors + 1) / rest) + math.sqrt(-2 * log_level * (1 / (errors + 1) + 1 / rest))
    # The tail is at most C(trials, errors)·(1 − q)^rest. At the deepest levels that gives a far nearer start.
    log_odds = min(log_odds, 1 + (log_choose(trials, errors) - log_level) / rest)
    previous = math.inf
    while True:
        log_tail = log_at_most_at_odds(errors, trials, log_odds)
        log_density = log_pmf_at_odds(errors, trials, log_odds) - log_add(0.0, -log_odds) + math.log(rest)
        step = (log_tail - log_level) * math.exp(log_tail - log_density)
        log_odds += step
        if abs(step) < 1e-13 or previous <= abs(step) < 1e-7 * (1 + abs(log_odds)):
            return log_odds
        previous = abs(step)


def log_pmf_at_odds(errors: int, trials: int, log_odds: float) -> float:
    """Return ln Pr{Binomial(trials, q) = errors}, from the log-odds of q."""
    log_wrong, log_right = -log_add(0.0, -log_odds), -log_add(0.0, log_odds)
    return log_choose(trials, errors) + errors * log_wrong + (trials - errors) * log_right


def log_at_most_at_odds(errors: int, trials: int, log_odds: float) -> float:
    """Return ln Pr{Binomial(trials, q) ≤ errors} for errors < trials, from the log-odds of q."""
    if log_odds > math.log((errors + 1) / (trials - errors)):
        return _log_sum(errors, trials, log_odds)
    return math.log1p(-math.exp(_log_sum(trials - errors - 1, trials, -log_odds)))


def _log_sum(errors: int, trials: int, log_odds: float) -> float:
    """Return the log of the lower tail, for a count below the mode."""
    if errors == 0:
        return log_pmf_at_odds(0, trials, log_odds)
    against = math.exp(-log_odds)
    slope = log_odds - math.log(errors / (trials - errors + 1))
    variance = errors * (trials - errors) / trials
    terms = descend(lambda count: against * count / (trials + 1 - count), errors, 0, SUM_DEPTH, slope, variance)
    return log_pmf_at_odds(errors, trials, log_odds) + math.log(terms.sum())
