"""Answer `certify`. Each kind of evidence has its own question and module, which is loaded only when it is used."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.core.data.doubt import Fact
from vcexplore.features.certify.certify.command import (
    CERTIFY,
    CLAIM_DELTA,
    ERRORS,
    HOLDOUT_SIZE,
    LOSS,
    LOSS_BOUND,
    LOSS_RANGE,
)
from vcexplore.features.certify.certify.counts import CountsQuestion, certify_counts
from vcexplore.features.certify.certify.question import refuse_unproved
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.trained.parameters import DATA, MODEL, SPLIT_SEED
from vcexplore.features.certify.claim.audit import answer_and_report
from vcexplore.features.certify.file_parameters import CORRECT, HELD_OUT_FILE, PREDICTION
from vcexplore.features.certify.gate_parameters import SCORE
from vcexplore.features.certify.positional import move_labels
from vcexplore.learning.learners.params import Params
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.data import MISSING

RatesByClass = Mapping[Any, Number] | str | Sequence[str]


@CERTIFY.documents
def certify(
    file: Any = None,
    prediction: Any = None,
    *,
    errors: Number | None = None,
    holdout_size: Number | None = None,
    future_size: Number | None = None,
    tried: Number | None = None,
    delta: Number = CLAIM_DELTA.default,
    confidence: Number | None = None,
    label: Any = None,
    group: Any = None,
    where: Any = None,
    ignore_label: Any = None,
    label_file: str | PathLike[str] | None = None,
    id: str | int | None = None,
    correct: Any = None,
    count: Any = None,
    matrix: str | None = None,
    encoding: str | None = None,
    loss: Any = None,
    loss_range: str | tuple[Number, Number] | None = None,
    loss_bound: str | None = None,
    max_error: Number | None = None,
    min_recall: RatesByClass | None = None,
    min_precision: RatesByClass | None = None,
    min_f1: RatesByClass | None = None,
    min_auc: Number | RatesByClass | None = None,
    max_regression: Number | None = None,
    max_recall_drop: RatesByClass | None = None,
    baseline: Any = None,
    by: Any = None,
    score: Any = None,
    cutoff: Number | Mapping[Any, Number] | None = None,
    prevalence: RatesByClass | None = None,
    sequential: bool = False,
    report: str | PathLike[str] | None = None,
    model: Any = None,
    param: Params = None,
    data: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    method: str | Sequence[str] | None = None,
    holdout: Number | None = None,
    set_aside: Number | None = None,
    max_picks: Number | None = None,
    unlabelled: Any = None,
    save: str | PathLike[str] | None = None,
    save_refit: str | PathLike[str] | None = None,
    assume: str | Sequence[str] | None = None,
    seed: Number | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> CertifyResult:
    """An upper limit on a model's true error rate, or its expected loss, from cases that it never saw.

    Give the count of errors, or a table of labels and predictions, or a table of losses. Without a table,
    `label`, `prediction`, `loss` and `group` take the values themselves, and `certify(y_true, y_pred)` is short for
    the first two. The N models that were tried share δ, so the limit holds for whichever of them you choose.

    Or give an unfitted `model` and `data`. It is then trained in a way that can be certified, by each `method`.
    A `model` that is already fitted is scored as it is, with all the rows of `data` as its held-out cases.

    With a requirement, such as `max_error`, it is a gate. One that is not shown raises nothing, but the result is
    then false, so `assert certify(...)` fails. `passed` says the same. `by` asks for every requirement in each
    slice too, and `baseline` names the model that `max_regression` and `max_recall_drop` compare with.

    Returns
    -------
    CertifyResult
        `risk_limit` is the limit, `future_errors` the most errors among the next cases, and `statement` the
        paragraph for an audit. A table adds `chosen` and `models`, and `classes` or `bounds`. Training adds
        `methods`, and `model`: the fitted estimator that the limit is about. A `score` adds `threshold`,
        unless it is cut at a fixed `cutoff`.
        `guaranteed` is False where the input itself shows that a condition is broken.

    References
    ----------
    Clopper, Pearson (1934), for an error rate. Bottou, Cortes, Vapnik (1994), for the next cases.
    Gaffke (2005), for losses and groups; its proof, by Vlassis and Thomas (2026), is a preprint, known here from
    summaries. Paccagnan, Campi, Garatti (2023), for compression.

    Examples
    --------
    >>> result = certify(errors=53, holdout_size=1000, future_size=5000)
    >>> round(result.risk_limit, 4), result.future_errors
    (0.0662, 337)
    >>> certify(["cat", "dog", "dog"], ["cat", "dog", "cat"]).errors
    1
    >>> certify(errors=53, holdout_size=1000, max_error="6%").passed
    False
    >>> trained = certify(model="ridge", data="sklearn:breast_cancer")
    >>> trained.holdout_size, trained.risk_limit < 0.1
    (171, True)
    """
    given = move_labels(Arguments(locals()))
    return answer_and_report(CERTIFY, given, lambda: _certify_evidence(given, progress))


def _certify_evidence(given: Arguments, progress: Progress) -> CertifyResult:
    """Choose the kind of evidence, read its question and answer it. The code for the other kinds is never loaded."""
    refuse_unproved(given.changed(CERTIFY.parameters))
    if chosen_by := given.first_given(MODEL, DATA):
        from vcexplore.features.certify.certify.trained.query import certify_model
        from vcexplore.features.certify.certify.trained.question import TrainingQuestion

        return certify_model(TrainingQuestion.read(given, chosen_by), progress)
    # A seed is harmless here, and scripts give one to every command, so it is not refused.
    if given.read_optional(SPLIT_SEED) is None:
        return _certify_results(given, progress)
    result = _certify_results(given, progress)
    return replace(result, notes=(*result.notes, Fact("--seed was not used, since nothing here is random.")))


def _certify_results(given: Arguments, progress: Progress) -> CertifyResult:
    """Answer from what a model did on held-out cases: its losses, its predictions or its count of errors."""
    if chosen_by := given.first_given(LOSS, LOSS_RANGE, LOSS_BOUND):
        from vcexplore.features.certify.certify.losses.query import LossQuestion, certify_losses

        return certify_losses(LossQuestion.read(given, chosen_by), progress)
    if chosen_by := given.first_given(HELD_OUT_FILE, PREDICTION, CORRECT, SCORE):
        from vcexplore.features.certify.certify.predictions.query import certify_predictions
        from vcexplore.features.certify.certify.predictions.question import PredictionsQuestion

        return certify_predictions(PredictionsQuestion.read(given, chosen_by), progress)
    if chosen_by := given.first_given(ERRORS, HOLDOUT_SIZE):
        return certify_counts(CountsQuestion.read(given, chosen_by))
    raise InputError("give `errors` and `holdout_size`, or a `file` of labels and predictions, or `model` and `data`")
