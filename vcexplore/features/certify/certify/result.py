"""What every certificate has, whatever evidence it rests on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from functools import partial
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds.scopes import held_out_models
from vcexplore.core.heldout import error_rate
from vcexplore.core.heldout.estimates import CountedRate, Estimate
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.command import CertifyQuestion
from vcexplore.features.certify.claim.result import Claim
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo, written
from vcexplore.shared.result import INTERNAL

#: The id of the exact limit on an error rate.
BINOMIAL = "clopper-pearson"
#: The ids of the limits for labelling until satisfied, and for shares in use.
SEQUENTIAL, IN_USE = "sequential", "prevalence"


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a claim is asked to cover."""

    delta: Exact
    #: None if the user did not say.
    tried: Exact | None = None
    future_size: int | None = None
    #: It is to hold at every size of the held-out set at once.
    sequential: bool = False

    @classmethod
    def of(cls, question: CertifyQuestion) -> "Terms":
        return cls(**{each.name: getattr(question, each.name) for each in fields(cls) if hasattr(question, each.name)})

    @property
    def models(self) -> Exact:
        return self.tried or Decimal(1)

    @property
    def uncorrected_level(self) -> Level:
        return Level.of(self.delta)

    @property
    def level(self) -> Level:
        """δ/N, the level left to each model."""
        return Budget(self.uncorrected_level).each_of(self.models)

    @property
    def holds_for(self) -> str:
        return held_out_models(self.models)

    @property
    def bound_for_counts(self) -> str:
        return SEQUENTIAL if self.sequential else BINOMIAL

    def covering(self, models: int, place: str, seen: int | None = None) -> "Terms":
        """Return the terms for so many scored models. Unless the user says otherwise, all those `seen` were tried."""
        if self.tried is not None and self.tried < models:
            raise InputError(
                f"`tried` must be at least the {models:,} models in {place}, not {written(self.tried)}; "
                "if you chose a model before seeing any of their scores, also name only its column"
            )
        return replace(self, tried=self.tried or Decimal(seen or models))

    def future_errors(self, errors: int, size: int, level: Level) -> int | None:
        if self.future_size is None:
            return None
        if size + self.future_size > MAX_POOL_SIZE:
            raise InputError(
                f"`future_size` {self.future_size:,} and the {size:,} held-out cases must add up to at most "
                f"{MAX_POOL_SIZE:,}"
            )
        return error_rate.future_errors(errors, size, self.future_size, level)

    @property
    def echoed(self) -> dict[str, Any]:
        """The fields of `CertifyResult` that repeat the terms."""
        return {
            "delta": echo(self.delta),
            "tried": int(self.models) if self.models < 2**53 else echo(self.models),
            "future_size": self.future_size,
            "sequential": self.sequential,
            "holds_for": self.holds_for,
            "terms": self,
        }


@dataclass(frozen=True)
class CommonestClass:
    """The class that is guessed by a model which has learnt nothing."""

    label: str
    #: Of always guessing it, on the held-out cases, weighted as the certificate's own error rate is.
    error_rate: float

    @classmethod
    def among(cls, classes: Sequence[str], amounts: Sequence[float]) -> "CommonestClass":
        """From the count or the share of each class."""
        at = max(range(len(classes)), key=amounts.__getitem__)
        return cls(classes[at], math.fsum([*amounts[:at], *amounts[at + 1 :]]) / math.fsum(amounts))


@dataclass(frozen=True, kw_only=True)
class CertifyResult(Claim):
    """What `certify` returns. Each source of evidence but counts has a subclass, which adds to it."""

    #: With confidence 1 − δ, the true error rate, or the expected loss, is at most this.
    risk_limit: float
    #: With confidence 1 − δ, at most this many of the next `future_size` cases are errors.
    future_errors: int | None = None
    #: None where the loss is no count of errors.
    errors: int | None
    holdout_size: int
    #: What `risk_limit` limits, as it came out on the held-out cases.
    observed_risk: float
    #: The limits as if no other model had been tried. They are no guarantee if one was.
    uncorrected_limit: float
    uncorrected_future_errors: int | None = None
    future_size: int | None
    tried: float | str
    delta: float | str
    #: Whether the limits hold at every size of the held-out set at once.
    sequential: bool = False
    #: None where the classes are not known.
    commonest_class: CommonestClass | None = None
    #: The id of the bound that gives `risk_limit`.
    bound: str
    #: For which models this holds. It completes "This holds for …".
    holds_for: str
    terms: Terms = field(metadata=INTERNAL, repr=False)
    #: The limit that the same evidence gives at another level.
    limit_at: Callable[[Level], float] = field(metadata=INTERNAL, repr=False, compare=False)

    @property
    def model(self) -> Any:
        """The fitted estimator that `risk_limit` is about, or None if `certify` was given only its results."""
        return None

    @property
    def was_searched(self) -> bool:
        return self.terms.models > 1

    @property
    def allows_more_looks(self) -> bool:
        return self.sequential


def counted(errors: CountedRate, terms: Terms) -> dict[str, Any]:
    """The fields of `CertifyResult` for a count of errors on independent cases."""
    return terms.echoed | {
        **limits_of(errors, terms),
        "errors": errors.count,
        "holdout_size": errors.size,
        "bound": terms.bound_for_counts,
        "limit_at": errors.limit,
    }


def limits_of(risk: Estimate, terms: Terms) -> dict[str, Any]:
    """What was observed and what can be promised, with the search allowed for and without."""

    def both(limit_at: Callable[[Level], Any]) -> tuple[Any, Any]:
        limit = limit_at(terms.level)
        return limit, limit if terms.models == 1 else limit_at(terms.uncorrected_level)

    found: dict[str, Any] = {"observed_risk": risk.observed}
    found["risk_limit"], found["uncorrected_limit"] = both(risk.limit)
    if isinstance(risk, CountedRate):
        future = both(partial(terms.future_errors, risk.count, risk.size))
        found["future_errors"], found["uncorrected_future_errors"] = future
    return found


def no_limit(level: Level) -> float:
    return 1.0
