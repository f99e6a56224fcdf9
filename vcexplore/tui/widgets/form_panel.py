"""A form on screen: its fields, headings and buttons, each shown while its conditions hold."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Label, Static

from vcexplore.report.writers.console import one_line
from vcexplore.tui.fields import MORE, Action, Buttons, Spec, Texts
from vcexplore.tui.form import Form, FormLine
from vcexplore.tui.widgets.containers import CachedLines, Column, Row
from vcexplore.tui.widgets.form import LABEL_WIDTH, ChoiceField, ConfidenceField, Field, LineField

_MOST_FIELDS_ABOVE = 6


class More(Static, can_focus=True):
    """Opens and closes the rest of a form. While closed it lists the values there that were changed."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "switch", show=False)]

    def __init__(self, *folded: Widget) -> None:
        super().__init__(id="more")
        self.fold = Column(*folded, classes="fold")
        self.fold.display = False
        self._fields = [widget for widget in folded if isinstance(widget, Field)]
        #: The fields that found no room above More. They stand between it and its fold.
        self.overflow: list[Field] = []

    def holds(self, field: Field) -> bool:
        return field in self._fields or field in self.overflow

    def take_overflow(self, fields: list[Field]) -> None:
        """Fold these fields with the others, in place of the last overflow."""
        for field in self.overflow:
            field.remove_class("-folded")
        self.overflow = fields
        self.set_open(self.fold.display)

    def set_open(self, is_open: bool) -> None:
        self.fold.display = is_open
        for field in self.overflow:
            field.set_class(not is_open, "-folded")
        self.list_changes()

    def action_switch(self) -> None:
        self.set_open(not self.fold.display)

    def on_click(self) -> None:
        self.action_switch()

    def list_changes(self) -> None:
        """Update the label, which lists the changed fields while the fold is closed."""
        hidden = [] if self.fold.display else [*self.overflow, *self._fields]
        changed = [field for field in hidden if field.display and field.is_changed]
        lines = [Content(f"{'▾' if self.fold.display else '▸'} {MORE}")]
        for field in changed:
            value = field.spec.shown(one_line(field.caption))
            lines.append(Content.assemble(f"{field.spec.label:<{LABEL_WIDTH}} ", (value, "$text-accent")))
        if (content := Content("\n").join(lines)) != self.content:
            self.update(content)


class FormPanel(VerticalScroll, CachedLines):
    """The widgets of a form."""

    def __init__(self, form: Form, values: Texts, actions: Iterable[Action]) -> None:
        super().__init__(classes="form", can_focus=False)
        texts = form.texts(values)
        self.fields = {name: _make_field(spec, texts[name]) for name, spec in form.specs.items()}
        self._titles = {action.name: action.title for action in actions}
        self._lines = [(line, self._make_widget(line)) for line in form.lines if line.item != MORE]
        self._fold_from = next((index for index, line in enumerate(form.lines) if line.item == MORE), len(form.lines))
        self._more = More(*(widget for _, widget in self._lines[self._fold_from :]))
        self._folded_lines = form.lines[self._fold_from + 1 :]

    def _make_widget(self, line: FormLine) -> Widget:
        if isinstance(line.item, Spec):
            return self.fields[line.item.name]
        if isinstance(line.item, Buttons):
            buttons = (Button(self._titles[action], id=action, compact=True) for action in line.item.actions)
            return Row(*buttons, classes="buttons")
        return Label(line.item, classes="heading")

    def compose(self) -> ComposeResult:
        self.show_what_counts()
        yield from (widget for _, widget in self._lines[: self._fold_from])
        if self._folded_lines:
            yield from (self._more, self._more.fold)

    def on_mount(self) -> None:
        self._fold_overflow()

    def _fold_overflow(self) -> None:
        """Move More up if too many fields stand above it, unless a button would go below it with them."""
        if self._more not in self.children:
            return
        above = [widget for _, widget in self._lines[: self._fold_from] if widget.display]
        overflow = [widget for widget in above if isinstance(widget, Field)][_MOST_FIELDS_ABOVE:]
        if overflow and above[-len(overflow) :] != overflow:
            overflow = []
        if overflow != self._more.overflow:
            self.move_child(self._more, before=overflow[0] if overflow else self._more.fold)
            self._more.take_overflow(overflow)

    def reveal(self, field: Field) -> None:
        """Open More if the field lies under it."""
        if self._more.holds(field):
            self._more.set_open(True)

    def texts(self) -> Texts:
        return {name: field.text for name, field in self.fields.items()}

    def show_what_counts(self) -> None:
        """Show the items whose conditions hold, and dim typed rows that a file's path overrides."""
        texts = self.texts()
        for line, widget in self._lines:
            if line.conditions and isinstance(widget, Field):
                widget.set_shown(line.is_shown(texts))
            elif line.conditions:
                widget.display = line.is_shown(texts)
        self._fold_overflow()
        self._more.display = bool(self._more.overflow) or any(line.is_shown(texts) for line in self._folded_lines)
        self._more.list_changes()
        counting = self.counting().values()
        for field in self.fields.values():
            if field.spec.rows:
                field.set_class(field not in counting, "-idle")

    def counting(self) -> dict[str, Field]:
        """Return the field that supplies each argument: the last visible one that is not empty."""
        counting: dict[str, Field] = {}
        for field in self.fields.values():
            name = field.spec.parameter.name
            if field.display and (field.text.strip() or name not in counting):
                counting[name] = field
        return counting


def _make_field(spec: Spec, text: str) -> Field:
    if spec.rows:
        from vcexplore.tui.widgets.rows import RowsField

        return RowsField(spec, text)
    if spec.is_confidence:
        return ConfidenceField(spec, text)
    return ChoiceField(spec, text) if spec.choices else LineField(spec, text)
