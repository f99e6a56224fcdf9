"""The bounds as a ranked list with a cursor. Each row also switches its curve on and off.

It draws its own lines, since Textual's option list took longer to refill than the bounds took to compute.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.core.bounds import TARGETS, Target
from vcexplore.features.bounds.compare.featured import featured_ids
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.report import ranked_cells
from vcexplore.features.bounds.compare.sweep.report import shares_a_scale
from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.report.model.palette import Meaning, colour_of
from vcexplore.report.wording.bounds import marked_name
from vcexplore.report.writers.console import STYLES, one_line
from vcexplore.tui.widgets.drawn import Drawn

_ROOM_FOR_RATIO, _LIMIT_WIDTH = 64, 7
#: In a wide list, each limit is also drawn as a bar, in the columns that the names leave.
_NAME_WIDTH, _LEAST_BAR_WIDTH = 46, 12


class _Note(NamedTuple):
    """A row that is no bound: a heading, or the count of the bounds that are left out."""

    text: str
    is_heading: bool
    meaning: Meaning | None = None


class Ranking(Drawn, ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"ranking--cursor"}
    DEFAULT_CSS = """
    Ranking { height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1; }
    Ranking > .ranking--cursor { background: $primary 30%; }
    Ranking:focus > .ranking--cursor { background: $primary; color: $text; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "ask('toggle_curve')", "Curve on/off"),
        Binding("enter", "ask('show_formula')", "Formula"),
        Binding("a", "ask('toggle_all')", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("home", "move(-10_000)", show=False),
        Binding("end", "move(10_000)", show=False),
    ]

    @dataclass
    class Moved(Message):
        bound_id: str

    @dataclass
    class Asked(Message):
        """A key or a click asks for one of the pane's actions."""

        action: str

    def __init__(self) -> None:
        super().__init__()
        self.current: BoundLimit | None = None
        self._bounds: list[BoundLimit] = []
        self._rows: list[BoundLimit | _Note] = []
        self._drawn: set[str] = set()

    def show(self, result: CompareResult | None, drawn: set[str], chosen: str | None) -> None:
        """List the featured bounds and those that are drawn, or else all, with the cursor on the `chosen` one."""
        self._bounds, self._drawn, self._rows = [], drawn, []
        if result is not None:
            asked = [bound for bound in result.shown_bounds if bound.declaration.kind in result.kinds]
            listed = {*featured_ids(result), chosen, *(bound.id for bound in asked if not bound.built_in)}
            listed |= {bound.id for bound in asked if bound.id in drawn and bound.limit is not None}
            self._bounds = [bound for bound in asked if result.shows_all or bound.id in listed]
            for target in dict.fromkeys(bound.target for bound in self._bounds):
                self._rows += [
                    _make_heading(result, target),
                    *(bound for bound in self._bounds if bound.target == target),
                ]
            if hidden := len(asked) - len(self._bounds):
                self._rows.append(_Note(f"▸ {hidden} more: press a in this list, or click", is_heading=False))
        self.virtual_size = Size(1, len(self._rows))
        self.current = next((bound for bound in self._bounds if bound.id == chosen), next(iter(self._bounds), None))
        self._keep_cursor_in_view()

    def on_resize(self) -> None:
        self._keep_cursor_in_view()

    def _keep_cursor_in_view(self) -> None:
        """Scroll to the cursor and the row above it, so that a heading comes back too."""
        if self.current is not None and (height := self.size.height):
            row = self._rows.index(self.current)
            top = max(min(self.scroll_offset.y, row - 1), row - height + 1, 0)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def action_move(self, rows: int) -> None:
        if self.current is not None:
            index = self._bounds.index(self.current) + rows
            self._move_to(self._bounds[min(max(index, 0), len(self._bounds) - 1)])

    def action_ask(self, action: str) -> None:
        self.post_message(self.Asked(action))

    def on_click(self, event: events.Click) -> None:
        index = event.y + self.scroll_offset.y
        row = self._rows[index] if index < len(self._rows) else None
        if isinstance(row, BoundLimit):
            self._move_to(row)
            self.action_ask("toggle_curve")
        elif row is not None and not row.is_heading:
            self.action_ask("toggle_all")

    def _move_to(self, bound: BoundLimit) -> None:
        self.current = bound
        self._keep_cursor_in_view()
        self.post_message(self.Moved(bound.id))

    def lines(self, rows: range, width: int) -> list[Strip]:
        top = self.scroll_offset.y
        return [self._draw_row(top + y, width) for y in rows]

    def _draw_row(self, index: int, width: int) -> Strip:
        plain = self.style_of()
        if index >= len(self._rows):
            return Strip.blank(width, plain)
        row = self._rows[index]
        if isinstance(row, _Note):
            style = plain + (Style(bold=True, color=self._colour(row.meaning)) if row.is_heading else Style(dim=True))
            ending = _format_number_columns("limit", "÷ best", width) if row.is_heading else ""
            return Strip([Segment(set_cell_size(row.text, max(0, width - len(ending))) + ending, style)])
        (limit, wider, _), emphasis = ranked_cells(row)
        ground = (self.style_of("ranking--cursor") if row is self.current else plain) + Style.parse(STYLES[emphasis])
        limit = "n/a" if row.limit is None else "vacuous" if row.vacuous and len(limit) > _LIMIT_WIDTH else limit
        numbers = _format_number_columns(
            limit, "tightest" if row.tightest else "vacuous" if row.vacuous else wider, width
        )
        room = max(0, width - len(numbers) - 2)
        bar = self._draw_bar(row, room - _NAME_WIDTH)
        room -= len(bar)
        name = one_line(marked_name(row.declaration))
        # Where both do not fit, the id gives way. The text below the list has both.
        beside = f" {row.id}" if cell_len(f"{name} {row.id}") <= room and row.declaration.name.lower() != row.id else ""
        mark = Style(color=self._colour(meaning_of_bound(row.id))) if row is not self.current else Style()
        segments = [
            Segment("✓ " if row.id in self._drawn else "· ", ground + mark),
            Segment(name if beside else set_cell_size(name, room), ground + mark),
            Segment(beside and set_cell_size(beside, room - cell_len(name)), ground + Style(dim=True)),
            Segment(bar, ground + mark),
            Segment(numbers, ground),
        ]
        return Strip(segments).adjust_cell_length(width, ground)

    def _draw_bar(self, row: BoundLimit, width: int) -> str:
        """Return a bar as long as the limit, where the longest in the list fills the width; or "" if that is small."""
        if width < _LEAST_BAR_WIDTH:
            return ""
        longest = max(min(1.0, bound.limit or 0) for bound in self._bounds) or 1.0
        cells, half = divmod(round(2 * width * min(1.0, row.limit or 0) / longest), 2)
        return ("━" * cells + "╸" * half).ljust(width)

    def _colour(self, meaning: Meaning | None) -> str | None:
        return meaning and colour_of(meaning, on_dark=self.app.current_theme.dark)


def _format_number_columns(limit: str, ratio: str, width: int) -> str:
    return f" {limit:>{_LIMIT_WIDTH}}" + (f" {ratio:>9}" if width >= _ROOM_FOR_RATIO else "")


def _make_heading(result: CompareResult, target: Target) -> _Note:
    quantity = TARGETS[target]
    if shares_a_scale(result, target):
        return _Note("Both kinds, on the test error", is_heading=True)
    return _Note(f"{quantity.approach.capitalize()}: {quantity.name}", is_heading=True, meaning=quantity.approach)
