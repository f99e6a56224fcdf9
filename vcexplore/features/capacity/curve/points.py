"""A learning curve as it was read or measured, before anything is forecast from it."""

from dataclasses import dataclass
from typing import TypedDict

from vcexplore.base.errors import InputError
from vcexplore.core.data.dataset import Examples
from vcexplore.core.effective.forecast import LEAST_SIZES, CurvePoint, enough_sizes, smallest_needed
from vcexplore.features.capacity.curve.gap_limits import Dimension


class Origin(TypedDict, total=False):
    """The fields of `CurveResult` that say where its curve came from."""

    file: str | None
    columns: tuple[str, ...]
    where: tuple[str, ...]
    model: str
    data: str
    examples: Examples
    group: str | None
    folds: int
    repeats: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class LearningCurve:
    """The errors at each size, and what is known of how they came about."""

    points: list[CurvePoint]
    #: The independent cases on which the test errors were counted.
    cases: int
    origin: Origin
    #: The learner's h, where it is known.
    proved: Dimension | None = None
    measured: Dimension | None = None


def require_enough_sizes(sizes: list[int], blamed: str) -> None:
    """Raise an `InputError` that blames that argument, unless the sizes are enough for a forecast."""
    if len(sizes) < LEAST_SIZES:
        found = ", ".join(f"{size:,}" for size in sizes)
        raise InputError(f"{blamed} has too few sizes ({found}): a forecast needs at least {LEAST_SIZES}")
    if not enough_sizes(sizes):
        raise InputError(
            f"{blamed} spans too little: the sizes run from {min(sizes):,} to {max(sizes):,}, and a forecast needs "
            f"one of at most {smallest_needed(max(sizes)):,}, an eighth of the largest"
        )
