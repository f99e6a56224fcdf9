"""The report of `handout`."""

from typing import Any, NoReturn

from vcexplore.base.errors import InputError
from vcexplore.features.learn.handout.query import HandoutResult
from vcexplore.report.model.numerals import plural
from vcexplore.report.model.summary import Summary


def text(result: HandoutResult) -> str:
    return result.text


def summary(result: HandoutResult) -> Summary:
    size = f"{result.title}: {plural(result.steps, 'step')} and {plural(len(result.figures), 'figure')}"
    return Summary(size, (), f"{size}. The attribute text has the sheet.")


def rows(result: HandoutResult) -> list[dict[str, Any]]:
    return [{"lesson": result.lesson, "figure": figure} for figure in result.figures]


def charts(result: HandoutResult) -> NoReturn:
    raise InputError("a handout's figures are the files that its attribute figures lists")
