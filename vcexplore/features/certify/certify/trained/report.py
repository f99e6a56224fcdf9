"""The report of a certificate for a model that `certify` trained."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vcexplore.features.certify.certify import classes_report, statement
from vcexplore.features.certify.certify.charts import limit_intervals, limits_chart, search_chart
from vcexplore.features.certify.certify.records import MethodLimit
from vcexplore.features.certify.certify.statement import seen, upper
from vcexplore.features.certify.certify.trained.result import ModelCertificate
from vcexplore.features.certify.certify.trained.statement import claim_sentences, closing_sentences, list_conditions
from vcexplore.features.certify.claim.description import Description, Subject, count_cases
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Cell, Row, ValueTable, share
from vcexplore.shared.result import plain

_TERMS = ("data", "future_size", "tried", "delta", "sharing_methods", "seed")


def describe(result: ModelCertificate) -> Description:
    examples, best = result.examples, result.best
    subject = Subject(f"model {result.model_name}", _count_rows(result), result.data, examples.label)
    inputs = numerals.plural(len(examples.columns), "input")
    data = ("data", f"{examples.rows:,} rows, {inputs}, {len(examples.classes):,} classes")
    reasons = [(method.id, f"does not apply, since {method.reason}") for method in result.methods if method.reason]
    if best is None:
        return Description(
            subject=subject,
            observed=[data],
            finding="no method applies to this model",
            assurance="",
            terms=reasons,
            sentences=[
                f"Nothing is certified for {subject}: {'; '.join(' '.join(pair) for pair in reasons)}.",
                "The methods holdout and compression take any model.",
            ],
        )
    quantity = "true error rate" if result.group is None else "mean error rate of a group"
    methods = [lambda most_rows: _methods_listing(result)] if len(result.methods) > 1 else []
    return Description(
        subject=subject,
        observed=[data, (f"by {best.id}", _format_evidence(best)), *statement.guessing_facts(result)],
        finding=f"{quantity} at most {upper(result.risk_limit)}",
        assurance=statement.assurance(result.delta),
        limit=upper(result.risk_limit),
        further=[f"For {best.holds_for}", *statement.future_lines(result)],
        terms=[*_list_terms(result, best), *reasons],
        tables=[*methods, *classes_report.classes_tables(result.classes, _classes_title(result))],
        sentences=claim_sentences(result, best, subject),
        conditions=list_conditions(result, best),
        closing=closing_sentences(result),
    )


def _count_rows(result: ModelCertificate) -> str:
    """Return the cases that the chosen method's limit rests on, as a phrase."""
    if (best := result.best) is None:
        return numerals.plural(result.examples.rows, "row")
    if best.id == "holdout":
        return count_cases(result.holdout_size, best.groups)
    return numerals.plural(best.certifying_size or 0, "training case")


def _list_terms(result: ModelCertificate, best: MethodLimit) -> list[tuple[str, str]]:
    """Return rows of (label, text) on the models tried, the method and any refitted model."""
    terms = statement.search_facts(result)
    if best.groups is not None:
        terms.append(statement.PREPRINT)
    if best.family:
        terms += [("family", best.family), ("method", "hti-sharp, which is not peer-reviewed")]
    if result.refit_errors is not None and result.unlabelled_size is not None:
        errors, rate = (
            numerals.plural(result.refit_errors, "error"),
            upper(result.refit_errors / result.unlabelled_size),
        )
        cases = numerals.plural(result.unlabelled_size, "unlabelled case")
        terms.append(("refitted on all rows", f"at most {errors} ({rate}) on the {cases}"))
    paths = (("saved in", result.save), ("refit saved in", result.save_refit))
    return terms + [(name, path) for name, path in paths if path]


def _classes_title(result: ModelCertificate) -> str:
    return "By class" if result.group is None else "By class, averaged over groups"


def _format_evidence(method: MethodLimit) -> str:
    """Format the counts that a method's limit rests on."""
    errors, size = numerals.plural(method.errors or 0, "error"), method.certifying_size
    if method.picks is not None:
        return f"{numerals.plural(method.picks, 'pick')}, {errors} in {size:,}"
    if method.groups is not None:
        return f"{seen(method.observed_risk or 0)} in the average group; {errors} in {size:,} rows"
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
        cells = (method.id, upper(method.risk_limit), *future, fitted, _format_evidence(method))
        lines.append(Line(cells, "best" if method.id == result.chosen else "plain"))
    title = "Each method certifies its own fit, and all hold at once"
    return Listing(columns, tuple(lines), title, tuple(range(1, len(columns) - 1)))


def rows(result: ModelCertificate) -> list[dict[str, Any]]:
    """Return a row for each method, one for the refitted model, and one for each class of the held-out rows."""
    found = [{"row": "method", "chosen": each["id"] == result.chosen} | each for each in plain(result.methods)]
    if result.refit_errors is not None:
        found.append({"row": "refit", "refit_errors": result.refit_errors, "unlabelled_size": result.unlabelled_size})
    found += [{"row": "class", "id": result.chosen} | each for each in classes_report.class_rows(result.classes)]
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


def charts(result: ModelCertificate) -> Iterator[Figure]:
    if result.best is None:
        return
    intervals = [
        Interval(
            each.id, 0, each.risk_limit, each.observed_risk, "best" if each is result.best else "plain", "classical"
        )
        for each in result.methods
        if each.risk_limit is not None
    ]
    intervals += limit_intervals(result)[1:]
    if result.refit_errors is not None and result.unlabelled_size:
        most = result.refit_errors / result.unlabelled_size
        intervals.append(Interval("refit, on the unlabelled", 0, most, meaning="transductive"))
    setting = f"{result.model_name} on {result.data}, confidence {numerals.confidence(result.delta)}"
    yield replace(limits_chart(result, intervals), value_label="seen", setting=setting)
    yield replace(search_chart(result, observed="seen"), setting=setting)
    yield from classes_report.classes_charts(result.classes, _classes_title(result), setting)
