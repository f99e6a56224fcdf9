"""The report of a certificate for a model that `certify` trained."""

from dataclasses import replace
from typing import Any

from vcexplore.features.certify.certify import charts as figures
from vcexplore.features.certify.certify import report as counts
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.predictions import report as predictions
from vcexplore.features.certify.certify.statement import seen, upper
from vcexplore.features.certify.certify.trained import statement as trained_statement
from vcexplore.features.certify.certify.trained.result import MethodLimit, ModelCertificate
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Cell, Row, ValueTable, share
from vcexplore.shared.result import plain

_TERMS = ("data", "future_size", "tried", "delta", "sharing_methods", "seed")


def summary(result: ModelCertificate) -> Summary:
    if (best := result.best) is None:
        listing = facts(("true error rate", "not certified"), ("model", result.model_name), ("data", _data(result)))
        return Summary("No method applies to this model", (listing,), trained_statement.nothing_certified(result))
    listings = [facts(*_facts(result, best))]
    if len(result.methods) > 1:
        listings.append(_methods_listing(result))
    asides = [f"{method.id} does not apply: {method.reason}." for method in result.methods if method.reason]
    if result.classes:
        listings.append(predictions.classes_listing(result.classes, _classes_title(result)))
        asides += predictions.classes_asides(result.classes)
    quantity = "True error rate" if result.group is None else "Mean error rate of a group"
    headline = f"{counts.headline(result, quantity)}\nBy {best.id}: for {best.holds_for}"
    return Summary(headline, tuple(listings), trained_statement.paragraph(result, best), tuple(asides))


def _facts(result: ModelCertificate, best: MethodLimit) -> list[tuple[str, str]]:
    lines = [("true error rate", f"at most {upper(result.risk_limit)}")]
    if result.group is not None:
        lines = [("true error rate of a group", f"at most {upper(result.risk_limit)} on average")]
    if result.future_errors is not None and result.future_size is not None:
        lines.append(
            (f"errors on {statement.next_cases(result.future_size)}", _most(result.future_errors, result.future_size))
        )
    lines += [
        ("model", result.model_name),
        ("data", _data(result)),
        ("method", _method(result, best)),
        ("certifies", best.holds_for or ""),
        ("evidence", _evidence(best)),
    ]
    if best.family:
        lines.append(("family", best.family))
    if result.refit_errors is not None and result.unlabelled_size is not None:
        cases = numerals.plural(result.unlabelled_size, "unlabelled case")
        lines.append(
            ("refitted on all rows", f"{_most(result.refit_errors, result.unlabelled_size)} errors on the {cases}")
        )
    lines += [(name, path) for name, path in (("saved in", result.save), ("refit saved in", result.save_refit)) if path]
    return lines + counts.rate_terms(result)


def _method(result: ModelCertificate, best: MethodLimit) -> str:
    if result.already_fitted:
        return "holdout, with every row held out"
    return best.id if len(result.methods) == 1 else f"{best.id}, which has the lowest limit"


def _classes_title(result: ModelCertificate) -> str:
    averaged = "" if result.group is None else ", averaged over the groups that have it"
    return f"On each class of the held-out rows{averaged}"


def _most(errors: int, size: int) -> str:
    return f"at most {errors:,} ({upper(errors / size)})"


def _data(result: ModelCertificate) -> str:
    examples = result.examples
    inputs = numerals.plural(len(examples.columns), "input")
    label = "" if examples.label is None else f" in {examples.label}"
    return f"{result.data}: {examples.rows:,} rows, {inputs}, {len(examples.classes):,} classes{label}"


def _evidence(method: MethodLimit) -> str:
    errors, size = numerals.plural(method.errors or 0, "error"), method.certifying_size
    if method.picks is not None:
        return f"{numerals.plural(method.picks, 'pick')}, {errors} in {size:,}"
    if method.groups is not None:
        groups = numerals.plural(method.groups, "held-out group")
        return f"{seen(method.observed_risk or 0)} on average in {groups}; {errors} in their {size:,} rows"
    kind = "held out" if method.id == "holdout" else "trained on"
    return f"{errors} in {size:,} {kind} ({seen(method.observed_risk or 0)})"


def _methods_listing(result: ModelCertificate) -> Listing:
    has_future = result.future_size is not None
    columns = ("method", "limit", *(["next errors"] if has_future else []), "fitted on", "evidence")
    lines = []
    for method in result.methods:
        if method.risk_limit is None:
            lines.append(Line((method.id, *["–"] * (len(columns) - 2), "does not apply"), "faint"))
            continue
        future = [f"{method.future_errors:,}"] if has_future else []
        fitted = numerals.plural(method.training_size or 0, "row")
        cells = (method.id, upper(method.risk_limit), *future, fitted, _evidence(method))
        lines.append(Line(cells, "best" if method.id == result.chosen else "plain"))
    title = "Each method certifies its own fit, and all hold at once"
    return Listing(columns, tuple(lines), title, tuple(range(1, len(columns) - 1)))


def rows(result: ModelCertificate) -> list[dict[str, Any]]:
    """A row for each method, one for the refitted model, and one for each class of the held-out rows."""
    found = [{"row": "method", "chosen": each["id"] == result.chosen} | each for each in plain(result.methods)]
    if result.refit_errors is not None:
        found.append({"row": "refit", "refit_errors": result.refit_errors, "unlabelled_size": result.unlabelled_size})
    found += [{"row": "class", "id": result.chosen} | each for each in predictions.class_rows(result.classes)]
    terms = {"model": result.model_name} | {name: getattr(result, name) for name in _TERMS}
    return [row | terms for row in found]


def tables(result: ModelCertificate) -> list[ValueTable]:
    columns = ["method", "limit", "rows fitted on", "certifying rows", "errors", "picks"]
    if result.future_size is not None:
        columns.append(f"most errors on the next {result.future_size:,}")
    lines = []
    for method in result.methods:
        cells: list[Cell] = [method.id, share(method.risk_limit, "up")]
        cells += [method.training_size, method.certifying_size, method.errors, method.picks]
        if result.future_size is not None:
            cells.append(method.future_errors)
        lines.append(Row(tuple(cells), method.id == result.chosen, method.reason or ""))
    cited = dict.fromkeys(name for method in result.methods for name in (method.bound, method.future_bound) if name)
    if result.refit_errors is not None:
        cited["refitted-model"] = None
    return [ValueTable(result.statement, tuple(columns), tuple(lines), cited=tuple(cited))]


def charts(result: ModelCertificate) -> list[Figure]:
    if result.best is None:
        return []
    intervals = [
        Interval(method.id, 0, method.risk_limit, method.observed_risk, "best" if method is result.best else "plain")
        for method in result.methods
        if method.risk_limit is not None
    ]
    intervals += figures.limit_intervals(result)[1:]
    if result.refit_errors is not None and result.unlabelled_size:
        intervals.append(Interval("refit, on the unlabelled", 0, result.refit_errors / result.unlabelled_size))
    setting = f"{result.model_name} on {result.data}, confidence {numerals.confidence(result.delta)}"
    limits = replace(figures.limits_chart(result, intervals), value_label="wrong or picked", setting=setting)
    search = replace(figures.search_chart(result, observed="seen"), setting=setting)
    if not result.classes:
        return [limits, search]
    return [limits, search, predictions.classes_chart(result.classes, _classes_title(result), setting)]
