"""The cells of the pane Look up as text: formatted so that they line up, and one of them described in words."""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from vcexplore.core.bounds import BOUNDS, TARGETS
from vcexplore.features.exact.epsilon.report import CLAIMS
from vcexplore.features.tables.axes import SYMBOLS
from vcexplore.features.tables.surface.query import SurfaceResult
from vcexplore.features.tables.surface.report import format_tick
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.shared.command import capitalised
from vcexplore.store.tables.grid import split_sizes
from vcexplore.tui.widgets.answer import BigAnswer

_FEWEST_DECIMALS, _MOST_DECIMALS = 3, 6


def format_heading(value: Any) -> str:
    """Format an axis's value briefly but without rounding, so that a fine grid's values stay distinct."""
    return format_tick(value) if isinstance(value, int) else numerals.given(value)


def cell_formatter(result: SurfaceResult) -> tuple[Callable[[float | None], tuple[str, bool]], int]:
    """Return a function that formats the result's values to the same decimals, and the width of its longest text.

    The function returns a value's text, and False with it if the value is missing or vacuous.
    """
    values = np.array(result.values, dtype=np.float64)
    known = values[~np.isnan(values)]
    typical = float(np.median(abs(known[known != 0]))) if known.any() else 1.0
    decimals = min(_MOST_DECIMALS, max(_FEWEST_DECIMALS, 2 - math.floor(math.log10(typical))))

    @cache
    def format_cell(value: float | None) -> tuple[str, bool]:
        if value is None:
            return "–", False
        exact = Decimal(str(value))
        if result.show == "epsilon":
            return numerals.fixed(exact, decimals, "up"), True
        if result.over:
            return numerals.fixed(exact, 2), True
        return ("≥100%", False) if value >= 1 else (f"{numerals.fixed(100 * exact, 2, 'up')}%", True)

    extremes = [float(pick(part)) for part in (known, known[known < 1]) if part.size for pick in (np.min, np.max)]
    return format_cell, max(len(format_cell(value)[0]) for value in (None, *extremes))


def split_at(cell: dict[str, Any]) -> tuple[int, int]:
    """Return the pool size and the training size at a cell of ε."""
    size_axis = "pool_size" if "pool_size" in cell else "train_size"
    return split_sizes(size_axis, cell[size_axis], Decimal(str(cell["train_share"])))


def describe_cell(result: SurfaceResult, column: int, row: int, text: str) -> tuple[BigAnswer, str]:
    """Return a cell as the page's big answer, and a sentence on what it holds for. `text` is the cell as printed."""
    cell, value = result.cell(column, row), result.values[row][column]
    if result.show == "epsilon" and value is not None:
        pool, train = split_at(cell)
        details = (_locate(mu=cell["mu"], train_size=train, pool_size=pool), _state_confidence(cell["eta"]))
        answer = BigAnswer(text, f"Gap ε = {numerals.number(value, 6, 'up')}", details, "transductive")
        return answer, f"For one fixed classifier, {CLAIMS[cell['side']]} ε."
    where = _locate(train_size=cell["train_size"], vc_dim=cell["vc_dim"], train_error_rate=cell["train_error_rate"])
    if value is None:
        subject = "One of the two bounds" if result.over else _name_bound(result.show)
        return BigAnswer("-", "No value", (where,)), f"{subject} does not apply here."
    target, details = TARGETS[result.bounds[result.show]["target"]], (where, _state_confidence(cell["delta"]))
    if result.over:
        sentence = f"{_name_bound(result.show)} ÷ {_name_bound(result.over)}"
        if result.notes:
            sentence += f": {target.name} ÷ {TARGETS[result.bounds[result.over]['target']].name}"
        return BigAnswer(f"{text}×", f"Ratio of limits {numerals.number(value)}×", details), f"{sentence}."
    if value >= 1:
        sentence = f"The limit by {_name_bound(result.show)} says nothing here."
        return BigAnswer("100%", "Vacuous: 100% or more", details, "reference"), sentence
    scope = f"any learner of VC dimension at most {cell['vc_dim']:,}" if cell["vc_dim"] else "one fixed classifier"
    sizes = ", on l test points" if target.needs_test_set else ""
    claim = f"{capitalised(target.name)} ≤ {numerals.percent(value, 'up')}"
    answer = BigAnswer(text, claim, details, meaning_of_bound(result.show))
    return answer, f"By {_name_bound(result.show)}, for {scope}{sizes}."


def _locate(**values: Any) -> str:
    """Return axes' values as in "l=2k, h=10", with no blank at which a line could part a name from its value."""
    return ", ".join(f"{SYMBOLS[axis]}={format_heading(value)}" for axis, value in values.items())


def _state_confidence(level: float | str) -> str:
    return f"with confidence {numerals.confidence(level)}"


def _name_bound(bound_id: str) -> str:
    """Return a bound's name in words, followed by its id, if that differs, and its warnings."""
    bound = BOUNDS[bound_id]
    asides = [bound_id] * (bound_id != bound.name.lower()) + list(bound.description.warnings)
    return f"{bound.name} ({'; '.join(asides)})" if asides else bound.name
