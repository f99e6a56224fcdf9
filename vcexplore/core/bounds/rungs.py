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

_TAIL_POINTS = 60
# A tail runs to at least this multiple of its rung.
_TAIL_REACH = 3


class TailCurve(NamedTuple):
    """How probable it is that the gap exceeds each of `gaps`. It falls to δ at its own rung, which is among them."""

    gaps: Floats
    #: ln of the measured share of splits, or of the bound on it, capped at 1. A share of 0 is −∞.
    log_shares: Floats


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
    def refutes_capacity(self) -> bool:
        """Whether more vectors were reached than the capacity allows."""
        return self.capacity is not None and (
            math.log(self.reached.card) > self.capacity.log_count(self.reached.pool_size) + 1e-9
        )

    def without_capacity(self) -> "Ladder":
        """Return a copy without the two rungs that rest on the capacity."""
        left_out = {"capacity", "textbook"}
        gaps: dict[Rung, float] = {rung: gap for rung, gap in self.gaps.items() if rung not in left_out}
        return replace(self, capacity=None, gaps=gaps)

    def tail(self, rung: Rung) -> TailCurve:
        """Return the tail behind any rung but `textbook`."""
        reached, grid = self.reached, self._grid_through(rung)
        if rung == "fixed":
            log_shares = log_exceeding(_median_law(reached), grid, self.side)
        elif rung in ("learner", "uniform"):
            log_shares = _log_share_above(self.deviations.own if rung == "learner" else self.deviations.largest, grid)
        else:
            capacity = self.capacity if rung == "capacity" else None
            log_count = math.log(reached.card) if capacity is None else capacity.log_count(reached.pool_size)
            log_shares = np.minimum(0.0, _log_heaviest_tail(reached, grid, self.side) + log_count)
        return TailCurve(grid / reached.denominator, log_shares)

    def _grid_through(self, rung: Rung) -> Ints:
        """Return deviations that include the rung's own, and lie a whole number of training errors apart.

        One training error more moves a deviation by m. A tail is flat in between, so a finer grid would draw stairs.
        """
        reached = self.reached
        own = round(self.gaps[rung] * reached.denominator)
        lowest = max(-reached.denominator, min(0, _TAIL_REACH * own))
        highest = min(reached.denominator, max(_TAIL_REACH * own, int(self.deviations.largest.max()), 0))
        step = reached.pool_size * max(1, (highest - lowest) // (_TAIL_POINTS * reached.pool_size))
        return np.union1d(np.arange(lowest + (own - lowest) % step, highest + step, step), [lowest])


def build_ladder(
    reached: Reached,
    delta: Exact,
    side: Side,
    capacity: Capacity | None = None,
    progress: Progress = no_progress,
    earlier: Ladder | None = None,
) -> Ladder:
    """Measure the gaps of the vectors reached, and return them beside the limits that the bounds put on them.

    An `earlier` ladder of the same vectors only saves time.
    """
    level = Level.of(delta)
    known = earlier.deviations if earlier and earlier.reached is reached and earlier.side == side else None
    deviations = measure_deviations(reached, level, side, progress, known)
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


def _log_heaviest_tail(reached: Reached, deviations: Ints, side: Side) -> Floats:
    """Return the largest ln Pr{D·l·n > x} over the vectors reached, for each x of `deviations`."""
    heaviest = np.full(len(deviations), -np.inf)
    for errors in np.unique(reached.pool_errors).tolist():
        checkpoint()
        law = Law(reached.pool_size, reached.train_size, errors)
        heaviest = np.maximum(heaviest, log_exceeding(law, deviations, side))
    return heaviest


def _median_law(reached: Reached) -> Law:
    """Return the law of the vector whose number of errors on the pool is the median over the splits."""
    errors = np.sort(reached.pool_errors[reached.vector_index])
    return Law(reached.pool_size, reached.train_size, int(errors[len(errors) // 2]))


def _measured_quantile(deviations: Ints, delta: Exact) -> int:
    """Return the least of the deviations that at most a share δ of them exceed."""
    allowed = 0 if delta * len(deviations) < 1 else math.floor(Fraction(delta) * len(deviations))
    return int(np.sort(deviations)[-1 - allowed])


def _log_share_above(deviations: Ints, grid: Ints) -> Floats:
    """Return ln of the share of the deviations that exceed each point of the grid."""
    above = len(deviations) - np.searchsorted(np.sort(deviations), grid, side="right")
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(above / len(deviations)))
