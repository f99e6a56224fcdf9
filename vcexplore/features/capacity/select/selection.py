"""What both kinds of model selection share: the result, and the choice of bound."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from vcexplore.core.bounds import BOUNDS, TARGETS, Bound, Description, Setting, Target, built_in_bounds
from vcexplore.core.data.dataset import Examples
from vcexplore.features.capacity.select.command import BOUND
from vcexplore.shared.inputs.bounds import described
from vcexplore.shared.result import INTERNAL, Result

_TRIAL_RATES = (0.02, 0.1, 0.3)


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """One class or kernel in a `SelectResult`."""

    name: str
    #: Given, or implied by the score. None if a kernel leaves no margin at all.
    vc_dim: float | None
    train_errors: int
    train_error_rate: float
    #: The limit minus the training error.
    capacity_term: float | None
    #: None where the bound does not apply.
    limit: float | None
    vacuous: bool
    reason: str | None = None
    #: R²|w|², for a kernel; the mean over the machines, as `squared_norm` is.
    score: float | None = None
    squared_radius: float | None = None
    squared_norm: float | None = None
    cv_error_rate: float | None = None
    test_error_rate: float | None = None


@dataclass(frozen=True, kw_only=True)
class SelectResult(Result):
    """What `select` returns. ``result[name]`` is that candidate's row."""

    #: "limit" for structural risk minimisation, and "score" for kernels.
    chosen_by: Literal["limit", "score"]
    chosen: str
    data: str
    train_size: int
    delta: float | str
    bound: str
    target: Target
    #: These four describe the bound, as in a row of `compare`.
    holds_for: str
    origin: str
    reviewed: bool
    caveat: str | None
    declaration: Description = field(metadata=INTERNAL, repr=False, compare=False)
    #: The number of test points, if the bound limits the error on them.
    test_size: int | None
    growth_bound: str
    #: True if the limits rest on an h that was estimated, or taken from the data.
    heuristic: bool
    candidates: tuple[Candidate, ...]
    #: These describe a choice among kernels.
    examples: Examples | None = None
    test_examples: Examples | None = None
    classes: int | None = None
    coef0: float | None = None
    standardise: bool | None = None
    folds: int | None = None
    seed: int | None = None
    #: The candidate with the least cross-validated error; the chosen one, if it ties.
    cv_chosen: str | None = None

    def __getitem__(self, name: str) -> Candidate:
        return {candidate.name: candidate for candidate in self.candidates}[name]


def bound_fields(bound: Bound, chosen: Setting, heuristic: bool) -> dict[str, Any]:
    """The fields of `SelectResult` that describe its bound, in the setting of the candidate that was chosen."""
    row = described(bound, replace(chosen, capacity=replace(chosen.capacity, estimated=heuristic)))
    shared = {name: row[name] for name in ("target", "holds_for", "origin", "reviewed", "caveat", "declaration")}
    return shared | {"bound": bound.id, "test_size": chosen.test_size if TARGETS[bound.target].needs_test_set else None}


def bound_of(bound: object) -> Bound | None:
    """None for the default, which `tightest_bound` settles."""
    return None if bound is None else BOUNDS.get(BOUND.check(bound))


def tightest_bound(settings: Sequence[Setting]) -> Bound:
    """The built-in bound on the true risk that is lowest for these classes at a few fixed training errors.

    The errors that were seen play no part: choosing a bound by them would spend δ more than once.
    """
    trials = [
        replace(setting, train_errors=round(rate * setting.train_size))
        for setting in settings[:: -(-len(settings) // 8)]
        for rate in _TRIAL_RATES
    ]

    def total(bound: Bound) -> float:
        limits = (bound.limit(trial) for trial in trials)
        return sum(1.0 if limit is None else min(1.0, limit) for limit in limits)

    def always_applies(bound: Bound) -> bool:
        return bound.greatest_limit is None and all(
            bound.limit(replace(at, train_errors=at.train_size)) is not None for at in trials[:: len(_TRIAL_RATES)]
        )

    return min(
        (bound for bound in built_in_bounds().values() if bound.target == "true_risk" and always_applies(bound)),
        key=total,
    )
