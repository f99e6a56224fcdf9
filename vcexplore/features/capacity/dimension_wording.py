"""Write a measured h in a few words or cells, as the reports and pages of this topic share them."""

from collections.abc import Collection
from typing import Any

from vcexplore.core.effective.fitting import CurveFit
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.report.model import numerals
from vcexplore.report.model.table import Cell, outwards, rounded

DIMENSION_COLUMNS = ("h", "95% interval", "status")
#: Positive values that span this ratio get a logarithmic axis.
WIDE_RATIO = 20

_READING_MEANINGS: dict[tuple[str, ...], str] = {
    ("linear",): "Each h is an equivalent linear dimension, not a proved one.",
    ("counted",): "Each h is counted from the random labels that the learner can memorise, and is not a proved one.",
    ("counted", "linear"): "An exact learner's h is counted, and any other is an equivalent linear dimension. None is "
    "a proved one.",
}
_STATUS_MEANINGS = {
    "drifting": "Drifting: no one h fits every size, so a value is only an average over the sizes that were run.",
    "saturated": "Saturated: the learner memorises too many of the sizes, so there is only a least h.",
}


def format_dimension(fit: CurveFit) -> str:
    """Return the h to three digits, or a dash."""
    return "–" if fit.vc_dim is None else numerals.number(fit.vc_dim, 3)


def format_interval(fit: CurveFit) -> str:
    """Return the interval, rounded outwards, or nothing."""
    if fit.low is None or fit.high is None:
        return ""
    return f"{numerals.number(fit.low, 3, 'down')} to {numerals.number(fit.high, 3, 'up')}"


def estimate_of(result: FitResult) -> CurveFit:
    """Return the reading that is the estimate, with its interval."""
    return result.fits[result.reading]


def dimension_in_brief(result: FitResult) -> str:
    """Return the estimate or the least h, with the status unless that is ok."""
    figure = f"at least {result.least_vc_dim:,}" if result.vc_dim is None else format_dimension(estimate_of(result))
    return figure if result.status == "ok" else f"{figure} ({result.status})"


def dimension_cells(result: FitResult) -> tuple[str, ...]:
    """Return the texts that stand under `DIMENSION_COLUMNS`."""
    fit = estimate_of(result)
    figure = f"≥ {result.least_vc_dim:,}" if fit.vc_dim is None else format_dimension(fit)
    return figure, format_interval(fit) or "–", result.status


def dimension_values(result: FitResult) -> tuple[Cell, ...]:
    """Return the cells under `DIMENSION_COLUMNS` for an exported table."""
    fit = estimate_of(result)
    figure = f"at least {result.least_vc_dim:,}" if fit.vc_dim is None else rounded(fit.vc_dim)
    return figure, outwards(fit.low, fit.high), result.status


def dimension_fields(result: FitResult) -> dict[str, Any]:
    """Return the estimate, its interval and its status as columns for CSV."""
    fit = estimate_of(result)
    interval = {"vc_dim": fit.vc_dim, "low": fit.low, "high": fit.high}
    counted = result.fits.get("counted", CurveFit())
    readings = {"reading": result.reading, "counted": counted.vc_dim, "exact": result.exact}
    return interval | {"status": result.status, "least_vc_dim": result.least_vc_dim} | readings


def explain_readings(results: Collection[FitResult]) -> str:
    """Return sentences on the readings and the statuses that occur among these results."""
    statuses = {result.status for result in results}
    readings = tuple(sorted({result.reading for result in results})) or ("linear",)
    meanings = (meaning for status, meaning in _STATUS_MEANINGS.items() if status in statuses)
    return " ".join([_READING_MEANINGS[readings], *meanings])
