"""The help page, and the question of where to save."""

from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, Static

from vcexplore.errors import InputError
from vcexplore.store.files import user_path

KEYS = (
    ("Tab, Shift+Tab", "move between fields"),
    ("↑ ↓", "step a number or a choice"),
    ("Enter", "list a field's choices"),
    ("Ctrl+N, F2 to F7", "next pane; a pane by its place"),
    ("Ctrl+T", "next view of the results"),
    ("Ctrl+R, Esc", "start slow work; stop it"),
    ("Ctrl+Y", "copy as a command"),
    ("Ctrl+S", "export: CSV, JSON, SVG, PNG or PDF"),
    ("Ctrl+P", "every pane, action and theme by name"),
    ("Ctrl+Q", "quit"),
)


class Page(ModalScreen[None]):
    """Headed paragraphs."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,enter,q", "dismiss", "Close")]

    def __init__(self, title: str, *sections: tuple[str, str]) -> None:
        super().__init__()
        self._title = title
        self.text = Text("\n\n").join(Text.assemble((f"{heading}\n", "bold"), body) for heading, body in sections)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._title, "Esc closes"
            yield Static(self.text)

    def on_click(self) -> None:
        if not self.selections:
            self.dismiss()


class SaveAs(ModalScreen[Path | None]):
    """Asks for a path, and asks again before an existing file is replaced."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, suggestion: str, suffixes: tuple[str, ...]) -> None:
        super().__init__()
        self._title = title
        self._suggestion = suggestion
        self._suffixes = suffixes

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title = self._title
            yield Label(f"File name, ending in {' '.join(self._suffixes)}")
            yield Input(self._suggestion, id="path", compact=True)
            yield Static(classes="problem", markup=False)
            with HorizontalGroup():
                yield Button("Save", "primary", id="save", compact=True)
                yield Button("Cancel", id="cancel", compact=True)
                yield Button("Replace", "error", id="replace", compact=True)

    def on_input_changed(self) -> None:
        self._say("", may_replace=False)

    def on_input_submitted(self) -> None:
        self._save(replace=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "cancel":
            self.dismiss()
        else:
            self._save(replace=event.button.id == "replace")

    def _save(self, replace: bool) -> None:
        try:
            path = user_path(self.query_one(Input).value.strip())
            if path.suffix.lower() not in self._suffixes:
                self._say(f"The name must end in one of {' '.join(self._suffixes)}", may_replace=False)
            elif path.exists() and not replace:
                self._say(f"{path} exists. Replace it, or type another name.", may_replace=True)
            else:
                self.dismiss(path)
        except (InputError, OSError) as error:
            self._say(str(error), may_replace=False)

    def _say(self, message: str, may_replace: bool) -> None:
        self.query_one(".problem", Static).update(message)
        self.query_one("#replace").display = may_replace
        self.query_one("#save").display = not may_replace
