"""The ladder from one fixed classifier to the textbook's bound, on one pool: its rungs, and the tail behind each.

It needs every label of the pool, so it explains a bound and certifies nothing.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.types import Floats, Ints, Progress, Side, no_progress
from vcexplore.core.bounds.classical import vc_original
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.epsilon import quantile
from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.exact.reached import Deviations, Reached, measure_deviations
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.core.numerics.level import Level
from vcexplore.params.exact import Exact

#: `fixed`: ε of one classifier, at the median number of errors on the pool.
#: `learner`: the gap of the classifier that was trained on that very split.
#: `uniform`: the largest gap over all the vectors reached (eq. 1, 2).
#: `counted`: the largest ε over those vectors at δ/Card (eq. 6).
#: `capacity`: the same at δ/G(m) (eq. 8).
#: `textbook`: the margin of the bound `vc-original`, which is about the true risk.
Rung = Literal["fixed", "learner", "uniform", "counted", "capacity", "textbook"]

_TAIL_POINTS = 200
# The tails run this far beyond the highest rung that they show.
_TAIL_REACH = 1.15


class TailCurves(NamedTuple):
    """How probable it is that the gap exceeds each of `gaps`. A curve falls to δ at its own rung."""

    gaps: Floats
    #: ln of the measured share of splits, or of the bound on it, capped at 1. A share of 0 is −∞.
    log_shares: dict[Rung, Floats]


@dataclass(frozen=True, eq=False)
class Ladder:
    """The rungs of one learner on one pool."""

    reached: Reached
    deviations: Deviations
    delta: Exact
    side: Side
    #: Without one, there are no rungs `capacity` and `textbook`.
    capacity: Capacity | None
    #: For each rung in order, the gap that is exceeded on at most a share δ of the splits.
    gaps: dict[Rung, float]

    @property
    def failure_share(self) -> float:
        """The share of fresh splits on which eq. 6 fails. With the whole count it is at most δ."""
        return float(self.deviations.failed.mean())

    @property
    def resolves_delta(self) -> bool:
        """Whether there are splits enough to see a share δ. If not, the measured rungs are just the largest gaps."""
        return self.reached.exhaustive or self.delta * self.reached.splits >= 1

    @property
    def refutes_capacity(self) -> bool:
        """Whether more vectors were reached than the capacity allows."""
        return self.capacity is not None and (
            math.log(self.reached.card) > self.capacity.log_count(self.reached.pool_size) + 1e-9
        )

    def without_capacity(self) -> "Ladder":
        """Return a copy without the two rungs that rest on the capacity."""
        gaps = {rung: gap for rung, gap in self.gaps.items() if rung not in ("capacity", "textbook")}
        return replace(self, capacity=None, gaps=gaps)

    def tails(self) -> TailCurves:
        """Return the tails of all the rungs but `textbook`, which lies far off their scale."""
        reached = self.reached
        shown = [round(gap * reached.denominator) for rung, gap in self.gaps.items() if rung != "textbook"]
        highest = min(reached.denominator, _TAIL_REACH * max(*shown, int(self.deviations.largest.max()), 1))
        grid = np.union1d(np.linspace(min(0, *shown), highest, _TAIL_POINTS).astype(np.int64), shown)
        worst = np.full(len(grid), -np.inf)
        for errors in np.unique(reached.pool_errors).tolist():
            checkpoint()
            law = Law(reached.pool_size, reached.train_size, errors)
            worst = np.maximum(worst, log_exceeding(law, grid, self.side))
        curves: dict[Rung, Floats] = {
            "fixed": log_exceeding(_median_law(reached), grid, self.side),
            "learner": _log_share_above(self.deviations.own, grid),
            "uniform": _log_share_above(self.deviations.largest, grid),
            "counted": np.minimum(0.0, worst + math.log(reached.card)),
        }
        if self.capacity is not None:
            curves["capacity"] = np.minimum(0.0, worst + self.capacity.log_count(reached.pool_size))
        return TailCurves(grid / reached.denominator, curves)


def build_ladder(
    reached: Reached, delta: Exact, side: Side, capacity: Capacity | None = None, progress: Progress = no_progress
) -> Ladder:
    """Measure the gaps of the vectors reached, and return them beside the limits that the bounds put on them."""
    level = Level.of(delta)
    deviations = measure_deviations(reached, level, side, progress)
    numerators: dict[Rung, int] = {
        "fixed": quantile(_median_law(reached), level, side).numerator,
        "learner": _measured_quantile(deviations.own, delta),
        "uniform": _measured_quantile(deviations.largest, delta),
        "counted": int(reached.epsilons(Budget(level).each_of(reached.card), side).max()),
    }
    gaps = {rung: numerator / reached.denominator for rung, numerator in numerators.items()}
    if capacity is not None:
        epsilons = reached.epsilons(capacity.share(level, reached.pool_size), side)
        gaps["capacity"] = int(epsilons.max()) / reached.denominator
        # With no training errors, the limit is the margin.
        setting = Setting(reached.train_size, reached.pool_size - reached.train_size, 0, capacity, level)
        gaps["textbook"] = vc_original(setting)
    return Ladder(reached, deviations, delta, side, capacity, gaps)


def log_exceeding(law: Law, deviations: Ints, side: Side) -> Floats:
    """Return ln Pr{D·l·n > x} for each x of `deviations`, which are at least 0 for side "two"."""
    arms = [
        _log_lower_tails(arm, (arm.pool_errors * arm.train_size - deviations - 1) // arm.pool_size)
        for arm in law.arms(side)
    ]
    return np.asarray(np.minimum(0.0, np.logaddexp.reduce(arms)))


def _log_lower_tails(law: Law, lasts: Ints) -> Floats:
    """Return ln Pr{k ≤ last} for each of `lasts`, adding up only the terms between the least and the greatest."""
    within = lasts.clip(law.least, law.most)
    first = int(within.min())
    top, bottom = law.step_down(np.arange(first + 1, within.max() + 1, dtype=np.float64))
    log_terms = law.log_pmf(first) + np.cumsum(np.log(bottom / top))
    log_tails = np.logaddexp.accumulate(np.append(Tail(law, first).log_probability(), log_terms))
    return np.where(lasts < law.least, -np.inf, log_tails[within - first])


def _median_law(reached: Reached) -> Law:
    errors = np.sort(reached.pool_errors[reached.vector_index])
    return Law(reached.pool_size, reached.train_size, int(errors[len(errors) // 2]))


def _measured_quantile(deviations: Ints, delta: Exact) -> int:
    """Return the least of the deviations that at most a share δ of them exceed."""
    allowed = 0 if delta * len(deviations) < 1 else math.floor(Fraction(delta) * len(deviations))
    return int(np.sort(deviations)[-1 - allowed])


def _log_share_above(deviations: Ints, grid: Ints) -> Floats:
    above = len(deviations) - np.searchsorted(np.sort(deviations), grid, side="right")
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(above / len(deviations)))
