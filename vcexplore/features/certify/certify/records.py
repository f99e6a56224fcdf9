"""The records within a certificate: of each model, class, bound, cut-off and method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from vcexplore.features.certify.certify.trained.parameters import Method
from vcexplore.shared.result import INTERNAL


@dataclass(frozen=True, kw_only=True)
class ModelLimit:
    """One model's row in a certificate. The limits of all rows hold together."""

    name: str
    errors: int | None
    observed_risk: float
    risk_limit: float
    uncorrected_limit: float
    future_errors: int | None = None
    uncorrected_future_errors: int | None = None


@dataclass(frozen=True, kw_only=True)
class ClassLimits:
    """The chosen model on one class. Each interval holds with confidence 1 − δ on its own."""

    label: str
    #: The number of cases with this label. `predicted` counts those that the model gives it, and `correct` both.
    cases: int
    predicted: int
    correct: int
    #: An interval on the true recall, 0 to 1 if there is no case. It and `precision` each hold on their own at 1 − δ.
    recall: tuple[float, float]
    precision: tuple[float, float]
    observed_recall: float | None
    observed_precision: float | None


@dataclass(frozen=True, kw_only=True)
class LossLimit:
    """What one bound gives for the chosen model. The least of several, picked afterwards, is no guarantee."""

    id: str
    limit: float | None
    reason: str | None = None
    origin: str


Rule = Literal["above", "at or above", "every case"]


@dataclass(frozen=True, kw_only=True)
class Threshold:
    """A cut-off, and the held-out cases that it accepts: those that are answered, or flagged as the class."""

    #: The cut-off. Where every case is accepted, it is the lowest float, so that a comparison with it still works.
    value: float
    rule: Rule
    cases: int
    share: float
    #: How many of the `cases` that the cut-off accepts are answered rightly, or belong to the class.
    correct: int
    #: The error, precision or recall on the held-out cases.
    observed: float | None
    #: The one-sided limit on the true error, precision or recall.
    limit: float


@dataclass(frozen=True, kw_only=True)
class MethodLimit:
    """One method's certificate, for a fitted model of its own. Where it does not apply, it has only a `reason`."""

    id: Method
    risk_limit: float | None = None
    future_errors: int | None = None
    reason: str | None = None
    #: The fitted model that it certifies. It completes "This holds for …".
    holds_for: str | None = None
    #: The id of the bound that gives `risk_limit`. `future_bound` gives `future_errors`.
    bound: str | None = None
    future_bound: str | None = None
    training_size: int | None = None
    #: The number of rows that the limit rests on.
    certifying_size: int | None = None
    #: The model's errors on the certifying rows. Picks do not count as errors.
    errors: int | None = None
    family: str | None = None
    picks: int | None = None
    #: The number of groups that were held out. `group_error_rate` is the mean of their error rates.
    groups: int | None = None
    group_error_rate: float | None = None
    model: Any = field(default=None, metadata=INTERNAL, repr=False, compare=False)

    @property
    def observed_risk(self) -> float | None:
        """The share of the certifying rows that count against the model: its errors, and any picks."""
        if self.group_error_rate is not None:
            return self.group_error_rate
        return None if not self.certifying_size else ((self.errors or 0) + (self.picks or 0)) / self.certifying_size


@dataclass(frozen=True)
class CommonestClass:
    """The class that is guessed by a model which has learnt nothing."""

    label: str
    #: The held-out error rate of always guessing it, weighted as the certificate's own error rate is.
    error_rate: float

    @classmethod
    def among(cls, classes: Sequence[str], amounts: Sequence[float]) -> "CommonestClass":
        """Return the commonest class, given the count or the share of each."""
        index = max(range(len(classes)), key=amounts.__getitem__)
        return cls(classes[index], math.fsum([*amounts[:index], *amounts[index + 1 :]]) / math.fsum(amounts))
