"""The bounds as a ranked list with a cursor. Each row also switches its curve on and off.

It draws its own lines, since Textual's option list took longer to refill than the bounds took to compute.
"""

from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.core.bounds import OWN, TARGETS, Target
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.report import line_of
from vcexplore.features.bounds.compare.sweep.report import shares_a_scale
from vcexplore.report.wording.bounds import ASSUMPTIONS
from vcexplore.report.writers.console import STYLES, one_line
from vcexplore.tui.widgets.drawn import Drawn

_ROOM_FOR_REMARKS = 64
_NAME_WIDTH = 24


class _Heading(NamedTuple):
    text: str
    component: str


class Ranking(Drawn, ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"ranking--heading", "ranking--subheading", "ranking--cursor"}
    DEFAULT_CSS = """
    Ranking { height: 3fr; overflow-x: hidden; scrollbar-size-vertical: 1; }
    Ranking > .ranking--heading { color: $text-primary; text-style: bold; }
    Ranking > .ranking--subheading { color: $text-primary; text-style: underline; }
    Ranking > .ranking--cursor { background: $primary 30%; }
    Ranking:focus > .ranking--cursor { background: $primary; color: $text; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "switch", "Curve on/off"),
        Binding("enter", "switch", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("home", "move(-10_000)", show=False),
        Binding("end", "move(10_000)", show=False),
    ]

    class Moved(Message):
        pass

    class Switched(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.current: BoundLimit | None = None
        self._bounds: list[BoundLimit] = []
        self._rows: list[BoundLimit | _Heading] = []
        self._on_one_scale = False
        self._drawn: set[str] = set()
        self._kept = ""

    def show(self, result: CompareResult | None, drawn: set[str]) -> None:
        """The cursor stays on its bound, wherever that now ranks."""
        self._bounds, self._drawn, self._rows = [], drawn, []
        if result is not None:
            self._bounds = [bound for bound in result.shown_bounds if bound.declaration.kind in result.kinds]
            self._on_one_scale = result.on_test
            for target in dict.fromkeys(bound.target for bound in self._bounds):
                self._rows += [*_headings(result, target), *(bound for bound in self._bounds if bound.target == target)]
        self.virtual_size = Size(1, len(self._rows))
        kept = (bound for bound in self._bounds if bound.id == self._kept)
        self.current = next(kept, self._bounds[0] if self._bounds else None)
        self._keep_cursor_in_view()

    def on_resize(self) -> None:
        self._keep_cursor_in_view()

    def _keep_cursor_in_view(self) -> None:
        """With the two rows above it, so that a heading comes back too."""
        if self.current is not None and (height := self.size.height):
            row = self._rows.index(self.current)
            top = max(min(self.scroll_offset.y, row - 2), row - height + 1, 0)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def action_move(self, rows: int) -> None:
        if self.current is not None:
            place = self._bounds.index(self.current) + rows
            self._move_to(self._bounds[min(max(place, 0), len(self._bounds) - 1)])

    def action_switch(self) -> None:
        self.post_message(self.Switched())

    def on_click(self, event: events.Click) -> None:
        at = event.y + self.scroll_offset.y
        if at < len(self._rows) and isinstance(row := self._rows[at], BoundLimit):
            self._move_to(row)
            self.action_switch()

    def _move_to(self, bound: BoundLimit) -> None:
        self.current, self._kept = bound, bound.id
        self._keep_cursor_in_view()
        self.post_message(self.Moved())

    def lines(self, rows: range, width: int) -> list[Strip]:
        top = self.scroll_offset.y
        return [self._strip(top + y, width) for y in rows]

    def _strip(self, at: int, width: int) -> Strip:
        if at >= len(self._rows):
            return Strip.blank(width, self.style_of())
        row = self._rows[at]
        if isinstance(row, BoundLimit):
            text, emphasis = self._line(row, width)
            style = self.style_of("ranking--cursor") if row is self.current else self.style_of()
            style += Style.parse(emphasis)
        else:
            text, style = row.text, self.style_of(row.component)
        return Strip([Segment(text, style)]).adjust_cell_length(width, style)

    def _line(self, bound: BoundLimit, width: int) -> tuple[str, str]:
        (_, limit, wider, remark), emphasis = line_of(bound)
        if width < _ROOM_FOR_REMARKS:
            remark = ""
            wider = "tightest" if bound.tightest else "vacuous" if bound.vacuous else wider or "n/a"
        kind = f"{bound.approach[0].upper()} " if self._on_one_scale else ""
        name = kind + marked_name(bound, _NAME_WIDTH - len(kind))
        switch = "✓" if bound.id in self._drawn else "·"
        return f"{_columns(f'{switch} {name}', short_limit(limit), wider)}  {one_line(remark)}", STYLES[emphasis]


def marked_name(bound: BoundLimit, room: int) -> str:
    """Its id, with † if it is not peer-reviewed. The id gives way to the mark."""
    mark = f" ({OWN})" if not bound.built_in else "" if bound.reviewed else "†"
    room -= len(mark)
    return (bound.id if len(bound.id) <= room else f"{bound.id[: room - 1]}…") + mark


def short_limit(limit: str) -> str:
    return limit if len(limit) <= 7 else "> 999%"


def _columns(name: str, limit: str, ratio: str) -> str:
    return f"{name} {limit:>{max(0, _NAME_WIDTH + 9 - len(name))}} {ratio:>8}"


def _headings(result: CompareResult, target: Target) -> tuple[_Heading, _Heading]:
    quantity = TARGETS[target]
    if shares_a_scale(result, target):
        title, below = "On the test error", "T transductive, C classical"
    else:
        title = f"{quantity.approach.capitalize()}: {quantity.name}"
        below = f"assumes {ASSUMPTIONS[quantity.approach].short}"
    return (
        _Heading(_columns(title, "", "margin"), "ranking--heading"),
        _Heading(_columns(below, "limit", "÷ best"), "ranking--subheading"),
    )
