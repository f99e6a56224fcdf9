"""The report of every claim: its doubts before all else, its verdict, its subject, its numbers and its conditions.

Each kind of claim only describes itself. Every output is put together here, so that none can lack a doubt or a subset.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol

from vcexplore.features.certify.claim import wording
from vcexplore.features.certify.claim.description import Description, shorten_title
from vcexplore.features.certify.claim.result import Claim, Requirement
from vcexplore.report.finding import report_of
from vcexplore.report.model import numerals
from vcexplore.report.model.numerals import Direction
from vcexplore.report.model.summary import Brief, Line, Listing, Summary
from vcexplore.report.model.table import Number, Row, ValueTable
from vcexplore.report.writers.console import one_line
from vcexplore.shared.command import capitalised
from vcexplore.shared.result import plain

if TYPE_CHECKING:
    from vcexplore.report.model.chart import Figure

#: The rows of a table: in the terminal, where all must fit on one screen, and in a notebook or the explorer.
_ROWS_IN_BRIEF, _ROWS_IN_SUMMARY = 6, 20
_COLUMNS = ("requirement", "required", "limit", "held out", "outcome")


class OwnReport(Protocol):
    """What the `report.py` of a kind of claim holds. It knows nothing of doubts and requirements."""

    def describe(self, claim: Any) -> Description: ...

    def rows(self, claim: Any) -> list[dict[str, Any]]: ...

    def tables(self, claim: Any) -> list[ValueTable]: ...

    def charts(self, claim: Any) -> "Iterable[Figure]": ...


@dataclass(frozen=True)
class ClaimReport:
    """A claim's own report, with its doubts, its subset and its requirements added."""

    own: OwnReport

    def summary(self, claim: Claim) -> Summary:
        description = self.own.describe(claim)
        headline = "\n".join(map(one_line, headline_lines(claim, description)))
        facts = facts_listing(claim, description)
        written = [] if claim.report is None else [f"The report is in {claim.report}."]
        asides = (*wording.prospects(claim), *written)
        statement = " ".join(filter(None, [*_statement_sentences(claim, description), wording.gate(claim)]))
        if not claim.guaranteed:
            return Summary(headline, (facts,), statement, asides, Brief((facts,)))
        required = [requirements_listing(claim, _ROWS_IN_SUMMARY)] if claim.requirements else []
        first_table = required or [table(_ROWS_IN_BRIEF) for table in description.tables[:1]]
        brief = Brief((facts, *first_table), tuple(condition.brief for condition in description.conditions))
        listings = (facts, *required, *(table(_ROWS_IN_SUMMARY) for table in description.tables))
        return Summary(headline, listings, statement, asides, brief)

    def rows(self, claim: Claim) -> list[dict[str, Any]]:
        standing: dict[str, Any] = {"subset": claim.subset, "guaranteed": claim.guaranteed, "passed": claim.passed}
        if not claim.guaranteed:
            standing["doubts"] = wording.doubts(claim)
        required = [{"row": "requirement"} | each for each in plain(claim.requirements)]
        return [row | standing for row in (*self.own.rows(claim), *required)]

    def tables(self, claim: Claim) -> list[ValueTable]:
        if not claim.guaranteed:
            rows = tuple(Row(pair) for pair in self.own.describe(claim).observed)
            return [ValueTable(claim.statement, ("quantity", "value"), rows, mixed=True)]
        tables = [*self.own.tables(claim), *([_requirements_table(claim)] if claim.requirements else [])]
        return [
            table
            if claim.subset is None or claim.subset in table.caption
            else replace(table, caption=f"{table.caption} This is only{wording.for_subset(claim)}.")
            for table in tables
        ]

    def charts(self, claim: Claim) -> "list[Figure]":
        return list(self.iterate_charts(claim))

    def iterate_charts(self, claim: Claim) -> "Iterator[Figure]":
        """Yield the charts, each computed only when it is asked for. Under a doubt, only the first is of any use."""
        return (
            _qualify_chart(chart, claim) for chart in islice(self.own.charts(claim), None if claim.guaranteed else 1)
        )


def extend_report(own: OwnReport) -> ClaimReport:
    """Return a claim's own report with its doubts and requirements added."""
    return ClaimReport(own)


def describe(claim: Claim) -> Description:
    """Return the parts from which a claim of any kind is worded."""
    report = report_of(claim)
    assert isinstance(report, ClaimReport)
    return report.own.describe(claim)


def headline_lines(claim: Claim, description: Description) -> list[str]:
    """Return the first lines of every output: the verdict, the finding, and what they are about."""
    verdict = [wording.verdict(claim)] if claim.requirements else []
    subject, subset = capitalised(str(description.subject)), wording.for_subset(claim)
    if not claim.guaranteed:
        only = f", only{subset}" if subset else ""
        return [f"{wording.NOT_A_GUARANTEE}: {claim.doubts[0].shows}", *verdict, subject + only]
    finding = ", ".join(filter(None, (capitalised(description.finding) + subset, description.assurance)))
    return [*verdict, finding, *description.further, subject]


