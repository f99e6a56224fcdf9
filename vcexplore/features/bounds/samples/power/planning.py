"""How many held-out cases it takes for a certificate to reach a goal, when the errors on them are still to be drawn."""

from fractions import Fraction
from typing import Any

from vcexplore.base.types import Progress
from vcexplore.core.bounds.scopes import held_out_models
from vcexplore.core.heldout.power import SizePlan, holdout_size
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo


def planned(
    rate: Fraction, margin: Fraction, power: Exact, level: Level, tried: Exact | int, progress: Progress
) -> dict[str, Any]:
    """The fields that `power` adds to the result of `samples`."""
    plan = SizePlan(float(rate), float(rate + margin), Budget(level).each_of(tried))
    size = holdout_size(plan, float(power), progress)
    return {
        "power": echo(power),
        "holdout_size": size,
        "holdout_errors": None if size is None else plan.most_errors(size),
        "holdout_chance": None if size is None else plan.chance(size),
        "holdout_holds_for": held_out_models(tried),
        "plan": plan,
    }
