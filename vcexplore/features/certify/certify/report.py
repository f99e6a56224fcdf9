"""The report of a certificate from a count of errors."""

from typing import TYPE_CHECKING, Any

from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.statement import seen, upper
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Summary, facts
from vcexplore.report.model.table import Cell, ValueTable, exact, limit, quantities, share
from vcexplore.report.writers.export import scalars

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure


def summary(result: CertifyResult) -> Summary:
    return Summary(headline(result), (facts(*counted_facts(result)),), statement.counted_statement(result))


def headline(result: CertifyResult, quantity: str = "True error rate") -> str:
    lines = [f"{quantity} ≤ {upper(result.risk_limit)}, {assurance(result)}"]
    if result.future_errors is not None and result.future_size is not None:
        most = numerals.plural(result.future_errors, "error")
        lines.append(f"At most {most} on {statement.next_cases(result.future_size)}")
    if result.was_searched:
        lines.append(f"{statement.tried(result)} models tried: one alone would get {upper(result.uncorrected_limit)}")
    return "\n".join(lines)


def assurance(result: CertifyResult) -> str:
    return f"with confidence {numerals.confidence(result.delta)}"


def counted_facts(result: CertifyResult) -> list[tuple[str, str]]:
    lines = [("true error rate", f"at most {upper(result.risk_limit)}")]
    if result.future_errors is not None and result.future_size is not None:
        most = f"at most {result.future_errors:,} ({upper(result.future_errors / result.future_size)})"
        lines.append((f"errors on {statement.next_cases(result.future_size)}", most))
    lines.append(("held-out errors", f"{result.errors:,} of {result.holdout_size:,} ({seen(result.observed_risk)})"))
    return lines + rate_terms(result)


def rate_terms(result: CertifyResult) -> list[tuple[str, str]]:
    cost = numerals.number(100 * (result.risk_limit - result.uncorrected_limit), 3)
    return [*baseline_fact(result), *terms_facts(result, upper(result.uncorrected_limit), f"{cost} percentage points")]


def baseline_fact(result: CertifyResult) -> list[tuple[str, str]]:
    if (guess := result.commonest_class) is None:
        return []
    return [("commonest class", f"always guessing {guess.label} errs on {seen(guess.error_rate)}")]


def terms_facts(result: CertifyResult, uncorrected: str, cost: str) -> list[tuple[str, str]]:
    """The search and the confidence."""
    lines = [("models tried", statement.tried(result))]
    if result.was_searched:
        lines += [("uncorrected limit", f"{uncorrected}, which is no guarantee"), ("cost of the search", cost)]
    at_once = ", at every size at once" if result.sequential else ""
    return [*lines, ("confidence", numerals.confidence(result.delta) + at_once)]


def own_row(result: CertifyResult) -> dict[str, Any]:
    return {name: value for name, value in scalars(result).items() if name != "statement"}


def rows(result: CertifyResult) -> list[dict[str, Any]]:
    return [own_row(result)]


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


def charts(result: CertifyResult) -> "list[Figure]":
    from vcexplore.features.certify.certify import charts as figures

    return [figures.limits_chart(result, figures.limit_intervals(result)), figures.search_chart(result)]
