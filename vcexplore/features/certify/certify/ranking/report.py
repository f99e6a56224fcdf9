"""The report of a certificate for the AUC of a score."""

from typing import Any

from vcexplore.features.certify.certify import report, statement
from vcexplore.features.certify.certify.charts import format_setting
from vcexplore.features.certify.certify.ranking.query import RankingCertificate
from vcexplore.features.certify.certify.statement import lower, seen
from vcexplore.features.certify.claim.conditions import NOT_COVERED, random_sample, random_within_class, right_labels
from vcexplore.features.certify.claim.description import Description, Subject, count_cases
from vcexplore.report.model.chart import Figure, Interval, IntervalChart
from vcexplore.report.model.table import ValueTable


def describe(result: RankingCertificate) -> Description:
    auc, assurance = result.requirements[0], statement.assurance(result.delta)
    least = lower(auc.limit or 0.0)
    observed = "none, for lack of a second class" if auc.observed is None else seen(auc.observed)
    subject = Subject(f'score "{result.score}"', count_cases(result.holdout_size, None), result.file, result.label)
    drawn = random_within_class("each class", result.subset) if result.is_stratified else random_sample(result.subset)
    return Description(
        subject=subject,
        observed=[("held-out AUC", observed)],
        finding=f"true {auc.what} at least {least}",
        assurance=assurance,
        limit=least,
        terms=statement.search_facts(result),
        sentences=[
            f'{assurance}, the true {auc.what} by the scores in column "{result.score}" is at least {least}.',
            f"This is Hoeffding's (1963) one-sided limit for a mean over pairs, on {subject.evidence}.",
            *statement.search_sentences(result),
        ],
        conditions=[drawn, right_labels(), statement.unseen_condition(result)],
        closing=[NOT_COVERED],
    )


def rows(result: RankingCertificate) -> list[dict[str, Any]]:
    return report.rows(result)


def tables(result: RankingCertificate) -> list[ValueTable]:
    """Return no table, since that of the requirements has every number."""
    return []


def charts(result: RankingCertificate) -> list[Figure]:
    (auc,) = result.sliced_requirements
    intervals = tuple(
        Interval(each.name, each.limit or 0.0, 1.0, each.observed, meaning="classical")
        for each in dict.fromkeys((auc.overall, auc.worst))
    )
    chart = IntervalChart(
        "The held-out AUC and its limit",
        "AUC",
        intervals,
        interval_label="down to the limit",
        value_label="held out",
        percent=True,
        borders=(auc.overall.required,),
        setting=format_setting(result),
    )
    return [chart]
