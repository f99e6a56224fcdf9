"""Summaries as scrollable text."""

from collections.abc import Callable
from dataclasses import replace

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vcexplore.report.model.summary import Listing, Summary
from vcexplore.report.writers.console import as_tables, printable

_LEAST_NAME_WIDTH = 18


class Words(ScrollView, can_focus=True):
    """Scrollable text, which is wrapped once for each change and not at all while hidden."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._shown: object = ""
        self._lines_at: Callable[[int], list[Strip]] = lambda width: []
        self._lines: list[Strip] = []
        self._wrapped_at = 0

    def show(self, summary: Summary | None, notes: tuple[str, ...] = (), tables_first: bool = False) -> None:
        """Show a summary's sentence, its tables and the notes, or nothing if there is no summary."""
        if summary is None:
            self.show_text("")
            return

        def lines_at(width: int) -> list[Strip]:
            sentence = self._render_text(Text(printable(summary.sentence) + "\n"), width)
            tables = self._render_tables(summary, width)
            remarks = [line for note in notes for line in self._render_text(Text(printable(note), "italic"), width)]
            return (tables + sentence if tables_first else sentence + tables) + remarks

        self._set((summary, notes), lines_at)

    def show_text(self, text: RenderableType) -> None:
        self._set(text, lambda width: self._render_text(text, width))

    def on_resize(self) -> None:
        self._wrap()

    def on_show(self) -> None:
        self._wrap()

    def _set(self, shown: object, lines_at: Callable[[int], list[Strip]]) -> None:
        """Replace what is shown, if it differs. `lines_at` gives its lines at any width."""
        if shown != self._shown:
            self._shown, self._lines_at, self._wrapped_at = shown, lines_at, 0
            self._wrap()

    def _wrap(self) -> None:
        """Wrap the lines again if the width has changed."""
        width = self.outer_size.width - 1  # the scroll bar's column
        if width > 0 and width != self._wrapped_at and self.region:
            self._lines, self._wrapped_at = self._lines_at(width), width
            self.virtual_size = Size(max([width, *(line.cell_length for line in self._lines)]), len(self._lines))
            self.refresh()

    def _render_tables(self, summary: Summary, width: int) -> list[Strip]:
        """Return the lines of a summary's tables. To cut no number, long names are shortened and wide tables split."""
        lines = []
        for listing in (
            _shorten_names(part, width) for whole in summary.listings for part in _split_by_columns(whole, width)
        ):
            alone = replace(summary, listings=(listing,), asides=())
            lines += self._render_text(as_tables(alone), max(width, _least_width(listing)))
        return lines + self._render_text(as_tables(replace(summary, listings=())), width)

    def _render_text(self, text: RenderableType, width: int) -> list[Strip]:
        options = self.app.console.options.update(width=width, height=None, highlight=False, markup=False)
        return Strip.from_lines(self.app.console.render_lines(text, options, pad=False))

    def render_lines(self, crop: Region) -> list[Strip]:
        self._plain, self._width = self.rich_style, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        line = self._lines[top + y] if top + y < len(self._lines) else Strip([])
        return line.apply_style(self._plain).crop_extend(left, left + self._width, self._plain)


def _column_width(listing: Listing, index: int) -> int:
    return max(map(cell_len, [listing.columns[index], *(line.cells[index] for line in listing.lines)]))


def _least_width(listing: Listing) -> int:
    """Return the least width of a table. Names and numbers do not wrap, and untitled remarks can move below."""
    if not listing.columns:
        return 0

    def needed(index: int) -> int:
        if index in listing.right_aligned:
            return _column_width(listing, index)
        cells = [listing.columns[index], *(line.cells[index] for line in listing.lines)]
        return max(cell_len(word) for cell in cells for word in cell.split())

    others = (
        index for index, title in enumerate(listing.columns) if index and (title or index in listing.right_aligned)
    )
    return min(30, _column_width(listing, 0)) + sum(needed(index) + 2 for index in others)


def _split_by_columns(listing: Listing, width: int) -> list[Listing]:
    """Split a wide table into parts that repeat its first column. Scrolled sideways, it could show 33 for 33,500."""
    if _least_width(_shorten_names(listing, width)) <= width:
        return [listing]
    groups = [[0, 1]]
    for index in range(2, len(listing.columns)):
        if _least_width(_shorten_names(_select_columns(listing, [*groups[-1], index]), width)) > width:
            groups.append([0])
        groups[-1].append(index)
    first, *others = (_select_columns(listing, group) for group in groups)
    return [first, *(replace(part, title="") for part in others)]


def _select_columns(listing: Listing, indices: list[int]) -> Listing:
    return replace(
        listing,
        columns=tuple(listing.columns[index] for index in indices),
        lines=tuple(line._replace(cells=tuple(line.cells[index] for index in indices)) for line in listing.lines),
        right_aligned=tuple(new for new, index in enumerate(indices) if index in listing.right_aligned),
    )


def _shorten_names(listing: Listing, width: int) -> Listing:
    """Return the table with the names in its first column shortened, if it is too wide."""
    excess = _least_width(listing) - width
    if excess <= 0 or 0 in listing.right_aligned:
        return listing
    room = max(_LEAST_NAME_WIDTH, min(30, _column_width(listing, 0)) - excess)

    def shortened(name: str) -> str:
        return name if cell_len(name) <= room else f"{name[: room - 1]}…"

    lines = (line._replace(cells=(shortened(line.cells[0]), *line.cells[1:])) for line in listing.lines)
    return replace(listing, lines=tuple(lines))
