"""Every labeling of a few points as a small picture, with whether the class reaches it."""

import math
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.core.capacity.shattering import Point
from vcexplore.features.learn.shatter.pane_plane_cells import NEGATIVE, POSITIVE
from vcexplore.report.model.pictures import POSITIVE_MEANING, RULED_OUT_MEANING, Gallery
from vcexplore.report.model.plane import PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.tui.widgets.inks import ink_of

REACHED, MISSED, CURRENT = "✓", "✗", "◆"


class _Tile(NamedTuple):
    """The layout of one labeling. A column parts it from the next, and the row below it holds its verdict."""

    width: int
    height: int
    #: The column and the row of each point.
    cells: tuple[Point, ...]

    def per_row(self, width: int) -> int:
        return max(1, (width + 1) // (self.width + 1))

    def rows_needed(self, width: int) -> int:
        return math.ceil((1 << len(self.cells)) / self.per_row(width)) * (self.height + 1)


class GalleryView(ScrollView, can_focus=True):
    """A grid of labelings, which scrolls under a fixed row that holds the legend."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "GalleryView { height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1; }"

    class Picked(Message):
        def __init__(self, labeling: int) -> None:
            super().__init__()
            self.labeling = labeling

    def __init__(self) -> None:
        super().__init__(id="gallery")
        self.picture: Gallery | None = None

    def show(self, picture: Gallery | None) -> None:
        stepped = picture and self.picture and picture.points == self.picture.points
        self.picture = picture if picture and picture.points else None
        self.on_resize()
        if self.picture and stepped and self._width > 0:
            step = self._tile.height + 1
            row, in_sight = self.picture.current // self._tile.per_row(self._width), self._rows_in_sight
            first = min(row, max(round(self.scroll_y / step), row - in_sight + 1))
            self.scroll_to(y=first * step, animate=False)

    def on_resize(self) -> None:
        rows = self._tile.rows_needed(self._width) if self.picture and self._width > 0 else 0
        if rows >= self.outer_size.height and self.picture:
            # The last screenful then starts with a whole picture, and not with the verdicts of the row above.
            rows += (self.outer_size.height - 1) % (self._tile.height + 1)
        self.virtual_size = Size(max(0, self._width), 1 + rows)
        self.refresh()

    def on_show(self) -> None:
        self.on_resize()

    def on_click(self, event: events.Click) -> None:
        if self.picture is not None and event.y > 0:
            tile = self._tile
            column, row = event.x // (tile.width + 1), (event.y - 1 + self.scroll_offset.y) // (tile.height + 1)
            if column < len(labelings := self._in_row(row)):
                self.post_message(self.Picked(labelings[column]))

    @property
    def _width(self) -> int:
        return self.outer_size.width - 1  # the scroll bar's column

    @property
    def _tile(self) -> _Tile:
        assert self.picture is not None
        return _tile_for(self.picture.points, self._width, self.outer_size.height - 1)

    @property
    def _rows_in_sight(self) -> int:
        return max(1, (self.outer_size.height - 1) // (self._tile.height + 1))

    def _in_row(self, row: int) -> range:
        """Return the labelings in that row of tiles."""
        across = self._tile.per_row(self._width)
        return range(2 ** len(self._tile.cells))[row * across : (row + 1) * across]

    def render_line(self, y: int) -> Strip:
        plain = self.rich_style
        if self.picture is None:
            segments = [Segment("" if y else "Place some points in the plane.", plain)]
        elif y == 0:
            reached, missed = len(self.picture.reached), 2 ** len(self.picture.points) - len(self.picture.reached)
            segments = [
                Segment(f"{REACHED} {reached:,} reached  ", plain),
                Segment(f"{MISSED} {missed:,} not", plain + ink_of(self, RULED_OUT_MEANING)),
                Segment(f"  {CURRENT} yours{'  ↓ more' * bool(self.max_scroll_y)}", plain),
            ]
        else:
            segments = self._tiles(self.picture, *divmod(y - 1 + self.scroll_offset.y, self._tile.height + 1))
        return Strip(segments).adjust_cell_length(self.size.width, plain)

    def _tiles(self, picture: Gallery, row: int, line: int) -> list[Segment]:
        """Return one line of text through a row of tiles."""
        tile, plain, bold, segments = self._tile, self.rich_style, Style(bold=True), []
        # By whether the labeling is reached, and by whether the point is positive.
        verdicts = {True: ink_of(self, "reference"), False: ink_of(self, RULED_OUT_MEANING) + bold}
        tints = {True: ink_of(self, "reference", 0.16), False: ink_of(self, RULED_OUT_MEANING, 0.25)}
        marks = {True: (POSITIVE, ink_of(self, POSITIVE_MEANING) + bold), False: (NEGATIVE, Style(color=plain.color))}
        indices = {column: index for index, (column, its_line) in enumerate(tile.cells) if its_line == line}
        for labeling in self._in_row(row):
            reached = labeling in picture.reached
            if line == tile.height:
                verdict = (REACHED if reached else MISSED) + CURRENT * (labeling == picture.current)
                style = plain + verdicts[reached]
                segments.append(Segment(verdict.center(tile.width).ljust(tile.width + 1), style))
                continue
            paper = Style(bgcolor=tints[reached].color)
            for column in range(tile.width):
                if column not in indices:
                    segments.append(Segment(" ", paper))
                    continue
                glyph, ink = marks[bool(labeling >> indices[column] & 1)]
                segments.append(Segment(glyph, paper + ink))
            segments.append(Segment(" ", plain))
        return segments


@lru_cache(maxsize=8)
def _tile_for(points: tuple[Point, ...], width: int, height: int) -> _Tile:
    """Return the largest tile that shows all the labelings at once, or else the smallest that keeps the points apart.

    Scaling an axis changes no labeling that a class can reach, so a tile need not keep the points' proportions.
    """
    tiles = [
        _Tile(columns, rows, cells)
        for rows in range(min(3, len({y for _, y in points})), PLANE_HEIGHT + 2)
        for columns in range(rows + 1, min(3 * rows + 2, PLANE_WIDTH + 1) + 1)
        if len(set(cells := _scale_to_tile(points, columns, rows))) == len(points)
    ]
    if fitting := [tile for tile in tiles if tile.width <= width and tile.rows_needed(width) <= height]:
        return max(fitting, key=lambda tile: tile.width * tile.height)
    roomy = (tile for tile in tiles if tile.width > tile.height + 1)
    return min(roomy, key=lambda tile: (tile.width + 1) * (tile.height + 1))


def _scale_to_tile(points: tuple[Point, ...], columns: int, rows: int) -> tuple[Point, ...]:
    """Return the points as (column, row), stretched to fill a tile."""

    def spread(values: list[int], room: int) -> list[int]:
        low, extent = min(values), max(values) - min(values)
        return [round((value - low) / extent * (room - 1)) if extent else room // 2 for value in values]

    return tuple(zip(spread([x for x, _ in points], columns), spread([-y for _, y in points], rows), strict=True))
