"""The report of a cut-off on a score."""

from typing import Any

from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.charts import format_setting
from vcexplore.features.certify.certify.records import Threshold
from vcexplore.features.certify.certify.statement import lower, seen, upper
from vcexplore.features.certify.certify.threshold.query import ThresholdCertificate
from vcexplore.features.certify.claim import wording
from vcexplore.features.certify.claim.conditions import NOT_COVERED, random_sample, random_within_class, right_labels
from vcexplore.features.certify.claim.description import Condition, Description, Subject, count_cases, shorten_title
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Row, ValueTable, limit, share
from vcexplore.shared.result import plain

_FIXED_FIRST = "the score and the requirement were fixed before any result was seen"
_TERMS = ("file", "score", "aim", "flagged_class", "holdout_size", "tried", "delta", "holds_for")


def describe(result: ThresholdCertificate) -> Description:
    model = f'score "{result.score}"' + ("" if result.chosen is None else f' of model "{result.chosen}"')
    subject = Subject(model, count_cases(result.holdout_size, None), result.file, result.label)
    found, wanted, assurance = result.threshold, result.requirements[0], statement.assurance(result.delta)
    terms = statement.search_facts(result)
    if result.aim == "error":
        terms.insert(0, ("answering all", f"true error rate at most {upper(result.risk_limit)}"))
    tables = [lambda most_rows: _trade_off_listing(result, most_rows)] if result.trade_off else []
    method = [_describe_method(result), *statement.search_sentences(result)]
    if found is None:
        finding = f"no cut-off is shown to give {wanted.what} {wording.required(wanted)}"
        return Description(
            subject=subject,
            observed=[(f"held-out {result.aim}", f"{wording.observed(wanted)} at the nearest cut-off")],
            finding=finding,
            assurance=assurance,
            terms=terms,
            tables=tables,
            sentences=[f"{finding}, {assurance}.", f"The search was for the {subject}.", *method],
        )
    drawn = random_sample(result.subset)
    if result.aim == "recall":
        drawn = random_within_class(f'"{result.flagged_class}"', result.subset)
    promise, rule = f"{wanted.side} {wording.limit(wanted)}", _format_rule(result, found)
    return Description(
        subject=subject,
        observed=_observed_facts(result, found),
        finding=f"true {wanted.what} {promise}",
        assurance=assurance,
        limit=wording.limit(wanted),
        further=[f"If you {rule}"],
        terms=terms,
        tables=tables,
        sentences=[
            f"{assurance}, if you {rule}, the true {wanted.what} is {promise}.",
            f"This is a one-sided limit for the {subject}.",
            f"Of those cases, {found.cases:,} ({seen(found.share)}) are then {_verb(result)}; that share is as seen, "
            "and no guarantee.",
            *method,
        ],
        conditions=[drawn, right_labels(), statement.unseen_condition(result), Condition(_FIXED_FIRST, _FIXED_FIRST)],
        closing=[NOT_COVERED],
    )


def _verb(result: ThresholdCertificate) -> str:
    """Return the word for what happens to the cases that a cut-off accepts: answered or flagged."""
    return "answered" if result.aim == "error" else "flagged"


def _format_cutoff(result: ThresholdCertificate, cutoff: Threshold) -> str:
    """Format a cut-off as a comparison. Its value is never rounded, since that would accept other cases."""
    if cutoff.rule == "every case":
        return "every case"
    return f"{result.score} {'>' if cutoff.rule == 'above' else '≥'} {cutoff.value!r}"


def _format_rule(result: ThresholdCertificate, cutoff: Threshold) -> str:
    """Return what the user must do for the limit to apply, such as "answer the cases with p > 0.7"."""
    cases = "every case" if cutoff.rule == "every case" else f"the cases with {_format_cutoff(result, cutoff)}"
    return f"answer {cases}" if result.aim == "error" else f"flag as {result.flagged_class} {cases}"


def _observed_facts(result: ThresholdCertificate, found: Threshold) -> list[tuple[str, str]]:
    """Return rows of (label, text) on the held-out cases that the cut-off accepts."""
    accepted = (f"held out and {_verb(result)}", _format_share(found.cases, result.holdout_size))
    if result.class_cases is None:
        return [accepted, ("errors among them", _format_share(found.cases - found.correct, found.cases))]
    precision, recall = _format_share(found.correct, found.cases), _format_share(found.correct, result.class_cases)
    return [accepted, ("among them", f"precision {precision}, recall {recall}")]


def _format_share(count: int, size: int) -> str:
    return f"{count:,} of {size:,} ({seen(count / size)})" if size else "none"


def _describe_method(result: ThresholdCertificate) -> str:
    if result.aim == "recall":
        cases = numerals.plural(result.class_cases or 0, "case")
        return f"The cut-off is a tolerance limit on the scores of the class's {cases}."
    return (
        "The cut-offs on a grid of ranks share the chance of failure, each with its exact Clopper–Pearson limit (Learn "
        "then Test; Angelopoulos et al. 2021)."
    )


def _trade_off_columns(result: ThresholdCertificate) -> tuple[str, ...]:
    return ("cut-off", f"cases {_verb(result)}", "share", f"held-out {result.aim}", "limit")


def _trade_off_title(result: ThresholdCertificate) -> str:
    if result.aim == "recall":
        return "The trade-off; only the limit at the cut-off for the requirement is certified"
    return "The trade-off; these limits hold all at once"


def _trade_off_listing(result: ThresholdCertificate, most_rows: int) -> Listing:
    """Return the table of the cut-offs that lie nearest to the chosen one."""

    def line(each: Threshold) -> Line:
        promised = (upper if result.aim == "error" else lower)(each.limit)
        cells = (_format_cutoff(result, each), f"{each.cases:,}", seen(each.share), seen(each.observed or 0), promised)
        return Line(cells, "best" if each == result.threshold else "plain")

    every = result.trade_off
    index = every.index(result.threshold) if result.threshold in every else len(every)
    start = max(0, min(index - most_rows // 2, len(every) - most_rows))
    title = shorten_title(_trade_off_title(result), most_rows, len(every), "nearest")
    return Listing(_trade_off_columns(result), tuple(map(line, every[start : start + most_rows])), title, (1, 2, 3, 4))


def rows(result: ThresholdCertificate) -> list[dict[str, Any]]:
    terms = {name: getattr(result, name) for name in _TERMS}
    return [{"row": "cut-off", "chosen": each == result.threshold} | plain(each) | terms for each in result.trade_off]


def tables(result: ThresholdCertificate) -> list[ValueTable]:
    rows = tuple(
        Row(
            (
                _format_cutoff(result, each),
                each.cases,
                share(each.share),
                share(each.observed),
                limit(each.limit, wording.outward(result.requirements[0])),
            ),
            best=each == result.threshold,
        )
        for each in result.trade_off
    )
    return [
        ValueTable(
            f"{result.statement} {_trade_off_title(result)}.", _trade_off_columns(result), rows, cited=("threshold",)
        )
    ]


def charts(result: ThresholdCertificate) -> list[Figure]:
    wanted, shares = result.requirements[0], [each.share for each in result.trade_off]
    series = [
        Series("limit", shares, [each.limit for each in result.trade_off], chosen=True, meaning="classical"),
        Series("held out", shares, [each.observed or 0 for each in result.trade_off], meaning="measured"),
        Series("required", [0, 1], [wanted.required] * 2, meaning="reference"),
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
            setting=format_setting(result),
        )
    ]
