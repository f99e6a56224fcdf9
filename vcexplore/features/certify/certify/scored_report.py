"""What the reports of certificates from a table share."""

from collections.abc import Callable
from typing import Any, Literal

from vcexplore.features.certify.certify.records import ModelLimit
from vcexplore.features.certify.certify.scored import TableCertificate
from vcexplore.features.certify.claim.description import Subject, Table, count_cases, shorten_title
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Cell, Number, Row, ValueTable, limit
from vcexplore.shared.result import plain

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


def find_subject(result: TableCertificate, kind: str, label: str | None) -> Subject:
    """Return what the certificate is about. `kind` says what its chosen column holds, such as "model"."""
    best = "" if len(result.models) == 1 else f", the best of {len(result.models):,},"
    return Subject(
        f'{kind} "{result.chosen}"{best}', count_cases(result.holdout_size, result.groups), result.file, label
    )


def models_tables(
    result: TableCertificate, quantity: str, seen: Callable[[float], str], upper: Callable[[float], str]
) -> list[Table]:
    """Return the table of the models' limits, if there are several. `seen` and `upper` format its numbers."""
    columns = ["model", f"held-out {quantity}", "true, at most"]
    if result.future_size is not None:
        columns.append(f"most errors on next {result.future_size:,}")

    def line(model: ModelLimit) -> Line:
        cells = [model.name, seen(model.observed_risk), upper(model.risk_limit)]
        if model.future_errors is not None:
            cells.append(f"{model.future_errors:,}")
        return Line(tuple(cells), "best" if model.name == result.chosen else "plain")

    def table(most_rows: int) -> Listing:
        title = shorten_title("These limits hold for all the models at once", most_rows, len(result.models), "best")
        lines = tuple(map(line, result.models[:most_rows]))
        return Listing(tuple(columns), lines, title, tuple(range(1, len(columns))))

    return [table] if len(result.models) > 1 else []


def model_rows(result: TableCertificate) -> list[dict[str, Any]]:
    """Return a row of CSV for each model."""
    return [{"row": "model", "chosen": model["name"] == result.chosen} | model for model in plain(result.models)]


def add_terms(result: TableCertificate, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the rows of CSV, each with the columns that all of them share."""
    terms = {name: getattr(result, name) for name in _TERMS}
    if (guess := result.commonest_class) is not None:
        terms |= {"commonest_class": guess.label, "commonest_class_error_rate": guess.error_rate}
    return [row | terms for row in rows]


def models_values(result: TableCertificate, quantity: str, unit: Literal["", "%"]) -> ValueTable:
    """Return the table of the models' limits for LaTeX."""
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
