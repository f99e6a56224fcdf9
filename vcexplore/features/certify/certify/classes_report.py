"""Each class's recall and precision, as a table, as rows and as a chart."""

from collections.abc import Sequence
from typing import Any

from vcexplore.features.certify.certify.records import ClassLimits
from vcexplore.features.certify.certify.statement import between, seen
from vcexplore.features.certify.claim.description import Table, shorten_title
from vcexplore.report.model.chart import Figure, Interval, IntervalChart
from vcexplore.report.model.summary import Line, Listing
from vcexplore.report.model.table import Row, ValueTable, outwards, share
from vcexplore.shared.result import plain, split_intervals

_COLUMNS = ("class", "cases", "recall", "true recall", "precision", "true precision")
_MOST_CHARTED = 12


def classes_tables(classes: Sequence[ClassLimits], title: str) -> list[Table]:
    """Return the table of the classes, if they are known."""

    def cells(observed: float | None, ends: tuple[float, float]) -> tuple[str, str]:
        return ("–", "never predicted") if observed is None else (seen(observed), between(ends))

    def line(each: ClassLimits) -> Line:
        recall, precision = cells(each.observed_recall, each.recall), cells(each.observed_precision, each.precision)
        return Line((each.label, f"{each.cases:,}", *recall, *precision))

    def table(most_rows: int) -> Listing:
        shown = shorten_title(title, most_rows, len(classes), "of lowest recall")
        lines = tuple(map(line, _select_classes(classes, most_rows)))
        return Listing(_COLUMNS, lines, f"{shown}; each interval holds on its own", (1, 2, 3, 4, 5))

    return [table] if classes else []


def _select_classes(classes: Sequence[ClassLimits], most: int) -> Sequence[ClassLimits]:
    """Return all the classes in their order, or those of the lowest recall if there are too many."""
    return classes if len(classes) <= most else sorted(classes, key=lambda each: each.observed_recall or 0)[:most]


def class_rows(classes: Sequence[ClassLimits]) -> list[dict[str, Any]]:
    """Return a row of CSV for each class."""
    return [{"class": row.pop("label")} | split_intervals(row) for row in plain(classes)]


def classes_values(classes: Sequence[ClassLimits], caption: str) -> ValueTable:
    """Return the table of the classes for LaTeX."""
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
        for each in classes
    )
    return ValueTable(caption, _COLUMNS, rows)


def classes_charts(classes: Sequence[ClassLimits], title: str, setting: str) -> list[Figure]:
    """Return the chart of each class's intervals, if the classes are known."""
    intervals = []
    for each in _select_classes(classes, _MOST_CHARTED):
        intervals += [
            Interval(f"{each.label}: recall", *each.recall, each.observed_recall, meaning="classical"),
            Interval(f"{each.label}: precision", *each.precision, each.observed_precision, meaning="classical"),
        ]
    chart = IntervalChart(
        shorten_title(title, _MOST_CHARTED, len(classes), "of lowest recall"),
        "recall or precision",
        tuple(intervals),
        interval_label="true, each on its own",
        value_label="held out",
        percent=True,
        setting=setting,
    )
    return [chart] if classes else []
