"""Choose which bounds to use, without looking at the training errors.

Each bound fails with chance δ, so the least of several limits can fail more often. A bound that is chosen from the
sizes, the capacity and δ alone keeps its guarantee. So the bounds compete at a standard error rate, not at the user's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from vcexplore.core.bounds import TARGETS, Approach, Bound, Kind, LimitSide, Setting
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, KL
from vcexplore.core.bounds.on_test import Evaluate, limit_on_test
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level
from vcexplore.params.exact import Exact

#: The training error at which the bounds compete, and the one that decides if all are vacuous there.
_STANDARD_RATES: dict[LimitSide, tuple[float, float]] = {"upper": (0.1, 0), "lower": (0.3, 1)}
# A compression size and a KL depend on the data too, so they get standard values: a share of l, and a number of nats.
_STANDARD_SHARE_KEPT, _STANDARD_KL = 0.01, 5


@dataclass(frozen=True, kw_only=True)
class Choice:
    """The transductive or the classical bound to use for one kind of evidence, with its limits."""

    id: str
    approach: Approach
    kind: Kind
    #: The limit on the bound's own target, or None if it does not apply at these training errors.
    limit: float | None
    #: Its limit on the error on the test points, by which the approaches are compared. PAC-Bayes bounds have none.
    test_error_limit: float | None


@dataclass(frozen=True)
class _Contest:
    """All that the choice may depend on: a question without its training errors."""

    train_size: int
    test_size: int
    capacity: Capacity
    delta: Exact
    inputs: tuple[tuple[str, Any], ...]
    side: LimitSide

    def setting_at(self, rate: float) -> Setting:
        """Return the setting with that training error rate."""
        level, inputs = Level.of(self.delta), dict(self.inputs)
        setting = Setting(self.train_size, self.test_size, 0, self.capacity, level, inputs, self.side)
        return replace(setting, train_errors=int(rate * setting.not_kept))


def recommend(bounds: Sequence[Bound], setting: Setting, delta: Exact, evaluate: Evaluate) -> tuple[Choice, ...]:
    """Return, for each kind of evidence, the built-in bound to use and then the best of the other approach."""
    built_in = [bound for bound in bounds if bound.built_in]
    standard = {COMPRESSION_SIZE.name: int(_STANDARD_SHARE_KEPT * setting.train_size), KL.name: _STANDARD_KL}
    # The inputs of a user's bound play no part, and need not be hashable.
    used = {*standard, *(each.name for bound in built_in for each in bound.inputs)}
    inputs = tuple((name, standard.get(name, value)) for name, value in setting.inputs.items() if name in used)
    contest = _Contest(setting.train_size, setting.test_size, setting.capacity, delta, inputs, setting.side)
    return tuple(
        Choice(
            id=bound.id,
            approach=TARGETS[bound.target].approach,
            kind=kind,
            limit=evaluate(bound, setting).limit,
            test_error_limit=limit_on_one_scale(bound, setting, evaluate),
        )
        for kind in setting.kinds
        for bound in _choose(tuple(bound for bound in built_in if bound.kind == kind), contest)
    )


def limit_on_one_scale(bound: Bound, setting: Setting, evaluate: Evaluate = Bound.evaluate) -> float | None:
    """Return a bound's limit on the test error, or None if it gives none."""
    if bound.target == "true_risk":
        return limit_on_test(bound, setting, evaluate).limit
    return evaluate(bound, setting).limit if bound.target == "test_error" else None


# Choosing costs as much as the answer itself, and the choice stays the same while only the errors change.
@lru_cache(maxsize=256)
def _choose(bounds: tuple[Bound, ...], contest: _Contest) -> tuple[Bound, ...]:
    """Return the tightest bound on each target at a standard error rate, the tighter on one scale first."""
    for rate in _STANDARD_RATES[contest.side]:
        standard = contest.setting_at(rate)
        looseness = {bound: _looseness(bound.limit(standard), contest.side) for bound in bounds}
        if min(looseness.values(), default=0) < 1:
            break
    # On a tie a published bound wins, and then the one that was declared first.
    ranked = sorted(bounds, key=lambda bound: (looseness[bound], not bound.reviewed))
    best = {bound.target: bound for bound in reversed(ranked) if looseness[bound] < math.inf}

    def on_one_scale(bound: Bound) -> tuple[float, bool]:
        """Return the key to sort by. A tie goes to the bound that assumes less, but in PAC-Bayes to the usual one."""
        is_preferred = bound.target in ("test_error", "gibbs_risk")
        if bound.target == "test_error":
            return looseness[bound], not is_preferred
        return _looseness(limit_on_one_scale(bound, standard), contest.side), not is_preferred

    return tuple(sorted(best.values(), key=on_one_scale))


def _looseness(limit: float | None, side: LimitSide) -> float:
    """Return a number that is smaller for a tighter limit, 1 for a vacuous one, and infinite for none."""
    if limit is None:
        return math.inf
    return min(1.0, limit) if side == "upper" else 1 - limit
