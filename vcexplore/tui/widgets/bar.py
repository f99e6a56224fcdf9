"""Rows of labels to click: the panes, a pane's views, and the keys.

Each is one widget, where Textual's tabs and footer have one for every label and cannot wrap.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from vcexplore.tui.widgets.containers import CachedLines


class Item(NamedTuple):
    """A label in a `Bar`. A click on it posts its name."""

    name: str
    title: str
    #: The key that does the same as a click.
    key: str = ""

    @property
    def width(self) -> int:
        return cell_len(f"{self.key} {self.title}".strip())


class Bar(CachedLines):
    """A row of labels to click, which wraps if it must."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"bar--key", "bar--active", "bar--divider"}

    class Picked(Message):
        def __init__(self, bar: "Bar", name: str) -> None:
            super().__init__()
            self.bar = bar
            self.name = name

    def __init__(self, items: Sequence[Item] = (), active: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.items = tuple(items)
        self.active = active

    def mark(self, name: str) -> None:
        """Highlight the item of that name."""
        self.active = name
        self.refresh()

    def positions(self, width: int) -> dict[Item, tuple[int, int]]:
        """Return the column and row of each label. The labels stand closer together if that saves a row."""
        return min((self._lay_out(width, gap) for gap in (3, 2, 1)), key=_count_rows)

    def _lay_out(self, width: int, gap: int) -> dict[Item, tuple[int, int]]:
        """Return the column and row of each label, with `gap` blanks between neighbours."""
        positions, column, row = {}, 0, 0
        for item in self.items:
            if column and column + item.width > width:
                column, row = 0, row + 1
            positions[item] = column, row
            column += item.width + gap
        return positions

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return _count_rows(self.positions(width))

    def render_line(self, y: int) -> Strip:
        plain, segments, end = self.rich_style, [], 0
        for item, (column, row) in self.positions(self.size.width).items():
            if row == y:
                key, title = self.get_component_rich_style("bar--key"), plain
                if item.name == self.active:
                    key = title = self.get_component_rich_style("bar--active")
                if column - end == 1:
                    # With one blank between them, the labels would read as one phrase.
                    segments.append(Segment("│", self.get_component_rich_style("bar--divider")))
                else:
                    segments.append(Segment(" " * (column - end), plain))
                segments += [Segment(f"{item.key} " if item.key else "", key), Segment(item.title, title)]
                end = column + item.width
        return Strip(segments).adjust_cell_length(self.size.width, plain)

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        for item, (column, row) in self.positions(self.size.width).items():
            if row == y and column <= x < column + item.width:
                self.post_message(self.Picked(self, item.name))


def _count_rows(positions: dict[Item, tuple[int, int]]) -> int:
    return 1 + max((row for _, row in positions.values()), default=0)
