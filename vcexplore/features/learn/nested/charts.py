"""The pictures of a choice among nested classes, whose true risks are known."""

from dataclasses import replace
from decimal import Decimal

from vcexplore.core.worlds.nested import TRUTH
from vcexplore.features.capacity.select.result import Candidate, SelectResult
from vcexplore.features.learn.nested.query import NestedFits
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Series
from vcexplore.report.model.pictures import Stripe, Stripes


def _percent(rate: float | None, direction: numerals.Direction = "nearest") -> str:
    return "–" if rate is None else f"{numerals.fixed(Decimal(str(rate)) * 100, 0, direction)}%"


def _setting(result: SelectResult, fits: NestedFits) -> str:
    noise = numerals.percent(fits.error_rate)
    return f"l = {fits.train_size:,}, {noise} noise; limits by {result.declaration.name_with_warnings}"


def stripes(result: SelectResult, fits: NestedFits) -> Stripes:
    def values(row: Candidate) -> tuple[str, ...]:
        return _percent(row.train_error_rate), _percent(row.limit, "up"), _percent(row.test_error_rate)

    rows = (
        Stripe(row.name, union.spans, values(row), row.name == result.chosen)
        for row, union in zip(result.candidates, fits.unions, strict=True)
    )
    return Stripes(
        "The best union of k intervals, in each class",
        "x",
        (Stripe("truth", TRUTH, ("", "", _percent(fits.error_rate))), *rows),
        ("class", "train", "limit", "risk"),
        "positive",
        _setting(result, fits),
    )


def curves(result: SelectResult, fits: NestedFits) -> Chart:
    rows, chosen = result.candidates, result[result.chosen]
    limited = [row for row in rows if row.limit is not None]

    def along(label: str, rows: list[Candidate], field: str) -> Series:
        return Series(label, [row.vc_dim or 0 for row in rows], [getattr(row, field) for row in rows])

    series = (
        along("limit", limited, "limit"),
        along("true risk", list(rows), "test_error_rate"),
        along("training error", list(rows), "train_error_rate"),
        replace(along("chosen", [chosen], "limit"), kind="points", chosen=True),
    )
    title, setting = "Structural risk minimisation", _setting(result, fits)
    return Chart(title, "VC dimension h = 2k", "error", series, log_x=True, percent=True, setting=setting)
