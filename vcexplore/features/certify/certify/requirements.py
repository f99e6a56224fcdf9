"""Judge the requirements of a release.

A gate passes only if every requirement is shown, in every slice. A false pass therefore needs one that is false to be
shown, and so each has a one-sided limit at the whole level that is left to the model.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.data.slices import Slices
from vcexplore.core.heldout.error_rate import complement
from vcexplore.core.heldout.estimates import Estimate, RateEstimate, upper_limits
from vcexplore.core.heldout.labels_needed import least_round_size
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.outcomes import Outcomes, StratifiedOutcomes
from vcexplore.features.certify.claim.result import Requirement, Side
from vcexplore.features.certify.gate import ERROR, Gate, Metric
from vcexplore.features.certify.gate_parameters import ClassRates
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written
from vcexplore.shared.result import Records

#: Planning the labels takes far longer than a limit does. Of more slices, only the one that needs the most is planned.
_MOST_PLANNED_SLICES = 8


class Measurement(NamedTuple):
    """A requirement with its evidence, ready to be judged."""

    what: str
    side: Side
    required: Exact
    #: For all the cases together, and then for each slice.
    estimates: Sequence[Estimate]
    #: The id of the bound that limits them.
    bound: str
    is_rate: bool = True


def judge_gate(gate: Gate, outcomes: Outcomes, level: Level, progress: Progress = no_progress) -> Records[Requirement]:
    """Return every requirement on a model's outcomes, each followed by the same in each slice."""
    measurements = []
    for goal, index in zip(gate.goals, find_gated_classes(gate, outcomes.classes), strict=True):
        metric, estimates = goal.metric, _estimate_metric(goal.metric, outcomes, index)
        what = metric.name.format(outcomes.classes[index]) if metric.has_class else metric.name
        measurements.append(Measurement(what, metric.side, goal.required, estimates, outcomes.bound_of(estimates[0])))
    return judge(measurements, outcomes.size, level, outcomes.slices, progress)


def _estimate_metric(metric: Metric, outcomes: Outcomes, index: int) -> Sequence[Estimate]:
    """Return a metric's estimate for all the cases, and then for each slice. `index` is that of its class."""
    if isinstance(outcomes, StratifiedOutcomes) and metric.estimate_in_use is not None:
        return [metric.estimate_in_use(outcomes, index)]
    return metric.estimate(outcomes, index)


def judge_error(gate: Gate, error: Estimate, size: int, level: Level, bound: str) -> Records[Requirement]:
    """Return the requirement on the error, if there is one, where the single cases are not known."""
    assert all(goal.metric is ERROR for goal in gate.goals), "a requirement would not be judged"
    return judge(
        [Measurement(ERROR.name, ERROR.side, goal.required, [error], bound) for goal in gate.goals], size, level
    )


def judge(
    measurements: Sequence[Measurement],
    size: int,
    level: Level,
    slices: Slices | None = None,
    progress: Progress = no_progress,
) -> Records[Requirement]:
    """Return each measurement as met or missed, overall and in each slice. `size` is the number of labels used."""
    risks = [[_risk_of(estimate, each.side) for estimate in each.estimates] for each in measurements]
    limits = iter(upper_limits([risk for own in risks for risk in own], level, progress))
    requirements: list[Requirement] = []
    for (what, side, required, estimates, bound, is_rate), own_risks in zip(measurements, risks, strict=True):
        judged = []
        for estimate, name in zip(estimates, [None, *(slices.names if slices else ())], strict=True):
            if (limit := next(limits)) is not None and side == "at least":
                limit = complement(limit)
            one = Requirement.judge(what, side, required, limit, estimate.observed, is_rate=is_rate, bound=bound)
            judged.append(one if slices is None else replace(one, slice=name, by=slices.column))
        most_risk = float(required if side == "at most" else 1 - Fraction(required))
        for index in _worth_planning(judged):
            progress(len(requirements), len(measurements) * len(judged))
            judged[index] = _add_labels_needed(judged[index], own_risks[index], most_risk, size, level)
        requirements += judged
    return Records(requirements)


def _risk_of(estimate: Estimate, side: Side) -> Estimate:
    """Return the estimate of what counts against the model, which is limited from above."""
    if side == "at most":
        return estimate
    assert isinstance(estimate, RateEstimate)
    return estimate.opposite


def _worth_planning(judged: Sequence[Requirement]) -> list[int]:
    """Return the indices of the missed requirements to plan labels for. The first is that on all the cases."""

    def shortfall(index: int) -> float:
        """Return the margin over the room that there is for it. The labels needed grow about as its square."""
        each = judged[index]
        assert each.observed is not None and each.limit is not None
        return abs((each.limit - each.observed) / (each.required - each.observed))

    missed = [index for index, each in enumerate(judged) if each.missed_by is not None and each.observed is not None]
    reachable = [index for index in missed if judged[index].is_within_reach]
    if len(judged) <= 1 + _MOST_PLANNED_SLICES:
        return reachable
    return [max(reachable, key=shortfall)] if reachable and reachable == missed else []


def _add_labels_needed(missed: Requirement, risk: Estimate, most_risk: float, size: int, level: Level) -> Requirement:
    """Return the requirement with the numbers of labels that would probably show it."""
    return replace(
        missed,
        new_set_size=least_round_size(lambda labels: risk.is_enough(labels, size, most_risk, level), least=size),
        more_labels=least_round_size(lambda labels: risk.is_enough_to_add(labels, size, most_risk, level)),
    )


def find_gated_classes(gate: Gate, classes: Sequence[str]) -> list[int]:
    """Return the index of each requirement's class, or −1 if its metric has none."""
    indices: list[int] = []
    for metric in dict.fromkeys(goal.metric for goal in gate.goals):
        argument, goals = metric.parameter.name, [goal for goal in gate.goals if goal.metric is metric]
        if not metric.has_class:
            indices.append(-1)
        elif goals[0].label is None and classes:
            ways = [f"{name}={written(goals[0].required)}" for name in classes[:2]]
            raise InputError(f"`{argument}` must name the class that a high score speaks for, as {' or '.join(ways)}")
        else:
            indices += rates_by_index(argument, tuple((str(goal.label), goal.required) for goal in goals), classes)
    return indices


def rates_by_index(argument: str, rates: ClassRates, classes: Sequence[str]) -> dict[int, Exact]:
    """Return the rates by the indices of their classes, and refuse a class that is unknown or named twice."""
    from vcexplore.intake.table.classes import find_class

    found: dict[int, Exact] = {}
    for typed, rate in rates:
        if not classes:
            raise InputError(f"`{argument}` needs labels and predictions: right or wrong alone tells no class")
        if (index := find_class(typed, classes)) is None:
            raise InputError(
                f"`{argument}` must name a class that has held-out cases ({listed(classes)}), not {quoted(typed)}"
            )
        if index in found:
            raise InputError(f"`{argument}` names the class {quoted(classes[index])} twice")
        found[index] = rate
    return found


def check_one_model(gate: Gate, models: Sequence[str], argument: str) -> None:
    """Refuse a gate on several models: what is released must be what passed, and the best may change between runs."""
    if gate and len(models) > 1:
        raise InputError(
            f"`{gate.arguments[0]}` judges one model, and never the best of several ({listed(models)}); name it with "
            f"`{argument}`, and count those that you chose among with `tried`"
        )
