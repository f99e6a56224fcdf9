"""A chart as data, for the terminal and for matplotlib alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vcexplore.core.types import Floats

Values = Sequence[float] | Floats


@dataclass(frozen=True)
class Series:
    label: str
    x: Values
    #: NaN leaves a point out.
    y: Values
    kind: Literal["line", "points", "bars"] = "line"
    #: Half the length of each point's error bar.
    errors: Values | None = None


@dataclass(frozen=True)
class Chart:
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

    @property
    def capped(self) -> Floats:
        return self.values if self.ceiling is None else np.minimum(self.values, self.ceiling)


Figure = Chart | HeatMap
