"""The report of `surface`."""

from dataclasses import replace
from typing import Any

import numpy as np

from vcexplore.core.bounds import TARGETS
from vcexplore.features.tables.axes import LABELS, SYMBOLS
from vcexplore.features.tables.surface.query import SurfaceResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, HeatMap
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, rounded
from vcexplore.report.wording.bounds import bound_name

_MOST_COLUMNS, _MOST_ROWS = 7, 26


def quantity(result: SurfaceResult) -> str:
    """Return the name of what the cells hold."""
    if result.show == "epsilon":
        return "ε"
    return f"{result.show} limit" if result.over is None else f"{result.show} / {result.over}"


def _format_value(result: SurfaceResult, value: float | None) -> str:
    if value is None:
        return "–"
    return numerals.number(value, 4, "up" if result.over is None else "nearest")


def _format_axes(values: dict[str, Any]) -> str:
    """Format axes' values, as in "m = 1,000, η = 0.05"."""
    return ", ".join(f"{SYMBOLS[axis]} = {numerals.given(value)}" for axis, value in values.items())


def summary(result: SurfaceResult) -> Summary:
    columns, shown_rows = (
        _spread_indices(len(result.x_values), _MOST_COLUMNS),
        _spread_indices(len(result.y_values), _MOST_ROWS),
    )
    lines = tuple(
        Line(
            (
                format_tick(result.y_values[row]),
                *(_format_value(result, result.values[row][index]) for index in columns),
            )
        )
        for row in shown_rows
    )
    names = (f"{SYMBOLS[result.y]} \\ {SYMBOLS[result.x]}", *(format_tick(result.x_values[index]) for index in columns))
    headline = f"{quantity(result)} at {_format_axes(result.fixed)}"
    partial = len(columns) < len(result.x_values) or len(shown_rows) < len(result.y_values)
    sentence = f"{headline}, read from the table. {meaning(result)}"
    if partial:
        sentence += " CSV and JSON have every cell."
    return Summary(headline, (Listing(names, lines, "", tuple(range(len(names)))),), sentence, list_cautions(result))


def meaning(result: SurfaceResult) -> str:
    """Return the sentences that say what the cells hold for."""
    if not result.bounds:
        return "It holds for one fixed classifier."
    scope = result.bounds[result.show]["holds_for"]
    promise = f"Each limit holds with confidence 1 − δ for {scope}, and says nothing if it reaches 1."
    return f"{_describe_limits(result)}. {promise}"


def _describe_limits(result: SurfaceResult) -> str:
    """Return which limits are shown, with their warnings and what they assume."""
    quantities = {name: TARGETS[about["target"]] for name, about in result.bounds.items()}
    limits = (f"limit on the {quantity.name} by {bound_name(name)}" for name, quantity in quantities.items())
    sizes = "n = l, " if any(quantity.needs_test_set for quantity in quantities.values()) else ""
    return f"The {' over the '.join(limits)}; {sizes}growth bound sauer"


def list_cautions(result: SurfaceResult) -> tuple[str, ...]:
    """Return a sentence for each bound shown that has a caveat."""
    return tuple(f"{name}: {about['caveat']}." for name, about in result.bounds.items() if about["caveat"])


def rows(result: SurfaceResult) -> list[dict[str, Any]]:
    origin = "; ".join(about["origin"] for about in result.bounds.values()) or None
    caveat = " ".join(list_cautions(result)) or None
    return [
        {"show": result.show, "over": result.over}
        | result.cell(column, row)
        | {"value": value, "origin": origin, "caveat": caveat}
        for row, values in enumerate(result.values)
        for column, value in enumerate(values)
    ]


def tables(result: SurfaceResult) -> list[ValueTable]:
    lines = tuple(
        Row((heading, *(rounded(value, "up" if result.over is None else "nearest") for value in values)))
        for heading, values in zip(result.y_values, result.values, strict=True)
    )
    columns = (SYMBOLS[result.y], *(_format_axes({result.x: heading}) for heading in result.x_values))
    caption = f"{quantity(result)} at {_format_axes(result.fixed)}. {meaning(result)}"
    return [ValueTable(caption, columns, lines, cited=tuple(result.bounds), uniform=True)]


def charts(result: SurfaceResult) -> list[Figure]:
    setting = _describe_limits(result) if result.bounds else "One fixed classifier"
    x_label, y_label = (LABELS[result.x], LABELS[result.y])
    return [replace(heat_map(result), x_label=x_label, y_label=y_label, setting=setting)]


def heat_map(result: SurfaceResult) -> HeatMap:
    """Return the cells as a heat map, on a log scale if they span more than a factor of ten."""
    values = np.array(result.values, dtype=np.float64)
    known = values[~np.isnan(values)]
    positive = known[known > 0]
    return HeatMap(
        f"{quantity(result)} at {_format_axes(result.fixed)}",
        SYMBOLS[result.x],
        SYMBOLS[result.y],
        tuple(map(format_tick, result.x_values)),
        tuple(map(format_tick, result.y_values)),
        values,
        logarithmic=bool(positive.size and known.min() >= 0 and positive.max() > 10 * positive.min()),
        ceiling=1.0 if result.show != "epsilon" and result.over is None else None,
        percent=result.show != "epsilon" and result.over is None,
    )


def format_tick(value: Any) -> str:
    """Format an axis's value as a short label: 500, 20k, 1M, 0.05, 1e-6."""
    for unit, suffix in ((10**6, "M"), (1000, "k")):
        if isinstance(value, int) and value and value % unit == 0:
            return f"{value // unit}{suffix}"
    return f"{value:g}".replace("e-0", "e-") if isinstance(value, float) else str(value)


def _spread_indices(count: int, most: int) -> list[int]:
    """Return up to `most` evenly spaced indices below `count`, with both ends among them."""
    return sorted(set(np.linspace(0, count - 1, most).round().astype(int).tolist()))
