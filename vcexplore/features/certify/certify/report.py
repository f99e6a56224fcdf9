"""The report of a certificate from a count of errors."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.statement import seen, upper
from vcexplore.features.certify.claim.conditions import random_sample, right_labels
from vcexplore.features.certify.claim.description import Description, Subject, count_cases
from vcexplore.report.model import numerals
from vcexplore.report.model.table import Cell, ValueTable, exact, limit, quantities, share
from vcexplore.report.writers.export import scalars

if TYPE_CHECKING:
    from vcexplore.features.certify.claim.report import OwnReport
    from vcexplore.report.model.chart import Figure


def extend_report(own: "OwnReport") -> "OwnReport":
    """Return the report of any other kind of certificate, with what its gate rests on added."""
    from vcexplore.features.certify.certify.gate_report import GateReport

    return GateReport(own)


def describe(result: CertifyResult) -> Description:
    return describe_count(result, Subject("your model", count_cases(result.holdout_size, None)), "the model")


def describe_count(result: CertifyResult, subject: Subject, model: str) -> Description:
    """Describe a certificate from a count of errors on independent cases. `model` names it in the statement."""
    kind, assurance = "exact one-sided Clopper–Pearson limit", statement.assurance(result.delta)
    if result.sequential:
        kind = "one-sided limit that holds at every size at once (by Ville's inequality),"
        assurance += " at every size at once"
    errors, rate = numerals.plural(result.errors or 0, "error"), seen(result.observed_risk)
    return Description(
        subject=subject,
        observed=[
            ("held-out errors", f"{result.errors:,} of {result.holdout_size:,} ({rate})"),
            *statement.guessing_facts(result),
        ],
        finding=f"true error rate at most {upper(result.risk_limit)}",
        assurance=assurance,
        limit=upper(result.risk_limit),
        further=statement.future_lines(result),
        terms=statement.search_facts(result),
        sentences=[
            statement.rate_sentence(result, model),
            f"This is the {kind} for a rate of {rate}: {errors} on {subject.evidence}.",
            *statement.search_sentences(result),
            *statement.future_sentences(result),
        ],
        conditions=[
            random_sample(result.subset),
            right_labels(sequential=result.sequential),
            statement.unseen_condition(result),
        ],
        closing=statement.closing_sentences(result),
    )


def rows(result: CertifyResult) -> list[dict[str, Any]]:
    return [{name: value for name, value in scalars(result).items() if name != "statement"}]


def tables(result: CertifyResult) -> list[ValueTable]:
    named: list[tuple[str, Cell]] = [("limit on the true error rate", limit(result.risk_limit, "up"))]
    cited = [result.bound]
    if result.future_size is not None:
        named.append((f"most errors on {statement.next_cases(result.future_size)}", result.future_errors))
        cited.append("hypergeometric")
    named += [
        ("held-out errors", result.errors),
        ("held-out cases", result.holdout_size),
        ("held-out error rate", share(result.observed_risk)),
        ("models tried", exact(result.tried)),
    ]
    if result.was_searched:
        named.append(("uncorrected limit (no guarantee)", share(result.uncorrected_limit, "up")))
    return [quantities(result.statement, *named, ("level δ", exact(result.delta)), cited=tuple(cited))]


def charts(result: CertifyResult) -> "Iterator[Figure]":
    # Loaded only here, so that an answer from counts stays quick.
    from vcexplore.features.certify.certify.charts import limit_intervals, limits_chart, search_chart

    yield limits_chart(result, limit_intervals(result))
    yield search_chart(result)
