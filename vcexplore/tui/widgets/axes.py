"""Ticks for the terminal's charts. A logarithmic axis is drawn as log10 of its values."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal

from textual_plot import AxisFormatter


def short(value: float) -> str:
    """At most about six characters.

    >>> [short(value) for value in (0.05, 2500.0, 1e6, 3e-7, -0.25)]
    ['0.05', '2.5k', '1M', '3e-7', '-0.25']
    """
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if unit <= abs(value) < 1e12:
            return f"{value / unit:.4g}{suffix}"
    if value and not 1e-3 <= abs(value) < 1e12:
        return f"{Decimal(f'{value:.2e}').normalize():e}".replace("e+", "e")
    return f"{value:.4g}"


class Ticks(AxisFormatter):
    """Round ticks, as many as `room` says will fit."""

    def __init__(self, room: Callable[[], int], logarithmic: bool = False, names: Sequence[str] = ()) -> None:
        self._room = room
        self._logarithmic = logarithmic
        self._names = names

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        most = max(2, self._room())
        if self._names:
            return [float(at) for at in range(0, len(self._names), math.ceil(len(self._names) / most))]
        if not self._logarithmic:
            return _round_ticks(min_, max_, most)
        if max_ - min_ < 0.7:
            return [math.log10(tick) for tick in _round_ticks(10**min_, 10**max_, most)]
        decades = range(math.floor(min_), math.ceil(max_) + 1)
        for digits in ((1, 2, 5), (1, 3), (1,)):
            ticks = [at for decade in decades for digit in digits if min_ <= (at := decade + math.log10(digit)) <= max_]
            if len(ticks) <= most:
                break
        return ticks[:: math.ceil(len(ticks) / most) or 1]

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        if self._names:
            return [self._names[round(tick)][:8].replace("[", "(").replace("\\", "/") for tick in ticks]
        return [short(float(f"{10**tick:.6g}") if self._logarithmic else tick) for tick in ticks]


def _round_ticks(low: float, high: float, most: int) -> list[float]:
    least_step = (high - low) / most
    decade = 10.0 ** math.floor(math.log10(least_step))
    step = next(decade * digit for digit in (1, 2, 5, 10, 20) if decade * digit >= least_step)
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
