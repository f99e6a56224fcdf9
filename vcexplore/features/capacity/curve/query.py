"""The question `curve`."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.core.effective.forecast import (
    LEAST_SIZES,
    CurvePoint,
    enough_sizes,
    forecast,
    is_rising,
    smallest_needed,
)
from vcexplore.features.capacity.curve.command import CURVE, MEASURE_H, TIMES, WAYS_IN, CurveToMeasure, GivenCurve
from vcexplore.features.capacity.curve.gap_limits import Dimension, gap_limits, proved_dimension
from vcexplore.features.capacity.curve.result import CurveResult, Forecast, MeasuredErrors
from vcexplore.intake.readers.learning_curve import read_curve
from vcexplore.intake.text import Rows, text_of
from vcexplore.learning.learners.params import Params
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number, echo
from vcexplore.params.parameter import only_one
from vcexplore.shared.parameters.common import DELTA, SEED, jobs_of
from vcexplore.shared.parameters.data import MISSING
from vcexplore.shared.ways import question_of

if TYPE_CHECKING:
    from vcexplore.features.capacity.fit.query import FitResult

_MOST_TIMES_TESTED = 8
_NOTHING_GIVEN = "give `model` and `data`, or a `file` with the columns size,train_error,test_error"


class _Found(NamedTuple):
    points: list[CurvePoint]
    cases: int
    dimensions: list[Dimension]
    #: The fields of the result that say where it came from.
    origin: dict[str, Any]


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
    """A learning curve, and a forecast of the test error at several times the rows. The forecast is a heuristic.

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
    question = question_of(CURVE, WAYS_IN, locals(), _NOTHING_GIVEN)
    only_one(jobs=jobs, scheduler=scheduler)
    only_one(vc_dim=vc_dim, measure_h=MEASURE_H.check(measure_h) or None)
    multiples, level = sorted(set(map(float, question.times))), question.delta
    stated = _stated_dimension(question.vc_dim, question.estimated)
    notes: list[str] = []
    found = _read(question, notes) if isinstance(question, GivenCurve) else _measured_here(question, progress, notes)
    if multiples[-1] > _MOST_TIMES_TESTED:
        notes.append(f"The forecast was tested only up to {_MOST_TIMES_TESTED} times the rows.")
    return CurveResult(
        measured=tuple(
            MeasuredErrors(size=size, train_error=None if math.isnan(training) else training, test_error=testing)
            for size, training, testing in found.points
        ),
        forecasts=tuple(_forecast(found, multiple) for multiple in multiples),
        rising=is_rising(found.points, found.cases),
        cases=found.cases,
        gap_limits=gap_limits(found.points, found.dimensions + stated, level),
        delta=echo(level),
        **found.origin,
        notes=tuple(notes),
    )


def _read(question: GivenCurve, notes: list[str]) -> _Found:
    file, tested = question.file, question.cases
    text = text_of("file", file, question.encoding)
    points, remarks = read_curve(text, question.columns, question.where)
    notes += remarks
    _require_enough([point.size for point in points], f"`file` {text.name}")
    if question.vc_dim is not None and math.isnan(points[-1].train_error):
        raise InputError(f"`vc_dim` needs training errors to draw the bounds from, and none were read from {text.name}")
    if tested is None:
        tested = points[-1].size
        notes.append(f"The ranges assume {tested:,} test cases, as many as the largest size; give theirs with --cases.")
    origin = {
        "file": text.name if isinstance(file, str | os.PathLike) else None,
        "columns": tuple(map("=".join, question.columns)),
        "where": tuple(map("=".join, question.where)),
    }
    return _Found(points, tested, [], origin)


def _measured_here(question: CurveToMeasure, progress: Progress, notes: list[str]) -> _Found:
    from vcexplore.features.capacity.curve.measuring import cautions, measured_curve, sizes_to_run, usual_repeats
    from vcexplore.features.capacity.measure.plan import Plan
    from vcexplore.features.capacity.measure.single import measured
    from vcexplore.learning.experiments.validation import FOLDS, Validation
    from vcexplore.learning.experiments.workers import workers
    from vcexplore.learning.learners.built_in import learner_of
    from vcexplore.shared.inputs.data import reading_for, training_set_of
    from vcexplore.shared.inputs.experiment import experiment_on

    seed, cores, repeats = question.seed, jobs_of(question.jobs), question.repeats
    learner = learner_of(question.model, question.param)
    if question.data is None:
        raise InputError("`data` is needed: the labelled rows to train and test `model` on")
    dataset = training_set_of(question.data, reading_for(question), getattr(learner, "estimator", None))
    notes += [*dataset.notes, *cautions(dataset)]
    validation = Validation.of(learner, dataset, seed, notes)
    repeats = repeats or usual_repeats(dataset)
    sizes = sizes_to_run(question.sizes, validation.largest_size(repeats), dataset)
    _require_enough(sizes, "`sizes`")
    with workers(validation, cores, question.scheduler, progress, threads=False) as run:
        points = measured_curve(run, sizes, repeats, progress, notes)
    _require_enough([point.size for point in points], "`sizes`, without those at which the learner fails,")

    proved = proved_dimension(learner, dataset)
    dimensions = [proved]
    if question.measure_h:
        plan = Plan(cores=cores, scheduler=question.scheduler, progress=progress)
        measurement = measured(experiment_on(learner, dataset, seed, notes), plan, [])
        dimensions.append(_dimension_of(measurement, proved, notes))
    origin = {"model": learner.name, "data": dataset.name, "examples": dataset.examples, "group": dataset.group}
    return _Found(
        points,
        len(dataset.features) if dataset.groups is None else int(dataset.groups.max()) + 1,
        list(filter(None, dimensions)),
        origin | {"folds": FOLDS, "repeats": repeats, "seed": seed},
    )


def _dimension_of(found: "FitResult", proved: Dimension | None, notes: list[str]) -> Dimension | None:
    """Return the measured h, at most the proved one. None if the measurement is not to be trusted."""
    if found.status != "ok" or found.vc_dim is None:
        notes.append(f"No bounds are drawn at a measured h, since its status is {found.status}; measure says more.")
        return None
    return Dimension(found.vc_dim if proved is None else min(found.vc_dim, proved.value), "measured")


def _stated_dimension(vc_dim: Exact | None, estimated: bool) -> list[Dimension]:
    if vc_dim is None:
        if estimated:
            raise InputError("`estimated` needs `vc_dim`: the h that was measured")
        return []
    value = float(vc_dim)
    return [Dimension(value, "measured" if estimated or not value.is_integer() else "given")]


def _forecast(found: _Found, times: float) -> Forecast:
    last = found.points[-1]
    error, low, high = forecast(found.points, times, found.cases)
    held = None if is_rising(found.points, found.cases) else (low, high)
    return Forecast(times=times, size=round(times * last.size), error=error, range=held, gain=last.test_error - error)


def _require_enough(sizes: list[int], blamed: str) -> None:
    if len(sizes) < LEAST_SIZES:
        found = ", ".join(f"{size:,}" for size in sizes)
        raise InputError(f"{blamed} has too few sizes ({found}): a forecast needs at least {LEAST_SIZES}")
    if not enough_sizes(sizes):
        raise InputError(
            f"{blamed} spans too little: the sizes run from {min(sizes):,} to {max(sizes):,}, and a forecast needs "
            f"one of at most {smallest_needed(max(sizes)):,}, an eighth of the largest"
        )
