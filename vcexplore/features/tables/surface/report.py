"""The report of `surface`."""

from dataclasses import replace
from typing import Any

import numpy as np

from vcexplore.core.bounds import TARGETS
from vcexplore.features.tables.surface.query import SurfaceResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, HeatMap
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, rounded
from vcexplore.report.wording.bounds import bound_name

SYMBOLS = {
    "pool_size": "m",
    "train_share": "l/m",
    "mu": "μ",
    "eta": "η",
    "side": "side",
    "train_size": "l",
    "vc_dim": "h",
    "train_error_rate": "r",
    "delta": "δ",
}
_MOST_COLUMNS, _MOST_ROWS = 7, 26


def quantity(result: SurfaceResult) -> str:
    if result.show == "epsilon":
        return "ε"
    return f"{result.show} limit" if result.over is None else f"{result.show} / {result.over}"


def value_text(result: SurfaceResult, value: float | None) -> str:
    if value is None:
        return "–"
    return numerals.number(value, 4, "up" if result.over is None else "nearest")


def where(values: dict[str, Any], equals: str = " = ") -> str:
    return ", ".join(f"{SYMBOLS[axis]}{equals}{numerals.given(value)}" for axis, value in values.items())


def summary(result: SurfaceResult) -> Summary:
    columns, upwards = _spaced(len(result.x_values), _MOST_COLUMNS), _spaced(len(result.y_values), _MOST_ROWS)
    lines = tuple(
        Line((tick(result.y_values[row]), *(value_text(result, result.values[row][at]) for at in columns)))
        for row in upwards
    )
    names = (f"{SYMBOLS[result.y]} \\ {SYMBOLS[result.x]}", *(tick(result.x_values[at]) for at in columns))
    headline = f"{quantity(result)} at {where(result.fixed)}"
    partial = len(columns) < len(result.x_values) or len(upwards) < len(result.y_values)
    sentence = f"{headline}, read from the table. {meaning(result)}"
    if partial:
        sentence += " CSV and JSON have every cell."
    return Summary(headline, (Listing(names, lines, "", tuple(range(len(names)))),), sentence, _cautions(result))


def meaning(result: SurfaceResult) -> str:
    if not result.bounds:
        return "It holds for one fixed classifier."
    scope = result.bounds[result.show]["holds_for"]
    return f"{_limits(result)}. Each limit holds with confidence 1 − δ for {scope}, and says nothing if it reaches 1."


def _limits(result: SurfaceResult) -> str:
    """Which limits are shown, with the warnings that travel with them."""
    quantities = {name: TARGETS[about["target"]] for name, about in result.bounds.items()}
    limits = (f"limit on the {quantity.name} by {bound_name(name)}" for name, quantity in quantities.items())
    sizes = "n = l, " if any(quantity.needs_test_set for quantity in quantities.values()) else ""
    return f"The {' over the '.join(limits)}; {sizes}growth bound sauer"


def _cautions(result: SurfaceResult) -> tuple[str, ...]:
    return tuple(f"{name}: {about['caveat']}." for name, about in result.bounds.items() if about["caveat"])


def rows(result: SurfaceResult) -> list[dict[str, Any]]:
    origin = "; ".join(about["origin"] for about in result.bounds.values()) or None
    caveat = " ".join(_cautions(result)) or None
    return [
        {"show": result.show, "over": result.over}
        | result.cell(column, row)
        | {"value": value, "origin": origin, "caveat": caveat}
        for row, values in enumerate(result.values)
        for column, value in enumerate(values)
    ]


def tables(result: SurfaceResult) -> list[ValueTable]:
    lines = tuple(
        Row((place, *(rounded(value, "up" if result.over is None else "nearest") for value in values)))
        for place, values in zip(result.y_values, result.values, strict=True)
    )
    columns = (SYMBOLS[result.y], *(where({result.x: place}) for place in result.x_values))
    caption = f"{quantity(result)} at {where(result.fixed)}. {meaning(result)}"
    return [ValueTable(caption, columns, lines, cited=tuple(result.bounds))]


def charts(result: SurfaceResult) -> list[Figure]:
    return [replace(heat_map(result), setting=_limits(result) if result.bounds else "One fixed classifier")]


def heat_map(result: SurfaceResult) -> HeatMap:
    values = np.array(result.values, dtype=np.float64)
    known = values[~np.isnan(values)]
    positive = known[known > 0]
    return HeatMap(
        f"{quantity(result)} at {where(result.fixed)}",
        SYMBOLS[result.x],
        SYMBOLS[result.y],
        tuple(map(tick, result.x_values)),
        tuple(map(tick, result.y_values)),
        values,
        logarithmic=bool(positive.size and known.min() >= 0 and positive.max() > 10 * positive.min()),
        ceiling=1.0 if result.show != "epsilon" and result.over is None else None,
        percent=result.show != "epsilon" and result.over is None,
    )


def tick(value: Any) -> str:
    """A short label: 500, 20k, 1M, 0.05, 1e-6."""
    for unit, suffix in ((10**6, "M"), (1000, "k")):
        if isinstance(value, int) and value and value % unit == 0:
            return f"{value // unit}{suffix}"
    return f"{value:g}".replace("e-0", "e-") if isinstance(value, float) else str(value)


def _spaced(count: int, most: int) -> list[int]:
    return sorted(set(np.linspace(0, count - 1, most).round().astype(int).tolist()))
