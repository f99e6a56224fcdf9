"""Answer `curve`: how the error falls with more rows, and what still more would buy."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.core.effective.forecast import forecast, is_rising
from vcexplore.features.capacity.curve.command import CURVE, TIMES
from vcexplore.features.capacity.curve.gap_limits import Dimension, compute_gap_limits
from vcexplore.features.capacity.curve.points import LearningCurve
from vcexplore.features.capacity.curve.question import CurveQuestion
from vcexplore.features.capacity.curve.result import CurveResult, Forecast, MeasuredErrors
from vcexplore.intake.text import Rows
from vcexplore.learning.learners.params import Params
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, SEED
from vcexplore.shared.parameters.data import MISSING

_MOST_TIMES_TESTED = 8


@CURVE.documents
def curve(
    file: Rows | None = None,
    *,
    model: Any = None,
    param: Params = None,
    data: Any = None,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    group: Any = None,
    sizes: str | Sequence[Number] | None = None,
    repeats: Number | None = None,
    columns: str | Sequence[str] | Mapping[str, str] | None = None,
    where: str | Sequence[str] | Mapping[str, object] | None = None,
    cases: Number | None = None,
    times: str | Sequence[Number] = TIMES.default,
    vc_dim: Number | None = None,
    estimated: bool = False,
    measure_h: bool = False,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    seed: Number = SEED.default,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> CurveResult:
    """Return a learning curve, and a heuristic forecast of the test error at several times the rows.

    Give `model` and `data`, and the curve is measured by five-fold cross-validation, with all preparation inside
    each fit. Or give a `file` with a curve that was measured elsewhere.

    Returns
    -------
    CurveResult
        `measured` has the errors at each size, and `forecasts` the error, its range and the gain at each multiple
        of the largest size. `gap_limits` has the bounds' margins at each VC dimension that is known.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, section 1.1, for the bounds at a measured h.

    Examples
    --------
    >>> rows = [(125, 0.04, 0.21), (250, 0.04, 0.16), (500, 0.04, 0.125), (1000, 0.04, 0.10)]
    >>> (ahead,) = curve([("size", "train_error", "test_error"), *rows], cases=1000, times=[4]).forecasts
    >>> ahead.size, round(ahead.error, 3), round(ahead.gain, 3)
    (4000, 0.07, 0.03)
    """
    return compute_curve(CurveQuestion.read(Arguments(locals())), progress)


def compute_curve(question: CurveQuestion, progress: Progress) -> CurveResult:
    """Read or measure the curve, and return it with its forecasts and the bounds on its gap."""
    notes = list(question.notes)
    found = question.source.find_curve(progress, notes)
    known = filter(None, (found.proved, found.measured, question.dimension))
    dimensions = [_cap_estimate(dimension, found.proved, notes) for dimension in known]
    if question.times[-1] > _MOST_TIMES_TESTED:
        notes.append(f"The forecast was tested only up to {_MOST_TIMES_TESTED} times the rows.")
    return CurveResult(
        measured=tuple(
            MeasuredErrors(size=size, train_error=None if math.isnan(training) else training, test_error=testing)
            for size, training, testing in found.points
        ),
        forecasts=tuple(_make_forecast(found, times) for times in question.times),
        rising=is_rising(found.points, found.cases),
        cases=found.cases,
        gap_limits=compute_gap_limits(found.points, dimensions, question.delta),
        delta=echo(question.delta),
        **found.origin,
        notes=tuple(notes),
    )


def _cap_estimate(dimension: Dimension, proved: Dimension | None, notes: list[str]) -> Dimension:
    """Return the dimension, lowered with a note if it is an estimate above the proved h."""
    if proved is None or dimension.origin != "measured" or dimension.value <= proved.value:
        return dimension
    notes.append(f"The measured h, {dimension.value:.3g}, was lowered to the proved one, {proved.value:,}.")
    return Dimension(proved.value, "measured")


def _make_forecast(found: LearningCurve, times: float) -> Forecast:
    """Return the forecast at so many times the largest size. A curve that rises gets no range."""
    last = found.points[-1]
    error, low, high = forecast(found.points, times, found.cases)
    ends = None if is_rising(found.points, found.cases) else (low, high)
    return Forecast(times=times, size=round(times * last.size), error=error, range=ends, gain=last.test_error - error)
