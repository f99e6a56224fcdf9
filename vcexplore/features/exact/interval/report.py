"""The report of `interval`."""

from typing import Any

from vcexplore.features.exact.interval.charts import interval_charts
from vcexplore.features.exact.interval.query import IntervalResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import Span, ValueTable, exact, outwards, quantities
from vcexplore.report.wording.bounds import pointer_to_certify
from vcexplore.report.writers.export import scalars


def summary(result: IntervalResult) -> Summary:
    low, high = result.test_errors
    counts = f"{low:,} to {high:,}"
    least, most = result.test_error_rate
    rates = f"{numerals.percent(least, 'down')} to {numerals.percent(most, 'up')}"
    listing = facts(
        ("test errors", counts),
        ("test error rate", rates),
        ("training errors", numerals.errors(result.train_errors, result.train_size)),
        ("sizes", numerals.sizes(result.train_size, result.test_size)),
        ("capacity", numerals.capacity(result)),
        ("level", f"δ = {numerals.given(result.delta)}, {numerals.side(result.side)}"),
        ("source", numerals.origin(result.source)),
    )
    vacuous = ", which rules nothing out" if high - low == result.test_size else ""
    confidence = numerals.confidence(result.delta)
    sentence = (
        f"With confidence {confidence} over the random split, there are {counts} test errors{vacuous}; "
        f"this holds for {result.holds_for}."
    )
    headline = f"{counts} test errors ({rates}) with confidence {confidence}, for {result.holds_for}"
    return Summary(headline, (listing,), sentence, pointer_to_certify(result))


def rows(result: IntervalResult) -> list[dict[str, Any]]:
    names = ("test_errors_low", "test_errors_high", "test_error_rate_low", "test_error_rate_high")
    return [scalars(result) | dict(zip(names, result.test_errors + result.test_error_rate, strict=True))]


def tables(result: IntervalResult) -> list[ValueTable]:
    return [
        quantities(
            summary(result).sentence,
            ("test errors j", Span(*result.test_errors)),
            ("test error rate", outwards(*result.test_error_rate, "%")),
            ("training errors k", result.train_errors),
            ("training size l", result.train_size),
            ("test size n", result.test_size),
            ("capacity", numerals.capacity(result)),
            ("level δ", exact(result.delta)),
            ("side", result.side),
            cited=("hypergeometric",),
        )
    ]


def charts(result: IntervalResult) -> list[Figure]:
    return list(interval_charts(result))
