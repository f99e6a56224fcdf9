"""Judge the requirements of a release. Each has a one-sided limit, at the whole level that is left to the model."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.heldout.estimates import CountedRate, Estimate, RateEstimate
from vcexplore.core.heldout.labels_needed import least_round_size
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.claim.result import Requirement
from vcexplore.features.certify.gate_parameters import MIN_PRECISION, MIN_RECALL, ClassRates, Gate
from vcexplore.params.exact import Exact

if TYPE_CHECKING:
    from vcexplore.features.certify.certify.outcomes import Outcomes


def judge_gate(
    gate: Gate, error: Estimate, size: int, level: Level, outcomes: "Outcomes | None" = None
) -> tuple[Requirement, ...]:
    """`size` is the number of labels that were used. Recall and precision need the `outcomes`."""
    found = []
    if gate.max_error is not None:
        found.append(at_most("error", gate.max_error, error, size, level))
    if outcomes is not None:
        for at, least in rates_by_index(MIN_RECALL.name, gate.min_recall, outcomes.classes).items():
            found.append(at_least(f"recall of {outcomes.classes[at]}", least, outcomes.recall(at), size, level))
        for at, least in rates_by_index(MIN_PRECISION.name, gate.min_precision, outcomes.classes).items():
            found.append(at_least(f"precision of {outcomes.classes[at]}", least, outcomes.precision(at), size, level))
    assert len(found) == len(gate), "a requirement was not judged"
    return tuple(found)


def check_gate(gate: Gate, classes: Sequence[str]) -> None:
    rates_by_index(MIN_RECALL.name, gate.min_recall, classes)
    rates_by_index(MIN_PRECISION.name, gate.min_precision, classes)


def at_most(
    what: str, most: Exact, risk: Estimate, size: int, level: Level, *, is_rate: bool = True, limit: float | None = None
) -> Requirement:
    """Judge that the true mean is at most `most`. `limit` is the estimate's at that level, if it is already known."""
    limit = risk.limit(level) if limit is None else limit
    judged = Requirement.judged(what, "at most", most, limit, risk.observed, is_rate=is_rate)
    return _add_labels_needed(judged, risk, float(most), size, level)


def at_least(what: str, least: Exact, rate: RateEstimate, size: int, level: Level) -> Requirement:
    """Judge that the true rate is at least `least`."""
    judged = Requirement.judged(what, "at least", least, rate.least(level), rate.observed)
    return _add_labels_needed(judged, rate.opposite, float(1 - Fraction(least)), size, level)


def _add_labels_needed(judged: Requirement, risk: Estimate, goal: float, size: int, level: Level) -> Requirement:
    """Return the requirement with the labels that would probably show it, if only its margin stands in the way."""
    if judged.met or judged.observed is None or not judged.is_within_reach:
        return judged
    new_set_size = least_round_size(lambda labels: risk.is_enough(labels, size, goal, level), least=size)
    more_labels = None
    if isinstance(risk, CountedRate) and risk.sequential:
        is_enough_to_add = risk.is_enough_to_add
        more_labels = least_round_size(lambda labels: is_enough_to_add(labels, size, goal, level))
    return replace(judged, new_set_size=new_set_size, more_labels=more_labels)


def rates_by_index(argument: str, rates: ClassRates, classes: Sequence[str]) -> dict[int, Exact]:
    """The rates by the places of their classes."""
    from vcexplore.intake.table.classes import find_class

    found: dict[int, Exact] = {}
    for typed, rate in rates:
        if not classes:
            raise InputError(f"`{argument}` needs labels and predictions: right or wrong alone tells no class")
        if (at := find_class(typed, classes)) is None:
            raise InputError(
                f"`{argument}` must name a class that has held-out cases ({listed(classes)}), not {quoted(typed)}"
            )
        if at in found:
            raise InputError(f"`{argument}` names the class {quoted(classes[at])} twice")
        found[at] = rate
    return found


def check_one_model(gate: Gate, models: Sequence[str], argument: str) -> None:
    """What is released must be what passed, and the best column may be another from one run to the next."""
    if gate and len(models) > 1:
        raise InputError(
            f"`{gate.arguments[0]}` judges one model, and never the best of several ({listed(models)}); name it with "
            f"`{argument}`, and count those that you chose among with `tried`"
        )
