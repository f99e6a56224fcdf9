"""The pictures of a choice among nested classes, whose true risks are known."""

import math
from decimal import Decimal

from vcexplore.core.worlds.nested import TRUTH
from vcexplore.features.capacity.select.result import Candidate, SelectResult
from vcexplore.features.learn.nested.query import NestedFits
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Series, meaning_of_bound
from vcexplore.report.model.pictures import Stripe, Stripes


def _format_percent(rate: float | None, direction: numerals.Direction = "nearest") -> str:
    return "–" if rate is None else f"{numerals.fixed(Decimal(str(rate)) * 100, 0, direction)}%"


def _describe_setting(result: SelectResult, fits: NestedFits) -> str:
    noise = numerals.percent(fits.error_rate)
    return f"l = {fits.train_size:,}, {noise} noise; limits by {result.declaration.name_with_warnings}"


def stripes(result: SelectResult, fits: NestedFits) -> Stripes:
    """Return where each class's best classifier is positive, with its errors and its limit."""

    def values(row: Candidate) -> tuple[str, ...]:
        return (
            _format_percent(row.train_error_rate),
            _format_percent(row.limit, "up"),
            _format_percent(row.test_error_rate),
        )

    rows = (
        Stripe(row.name, union.spans, values(row), row.name == result.chosen)
        for row, union in zip(result.candidates, fits.unions, strict=True)
    )
    return Stripes(
        "The best union of k intervals, in each class",
        "x",
        (Stripe("truth", TRUTH, ("", "", _format_percent(fits.error_rate)), is_reference=True), *rows),
        ("class", "train", "limit", "risk"),
        "positive",
        _describe_setting(result, fits),
    )


def curves(result: SelectResult, fits: NestedFits) -> Chart:
    """Return the training error, the true risk and the limit, over the size of the class."""
    rows, chosen = result.candidates, result[result.chosen]
    sizes = [row.vc_dim or 0 for row in rows]
    limits = [math.nan if row.limit is None else row.limit for row in rows]
    series = (
        Series("limit", sizes, limits, chosen=True, meaning=meaning_of_bound(result.bound)),
        Series("true risk", sizes, [row.test_error_rate or 0 for row in rows], meaning="reference"),
        Series("training error", sizes, [row.train_error_rate for row in rows], meaning="measured"),
        Series("chosen", [chosen.vc_dim or 0], [limits[rows.index(chosen)]], "points", chosen=True),
    )
    title, setting = "Structural risk minimisation", _describe_setting(result, fits)
    return Chart(title, "VC dimension h", "error", series, log_x=True, percent=True, setting=setting)
