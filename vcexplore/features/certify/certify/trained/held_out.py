"""What a fitted model did on the held-out rows of a data set, with the scores that a gate needs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import quoted
from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.features.certify.certify.outcomes import GroupedOutcomes, OutcomeFields, Outcomes, RandomOutcomes
from vcexplore.features.certify.certify.requirements import find_gated_classes
from vcexplore.features.certify.gate import AUC, Gate
from vcexplore.learning.certifying.scores import find_scoring_method, score_class, scores_each_row_alone
from vcexplore.learning.estimators.blame import WrongAnswer


class HeldOutScores(NamedTuple):
    """A model's scores on the held-out rows, for the classes whose AUC is required."""

    #: The model's method that gave them.
    method: str | None
    by_class: dict[int, Floats]
    is_row_by_row: bool = True


def score_gated_classes(
    gate: Gate,
    dataset: Dataset,
    model: Any,
    rows: Callable[[Ints], Any],
    size: int,
    class_indices: Callable[[Any], Ints],
) -> HeldOutScores:
    """Return the scores that the gate needs. `rows` gives some of the `size` held-out rows, by their indices.

    `class_indices` turns the model's own labels into indices among the data's classes.
    """
    if not gate.requires(AUC):
        return HeldOutScores(None, {})
    method, by_class, is_row_by_row = find_scoring_method(model), {}, True
    if not hasattr(model, "classes_"):
        raise WrongAnswer("it has no classes_, to say what class each of its scores is for")
    known = class_indices(np.asarray(model.classes_)).tolist()
    for goal, index in zip(gate.goals, find_gated_classes(gate, dataset.classes), strict=True):
        if goal.metric is not AUC:
            continue
        if index not in known:
            raise WrongAnswer(
                f"it has no score for {quoted(dataset.classes[index])}, since it was not fitted on that class"
            )

        def score(chosen: Ints, position: int = known.index(index)) -> Floats:
            return score_class(model, rows(chosen), len(chosen), position)

        by_class[index] = score(np.arange(size))
        is_row_by_row &= scores_each_row_alone(score, by_class[index])
    return HeldOutScores(method, by_class, is_row_by_row)


def check_gate(gate: Gate, classes: Sequence[str], model: Any) -> Gate:
    """Refuse a gate that cannot be judged on this model and these classes. Return it with a class for its AUC."""
    if gate.requires(AUC):
        find_scoring_method(model)
    if len(classes) == 2:
        # A model's two classes have the same AUC, so either will do.
        gate = gate.with_scored_class(str(gate.classes[0]) if gate.classes else classes[1])
    find_gated_classes(gate, classes)
    return gate


def held_out_outcomes(dataset: Dataset, held_out: Ints, predicted: Ints, scores: HeldOutScores) -> Outcomes:
    """Return what a model did on these rows. `predicted` holds indices among the data's classes."""
    names, codes = np.unique(dataset.labels[held_out], return_inverse=True)
    fields = OutcomeFields(
        classes=dataset.classes,
        labels=np.array([dataset.classes.index(name) for name in names])[codes],
        predicted=predicted,
        counts=None,
        baseline=None if dataset.baseline_predictions is None else dataset.baseline_predictions[held_out],
        slices=None if dataset.slices is None else dataset.slices.take(held_out),
        score=scores.method,
        scores_for=scores.by_class.__getitem__,
    )
    if dataset.groups is None:
        return RandomOutcomes(**fields)
    return GroupedOutcomes(**fields, groups=dataset.groups[held_out])
