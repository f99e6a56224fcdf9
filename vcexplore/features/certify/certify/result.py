"""What every certificate has, whatever evidence it rests on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from vcexplore.core.heldout.estimates import CountedRate, Estimate
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.bound_ids import BINOMIAL, SEQUENTIAL
from vcexplore.features.certify.certify.question import Terms
from vcexplore.features.certify.certify.records import (
    ClassLimits,
    CommonestClass,
    LossLimit,
    MethodLimit,
    ModelLimit,
    Threshold,
)
from vcexplore.features.certify.claim.result import Claim
from vcexplore.params.numbers import echo
from vcexplore.shared.result import INTERNAL, Records


@dataclass(frozen=True, kw_only=True)
class CertifyResult(Claim):
    """What `certify` returns. Each source of evidence but counts has a subclass, which adds to it."""

    #: With confidence 1 − δ, the true error rate, or the expected loss, is at most this.
    risk_limit: float
    #: With confidence 1 − δ, at most this many of the next `future_size` cases are errors.
    future_errors: int | None = None
    errors: int | None
    holdout_size: int
    #: The error rate, or the mean loss, on the held-out cases.
    observed_risk: float
    #: `risk_limit` as if no other model had been tried. Like `uncorrected_future_errors`, it is no guarantee if one
    #: was.
    uncorrected_limit: float
    uncorrected_future_errors: int | None = None
    future_size: int | None
    tried: float | str
    delta: float | str
    sequential: bool = False
    commonest_class: CommonestClass | None = None
    by: str | None = None
    baseline: str | None = None
    score: str | None = None
    #: The id of the bound that gives `risk_limit`.
    bound: str
    #: For which models this holds. It completes "This holds for …".
    holds_for: str
    # Every certificate has the next fields, so that a type checker accepts them on whatever `certify` returns. They
    # are empty, and no part of the JSON, unless the subclass for the evidence declares them again.
    chosen: str | None = field(default=None, metadata=INTERNAL)
    models: Records[ModelLimit] = field(default=Records(), metadata=INTERNAL)
    classes: Records[ClassLimits] = field(default=Records(), metadata=INTERNAL)
    bounds: Records[LossLimit] = field(default=Records(), metadata=INTERNAL)
    threshold: Threshold | None = field(default=None, metadata=INTERNAL)
    methods: Records[MethodLimit] = field(default=Records(), metadata=INTERNAL)
    refit_errors: int | None = field(default=None, metadata=INTERNAL)
    refit_model: Any = field(default=None, metadata=INTERNAL, compare=False)
    terms: Terms = field(metadata=INTERNAL, repr=False)
    #: The limit that the same evidence gives at another level.
    limit_at: Callable[[Level], float] = field(metadata=INTERNAL, repr=False, compare=False)

    @property
    def model(self) -> Any:
        """The fitted estimator that `risk_limit` is about, or None if `certify` was given only its results."""
        return None

    @property
    def was_searched(self) -> bool:
        """Whether more than one model was tried."""
        return self.terms.models > 1

    @property
    def allows_more_looks(self) -> bool:
        return self.sequential


class TermsFields(TypedDict):
    """The fields of `CertifyResult` that repeat the terms."""

    delta: float | str
    tried: float | str
    future_size: int | None
    sequential: bool
    terms: Terms


class LimitFields(TypedDict):
    """The fields of `CertifyResult` for what was observed and what can be promised."""

    observed_risk: float
    risk_limit: float
    uncorrected_limit: float
    future_errors: int | None
    uncorrected_future_errors: int | None


def terms_fields(terms: Terms) -> TermsFields:
    """Return the terms as a result shows them."""
    return TermsFields(
        delta=echo(terms.delta),
        tried=int(terms.models) if terms.models < 2**53 else echo(terms.models),
        future_size=terms.future_size,
        sequential=terms.sequential,
        terms=terms,
    )


def compute_limits(risk: Estimate, terms: Terms) -> LimitFields:
    """Return the limits on a risk, both with and without the allowance for the models that were tried."""

    def limits_at(level: Level) -> tuple[float, int | None]:
        future_errors = terms.future_errors(risk.count, risk.size, level) if isinstance(risk, CountedRate) else None
        return risk.limit(level), future_errors

    corrected = limits_at(terms.level)
    uncorrected = corrected if terms.models == 1 else limits_at(terms.uncorrected_level)
    return LimitFields(
        observed_risk=risk.observed or 0.0,
        risk_limit=corrected[0],
        future_errors=corrected[1],
        uncorrected_limit=uncorrected[0],
        uncorrected_future_errors=uncorrected[1],
    )


def bound_for_counts(terms: Terms) -> str:
    """Return the id of the limit on a count of errors among independent cases."""
    return SEQUENTIAL if terms.sequential else BINOMIAL


#: None, for a field that rare certificates lack: those for a score alone, and training that no method applies to.
#: The fields' types leave None out, so that the users of every other certificate need not check for it.
ABSENT: Any = None
NO_LIMITS = LimitFields(
    observed_risk=ABSENT,
    risk_limit=ABSENT,
    uncorrected_limit=ABSENT,
    future_errors=None,
    uncorrected_future_errors=None,
)


def no_limit(level: Level) -> float:
    """Return 1, the `limit_at` of a certificate without a limit on the error rate."""
    return 1.0
