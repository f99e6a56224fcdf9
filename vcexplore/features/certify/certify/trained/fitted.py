"""A certificate for a model that its user has fitted. Every row is a held-out case, and nothing is trained."""

import os
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.doubt import Doubt
from vcexplore.core.data.repeats import distinct_rows, row_kinds
from vcexplore.features.certify.certify.records import MethodLimit
from vcexplore.features.certify.certify.requirements import judge_gate
from vcexplore.features.certify.certify.result import compute_limits, terms_fields
from vcexplore.features.certify.certify.trained.doubts import doubts_of_batches, doubts_of_data
from vcexplore.features.certify.certify.trained.held_out import (
    check_gate,
    held_out_outcomes,
    score_gated_classes,
)
from vcexplore.features.certify.certify.trained.methods import held_out_bounds
from vcexplore.features.certify.certify.trained.question import TrainingQuestion
from vcexplore.features.certify.certify.trained.result import ModelCertificate
from vcexplore.intake.readers.examples.holders import is_column
from vcexplore.intake.table.classes import find_class
from vcexplore.learning.certifying.batches import answers_each_row_alone
from vcexplore.learning.certifying.classifiers import describe_estimator
from vcexplore.learning.certifying.fitted import column_names, rows_for, select_rows
from vcexplore.learning.certifying.seen_rows import find_training_rows
from vcexplore.learning.estimators.blame import WrongAnswer, blame_learner
from vcexplore.learning.estimators.training import one_for_each_row, repeatable
from vcexplore.shared.inputs.data import load_training_set
from vcexplore.shared.result import Records

_TRAINING_ARGUMENTS = ("param", "method", "holdout", "set_aside", "max_picks", "unlabelled", "save", "save_refit")
_TO_TRAIN = "to train a copy of it here, give sklearn.clone(model)"


def certify_fitted(model: Any, question: TrainingQuestion) -> ModelCertificate:
    """Return the certificate of `model` as it is, from its errors on all the rows."""
    _refuse_training_arguments(question)
    terms, seed = question.terms, question.seed or 0
    dataset, rows = _read_rows(model, question)
    gate = check_gate(question.gate, dataset.classes, model)
    name, everything = describe_estimator(model), np.arange(len(dataset.labels))

    def predict(chosen: Ints) -> Ints:
        answers = one_for_each_row(model.predict(select_rows(rows, chosen)), len(chosen))
        return _class_indices(answers, dataset)

    def has_label(answer: Any) -> Bools:
        (index,) = _class_indices(np.array([answer]), dataset)
        return np.isin(dataset.labels, dataset.classes[index : index + 1])

    with blame_learner(name, f"predicting, since it was taken as already fitted ({_TO_TRAIN})"), repeatable(seed):
        # A copy, since a model may be told to work in place.
        answers = one_for_each_row(model.predict(deepcopy(rows)), len(everything))
        predicted = _class_indices(answers, dataset)
        if (predicted == len(dataset.classes)).all():
            raise WrongAnswer(
                f"it predicts {quoted(answers.tolist()[0])}, and never one of the labels ({listed(dataset.classes)})"
            )
        scores = score_gated_classes(
            gate, dataset, model, partial(select_rows, rows), len(everything), partial(_class_indices, dataset=dataset)
        )
        is_row_by_row = answers_each_row_alone(predict, everything, predicted) and scores.is_row_by_row
        seen = (
            None
            if "unseen" in question.assume
            else find_training_rows(model, deepcopy(rows), len(dataset.classes), has_label)
        )

    kinds = row_kinds(dataset.case_features)
    doubts = [*doubts_of_data(dataset, kinds, question), *doubts_of_batches(is_row_by_row, question)]
    if seen:
        remedy = f"give rows that it never saw; {_TO_TRAIN}; if it never saw these, give --assume unseen"
        doubts.insert(0, Doubt(seen, remedy))
    outcomes = held_out_outcomes(dataset, everything, predicted, scores)
    limits, bounds = compute_limits(outcomes.error, terms), held_out_bounds(dataset)
    holds_for = "the model as it was given"
    method = MethodLimit(
        id="holdout",
        risk_limit=limits["risk_limit"],
        future_errors=limits["future_errors"],
        holds_for=holds_for,
        bound=bounds.risk,
        future_bound=None if terms.future_size is None else bounds.future,
        certifying_size=outcomes.size,
        errors=outcomes.errors,
        groups=None if dataset.groups is None else int(dataset.groups.max()) + 1,
        group_error_rate=None if dataset.groups is None else outcomes.error.observed,
        model=model,
    )
    return ModelCertificate(
        **terms_fields(terms),
        **limits,
        holds_for=holds_for,
        model_name=name,
        already_fitted=True,
        data=dataset.name,
        examples=dataset.examples,
        group=dataset.group,
        subset=dataset.subset,
        assume=question.assume,
        chosen=method.id,
        methods=Records([method]),
        sharing_methods=1,
        errors=outcomes.errors,
        holdout_size=outcomes.size,
        bound=bounds.risk,
        limit_at=outcomes.error.limit,
        classes=outcomes.class_limits(terms.level),
        commonest_class=outcomes.commonest_class,
        requirements=judge_gate(gate, outcomes, terms.level),
        by=None if dataset.slices is None else dataset.slices.column,
        baseline=dataset.baseline,
        score=scores.method,
        repeated_rows=len(kinds) - len(distinct_rows(kinds)),
        repeated_across_split=None,
        holdout=None,
        set_aside=None,
        max_picks=None,
        seed=seed,
        doubts=tuple(doubts),
        inputs=dataset.inputs,
        notes=dataset.notes,
    )


