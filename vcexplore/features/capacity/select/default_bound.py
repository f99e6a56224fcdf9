"""Choose the bound that `select` uses unless the user names one."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from vcexplore.core.bounds import Bound, Setting, built_in_bounds
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level

_TRIAL_RATES = (0.02, 0.1, 0.3)


@dataclass(frozen=True)
class _Class:
    """All of a class's setting that the choice may depend on. Levels are compared by their logarithms."""

    train_size: int
    test_size: int
    capacity: Capacity
    log_level: float
    level: Level = field(compare=False)


def find_tightest_bound(settings: Sequence[Setting]) -> Bound:
    """Return the built-in bound on the true risk that is lowest for these classes at a few fixed training errors.

    The errors that were seen play no part: choosing a bound by them would spend δ more than once.
    """
    some = settings[:: -(-len(settings) // 8)]
    return _choose(
        tuple(_Class(each.train_size, each.test_size, each.capacity, each.delta.log, each.delta) for each in some)
    )


# Choosing costs several times as much as the limits, and the choice stays the same while only the errors change.
@lru_cache(maxsize=64)
def _choose(classes: tuple[_Class, ...]) -> Bound:
    """Return the bound with the least sum of margins over the trials, of those that always apply.

    No margin is negative, since δ is at most a half. So it is enough to go on with the bound whose sum so far is least.
    """
    trials = [
        Setting(each.train_size, each.test_size, round(rate * each.train_size), each.capacity, each.level)
        for each in classes
        for rate in _TRIAL_RATES
    ]
    bounds = [bound for bound in built_in_bounds().values() if bound.target == "true_risk"]
    # Each entry is a bound's sum so far, its index, and how many trials are left. The last trials have wide margins.
    queue = [(0.0, index, len(trials)) for index, bound in enumerate(bounds) if bound.greatest_limit is None]
    while True:
        total, index, left = heapq.heappop(queue)
        if left:
            limit = bounds[index].limit(trials[left - 1])
            margin = (1.0 if limit is None else min(1.0, limit)) - trials[left - 1].rate
            heapq.heappush(queue, (total + margin, index, left - 1))
        elif _always_applies(bounds[index], trials[:: len(_TRIAL_RATES)]):
            return bounds[index]


def _always_applies(bound: Bound, settings: Sequence[Setting]) -> bool:
    """Return whether the bound gives a limit in these settings even if every training point is wrong."""
    return all(bound.limit(replace(setting, train_errors=setting.train_size)) is not None for setting in settings)
