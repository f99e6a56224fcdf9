"""The report of a cut-off on a score."""

from collections.abc import Sequence
from typing import Any

from vcexplore.features.certify.certify import charts as figures
from vcexplore.features.certify.certify import report as counts
from vcexplore.features.certify.certify import scored_report as scored
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.statement import lower, seen, upper
from vcexplore.features.certify.certify.threshold.query import Threshold, ThresholdCertificate
from vcexplore.features.certify.claim import wording as claims
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, limit, share
from vcexplore.shared.command import capitalised
from vcexplore.shared.result import plain

_TERMS = ("file", "score", "aim", "flagged_class", "holdout_size", "tried", "delta", "holds_for")


def summary(result: ThresholdCertificate) -> Summary:
    found, wanted = result.threshold, result.requirements[0]
    if found is None:
        headline = f"No cut-off on {result.score} is shown to give {wanted.what} {claims.required(wanted)}"
        lines = [("cut-off", f"none on {result.score} is shown to meet the requirement")]
        paragraph = f"{headline}, with confidence {numerals.confidence(result.delta)}. {_method(result)}"
    else:
        sign = "≤" if result.aim == "error" else "≥"
        headline = (
            f"{capitalised(_rule(result, found))}: {seen(found.share)} of those held out\n"
            f"True {wanted.what} {sign} {claims.limit(wanted)}, {counts.assurance(result)}"
        )
        lines, paragraph = _facts(result, found), _statement(result, found)
    if result.aim == "error":
        lines.append(("if it answers every case", f"a true error rate of at most {upper(result.risk_limit)}"))
    lines += [*counts.baseline_fact(result), ("models tried", statement.tried(result))]
    lines.append(("confidence", numerals.confidence(result.delta)))
    listings = (facts(*lines), *([_trade_off_listing(result)] if result.trade_off else ()))
    return Summary(headline, listings, paragraph)


def _verb(result: ThresholdCertificate) -> str:
    return "answered" if result.aim == "error" else "flagged"


def _condition(result: ThresholdCertificate, cutoff: Threshold) -> str:
    """The value is never rounded, since that would accept other cases."""
    if cutoff.rule == "every case":
        return "every case"
    return f"{result.score} {'>' if cutoff.rule == 'above' else '≥'} {cutoff.value!r}"


def _rule(result: ThresholdCertificate, cutoff: Threshold) -> str:
    cases = "every case" if cutoff.rule == "every case" else f"the cases with {_condition(result, cutoff)}"
    return f"answer {cases}" if result.aim == "error" else f"flag as {result.flagged_class} {cases}"


def _facts(result: ThresholdCertificate, found: Threshold) -> list[tuple[str, str]]:
    wanted = result.requirements[0]
    lines = [
        ("cut-off", _rule(result, found)),
        (f"true {wanted.what}", f"{wanted.side} {claims.limit(wanted)}"),
        (f"held-out cases {_verb(result)}", f"{found.cases:,} of {result.holdout_size:,} ({seen(found.share)})"),
    ]
    if result.class_cases is None:
        return [*lines, ("errors among them", _of(found.cases - found.correct, found.cases))]
    return [
        *lines,
        ("held-out precision", _of(found.correct, found.cases)),
        ("held-out recall", _of(found.correct, result.class_cases)),
    ]


def _of(count: int, size: int) -> str:
    return f"{count:,} of {size:,} ({seen(count / size)})" if size else "none"


def _statement(result: ThresholdCertificate, found: Threshold) -> str:
    wanted, place = result.requirements[0], "" if result.file is None else f" of {result.file}"
    model = f' with the model in column "{result.chosen}"' if result.aim == "error" else ""
    drawn: Sequence[str] = ()
    if result.aim == "recall":
        drawn = [
            f"the held-out cases of {result.flagged_class} were drawn independently and at random from that class's "
            "cases to come",
            *statement.sampling(None)[1:],
        ]
    more = ["the score and the requirement were fixed before any result was seen"]
    return (
        f"{statement.opening(result)}, if you {_rule(result, found)}{model}, the true {wanted.what} is {wanted.side} "
        f"{claims.limit(wanted)}. Of the {numerals.plural(result.holdout_size, 'held-out case')}{place}, "
        f"{found.cases:,} ({seen(found.share)}) are then {_verb(result)}; that share is as seen, and no guarantee. "
        f"{_method(result)} {statement.conditions(result, drawn=drawn, more=more)}"
    )


def _method(result: ThresholdCertificate) -> str:
    if result.aim == "recall":
        cases = numerals.plural(result.class_cases or 0, "case")
        return f"The cut-off is a tolerance limit on the scores of the class's {cases}{statement.sharing(result)}."
    return (
        "The cut-offs on a grid of ranks share the chance of failure, each with its exact Clopper–Pearson limit (Learn "
        f"then Test; Angelopoulos et al. 2021){statement.sharing(result)}."
    )


def _columns(result: ThresholdCertificate) -> tuple[str, ...]:
    return ("cut-off", f"cases {_verb(result)}", "share", f"held-out {result.aim}", "limit")


def _title(result: ThresholdCertificate) -> str:
    if result.aim == "recall":
        return "The trade-off; only the limit at the cut-off for the requirement is certified"
    return "The trade-off; these limits hold all at once"


def _trade_off_listing(result: ThresholdCertificate) -> Listing:
    def line(each: Threshold) -> Line:
        promised = (upper if result.aim == "error" else lower)(each.limit)
        cells = (_condition(result, each), f"{each.cases:,}", seen(each.share), seen(each.observed or 0), promised)
        return Line(cells, "best" if each == result.threshold else "plain")

    def listing(shown: Sequence[Threshold]) -> Listing:
        return Listing(_columns(result), tuple(map(line, shown)), _title(result), (1, 2, 3, 4))

    every = result.trade_off
    at = every.index(result.threshold) if result.threshold in every else len(every)
    start = max(0, min(at - scored.MOST_LINES // 2, len(every) - scored.MOST_LINES))
    return scored.shortened(listing, every, every[start : start + scored.MOST_LINES], "nearest")


def rows(result: ThresholdCertificate) -> list[dict[str, Any]]:
    terms = {name: getattr(result, name) for name in _TERMS}
    return [{"row": "cut-off", "chosen": each == result.threshold} | plain(each) | terms for each in result.trade_off]


def tables(result: ThresholdCertificate) -> list[ValueTable]:
    rows = tuple(
        Row(
            (
                _condition(result, each),
                each.cases,
                share(each.share),
                share(each.observed),
                limit(each.limit, claims.outward(result.requirements[0])),
            ),
            best=each == result.threshold,
        )
        for each in result.trade_off
    )
    return [ValueTable(f"{result.statement} {_title(result)}.", _columns(result), rows, cited=("threshold",))]


def charts(result: ThresholdCertificate) -> list[Figure]:
    wanted, shares = result.requirements[0], [each.share for each in result.trade_off]
    series = [
        Series("limit", shares, [each.limit for each in result.trade_off]),
        Series("held out", shares, [each.observed or 0 for each in result.trade_off]),
        Series("required", [0, 1], [wanted.required] * 2),
    ]
    if (found := result.threshold) is not None:
        series.append(Series("chosen", [found.share], [found.limit], "points", chosen=True))
    return [
        Chart(
            f"The trade-off in {result.score}",
            f"share of the cases {_verb(result)}",
            wanted.what,
            tuple(series),
            percent=True,
            percent_x=True,
            setting=figures.setting(result),
        )
    ]
