"""The report of a certificate from labels and predictions."""

from collections.abc import Sequence
from typing import Any

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import charts as figures
from vcexplore.features.certify.certify import report as counts
from vcexplore.features.certify.certify import scored_report as scored
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.outcomes import ClassLimits
from vcexplore.features.certify.certify.predictions.query import PredictionsCertificate
from vcexplore.features.certify.certify.statement import between, seen, upper
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, Interval, IntervalChart
from vcexplore.report.model.summary import Line, Listing, Summary, facts
from vcexplore.report.model.table import Row, ValueTable, outwards, share
from vcexplore.shared.result import plain

_CLASS_COLUMNS = ("class", "cases", "recall", "true recall", "precision", "true precision")


def summary(result: PredictionsCertificate) -> Summary:
    model = scored.model_name(result)
    if result.groups is not None:
        lines, quantity, paragraph = _group_facts(result), "Mean error rate of a group", _group_statement(result, model)
    elif result.prevalence is not None:
        lines, quantity, paragraph = _in_use_facts(result), "True error rate in use", _in_use_statement(result, model)
    else:
        lines, quantity = counts.counted_facts(result), "True error rate"
        paragraph = statement.counted_statement(result, model)
    listings = (
        facts(lines[0], *scored.chosen_fact(result), *lines[1:]),
        *scored.models_listing(result, "error rate", seen, upper),
        *([classes_listing(result.classes, _classes_title(result))] if result.classes else ()),
    )
    headline = counts.headline(result, quantity) + scored.chosen_line(result)
    return Summary(headline, listings, paragraph, tuple(classes_asides(result.classes)))


def _group_statement(result: PredictionsCertificate, model: str) -> str:
    sentences = [
        f"{statement.rate_claim(result, f'{model}, averaged over groups,')}.",
        "Each group counts once, however many rows it has.",
        f"This is Gaffke's limit ({GAFFKE.origin}) for a mean error rate of {seen(result.observed_risk)} "
        f"in {scored.evidence(result)}{statement.sharing(result)}.",
        statement.conditions(result, drawn=statement.sampling(result.group)),
    ]
    return " ".join([*sentences, *statement.baseline(result)])


def _in_use_statement(result: PredictionsCertificate, model: str) -> str:
    kind = "Fisher's combination of each class's exact binomial test"
    if result.is_pooled:
        kind = "the Clopper–Pearson limit, widened for classes that are nearly in those shares (Hoeffding 1956),"
    drawn = [
        "the held-out cases of each class were drawn independently and at random from that class's cases to come",
        "the shares in use are right, and were not taken from these cases",
        "the labels are right, and the number of cases of each class was fixed before any result was seen",
    ]
    sentences = [
        f"{statement.rate_claim(result, f'{model}, where the classes have the shares {_shares(result, None)},')}.",
        f"This is {kind} for {numerals.plural(result.errors or 0, 'error')} on {scored.evidence(result)} "
        f"({seen(result.observed_risk)} at those shares){statement.sharing(result)}.",
        statement.conditions(result, drawn=drawn),
    ]
    return " ".join([*sentences, *statement.baseline(result)])


def _shares(result: PredictionsCertificate, most: int | None = scored.MOST_LINES) -> str:
    shares = [f"{name} {numerals.percent(share, digits=6)}" for name, share in (result.prevalence or {}).items()]
    return numerals.listed(shares if most is None or len(shares) <= most else [*shares[:most], "more"])


def _in_use_facts(result: PredictionsCertificate) -> list[tuple[str, str]]:
    weighted = f"{seen(result.observed_risk)} at the shares in use"
    return [
        ("true error rate in use", f"at most {upper(result.risk_limit)}"),
        ("shares in use", _shares(result)),
        ("held-out errors", f"{result.errors:,} of {result.holdout_size:,} ({weighted})"),
        *counts.rate_terms(result),
    ]


