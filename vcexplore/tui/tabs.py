"""The row of tabs, and the row of a tab's pages."""

from typing import ClassVar

from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip

from vcexplore.tui.pages import PANES
from vcexplore.tui.widgets.bar import Bar, Item


class Tabs(Bar):
    """Each label is named after the pane that it opens: the page of its tab that was last on show."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"tabs--rule", "tabs--underline"}

    def __init__(self, active: str) -> None:
        tabs = dict.fromkeys(entry.tab for entry in PANES.values())
        super().__init__([Item(pages_of(tab)[0], tab) for tab in tabs], id="panes")
        self.mark(active)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return super().get_content_height(container, viewport, width) + 1

    def render_line(self, y: int) -> Strip:
        """The last row is a rule, which is heavy under the open tab."""
        width, height = self.size
        if y < height - 1:
            return super().render_line(y)
        start, length = next(
            (column, item.width) for item, (column, _) in self.places(width).items() if item.name == self.active
        )
        rule, underline = map(self.get_component_rich_style, ("tabs--rule", "tabs--underline"))
        parts = [Segment("─" * start, rule), Segment("━" * length, underline), Segment("─" * width, rule)]
        return Strip(parts).crop(0, width)

    def page_for(self, tab: str) -> str:
        """What the tab's key opens. On the tab that is open already, that is its next page."""
        pages = pages_of(tab)
        if self.active in pages:
            return pages[(pages.index(self.active) + 1) % len(pages)]
        return next(item.name for item in self.items if item.title == tab)

    def mark(self, name: str) -> None:
        self.items = tuple(item._replace(name=name) if item.title == PANES[name].tab else item for item in self.items)
        super().mark(name)


def pages_of(tab: str) -> list[str]:
    return [name for name, entry in PANES.items() if entry.tab == tab]


def bar_of_pages(pane: str) -> Bar | None:
    """None if the pane has its tab to itself."""
    pages = [Item(name, PANES[name].title) for name in pages_of(PANES[pane].tab)]
    return Bar(pages, pane).add_class("pages") if len(pages) > 1 else None
