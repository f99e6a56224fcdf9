"""What the report of every claim gains: its doubts, before all else, and the verdict on its requirements.

They are added here, around the claim's own report, so that no output of any kind of claim can lack them.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from vcexplore.features.certify.claim import wording as claims
from vcexplore.features.certify.claim.result import Claim, Requirement
from vcexplore.report.model.numerals import Direction
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Number, Row, ValueTable
from vcexplore.shared.result import plain

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure

_COLUMNS = ("requirement", "required", "limit", "held out", "outcome")


@dataclass(frozen=True)
class ClaimReport:
    #: The module that reports the claim as if it had no doubts and no requirements.
    own: Any

    def summary(self, claim: Claim) -> Summary:
        own: Summary = self.own.summary(claim)
        lines, listings, sentence = [], [], own.sentence
        if not claim.guaranteed:
            lines.append(f"{claims.NOT_A_GUARANTEE}: {claim.doubts[0].shows}")
            listings.append(_doubts_listing(claim))
            sentence = f"{claims.doubts(claim)} What follows would hold only if that were not so. {sentence}"
        if claim.requirements:
            lines.append(claims.verdict(claim))
            listings.append(_requirements_listing(claim))
            sentence = f"{sentence} {claims.gate(claim)}"
        headline = "\n".join([*lines, own.headline])
        written = [] if claim.report is None else [f"The report is in {claim.report}."]
        asides = (*claims.prospects(claim), *own.asides, *written)
        return Summary(headline, (*listings, *own.listings), sentence, asides)

    def rows(self, claim: Claim) -> list[dict[str, Any]]:
        standing: dict[str, Any] = {"guaranteed": claim.guaranteed, "passed": claim.passed}
        if not claim.guaranteed:
            standing["doubts"] = claims.doubts(claim)
        required = [{"row": "requirement"} | each for each in plain(claim.requirements)]
        return [row | standing for row in (*self.own.rows(claim), *required)]

    def tables(self, claim: Claim) -> list[ValueTable]:
        tables = [*self.own.tables(claim), *([_requirements_table(claim)] if claim.requirements else [])]
        return [
            table
            if claim.guaranteed or table.caption.startswith(claims.NOT_A_GUARANTEE)
            else replace(table, caption=f"{claims.NOT_A_GUARANTEE}: {claim.doubts[0].shows}. {table.caption}")
            for table in tables
        ]

    def charts(self, claim: Claim) -> "list[Figure]":
        charts: list[Figure] = self.own.charts(claim)
        return charts if claim.guaranteed else [_doubted(chart) for chart in charts]


def extend_report(own: Any) -> ClaimReport:
    """Return a claim's own report with its doubts and requirements added."""
    return ClaimReport(own)


def _doubts_listing(claim: Claim) -> Listing:
    lines = []
    for doubt in claim.doubts:
        lines += [Line(("not a guarantee", doubt.shows), "best"), Line(("what to do", doubt.remedy))]
    return Listing((), tuple(lines))


def _requirements_listing(claim: Claim) -> Listing:
    lines = tuple(
        Line(
            (each.what, claims.required(each), claims.limit(each), claims.observed(each), claims.outcome(each)),
            "plain" if each.met else "best",
        )
        for each in claim.requirements
    )
    return Listing(_COLUMNS, lines, claims.verdict(claim), (1, 2, 3))


def _requirements_table(claim: Claim) -> ValueTable:
    def number(each: Requirement, value: float | None, direction: Direction) -> Number | None:
        return None if value is None else Number(value, direction, "%" if each.is_rate else "")

    rows = tuple(
        Row(
            (
                each.what,
                claims.required(each),
                number(each, each.limit, claims.outward(each)),
                number(each, each.observed, "nearest"),
                claims.outcome(each),
            )
        )
        for each in claim.requirements
    )
    return ValueTable(f"{claims.verdict(claim)}. Each limit is one-sided, and holds on its own.", _COLUMNS, rows)


def _doubted(chart: "Figure") -> "Figure":
    from vcexplore.report.model.chart import IntervalChart

    if isinstance(chart, IntervalChart):
        chart = replace(chart, intervals=tuple(replace(each, style="approximate") for each in chart.intervals))
    return replace(chart, title=f"{chart.title} (not a guarantee)")
