"""Summaries as scrollable text."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from vcexplore.report.console import as_tables, printable
from vcexplore.report.summary import Summary


class Words(VerticalScroll):
    def compose(self) -> ComposeResult:
        yield Static(markup=False)

    def show(self, summary: Summary | None, notes: tuple[str, ...] = (), tables_first: bool = False) -> None:
        if summary is None:
            self.show_text("")
            return
        remarks = (Text(printable(note), style="italic") for note in notes)
        parts: list[RenderableType] = [Text(printable(summary.sentence) + "\n"), as_tables(summary)]
        self.query_one(Static).update(Group(*parts[:: -1 if tables_first else 1], *remarks))

    def show_text(self, text: Text | str) -> None:
        self.query_one(Static).update(text)
