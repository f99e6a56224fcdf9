"""The report of a certificate from labels and predictions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import classes_report, scored_report, statement
from vcexplore.features.certify.certify.charts import (
    format_setting,
    limit_intervals,
    limits_chart,
    other_model_intervals,
    search_chart,
)
from vcexplore.features.certify.certify.predictions.query import PredictionsCertificate
from vcexplore.features.certify.certify.report import describe_count
from vcexplore.features.certify.certify.statement import seen, upper
from vcexplore.features.certify.claim.conditions import random_sample, random_within_class, right_labels
from vcexplore.features.certify.claim.description import Condition, Description, Subject
from vcexplore.params.numbers import written
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.table import ValueTable

_MOST_SHARES_IN_BRIEF = 6


def describe(result: PredictionsCertificate) -> Description:
    if result.cutoff is not None:
        return _describe_cutoff(result, written(result.cutoff))
    if result.label is None:
        kind, model = "the model scored by", f'the model whose results are in column "{result.chosen}"'
    else:
        kind, model = "model", f'the model in column "{result.chosen}"'
    return _describe_model(result, scored_report.find_subject(result, kind, result.label), model)


def _describe_cutoff(result: PredictionsCertificate, cutoff: str) -> Description:
    """Describe the rule that turns a score into classes at a fixed cut-off."""
    rule = f'"{result.positive}" where "{result.score}" is at least {cutoff}'
    subject = scored_report.find_subject(result, "model", result.label)._replace(model=f"predicting {rule},")
    own = _describe_model(result, subject, f"the model that predicts {rule}")
    fixed = f"the cut-off {cutoff} was fixed without these cases"
    return replace(own, conditions=[*own.conditions, Condition(fixed, fixed)])


def _describe_model(result: PredictionsCertificate, subject: Subject, model: str) -> Description:
    """Describe the certificate, however its cases were drawn. `model` names it in the statement."""
    tables = [
        *scored_report.models_tables(result, "error rate", seen, upper),
        *classes_report.classes_tables(result.classes, _classes_title(result)),
    ]
    counted = replace(describe_count(result, subject, model), tables=tables)
    if result.groups is not None:
        return _describe_groups(result, counted, model)
    return counted if result.prevalence is None else _describe_shares_in_use(result, counted, model)


def _describe_groups(result: PredictionsCertificate, counted: Description, model: str) -> Description:
    """Return the description of a count, with the parts replaced that differ where each group counts once."""
    rate = seen(result.observed_risk)
    return replace(
        counted,
        observed=[
            ("held-out errors", f"{rate} in the average group; {result.errors:,} rows in all"),
            *statement.guessing_facts(result),
        ],
        finding=f"mean error rate of a group at most {counted.limit}",
        terms=[*counted.terms, statement.PREPRINT],
        sentences=[
            statement.rate_sentence(result, f"{model}, averaged over groups,"),
            f"This is Gaffke's one-sided limit for a mean error rate of {rate} in {counted.subject.evidence} "
            f"({GAFFKE.origin}).",
            *statement.search_sentences(result),
            "Each group counts once, however many rows it has.",
        ],
        conditions=[random_sample(result.subset, result.group), right_labels(), statement.unseen_condition(result)],
    )


def _describe_shares_in_use(result: PredictionsCertificate, counted: Description, model: str) -> Description:
    """Return the description of a count, with the parts replaced that differ where the classes are weighted."""
    shares = [f"{name} {numerals.percent(share, digits=6)}" for name, share in (result.prevalence or {}).items()]
    few_shares = shares if len(shares) <= _MOST_SHARES_IN_BRIEF else [*shares[:_MOST_SHARES_IN_BRIEF], "more"]
    rate, errors = seen(result.observed_risk), numerals.plural(result.errors or 0, "error")
    method = "Fisher's combination of each class's exact one-sided binomial test"
    if result.is_pooled:
        method = "the one-sided Clopper–Pearson limit, widened for classes nearly in those shares (Hoeffding 1956),"
    return replace(
        counted,
        observed=[
            ("held-out errors", f"{result.errors:,} of {result.holdout_size:,} ({rate} at the shares in use)"),
            ("shares in use", numerals.listed(few_shares)),
            *statement.guessing_facts(result),
        ],
        finding=f"true error rate in use at most {counted.limit}",
        sentences=[
            statement.rate_sentence(result, f"{model}, where the classes have the shares {numerals.listed(shares)},"),
            f"This is {method} for a rate of {rate} at those shares: {errors} on {counted.subject.evidence}.",
            *statement.search_sentences(result),
        ],
        conditions=[
            random_within_class("each class", result.subset),
            Condition(
                "the shares in use are right, and were not taken from these cases",
                "the shares in use are right, and were not taken from these cases",
            ),
            Condition(
                "the labels are right, and each class's number of cases was fixed in advance",
                "the labels are right, and the number of cases of each class was fixed before any result was seen",
            ),
            statement.unseen_condition(result),
        ],
    )


def _classes_title(result: PredictionsCertificate) -> str:
    model = "" if len(result.models) == 1 else f" for {result.chosen}"
    averaged = "" if result.groups is None else ", averaged over groups"
    in_use = "" if result.prevalence is None else ", at the shares in use"
    return f"By class{model}{averaged}{in_use}"


def rows(result: PredictionsCertificate) -> list[dict[str, Any]]:
    """Return a row for each model, and then one for each class of the chosen model."""
    classes = [{"row": "class", "name": result.chosen} | each for each in classes_report.class_rows(result.classes)]
    if result.prevalence is not None:
        classes = [row | {"prevalence": result.prevalence[row["class"]]} for row in classes]
    rule = {} if result.cutoff is None else {"cutoff": result.cutoff, "positive": result.positive}
    return scored_report.add_terms(result, [row | rule for row in (*scored_report.model_rows(result), *classes)])


def tables(result: PredictionsCertificate) -> list[ValueTable]:
    caption = [
        f"{_classes_title(result)}. Each interval holds on its own {statement.assurance(result.delta)}.",
        *statement.search_sentences(result),
    ]
    by_class = [classes_report.classes_values(result.classes, " ".join(caption))] if result.classes else []
    return [scored_report.models_values(result, "error rate", "%"), *by_class]


def charts(result: PredictionsCertificate) -> Iterator[Figure]:
    yield limits_chart(result, [*limit_intervals(result, result.chosen), *other_model_intervals(result)])
    yield search_chart(result)
    yield from classes_report.classes_charts(result.classes, _classes_title(result), format_setting(result))
