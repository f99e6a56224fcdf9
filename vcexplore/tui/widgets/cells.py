"""A base for the views of a table, in which a cursor stands on one cell."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from vcexplore.tui.widgets.drawn import Drawn

#: (column, row), counted from the top left.
Cell = tuple[int, int]
_FAR = 10**9


class CellView(Drawn, can_focus=True):
    """A view of a table whose cursor follows the arrow keys and the mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("shift+left,ctrl+left", "move(-10, 0)", show=False),
        Binding("shift+right,ctrl+right", "move(10, 0)", show=False),
        Binding("shift+up,pageup", "move(0, -10)", show=False),
        Binding("shift+down,pagedown", "move(0, 10)", show=False),
        Binding("home", f"move({-_FAR}, 0)", show=False),
        Binding("end", f"move({_FAR}, 0)", show=False),
        Binding("enter", "open", show=False),
    ]

    class Moved(Message):
        """Asks for the cursor to move. The pane moves it, so that the cell and its answer come in one frame."""

        def __init__(self, cell: Cell) -> None:
            super().__init__()
            self.cell = cell

    class Opened(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.cursor: Cell = (0, 0)
        #: The numbers of columns and of rows.
        self.shape = (0, 0)

    def cell_at(self, x: int, y: int) -> Cell | None:
        """Return the cell that is drawn at a position in the widget, or None."""
        raise NotImplementedError

    def move_cursor(self, cell: Cell) -> None:
        """Move the cursor to a cell, without posting a message."""
        if cell != self.cursor:
            self.cursor = cell
            self.refresh()

    def action_move(self, across: int, down: int) -> None:
        (column, row), (columns, rows) = self.cursor, self.shape
        if columns:
            cell = min(columns - 1, max(0, column + across)), min(rows - 1, max(0, row + down))
            self.post_message(self.Moved(cell))

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def on_click(self, event: events.Click) -> None:
        # The first click may have scrolled another cell under the pointer.
        if event.chain > 1:
            self.action_open()
        elif self.shape[0] and (cell := self.cell_at(event.x, event.y)) is not None:
            self.post_message(self.Moved(cell))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(*((1, 0) if event.shift else (0, 1)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(*((-1, 0) if event.shift else (0, -1)))

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
