"""The row of tabs, and the row of a tab's pages."""

from typing import ClassVar

from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip

from vcexplore.tui.pages import PANES
from vcexplore.tui.widgets.bar import Bar, Item


class Tabs(Bar):
    """The row of tabs. Each item's name is the id of the page that it opens: the tab's most recent one."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"tabs--rule", "tabs--underline"}

    def __init__(self, active: str) -> None:
        tabs = dict.fromkeys(entry.tab for entry in PANES.values())
        super().__init__([Item(pages_of(tab)[0], tab) for tab in tabs], id="panes")
        self.mark(active)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return super().get_content_height(container, viewport, width) + 1

    def render_line(self, y: int) -> Strip:
        """Return a row of labels or, as the last row, a rule that is heavy under the open tab."""
        width, height = self.size
        if y < height - 1:
            return super().render_line(y)
        start, length = next(
            (column, item.width) for item, (column, _) in self.positions(width).items() if item.name == self.active
        )
        rule, underline = map(self.get_component_rich_style, ("tabs--rule", "tabs--underline"))
        parts = [Segment("─" * start, rule), Segment("━" * length, underline), Segment("─" * width, rule)]
        return Strip(parts).crop(0, width)

    def page_for(self, tab: str) -> str:
        """Return the page that a tab's key opens. If the tab is already open, that is its next page."""
        pages = pages_of(tab)
        if self.active in pages:
            return pages[(pages.index(self.active) + 1) % len(pages)]
        return next(item.name for item in self.items if item.title == tab)

    def mark(self, name: str) -> None:
        self.items = tuple(item._replace(name=name) if item.title == PANES[name].tab else item for item in self.items)
        super().mark(name)


def pages_of(tab: str) -> list[str]:
    """Return the ids of a tab's pages."""
    return [name for name, entry in PANES.items() if entry.tab == tab]


def bar_of_pages(pane: str) -> Bar | None:
    """Return a row of the pages in the pane's tab, or None if the tab has only one."""
    pages = [Item(name, PANES[name].title) for name in pages_of(PANES[pane].tab)]
    return Bar(pages, pane).add_class("pages") if len(pages) > 1 else None
