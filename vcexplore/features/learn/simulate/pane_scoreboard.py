"""Each bound's failures against δ, and its limit against the least that would do."""

from decimal import Decimal
from textwrap import wrap

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.features.learn.simulate import report
from vcexplore.features.learn.simulate.result import BoundFailures, SimulateResult
from vcexplore.features.learn.simulate.wording import group_by_target
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.report.wording.bounds import name_and_id
from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.inks import ink_of

_COLUMNS = ("fails", "95% range", "limit", "least")
_HEADING = Style(bold=True)
_LEAST_NAME_WIDTH, _MOST_WIDTH = 40, 100


class Scoreboard(ScrollView, can_focus=True):
    """A table that scrolls. It is redrawn many times a second, which is too often for a Rich table."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Scoreboard { height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1; }
    Scoreboard:focus { background: $primary 8%; }
    """

    def __init__(self) -> None:
        super().__init__(id="scoreboard")
        self._result: SimulateResult | None = None
        self._lines: list[tuple[str, Style]] = []

    def show(self, result: SimulateResult | None) -> None:
        self._result, self._lines = result, []
        width = self.size.width - 1
        if result is None or width <= 0:
            self.refresh()
            return
        for target, group in group_by_target(result).items():
            self._lines += [(line, _HEADING) for line in _lay_out(width, f"On the {target.name}, in %", _COLUMNS)]
            for row in group:
                meaning = "measured" if row is result.uncorrected else meaning_of_bound(row.id) or "yours"
                style = ink_of(self, "reference" if report.is_vacuous(row) else meaning) + Style(
                    bold=row.fails_too_often
                )
                self._lines += [(line, style) for line in _lay_out(width, _name_row(result, row), _format_figures(row))]
        asides = [
            f"{name_and_id(row.id, row.declaration)} does not apply: {row.reason}."
            for row in result.bounds
            if row.reason
        ]
        for aside in (*asides, *result.notes):
            self._lines += [(line, Style(dim=True)) for line in wrap(one_line(aside), width)]
        self.virtual_size = Size(width, len(self._lines))
        self.refresh()

    def on_resize(self) -> None:
        self.show(self._result)

    def on_show(self) -> None:
        self.show(self._result)

    def render_line(self, y: int) -> Strip:
        index, plain = y + self.scroll_offset.y, self.rich_style
        text, style = self._lines[index] if index < len(self._lines) else ("", Style())
        return Strip([Segment(text, plain + style)]).adjust_cell_length(self.size.width, plain)


def _name_row(result: SimulateResult, row: BoundFailures) -> str:
    name = "The uncorrected limit" if row is result.uncorrected else name_and_id(row.id, row.declaration)
    return one_line(", ".join((name, *report.remarks(result, row))))


def _format_figures(row: BoundFailures) -> tuple[str, ...]:
    low, high = row.failure_interval or (0, 1)
    interval = f"{_format_percent(low, 'down')}–{_format_percent(high, 'up')}"
    return (
        _format_percent(row.failure_rate),
        interval,
        _format_percent(row.mean_limit),
        _format_percent(row.least_limit),
    )


def _lay_out(width: int, name: str, figures: tuple[str, ...]) -> list[str]:
    """Return a row with the name on its left and the figures on its right, or both on lines of their own."""
    cells = "".join(figure.rjust(len(column) + 2) for figure, column in zip(figures, _COLUMNS, strict=True))
    width = min(width, _MOST_WIDTH)
    *lines, last = wrap(name, max(width - len(cells), _LEAST_NAME_WIDTH), subsequent_indent="  ")
    if len(last) + len(cells) > width:
        return [*lines, last, cells.rjust(width)]
    return [*lines, last + cells.rjust(width - len(last))]


def _format_percent(rate: float | None, direction: numerals.Direction = "nearest") -> str:
    """Format a rate in four characters, without showing a positive one as 0."""
    if rate is None:
        return "–"
    if rate < 1e-4 and direction != "down":
        return "<.01" if rate else "0"
    return numerals.fixed(Decimal(str(rate)) * 100, 0 if rate >= 1 or not rate else 1 if rate >= 0.1 else 2, direction)
