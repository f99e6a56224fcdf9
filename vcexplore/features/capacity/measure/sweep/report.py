"""The report of `measure` with `sweep`."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vcexplore.core.effective.fitting import CurveFit
from vcexplore.features.capacity.dimension_wording import (
    DIMENSION_COLUMNS,
    WIDE_RATIO,
    dimension_cells,
    dimension_fields,
    dimension_in_brief,
    dimension_of,
    dimension_values,
    estimate_of,
    what_they_mean,
)
from vcexplore.features.capacity.measure.sweep.query import MeasureSweep, SweepPoint
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, rounded, share
from vcexplore.report.writers.export import with_scalars

_CHOOSING = (
    "A lower h tends to narrow the gap between training and test error, but need not lower the test error: choose a "
    "setting by its cross-validated error, and not by h or by a bound at h."
)
_NO_LABELS = "Gaussian inputs have no labels to learn; on your own data, the errors are shown too."


#: For each reading, the heading and the legend of the other one, which stands beside it.
_BESIDE = {
    "linear": ("counted", "counted h"),
    "counted": ("overfits like", "least squares that overfits alike"),
}


def summary(result: MeasureSweep) -> Summary:
    best = _least_error(result)
    lines = tuple(
        Line(
            (point.value_text, *dimension_cells(point), dimension_of(_other_reading(point)), *_rates(point)),
            "best" if point is best else "plain",
        )
        for point in result.sweep
    )
    errors = ("train", "cross-val.") if best else ()
    numbers = (1, 2, 4, 5, 6) if best else (1, 2, 4)
    listing = Listing((*_first_columns(result), *errors), lines, _setting(result), numbers)
    findings = [_course(result), *([_best_setting(result, best)] if best else [])]
    return Summary("\n".join(findings), (listing,), " ".join([*(f"{each}." for each in findings), _meaning(result)]))


def _first_columns(result: MeasureSweep) -> tuple[str, ...]:
    return result.parameter, *DIMENSION_COLUMNS, _BESIDE[result.sweep[0].reading][0]


def _other_reading(point: SweepPoint) -> CurveFit:
    """Return the reading that is not the estimate."""
    return point.fits["counted"] if point.reading == "linear" else point.curves["linear"]


def _least_error(result: MeasureSweep) -> SweepPoint | None:
    return min(result.sweep, key=lambda point: point.test_error or 0) if result.folds else None


def _rates(point: SweepPoint) -> list[str]:
    return [numerals.percent(rate, digits=3) for rate in (point.train_error, point.test_error) if rate is not None]


def _course(result: MeasureSweep) -> str:
    first, last = result.sweep[0], result.sweep[-1]
    start = f"h is {dimension_in_brief(first)} at {result.parameter} = {first.value_text}"
    return start if first is last else f"{start}, and {dimension_in_brief(last)} at {last.value_text}"


def _best_setting(result: MeasureSweep, best: SweepPoint) -> str:
    values = numerals.listed([point.value_text for point in result.sweep if point.test_error == best.test_error])
    return f"The cross-validated error is least at {result.parameter} = {values}: {_rates(best)[1]}"


def _meaning(result: MeasureSweep) -> str:
    return f"{what_they_mean(result.sweep)} {_CHOOSING if result.examples else _NO_LABELS}"


def _setting(result: MeasureSweep) -> str:
    runs = numerals.plural(sum(size.runs for size in result.sweep[0].sizes), "run")
    folds = f" and {result.folds} folds" if result.folds else ""
    return f"{result.model} on {result.data}, the same {runs}{folds} at each value"


def rows(result: MeasureSweep) -> list[dict[str, Any]]:
    def cells(point: SweepPoint) -> dict[str, Any]:
        value = point.value if _is_number(point.value) else point.value_text
        errors = {"train_error": point.train_error, "test_error": point.test_error}
        return {"value": value} | dimension_fields(point) | errors

    return with_scalars(result, map(cells, result.sweep))


def tables(result: MeasureSweep) -> list[ValueTable]:
    best = _least_error(result)

    def row(point: SweepPoint) -> Row:
        errors = (share(point.train_error), share(point.test_error)) if best else ()
        return Row(
            (point.value_text, *dimension_values(point), rounded(_other_reading(point).vc_dim), *errors), point is best
        )

    columns = (*_first_columns(result), *(("training error", "cross-val. error") if best else ()))
    caption = f"{_setting(result)}. {_meaning(result)}"
    return [ValueTable(caption, columns, tuple(map(row, result.sweep)), cited=("effective-dimension",))]


def charts(result: MeasureSweep) -> list[Figure]:
    """h, and then the two errors if there are any, along the same axis."""
    frame, places = _frame(result)

    def along(label: str, height: Callable[[SweepPoint], float | None], **more: Any) -> Series:
        heights = [math.nan if (y := height(point)) is None else y for _, point in places]
        return Series(label, [x for x, _ in places], heights, **more)

    reach = [_reach(point) for _, point in places]
    dimensions = (
        along("h", lambda point: point.vc_dim),
        along(_BESIDE[result.sweep[0].reading][1], lambda point: _other_reading(point).vc_dim),
        along("95% interval", lambda at: at.vc_dim if at.status == "ok" else None, kind="points", errors=reach),
        along("drifting: only an average", lambda at: None if at.status == "ok" else at.vc_dim, kind="points"),
        along("no estimate: at least this", lambda at: at.least_vc_dim if at.vc_dim is None else None, kind="points"),
    )
    made: list[Figure] = [replace(frame, title="The effective dimension", y_label="effective h", series=dimensions)]
    if best := _least_error(result):
        errors = (
            along("cross-validated", lambda point: point.test_error),
            along("training", lambda point: point.train_error),
            along("least", lambda point: point.test_error if point is best else None, kind="points", chosen=True),
        )
        made.append(replace(frame, title="The errors", y_label="error", series=errors, percent=True))
    return made


def _frame(result: MeasureSweep) -> tuple[Chart, list[tuple[float, SweepPoint]]]:
    """A chart without series, and each point's place. Values that no scale suits stand evenly, in the order given."""
    frame = Chart("", result.parameter, "", (), setting=_setting(result))
    values = [point.value for point in result.sweep]
    if all(map(_is_number, values)) and len(values) > 1:
        sizes = sorted(abs(value) for value in values if value)
        is_wide = bool(sizes) and sizes[-1] >= WIDE_RATIO * sizes[0]
        if min(values) > 0 or not is_wide:
            ordered = sorted(result.sweep, key=lambda point: point.value)
            return replace(frame, log_x=is_wide), [(point.value, point) for point in ordered]
    return replace(frame, categories=tuple(point.value_text for point in result.sweep)), list(enumerate(result.sweep))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _reach(point: SweepPoint) -> float:
    """An error bar has one length, so it takes that of the interval's longer side."""
    fit = estimate_of(point)
    if fit.vc_dim is None or fit.low is None or fit.high is None:
        return 0.0
    return max(fit.vc_dim - fit.low, fit.high - fit.vc_dim)
