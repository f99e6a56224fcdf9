"""Measure a learning curve by cross-validation at several sizes."""

from collections import defaultdict
from typing import Any

from vcexplore.base.errors import InputError, LearnerError
from vcexplore.base.types import Progress
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.repeats import row_kinds
from vcexplore.core.effective.forecast import HALVINGS, CurvePoint
from vcexplore.features.capacity.curve.command import CURVE_SIZES
from vcexplore.learning.experiments.validation import Fit, FitErrors, Validation, error_rates, list_fits
from vcexplore.learning.experiments.workers import Run
from vcexplore.params.domains import Whole
from vcexplore.shared.inputs.data import doubts_of_rows

_LEAST_SIZE = 8
_MOST_HALVINGS = 6
_MOST_REPEATS = 5
# With this many answers at each size, more repeats change little.
_ENOUGH_TESTS = 2500
# Above this share of rows with a twin, the twins are worth a note.


def usual_repeats(dataset: Dataset) -> int:
    return min(_MOST_REPEATS, -(-_ENOUGH_TESTS // len(dataset.features)))


def sizes_to_run(given: Any, largest: int, dataset: Dataset) -> list[int]:
    if given is not None:
        why = "a fifth of the rows is kept for testing"
        return sorted(set(CURVE_SIZES.each_within(Whole(1, largest, why)).check(given)))
    if largest < _LEAST_SIZE * 2**HALVINGS:
        raise InputError(
            f"`data` {dataset.name} has too few rows for a curve: {largest:,} are left for training once a fifth is "
            f"kept for testing, and at least {_LEAST_SIZE * 2**HALVINGS} are needed"
        )
    sizes = [largest >> halvings for halvings in range(_MOST_HALVINGS, -1, -1)]
    return [size for size in sizes if size >= _LEAST_SIZE]


def measured_curve(run: Run, sizes: list[int], repeats: int, progress: Progress, notes: list[str]) -> list[CurvePoint]:
    """Sizes at which the learner fails are left out, as long as they are too small for the forecast to need."""
    # The largest first, so that a learner that never works says so at once.
    tasks = list_fits(repeats, sizes[::-1])
    found: dict[int, list[FitErrors]] = defaultdict(list)
    failed = 0
    progress(0, len(tasks))
    for done, (size, outcome) in enumerate(run(_attempted, tasks), 1):
        if isinstance(outcome, FitErrors):
            found[size].append(outcome)
        elif size < sizes[-1] >> HALVINGS:
            failed = max(failed, size)
        else:
            raise outcome
        progress(done, len(tasks))
    if failed:
        notes.append(f"The learner fails on {failed:,} rows, so the curve starts above that size.")
    return [CurvePoint(size, *error_rates(found[size])) for size in sizes if size > failed]


def cautions(dataset: Dataset) -> list[str]:
    """Rows that belong together make the test error too low, and make it fall too fast."""
    doubts = doubts_of_rows(dataset, row_kinds(dataset.case_features))
    return [f"The test errors may be too low, and the gain too high: {doubt}." for doubt in doubts]


def _attempted(validation: Validation, fit: Fit) -> tuple[int | None, FitErrors | LearnerError]:
    try:
        return fit.size, validation.errors(fit)
    except LearnerError as error:
        return fit.size, error
