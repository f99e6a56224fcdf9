"""A certificate from the number of errors on a held-out set."""

from vcexplore.base.types import Progress
from vcexplore.core.heldout.estimates import CountedRate
from vcexplore.features.certify.certify.command import ERRORS, CountsQuestion
from vcexplore.features.certify.certify.requirements import requirements_of
from vcexplore.features.certify.certify.result import CertifyResult, Terms, counted
from vcexplore.shared.inputs.problem import errors_of


def from_counts(question: CountsQuestion, progress: Progress) -> CertifyResult:
    notes: list[str] = []
    size, terms = question.holdout_size, Terms.of(question)
    errors = CountedRate(errors_of(ERRORS.name, question.errors, size, notes), size, terms.sequential)
    requirements = requirements_of(question.gate, errors, size, terms.level)
    return CertifyResult(**counted(errors, terms), requirements=requirements, notes=tuple(notes))
