"""The axes of the terminal's charts. A logarithmic one works in log10 of its values."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len, set_cell_size

from vcexplore.base.types import Floats
from vcexplore.report.writers.console import one_line

_NAME_WIDTH = 10
#: The data span at least this share of an axis that was widened for its ticks' sake.
_LEAST_FILLED = 0.7


def format_tick(value: float) -> str:
    """Format a number for a tick, in about six characters at most.

    >>> [format_tick(value) for value in (0.05, 2500.0, 1e6, 3e-7, -0.25)]
    ['0.05', '2.5k', '1M', '3e-7', '-0.25']
    """
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if unit <= abs(value) < 1e12:
            return f"{value / unit:.4g}{suffix}"
    if value and not 1e-3 <= abs(value) < 1e12:
        return f"{Decimal(f'{value:.2e}').normalize():e}".replace("e+", "e")
    return f"{value:.4g}"


class Axis(NamedTuple):
    """The range and the scale of an axis."""

    low: float
    high: float
    logarithmic: bool = False
    #: Names that stand for the positions 0, 1, 2, …
    names: Sequence[str] = ()
    percent: bool = False

    @classmethod
    def around(
        cls,
        values: Floats,
        logarithmic: bool = False,
        names: Sequence[str] = (),
        percent: bool = False,
        padding: float = 0.02,
    ) -> "Axis":
        """Return an axis that spans the values, with some padding at each end except an end at 0."""
        low, high = float(values.min()), float(values.max())
        size = max(abs(low), abs(high))
        if high - low <= max(1e-9 * size, 1e-200):
            room = 0.1 * size if size >= 1e-100 else 0.1
            return cls(low - room, high + room, logarithmic, names, percent)
        room = padding * (high - low)
        return cls(low - room if low else low, high + room, logarithmic, names, percent)

    def share(self, values: ArrayLike) -> Floats:
        """Return how far along the axis each value lies, from 0 to 1."""
        return (np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Return about `most` ticks at round values, each as its share of the axis and its label.

        >>> Axis(0, 10).ticks(2), [label for _, label in Axis(1, 3, logarithmic=True).ticks(3)]
        ([(0.0, '0'), (0.5, '5'), (1.0, '10')], ['10', '100', '1k'])
        """
        values = (tick for tick in self._tick_values(max(2, most)) if self.low <= tick <= self.high)
        return [(float(self.share(tick)), self._label(tick)) for tick in values]

    def snapped(self, cells: int, most: int, dots: int = 1) -> "tuple[Axis, list[tuple[float, str]]]":
        """Return the axis, widened so that its ticks lie a whole number of cells apart, and those ticks.

        A tick's mark can stand only in the middle of a cell. On any other scale it would miss its value.

        >>> axis, ticks = Axis(0, 10).snapped(cells=8, most=2)
        >>> [(round(7 * share, 6), label) for share, label in ticks]
        [(0.0, '0'), (3.0, '5'), (6.0, '10')]
        """
        # Fewer ticks lie further apart, and so can be fitted to the cells with less room left over.
        for count in range(max(2, most), 1, -1):
            values = [value for value in self._tick_values(count) if self.low <= value <= self.high]
            steps = np.diff(values)
            if self.names or not steps.size or not np.allclose(steps, steps[0], atol=0):
                break
            origin, step = values[0], float(steps[0])
            axis = self._widen(origin, step, cells, dots)
            if axis is not None and self.high - self.low >= _LEAST_FILLED * (axis.high - axis.low):
                first, last = ((end - origin) / step for end in (axis.low, axis.high))
                values = [
                    origin + index * step for index in range(math.ceil(first - 1e-9), math.floor(last + 1e-9) + 1)
                ]
                tidy = (0.0 if abs(value) < 1e-9 * step else value for value in values)
                return axis, [(float(axis.share(value)), self._label(value)) for value in tidy]
        return self, self.ticks(most)

    def _widen(self, origin: float, step: float, cells: int, dots: int) -> "Axis | None":
        """Return the narrowest axis around this one on which every step from the origin is the middle of a cell."""
        for cells_per_step in range(int((cells - 1) * step / (self.high - self.low) + 1e-9), 0, -1):
            cell = step / cells_per_step
            first = math.floor((self.low - origin) / cell + 1e-9)
            if (self.high - origin) / cell - first <= cells - 1 + 1e-9:
                low = origin + (first - (dots - 1) // 2 / dots) * cell
                return self._replace(low=low, high=low + (cells - 1 / dots) * cell)
        return None

    def _tick_values(self, most: int) -> Sequence[float]:
        if self.names:
            return range(0, len(self.names), math.ceil(len(self.names) / most))
        if not self.logarithmic:
            return _round_ticks(self.low, self.high, most)
        if self.high - self.low < 0.7 and abs(self.low) < 300:
            return [math.log10(tick) for tick in _round_ticks(10**self.low, 10**self.high, most)]
        decades = range(math.floor(self.low), math.ceil(self.high) + 1)
        for digits in ((1, 2, 5), (1, 3), (1,)):
            every = (decade + math.log10(digit) for decade in decades for digit in digits)
            ticks = [tick for tick in every if self.low <= tick <= self.high]
            if len(ticks) <= most:
                break
        return ticks[:: math.ceil(len(ticks) / most) or 1]

    def _label(self, tick: float) -> str:
        if self.names:
            return set_cell_size(one_line(self.names[round(tick)]), _NAME_WIDTH).rstrip()
        value = float(f"{10**tick:.6g}") if self.logarithmic else tick
        return f"{format_tick(100 * value)}%" if self.percent else format_tick(value)


def spread_out(labels: Mapping[int, str], width: int) -> str:
    """Return a line with each label centred on its column, leaving out any that would touch the one before.

    >>> spread_out({0: "10", 4: "200", 6: "300", 11: "400"}, 12)
    '10 200   400'
    """
    line = ""
    for column, label in sorted(labels.items()):
        start = max(0, min(width - cell_len(label), column - cell_len(label) // 2))
        if start > cell_len(line) or not line:
            line += " " * (start - cell_len(line)) + label
    return line


def _round_ticks(low: float, high: float, most: int) -> list[float]:
    """Return the values in a range that are multiples of a round step, about `most` of them and at least two."""
    least_step = (high - low) / most
    decade = 10.0 ** math.floor(math.log10(least_step))
    step = next(decade * digit for digit in (1, 2, 5, 10, 20) if decade * digit >= least_step)
    ticks = [tick * step for tick in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return ticks if len(ticks) >= 2 else _round_ticks(low, high, most + 1)
