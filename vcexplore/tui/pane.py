"""The base class of all panes: a form on the left, answers on the right, and the actions on them."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Button

from vcexplore.base.errors import InputError, VcexploreError
from vcexplore.report.model.chart import Figure
from vcexplore.report.writers.console import printable
from vcexplore.shared.catalog import all_parameters
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.tui.asking import Asking
from vcexplore.tui.exporting import EXPORT_SUFFIXES, Export, export, export_slide
from vcexplore.tui.fields import Action, Item, label_of
from vcexplore.tui.form import Form
from vcexplore.tui.job import Job
from vcexplore.tui.question import Question
from vcexplore.tui.session import Session
from vcexplore.tui.widgets.answer import AnswerBanner, BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.containers import Column
from vcexplore.tui.widgets.form import Field
from vcexplore.tui.widgets.form_panel import FormPanel
from vcexplore.tui.widgets.plot import Plot, Plots
from vcexplore.tui.widgets.views import View, Views

_BUSY_AFTER_SECONDS = 0.3
_BAR_WIDTH = 10
# Each line of a headline begins with its answer.
_LEAD = r"(?m)^.{1,44}?(?=[:,;] | \(|$)"


class Pane(Asking):
    """A page of the explorer. A subclass declares its form and views, asks its questions, and shows their answers."""

    #: What the pane is for; F1 shows it.
    ABOUT: ClassVar[str]
    #: Fields, headings, rows of buttons, and groups of these that are shown only at times. At most six fields
    #: stand before `MORE`, which folds the rest away.
    FORM: ClassVar[tuple[Item, ...]] = ()
    #: The pane's own actions, for the palette and the buttons.
    ACTIONS: ClassVar[tuple[Action, ...]] = ()
    #: The parameters of its commands that have no field, each with the reason. A test allows no others.
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {}

    class GoTo(Message):
        """Asks the explorer to open another pane with these values."""

        def __init__(self, pane: str, values: Mapping[str, str], from_examples: bool) -> None:
            super().__init__()
            self.pane = pane
            self.values = values
            self.from_examples = from_examples

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name)
        self.session = session
        self.form = Form(self.items())
        self._panel = FormPanel(self.form, session.values, self.ACTIONS)
        self.fields = self._panel.fields
        #: The pages of its tab. They stand above the form, where they take no row from the answers.
        self.pages: Widget | None = None
        self.views = Views(*self.make_views())
        self._banner = AnswerBanner()
        self._headline = Caption(id="headline")
        self._status = Caption(id="status")

    @classmethod
    def items(cls) -> Iterable[Item]:
        """Return the form's items. Override this if they depend on what is loaded at the start, such as plug-ins."""
        return cls.FORM

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts for `--explore`. An argument with no field is refused, unless this is overridden."""
        return Form(cls.items()).opening(command, given)

    def make_views(self) -> Iterable[View]:
        """Yield the views of the results, in the order of their names on screen."""
        raise NotImplementedError

    def recompute(self) -> None:
        """Start the work that the fields' texts call for, by calling `ask`."""
        raise NotImplementedError

    def big_answer(self) -> BigAnswer | None:
        """Return the one number that answers the page's question, if there is one now."""
        return None

    def headline(self) -> str | Text:
        """Return the answer in a few lines, or what the big answer leaves unsaid.

        Where there is no big answer, the first words of each line of plain text are set in bold.
        """
        raise NotImplementedError

    def questions(self) -> list[Question]:
        """Return the commands, with their arguments, that would print what is shown."""
        raise NotImplementedError

    def exported(self) -> Export:
        """Return what Ctrl+S saves."""
        raise NotImplementedError

    def export_name(self) -> str:
        """Return the file name that Ctrl+S suggests."""
        return f"{self.id}.csv"

    def offered(self) -> dict[str, str]:
        """Return the texts that this pane's answer can give to other panes' fields, such as a measured h."""
        return {}

    def opened_by(self, command: Command) -> None:
        """React to having been opened by `--explore` on that command. By default this does nothing."""

    def go_to(self, pane: str, values: Mapping[str, str], *, from_examples: bool = False) -> None:
        """Open another pane. Any values are only lent to it: when it is left, the user's own come back.

        With `from_examples`, its other fields show their examples meanwhile.
        """
        self.post_message(self.GoTo(pane, values, from_examples))

    def perform(self, action: str) -> None:
        """Run one of the pane's actions by its name."""
        getattr(self, f"action_{action}")()

    def compose(self) -> ComposeResult:
        yield self._panel if self.pages is None else Column(self.pages, self._panel, classes="side")
        with Column(classes="results"):
            yield self._banner
            yield self._headline
            yield self.views
            yield self._status

    def on_mount(self) -> None:
        self.set_interval(0.2, self.tick)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.perform(str(event.button.id))

    def activate(self, focus: str | None = None) -> None:
        """Load the shared values into the fields, recompute, and focus the named field, or else the first."""
        for name, text in self.form.texts(self.session.values).items():
            self.fields[name].text = text
        self._panel.show_what_counts()
        self.recompute()
        spec = self.form.spec_for(focus) if focus else None
        if spec:
            self._panel.reveal(self.fields[spec.name])
        parts = (self.fields[spec.name] if spec else self).query("*")
        self.screen.set_focus(next((part for part in parts if _can_take_focus(part)), None))

    def feature_field(self, name: str | None) -> None:
        """Choose the one field that stays on screen beside a lesson's large view."""
        featured = self.form.spec_for(name) if name else None
        for field in self.fields.values():
            field.set_class(field.spec is featured, "-featured")

    def run_for_lesson(self) -> None:
        """Start the slow work that a lesson's step needs. By default, a pane that shows a learner or data runs."""
        if {MODEL.name, DATA.name} & self._panel.counting().keys():
            self.action_run()

    def on_field_edited(self, event: Field.Edited) -> None:
        edited = event.field.spec
        self.session.values[edited.name] = event.field.text
        if edited.rows and (path := self.form.spec_for(edited.parameter.name)) and not path.rows:
            self.fill(**{path.name: ""})
        self._panel.show_what_counts()
        self.recompute()

    def on_views_changed(self, event: Views.Changed) -> None:
        self.set_class(self.views.current.needs_headline, "-needs-headline")

    def fill(self, **texts: str) -> None:
        """Set fields, by their own or their parameters' names, and make them visible. This does not recompute."""
        for name, text in self.form.setting(texts, self.session.values).items():
            self.fields[name].text = self.session.values[name] = text
        self._panel.show_what_counts()

    def question(self, command: Command, **changes: Any) -> Question:
        """Return the command's question, with an argument for each visible field and with `changes` applied."""
        given = {name: field.spec.argument(field.text) for name, field in self._panel.counting().items()}
        taken = command.by_name
        arguments = {name: value for name, value in (given | self.session.arguments).items() if name in taken}
        return Question(command, arguments | changes)

    def show_plots(self, charts: Sequence[Figure]) -> None:
        """Show the charts in the pane's `Plots`, or else one in each `Plot`."""
        if stacks := self.views.walk_children(Plots):
            stacks[0].show(charts)
            return
        for plot, chart in zip(self.views.walk_children(Plot), chain(charts, repeat(None)), strict=False):
            plot.show(chart)

    def charts_on_show(self) -> list[Figure]:
        """Return the charts of the current view."""
        return [plot.chart for plot in self.views.current.query(Plot) if plot.chart]

    def field_to_blame(self, job: str, error: Exception) -> str | None:
        """Return the name of the field to show an error under, or None to show it in the headline.

        That is the field of the first argument that the error names or, if it names none, of the only file that was
        read.
        """
        shown = {argument: field.spec.name for argument, field in self._panel.counting().items()}
        if isinstance(error, VcexploreError) and error.arguments:
            return next((shown[name] for name in error.arguments if name in shown), None)
        question = self._asked.get(job)
        files = question.files() if isinstance(question, Question) and isinstance(error, InputError) else []
        fields = [shown[name] for name in files if name in shown]
        return fields[0] if len(fields) == 1 else None

    def problem_messages(self) -> list[str]:
        """Return why each job that failed has no answer."""
        return [self.wording(error) for error in self._problems.values()]

    def refresh_messages(self) -> None:
        """Update the big answer, the headline and the error messages under the fields."""
        beside: dict[str | None, str] = {}
        for job, error in self._problems.items():
            beside.setdefault(self.field_to_blame(job, error), self.wording(error))
        for name, field in self.fields.items():
            if name in beside and not field.problem:
                self._panel.reveal(field)
            field.show_problem(beside.get(name, ""))
        marked = "Correct the field marked on the left." if beside.keys() - {None} else ""
        parts = filter(None, (self.headline(), beside.get(None, marked)))
        self._banner.show(answer := self.big_answer())
        # The banner keeps its room while a field is wrong, so that the picture does not jump as a number is typed.
        if answer is not None or not (self._problems or self.working):
            self.set_class(answer is not None, "-answered")
        self._headline.say(Text("\n").join(_as_text(part, bold_lead=answer is None) for part in parts))
        self.tick()

    def wording(self, error: Exception) -> str:
        """Return an error's message, with fields' labels in place of arguments' names."""
        if not isinstance(error, VcexploreError):
            return printable(f"{type(error).__name__}: {error}")
        return printable(error.spelled(self._label_of))

    def _label_of(self, argument: str) -> str:
        if spec := self.form.spec_for(argument):
            # A message that quotes a δ must not call it the confidence.
            return label_of(spec.parameter)
        return label_of(parameter) if (parameter := all_parameters().get(argument)) else argument

    def tick(self) -> None:
        """Show that slow work is under way, and dim the answer that it will replace."""
        slow = [
            job for job in self.jobs.values() if job.wanted and time.monotonic() - job.started > _BUSY_AFTER_SECONDS
        ]
        if slow:
            done, total = slow[-1].progress
            self._status.say(_format_progress(done, total))
        # It shrinks to nothing, since hiding it would redraw all the results.
        self._status.set_class(bool(slow), "-busy")
        for words in (self._banner, self._headline):
            words.set_class(bool(slow), "-outdated")

    def action_run(self) -> None:
        """Start the pane's slow work; where it has none, ask again what was stopped."""
        self.recompute()

    def help_for(self, focused: Widget | None) -> list[tuple[str, str]]:
        """Return the help's sections on the focused field or button, the current view and the pane."""
        around = focused.ancestors_with_self if focused else []
        sections = [(self.views.current.title, self.views.current.help_text), ("This page", self.ABOUT)]
        if field := next((part for part in around if isinstance(part, Field)), None):
            return [(field.spec.label, field.spec.help), *sections]
        return [(title, about) for name, title, about in self.ACTIONS if focused and name == focused.id] + sections

    def action_export(self) -> None:
        if content := self._finished_export():
            self.save_as("Export", self.export_name(), EXPORT_SUFFIXES, lambda path: export(content, path))

    def action_export_slide(self) -> None:
        from vcexplore.tui.dialogs import SaveSlide

        if content := self._finished_export():
            dialog = SaveSlide(self.session)
            self._write_where_chosen(dialog, lambda path: export_slide(content, dialog.slide_title, path))

    def _finished_export(self) -> Export | None:
        """Return what there is to export, or else tell the user that there is nothing yet."""
        content = self.exported()
        if content.results and not self.working:
            return content
        self.notify("There is no finished answer to export yet.", severity="warning")
        return None

    def save_as(self, title: str, suggestion: str, suffixes: tuple[str, ...], write: Callable[[Path], None]) -> None:
        """Ask for a file name, call `write` with it in the background, and report how that went."""
        from vcexplore.tui.dialogs import SaveAs

        self._write_where_chosen(SaveAs(title, suggestion, suffixes, self.session), write)

    def _write_where_chosen(self, dialog: Screen[Path | None], write: Callable[[Path], None]) -> None:
        def chosen(path: Path | None) -> None:
            def finish(outcome: Exception | None) -> None:
                message = self.wording(outcome) if outcome else f"Saved {path}"
                self.notify(message, severity="error" if outcome else "information", markup=False)

            if path is not None:
                Job(self).start(lambda _: write(path), finish)

        self.app.push_screen(dialog, chosen)


def _format_progress(done: int, total: int) -> str:
    if not total:
        return "Working… (Esc stops)"
    return f"Working… {done:,} of {total:,} (Esc stops) {'█' * (_BAR_WIDTH * done // total):░<{_BAR_WIDTH}}"


def _as_text(lines: str | Text, bold_lead: bool) -> Text:
    if isinstance(lines, Text):
        return Text(printable(lines.plain), spans=lines.spans)
    text = Text(printable(lines))
    if bold_lead:
        text.highlight_regex(_LEAD, "bold")
    return text


def _can_take_focus(part: Widget) -> bool:
    return part.focusable and all(each.display for each in part.ancestors_with_self)
