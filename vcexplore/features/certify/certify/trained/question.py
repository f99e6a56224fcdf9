"""The question of `certify` for a model on data."""

from dataclasses import dataclass
from typing import Any

from vcexplore.features.certify.certify.command import CERTIFY
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.trained import parameters
from vcexplore.features.certify.certify.trained.parameters import Assumption, Method
from vcexplore.features.certify.file_parameters import IGNORE_LABEL
from vcexplore.features.certify.gate import Gate
from vcexplore.features.certify.gate_parameters import BASELINE, BY, PREVALENCE, SCORE, SEQUENTIAL
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.params.exact import Exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import read_data_options
from vcexplore.shared.parameters.common import FORCE
from vcexplore.shared.parameters.data import GROUP
from vcexplore.shared.parameters.learner import PARAM

_REFUSALS: dict[Parameter[Any], str] = {
    SEQUENTIAL: "more rows would train another model; save it, and certify its predictions on new cases",
    PREVALENCE: "the limits of training need rows that were drawn at random; save the model, and certify its "
    "predictions on new cases",
    SCORE: "a cut-off is certified from a file of scores, so save the model, and score new cases with it; `min_auc` "
    "takes the model's own scores",
}


@dataclass(frozen=True, kw_only=True)
class TrainingQuestion:
    """The checked arguments of `certify` for a model, fitted or not, on labelled rows. None means not given."""

    #: A name, a path or an estimator; its settings; and a path or the rows themselves. Their readers check them.
    model: Any
    param: Any
    data: Any
    reading: Reading
    terms: Terms
    gate: Gate
    method: list[Method] | None
    holdout: Exact | None
    set_aside: Exact | None
    max_picks: int | None
    unlabelled: Any
    save: Any
    save_refit: Any
    assume: tuple[Assumption, ...]
    seed: int | None
    force: bool

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "TrainingQuestion":
        question = cls(
            model=given.read_optional(parameters.MODEL),
            param=given.read_optional(PARAM),
            data=given.read_optional(parameters.DATA),
            reading=read_data_options(given)._replace(
                group=given.read_optional(GROUP),
                by=given.read_optional(BY),
                baseline=given.read_optional(BASELINE),
                certifies=True,
                ignore_label=given.read_optional(IGNORE_LABEL),
            ),
            terms=Terms.read(given, takes_sequential=False),
            gate=Gate.read(given),
            method=given.read_optional(parameters.METHOD),
            holdout=given.read_optional(parameters.HOLDOUT),
            set_aside=given.read_optional(parameters.SET_ASIDE),
            max_picks=given.read_optional(parameters.MAX_PICKS),
            unlabelled=given.read_optional(parameters.UNLABELLED),
            save=given.read_optional(parameters.SAVE),
            save_refit=given.read_optional(parameters.SAVE_REFIT),
            assume=tuple(given.read_optional(parameters.ASSUME) or ()),
            seed=given.read_optional(parameters.SPLIT_SEED),
            force=given.read(FORCE),
        )
        given.refuse_unread(CERTIFY.parameters, chosen_by, "a model on data", _REFUSALS)
        return question
