"""Limits from a held-out set whose classes stand in other shares than they do in use.

Class c has k errors among n cases, a true error rate q, and a known share π in use. Each Pr{Binomial(n, q) ≤ k} is a
p-value, and they are independent. So with confidence 1 − δ the rates lie in Fisher's region, where
−Σ ln Pr{Binomial(n, q) ≤ k} is at most the 1 − δ quantile of a gamma variable whose shape is the number of classes.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from vcexplore.core.heldout.binomial import log_at_most_at_odds, log_pmf_at_odds, rate_of, rate_with_at_most
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.rounding import UPWARDS
from vcexplore.core.numerics.series import log_add

#: Up to this `imbalance`, as after a stratified split, the classes' errors are added up.
NEARLY_IN_PROPORTION = 1.1

# Far more than the error of the roots below, which is of second order in a maximum.
_SLACK = 1 + 1e-9
_LOG_ODDS = (-60.0, 60.0)
_LOG_PRICES = (-80.0, 20.0)


class Stratum(NamedTuple):
    """The held-out cases of one class."""

    errors: int
    size: int
    #: Of the cases in use. The shares of all classes add up to 1.
    share: float


def imbalance(strata: Sequence[Stratum]) -> float:
    """Return the greatest ratio of a class's share in use to its share of the held-out cases."""
    cases = sum(stratum.size for stratum in strata)
    return max(cases * share / size if size else math.inf for _, size, share in strata if share)


def is_pooled(strata: Sequence[Stratum]) -> bool:
    """Return whether the classes are so nearly in their shares that their errors can be added up."""
    return imbalance(strata) <= NEARLY_IN_PROPORTION


def risk_in_use(strata: Sequence[Stratum], level: Level) -> float:
    """Return an upper limit on Σ π·q. Which of the two ways is taken depends on the sizes alone, never on the errors.

    >>> from decimal import Decimal
    >>> round(risk_in_use([Stratum(4, 149, 0.967), Stratum(98, 149, 0.033)], Level.of(Decimal("0.05"))), 6)
    0.093868
    """
    if not is_pooled(strata):
        return min(1.0, _greatest_sum(strata, _allowance(len(strata), level)).limit)
    errors, cases = sum(stratum.errors for stratum in strata), sum(stratum.size for stratum in strata)
    # Unequal trials have a lighter lower tail than the binomial, from one error below their mean (Hoeffding 1956).
    pooled = max(rate_with_at_most(errors, cases, level.log), (errors + 1) / cases)
    return min(1.0, imbalance(strata) * pooled * UPWARDS)


def least_share(own: Sequence[Stratum], others: Sequence[Stratum], level: Level) -> float:
    """Return a lower limit on the share of the classes `own` among the cases in use that a model flags.

    Here the errors of a stratum are its cases that were flagged. For one class, this limits its precision from below.
    """
    if not any(stratum.errors and stratum.share for stratum in own):
        return 0.0
    if not others:
        return 1.0
    missed = [stratum._replace(errors=stratum.size - stratum.errors) for stratum in own]
    allowance = _allowance(len(own) + len(others), level)
    # Dinkelbach's iteration: the rates that do worst against one share give the next, lower one.
    found, mistaken = (sum(share * errors / max(size, 1) for errors, size, share in each) for each in (own, others))
    guess = min(found / (found + mistaken), 0.999)
    while guess > 1e-12:
        weighted = [stratum._replace(share=(1 - guess) * stratum.share) for stratum in missed]
        worst = _greatest_sum([*weighted, *(each._replace(share=guess * each.share) for each in others)], allowance)
        found = sum(stratum.share * (1 - rate) for stratum, rate in zip(own, worst.rates, strict=False))
        mistaken = sum(other.share * rate for other, rate in zip(others, worst.rates[len(own) :], strict=True))
        reached = found / (found + mistaken) if found else 0.0
        is_shown = worst.limit <= sum(stratum.share for stratum in weighted)
        if is_shown and reached - guess < 1e-7:
            return guess
        # Aiming a little below what is reached ends the search on a value that the upper limit confirms.
        guess = reached - 3e-8 if is_shown else min(reached, guess) - 3e-8
    return 0.0


class _Greatest(NamedTuple):
    #: At least the greatest Σ share·q over the region.
    limit: float
    #: Where that is reached.
    rates: list[float]


def _greatest_sum(strata: Sequence[Stratum], allowance: float) -> _Greatest:
    """Return the greatest Σ share·q over Fisher's region. Any price (Lagrange multiplier) gives an upper limit."""

    @cache
    def spending(log_price: float) -> list[tuple[float, float]]:
        checkpoint()
        best = {stratum: _best_rate(stratum, log_price) for stratum in set(strata)}
        return [best[stratum] for stratum in strata]

    def unspent(log_price: float) -> float:
        return allowance - sum(cost for _, cost in spending(log_price))

    log_price = _rising_root(unspent, *_LOG_PRICES)
    rates = [rate for rate, _ in spending(log_price)]
    total = sum(stratum.share * rate for stratum, rate in zip(strata, rates, strict=True))
    return _Greatest((total + math.exp(log_price) * unspent(log_price)) * _SLACK, rates)


def _best_rate(stratum: Stratum, log_price: float) -> tuple[float, float]:
    """Return the q that maximises share·q − price·cost, and its convex cost −ln Pr{Binomial(n, q) ≤ k}."""
    errors, size, share = stratum
    if errors >= size:
        return 1.0, 0.0
    if not share:
        return 0.0, 0.0

    def log_slope_over_gain(log_odds: float) -> float:
        log_density = math.log(size - errors) + log_pmf_at_odds(errors, size, log_odds) + log_add(0.0, log_odds)
        return log_density - log_at_most_at_odds(errors, size, log_odds) + log_price - math.log(share)

    log_odds = _rising_root(log_slope_over_gain, *_LOG_ODDS)
    return rate_of(log_odds), -log_at_most_at_odds(errors, size, log_odds)


def _allowance(classes: int, level: Level) -> float:
    """Return half the quantile of χ² on 2C degrees of freedom. Logarithms let the level be of any depth."""
    counts = np.arange(classes)
    log_factorials = np.cumsum(np.log(np.maximum(counts, 1)))

    def log_level_over_tail(value: float) -> float:
        return level.log + value - float(np.logaddexp.reduce(counts * math.log(value) - log_factorials))

    return _rising_root(log_level_over_tail, 1e-12, 2 * (classes - level.log)) * _SLACK


def _rising_root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Return the root of a rising function, or the nearer end if it lies outside."""
    from scipy.optimize import brentq

    if rising(low) >= 0:
        return low
    if rising(high) <= 0:
        return high
    return float(brentq(rising, low, high, xtol=1e-11, maxiter=500))
