"""The measurements that the page Fit keeps under their names, and their view."""

from itertools import count
from pathlib import PurePath

from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.side_by_side import report
from vcexplore.features.capacity.measure.side_by_side.result import SideBySide
from vcexplore.features.capacity.measure.single import MeasureResult
from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

# Its caption, its axis and its legend.
_ROWS_AROUND_INTERVALS = 4


class Kept:
    """Measurements by name. One is never replaced by another with other runs."""

    def __init__(self) -> None:
        self._by_name: dict[str, FitResult] = {}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def name_of(self, result: FitResult | None) -> str:
        """Return the name of the latest measurement with the same runs, or nothing."""
        alike = (name for name, each in reversed(self._by_name.items()) if result and each.sizes == result.sizes)
        return next(alike, "")

    def find_same(self, result: FitResult | None) -> FitResult | None:
        """Return the latest measurement with the same runs, or None."""
        return self._by_name.get(self.name_of(result))

    def add(self, result: FitResult, name: str = "") -> None:
        name = self._unused_name(one_line(name.strip()) or _usual_name(result), result)
        self._by_name.pop(name, None)
        self._by_name[name] = result

    def keep(self, result: FitResult, name: str) -> None:
        """Add the result; or if it is kept already, rename it."""
        if not (old := self.name_of(result)):
            self.add(result, name)
        elif name := one_line(name.strip()):
            new = self._unused_name(name, result)
            self._by_name = {new if key == old else key: each for key, each in self._by_name.items()}

    def remove(self, name: str) -> None:
        del self._by_name[name]

    def beside(self, other: FitResult | None, name: str) -> SideBySide:
        """Return all the measurements, and after them `other` under that name."""
        return SideBySide(measurements=self._by_name | ({self._unused_name(name, other): other} if other else {}))

    def _unused_name(self, name: str, result: FitResult) -> str:
        """Return the name, with a number added if other runs have it."""
        numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(each for each in numbered if self._by_name.get(each, result).sizes == result.sizes)


def _usual_name(result: FitResult) -> str:
    """Return the default name of a measurement: its model and data, or else its file."""
    if isinstance(result, MeasureResult):
        return one_line(f"{result.model} on {PurePath(result.data.removeprefix('sklearn:')).name}")
    return one_line(PurePath(result.file or "rows").name)


class SideBySideView(View):
    DEFAULT_CSS = "SideBySideView > Plot { max-height: 55%; margin-bottom: 1; }"

    def __init__(self) -> None:
        self._plot, self._table = Plot("side-by-side"), Words()
        super().__init__(
            "side_by_side",
            "Kept",
            "Each measurement is kept here, side by side, under its name until you quit. Ctrl+S saves them all.",
            self._plot,
            self._table,
        )

    def show(self, together: SideBySide) -> None:
        self._plot.display = any(each.vc_dim for each in together.measurements.values())
        if not together.measurements:
            self._plot.show(None)
            self._table.show_text("Press Ctrl+R, change the learner, and press it again: each h is kept here.")
            return
        self._plot.styles.height = max(2, len(together.measurements)) + _ROWS_AROUND_INTERVALS
        self._plot.show(report.charts(together)[0])
        self._table.show(report.summary(together), tables_first=True)
