"""Running totals of how one bound fares on samples. Nothing here grows with their number."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.worlds.claim import TRUTH_SLACK

# Shares of a margin are counted in steps of this fineness, rounded up, and as far as `_MOST_SHARE`.
_SHARE_STEPS = 1000
_MOST_SHARE = 100


class Cases(NamedTuple):
    """The distinct pairs of training errors and truth in some samples, so that a bound judges each pair only once."""

    train_errors: Ints
    truths: Floats
    #: The index of each watched classifier's pair, with a row for each sample.
    indices: Ints

    @classmethod
    def of(cls, train_errors: Ints, truth_indices: Ints, truths: Floats) -> "Cases":
        codes, indices = _unique_with_inverse(train_errors * truths.size + truth_indices)
        return cls(codes // truths.size, truths[codes % truths.size], indices.reshape(train_errors.shape))


def _unique_with_inverse(codes: Ints) -> tuple[Ints, Ints]:
    """Return what `np.unique(codes, return_inverse=True)` does, by counting where the codes lie close together."""
    least = int(codes.min())
    if codes.max() - least > 4 * codes.size:
        return np.unique(codes, return_inverse=True)
    occurs = np.bincount((codes - least).ravel()) > 0
    return least + np.flatnonzero(occurs), (occurs.cumsum() - 1).take(codes - least)


class Score:
    """Running totals of one bound's failures. It fails on a sample if any watched classifier passes its limit."""

    def __init__(self, limit_at: Callable[[int], float], train_size: int, on_test_set: bool = False) -> None:
        self.on_test_set = on_test_set
        self.failures = 0
        #: The samples on which the classifier that was fixed in advance passed its limit.
        self.fixed_failures = 0
        #: The samples on which it gave the chosen classifier a limit.
        self.answers = 0
        self._limit_at = limit_at
        self._train_size = train_size
        self._limits = np.full(train_size + 1, np.nan)
        self._chosen: Counter[int] = Counter()
        self._needed: Counter[int] = Counter()

    def prepare(self, counts: Ints, progress: Callable[[], None]) -> None:
        """Ask the bound for its limits at these training errors, each only once."""
        for errors in counts[np.isnan(self._limits[counts])]:
            progress()
            self._limits[errors] = self._limit_at(int(errors))

    def add(self, cases: Cases, chosen: Ints) -> Bools:
        """Add samples to the totals, and return a mask of those on which the chosen classifier passed its limit.

        `chosen` holds the index of the chosen classifier's pair on each sample.
        """
        limits = self._limits[cases.train_errors]
        broken = cases.truths > limits + TRUTH_SLACK
        needed = self._needed_steps(cases, limits, broken).take(cases.indices).max(axis=1)
        self._needed.update(needed.tolist())
        self.failures += int((needed > _SHARE_STEPS).sum())
        self.fixed_failures += int(broken[cases.indices[:, 0]].sum())
        answered = chosen[np.isfinite(limits[chosen])]
        self.answers += answered.size
        self._chosen.update(cases.train_errors[answered].tolist())
        return np.asarray(broken[chosen])

    def _needed_steps(self, cases: Cases, limits: Floats, broken: Bools) -> Ints:
        """Return the share of the margin that each pair uses, in steps. It is over 1 just where the limit is broken."""
        rates = cases.train_errors / self._train_size
        # No multiple of a margin of zero mends a failure.
        shares = np.where(broken, np.inf, 0.0)
        np.divide(cases.truths - rates - TRUTH_SLACK, limits - rates, out=shares, where=limits > rates)
        steps: Ints = np.ceil(shares.clip(0, _MOST_SHARE) * _SHARE_STEPS).astype(int)
        return np.where(broken, np.maximum(steps, _SHARE_STEPS + 1), np.minimum(steps, _SHARE_STEPS))

    def limit_at(self, errors: int) -> float:
        return float(self._limits[errors])

    def mean_limit(self, margin_share: float = 1.0) -> float | None:
        """The chosen classifier's limit, with that share of its margin, over the samples on which there was one."""
        if not self.answers:
            return None
        counts, times = np.array(sorted(self._chosen.items())).T
        rates = counts / self._train_size
        return float((rates + margin_share * (self._limits[counts] - rates)) @ times) / self.answers

    def needed_share(self, delta: Fraction) -> float | None:
        """The least share of its margin with which it would have failed on at most δ of the samples, if any would."""
        spare = math.floor(delta * self._needed.total())
        for step in sorted(self._needed, reverse=True):
            spare -= self._needed[step]
            if spare < 0:
                return step / _SHARE_STEPS if step < _MOST_SHARE * _SHARE_STEPS else None
        return None
