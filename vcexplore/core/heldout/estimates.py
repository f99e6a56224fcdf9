"""A true mean as the held-out cases show it: one class for each way in which the cases may have been drawn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from vcexplore.base.types import Floats, Progress, no_progress
from vcexplore.core.heldout import error_rate, gaffke, prevalence, sequential
from vcexplore.core.heldout.labels_needed import POWER, UNLUCKY_DEVIATIONS, chance_of_pass
from vcexplore.core.heldout.losses import GAFFKE, LossBound
from vcexplore.core.heldout.power import SizePlan
from vcexplore.core.heldout.prevalence import Stratum
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level

Rates = TypeVar("Rates", float, Floats)


class Estimate(ABC):
    """What the held-out cases show of one true mean."""

    @property
    @abstractmethod
    def observed(self) -> float | None:
        """The mean on the held-out cases, or None if there is no case."""

    @abstractmethod
    def limit(self, level: Level) -> float:
        """Return the one-sided upper limit on the true mean."""

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        """Return whether a new set of that size has a limit within the goal, with a chance of at least `POWER`.

        The truth is taken to be what these `labels` showed, and the goal lies above it. False if that is not known.
        """
        return False

    def is_enough_to_add(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        """Return `is_enough` for labels that are added to this set. Only a sequential limit allows that."""
        return False


class RateEstimate(Estimate):
    """A share of 1, which can be limited from both sides."""

    @property
    @abstractmethod
    def opposite(self) -> "RateEstimate":
        """The estimate of 1 − the rate."""

    def interval(self, level: Level) -> tuple[float, float]:
        """Return the two-sided interval, with half the level in each tail."""
        return error_rate.two_sided(self.limit, self.opposite.limit, level)


@dataclass(frozen=True)
class CountedRate(RateEstimate):
    """A count among independent cases."""

    count: int
    size: int
    #: Whether their number may depend on what was seen.
    sequential: bool = False

    @property
    def observed(self) -> float | None:
        return self.count / self.size if self.size else None

    @property
    def opposite(self) -> "CountedRate":
        return replace(self, count=self.size - self.count)

    def limit(self, level: Level) -> float:
        return (sequential.sequential_limit if self.sequential else error_rate.risk_limit)(self.count, self.size, level)

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        return self._is_enough_beside(0, 0, new_labels, labels, goal, level)

    def is_enough_to_add(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        return self.sequential and self._is_enough_beside(self.count, self.size, new_labels, labels, goal, level)

    def _is_enough_beside(
        self, kept_count: int, kept_size: int, new_labels: int, labels: int, goal: float, level: Level
    ) -> bool:
        if self.observed is None or goal >= 1:
            return False
        plan = SizePlan(self.observed, goal, level)

        def passes(count: int, size: int) -> bool:
            if self.sequential:
                return sequential.is_within(kept_count + count, kept_size + size, goal, level)
            return plan.passes(kept_count + count, kept_size + size)

        return chance_of_pass(passes, self.observed, new_labels, self.size / labels) >= POWER


@dataclass(frozen=True)
class WeightedRate(RateEstimate):
    """A rate in which each counted case weighs `weight` times as much as each other case.

    F1 is one: among the cases that are labelled or predicted as a class, those that are both count twice.
    """

    plain: CountedRate
    weight: float

    @property
    def observed(self) -> float | None:
        counted, others = self.weight * self.plain.count, self.plain.size - self.plain.count
        return counted / (counted + others) if self.plain.size else None

    @property
    def opposite(self) -> "WeightedRate":
        return WeightedRate(self.plain.opposite, 1 / self.weight)

    def limit(self, level: Level) -> float:
        return min(1.0, weigh_rate(self.plain.limit(level), self.weight) * (1 + 1e-15))

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        return self.plain.is_enough(new_labels, labels, weigh_rate(goal, 1 / self.weight), level)

    def is_enough_to_add(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        return self.plain.is_enough_to_add(new_labels, labels, weigh_rate(goal, 1 / self.weight), level)


def weigh_rate(rate: Rates, weight: float) -> Rates:
    """Return the rate if each counted case weighs `weight` times as much as each other. It rises with `rate`."""
    return rate if weight == 1 else weight * rate / (weight * rate + (1 - rate))


@dataclass(frozen=True, eq=False)
class MeanLoss(RateEstimate):
    """Independent losses, or the means of independent groups. Only with the span 0 to 1 is it a rate.

    The difference between two models is the mean of each case's or group's difference, with the span −1 to 1.
    """

    #: Scaled from the span to [0, 1].
    tally: Tally
    mean: float | None
    span: tuple[float, float] = (0.0, 1.0)
    bound: LossBound = GAFFKE

    @classmethod
    def of(cls, losses: Floats, span: tuple[float, float] = (0.0, 1.0), bound: LossBound = GAFFKE) -> "MeanLoss":
        """Return the estimate from losses that lie within the span."""
        (low, high), unscaled = span, Tally.of(losses)
        values = unscaled.values - low
        values /= high - low
        # The losses lie in the span. Only rounding can put a group's mean outside it.
        scaled = Tally(np.clip(values, 0, 1, out=values), unscaled.counts)
        return cls(scaled, unscaled.mean if len(losses) else None, span, bound)

    @property
    def observed(self) -> float | None:
        return self.mean

    @property
    def opposite(self) -> "MeanLoss":
        """The estimate for the losses mirrored within the span."""
        mean = None if self.mean is None else sum(self.span) - self.mean
        return MeanLoss(self.tally.mirrored, mean, self.span, self.bound)

    def limit(self, level: Level) -> float:
        return self.span[1] if self.mean is None else self.unscale(self.bound.limit(self.tally, level))

    def unscale(self, limit: float) -> float:
        """Return an upper limit on the scaled mean in the units of the span, rounded up."""
        low, high = self.span
        return min(high, limit if self.span == (0, 1) else math.nextafter(low + (high - low) * limit, math.inf))

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        """Return whether the limit is within the goal on a sample that is tilted to have an unlucky mean."""
        if self.mean is None:
            return False
        (low, high), seen = self.span, self.tally.rounded_up
        if self.bound is GAFFKE and seen.is_binary:
            as_counts = CountedRate(round(seen.total), round(seen.size))
            return as_counts.is_enough(
                round(seen.size * new_labels / labels), as_counts.size, (goal - low) / (high - low), level
            )
        size = seen.size * new_labels / labels
        tilt = UNLUCKY_DEVIATIONS / math.sqrt(size * seen.variance) if seen.variance else 0.0
        weights = seen.counts * np.maximum(0, 1 + tilt * (seen.values - seen.mean))
        limit = gaffke.approximate_limit if self.bound is GAFFKE else self.bound.limit
        return self.unscale(limit(Tally(seen.values, weights * size / weights.sum()), level)) <= goal


def mean_limits(means: Sequence[MeanLoss], level: Level, progress: Progress = no_progress) -> list[float]:
    """Return Gaffke's upper limit for each of many means, much faster than one by one."""
    limits = gaffke.limits([mean.tally for mean in means], level, progress)
    return [mean.unscale(limit) for mean, limit in zip(means, limits, strict=True)]


