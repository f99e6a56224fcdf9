"""A slice of a table as a page of a book: cells that line up, and one cell read out in words."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from vcexplore.core.bounds import BOUNDS, TARGETS
from vcexplore.core.exact.epsilon import nearest_count
from vcexplore.features.exact.epsilon.report import CLAIMS
from vcexplore.features.tables.info.report import some_of
from vcexplore.features.tables.surface.query import SurfaceResult
from vcexplore.features.tables.surface.report import SYMBOLS, tick, where
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Line, Listing
from vcexplore.shared.result import plain
from vcexplore.store.tables.grid import Grid

_FEWEST_DECIMALS, _MOST_DECIMALS = 3, 6


def title(result: SurfaceResult) -> str:
    return "ε" if result.show == "epsilon" else "ratio" if result.over else "limit"


def heading(value: Any) -> str:
    """Short, but never rounded: a fine grid's values must stay apart."""
    return tick(value) if isinstance(value, int) else numerals.given(value)


def cell_writer(result: SurfaceResult) -> tuple[Callable[[float | None], tuple[str, bool]], int]:
    """What gives a value's text and whether it says anything, and the widest such text. All have the same decimals."""
    values = np.array(result.values, dtype=np.float64)
    known = values[~np.isnan(values)]
    typical = float(np.median(abs(known[known != 0]))) if known.any() else 1.0
    decimals = min(_MOST_DECIMALS, max(_FEWEST_DECIMALS, 2 - math.floor(math.log10(typical))))

    def write(value: float | None) -> tuple[str, bool]:
        if value is None:
            return "–", False
        exact = Decimal(str(value))
        if result.show == "epsilon":
            return numerals.fixed(exact, decimals, "up"), True
        if result.over:
            return numerals.fixed(exact, 2), True
        return ("≥100%", False) if value >= 1 else (f"{numerals.fixed(100 * exact, 2, 'up')}%", True)

    extremes = [float(pick(part)) for part in (known, known[known < 1]) if part.size for pick in (np.min, np.max)]
    return write, max(len(write(value)[0]) for value in (None, *extremes))


def reading(result: SurfaceResult, column: int, row: int) -> tuple[str, str, str]:
    """A cell's value, its place and its meaning. The place has no blanks at which a line could part name and value."""
    cell, value = result.cell(column, row), result.values[row][column]
    if result.show == "epsilon" and value is not None:
        return _of_epsilon(cell, value)
    place = where({axis: cell[axis] for axis in ("train_size", "vc_dim", "train_error_rate", "delta")}, "=")
    if value is None:
        return "No value", place, f"{'One of the two bounds' if result.over else result.show} does not apply here."
    if result.over:
        meaning = f"The limit by {_marked(result.show)} ÷ that by {_marked(result.over)}."
        targets = [TARGETS[result.bounds[name]["target"]].name for name in (result.show, result.over)]
        return f"{numerals.number(value)}×", place, meaning + (" ({} ÷ {})".format(*targets) if result.notes else "")
    target = TARGETS[result.bounds[result.show]["target"]]
    name, sizes = target.name[0].upper() + target.name[1:], ", n=l" if target.needs_test_set else ""
    if value >= 1:
        return "Vacuous", place + sizes, f"The limit by {_marked(result.show)} is 100% or more, so it says nothing."
    scope = f"any learner of VC dimension at most {cell['vc_dim']:,}" if cell["vc_dim"] else "one fixed classifier"
    return f"{name} ≤ {numerals.percent(value, 'up')}", place + sizes, f"By {_marked(result.show)}, for {scope}."


def _listing(title: str, axes: Mapping[str, tuple[Any, ...]]) -> Listing:
    lines = (Line((SYMBOLS[axis], f"{len(values):,}", some_of(plain(values)))) for axis, values in axes.items())
    return Listing(("axis", "count", "values"), tuple(lines), title, (1,))


def grid_listings(grid: Grid) -> tuple[Listing, ...]:
    sections = {"The gap ε": grid.epsilon, "The bounds": grid.surfaces}
    return tuple(_listing(title, axes) for title, axes in sections.items() if axes)


def _of_epsilon(cell: dict[str, Any], value: float) -> tuple[str, str, str]:
    epsilon, pool_size = numerals.number(value, 6, "up"), cell["pool_size"]
    train_size = nearest_count(Decimal(str(cell["train_share"])), pool_size)
    place = where({"mu": cell["mu"], "train_size": train_size, "pool_size": pool_size, "eta": cell["eta"]}, "=")
    share = numerals.confidence(cell["eta"])
    meaning = f"For one fixed classifier, {CLAIMS[cell['side']]} ε on at least {share} of all splits."
    return f"ε = {epsilon}", place, meaning


def _marked(bound_id: str) -> str:
    warnings = BOUNDS[bound_id].description.warnings
    return f"{bound_id} ({'; '.join(warnings)})" if warnings else bound_id
