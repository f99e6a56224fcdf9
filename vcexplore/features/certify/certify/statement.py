"""The paragraph for an audit: the claim, the confidence, the evidence, and what must be true for it to hold."""

from collections.abc import Sequence

from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals

NOT_COVERED = "It does not cover a model that is retrained afterwards, or cases that drift from that source."


def upper(rate: float) -> str:
    return numerals.percent(rate, "up", 3)


def lower(rate: float) -> str:
    return numerals.percent(rate, "down", 3)


def seen(rate: float) -> str:
    return numerals.percent(rate, "nearest", 3)


def between(ends: tuple[float, float]) -> str:
    return f"{lower(ends[0])} to {upper(ends[1])}"


def tried(result: CertifyResult) -> str:
    return written(result.terms.models)


def opening(result: CertifyResult) -> str:
    return f"With confidence {numerals.confidence(result.delta)}"


def next_cases(count: int) -> str:
    return "the next case" if count == 1 else f"the next {count:,} cases"


def rate_claim(result: CertifyResult, model: str) -> str:
    vacuous = ", which rules nothing out" if result.risk_limit >= 1 else ""
    return f"{opening(result)}, the true error rate of {model} is at most {upper(result.risk_limit)}{vacuous}"


def future_claim(errors: int, size: int, bound: str) -> str:
    return (
        f"As a claim of its own, with the same confidence, it makes at most {numerals.plural(errors, 'error')} on "
        f"{next_cases(size)} ({upper(errors / size)}), by {bound}."
    )


def counted_statement(result: CertifyResult, model: str = "the model") -> str:
    """For a count of errors on independent cases."""
    kind = "exact one-sided Clopper–Pearson limit"
    if result.sequential:
        kind = "one-sided limit that holds at every size at once (by Ville's inequality),"
    sentences = [
        f"{rate_claim(result, model)}.",
        f"This is the {kind} for {numerals.plural(result.errors or 0, 'error')} on "
        f"{numerals.plural(result.holdout_size, 'held-out case')} ({seen(result.observed_risk)}){sharing(result)}.",
    ]
    if result.future_errors is None or result.future_size is None:
        return " ".join([*sentences, conditions(result), *baseline(result)])
    sentences.append(future_claim(result.future_errors, result.future_size, "the exact hypergeometric limit"))
    return " ".join([*sentences, conditions(result, subject="Both hold"), *baseline(result)])


def baseline(result: CertifyResult) -> list[str]:
    """A sentence, where the limit says no more for the model than for one that has learnt nothing."""
    if (guess := result.commonest_class) is None or beats_guessing(result):
        return []
    return [
        f'Always guessing "{guess.label}" errs on {seen(guess.error_rate)}, so the limit does not show that the model '
        "does better than that."
    ]


def beats_guessing(result: CertifyResult) -> bool:
    return result.commonest_class is not None and result.risk_limit < result.commonest_class.error_rate


def sharing(result: CertifyResult) -> str:
    return f", corrected for the choice among {tried(result)} models" if result.was_searched else ""


def conditions(
    result: CertifyResult,
    *,
    subject: str = "This holds",
    drawn: Sequence[str] = (),
    more: Sequence[str] = (),
) -> str:
    """`drawn` takes the place of the usual conditions on how the cases were drawn. `more` stand last."""
    if result.was_searched:
        fixed = (
            f"no more than {tried(result)} models were scored on these cases, which had no part in training, "
            "preprocessing or proposing any of them"
        )
    else:
        fixed = (
            "these cases had no part in training, preprocessing, tuning or choosing the model, and no other was "
            "scored on them"
        )
    drawn = drawn or sampling(None, sequential=result.sequential)
    return f"{subject} provided that {numbered([*drawn, fixed, *more])}. {NOT_COVERED}"


def sampling(group: str | None, *, sequential: bool = False) -> list[str]:
    """The conditions on how a held-out set is drawn."""
    drawn = "the held-out cases" if group is None else f"the held-out groups (by {group})"
    return [
        f"{drawn} were drawn independently and at random from the same source as those to come, not stratified, "
        "balanced or filtered",
        "the labels are right, and every case that was labelled counts, in the order drawn; labelling may stop at any "
        "time"
        if sequential
        else "the labels are right, and the size of the set was fixed before any result was seen",
    ]


def numbered(parts: Sequence[str]) -> str:
    *first, last = (f"({number}) {part}" for number, part in enumerate(parts, start=1))
    return f"{'; '.join(first)}; and {last}"
