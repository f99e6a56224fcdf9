"""The question of `certify` for a table of labels and predictions."""

from dataclasses import dataclass, replace
from typing import Any

from vcexplore.features.certify.certify.command import CERTIFY
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.file_parameters import read_prediction_source
from vcexplore.features.certify.gate_parameters import PREVALENCE, SCORE, ClassRates, Gate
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

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "PredictionsQuestion":
        question = cls(
            source=replace(read_prediction_source(given), score=given.read_optional(SCORE)),
            terms=Terms.read(given),
            gate=Gate.read(given),
            prevalence=given.read_optional(PREVALENCE) or (),
        )
        given.refuse_unread(CERTIFY.parameters, chosen_by, "predictions")
        return question
