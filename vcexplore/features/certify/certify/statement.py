"""The sentences and the formats of rates that every kind of certificate shares."""

from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.claim.conditions import NOT_COVERED, unseen_cases
from vcexplore.features.certify.claim.description import Condition
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals

#: A row of the facts, for every limit that rests on Gaffke's.
PREPRINT = ("method", "Gaffke's limit, whose proof is a preprint")


def upper(rate: float) -> str:
    """Format an upper limit on a rate, rounded up."""
    return numerals.percent(rate, "up", 3)


def lower(rate: float) -> str:
    """Format a lower limit on a rate, rounded down."""
    return numerals.percent(rate, "down", 3)


def seen(rate: float) -> str:
    """Format a rate that was observed."""
    return numerals.percent(rate, "nearest", 3)


def between(ends: tuple[float, float]) -> str:
    """Format an interval on a rate, rounded outwards."""
    return f"{lower(ends[0])} to {upper(ends[1])}"


def tried(result: CertifyResult) -> str:
    """Format the number of models that share δ."""
    return written(result.terms.models)


def assurance(delta: float | str) -> str:
    """Return a phrase such as "with confidence 95%"."""
    return f"with confidence {numerals.confidence(delta)}"


def next_cases(count: int) -> str:
    """Return a phrase such as "the next 5,000 cases"."""
    return "the next case" if count == 1 else f"the next {count:,} cases"


def rate_sentence(result: CertifyResult, model: str) -> str:
    """Return the claim on the true error rate of `model`, beginning in lower case."""
    vacuous = ", which rules nothing out" if result.risk_limit >= 1 else ""
    return f"{assurance(result.delta)}, the true error rate of {model} is at most {upper(result.risk_limit)}{vacuous}."


def future_lines(result: CertifyResult) -> list[str]:
    """Return the headline's line on the next cases, if they were asked about."""
    if result.future_errors is None or result.future_size is None:
        return []
    errors, share = numerals.plural(result.future_errors, "error"), upper(result.future_errors / result.future_size)
    return [f"At most {errors} ({share}) on {next_cases(result.future_size)}"]


def future_sentences(result: CertifyResult, bound: str = "the exact hypergeometric limit") -> list[str]:
    """Return the statement's sentence on the next cases, if they were asked about."""
    return [
        f"As a claim of its own, with the same confidence, it makes at{line.removeprefix('At')}, by {bound}."
        for line in future_lines(result)
    ]


def search_sentences(result: CertifyResult) -> list[str]:
    """Return a sentence on the models that were tried, if there were several."""
    return [f"It is corrected for the choice among {tried(result)} models."] if result.was_searched else []


def search_facts(result: CertifyResult) -> list[tuple[str, str]]:
    """Return a row on the models that were tried, if there were several."""
    return [("models tried", f"{tried(result)}, which the limit allows for")] if result.was_searched else []


def guessing_facts(result: CertifyResult) -> list[tuple[str, str]]:
    """Return a row on the error of always guessing the commonest class, if the classes are known."""
    if (guess := result.commonest_class) is None:
        return []
    return [("for comparison", f"always guessing {guess.label} errs on {seen(guess.error_rate)}")]


def guessing_sentences(result: CertifyResult) -> list[str]:
    """Return a warning if the limit says no more for the model than for one that has learnt nothing."""
    if (guess := result.commonest_class) is None or result.risk_limit < guess.error_rate:
        return []
    return [
        f'Always guessing "{guess.label}" errs on {seen(guess.error_rate)}, so the limit does not show that the model '
        "does better than that."
    ]


def closing_sentences(result: CertifyResult) -> list[str]:
    """Return what the statement on an error rate says after its conditions."""
    return [NOT_COVERED, *guessing_sentences(result)]


def unseen_condition(result: CertifyResult) -> Condition:
    """Return the condition that the held-out cases had no part in making any of the models tried."""
    return unseen_cases(tried(result) if result.was_searched else None)
