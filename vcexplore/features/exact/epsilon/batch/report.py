"""The report of `epsilon --batch`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Cell, Number, Row, ValueTable

if TYPE_CHECKING:
    from vcexplore.features.exact.epsilon.batch.query import BatchResult

_MOST_SHOWN = 20
_HEADINGS = {
    "epsilon": "ε",
    "mu": "μ",
    "eta": "η",
    "pool_size": "m",
    "train_size": "l",
    "test_size": "n",
    "pool_errors": "p",
}


def summary(result: "BatchResult") -> Summary:
    return summarise_rows(result.rows)


def rows(result: "BatchResult") -> list[dict[str, Any]]:
    return list(result.rows)


def tables(result: "BatchResult") -> list[ValueTable]:
    return [tabulate_rows(result.columns, result.rows)]


def tabulate_rows(columns: Sequence[str], answers: Sequence[dict[str, Any]], setting: str = "") -> ValueTable:
    """Return many answers as a table for LaTeX, with ε rounded up."""

    def cell(name: str, value: Any) -> Cell:
        if name == "epsilon":
            return Number(value, "up", digits=4)
        return ("yes" if value else "no") if isinstance(value, bool) else value

    # Where a value was looked up is of no interest to a reader.
    shown = [name for name in columns if name != "source"]
    lines = tuple(Row(tuple(cell(name, answer[name]) for name in shown)) for answer in answers)
    caption = f"The exact ε of one fixed classifier over random splits, rounded up. {setting}".strip()
    return ValueTable(caption, tuple(_HEADINGS.get(name, name) for name in shown), lines)


def summarise_rows(answers: Sequence[dict[str, Any]]) -> Summary:
    """Return the number of answers, and a listing of the first few."""
    lines = tuple(Line(tuple(map(str, answer.values()))) for answer in answers[:_MOST_SHOWN])
    count = f"{numerals.plural(len(answers), 'value')} of ε"
    shown = f"; the first {_MOST_SHOWN} are shown" if len(answers) > _MOST_SHOWN else ""
    return Summary(count, (Listing(tuple(answers[0]), lines),) if answers else (), f"{count}{shown}.")
