"""The questions of `versus`: from two counts of disagreements, or from a table of predictions."""

from dataclasses import dataclass
from typing import Any

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.features.certify.certify.command import CLAIM_DELTA, HOLDOUT_SIZE
from vcexplore.features.certify.file_parameters import read_prediction_source
from vcexplore.features.certify.versus.command import (
    BASELINE,
    COMPARED_TRIED,
    MAX_REGRESSION,
    ONLY_FIRST,
    ONLY_SECOND,
    VERSUS,
)
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.exact import Exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments


@dataclass(frozen=True, kw_only=True)
class VersusTerms:
    """What a comparison is asked to cover, whatever its evidence."""

    delta: Exact
    tried: int | None
    #: A column's name or number; with counts, "first" or "second".
    baseline: Any
    max_regression: Exact | None

    @classmethod
    def read(cls, given: Arguments) -> "VersusTerms":
        if given.has(MAX_REGRESSION) and not given.has(BASELINE):
            raise InputError("`baseline` is needed: the model in production, which `max_regression` compares with")
        return cls(
            delta=given.read(CLAIM_DELTA),
            tried=given.read_optional(COMPARED_TRIED),
            baseline=given.read_optional(BASELINE),
            max_regression=given.read_optional(MAX_REGRESSION),
        )


@dataclass(frozen=True, kw_only=True)
class DisagreementsQuestion:
    """The checked arguments of `versus` for counts."""

    seen: Disagreements
    terms: VersusTerms

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "DisagreementsQuestion":
        seen = Disagreements(given.read(ONLY_FIRST), given.read(ONLY_SECOND), given.read(HOLDOUT_SIZE))
        terms = VersusTerms.read(given)
        given.refuse_unread(VERSUS.parameters, chosen_by, "counts")
        if seen.total > seen.size:
            raise InputError(
                f"`holdout_size` must be at least `only_first` + `only_second` = {seen.total:,}, not {seen.size:,}"
            )
        if terms.baseline not in (None, "first", "second"):
            raise InputError(f"`baseline` must be first or second where counts are given, not {quoted(terms.baseline)}")
        return cls(seen=seen, terms=terms)


@dataclass(frozen=True, kw_only=True)
class RivalsQuestion:
    """The checked arguments of `versus` for labels and the predictions of several models."""

    source: HeldOutSource
    terms: VersusTerms

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "RivalsQuestion":
        question = cls(source=read_prediction_source(given), terms=VersusTerms.read(given))
        given.refuse_unread(VERSUS.parameters, chosen_by, "predictions")
        return question
