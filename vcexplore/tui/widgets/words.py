"""Summaries as scrollable text."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.report.console import as_tables, printable
from vcexplore.report.summary import Summary


class Words(ScrollView, can_focus=True):
    """It wraps its text once for each change, and not at all while hidden."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._text: RenderableType = ""
        self._lines: list[Strip] = []

    def show(self, summary: Summary | None, notes: tuple[str, ...] = (), tables_first: bool = False) -> None:
        if summary is None:
            self.show_text("")
            return
        remarks = (Text(printable(note), style="italic") for note in notes)
        parts: list[RenderableType] = [Text(printable(summary.sentence) + "\n"), as_tables(summary)]
        self.show_text(Group(*parts[:: -1 if tables_first else 1], *remarks))

    def show_text(self, text: RenderableType) -> None:
        if text != self._text:
            self._text = text
            self._wrap()

    def on_resize(self) -> None:
        self._wrap()

    def on_show(self) -> None:
        self._wrap()

    def _wrap(self) -> None:
        width = self.size.width - 1  # the scroll bar's column
        if width > 0:
            options = self.app.console.options.update(width=width, height=None, highlight=False, markup=False)
            self._lines = Strip.from_lines(self.app.console.render_lines(self._text, options, pad=False))
            self.virtual_size = Size(width, len(self._lines))
            self.refresh()

    def render_line(self, y: int) -> Strip:
        at, style = y + self.scroll_offset.y, self.rich_style
        line = self._lines[at] if at < len(self._lines) else Strip([])
        return line.apply_style(style).extend_cell_length(self.size.width, style)
