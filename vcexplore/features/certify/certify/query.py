"""The question `certify`. Each source of evidence has a module here, which is loaded only when it is used."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.features.certify.certify import command as certifying
from vcexplore.features.certify.certify.command import CERTIFY, CLAIM_DELTA, CertifyQuestion
from vcexplore.features.certify.certify.counts import from_counts
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.claim.audit import audited
from vcexplore.learning.learners.params import Params
from vcexplore.params.numbers import Number
from vcexplore.shared.parameters.data import MISSING
from vcexplore.shared.ways import question_of

RatesByClass = Mapping[Any, Number] | str | Sequence[str]

_NOTHING_GIVEN = "give `errors` and `holdout_size`, or a `file` of labels and predictions, or `model` and `data`"


@CERTIFY.documents
def certify(
    file: Any = None,
    *,
    errors: Number | None = None,
    holdout_size: Number | None = None,
    future_size: Number | None = None,
    tried: Number | None = None,
    delta: Number = CLAIM_DELTA.default,
    confidence: Number | None = None,
    label: Any = None,
    prediction: Any = None,
    group: Any = None,
    where: Any = None,
    ignore_label: Any = None,
    label_file: str | PathLike[str] | None = None,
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
    score: Any = None,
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
    `label`, `prediction`, `loss` and `group` take the values themselves. The N models that were tried share δ,
    so the limit holds for whichever of them you choose.

    Or give an unfitted `model` and `data`. It is then trained in a way that can be certified, by each `method`.
    A `model` that is already fitted is scored as it is, with all the rows of `data` as its held-out cases.

    With a requirement, such as `max_error`, it is a gate. One that is not shown raises nothing, but the result is
    then false, so `assert certify(...)` fails. `passed` says the same.

    Returns
    -------
    CertifyResult
        `risk_limit` is the limit, `future_errors` the most errors among the next cases, and `statement` the
        paragraph for an audit. A table adds `chosen` and `models`, and `classes` or `bounds`. Training adds
        `methods`, and `model`: the fitted estimator that the limit is about. A `score` adds `threshold`.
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
    >>> certify(label=["cat", "dog", "dog"], prediction=["cat", "dog", "cat"]).errors
    1
    >>> certify(errors=53, holdout_size=1000, max_error="6%").passed
    False
    >>> trained = certify(model="ridge", data="sklearn:breast_cancer")
    >>> trained.holdout_size, trained.risk_limit < 0.1
    (171, True)
    """
    arguments = dict(locals())
    question: CertifyQuestion = question_of(CERTIFY, certifying.WAYS_IN, arguments, _NOTHING_GIVEN)
    return audited(CERTIFY, arguments, lambda: _answer(question, progress))


def _answer(question: CertifyQuestion, progress: Progress) -> CertifyResult:
    """Answer from the evidence that the question holds. The code for the other kinds is never loaded."""
    if isinstance(question, certifying.TrainingQuestion):
        from vcexplore.features.certify.certify.trained.query import from_training

        return from_training(question, progress)
    if isinstance(question, certifying.LossQuestion):
        from vcexplore.features.certify.certify.losses.query import from_losses

        return from_losses(question, progress)
    if isinstance(question, certifying.PredictionsQuestion):
        from vcexplore.features.certify.certify.predictions.query import from_predictions

        return from_predictions(question, progress)
    assert isinstance(question, certifying.CountsQuestion)
    return from_counts(question, progress)
