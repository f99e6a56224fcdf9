"""The names of a table's axes, and their values as text."""

from collections.abc import Sequence
from typing import Any

from vcexplore.features.tables.surface.command import AXIS_PARAMETERS
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Line, Listing
from vcexplore.shared.result import plain
from vcexplore.store.tables.grid import Grid

#: In the order of the fields of the page Look up.
SYMBOLS = {
    "pool_size": "m",
    "train_size": "l",
    "train_share": "l/m",
    "mu": "μ",
    "eta": "η",
    "side": "side",
    "vc_dim": "h",
    "train_error_rate": "r",
    "delta": "δ",
}
_PARAMETERS = {parameter.name: parameter for parameter in AXIS_PARAMETERS}
LABELS = {axis: _PARAMETERS[axis].label for axis in SYMBOLS}


def abridge(values: Sequence[Any]) -> str:
    """Return an axis's values as text, with the middle of a long axis left out."""
    ends = values if len(values) <= 5 else [*values[:3], "…", values[-1]]
    return "  ".join(map(numerals.given, plain(ends)))


def list_axes(grid: Grid) -> tuple[Listing, ...]:
    """Return a listing for each section of a grid, with each axis's name, length and values."""
    listings = []
    for title, axes in (("the gap ε", grid.epsilon), ("the bounds", grid.surfaces)):
        lines = tuple(Line((LABELS[axis], f"{len(values):,}", abridge(values))) for axis, values in axes.items())
        listings += [Listing((title, "#", "values"), lines, "", (1,))] if axes else []
    return tuple(listings)
