"""How many held-out cases it takes for a certificate to reach a goal, when the errors on them are still to be drawn."""

from fractions import Fraction

from vcexplore.base.types import Progress
from vcexplore.core.bounds.scopes import held_out_models
from vcexplore.core.heldout.power import SizePlan, holdout_size
from vcexplore.core.numerics.budget import Budget
from vcexplore.features.bounds.samples.power.result import PlannedSamples
from vcexplore.features.bounds.samples.question import SamplesQuestion
from vcexplore.features.bounds.samples.result import SamplesFields
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo


def plan_holdout(question: SamplesQuestion, power: Exact, fields: SamplesFields, progress: Progress) -> PlannedSamples:
    """Return the result of `samples` with the held-out size that reaches the margin with the chance `power`."""
    goal = question.rate + Fraction(question.margin)
    plan = SizePlan(float(question.rate), float(goal), Budget(question.level).each_of(question.tried))
    size = holdout_size(plan, float(power), progress)
    return PlannedSamples(
        **fields,
        power=echo(power),
        holdout_size=size,
        holdout_errors=None if size is None else plan.most_errors(size),
        holdout_chance=None if size is None else plan.chance(size),
        holdout_holds_for=held_out_models(question.tried),
        plan=plan,
    )