def _refuse_training_arguments(question: TrainingQuestion) -> None:
    for name in _TRAINING_ARGUMENTS:
        value = getattr(question, name)
        if value is not None and (name != "param" or value):
            raise InputError(
                f"`{name}` belongs to training, but `model` is already fitted, and is scored as it is on all the rows; "
                + _TO_TRAIN
            )
    if question.data is None:
        raise InputError("`data` is needed: labelled rows that the fitted `model` never saw")


def _read_rows(model: Any, question: TrainingQuestion) -> tuple[Dataset, Any]:
    """Return the examples, and the same rows in the form that the model is to get."""
    data, given = question.data, None
    is_pair = isinstance(data, tuple) and len(data) == 2
    if is_pair or not is_column(question.reading.label):
        given = data[0] if is_pair else data
    if isinstance(given, str | os.PathLike):
        given = None
    if given is not None and getattr(given, "ndim", 0) > 2:
        # Images are checked as rows of pixels, and reach the model in their own shape.
        flat = np.asarray(given).reshape(len(given), -1)
        data = (flat, data[1]) if is_pair else flat
    reading = question.reading._replace(needed=column_names(model), own_encoding=True, is_fitted=True)
    dataset = load_training_set(data, reading)
    return dataset, rows_for(model, dataset, given)


def _class_indices(answers: np.ndarray, dataset: Dataset) -> Ints:
    """Return each answer's index among the classes. A class that no row has gets the index after the last."""
    _, first = np.unique(dataset.labels, return_index=True)
    by_target = {dataset.targets[row].item(): dataset.classes.index(dataset.labels[row]) for row in first}
    indices = {}
    for answer in dict.fromkeys(answers.tolist()):
        index = by_target.get(answer, find_class(answer, dataset.classes))
        if index is None and (answer is None or (isinstance(answer, float) and not answer.is_integer())):
            raise WrongAnswer(f"predict returned {quoted(answer)}, which is no class; it must give labels, not scores")
        indices[answer] = len(dataset.classes) if index is None else index
    return np.array([indices[answer] for answer in answers.tolist()])
