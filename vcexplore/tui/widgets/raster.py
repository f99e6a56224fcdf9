"""A grid of characters to draw on, where each character holds two by four Braille dots.

It works on whole arrays. textual-plot, which sets one dot at a time, took most of the time between a key and its plot.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from rich.segment import Segment
from rich.style import Style

from vcexplore.base.types import Floats

DOTS_ACROSS, DOTS_DOWN = 2, 4
_BLANK_BRAILLE = 0x2800
#: The bit of each dot in a Braille character, by its row from the top and its column.
_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], dtype=np.uint32)


class Raster:
    """A canvas whose coordinates run from 0 to 1, rightwards and upwards. What lies outside is left out.

    An ink is an index into the styles given to `rows`. A character has one ink, the last that touched it.

    >>> raster = Raster(4, 1)
    >>> raster.line([0, 1], [0, 1], ink=0)
    >>> raster.glyphs([1], [1], "x", ink=0)
    >>> raster.rows([Style()])[0][0].text
    '⣀⠤⠒x'
    """

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._dots = np.zeros((height, width), dtype=np.uint32)
        self._glyphs = np.zeros((height, width), dtype=np.uint32)
        self._inks = np.zeros((height, width), dtype=np.intp)

    def column_of(self, x: float) -> int:
        return int(self._dot_column(x)) // DOTS_ACROSS

    def row_of(self, y: float) -> int:
        return int(self._dot_row(y)) // DOTS_DOWN

    def dots(self, x: ArrayLike, y: ArrayLike, ink: int) -> None:
        self._set_dots(self._dot_column(x), self._dot_row(y), ink)

    def line(self, x: ArrayLike, y: ArrayLike, ink: int) -> None:
        """Draw a line through the points in order. NaN breaks it."""
        x, y = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
        self.dots(x, y, ink)
        self.strokes(x[:-1], y[:-1], x[1:], y[1:], ink)

    def strokes(self, from_x: ArrayLike, from_y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike, ink: int) -> None:
        """Draw a straight stroke between each pair of ends."""
        ends = np.stack(
            np.broadcast_arrays(
                self._dot_column(from_x), self._dot_row(from_y), self._dot_column(to_x), self._dot_row(to_y)
            )
        ).reshape(4, -1)
        left, top, right, bottom = ends[:, np.isfinite(ends).all(axis=0)]
        most = 4 * max(DOTS_ACROSS * self.width, DOTS_DOWN * self.height)  # an end may lie far outside
        counts = np.minimum(np.maximum(abs(right - left), abs(bottom - top)), most).astype(np.intp) + 1
        stroke = np.repeat(np.arange(counts.size), counts)
        along = (np.arange(stroke.size) - (np.cumsum(counts) - counts)[stroke]) / np.maximum(counts - 1, 1)[stroke]
        across, down = left[stroke] + along * (right - left)[stroke], top[stroke] + along * (bottom - top)[stroke]
        self._set_dots(np.rint(across), np.rint(down), ink)

    def bars(self, x: ArrayLike, width: float, base: ArrayLike, top: ArrayLike, ink: int) -> None:
        """Draw upright bars, centred on x. Narrow ones touch, since uneven gaps would look like structure."""
        dots = width * (DOTS_ACROSS * self.width - 1)
        dots -= 1.5 if dots >= 6 else 0
        offsets = np.linspace(-0.499, 0.499, int(dots) + 2)[:, None] * dots / (DOTS_ACROSS * self.width - 1)
        across = np.asarray(x) + offsets
        self.strokes(across, base, across, top, ink)

    def glyphs(self, x: ArrayLike, y: ArrayLike, glyph: str, ink: int) -> None:
        """Draw a character of ordinary width at each point, over any dots."""
        across, down = self._clip(self._dot_column(x), self._dot_row(y))
        cells = down // DOTS_DOWN, across // DOTS_ACROSS
        self._glyphs[cells], self._inks[cells] = ord(glyph), ink

    def write(self, text: str, column: int, row: int, ink: int) -> bool:
        """Write characters of ordinary width if their cells are blank, and return whether they were."""
        if not (0 <= row < self.height and 0 <= column <= self.width - len(text)):
            return False
        cells = row, slice(column, column + len(text))
        if self._dots[cells].any() or self._glyphs[row, max(0, column - 1) : column + len(text) + 1].any():
            return False
        self._glyphs[cells], self._inks[cells] = list(map(ord, text)), ink
        return True

    def upright(self, x: float, glyph: str, ink: int) -> None:
        """Draw a vertical line behind what has been drawn so far."""
        if 0 <= x <= 1:
            column = self.column_of(x)
            free = (self._dots[:, column] | self._glyphs[:, column]) == 0
            self._glyphs[free, column], self._inks[free, column] = ord(glyph), ink

    def rows(self, styles: Sequence[Style]) -> list[list[Segment]]:
        """Return the drawing as rows of styled text."""
        codes = np.where(self._glyphs, self._glyphs, np.where(self._dots, self._dots + _BLANK_BRAILLE, ord(" ")))
        # A blank takes the ink on its left, which makes fewer and longer segments.
        inked = np.maximum.accumulate(np.where(codes != ord(" "), np.arange(self.width), 0), axis=1)
        rows = []
        for line, inks in zip(codes.astype("<u4"), np.take_along_axis(self._inks, inked, axis=1), strict=True):
            text = line.tobytes().decode("utf-32-le")
            starts = [0, *(np.flatnonzero(inks[1:] != inks[:-1]) + 1).tolist()]
            runs = zip(starts, [*starts[1:], self.width], strict=True)
            rows.append([Segment(text[start:end], styles[inks[start]]) for start, end in runs])
        return rows

    def _dot_column(self, x: ArrayLike) -> Floats:
        return np.rint(np.asarray(x, dtype=np.float64) * (DOTS_ACROSS * self.width - 1))

    def _dot_row(self, y: ArrayLike) -> Floats:
        return np.rint((1 - np.asarray(y, dtype=np.float64)) * (DOTS_DOWN * self.height - 1))

    def _clip(self, across: Floats, down: Floats) -> tuple[np.ndarray, np.ndarray]:
        """Return the columns and rows of the dots that lie on the canvas."""
        across, down = np.broadcast_arrays(across, down)
        keep = (across >= 0) & (across < DOTS_ACROSS * self.width) & (down >= 0) & (down < DOTS_DOWN * self.height)
        return across[keep].astype(np.intp), down[keep].astype(np.intp)

    def _set_dots(self, across: Floats, down: Floats, ink: int) -> None:
        columns, rows = self._clip(across, down)
        cells = rows // DOTS_DOWN, columns // DOTS_ACROSS
        np.bitwise_or.at(self._dots, cells, _BITS[rows % DOTS_DOWN, columns % DOTS_ACROSS])
        self._inks[cells] = ink
