"""A classical limit, on the true risk, as one on the error on n test points that the model never saw."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from vcexplore.core.bounds.base import Bound, Outcome
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.heldout.binomial import log_at_most_at_odds
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.rounding import SAFETY
from vcexplore.core.numerics.search import first_true_around

Evaluate = Callable[[Bound, Setting], Outcome]

#: The share of δ for the limit on the true risk. The rest is for the luck of the test points.
RISK_SHARE = Fraction(9, 10)


def split_delta(setting: Setting) -> tuple[Setting, Level]:
    """Return the setting for the limit on the true risk, and the level that is left for the test points' luck."""
    budget = Budget(setting.delta)
    return replace(setting, delta=budget.part(RISK_SHARE)), budget.part(1 - RISK_SHARE)


def limit_on_test(bound: Bound, setting: Setting, evaluate: Evaluate = Bound.evaluate) -> Outcome:
    """Convert a bound on the true risk into a limit on the test error, on the side that the setting asks for."""
    for_risk, for_luck = split_delta(setting)
    on_risk = evaluate(bound, for_risk)
    if (risk := on_risk.limit) is None:
        return on_risk
    size, log_level = setting.test_size, for_luck.log
    if not 0 < risk < 1:
        return Outcome(min(1.0, risk))
    log_odds = math.log(risk) - math.log1p(-risk)
    if setting.side == "upper":
        return Outcome(_most_events(size, log_odds, log_level) / size)
    return Outcome((size - _most_events(size, -log_odds, log_level)) / size)


def _most_events(trials: int, log_odds: float, log_level: float) -> int:
    """Return the least j with Pr{Binomial(trials, q) > j} at most the level, from the log-odds of q."""
    against = -log_odds - SAFETY

    def is_enough(count: int) -> bool:
        return log_at_most_at_odds(trials - count - 1, trials, against) <= log_level

    rate = (1 + math.tanh(log_odds / 2)) / 2
    guess = trials * rate + math.sqrt(-1.3 * log_level * trials * rate * (1 - rate))
    return first_true_around(is_enough, math.ceil(guess), 0, trials)
