"""What a release must show. Each metric is a rate on a named set of cases, and is declared here once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.features.certify.gate_parameters import (
    BASELINE,
    BY,
    MAX_ERROR_RATE,
    MAX_RECALL_DROP,
    MAX_REGRESSION,
    MIN_AUC,
    MIN_F1,
    MIN_PRECISION,
    MIN_RECALL,
    ClassRates,
)
from vcexplore.params.exact import Exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments

if TYPE_CHECKING:
    from vcexplore.core.heldout.estimates import Estimate, RateEstimate
    from vcexplore.features.certify.certify.outcomes import Outcomes, StratifiedOutcomes
    from vcexplore.features.certify.claim.result import Side

NEEDS_FIXED_SIZE = "a limit on a mean is proved for one number of cases, which must be fixed"
_NOT_IN_USE = "no limit on it is proved for classes in other shares than those of the held-out cases"


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric:
    """One kind of requirement."""

    parameter: Parameter[Exact | ClassRates]
    #: What results call it. {} stands for the class, if it has one.
    name: str
    side: "Side"
    #: From a model's outcomes and the index of the class: the estimate for all the cases, and one for each slice.
    estimate: "Callable[[Outcomes, int], list[RateEstimate]]"
    #: The arguments with which it has no proof, each with the reason.
    unproved: Mapping[str, str]
    #: Its estimate at the shares in use. None if it does not depend on the shares, or has no proof with them.
    estimate_in_use: "Callable[[StratifiedOutcomes, int], Estimate] | None" = None
    needs_baseline: bool = False

    @property
    def has_class(self) -> bool:
        """Whether it is about one class."""
        return "{}" in self.name


ERROR = Metric(
    parameter=MAX_ERROR_RATE,
    name="error",
    side="at most",
    estimate=lambda rows, _: rows.sample.rates(rows.wrong),
    estimate_in_use=lambda rows, _: rows.error,
    unproved={},
)
RECALL = Metric(
    parameter=MIN_RECALL,
    name="recall of {}",
    side="at least",
    estimate=lambda rows, label: rows.sample.rates(~rows.wrong, among=rows.labels == label),
    unproved={},
)
PRECISION = Metric(
    parameter=MIN_PRECISION,
    name="precision of {}",
    side="at least",
    estimate=lambda rows, label: rows.sample.rates(~rows.wrong, among=rows.predicted == label),
    estimate_in_use=lambda rows, label: rows.precision(label),
    unproved={},
)
F1 = Metric(
    parameter=MIN_F1,
    name="F1 of {}",
    side="at least",
    estimate=lambda rows, label: rows.sample.rates(
        ~rows.wrong, among=(rows.labels == label) | (rows.predicted == label), hit_weight=2
    ),
    unproved={"prevalence": f"{_NOT_IN_USE}; require the precision and the recall"},
)
AUC = Metric(
    parameter=MIN_AUC,
    name="AUC of {}",
    side="at least",
    estimate=lambda rows, label: rows.aucs(label),
    unproved={"sequential": NEEDS_FIXED_SIZE, "group": "the limit on the AUC needs independent rows"},
)
REGRESSION = Metric(
    parameter=MAX_REGRESSION,
    name="regression",
    side="at most",
    estimate=lambda rows, _: rows.sample.differences(rows.wrong, rows.baseline_wrong),
    unproved={"sequential": NEEDS_FIXED_SIZE, "prevalence": f"{_NOT_IN_USE}; limit each class with `max_recall_drop`"},
    needs_baseline=True,
)
RECALL_DROP = Metric(
    parameter=MAX_RECALL_DROP,
    name="recall drop of {}",
    side="at most",
    estimate=lambda rows, label: rows.sample.differences(rows.wrong, rows.baseline_wrong, among=rows.labels == label),
    unproved={"sequential": NEEDS_FIXED_SIZE},
    needs_baseline=True,
)
METRICS = (ERROR, RECALL, PRECISION, F1, AUC, REGRESSION, RECALL_DROP)
#: The parameters of a gate that need each case's label and prediction.
CLASS_PARAMETERS: tuple[Parameter[Any], ...] = (*(each.parameter for each in METRICS if each is not ERROR), BASELINE)


class Goal(NamedTuple):
    """A requirement as the user gave it, before it is judged."""

    metric: Metric
    required: Exact
    #: The class as it was typed, or None if none was.
    label: str | None = None


@dataclass(frozen=True)
class Gate:
    """The requirements of a release. It is false if there are none."""

    goals: tuple[Goal, ...] = ()

    @classmethod
    def read(cls, given: Arguments) -> "Gate":
        """Return the requirements on a classifier whose labels and predictions are known."""
        goals = []
        for metric in METRICS:
            if isinstance(value := given.read_optional(metric.parameter), tuple):
                goals += [Goal(metric, rate, label) for label, rate in value]
            elif value is not None:
                goals.append(Goal(metric, value))
        comparing = [goal.metric.parameter.name for goal in goals if goal.metric.needs_baseline]
        if comparing and not given.has(BASELINE):
            raise InputError(f"`baseline` is needed: the model in production, which `{comparing[0]}` compares with")
        if given.has(BASELINE) and not comparing:
            raise InputError(
                "`baseline` needs a requirement that compares with it: `max_regression` or `max_recall_drop`"
            )
        if given.has(BY) and not goals:
            raise InputError("`by` needs a requirement to hold in each slice, such as `max_error`")
        return cls(tuple(goals))

    @classmethod
    def on_error(cls, most: Exact | None) -> "Gate":
        """Return the gate on the error, or the loss, alone."""
        return cls(() if most is None else (Goal(ERROR, most),))

    def __len__(self) -> int:
        return len(self.goals)

    def requires(self, metric: Metric) -> bool:
        """Return whether there is a requirement on that metric."""
        return any(goal.metric is metric for goal in self.goals)

    def with_scored_class(self, label: str | None) -> "Gate":
        """Return the gate with this class for a requirement on the AUC that names none."""
        return Gate(
            tuple(
                goal._replace(label=label) if goal.metric is AUC and goal.label is None else goal for goal in self.goals
            )
        )

    @property
    def max_error(self) -> Exact | None:
        """The most that it allows of the error, or None."""
        return next((goal.required for goal in self.goals if goal.metric is ERROR), None)

    @property
    def classes(self) -> list[object]:
        """The classes that the requirements name, as they were typed."""
        return [goal.label for goal in self.goals if goal.label is not None]

    @property
    def arguments(self) -> list[str]:
        """The names of the requirements that were given."""
        return list(dict.fromkeys(goal.metric.parameter.name for goal in self.goals))