def upper_limits(estimates: Sequence[Estimate], level: Level, progress: Progress = no_progress) -> list[float | None]:
    """Return each estimate's upper limit, or None if it has too few cases for one. Gaffke's are found together."""

    def has_cases(estimate: Estimate) -> bool:
        if isinstance(estimate, MeanLoss):
            return estimate.tally.size >= estimate.bound.least_size
        return estimate.observed is not None

    means = [each for each in estimates if isinstance(each, MeanLoss) and each.bound is GAFFKE and has_cases(each)]
    limits: dict[Estimate, float] = dict(zip(means, mean_limits(means, level, progress), strict=True))
    for done, estimate in enumerate(estimates):
        if estimate not in limits and has_cases(estimate):
            progress(done, len(estimates))
            limits[estimate] = estimate.limit(level)
    return [limits.get(estimate) for estimate in estimates]


def mean_intervals(
    means: Sequence[MeanLoss], level: Level, progress: Progress = no_progress
) -> list[tuple[float, float]]:
    """Return Gaffke's interval for each of many means, with half the level in each tail."""
    limits = mean_limits([*means, *(mean.opposite for mean in means)], Budget(level).each_of(2), progress)
    return [
        (max(mean.span[0], math.nextafter(sum(mean.span) - opposite, -math.inf)), high)
        for mean, high, opposite in zip(means, limits, limits[len(means) :], strict=False)
    ]


@dataclass(frozen=True)
class RiskInUse(Estimate):
    """The error rate where the classes have other shares than among the held-out cases."""

    strata: tuple[Stratum, ...]

    @property
    def observed(self) -> float:
        return _rate_in_use(self.strata)

    def limit(self, level: Level) -> float:
        return prevalence.risk_in_use(self.strata, level)

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        return (
            RiskInUse(_unlucky_strata(self.strata, [1.0] * len(self.strata), new_labels / labels)).limit(level) <= goal
        )


@dataclass(frozen=True)
class ShareInUse(RateEstimate):
    """Of the cases in use that a model flags, the share that belongs to the classes `own`.

    Each stratum's errors are here the cases that it flags.
    """

    own: tuple[Stratum, ...]
    others: tuple[Stratum, ...]

    @property
    def observed(self) -> float | None:
        flagged = _rate_in_use(self.own + self.others)
        return _rate_in_use(self.own) / flagged if flagged else None

    @property
    def opposite(self) -> "ShareInUse":
        return ShareInUse(self.others, self.own)

    def limit(self, level: Level) -> float:
        return math.nextafter(1 - prevalence.least_share(self.others, self.own, level), 1)

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        if (share := self.observed) is None:
            return False
        effects = [1 - share] * len(self.own) + [-share] * len(self.others)
        strata = _unlucky_strata(self.own + self.others, effects, new_labels / labels)
        return ShareInUse(strata[: len(self.own)], strata[len(self.own) :]).limit(level) <= goal


def _rate_in_use(strata: tuple[Stratum, ...]) -> float:
    """Return the strata's held-out error rates, weighted by their shares in use."""
    return math.fsum(share * errors / size for errors, size, share in strata)


def _unlucky_strata(strata: tuple[Stratum, ...], effects: Sequence[float], times: float) -> tuple[Stratum, ...]:
    """Return strata `times` as large, on which Σ effect·share·rate is `UNLUCKY_DEVIATIONS` above what was seen."""
    errors, sizes, shares = np.array(strata).T
    rates, weights, new_sizes = errors / sizes, shares * effects, np.ceil(sizes * times)
    variances = rates * (1 - rates) / new_sizes
    if deviation := math.sqrt(weights**2 @ variances):
        rates = np.clip(rates + UNLUCKY_DEVIATIONS * weights * variances / deviation, 0, 1)
    return tuple(
        Stratum(round(rate * size), int(size), share)
        for rate, size, share in zip(rates.tolist(), new_sizes.tolist(), shares.tolist(), strict=True)
    )
