"""The explorer's table of contents: six tabs, each with one or more panes as its pages.

Each module of this package lists panes in its `PANES`. They are only named here, so reading it loads none of them.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, cast

from vcexplore.shared.command import Command

if TYPE_CHECKING:
    from vcexplore.tui.pane import Pane

TABS = INTERVAL, COMPARE, TABLES, EFFECTIVE, LEARN, CERTIFY = (
    "Interval",
    "Compare",
    "Tables",
    "Effective h",
    "Learn",
    "Certify",
)


class Entry(NamedTuple):
    tab: str
    #: Its label among the pages of its tab, which share a row of 33 columns.
    title: str
    #: "module:Class" within `vcexplore.tui.panes`, or else the command to make it from.
    source: str | Command
    purpose: str
    #: Further words by which the palette finds it.
    keywords: str = ""
    #: Whether it waits for the installed plug-ins, which are slow to look for.
    shows_bounds: bool = True

    @property
    def full_title(self) -> str:
        return self.title if self.title == self.tab else f"{self.tab}: {self.title}"

    def load(self) -> "type[Pane]":
        if self.shows_bounds:
            from vcexplore.shared.plugins import load_plugins

            load_plugins()
        if isinstance(self.source, str):
            return cast("type[Pane]", resolve_name(f"vcexplore.tui.panes.{self.source}"))
        from vcexplore.tui.form_pane import FormPane

        return FormPane.for_command(self.source)
