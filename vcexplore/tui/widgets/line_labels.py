"""Where the names of a plot's lines go: beside their ends, or else as near to their ends as there is room."""

from collections.abc import Sequence

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.tui.widgets.raster import Raster

_POINTS_TRIED = 24


def spread_rows(wanted: Sequence[int], height: int) -> list[int]:
    """Return a row of its own for each wanted row, near it and in the same order from the top.

    >>> spread_rows([4, 0, 4, 4], 5)
    [2, 0, 3, 4]
    """
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    rows, above = [0] * len(wanted), -1
    for rank, index in enumerate(order):
        rows[index] = above = min(max(wanted[index], above + 1), height - len(wanted) + rank)
    return rows


def write_along(raster: Raster, x: Floats, y: Floats, label: str, ink: int) -> bool:
    """Write the label in blank cells that touch the line through these points, and return whether there was room."""
    steps = np.linspace(x.size - 1, 0, _POINTS_TRIED)
    for across, up in zip(*(np.interp(steps, np.arange(x.size), each) for each in (x, y)), strict=True):
        column, row = raster.column_of(across), raster.row_of(up)
        after, before = column + 1, column - len(label)
        candidates = (
            (after + 1, row),
            (before + 1, row - 1),
            (before + 1, row + 1),
            (before - 1, row),
            (column, row - 1),
        )
        if any(raster.write(label, left, top, ink) for left, top in candidates):
            return True
    return False
