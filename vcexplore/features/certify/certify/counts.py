"""A certificate from the number of errors on a held-out set."""

from dataclasses import dataclass
from typing import Any, cast

from vcexplore.core.data.doubt import Fact
from vcexplore.core.heldout.estimates import CountedRate
from vcexplore.features.certify.certify.command import CERTIFY, ERRORS, HOLDOUT_SIZE
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.requirements import judge_error
from vcexplore.features.certify.certify.result import CertifyResult, bound_for_counts, compute_limits, terms_fields
from vcexplore.features.certify.gate import CLASS_PARAMETERS, Gate
from vcexplore.features.certify.gate_parameters import BY, MAX_ERROR_RATE, PREVALENCE
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.problem import read_errors

_REFUSALS: dict[Parameter[Any], str] = dict.fromkeys(
    (*CLASS_PARAMETERS, BY, PREVALENCE), "it needs the class of each case, so give a file of labels and predictions"
)


@dataclass(frozen=True, kw_only=True)
class CountsQuestion:
    """The checked arguments of `certify` for a count of errors."""

    errors: int
    holdout_size: int
    terms: Terms
    gate: Gate
    notes: tuple[Fact, ...]

    @classmethod
    def read(cls, given: Arguments, chosen_by: Parameter[Any]) -> "CountsQuestion":
        size = given.read(HOLDOUT_SIZE)
        question = cls(
            errors=read_errors(given, ERRORS, size),
            holdout_size=size,
            terms=Terms.read(given),
            gate=Gate.on_error(given.read_optional(MAX_ERROR_RATE)),
            # `read_errors` adds only facts, and the result checks that.
            notes=tuple(cast(list[Fact], given.notes)),
        )
        given.refuse_unread(CERTIFY.parameters, chosen_by, "a count of errors", _REFUSALS)
        return question


def certify_counts(question: CountsQuestion) -> CertifyResult:
    """Return the limit on the true error rate, from the errors among independent cases."""
    terms = question.terms
    errors = CountedRate(question.errors, question.holdout_size, terms.sequential)
    return CertifyResult(
        **terms_fields(terms),
        **compute_limits(errors, terms),
        errors=errors.count,
        holdout_size=errors.size,
        bound=bound_for_counts(terms),
        holds_for=terms.holds_for,
        limit_at=errors.limit,
        requirements=judge_error(question.gate, errors, errors.size, terms.level, bound_for_counts(terms)),
        notes=question.notes,
    )
