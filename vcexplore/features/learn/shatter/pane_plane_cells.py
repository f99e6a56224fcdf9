"""A picture of the plane as characters."""

import math
from typing import Literal, NamedTuple

import numpy as np
from rich.style import Style

from vcexplore.base.types import Floats
from vcexplore.core.capacity.shattering import Point, Side
from vcexplore.report.model.pictures import PlanePicture, Ring
from vcexplore.report.model.plane import PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.tui.widgets.raster import DOTS_ACROSS, DOTS_DOWN, Raster

POSITIVE, NEGATIVE, SHADE, BAND = "+", "−", "░", "▒"
#: What a character can belong to. Each has a style.
Part = Literal["grid", "hint", "cursor", "shade", "band", "ring", "positive", "negative", "flag", "circle"]

_LEAST_SIDE = 2
_ROWS_FOR_WORDS = 3


class Cell(NamedTuple):
    glyph: str
    part: Part


class Grid(NamedTuple):
    """Where the plane's positions lie among the characters. Two columns for each row make a circle round."""

    #: The columns and rows from one position to the next. Whole numbers keep straight lines straight.
    columns: int
    rows: int
    #: The rows above the top position and below the bottom one, for a circle to reach into.
    rim: int
    #: The columns on either side of the positions, which centre them.
    side: int

    @classmethod
    def within(cls, width: int, height: int) -> "Grid":
        """Return the largest grid that fits in so many characters."""
        across, spare = (width - 2 * _LEAST_SIDE) // PLANE_WIDTH, height - _ROWS_FOR_WORDS - 1
        # A larger plane comes before the hints on its keys, but not before its legend.
        rows = max(1, min(across // 2, (height - 2) // PLANE_HEIGHT))
        columns, rim = max(1, min(across, 2 * rows)), max(0, min(2 * rows, (spare - rows * PLANE_HEIGHT) // 2))
        return cls(columns, rows, rim, max(_LEAST_SIDE, (width - 1 - PLANE_WIDTH * columns) // 2))

    @property
    def is_squeezed(self) -> bool:
        return self.columns < 2 * self.rows

    @property
    def size(self) -> tuple[int, int]:
        return PLANE_WIDTH * self.columns + 1 + 2 * self.side, PLANE_HEIGHT * self.rows + 1 + 2 * self.rim

    def cell_of(self, position: Point) -> tuple[int, int]:
        return self.side + position[0] * self.columns, self.rim + (PLANE_HEIGHT - position[1]) * self.rows

    def position_at(self, column: int, row: int) -> Point:
        """Return the position nearest to a character, which may lie outside the plane."""
        across = (column - self.side + self.columns // 2) // self.columns
        return across, PLANE_HEIGHT - (row - self.rim + (self.rows - 1) // 2) // self.rows


def draw_cells(picture: PlanePicture, grid: Grid, cursor: Point | None) -> list[list[Cell]]:
    """Return the picture as rows of characters."""
    cells = _draw_background(picture, grid)
    if picture.ring is not None:
        for row, line in zip(cells, _draw_ring(picture.ring, grid), strict=True):
            row[:] = [cell if glyph == " " else Cell(glyph, "ring") for cell, glyph in zip(row, line, strict=True)]

    def enclose(position: Point, distance: int, pair: str, part: Part) -> None:
        column, row = grid.cell_of(position)
        cells[row][column - distance], cells[row][column + distance] = (Cell(glyph, part) for glyph in pair)

    for mark in picture.marks:
        if mark.flagged:
            enclose(mark[:2], 1 + mark.circled, "!!", "flag")
    for mark in picture.marks:
        if mark.circled:
            enclose(mark[:2], 1, "()", "circle")
    if cursor is not None:
        enclose(cursor, 1, "[]", "cursor")
    for mark in picture.marks:
        column, row_index = grid.cell_of(mark[:2])
        cells[row_index][column] = Cell(POSITIVE, "positive") if mark.positive else Cell(NEGATIVE, "negative")
    return cells


def legend_entries(picture: PlanePicture) -> list[str]:
    """Return what each mark in this picture means."""
    entries = (
        (f"{SHADE} positive", picture.shaded is not None),
        (f"{BAND} widest band", picture.band),
        ("⠶ circle", picture.ring),
        (f"( ) {picture.circled_label}", any(mark.circled for mark in picture.marks)),
        (f"! {picture.flagged_label}", any(mark.flagged for mark in picture.marks)),
    )
    return [entry for entry, is_there in entries if is_there]


def _draw_background(picture: PlanePicture, grid: Grid) -> list[list[Cell]]:
    """Return the grid, the shading and the band. Each character shows what holds at its middle."""
    (width, height), (left, bottom) = grid.size, grid.cell_of((0, 0))
    down, across = np.ogrid[:height, :width]
    x, y = (across - left) / grid.columns, (bottom - down) / grid.rows

    def beyond(side: Side) -> Floats:
        return np.asarray(side.a * x + side.b * y - float(side.c))

    inks = ((x % 1 == 0) & (x >= 0) & (x <= PLANE_WIDTH) & (y % 1 == 0) & (y >= 0) & (y <= PLANE_HEIGHT)).astype(int)
    if picture.shaded is not None:
        inks[np.all([np.ones_like(inks), *(beyond(side) > 0 for side in picture.shaded)], axis=0)] = 2
    if picture.band is not None:
        inks[(beyond(picture.band.low) >= 0) & (beyond(picture.band.high) <= 0)] = 3
    kinds = Cell(" ", "grid"), Cell("·", "grid"), Cell(SHADE, "shade"), Cell(BAND, "band")
    return [[kinds[ink] for ink in row] for row in inks.tolist()]


def _draw_ring(ring: Ring, grid: Grid) -> list[str]:
    (width, height), (left, bottom) = grid.size, grid.cell_of((0, 0))
    angles = np.linspace(0, 2 * math.pi, 200)
    column = left + grid.columns * (ring.x + ring.radius * np.cos(angles))
    row = bottom - grid.rows * (ring.y + ring.radius * np.sin(angles))
    across = (DOTS_ACROSS * (column + 0.5) - 0.5) / (DOTS_ACROSS * width - 1)
    down = (DOTS_DOWN * (row + 0.5) - 0.5) / (DOTS_DOWN * height - 1)
    raster = Raster(width, height)
    raster.line(across, 1 - down, ink=0)
    return ["".join(segment.text for segment in line) for line in raster.rows([Style()])]
