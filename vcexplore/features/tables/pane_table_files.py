"""Which table the explorer looks its answers up in, and the dialog that chooses another."""

import os
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList, Static

from vcexplore.base.errors import InputError, VcexploreError
from vcexplore.report.writers.console import one_line, printable
from vcexplore.shared.inputs.table import TABLES_VARIABLE, default_table_path
from vcexplore.shared.parameters.common import TABLES
from vcexplore.store.files import user_path
from vcexplore.store.tables.table import open_table
from vcexplore.tui.session import Session

TABLE_SUFFIXES = (".h5", ".hdf5", ".nc")
_MOST_LISTED = 200


def name_of(path: Path) -> str:
    """Return a table's file name, marked if it is the shipped table."""
    return f"{path.name} (shipped)" if path == default_table_path() else one_line(path.name)


def use_table(session: Session, path: Path) -> None:
    """Make this the session's table, as `--tables` would. The shipped one is named only to overrule the environment."""
    if path == default_table_path() and not os.environ.get(TABLES_VARIABLE):
        session.arguments.pop(TABLES.name, None)
    else:
        session.arguments[TABLES.name] = str(path)


class OpenTable(ModalScreen[Path | None]):
    """A dialog that takes a path and lists the tables and folders that match. It accepts only a readable table."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "highlight('down')", show=False),
        Binding("up", "highlight('up')", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._typed = Input(id="path", compact=True, select_on_focus=False)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._problem = Static(classes="problem", markup=False)
        self._listed: list[Path] = []

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Open a table", "Enter opens, Esc cancels"
            yield from (Label("Type a path, or choose with ↑ and ↓"), self._typed, self._problem, self._list)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self._typed.value.strip()
        self._listed = ([] if typed else [default_table_path()]) + _complete_path(typed)
        self._list.set_options(Content(name_of(path) + os.sep * os.path.isdir(path)) for path in self._listed)  # noqa: PTH112
        self._list.highlighted = None
        self._problem.update("")

    async def action_highlight(self, direction: str) -> None:
        await self._list.run_action(f"cursor_{direction}")

    def on_input_submitted(self) -> None:
        if self._list.highlighted is not None:
            self._open(str(self._listed[self._list.highlighted]))
        elif typed := self._typed.value.strip():
            self._open(typed)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._open(str(self._listed[event.option_index]))

    def _open(self, typed: str) -> None:
        try:
            path = user_path(typed)
            if path.is_dir():
                self._typed.value = f"{str(path).rstrip(os.sep)}{os.sep}"
                self._typed.cursor_position = len(self._typed.value)
            elif not path.is_file():
                raise InputError(f"There is no file {path}")
            else:
                open_table(path)
                self.dismiss(path)
        except (VcexploreError, OSError) as error:
            self._problem.update(printable(str(error)))


def _complete_path(typed: str) -> list[Path]:
    """Return the tables, and then the folders, whose paths begin with the typed text."""
    folder, start = os.path.split(typed)
    try:
        found = sorted(path for path in user_path(folder).iterdir() if path.name.startswith(start))
        found = [path for path in found if start or not path.name.startswith(".")]
        tables = [path for path in found if path.suffix.lower() in TABLE_SUFFIXES and path.is_file()]
        return [*tables, *filter(Path.is_dir, found)][:_MOST_LISTED]
    except (InputError, OSError):
        return []
