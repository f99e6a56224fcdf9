"""The report of `epsilon`. What a single answer in words does not need is imported late, to keep a lookup quick."""

from typing import TYPE_CHECKING, Any

import numpy as np

from vcexplore.features.exact.epsilon.result import AnyEpsilon
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Summary, facts
from vcexplore.shared.result import plain

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure
    from vcexplore.report.model.table import ValueTable

CLAIMS = {
    "two": "test and training error differ by at most",
    "upper": "test error minus training error is at most",
    "lower": "training error minus test error is at most",
}
_PER_VALUE = ("pool_size", "train_size", "pool_errors", "eta", "epsilon", "numerator", "denominator", "exact")


def summary(result: AnyEpsilon) -> Summary:
    if np.ndim(result.epsilon):
        from vcexplore.features.exact.epsilon.batch.report import summarise_rows

        return summarise_rows(rows(result))
    value = numerals.number(result.epsilon, 6, "up")
    listing = facts(
        ("ε", value),
        ("as a fraction", f"{result.numerator:,} / {result.denominator:,}"),
        ("sizes", numerals.sizes(result.train_size, result.test_size)),
        (
            "pool errors",
            f"p = {result.pool_errors:,} of {result.pool_size:,} (μ = {numerals.number(result.mu, 6)})",
        ),
        ("level", f"η = {numerals.given(result.eta)}, {numerals.side(result.side)}"),
        ("source", numerals.origin(result.source)),
    )
    sentence = (
        f"For one fixed classifier that errs on {numerals.percent(result.mu)} of the pool, {CLAIMS[result.side]} "
        f"{value} on a share of at least {numerals.confidence(result.eta)} of all splits."
    )
    return Summary(f"ε = {value}, {numerals.origin(result.source)}", (listing,), sentence)


def rows(result: AnyEpsilon) -> list[dict[str, Any]]:
    from vcexplore.report.writers.export import scalars

    if not np.ndim(result.epsilon):
        return [scalars(result)]
    columns = (plain(np.ravel(getattr(result, name))) for name in _PER_VALUE)
    return [dict(zip(_PER_VALUE, values, strict=True)) for values in zip(*columns, strict=True)]


def tables(result: AnyEpsilon) -> "list[ValueTable]":
    from vcexplore.features.exact.epsilon.batch.report import tabulate_rows
    from vcexplore.report.model.table import Number, exact, quantities

    if np.ndim(result.epsilon):
        return [tabulate_rows(_PER_VALUE, rows(result), f"The side is {result.side}.")]
    return [
        quantities(
            summary(result).sentence,
            ("ε", Number(result.epsilon, "up", digits=4)),
            ("numerator of ε", result.numerator),
            ("denominator of ε", result.denominator),
            ("training size l", result.train_size),
            ("test size n", result.test_size),
            ("pool errors p", result.pool_errors),
            ("pool error μ", Number(result.mu, digits=4)),
            ("level η", exact(result.eta)),
            ("side", result.side),
            cited=("hypergeometric",),
        )
    ]


def charts(result: AnyEpsilon) -> "list[Figure]":
    from vcexplore.features.exact.epsilon.charts import epsilon_charts

    return epsilon_charts(result)
