"""The report of several measurements side by side."""

from typing import Any

from vcexplore.features.capacity.dimension_wording import (
    DIMENSION_COLUMNS,
    WIDE_RATIO,
    dimension_cells,
    dimension_fields,
    dimension_values,
    estimate_of,
    explain_readings,
)
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.side_by_side.result import SideBySide
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval, IntervalChart
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable


def summary(result: SideBySide) -> Summary:
    lines = tuple(Line((name, *dimension_cells(each))) for name, each in result.measurements.items())
    listing = Listing(("name", *DIMENSION_COLUMNS), lines, right_aligned=(1, 2))
    return Summary(
        numerals.plural(len(lines), "measurement"), (listing,), explain_readings(result.measurements.values())
    )


def rows(result: SideBySide) -> list[dict[str, Any]]:
    def origin(each: FitResult) -> dict[str, Any]:
        named = {key: getattr(each, key, None) for key in ("model", "data", "proved_vc_dim", "seed")}
        return named | {"runs": sum(size.runs for size in each.sizes)}

    return [{"name": name} | dimension_fields(each) | origin(each) for name, each in result.measurements.items()]


def tables(result: SideBySide) -> list[ValueTable]:
    lines = tuple(Row((name, *dimension_values(each))) for name, each in result.measurements.items())
    return [ValueTable(summary(result).sentence, ("name", *DIMENSION_COLUMNS), lines, cited=("effective-dimension",))]


def charts(result: SideBySide) -> list[Figure]:
    intervals = tuple(_make_interval(name, each) for name, each in result.measurements.items())
    ends = [end for each in intervals for end in (each.low, each.value, each.high) if end is not None]
    is_wide = bool(ends) and max(ends) >= WIDE_RATIO * min(ends) > 0
    return [IntervalChart("Measurements side by side", "effective h", intervals, "95% interval", "h", log_x=is_wide)]


def _make_interval(name: str, result: FitResult) -> Interval:
    """Return a measurement's row of the chart. A status comes first, where a label that is cut short still has it."""
    fit = estimate_of(result)
    if result.status == "ok":
        return Interval(name, fit.low, fit.high, fit.vc_dim, meaning="measured")
    return Interval(f"({result.status}) {name}", value=fit.vc_dim, meaning="measured")
