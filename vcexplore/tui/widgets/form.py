"""Labelled fields, each with room for a message beside it."""

from collections.abc import Mapping
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.strip import Strip
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Static

from vcexplore.params.domains import File, OutputFile, Several
from vcexplore.params.numbers import is_number
from vcexplore.shared.parameters.common import DELTA
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.tui.confidence import delta_text
from vcexplore.tui.fields import Spec
from vcexplore.tui.widgets.chooser import Chooser
from vcexplore.tui.widgets.containers import CachedLines
from vcexplore.tui.widgets.picker import pick

#: A longer label gets a line of its own.
LABEL_WIDTH = 17
_STEPS = {"up": 1, "down": -1}


class Field(CachedLines):
    """A labelled control whose value is text. It draws its own label, since every extra widget slows the start."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"field--symbol", "field--arrow", "field--focused", "field--wrong"}

    class Edited(Message):
        def __init__(self, field: "Field") -> None:
            super().__init__()
            self.field = field

    def __init__(self, spec: Spec, text: str) -> None:
        super().__init__(id=f"field-{spec.name}")
        self.set_class(spec.rows or cell_len(spec.label) > LABEL_WIDTH, "-stacked")
        self.spec = spec
        self._text = text
        #: What the field holds until the user changes it.
        self.usual_text = spec.example
        self.problem = ""
        self._remark: Static | None = None
        self._control: Widget | None = None

    def compose(self) -> ComposeResult:
        if self.display and self._control is None:
            self._control = self._make_control()
            yield self._control

    def set_shown(self, shown: bool) -> None:
        """Show or hide the field. Its control is created when it is first shown."""
        self.display = shown
        if shown and self._control is None and self.is_attached:
            self._control = self._make_control()
            self.mount(self._control, before=self._remark)

    def render_line(self, y: int) -> Strip:
        plain = self.rich_style
        state = "field--wrong" if self.problem else "field--focused" if self.has_focus_within else None
        # A label's last letter is its symbol in the formulas, which matters less than its words.
        words, symbol = self.spec.label, ""
        if words[-2:-1] == " " and not self.problem:
            words, symbol = words[:-2], words[-2:]
        label = [
            Segment(words, self.get_component_rich_style(state) if state else plain),
            Segment(symbol, self.get_component_rich_style("field--symbol")),
        ]
        return Strip(label if y == 0 else []).adjust_cell_length(self.size.width, plain)

    def on_descendant_focus(self) -> None:
        self.refresh()

    def on_descendant_blur(self) -> None:
        self.refresh()

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._display(text)

    @property
    def caption(self) -> str:
        """The value in the words that the control shows."""
        return self._text or self.spec.placeholder

    @property
    def is_changed(self) -> bool:
        """Whether it holds something other than the text that it opens with."""
        return self._text.strip() != self.usual_text.strip()

    def edit(self, text: str) -> None:
        """Set the text as if the user had typed it."""
        if text != self._text:
            self.text = text
            self.post_message(self.Edited(self))

    def show_problem(self, message: str) -> None:
        """Show an error message under the field, or remove it if the message is empty."""
        if message == self.problem:
            return
        self.problem = message
        if self._remark is None:
            self._remark = Static(classes="problem", markup=False)
            self.mount(self._remark)
        self._remark.update(message)
        self._remark.display = bool(message)
        self.refresh()
        if message and self.has_focus_within:
            self.call_after_refresh(self.scroll_visible, animate=False)

    def _make_control(self) -> Widget:
        raise NotImplementedError

    def _display(self, text: str) -> None:
        """Put the text in the control, without reporting an edit."""
        raise NotImplementedError

    def _report_edit(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.post_message(self.Edited(self))


class LineField(Field):
    """A line to type in. Where there are names or files to choose from, Enter or a click on ▾ lists them."""

    def __init__(self, spec: Spec, text: str) -> None:
        super().__init__(spec, text)
        domain = spec.parameter.domain
        self._reads_a_file = isinstance(domain, File) and not isinstance(domain, OutputFile)
        self._has_list = self._reads_a_file or (not isinstance(domain, Several) and bool(domain.suggestions))
        self.set_class(self._has_list, "-with-list")

    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        if self._has_list and y == int(self.has_class("-stacked")):
            return Strip(
                [*line.crop(0, self.size.width - 1), Segment("▾", self.get_component_rich_style("field--arrow"))]
            )
        return line

    def on_input_submitted(self) -> None:
        if self._has_list:
            names = self.spec.parameter.domain.suggestions
            pick(self.app, self.spec.label, names, self._text.strip(), self._reads_a_file, self.edit)

    def _make_control(self) -> Widget:
        suggester = SuggestFromList(names) if (names := self.spec.parameter.domain.suggestions) else None
        text, placeholder = self.spec.shown(self._text), self.spec.shown(self.spec.placeholder)
        return Input(text, placeholder, id=self.spec.name, compact=True, suggester=suggester)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._report_edit(self._stored(event.input.value))

    def _stored(self, typed: str) -> str:
        return typed

    def on_click(self, event: events.Click) -> None:
        self.query_one(Input).focus()
        if event.widget is self and event.x == self.size.width - 1:
            self.on_input_submitted()

    def on_key(self, event: events.Key) -> None:
        """Step the value on ↑ and ↓. A binding would wait for the key to bubble up to the app, which is slower."""
        if event.key in _STEPS:
            event.stop()
            self._step(_STEPS[event.key])

    def _step(self, direction: int) -> None:
        control, domain = self.query_one(Input), self.spec.parameter.domain
        typed = self._stored(control.value).strip()
        start = typed or (self.spec.placeholder if is_number(self.spec.placeholder) else "")
        self.edit(domain.stepped(start, direction))
        control.cursor_position = len(control.value)

    def _display(self, text: str) -> None:
        if isinstance(self._control, Input):
            with self.prevent(Input.Changed):
                self._control.value = self.spec.shown(text)


class ConfidenceField(LineField):
    """A line that shows and takes a confidence. Its `text` is the δ that this stands for."""

    def _stored(self, typed: str) -> str:
        return delta_text(typed)

    def _step(self, direction: int) -> None:
        super()._step(-direction)

    def show_problem(self, message: str) -> None:
        if message and self._text and DELTA.domain.read(self._text) is None:
            message = f"{self.spec.label} must be {CONFIDENCE.domain.wanted}"
        super().show_problem(message)


class ChoiceField(Field):
    """A field with a fixed list of choices."""

    def __init__(self, spec: Spec, text: str) -> None:
        super().__init__(spec, text if text in spec.choices else spec.example)
        self._chooser = Chooser(spec.label, spec.choices, self._text, spec.name, {"": spec.placeholder})

    def _make_control(self) -> Widget:
        return self._chooser

    def offer(self, choices: tuple[str, ...], chosen: str, captions: Mapping[str, str]) -> None:
        """Replace the choices and select one, without reporting an edit."""
        known = captions.items() <= self._chooser.captions.items()
        if known and (choices, chosen) == (self._chooser.choices, self._text):
            return
        self._chooser.captions |= captions
        self._chooser.choices = choices
        self._display(chosen)

    @property
    def caption(self) -> str:
        return self._chooser.captions.get(self._text, self._text)

    @property
    def position(self) -> int:
        """The index of the selected choice."""
        return self._chooser.choices.index(self._text)

    def on_chooser_chosen(self) -> None:
        self._report_edit(self._chooser.value)

    def _display(self, text: str) -> None:
        self._text = self._chooser.value = text if text in self._chooser.choices else self._default_choice()
        self._chooser.refresh()

    def _default_choice(self) -> str:
        return self.spec.example if self.spec.example in self._chooser.choices else self._chooser.choices[0]
