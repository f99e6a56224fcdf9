"""Answer `versus`: whether models that were scored on the same cases differ."""

from os import PathLike
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.features.certify.certify.command import CLAIM_DELTA, HOLDOUT_SIZE, LOSS_RANGE
from vcexplore.features.certify.claim.audit import answer_and_report
from vcexplore.features.certify.file_parameters import CORRECT, HELD_OUT_FILE, PREDICTION
from vcexplore.features.certify.positional import move_labels
from vcexplore.features.certify.versus.command import LOSSES, ONLY_FIRST, ONLY_SECOND, VERSUS
from vcexplore.features.certify.versus.contest import Contender, VersusResult, compare_counts, compare_predictions
from vcexplore.features.certify.versus.question import DisagreementsQuestion, LossesQuestion, RivalsQuestion
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments

__all__ = ["Contender", "VersusResult", "versus"]


@VERSUS.documents
def versus(
    file: Any = None,
    prediction: Any = None,
    *,
    only_first: Number | None = None,
    only_second: Number | None = None,
    holdout_size: Number | None = None,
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
    drop: Any = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    loss: Any = None,
    loss_range: str | tuple[Number, Number] | None = None,
    baseline: str | int | None = None,
    max_regression: Number | None = None,
    report: str | PathLike[str] | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> VersusResult:
    """Whether models that were scored on the same held-out cases differ in their true error rates, and by how much.

    Each pair gets McNemar's exact test, adjusted by Holm's method over all pairs, and a proved interval on the
    difference. Give a table of labels and predictions, or the two counts of disagreements. Without a table,
    `label` and `group` take the values themselves, and `prediction` a dict of them, as in
    `versus(y_true, {"old": ..., "new": ...})`.

    Or give each model's `loss` on each case, within `loss_range`. The test and the interval are then Gaffke's, and
    differences are in the loss's units.

    With a `baseline`, each other model is compared with that one alone, and `max_regression` makes it a gate.

    Returns
    -------
    VersusResult
        `pairs` has each pair's `p_value`, `adjusted_p_value`, `difference` and `verdict`. `passed` says whether the
        gate is, and `guaranteed` is False where the input itself shows that a condition is broken.

    References
    ----------
    McNemar (1947); Holm (1979); Tango (1998), for the approximate interval. Gaffke (2005), for the proved
    interval, groups and losses; its proof, by Vlassis and Thomas (2026), is a preprint, known here from summaries.

    Examples
    --------
    >>> (pair,) = versus(only_first=25, only_second=10, holdout_size=1000).pairs
    >>> round(pair.p_value, 4), pair.better
    (0.0167, 'second')
    >>> versus(only_first=12, only_second=10, holdout_size=1000, baseline="second", max_regression="2%").passed
    True
    """
    given = move_labels(Arguments(locals()))
    return answer_and_report(VERSUS, given, lambda: _compare_evidence(given, progress))


def _compare_evidence(given: Arguments, progress: Progress) -> VersusResult:
    """Choose the kind of evidence, read its question and answer it."""
    if chosen_by := given.first_given(LOSSES, LOSS_RANGE):
        from vcexplore.features.certify.versus.losses import compare_losses

        return compare_losses(LossesQuestion.read(given, chosen_by), progress)
    if chosen_by := given.first_given(HELD_OUT_FILE, PREDICTION, CORRECT):
        return compare_predictions(RivalsQuestion.read(given, chosen_by), progress)
    if chosen_by := given.first_given(ONLY_FIRST, ONLY_SECOND, HOLDOUT_SIZE):
        return compare_counts(DisagreementsQuestion.read(given, chosen_by))
    raise InputError("give `only_first`, `only_second` and `holdout_size`, or a `file` of labels and predictions")
