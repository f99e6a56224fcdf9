"""A certificate for the AUC of a score, from a table that has no predicted classes."""

from dataclasses import dataclass, field

from vcexplore.base.types import Progress
from vcexplore.features.certify.certify.bound_ids import PAIRS
from vcexplore.features.certify.certify.outcomes import Outcomes
from vcexplore.features.certify.certify.predictions.question import PredictionsQuestion
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.requirements import judge_gate
from vcexplore.features.certify.certify.result import NO_LIMITS, CertifyResult, no_limit, terms_fields
from vcexplore.intake.readers.heldout.predictions import Predictions
from vcexplore.shared.result import INTERNAL


@dataclass(frozen=True, kw_only=True)
class RankingCertificate(CertifyResult):
    """What `certify` returns for `min_auc` without predictions. Its limit is that of its first requirement.

    `risk_limit` and `errors` are None.
    """

    label: str | None
    file: str | None
    #: Whether the user said that the classes were drawn in other shares than those in use. The AUC is the same.
    is_stratified: bool = field(metadata=INTERNAL, repr=False)


def certify_ranking(
    question: PredictionsQuestion, table: Predictions, terms: Terms, outcomes: Outcomes, progress: Progress
) -> RankingCertificate:
    """Return the limit on the AUC, overall and in each slice."""
    cases = table.cases
    return RankingCertificate(
        **terms_fields(terms),
        **NO_LIMITS,
        errors=None,
        limit_at=no_limit,
        holdout_size=cases.rows,
        bound=PAIRS,
        holds_for=terms.holds_for,
        requirements=judge_gate(question.gate, outcomes, terms.level, progress),
        by=None if cases.slices is None else cases.slices.column,
        score=table.score,
        label=table.label,
        file=cases.file,
        is_stratified=bool(question.prevalence),
        subset=cases.subset,
        doubts=cases.doubts,
        inputs=cases.inputs,
        notes=(*cases.notes, *cases.notes_on_tried(question.terms.tried)),
    )