def facts_listing(claim: Claim, description: Description) -> Listing:
    """Return what was counted, with the terms of the limit, or under a doubt with what to do about it."""
    pairs = []
    for index, doubt in enumerate(claim.doubts):
        pairs += [*([("besides", doubt.shows)] if index else []), ("what to do", doubt.remedy)]
    pairs += [*description.observed, *(description.terms if claim.guaranteed else ())]
    return Listing((), tuple(map(Line, pairs)))


def requirements_listing(claim: Claim, most_rows: int) -> Listing:
    """Return the table of requirements, each by its worst slice. Without room for all, the missed come first."""
    shown = asked = claim.sliced_requirements
    if len(shown) > most_rows:
        shown = sorted(shown, key=lambda each: (each.worst.met, -(each.worst.missed_by or 0)))[:most_rows]
    lines = tuple(_requirement_line(each.worst, wording.sliced_outcome(each)) for each in shown)
    title = "" if len(shown) == len(asked) else "Requirements"
    if slices := asked[0].slices:
        title = f"By the worst of {numerals.plural(len(slices), 'slice')} of {slices[0].by}"
    return _make_requirements_listing(claim, lines, shorten_title(title, len(shown), len(asked), "first or worst"))


def slices_listing(claim: Claim) -> Listing:
    """Return the table of every requirement in every slice."""
    return _make_requirements_listing(
        claim, tuple(_requirement_line(each, wording.outcome(each)) for each in claim.requirements), "Every slice"
    )


def _make_requirements_listing(claim: Claim, lines: tuple[Line, ...], title: str) -> Listing:
    columns = _requirement_columns(claim)
    return Listing(columns, lines, title, tuple(range(len(columns) - 4, len(columns) - 1)))


def _requirement_columns(claim: Claim) -> tuple[str, ...]:
    return _COLUMNS if claim.requirements[0].by is None else (_COLUMNS[0], "slice", *_COLUMNS[1:])


def _name_cells(requirement: Requirement) -> tuple[str, ...]:
    """Return the first cells of a requirement's row: what it is, and its slice if there are any."""
    if requirement.by is None:
        return (requirement.what,)
    return requirement.what, "(all)" if requirement.slice is None else requirement.slice


def _requirement_line(requirement: Requirement, outcome: str) -> Line:
    numbers = wording.required(requirement), wording.limit(requirement), wording.observed(requirement)
    return Line((*_name_cells(requirement), *numbers, outcome), "plain" if requirement.met else "best")


def claim_sentences(claim: Claim, description: Description) -> list[str]:
    """Return the statement up to its conditions, opening with any subset."""
    first, *others = description.sentences
    return [capitalised(first) if claim.subset is None else f"Only{wording.for_subset(claim)}: {first}", *others]


def _statement_sentences(claim: Claim, description: Description) -> list[str]:
    if not claim.guaranteed:
        observed = "; ".join(f"{name}: {value}" for name, value in description.observed)
        subject = f"{description.subject}{wording.for_subset(claim)}"
        return [wording.doubts(claim), f"So nothing is certified for {subject}.", f"What was seen: {observed}."]
    sentences = claim_sentences(claim, description)
    if description.conditions:
        *first, last = (f"({number}) {each.full}" for number, each in enumerate(description.conditions, start=1))
        sentences.append(f"This holds provided that {'; '.join(first)}; and {last}.")
    return [*sentences, *description.closing]


def _requirements_table(claim: Claim) -> ValueTable:
    def number(each: Requirement, value: float | None, direction: Direction) -> Number | None:
        return None if value is None else Number(value, direction, "%" if each.is_rate else "")

    rows = tuple(
        Row(
            (
                *_name_cells(each),
                wording.required(each),
                number(each, each.limit, wording.outward(each)),
                number(each, each.observed, "nearest"),
                wording.sliced_outcome(sliced),
            )
        )
        for sliced in claim.sliced_requirements
        for each in [sliced.worst]
    )
    worst = "" if claim.requirements[0].by is None else " Each requirement is given by its worst slice."
    caption = f"{wording.verdict(claim)}. Each limit is one-sided, and holds on its own.{worst}"
    cited = tuple(dict.fromkeys(each.bound for each in claim.requirements if each.bound))
    return ValueTable(caption, _requirement_columns(claim), rows, cited=cited)


def _qualify_chart(chart: "Figure", claim: Claim) -> "Figure":
    """Return the chart with the claim's subset in its setting, and without limits if the claim is no guarantee."""
    from vcexplore.report.model.chart import Chart, IntervalChart

    if claim.subset is not None and isinstance(chart, Chart | IntervalChart):
        chart = replace(chart, setting=f"only {claim.subset}; {chart.setting}")
    if claim.guaranteed:
        return chart
    if isinstance(chart, IntervalChart):
        points = tuple(replace(each, low=None, high=None) for each in chart.intervals)
        chart = replace(chart, intervals=points, interval_label="", borders=(0.0,))
    elif isinstance(chart, Chart):
        chart = replace(chart, series=tuple(each for each in chart.series if each.meaning == "measured"))
    return replace(chart, title="What was seen, which is not a guarantee")
