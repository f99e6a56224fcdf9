"""A pane for one command. Its form, its words and its figures follow from the command's declaration and report."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from vcexplore.base.types import Progress
from vcexplore.core.data.dataset import Examples
from vcexplore.report.finding import report_of
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Summary
from vcexplore.report.wording.examples import examples_line
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.result import Result
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import Item
from vcexplore.tui.form import Form
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.session import FOR_THE_SESSION
from vcexplore.tui.widgets.plot import Plots
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words


class Answer(NamedTuple):
    """A result, with its summary and its figures."""

    result: Result
    summary: Summary
    figures: Sequence[Figure]


class CommandPane(Pane):
    """A pane that asks one command's question: as you type if that is quick, and otherwise on Ctrl+R."""

    #: Its name is also that of the pane's job.
    COMMAND: ClassVar[Command]

    def questions(self) -> list[Question]:
        return [self.question(self.COMMAND)]

    def recompute(self) -> None:
        (question,) = self.questions()
        if self._answers_at_once(question):
            self._ask(question)
        elif self._asked.get(self.COMMAND.name) != question:
            self.forget(self.COMMAND.name)
            self._clear()
            self.refresh_messages()

    def action_run(self) -> None:
        """Ask the question, even if it has been answered: a file may have changed since."""
        if not self.jobs[self.COMMAND.name].wanted:
            self.forget(self.COMMAND.name)
        self._ask(*self.questions())
        self.refresh_messages()

    def run_for_lesson(self) -> None:
        """Ask the question, unless an earlier step has had it answered."""
        self._ask(*self.questions())
        self.refresh_messages()

    def _answers_at_once(self, question: Question) -> bool:
        """Return whether to ask the question without waiting for Ctrl+R."""
        raise NotImplementedError

    def _ask(self, question: Question) -> None:
        """Start the job that answers the question and shows the answer."""
        raise NotImplementedError

    def _clear(self) -> None:
        """Take the answer off the screen."""
        raise NotImplementedError


class FormPane(CommandPane):
    """A pane built from one command's declaration. It answers as you type, or on Ctrl+R if the command is slow.

    A subclass sets its `COMMAND`. It may set `FORM`, or replace `make_views`, `is_quick` and `show`.
    """

    #: Shown while the question waits to be asked.
    INVITATION: ClassVar[str] = "Press Ctrl+R for the answer."

    @classmethod
    def items(cls) -> Iterable[Item]:
        parameters = [each for each in cls.COMMAND.by_name.values() if each is not CONFIDENCE]
        return cls.FORM or [parameter for parameter in parameters if parameter.name not in FOR_THE_SESSION]

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts for `--explore`. A generated form is cleared first, so that no example mixes in."""
        texts = super().opening(command, given)
        if cls.FORM:
            return texts
        return dict.fromkeys(Form(cls.items()).specs, "") | texts if given.keys() - FOR_THE_SESSION else {}

    def make_views(self) -> Iterable[View]:
        yield View("words", "Answer", "The answer as the command prints it.", Words())
        if self.COMMAND.has_figure:
            yield View("figure", "Figure", "What the command draws with --plot.", Plots())

    def is_quick(self, question: Question) -> bool:
        """Return whether to answer as the user types. By default, a command that reports progress is too slow."""
        return "progress" not in self.COMMAND.callbacks

    def _answers_at_once(self, question: Question) -> bool:
        # In a lesson, the step decides whether a model runs.
        return self.is_quick(question) and not (self.session.in_a_lesson and question.trains)

    def _clear(self) -> None:
        self.show(None)

    def _ask(self, question: Question) -> None:
        def work(progress: Progress) -> Answer:
            result = question.ask(progress)
            report = report_of(result)
            figures = report.charts(result) if self.COMMAND.has_figure else ()
            return Answer(result, report.summary(result), figures)

        self.ask(self.COMMAND.name, question, work, self.show)

    def show(self, answer: Answer | None) -> None:
        """Show the figures in the pane's plots and the summary in its first `Words`, or clear both."""
        self.show_plots(answer.figures if answer else ())
        self.query_one(Words).show(answer.summary if answer else None, answer.result.notes if answer else ())

    def headline(self) -> str:
        if answer := self.answers.get(self.COMMAND.name):
            return "\n".join([str(answer.summary.headline), *self._describe_data_used(answer.result)])
        return "" if self.jobs[self.COMMAND.name].wanted or self.COMMAND.name in self._problems else self.INVITATION

    def _describe_data_used(self, result: Result) -> list[str]:
        """Return a line for the headline if rows or columns were left out, or if there are notes on the data."""
        examples = getattr(result, "examples", None)
        if not isinstance(examples, Examples) or not (examples.dropped or examples.dropped_rows or result.notes):
            return []
        pointer = " See the notes below the tables." if result.notes else ""
        return [examples_line(examples) + pointer]

    def exported(self) -> Export:
        return Export(drop_missing(**{self.COMMAND.name: self.result(self.COMMAND.name)}), self.charts_on_show())
