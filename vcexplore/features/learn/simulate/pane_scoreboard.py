"""Each bound's failures against δ, and its limit against the least that would do, in as many columns as fit."""

from decimal import Decimal
from typing import ClassVar

from rich.segment import Segment
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.features.learn.simulate import report
from vcexplore.features.learn.simulate.result import BoundFailures, SimulateResult
from vcexplore.report.model import numerals
from vcexplore.report.writers.console import printable

_NAME_WIDTH = 24
_ROOM_FOR_COUNTS = 76


class Scoreboard(ScrollView, can_focus=True):
    """It is redrawn many times a second, which is too often for a Rich table."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"scoreboard--heading", "scoreboard--failing", "scoreboard--vacuous"}
    DEFAULT_CSS = """
    Scoreboard { height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1; }
    Scoreboard:focus { background: $primary 8%; }
    Scoreboard > .scoreboard--heading { color: $text-primary; text-style: bold; }
    Scoreboard > .scoreboard--failing { color: $text-error; text-style: bold; }
    Scoreboard > .scoreboard--vacuous { color: $foreground 60%; }
    """

    def __init__(self) -> None:
        super().__init__(id="scoreboard")
        self._result: SimulateResult | None = None
        #: Each with the name of its style, if it has one.
        self._lines: list[tuple[str, str]] = []

    def show(self, result: SimulateResult | None) -> None:
        self._result, self._lines = result, []
        width = self.size.width - 1
        if result is None or width <= 0:
            self.refresh()
            return
        for target, group in report.group_by_target(result).items():
            self._lines.append((_heading(width, target.name), "heading"))
            self._lines += [_entry(width, result, row) for row in group]
        asides = [f"{row.id} does not apply: {row.reason}." for row in result.bounds if row.reason]
        for aside in ("† not peer-reviewed; * yours", *asides, *result.notes):
            self._lines += [(line.plain, "vacuous") for line in Text(printable(aside)).wrap(self.app.console, width)]
        self.virtual_size = Size(width, len(self._lines))
        self.refresh()

    def on_resize(self) -> None:
        self.show(self._result)

    def on_show(self) -> None:
        self.show(self._result)

    def render_line(self, y: int) -> Strip:
        at, plain = y + self.scroll_offset.y, self.rich_style
        text, part = self._lines[at] if at < len(self._lines) else ("", "")
        style = self.get_component_rich_style(f"scoreboard--{part}") if part else plain
        return Strip([Segment(text, style)]).adjust_cell_length(self.size.width, plain)


def _heading(width: int, name: str) -> str:
    if width >= _ROOM_FOR_COUNTS:
        return _row(width, f"On the {name}", "failures", "in %", "95% interval", "limit %", "would do", "")
    return _row(width, f"{name.capitalize()}, %", "", "fails", "95% range", "limit", "least", "")


def _entry(width: int, result: SimulateResult, row: BoundFailures) -> tuple[str, str]:
    low, high = row.failure_interval or (0, 1)
    mark = "*" if not row.built_in else "" if row.reviewed else "†"
    cells = (
        mark + report.name_of(result, row),
        f"{row.failures:,}",
        _percent(row.failure_rate),
        f"{_percent(low, 'down')}–{_percent(high, 'up')}",
        _percent(row.mean_limit),
        _percent(row.least_limit),
        ", ".join(report.remarks(result, row)),
    )
    return _row(width, *cells), "failing" if row.fails_too_often else "vacuous" if report.is_vacuous(row) else ""


def _row(width: int, name: str, count: str, rate: str, interval: str, limit: str, least: str, remark: str) -> str:
    if width >= _ROOM_FOR_COUNTS:
        bare = f"{_cut(name, _NAME_WIDTH)} {count:>9} {rate:>6} {interval:>13} {limit:>8} {least:>9}"
        # Without room for the remark, the marks and the headline say the same.
        return f"{bare}  {remark}" if len(bare) + 2 + len(remark) <= width else bare
    figures = f" {rate:>5} {interval:>9} {limit:>5} {least:>5}"
    return _cut(name, min(_NAME_WIDTH, max(6, width - len(figures)))) + figures


def _cut(name: str, width: int) -> str:
    """The middle goes, since ids that begin alike end differently."""
    if len(name) <= width:
        return name.ljust(width)
    return f"{name[: width - width // 2 - 1]}…{name[-(width // 2) :]}"


def _percent(rate: float | None, direction: numerals.Direction = "nearest") -> str:
    """In four characters, where that shows no positive rate as 0."""
    if rate is None:
        return "–"
    if rate < 1e-4 and direction != "down":
        return "<.01" if rate else "0"
    return numerals.fixed(Decimal(str(rate)) * 100, 0 if rate >= 1 or not rate else 1 if rate >= 0.1 else 2, direction)
