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


class _TypeAhead:
    """Collects the keys that are typed without a pause, and finds the choice that they spell."""

    def __init__(self) -> None:
        self._typed, self._last_time = "", 0.0

    def find(self, event: events.Key, captions: Mapping[str, str]) -> str | None:
        """Add a key, and return the choice of that number, or else the first that starts with or has that text."""
        earlier = self._typed if event.time - self._last_time < _TYPING_PAUSE_SECONDS else ""
        self._typed, self._last_time = f"{earlier}{event.character}".casefold(), event.time
        typed, number = self._typed, parse_number(self._typed)
        matches = chain(
            (choice for choice in captions if number is not None and parse_number(choice) == number),
            (choice for choice, caption in captions.items() if caption.casefold().startswith(typed)),
            (choice for choice in captions if choice.startswith(typed)),
            (choice for choice, caption in captions.items() if number is None and typed in caption.casefold()),
        )
        return next(matches, None)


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
        self._typing = _TypeAhead()

    def render(self) -> Content:
        shown = Content(self.captions.get(self.value, self.value))
        return shown.truncate(max(1, self.size.width - 1), ellipsis=True, pad=True) + "▾"

    def action_step(self, direction: int) -> None:
        self._choose(self.choices[(self.choices.index(self.value) + direction) % len(self.choices)])

    def on_key(self, event: events.Key) -> None:
        """Select the choice that is being typed."""
        if event.is_printable and event.key != "space":
            event.stop()
            self._choose(self._typing.find(event, {each: self.captions.get(each, each) for each in self.choices}))

    def on_blur(self) -> None:
        self._typing = _TypeAhead()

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
    """A dialog that lists choices, and returns the one picked. Typing jumps to a choice."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str, captions: Mapping[str, str], value: str) -> None:
        """Create the dialog. `captions` has the line to show for each choice."""
        super().__init__()
        self._captions, self._choices = captions, list(captions)
        self._typing = _TypeAhead()
        self._options = OptionList(*captions.values(), markup=False, classes="dialog")
        self._options.styles.width = (
            max(30, *(len(line) for text in captions.values() for line in text.split("\n"))) + 5
        )
        self._options.border_title = title
        self._options.highlighted = self._choices.index(value)

    def compose(self) -> ComposeResult:
        yield self._options

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and (choice := self._typing.find(event, self._captions)) is not None:
            self._options.highlighted = self._choices.index(choice)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_current:
            self.dismiss(self._choices[event.option_index])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
