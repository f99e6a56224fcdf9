"""A chart as data, for the terminal and for matplotlib alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.bounds import BOUNDS
from vcexplore.core.bounds.setting import TARGETS
from vcexplore.report.model import numerals
from vcexplore.report.model.palette import Meaning
from vcexplore.report.model.pictures import Picture

Values = Sequence[float] | Floats


@dataclass(frozen=True)
class Series:
    """One line, set of points or set of bars in a chart."""

    label: str
    x: Values
    #: NaN leaves a point out.
    y: Values
    kind: Literal["line", "points", "bars"] = "line"
    #: Half the length of each point's error bar.
    errors: Values | None = None
    #: The id of the bound that it shows. A figure then gives it that bound's name, colour and dashes.
    bound: str | None = None
    #: What the reader should look at: their own setting, the pick, or the answer's curve. It is drawn on top.
    chosen: bool = False
    #: What it stands for, which decides its colour. A bound needs none. Points are measured, or yours if chosen.
    meaning: Meaning | None = None
    #: Follows its name in a figure's legend, such as what a bound's curve limits.
    remark: str = ""

    @property
    def stands_for(self) -> Meaning | None:
        """Its meaning, whether given or implied."""
        if self.meaning is None and self.bound is not None:
            return meaning_of_bound(self.bound)
        if self.meaning is None and self.kind == "points":
            return "yours" if self.chosen else "measured"
        return self.meaning


def meaning_of_bound(bound_id: str) -> Meaning | None:
    """Return the meaning in whose colour a bound is drawn, or None if it is not loaded."""
    if bound_id not in BOUNDS:
        return None
    if not BOUNDS[bound_id].built_in:
        return "yours"
    return TARGETS[BOUNDS[bound_id].target].approach


@dataclass(frozen=True)
class Chart:
    """Lines, points and bars on a pair of axes."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False
    #: Values above it are off the chart.
    ceiling: float | None = None
    #: Where vertical lines cross the x axis.
    borders: tuple[float, ...] = ()
    #: Names that stand for the positions 0, 1, 2, … of the x axis.
    categories: tuple[str, ...] = ()
    #: What is held fixed, such as "h = 10, δ = 0.05".
    setting: str = ""
    #: The heights, or the x values, are shares of 1, to be shown as percentages.
    percent: bool = False
    percent_x: bool = False
    #: In a figure, each line is solid and carries its name, in place of a legend. That suits a few lines far apart.
    names_on_lines: bool = False


@dataclass(frozen=True)
class Interval:
    """One row of an `IntervalChart`."""

    label: str
    #: Without both ends, only the value is drawn.
    low: float | None = None
    high: float | None = None
    #: A point to mark, such as the error that was observed.
    value: float | None = None
    #: The recommended answer is drawn heavier, and what is no guarantee is dashed.
    style: Literal["plain", "best", "approximate"] = "plain"
    #: What it stands for, which decides its colour.
    meaning: Meaning | None = None
    #: In a chart of bars, the words at its end, if not its number.
    text: str = ""

    def end_text(self, percent: bool) -> str:
        """Return the words at the end of its bar. A number is rounded up, as befits a limit."""
        if self.text or self.high is None:
            return self.text
        return numerals.percent(self.high, "up", 3) if percent else numerals.number(self.high, 4, "up")


@dataclass(frozen=True)
class IntervalChart:
    """Labelled intervals or horizontal bars on one axis, a row each, from the top down."""

    title: str
    x_label: str
    intervals: tuple[Interval, ...]
    #: The legend's words for the strokes and for the points. One that is empty has no entry.
    interval_label: str = ""
    value_label: str = ""
    #: The numbers are shares of 1, to be shown as percentages.
    percent: bool = False
    log_x: bool = False
    #: Where vertical lines cross the axis, such as a difference of 0.
    borders: tuple[float, ...] = ()
    setting: str = ""
    #: Each row is a solid bar from 0 to its `high`, with its number at its end.
    bars: bool = False


@dataclass(frozen=True)
class HeatMap:
    title: str
    x_label: str
    y_label: str
    x_ticks: tuple[str, ...]
    y_ticks: tuple[str, ...]
    #: values[y][x], with NaN where there is none.
    values: Floats
    #: Colours follow the logarithm of the value.
    logarithmic: bool
    #: Values from here up are vacuous, and share the last colour.
    ceiling: float | None = None
    setting: str = ""
    #: The values are shares of 1, to be shown as percentages.
    percent: bool = False

    @property
    def capped(self) -> Floats:
        """The values, clipped at the ceiling."""
        return self.values if self.ceiling is None else np.minimum(self.values, self.ceiling)


Figure = Chart | IntervalChart | HeatMap | Picture