def _group_facts(result: PredictionsCertificate) -> list[tuple[str, str]]:
    return [
        ("true error rate of a group", f"at most {upper(result.risk_limit)} on average"),
        ("held-out error rate", f"{seen(result.observed_risk)} on average, in {scored.evidence(result)}"),
        ("rows that are wrong", f"{result.errors:,}"),
        *counts.rate_terms(result),
    ]


def classes_asides(classes: Sequence[ClassLimits]) -> list[str]:
    alone = "Each interval of recall or precision holds with that confidence on its own, not all of them at once."
    return [alone] if classes else []


def _shown_classes(classes: Sequence[ClassLimits]) -> list[ClassLimits]:
    if len(classes) <= scored.MOST_LINES:
        return list(classes)
    return sorted(classes, key=lambda each: each.observed_recall or 0)[: scored.MOST_LINES]


def classes_listing(classes: Sequence[ClassLimits], title: str) -> Listing:
    def rate(observed: float | None, ends: tuple[float, float]) -> tuple[str, str]:
        return ("–", "never predicted") if observed is None else (seen(observed), between(ends))

    def line(each: ClassLimits) -> Line:
        recall, precision = rate(each.observed_recall, each.recall), rate(each.observed_precision, each.precision)
        return Line((each.label, f"{each.cases:,}", *recall, *precision))

    def listing(shown: Sequence[ClassLimits]) -> Listing:
        return Listing(_CLASS_COLUMNS, tuple(map(line, shown)), title, (1, 2, 3, 4, 5))

    return scored.shortened(listing, classes, _shown_classes(classes), "of the lowest recall")


def _classes_title(result: PredictionsCertificate) -> str:
    averaged = "" if result.groups is None else ", averaged over the groups that have it"
    in_use = "" if result.prevalence is None else ", with precision at the shares in use"
    return f"{result.chosen} on each class{averaged}{in_use}"


def rows(result: PredictionsCertificate) -> list[dict[str, Any]]:
    """A row for each model, and then one for each class of the chosen model."""
    classes = [{"row": "class", "name": result.chosen} | each for each in class_rows(result.classes)]
    if result.prevalence is not None:
        classes = [row | {"prevalence": result.prevalence[row["class"]]} for row in classes]
    return scored.with_terms(result, [*scored.model_rows(result), *classes])


def class_rows(classes: Sequence[ClassLimits]) -> list[dict[str, Any]]:
    found = []
    for each in plain(classes):
        for name in ("recall", "precision"):
            each[f"{name}_low"], each[f"{name}_high"] = each.pop(name)
        found.append({"class": each.pop("label")} | each)
    return found


def tables(result: PredictionsCertificate) -> list[ValueTable]:
    rows = tuple(
        Row(
            (
                each.label,
                each.cases,
                share(each.observed_recall),
                outwards(*each.recall, "%"),
                share(each.observed_precision),
                outwards(*each.precision, "%"),
            )
        )
        for each in result.classes
    )
    caption = (
        f"{_classes_title(result)}. Each interval holds on its own with confidence "
        f"{numerals.confidence(result.delta)}{statement.sharing(result)}."
    )
    by_class = [ValueTable(caption, _CLASS_COLUMNS, rows)] if rows else []
    return [scored.models_table(result, "error rate", "%"), *by_class]


def charts(result: PredictionsCertificate) -> list[Figure]:
    limits = [*figures.limit_intervals(result, result.chosen), *figures.other_models(result)]
    classes = [classes_chart(result.classes, _classes_title(result), figures.setting(result))] if result.classes else []
    return [figures.limits_chart(result, limits), figures.search_chart(result), *classes]


def classes_chart(classes: Sequence[ClassLimits], title: str, setting: str) -> IntervalChart:
    by_class = []
    for each in _shown_classes(classes):
        by_class += [
            Interval(f"{each.label}: recall", *each.recall, each.observed_recall),
            Interval(f"{each.label}: precision", *each.precision, each.observed_precision),
        ]
    return IntervalChart(
        title,
        "recall or precision",
        tuple(by_class),
        interval_label="interval, each on its own",
        value_label="held out",
        percent=True,
        setting=setting,
    )
