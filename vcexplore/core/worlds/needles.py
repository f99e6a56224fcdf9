"""Any h of P equally likely points are errors. The worst classifier takes the h points that the sample saw least."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.worlds.chances import log_hypergeometric, log_of_chance, log_ways
from vcexplore.core.worlds.claim import TRUTH_SLACK, Claim, Finding, Lead, LimitAt, most_allowed
from vcexplore.core.worlds.world import World

_MOST_FIXED = 30


@dataclass(frozen=True)
class Needles(World):
    """A world with a classifier that errs on any h of P points.

    Of its C(P,h) classifiers, a few fixed ones that share no point are watched, and the one that errs least.
    """

    name = "needles"

    vc_dim: int
    points: int

    @property
    def description(self) -> str:
        return (
            f"there is a classifier that errs on any {self.vc_dim:,} of {self.points:,} equally likely points, "
            f"so each has a true risk of {100 * self.vc_dim / self.points:.4g}%"
        )

    @property
    def capacity(self) -> tuple[int, None]:
        return self.vc_dim, None

    @property
    def risks(self) -> Floats:
        return np.full(self._fixed_count + 1, self.vc_dim / self.points)

    @property
    def _fixed_count(self) -> int:
        return min(self.points // self.vc_dim, _MOST_FIXED)

    @property
    def log_classifiers(self) -> float:
        return float(log_ways(self.points, np.array([self.vc_dim]))[0])

    @property
    def width(self) -> int:
        return self.points

    def training_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        seen = random.multinomial(size, np.full(self.points, 1 / self.points), samples)
        rarest = np.partition(seen, self.vc_dim - 1, axis=1)
        fixed = seen[:, : self._fixed_count * self.vc_dim].reshape(samples, self._fixed_count, self.vc_dim).sum(axis=2)
        return np.column_stack([fixed, rarest[:, : self.vc_dim].sum(axis=1)])

    def test_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        # The best shares points with the others, so it alone is tested.
        chosen = random.binomial(size, self.vc_dim / self.points, samples)
        return np.column_stack([np.zeros((samples, self._fixed_count), dtype=np.int64), chosen])


def leads(claim: Claim, needles: int, limit_at: LimitAt, remark: str = "") -> Iterator[Lead]:
    """Yield a lead whose truth just passes the limit at no training errors. The bound fails if h points go unseen."""
    limit = limit_at(claim, 0)
    if claim.test_size is None:
        return _true_risk_leads(claim, needles, limit, remark)
    return _test_error_leads(claim, needles, claim.test_size, limit, remark)


def _true_risk_leads(claim: Claim, needles: int, limit: float, remark: str) -> Iterator[Lead]:
    size = claim.train_size
    # Among l + h points, h are sure to go unseen.
    points = min(size + needles, math.ceil(needles / (max(limit, 0.0) + 2 * TRUTH_SLACK)) - 1)
    if points <= needles:
        return

    def follow() -> Finding:
        log_failure = log_unseen(needles, points, 1, [points] * size)
        return Finding(Needles.name, Needles(needles, points).description + remark, claim, log_failure)

    yield Lead(claim, _log_union(needles, points, size * math.log1p(-needles / points)), follow)


def _test_error_leads(claim: Claim, needles: int, test_size: int, limit: float, remark: str) -> Iterator[Lead]:
    size, pool = claim.train_size, claim.train_size + test_size
    copies = max(0, most_allowed(limit, test_size)) // needles + 1
    if needles * copies > test_size:
        return
    points = pool // copies
    description = (
        f"the pool of {pool:,} holds {points:,} groups of {copies:,}, "
        f"and there is a classifier that errs on any {needles:,} of the groups"
    )

    def follow() -> Finding:
        log_failure = log_unseen(needles, points, copies, range(pool, test_size, -1))
        return Finding(Needles.name, description + remark, claim, log_failure)

    log_missed = log_hypergeometric(np.array([0]), size, needles * copies, pool)[0]
    yield Lead(claim, _log_union(needles, points, log_missed), follow)


def _log_union(needles: int, points: int, log_missed: float) -> float:
    """Return ln of the union bound over all sets of needles, each of which is missed with that log-probability."""
    return min(0.0, float(log_ways(points, np.array([needles]))[0]) + log_missed)


def log_unseen(needles: int, points: int, copies: int, urn_sizes: Sequence[int]) -> float:
    """ln Pr{at least `needles` of the points are never drawn}.

    There is one draw from an urn of each size, and it holds `copies` of every point that has not been drawn yet.
    """
    # The law of the number of points seen. What passes its last entry is dropped.
    law = np.zeros(min(points - needles, len(urn_sizes)) + 1)
    law[0] = 1.0
    unseen = copies * (points - np.arange(law.size, dtype=float))
    for size in urn_sizes:
        moving = law[:-1] * unseen[:-1]
        law *= size - unseen
        law[1:] += moving
        law /= size
    return log_of_chance(float(law.sum()))
