"""The pane Certify: what can be promised for a model, whether it beats another, and how many labels that takes."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from vcexplore.base.types import no_progress
from vcexplore.features.certify.certify.pane_form import ASK, FORM, LABELS, MORE, TASKS, TRAINING
from vcexplore.features.certify.certify.question import refuse_unproved
from vcexplore.features.certify.certify.result import BINOMIAL
from vcexplore.report.model.chart import IntervalChart
from vcexplore.shared.command import Command
from vcexplore.store.files import user_path
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import Action, Spec
from vcexplore.tui.form import Form
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

#: A larger file waits for Ctrl+R, since each key would have it read again.
_QUICK_FILE_BYTES = 2_000_000
_LINES_AROUND_INTERVALS = 5


class CertifyPane(FormPane):
    COMMAND = "certify"
    ABOUT = (
        "A held-out error is one sample, and the truth may be worse. This pane gives the limit that you can promise, "
        "and the paragraph that says what it rests on. Every model that was scored on the held-out cases counts: "
        "the best of many looks better than it is."
    )
    FORM = FORM
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {
        "bounds": "a held-out set is planned by the exact limit alone",
        "report": "a button writes it, since a field would write a file at each key",
        "force": "the pane asks before it replaces a report, and replaces no other file than a saved model",
    }
    ACTIONS = (
        Action("run", "Train", "Train the model and certify it, or read the file again (Ctrl+R)"),
        Action("stop", "Stop", "Stop the work (Esc)"),
        Action("copy_statement", "Copy the paragraph", "Copy the claim and its conditions, for an audit"),
        Action("report", "Report", "Write a page in Markdown, for an audit or a model card"),
    )

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """The last task whose signs are given, and failing that the command's first."""
        own = [name for name, task in TASKS.items() if task.command == command.name]
        chosen = next((name for name in reversed(own) if given.keys() & TASKS[name].signs), own[0])
        if command.name == cls.COMMAND:
            refuse_unproved(given)
        lines = [
            line
            for line in Form(cls.FORM).lines
            if all(chosen in condition.choices.get(ASK.name, (chosen,)) for condition in line.conditions)
        ]
        needs_more = any(
            MORE.name in condition.choices
            for line in lines
            if isinstance(line.item, Spec) and line.item.parameter.name in given
            for condition in line.conditions
        )
        texts = Form(line.item for line in lines).opening(command, given)
        return texts | {ASK.name: chosen, MORE.name: Spec(MORE).text_of(needs_more)}

    def make_views(self) -> Iterable[View]:
        about = (
            "The answer, with what was seen as a point; and below, what it would be had more models been tried. "
            "For a score, the trade-off."
        )
        yield View("limits", "Limits", about, Plot("limits"), Plot("search"))
        yield View("words", "In words", "Every number, and the paragraph for an audit.", Words())
        yield View("classes", "Classes", "Recall and precision, each with its interval.", Plot("classes"))

    @property
    def _task_name(self) -> str:
        return self.fields[ASK.name].text

    def questions(self) -> list[Question]:
        question = self.question(TASKS[self._task_name].command)
        # The other bounds are about training points, and would only slow the answer.
        return [question.but(bounds=BINOMIAL) if self._task_name == LABELS else question]

    def is_quick(self, question: Question) -> bool:
        if not TASKS[self._task_name].without_file:
            return self._task_name != TRAINING
        if not (path := question.arguments["file"]):
            return False
        with suppress(OSError, ValueError):
            return user_path(path).stat().st_size <= _QUICK_FILE_BYTES
        return True

    def headline(self) -> str:
        headline = super().headline()
        if headline != self.INVITATION:
            return headline
        if self._task_name == TRAINING:
            return "Press Ctrl+R to train the model and certify it."
        (question,) = self.questions()
        return headline if question.arguments.get("file", True) else TASKS[self._task_name].without_file

    def show(self, answer: Answer | None) -> None:
        super().show(answer)
        limits, search, classes = self.query(Plot)
        # Intervals take a line each, and leave the rest to the curve.
        rows = len(limits.chart.intervals) if isinstance(limits.chart, IntervalChart) and search.chart else 0
        limits.styles.height = rows + _LINES_AROUND_INTERVALS if rows else "1fr"
        limits.styles.max_height = "60%" if rows else None
        search.display = search.chart is not None
        if answer is not None and limits.chart is None:
            limits.show(None, "There is no limit to draw; In words says why.")
        if answer is not None and classes.chart is None:
            classes.show(None, "Recall and precision are drawn for a file of predictions, or by holdout.")

    def exported(self) -> Export:
        (question,) = self.questions()
        return Export(present(**{question.command: self.result(self.COMMAND)}), self.charts_on_show())

    def action_copy_statement(self) -> None:
        from vcexplore.tui.dialogs import HelpPage

        answer = self.answers.get(self.COMMAND)
        if answer is None or self.working:
            self.notify("There is no finished answer to copy yet.", severity="warning")
            return
        self.app.copy_to_clipboard(answer.summary.sentence)
        self.app.push_screen(
            HelpPage("The paragraph", ("Copied, if your terminal allows it:", answer.summary.sentence))
        )

    def action_report(self) -> None:
        """The question is asked again, so that the checksums are those of the files behind the numbers."""
        (question,) = self.questions()
        if self._task_name == LABELS:
            self.notify("A plan has no report. Ctrl+S exports it.", severity="warning")
        elif self.COMMAND not in self.answers or self.working:
            self.notify("There is no finished answer to report yet.", severity="warning")
        else:
            # The yes to replacing a file is about the report alone.
            question = question.but(save="", save_refit="")

            def write(path: Path) -> None:
                question.but(report=str(path), force=path.exists()).ask(no_progress)

            self.save_as("Report", "report.md", (".md",), write)
