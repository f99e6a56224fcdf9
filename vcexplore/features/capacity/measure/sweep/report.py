"""The report of `measure` with `sweep`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vcexplore.core.effective.fitting import CurveFit
from vcexplore.features.capacity.dimension_wording import (
    DIMENSION_COLUMNS,
    WIDE_RATIO,
    dimension_cells,
    dimension_fields,
    dimension_in_brief,
    dimension_values,
    estimate_of,
    explain_readings,
    format_dimension,
)
from vcexplore.features.capacity.measure.sweep.query import MeasureSweep, SweepPoint
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.palette import Meaning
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
    "counted": ("overfits like", "overfits like"),
}


def summary(result: MeasureSweep) -> Summary:
    best = find_best_point(result)
    lines = tuple(
        Line(
            (
                point.value_text,
                *dimension_cells(point),
                format_dimension(_other_reading(point)),
                *_format_error_rates(point),
            ),
            "best" if point is best else "plain",
        )
        for point in result.sweep
    )
    errors = ("train", "cross-val.") if best else ()
    numbers = (1, 2, 4, 5, 6) if best else (1, 2, 4)
    listing = Listing((*_first_columns(result), *errors), lines, _describe_setting(result), numbers)
    findings = [describe_course(result), *([_describe_best(result, best)] if best else [])]
    return Summary(
        "\n".join(findings), (listing,), " ".join([*(f"{each}." for each in findings), _explain_sweep(result)])
    )


def _first_columns(result: MeasureSweep) -> tuple[str, ...]:
    return result.parameter, *DIMENSION_COLUMNS, _BESIDE[result.sweep[0].reading][0]


def _other_reading(point: SweepPoint) -> CurveFit:
    """Return the reading that is not the estimate."""
    return point.fits["counted"] if point.reading == "linear" else point.curves["linear"]


def find_best_point(result: MeasureSweep) -> SweepPoint | None:
    """Return the value with the least cross-validated error, or None without cross-validation."""
    return min(result.sweep, key=lambda point: point.test_error or 0) if result.folds else None


def _format_error_rates(point: SweepPoint) -> list[str]:
    return [numerals.percent(rate, digits=3) for rate in (point.train_error, point.test_error) if rate is not None]


def describe_course(result: MeasureSweep) -> str:
    """Return in words what h is at the first and at the last value."""
    first, last = result.sweep[0], result.sweep[-1]
    start = f"h is {dimension_in_brief(first)} at {result.parameter} = {first.value_text}"
    return start if first is last else f"{start}, and {dimension_in_brief(last)} at {last.value_text}"


def _describe_best(result: MeasureSweep, best: SweepPoint) -> str:
    values = numerals.listed([point.value_text for point in result.sweep if point.test_error == best.test_error])
    return f"The cross-validated error is least at {result.parameter} = {values}: {_format_error_rates(best)[1]}"


def _explain_sweep(result: MeasureSweep) -> str:
    return f"{explain_readings(result.sweep)} {_CHOOSING if result.examples else _NO_LABELS}"


def _describe_setting(result: MeasureSweep) -> str:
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
    best = find_best_point(result)

    def row(point: SweepPoint) -> Row:
        errors = (share(point.train_error), share(point.test_error)) if best else ()
        return Row(
            (point.value_text, *dimension_values(point), rounded(_other_reading(point).vc_dim), *errors), point is best
        )

    columns = (*_first_columns(result), *(("training error", "cross-val. error") if best else ()))
    caption = f"{_describe_setting(result)}. {_explain_sweep(result)}"
    return [ValueTable(caption, columns, tuple(map(row, result.sweep)), cited=("effective-dimension",))]


def charts(result: MeasureSweep) -> list[Figure]:
    """Return a chart of h, and then one of the two errors if there are any, along the same axis."""
    frame, positions = _make_axes(result)
    x, points = zip(*positions, strict=True)

    def line(label: str, heights: Sequence[float | None], meaning: Meaning) -> Series:
        shown = [math.nan if height is None else height for height in heights]
        return Series(label, x, shown, chosen=meaning == "measured", meaning=meaning)

    def marks(label: str, heights: Sequence[float | None]) -> Series:
        return replace(line(label, heights, "reference"), kind="points")

    trusted = marks("95% interval", [point.vc_dim if point.status == "ok" else None for point in points])
    dimensions = (
        line("h", [point.vc_dim for point in points], "measured"),
        line(_BESIDE[points[0].reading][1], [_other_reading(point).vc_dim for point in points], "reference"),
        replace(trusted, errors=[_error_bar(point) for point in points], meaning="measured"),
        marks("drifting: an average", [None if point.status == "ok" else point.vc_dim for point in points]),
        marks("at least this", [point.least_vc_dim if point.vc_dim is None else None for point in points]),
    )
    made: list[Figure] = [replace(frame, title="The effective dimension", y_label="effective h", series=dimensions)]
    if best := find_best_point(result):
        least = marks("least", [point.test_error if point is best else None for point in points])
        errors = (
            line("cross-validated", [point.test_error for point in points], "measured"),
            line("training", [point.train_error for point in points], "reference"),
            replace(least, chosen=True, meaning="yours"),
        )
        made.append(replace(frame, title="The errors", y_label="error", series=errors, percent=True))
    return made


def _make_axes(result: MeasureSweep) -> tuple[Chart, list[tuple[float, SweepPoint]]]:
    """Return an empty chart, and each point with its x. Values that no scale suits stand evenly, as given."""
    frame = Chart("", result.parameter, "", (), setting=_describe_setting(result))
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


def _error_bar(point: SweepPoint) -> float:
    """Return the length of the interval's longer side, since an error bar has only one."""
    fit = estimate_of(point)
    if fit.vc_dim is None or fit.low is None or fit.high is None:
        return 0.0
    return max(fit.vc_dim - fit.low, fit.high - fit.vc_dim)
