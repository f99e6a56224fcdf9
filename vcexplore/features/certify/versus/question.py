"""The questions of `versus`: from two counts of disagreements, or from a table of predictions or losses."""

from dataclasses import dataclass
from typing import Any

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.heldout.paired import Disagreements
from vcexplore.features.certify.certify.command import CLAIM_DELTA, HOLDOUT_SIZE, read_loss_and_range
from vcexplore.features.certify.file_parameters import read_case_source, read_prediction_source
from vcexplore.features.certify.versus.command import (
    BASELINE,
    COMPARED_TRIED,
    MAX_ANY_REGRESSION,
    MAX_REGRESSION,
    ONLY_FIRST,
    ONLY_SECOND,
    VERSUS,
)
from vcexplore.intake.readers.heldout.source import HeldOutSource
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written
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
    def read(cls, given: Arguments, max_regression: Parameter[Exact] = MAX_REGRESSION) -> "VersusTerms":
        """Return the checked terms. `max_regression` is the parameter that checks that argument."""
        if given.has(MAX_REGRESSION) and not given.has(BASELINE):
            raise InputError("`baseline` is needed: the model in production, which `max_regression` compares with")
        return cls(
            delta=given.read(CLAIM_DELTA),
            tried=given.read_optional(COMPARED_TRIED),
            baseline=given.read_optional(BASELINE),
            max_regression=given.read_optional(max_regression),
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


@dataclass(frozen=True, kw_only=True)
class LossesQuestion:
    """The checked arguments of `versus` for the losses of several models."""

    source: HeldOutSource
    #: Columns, or a dict of the losses themselves.
    loss: Any
    loss_range: tuple[float, float]
    #: Its `max_regression` is in the units of the loss.
    terms: VersusTerms

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "LossesQuestion":
        source, terms = read_case_source(given), VersusTerms.read(given, MAX_ANY_REGRESSION)
        loss, (low, high) = read_loss_and_range(given)
        given.refuse_unread(VERSUS.parameters, chosen_by, "a loss")
        if terms.max_regression is not None and not low - high <= float(terms.max_regression) < high - low:
            raise InputError(
                f"`max_regression` must lie from {written(low - high)} to below {written(high - low)}, the width of "
                f"`loss_range`, which any model would meet, not {written(terms.max_regression)}"
            )
        return cls(source=source, loss=loss, loss_range=(low, high), terms=terms)
