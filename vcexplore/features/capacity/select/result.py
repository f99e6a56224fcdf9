"""What `select` returns."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict

from vcexplore.core.bounds import TARGETS, Bound, Description, Setting, Target
from vcexplore.core.data.dataset import Examples
from vcexplore.shared.result import INTERNAL, Result


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """One class or kernel in a `SelectResult`."""

    name: str
    #: The h that was given, or that the score implies. None if a kernel leaves no margin at all.
    vc_dim: float | None
    train_errors: int
    train_error_rate: float
    #: The limit minus the training error.
    capacity_term: float | None
    limit: float | None
    vacuous: bool
    reason: str | None = None
    #: R²|w|² of a kernel. With more than two classes, it and `squared_norm` are means over the machines.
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
    #: For which classifiers the limits hold. `origin`, `reviewed` and `caveat` describe the bound, as in `compare`.
    holds_for: str
    origin: str
    reviewed: bool
    caveat: str | None
    declaration: Description = field(metadata=INTERNAL, repr=False, compare=False)
    test_size: int | None
    growth_bound: str
    #: True if the limits rest on an h that was estimated, or taken from the data.
    heuristic: bool
    candidates: tuple[Candidate, ...]
    examples: Examples | None = None
    test_examples: Examples | None = None
    #: The number of classes, in a choice among kernels.
    classes: int | None = None
    coef0: float | None = None
    standardise: bool | None = None
    folds: int | None = None
    seed: int | None = None
    #: The candidate with the least cross-validated error; the chosen one, if it ties.
    cv_chosen: str | None = None

    def __getitem__(self, name: str) -> Candidate:
        return {candidate.name: candidate for candidate in self.candidates}[name]


class BoundFields(TypedDict):
    """The fields of `SelectResult` that describe its bound."""

    bound: str
    target: Target
    holds_for: str
    origin: str
    reviewed: bool
    caveat: str | None
    declaration: Description
    test_size: int | None


def bound_fields(bound: Bound, chosen: Setting, heuristic: bool) -> BoundFields:
    """Return the fields that describe the bound, in the setting of the candidate that was chosen."""
    return BoundFields(
        bound=bound.id,
        target=bound.target,
        holds_for=bound.scope(replace(chosen, capacity=replace(chosen.capacity, estimated=heuristic))),
        origin=bound.origin,
        reviewed=bound.reviewed,
        caveat=bound.cautions,
        declaration=bound.description,
        test_size=chosen.test_size if TARGETS[bound.target].needs_test_set else None,
    )
