"""A field of several lines. It has a module of its own because Textual's editor is slow to import."""

import re

from textual import events
from textual.widget import Widget
from textual.widgets import TextArea

from vcexplore.tui.fields import Action, Spec
from vcexplore.tui.widgets.form import Field

CLEAR = Action("clear_rows", "Clear rows", "Remove every row, to type or paste your own; Ctrl+Z brings them back")

_SEPARATOR = re.compile(r"[,;\t\r\n]")


def clear_rows(field: Field) -> None:
    """Remove every row but the header, and put the cursor below it."""
    field.edit(f"{field.spec.placeholder}\n")
    for control in field.query(TextArea):
        control.focus()


def has_no_rows(text: str, spec: Spec) -> bool:
    """Return whether the text is empty or only the header."""
    return text.strip() in ("", spec.placeholder)


class _Rows(TextArea):
    def on_mount(self) -> None:
        self.go_below_the_rows()

    def go_below_the_rows(self) -> None:
        """Move the cursor to the end, where typing starts a new row."""
        self.move_cursor(self.document.end)

    def on_focus(self) -> None:
        self.scroll_cursor_visible()

    def on_paste(self, event: events.Paste) -> None:
        """Paste rows on lines of their own. A whole table replaces the example; one cell is pasted as usual."""
        lines = event.text.strip("\r\n").splitlines()
        if not (lines and self.selection.is_empty and _SEPARATOR.search(event.text)):
            return
        event.prevent_default()
        event.stop()
        spec = self.query_ancestor(RowsField).spec
        if has_no_rows(self.text, spec) or (self.text == spec.example and len(lines) > 1):
            self.replace("\n".join([*lines, ""]), (0, 0), self.document.end)
            self.go_below_the_rows()
        else:
            self._add_rows(lines)

    def _add_rows(self, lines: list[str]) -> None:
        """Insert pasted lines below the cursor's row, without a repeated header."""
        header, row = self.document[0], self.cursor_location[0]
        if "," in header and not any("," in line for line in lines):
            # A spreadsheet's cells come with tabs.
            lines = [line.replace("\t", ",") for line in lines]
        if lines[0].strip() == header.strip() and not any(letter.isdigit() for letter in header):
            lines = lines[1:]
        current = self.document[row]
        text = "\n".join([current, *lines] if current.strip() else lines)
        if row == self.document.line_count - 1:
            text += "\n"
        self.move_cursor(self.replace(text, (row, 0), (row, len(current))).end_location)


class RowsField(Field):
    """A field for the rows of a small table."""

    def _make_control(self) -> Widget:
        text = _with_final_newline(self._text)
        return _Rows(text, id=self.spec.name, compact=True, soft_wrap=False, placeholder=self.spec.placeholder)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._report_edit(event.text_area.text)

    def _display(self, text: str) -> None:
        # Not `load_text`, which would put the old rows beyond the reach of undo.
        if not isinstance(control := self._control, _Rows):
            return
        with self.prevent(TextArea.Changed):
            control.replace(_with_final_newline(text), (0, 0), control.document.end)
        control.go_below_the_rows()


def _with_final_newline(text: str) -> str:
    return f"{text}\n" if text and not text.endswith("\n") else text
