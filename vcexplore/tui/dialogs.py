"""The dialogs that show help and ask for a file name."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, Static

from vcexplore.base.errors import InputError
from vcexplore.report.drawing.figure import FIGURE_SUFFIXES
from vcexplore.report.writers.console import printable
from vcexplore.shared.output_files import protected_role
from vcexplore.store.files import is_read_only, user_path
from vcexplore.tui.session import Session

#: A paragraph, or pairs to set in two columns.
Body = str | Sequence[tuple[str, str]]


class HelpPage(ModalScreen[None]):
    """A scrollable dialog of sections, each with a heading."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,enter,q", "dismiss", "Close")]

    def __init__(self, title: str, *sections: tuple[str, Body]) -> None:
        super().__init__()
        self._title = title
        self.sections = sections

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = (
                self._title,
                "↑ ↓ scroll, Esc closes" if len(self.sections) > 1 else "Esc closes",
            )
            for heading, body in self.sections:
                yield Static(_render_section(heading, body), classes="section")

    def on_click(self) -> None:
        if not self.selections:
            self.dismiss()


def _render_section(heading: str, body: Body) -> RenderableType:
    if isinstance(body, str):
        return Text.assemble((f"{printable(heading)}\n", "bold"), printable(body))
    columns = Table.grid(padding=(0, 2))
    for pair in body:
        columns.add_row(*map(Text, pair))
    return Group(Text(heading, "bold"), columns)


class SaveAs(ModalScreen[Path | None]):
    """A dialog that asks for a path. It confirms before replacing a file, and refuses a file that is in use."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, suggestion: str, suffixes: tuple[str, ...], session: Session) -> None:
        super().__init__()
        self._title = title
        self._suggestion = suggestion
        self._suffixes = suffixes
        self._session = session

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title = self._title
            yield from self.compose_options()
            yield Label(f"File name, ending in {' '.join(self._suffixes)}")
            yield Input(self._suggestion, id="path", compact=True)
            yield Static(classes="problem", markup=False)
            with HorizontalGroup():
                yield Button("Save", "primary", id="save", compact=True)
                yield Button("Cancel", id="cancel", compact=True)
                yield Button("Replace", "error", id="replace", compact=True)

    def compose_options(self) -> ComposeResult:
        """Yield any fields that stand above the file's name."""
        yield from ()

    def on_input_changed(self) -> None:
        self._show_problem("", may_replace=False)

    def on_input_submitted(self) -> None:
        self._save(replace=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "cancel":
            self.dismiss()
        else:
            self._save(replace=event.button.id == "replace")

    def _save(self, replace: bool) -> None:
        try:
            path = user_path(self.query_one("#path", Input).value.strip())
            if path.suffix.lower() not in self._suffixes:
                self._show_problem(f"The name must end in one of {' '.join(self._suffixes)}", may_replace=False)
            elif path.exists() and (role := protected_role(path, self._session.files_in_use())):
                self._show_problem(f"{path} is {role}, so it is never replaced. Type another name.", may_replace=False)
            elif path.exists() and not replace:
                state = "is read-only" if is_read_only(path) else "exists"
                self._show_problem(f"{path} {state}. Replace it, or type another name.", may_replace=True)
            else:
                self.dismiss(path)
        except (InputError, OSError) as error:
            self._show_problem(str(error), may_replace=False)

    def _show_problem(self, message: str, may_replace: bool) -> None:
        self.query_one(".problem", Static).update(printable(message))
        self.query_one("#replace").display = may_replace
        self.query_one("#save").display = not may_replace


class SaveSlide(SaveAs):
    """A dialog that asks for a slide's title and path."""

    def __init__(self, session: Session) -> None:
        super().__init__("Export as a 16:9 slide", "slide.png", FIGURE_SUFFIXES, session)
        self._title_input = Input(placeholder="none", id="slide-title", compact=True)

    def compose_options(self) -> ComposeResult:
        yield from (Label("Title of the slide"), self._title_input)

    @property
    def slide_title(self) -> str:
        return self._title_input.value.strip()
