"""N classifiers that err independently at one rate. The best of them looks better than it is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.worlds.chances import log_any, log_binomial, log_hypergeometric, log_sum
from vcexplore.core.worlds.claim import TRUTH_SLACK, Claim, Finding, Lead, LimitAt, most_allowed
from vcexplore.core.worlds.world import World

#: Up to this many classifiers are all watched. Of more, the fixed one and the `_BEST_WATCHED` best are.
ALL_WATCHED = 1000
_BEST_WATCHED = 100

# Up to this size every count of training errors is aimed at. Above it, the first few and these shares of the size.
_ALL_AIMED_AT = 12
_AIMED_RATES = (0.01, 0.05, 0.15, 0.3, 0.45, 0.7, 0.9)
# Counts less likely than this, against the likeliest that fails, are not worth a call of the bound.
_LOG_NEGLIGIBLE = -12.0


@dataclass(frozen=True)
class BestOf(World):
    """A world of `tried` classifiers that err independently, each at `error_rate`."""

    name = "best-of"

    tried: int
    error_rate: float

    @property
    def description(self) -> str:
        risk = f"a true risk of {100 * self.error_rate:.6g}%"
        return f"{_describe_count(self.tried)} {risk}{_describe_independence(self.tried)}"

    @property
    def capacity(self) -> tuple[None, int]:
        return None, self.tried

    @property
    def risks(self) -> Floats:
        return np.full(self.tried if self.tried <= ALL_WATCHED else 1 + _BEST_WATCHED, self.error_rate)

    @property
    def log_classifiers(self) -> float:
        return math.log(self.tried)

    @property
    def draws_in_order(self) -> bool:
        return self.tried <= ALL_WATCHED

    def training_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        if self.tried <= ALL_WATCHED or self.error_rate in (0, 1):
            return self.test_errors(random, size, samples)
        # Rényi's representation gives the least few of many uniform numbers without drawing the rest.
        spacings = random.standard_exponential((samples, _BEST_WATCHED)) / (self.tried - 1.0 - np.arange(_BEST_WATCHED))
        least = -np.expm1(-spacings.cumsum(axis=1))
        at_most = np.exp(log_binomial(np.arange(size), size, self.error_rate)).cumsum()
        return np.column_stack([random.binomial(size, self.error_rate, samples), np.searchsorted(at_most, least)])

    def test_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        return random.binomial(size, self.error_rate, (samples, self.width))


@dataclass(frozen=True)
class Rivals:
    """Independent classifiers whose truth lies just beyond the limit at `aim` training errors.

    For the true risk each has the risk `truth`. For the test error each errs on `truth` points of the pool, chosen at
    random; the failure probability is then a mean over pools, so some one pool does at least as badly.
    """

    claim: Claim
    count: int
    aim: int
    truth: float

    @property
    def description(self) -> str:
        if self.claim.test_size is None:
            return BestOf(self.count, self.truth).description
        pool = self.claim.counted + self.claim.test_size
        errors = f"{self.truth:,.0f} errors in a pool of {pool:,}"
        return f"{_describe_count(self.count)} {errors}{_describe_independence(self.count)}"

    def log_promise(self) -> float:
        """The failure probability if the limit never falls as the training errors rise."""
        return log_any(log_sum(self._log_chances(self._counts_near_aim(0))), self.count)

    def log_failure(self, limit_at: LimitAt) -> float:
        """The failure probability, from the counts on which the bound is seen to fail. It assumes nothing."""
        counts = self._counts_near_aim(_ALL_AIMED_AT)
        chances = self._log_chances(counts)
        failing: list[float] = []
        for index in np.argsort(-chances):
            if chances[index] == -math.inf or (failing and chances[index] < failing[0] + _LOG_NEGLIGIBLE):
                break
            if self._fails(int(counts[index]), limit_at):
                failing.append(chances[index])
        return log_any(log_sum(np.array(failing)), self.count)

    def _counts_near_aim(self, above: int) -> Ints:
        """Return the likely counts of training errors below the aim, and those up to `above` over it."""
        size = self.claim.counted
        below = _ALL_AIMED_AT + 3 * math.isqrt(size)
        return np.arange(max(0, self.aim - below), min(size, self.aim + above) + 1)

    def _log_chances(self, counts: Ints) -> Floats:
        """Return ln of the probability that one classifier makes each of these counts of training errors."""
        size, test_size = self.claim.counted, self.claim.test_size
        if test_size is None:
            return log_binomial(counts, size, self.truth)
        return log_hypergeometric(counts, size, int(self.truth), size + test_size)

    def _fails(self, errors: int, limit_at: LimitAt) -> bool:
        """Return whether the truth exceeds the limit that the bound gives at so many training errors."""
        limit = limit_at(self.claim, errors)
        if self.claim.test_size is None:
            return self.truth > limit + TRUTH_SLACK
        return self.truth - errors > most_allowed(limit, self.claim.test_size)


def rivals(claim: Claim, count: int, limit_at: LimitAt) -> Iterator[Rivals]:
    """Yield the hardest world for a bound at each of several training errors where its limit is not vacuous."""
    for aim in _errors_to_aim_at(claim.counted):
        limit = limit_at(claim, aim)
        if claim.test_size is None:
            if (risk := max(limit, 0.0) + 2 * TRUTH_SLACK) < 1:
                yield Rivals(claim, count, aim, risk)
        elif (test_errors := most_allowed(limit, claim.test_size) + 1) <= claim.test_size:
            yield Rivals(claim, count, aim, aim + test_errors)


def leads(claim: Claim, count: int, limit_at: LimitAt, world: str = BestOf.name, remark: str = "") -> Iterator[Lead]:
    """Yield a lead for each hardest world of `count` classifiers. The remark says why the claim covers that many."""

    def lead(contenders: Rivals) -> Lead:
        def follow() -> Finding:
            return Finding(world, contenders.description + remark, claim, contenders.log_failure(limit_at))

        return Lead(claim, contenders.log_promise(), follow)

    return map(lead, rivals(claim, count, limit_at))


def _errors_to_aim_at(size: int) -> list[int]:
    if size <= _ALL_AIMED_AT:
        return list(range(size + 1))
    return sorted({0, 1, 3, size, *(round(rate * size) for rate in _AIMED_RATES)})


def _describe_count(count: int) -> str:
    if count == 1:
        return "one classifier has"
    return f"each of {count:,} classifiers has" if count <= 10**12 else f"each of {count:.3g} classifiers has"


def _describe_independence(count: int) -> str:
    return ", and they err independently" if count > 1 else ""
