"""A heat map with a colour scale and a cursor. Its rows run down, like those of a table of numbers."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from vcexplore.base.types import Ints
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import HeatMap
from vcexplore.tui.widgets.axes import spread_out
from vcexplore.tui.widgets.cells import Cell, CellView

# Dark violet through teal to yellow: it rises in brightness, so it also reads in grey.
_RAMP = np.array([(60, 10, 90), (55, 85, 140), (35, 145, 140), (95, 200, 100), (250, 230, 40)])
_COLOURS = [
    "#{:02x}{:02x}{:02x}".format(*(round(np.interp(index, np.linspace(0, 1, 5), part)) for part in _RAMP.T))
    for index in np.linspace(0, 1, 48)
]
_SHADES = "·░▒▓█"
_LEFT, _BELOW = 8, 2


class HeatMapView(CellView):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"heat-map--tick"}

    def __init__(self) -> None:
        super().__init__()
        self.heat: HeatMap | None = None
        self._picture: list[Strip] = []
        self._drawn_for: object = None

    def show(self, heat: HeatMap | None) -> None:
        self.heat, self._drawn_for = heat, None
        self.shape = (len(heat.x_ticks), len(heat.y_ticks)) if heat else (0, 0)
        self.refresh()

    def cell_at(self, x: int, y: int) -> Cell | None:
        (width, height), (columns, rows) = self._area(), self.shape
        if 0 <= x - _LEFT < width and 0 <= y < height:
            return int(_cell_indices(columns, width)[x - _LEFT]), int(_cell_indices(rows, height)[y])
        return None

    def _area(self) -> tuple[int, int]:
        return max(1, self.outer_size.width - _LEFT), max(1, self.outer_size.height - _BELOW)

    def lines(self, rows: range, width: int) -> list[Strip]:
        plain, size = self.style_of(), self.outer_size
        if self.heat is None or self._area() != (width - _LEFT, size.height - _BELOW):
            return [Strip.blank(width, plain)] * len(rows)
        if self._drawn_for != (size, plain):
            self._drawn_for, self._picture = (size, plain), self._draw_picture(self.heat)
        return [self._line(self.heat, y).adjust_cell_length(width, plain) for y in rows]

    def _cursor_position(self) -> tuple[int, int]:
        if self.heat is None:
            return 0, 0
        (width, height), (rows, columns) = self._area(), self.heat.values.shape
        return _middle(self.cursor[0], columns, width), _middle(self.cursor[1], rows, height)

    def _line(self, heat: HeatMap, y: int) -> Strip:
        """Return one line of the picture, with the cursor if it lies there."""
        across, down = self._cursor_position()
        if y != down:
            return self._picture[y]
        line, index = self._picture[y], _LEFT + across
        label = Segment(_y_label(heat.y_ticks[self.cursor[1]]), self.style_of() + Style(bold=True))
        cursor = Segment("X", Style.parse("bold #000000 on #ffffff" if self.has_focus else "bold #ffffff on #000000"))
        return Strip([label, *line.crop(_LEFT, index), cursor, *line.crop(index + 1)])

    def _draw_picture(self, heat: HeatMap) -> list[Strip]:
        """Return the lines of the map, its axes and its scale, without the cursor."""
        (width, height), (rows, columns) = self._area(), heat.values.shape
        shades, low, high = _to_shades(heat)
        # Each character is two cells tall, which doubles the rows that a small screen can show.
        pixels = shades[np.ix_(_cell_indices(rows, 2 * height), _cell_indices(columns, width))].tolist()
        labels = {_middle(row, rows, height): tick for row, tick in enumerate(heat.y_ticks)}
        faint = self.style_of("heat-map--tick")
        picture = [
            Strip([Segment(_y_label(labels.get(y, "")), faint), *self._draw_shades(pixels[2 * y], pixels[2 * y + 1])])
            for y in range(height)
        ]
        names = Segment(
            f"{heat.y_label + '↓' + heat.x_label + '→':<{_LEFT}}"[:_LEFT], self.style_of() + Style(bold=True)
        )
        return [
            *picture,
            Strip([names, Segment(_draw_x_ticks(heat.x_ticks, width), faint)]),
            self._draw_scale(heat, low, high),
        ]

    def _draw_shades(self, upper: Sequence[int], lower: Sequence[int]) -> Iterator[Segment]:
        plain, coloured = self.style_of(), not self.app.no_color
        for shades, run in groupby(zip(upper, lower, strict=True)):
            glyph, style = _glyph_for(*shades, plain, coloured)
            yield Segment(glyph * len(list(run)), style)

    def _draw_scale(self, heat: HeatMap, low: float, high: float) -> Strip:
        plain = self.style_of()
        if not np.isfinite(low):
            return Strip([Segment("No cell here has a value.", plain)])
        capped = heat.ceiling is not None and high >= heat.ceiling
        least, most = (
            numerals.percent(end, digits=3) if heat.percent else numerals.number(end, 3) for end in (low, high)
        )
        first, last = f"{least:>{_LEFT - 1}} ", f" ≥{most}" if capped else f" {most}"
        if heat.logarithmic:
            last += " log scale"
        room = max(5, min(40, self.outer_size.width - len(first) - len(last)))
        shades = np.linspace(0, len(_COLOURS) - 1, room).round().astype(int).tolist()
        return Strip([Segment(first, plain), *self._draw_shades(shades, shades), Segment(last, plain)])


@cache
def _glyph_for(upper: int, lower: int, plain: Style, coloured: bool) -> tuple[str, Style]:
    """Return the character and style that show two shades, one above the other. A negative shade is a missing value."""
    shade = max(upper, lower)
    if shade < 0:
        return " ", plain
    if not coloured:
        return _SHADES[round(shade / (len(_COLOURS) - 1) * (len(_SHADES) - 1))], plain
    if min(upper, lower) < 0:
        return "▀" if upper >= 0 else "▄", plain + Style(color=_COLOURS[shade])
    return "▀", Style(color=_COLOURS[upper], bgcolor=_COLOURS[lower])


def _y_label(tick: str) -> str:
    return f"{tick[: _LEFT - 1]:>{_LEFT - 1}} "


def _to_shades(heat: HeatMap) -> tuple[Ints, float, float]:
    """Return each cell's index into the colours, or −1 for a missing value, and the two ends of the scale."""
    values = heat.capped
    known = ~np.isnan(values)
    on_scale = values[known & (values > 0)] if heat.logarithmic else values[known]
    if not on_scale.size:
        return np.full(values.shape, -1), np.nan, np.nan
    low, high = float(on_scale.min()), float(on_scale.max())
    positions = np.log(np.maximum(values, low) / low) if heat.logarithmic else values - low
    shades = np.rint(positions / (np.nanmax(positions) or 1.0) * (len(_COLOURS) - 1))
    return np.where(known, shades, -1).astype(np.int64), low, high


def _cell_indices(count: int, length: int) -> Ints:
    """Return which of `count` cells each of `length` positions shows, treating both ends alike."""
    positions = np.arange(length)
    cells = (2 * positions + 1) * count // (2 * length) if length >= count else np.linspace(0.5, count - 0.5, length)
    whole = cells.astype(np.int64)
    return np.where(2 * positions < length, whole, count - 1 - whole[::-1])


def _middle(index: int, count: int, length: int) -> int:
    """Return the position of a cell's middle, where `count` cells fill `length` positions."""
    return (2 * index + 1) * length // (2 * count)


def _draw_x_ticks(ticks: tuple[str, ...], width: int) -> str:
    """Return the line of column labels, thinned out until each has room."""
    steps = (1, 2, 5, 10, 20, 25, 50, 100)
    roomy = (step for step in steps if step * width >= (1.25 * max(map(len, ticks[::step])) + 1) * len(ticks))
    shown = range(0, len(ticks), next(roomy, len(ticks)))
    return spread_out({_middle(index, len(ticks), width): ticks[index] for index in shown}, width)
