"""Choose the bound that `select` uses unless the user names one."""

from collections.abc import Sequence
from dataclasses import replace

from vcexplore.core.bounds import Bound, Setting, built_in_bounds

_TRIAL_RATES = (0.02, 0.1, 0.3)


def find_tightest_bound(settings: Sequence[Setting]) -> Bound:
    """Return the built-in bound on the true risk that is lowest for these classes at a few fixed training errors.

    The errors that were seen play no part: choosing a bound by them would spend δ more than once.
    """
    trials = [
        replace(setting, train_errors=round(rate * setting.train_size))
        for setting in settings[:: -(-len(settings) // 8)]
        for rate in _TRIAL_RATES
    ]

    def total(bound: Bound) -> float:
        limits = (bound.limit(trial) for trial in trials)
        return sum(1.0 if limit is None else min(1.0, limit) for limit in limits)

    def always_applies(bound: Bound) -> bool:
        return bound.greatest_limit is None and all(
            bound.limit(replace(trial, train_errors=trial.train_size)) is not None
            for trial in trials[:: len(_TRIAL_RATES)]
        )

    return min(
        (bound for bound in built_in_bounds().values() if bound.target == "true_risk" and always_applies(bound)),
        key=total,
    )
