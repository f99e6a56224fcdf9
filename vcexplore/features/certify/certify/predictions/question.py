"""The question of `certify` for a table of labels and predictions."""

from dataclasses import dataclass, replace
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.features.certify.certify.command import CERTIFY
from vcexplore.features.certify.certify.question import Terms, searches_cutoff
from vcexplore.features.certify.file_parameters import read_prediction_source
from vcexplore.features.certify.gate import AUC, Gate
from vcexplore.features.certify.gate_parameters import BASELINE, BY, CUTOFF, PREVALENCE, SCORE, ClassRates
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments


@dataclass(frozen=True, kw_only=True)
class PredictionsQuestion:
    """The checked arguments of `certify` for labels and predictions, or scores."""

    source: HeldOutSource
    terms: Terms
    gate: Gate
    prevalence: ClassRates
    #: A column, or the predictions themselves.
    baseline: Any
    searches_cutoff: bool

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "PredictionsQuestion":
        question = cls(
            source=replace(
                read_prediction_source(given),
                score=given.read_optional(SCORE),
                cutoff=given.read_optional(CUTOFF),
                by=given.read_optional(BY),
            ),
            terms=Terms.read(given),
            gate=Gate.read(given),
            prevalence=given.read_optional(PREVALENCE) or (),
            baseline=given.read_optional(BASELINE),
            searches_cutoff=searches_cutoff(given.changed(CERTIFY.parameters)),
        )
        given.refuse_unread(CERTIFY.parameters, chosen_by, "predictions")
        if question.gate.requires(AUC) and question.source.score is None:
            raise InputError("`score` is needed: the column of scores or probabilities whose AUC `min_auc` requires")
        if question.searches_cutoff and question.gate.classes and question.source.prediction is not None:
            raise InputError(
                "`prediction` would not be judged, since `score` finds a new cut-off; leave out `score` to judge the "
                "predictions, or `prediction` to find a cut-off"
            )
        if sum(goal.metric is AUC for goal in question.gate.goals) > 1:
            raise InputError("`min_auc` must name one class, since `score` is one column")
        return question
