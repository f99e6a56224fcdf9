"""Numbers in rows and columns, as in a book of statistical tables. The headings stay while the cells scroll."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

from vcexplore.tui.widgets.cells import Cell, CellView

_ABOVE, _BELOW = 3, 1
_KEYS = "Enter opens a cell"


class Page(NamedTuple):
    """The headings and cells that a `NumberTable` shows."""

    #: The name of the columns' axis, and the symbol of the rows' axis.
    across: str
    down: str
    columns: Sequence[str]
    rows: Sequence[str]
    #: Returns a cell's text, and False with it if the cell is to be faint. It is called only for visible cells.
    entry: Callable[[int, int], tuple[str, bool]]
    widest_entry: int
    #: Where the numbers come from.
    source: str


class NumberTable(CellView):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"numbers--heading", "numbers--faint", "numbers--cross", "numbers--cursor"}

    def __init__(self) -> None:
        super().__init__()
        self.page: Page | None = None
        #: The first cell on show. None until the cursor has been put in the middle.
        self._corner: Cell | None = None
        self._label_width = self._column_width = 1

    def show(self, page: Page | None) -> None:
        if page is None or self.page is None or page[:4] != self.page[:4]:
            self._corner = None
        self.page = page
        self.shape = (len(page.columns), len(page.rows)) if page else (0, 0)
        if page is not None:
            self._label_width = max(map(cell_len, (page.down, *page.rows)))
            self._column_width = max(page.widest_entry, *map(cell_len, page.columns)) + 2
        self.refresh()

    def _window(self) -> tuple[range, range]:
        """Return the visible columns and rows. No number is cut, and they scroll only as far as the cursor needs."""
        width, height = self.outer_size
        rooms = max(1, (width - self._label_width - 1) // self._column_width), max(1, height - _ABOVE - _BELOW)
        shown = []
        for axis, (index, room, count) in enumerate(zip(self.cursor, rooms, self.shape, strict=True)):
            first = index - room // 2 if self._corner is None else min(index, max(self._corner[axis], index - room + 1))
            first = max(0, min(first, count - room))
            shown.append(range(first, min(count, first + room)))
        self._corner = shown[0].start, shown[1].start
        return shown[0], shown[1]

    def on_resize(self) -> None:
        self._corner = None

    def cell_at(self, x: int, y: int) -> Cell | None:
        columns, rows = self._window()
        column, row = columns.start + (x - self._label_width - 1) // self._column_width, rows.start + y - _ABOVE
        return (column, row) if column in columns and row in rows else None

    def lines(self, rows: range, width: int) -> list[Strip]:
        drawn = [] if self.page is None else self._draw_rows(self.page, width)
        return [Strip(drawn[y] if y < len(drawn) else []).adjust_cell_length(width, self.style_of()) for y in rows]

    def _draw_rows(self, page: Page, width: int) -> list[list[Segment]]:
        columns, rows = self._window()
        faint, heading = self.style_of("numbers--faint"), self.style_of("numbers--heading")
        span = self._column_width * len(columns)
        before, after = "◂" if columns.start else " ", "▸" if columns.stop < len(page.columns) else " "
        above, below = "▴" if rows.start else "─", "▾" if rows.stop < len(page.rows) else "─"
        names = [
            self._label(f"{page.columns[index]:>{self._column_width - 1}} ", index == self.cursor[0])
            for index in columns
        ]
        position = f"row {self.cursor[1] + 1:,}/{len(page.rows):,}, column {self.cursor[0] + 1:,}/{len(page.columns):,}"
        feet = (" ─ ".join([page.source, _KEYS, position][:parts]) for parts in (3, 2))
        foot = next((foot for foot in feet if cell_len(foot) + 3 <= width), page.source)
        return [
            [Segment(f"{' ' * self._label_width}│{before}{page.across:^{span - 2}}{after}", faint)],
            [Segment(page.down.rjust(self._label_width), heading), Segment("│", faint), *names],
            [Segment(f"{above:─>{self._label_width}}┼{'─' * span}", faint)],
            *(self._row(page, row, columns) for row in rows),
            [Segment(f"{below} {foot} ".ljust(self._label_width + 1 + span, "─"), faint)],
        ]

    def _label(self, text: str, at_cursor: bool) -> Segment:
        heading = self.style_of("numbers--heading")
        return Segment(text, heading + self.style_of("numbers--cross") if at_cursor else heading)

    def _row(self, page: Page, row: int, columns: range) -> list[Segment]:
        name = self._label(page.rows[row].rjust(self._label_width), row == self.cursor[1])
        segments = [name, Segment("│", self.style_of("numbers--faint"))]
        for column in columns:
            text, is_informative = page.entry(column, row)
            if (column, row) == self.cursor:
                segments.append(Segment(f"[{text}]".rjust(self._column_width), self.style_of("numbers--cursor")))
            else:
                style = self.style_of("" if is_informative else "numbers--faint")
                segments.append(Segment(f"{text} ".rjust(self._column_width), style))
        return segments
