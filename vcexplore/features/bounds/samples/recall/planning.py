"""How many cases to label for a certificate on a class's recall, when even the number of its cases is still random."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.core.bounds.scopes import held_out_models
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.heldout.power import SizePlan, holdout_size, size_for_share
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.samples.command import CLASS_SHARE, MARGIN, POWER, RECALL, SAMPLES
from vcexplore.features.bounds.samples.power.result import PlannedSamples
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo, written
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.problem import echo_capacity, read_capacity
from vcexplore.shared.parameters.common import DELTA, TRIED


@dataclass(frozen=True, kw_only=True)
class RecallQuestion:
    """The checked arguments of `samples` with a recall."""

    recall: Exact
    class_share: Exact
    margin: Exact
    power: Exact
    delta: Exact
    #: The number of models that share δ, and the same as a capacity.
    tried: Exact | int
    capacity: Capacity

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "RecallQuestion":
        recall, share, margin, power = (given.read(each) for each in (RECALL, CLASS_SHARE, MARGIN, POWER))
        delta, tried = given.read(DELTA), given.read_optional(TRIED) or 1
        given.refuse_unread(SAMPLES.by_name.values(), chosen_by, "a plan for a recall")
        if margin >= recall:
            raise InputError(f"`margin` must be less than `recall` {written(recall)}, not {written(margin)}")
        capacity = read_capacity(given)
        return cls(
            recall=recall, class_share=share, margin=margin, power=power, delta=delta, tried=tried, capacity=capacity
        )


@dataclass(frozen=True, kw_only=True)
class PlannedRecall(PlannedSamples):
    """What `samples` returns if it is given a `recall`. It has no `bounds`, and its errors are the class's misses.

    `holdout_size` is the number of cases to label at random, and `holdout_chance` their chance of success.
    """

    recall: float | str
    class_share: float | str
    #: The recall that is to be certified.
    min_recall: float
    #: From this many cases of the class on, `min_recall` is certified with a chance of at least `power`. They may have
    #: `holdout_errors` misses. None above 1e9.
    class_cases: int | None


def plan_recall(question: RecallQuestion, progress: Progress) -> PlannedRecall:
    """Return the cases of the class, and the cases in all, that certify the recall less the margin."""
    missed, power = 1 - Fraction(question.recall), float(question.power)
    level = Budget(Level.of(question.delta)).each_of(question.tried)
    plan = SizePlan(float(missed), float(missed + Fraction(question.margin)), level)
    cases = holdout_size(plan, power, progress)
    in_all = None if cases is None else size_for_share(plan, float(question.class_share), power, cases)
    return PlannedRecall(
        **echo_capacity(question.delta, question.capacity),
        margin=echo(question.margin),
        train_error_rate=plan.rate,
        published=False,
        bound_inputs={},
        kinds=(),
        bounds=(),
        power=echo(question.power),
        recall=echo(question.recall),
        class_share=echo(question.class_share),
        min_recall=float(Fraction(question.recall) - Fraction(question.margin)),
        class_cases=cases,
        holdout_errors=None if cases is None else plan.most_errors(cases),
        holdout_size=None if in_all is None else in_all[0],
        holdout_chance=None if in_all is None else in_all[1],
        holdout_holds_for=held_out_models(question.tried),
        plan=plan,
    )
