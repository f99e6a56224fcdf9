"""A one-line choice. Textual's Select builds its whole list up front, which made panes slow to open."""

from collections.abc import Mapping
from itertools import chain
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import OptionList

from vcexplore.params.numbers import parse_number

_TYPING_PAUSE_SECONDS = 1.5


class Chooser(Widget, can_focus=True):
    """A one-line control that steps through its choices, takes typing, and lists them on Enter."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,right", "step(1)", "Next choice", show=False),
        Binding("up,left", "step(-1)", "Previous choice", show=False),
        Binding("enter,space", "open", "List", show=False),
    ]

    class Chosen(Message):
        pass

    def __init__(self, title: str, choices: tuple[str, ...], value: str, id: str, captions: Mapping[str, str]):
        """Create the control. `captions` has the words to show for any choice that is not shown as it is."""
        super().__init__(id=id)
        self._title = title
        self.captions = dict(captions)
        self.choices = choices
        self.value = value
        self._typed, self._typed_at = "", 0.0

    def render(self) -> Content:
        shown = Content(self.captions.get(self.value, self.value))
        return shown.truncate(max(1, self.size.width - 1), ellipsis=True, pad=True) + "▾"

    def action_step(self, direction: int) -> None:
        self._choose(self.choices[(self.choices.index(self.value) + direction) % len(self.choices)])

    def on_key(self, event: events.Key) -> None:
        """Select the choice that equals the number being typed, or else the first that starts with the typed text."""
        if not event.is_printable or event.key == "space":
            return
        event.stop()
        earlier = self._typed if event.time - self._typed_at < _TYPING_PAUSE_SECONDS else ""
        self._typed, self._typed_at = f"{earlier}{event.character}".casefold(), event.time
        number = parse_number(self._typed)
        same = (each for each in self.choices if number is not None and parse_number(each) == number)
        alike = (each for each in self.choices if self.captions.get(each, each).casefold().startswith(self._typed))
        self._choose(next(chain(same, alike, (each for each in self.choices if each.startswith(self._typed))), None))

    def on_blur(self) -> None:
        self._typed = ""

    def action_open(self) -> None:
        captions = {each: self.captions.get(each, each) for each in self.choices}
        self.app.push_screen(ChoiceList(self._title, captions, self.value), self._choose)

    def on_click(self) -> None:
        self.action_open()

    def _choose(self, value: str | None) -> None:
        if value is not None and value in self.choices:
            self.value = value
            self.refresh()
            self.post_message(self.Chosen())


class ChoiceList(ModalScreen[str | None]):
    """A dialog that lists choices, and returns the one picked."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, captions: Mapping[str, str], value: str) -> None:
        """Create the dialog. `captions` has the line to show for each choice."""
        super().__init__()
        self._choices = list(captions)
        self._options = OptionList(*captions.values(), markup=False, classes="dialog")
        self._options.styles.width = max(30, *map(len, captions.values())) + 5
        self._options.border_title = title
        self._options.highlighted = self._choices.index(value)

    def compose(self) -> ComposeResult:
        yield self._options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_current:
            self.dismiss(self._choices[event.option_index])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
