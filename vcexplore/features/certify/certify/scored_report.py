"""What the reports of certificates from a table share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypeVar

from vcexplore.features.certify.certify.scored import ModelLimit, TableCertificate
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Cell, Number, Row, ValueTable, limit
from vcexplore.shared.result import plain

Item = TypeVar("Item")

#: Of models or classes, in words.
MOST_LINES = 12

_TERMS = (
    "file",
    "holdout_size",
    "group",
    "groups",
    "future_size",
    "tried",
    "delta",
    "bound",
    "holds_for",
    "sequential",
)


def model_name(result: TableCertificate) -> str:
    return f'the model in column "{result.chosen}"' + ("" if result.file is None else f" of {result.file}")


def evidence(result: TableCertificate) -> str:
    if result.groups is None:
        return numerals.plural(result.holdout_size, "held-out case")
    return f"{numerals.plural(result.groups, 'held-out group')} ({numerals.plural(result.holdout_size, 'row')})"


def chosen_fact(result: TableCertificate) -> list[tuple[str, str]]:
    return [("model", result.chosen if len(result.models) == 1 else f"{result.chosen}, which has the lowest limit")]


def chosen_line(result: TableCertificate) -> str:
    """To follow a headline."""
    return "" if len(result.models) == 1 else f"\nBest model: {result.chosen}"


def models_listing(
    result: TableCertificate, quantity: str, seen: Callable[[float], str], upper: Callable[[float], str]
) -> list[Listing]:
    if len(result.models) == 1:
        return []
    columns = ["model", f"held-out {quantity}", "limit", "uncorrected"]
    if result.future_size is not None:
        columns.append(f"errors on next {result.future_size:,}")

    def line(model: ModelLimit) -> Line:
        cells = [model.name, seen(model.observed_risk), upper(model.risk_limit), upper(model.uncorrected_limit)]
        if model.future_errors is not None:
            cells.append(f"{model.future_errors:,}")
        return Line(tuple(cells), "best" if model.name == result.chosen else "plain")

    def listing(models: Sequence[ModelLimit]) -> Listing:
        title = "These limits hold for all the models at once"
        return Listing(tuple(columns), tuple(map(line, models)), title, tuple(range(1, len(columns))))

    return [shortened(listing, result.models, result.models[:MOST_LINES], "best")]


def shortened(
    listing_of: Callable[[Sequence[Item]], Listing], items: Sequence[Item], shown: Sequence[Item], which: str
) -> Listing:
    """The listing of those that are `shown`, with a title that says so if they are not all."""
    short = listing_of(shown)
    if len(shown) == len(items):
        return short
    title = f"{short.title} (the {len(shown)} {which}, of {len(items):,}; JSON, CSV and the report have all)"
    return replace(short, title=title, whole=partial(listing_of, items))


def model_rows(result: TableCertificate) -> list[dict[str, Any]]:
    return [{"row": "model", "chosen": model["name"] == result.chosen} | model for model in plain(result.models)]


def with_terms(result: TableCertificate, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    terms = {name: getattr(result, name) for name in _TERMS}
    if (guess := result.commonest_class) is not None:
        terms |= {"commonest_class": guess.label, "commonest_class_error_rate": guess.error_rate}
    return [row | terms for row in rows]


def models_table(result: TableCertificate, quantity: str, unit: Literal["", "%"]) -> ValueTable:
    columns, cited = ["model", f"held-out {quantity}", "limit"], [result.bound]
    if result.was_searched:
        columns.append("uncorrected (no guarantee)")
    if result.future_size is not None:
        columns.append(f"most errors on the next {result.future_size:,}")
        cited.append("hypergeometric")
    rows = []
    for model in result.models:
        promised = limit(model.risk_limit, "up") if unit else Number(model.risk_limit, "up")
        cells: list[Cell] = [model.name, Number(model.observed_risk, unit=unit), promised]
        if result.was_searched:
            cells.append(Number(model.uncorrected_limit, "up", unit))
        if result.future_size is not None:
            cells.append(model.future_errors)
        rows.append(Row(tuple(cells), best=model.name == result.chosen))
    return ValueTable(result.statement, tuple(columns), tuple(rows), cited=tuple(cited))
