"""The pane Certify: what can be promised for a model, whether it beats another, and how many labels that takes."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text

from vcexplore.features.certify.certify.bound_ids import BINOMIAL
from vcexplore.features.certify.certify.command import CERTIFY
from vcexplore.features.certify.certify.pane_answer import Shown, answer_question, explain_chart, iterate_charts
from vcexplore.features.certify.certify.pane_form import ASK, FORM, GATED, LABELS, TASKS, TRAINING
from vcexplore.features.certify.certify.question import refuse_unproved
from vcexplore.features.certify.claim.audit import write_report
from vcexplore.features.certify.claim.result import Claim
from vcexplore.report.model.chart import Figure
from vcexplore.shared.command import Command
from vcexplore.store.files import replace_atomically, user_path
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import Action
from vcexplore.tui.form import Form
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words

#: A larger file waits for Ctrl+R, since each key would have it read again.
_QUICK_FILE_BYTES = 2_000_000
_VERDICT = "(?m)^(Passed|Not passed|This is not a guarantee)"
#: The views after the first, in the order of a result's charts, and what each says where there is no such chart.
_LATER_CHARTS = {
    "search": "This answer has no such curve.",
    "classes": "Recall and precision are drawn for a file of predictions, or for a model's held-out rows.",
}


class CertifyPane(FormPane):
    """One form asks `certify`, `versus` or `samples`, as its first field chooses."""

    COMMAND = CERTIFY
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
        Action("copy_statement", "Copy the claim", "Copy the claim and its conditions, for an audit"),
        Action("report", "Report", "Write a page in Markdown, for an audit or a model card"),
    )

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts, for the last task whose signs are given, or else for the command's first."""
        own = [name for name, task in TASKS.items() if task.command == command]
        chosen = next((name for name in reversed(own) if given.keys() & TASKS[name].signs), own[0])
        if command == cls.COMMAND:
            refuse_unproved(given)
        lines = [
            line
            for line in Form(cls.FORM).lines
            if all(chosen in condition.choices.get(ASK.name, (chosen,)) for condition in line.conditions)
        ]
        texts = Form(line.item for line in lines).opening(command, given)
        return texts | {ASK.name: chosen, GATED.name: "yes"}

    def make_views(self) -> Iterable[View]:
        yield View(
            "limits",
            "Answer",
            "What was seen on the held-out cases, as a point, and how far the truth may lie from it. For a score it is "
            "the trade-off between the cut-offs, and for a plan the chance of success at each size.",
            Plot("limits"),
            Caption(id="explanation", classes="remark"),
            needs_headline=True,
        )
        yield View(
            "search",
            "Search",
            "The answer for the same held-out result, had it been the best of more models.",
            Plot("search"),
            Caption(
                "The best of many models looks better than it is. Allowing for that costs little.", classes="remark"
            ),
        )
        yield View("classes", "Classes", "Recall and precision, each with its interval.", Plot("classes"))
        yield View("words", "Details", "The paragraph for an audit, every number, and the notes.", Words())

    @property
    def _task_name(self) -> str:
        return self.fields[ASK.name].text

    def questions(self) -> list[Question]:
        question = self.question(TASKS[self._task_name].command)
        # The other bounds are about training points, and would only slow the answer.
        plans_error = self._task_name == LABELS and not question.arguments.get("recall")
        return [question.but(bounds=BINOMIAL) if plans_error else question]

    def is_quick(self, question: Question) -> bool:
        """Return whether to answer at each key: for counts and small files, and never for training."""
        if not TASKS[self._task_name].without_file:
            return self._task_name != TRAINING
        if not (path := question.arguments["file"]):
            return False
        with suppress(OSError, ValueError):
            return user_path(path).stat().st_size <= _QUICK_FILE_BYTES
        return True

    @property
    def _shown(self) -> Shown | None:
        return self.answers.get(self.COMMAND.name)

    def _ask(self, question: Question) -> None:
        self.ask(self.COMMAND.name, question, partial(answer_question, question), self.show)

    def big_answer(self) -> BigAnswer | None:
        return self._shown.big_answer if self._shown else None

    def headline(self) -> Text | str:  # type: ignore[override]
        if self._shown:
            text = Text(self._shown.headline)
            text.highlight_regex(_VERDICT, "bold")
            return text
        headline = super().headline()
        if headline != self.INVITATION:
            return headline
        if self._task_name == TRAINING:
            return "Press Ctrl+R to train the model and certify it."
        (question,) = self.questions()
        return headline if question.arguments.get("file", True) else TASKS[self._task_name].without_file

    def show(self, answer: object) -> None:
        """Show the latest answer, or clear the views if there is none."""
        shown = self._shown
        plot = self.query_one("#limits", Plot)
        if shown is None or isinstance(shown.result, Claim):
            self.forget("plan's chart")
            plot.show(shown.chart if shown else None, "There is no limit to draw; Details says why." if shown else "")
        else:
            self.ask_after_drawing("plan's chart", lambda _: next(iterate_charts(shown.result), None), plot.show)
        self.query_one("#explanation", Caption).say(explain_chart(shown) if shown else "")
        self.query_one(Words).show(shown.summary if shown else None, shown.result.notes if shown else ())
        self._ask_for_later_charts()

    def on_views_changed(self, event: Views.Changed) -> None:
        self._ask_for_later_charts()

    def _ask_for_later_charts(self) -> None:
        """Compute the charts after the first only while one of them is on show, since they take the longest."""
        shown = self._shown
        if shown is None or self.views.current.key not in _LATER_CHARTS:
            self.forget("charts")
            self._show_later_charts(None)
        else:
            self.ask(
                "charts", None, lambda _: list(islice(iterate_charts(shown.result), 1, None)), self._show_later_charts
            )

    def _show_later_charts(self, charts: list[Figure] | None) -> None:
        for index, (key, instead) in enumerate(_LATER_CHARTS.items()):
            chart = charts[index] if charts and index < len(charts) else None
            self.query_one(f"#{key}", Plot).show(chart, "" if charts is None else instead)

    def exported(self) -> Export:
        (question,) = self.questions()
        return Export(drop_missing(**{question.command.name: self.result(self.COMMAND.name)}), self.charts_on_show())

    def action_copy_statement(self) -> None:
        """Copy the paragraph for an audit, and show it."""
        from vcexplore.tui.dialogs import HelpPage

        answer = self.answers.get(self.COMMAND.name)
        if answer is None or self.working:
            self.notify("There is no finished answer to copy yet.", severity="warning")
            return
        self.app.copy_to_clipboard(answer.summary.sentence)
        self.app.push_screen(
            HelpPage("The paragraph", ("Copied, if your terminal allows it:", answer.summary.sentence))
        )

    def action_report(self) -> None:
        """Write the report of the answer on show. Its files are not read again, since they may have changed."""
        shown = self._shown
        if self._task_name == LABELS:
            self.notify("A plan has no report. Ctrl+S exports it.", severity="warning")
        elif shown is None or self.working:
            self.notify("There is no finished answer to report yet.", severity="warning")
        else:
            self.save_as("Report", "report.md", (".md",), partial(_save_report, shown))


def _save_report(shown: Shown, path: Path) -> None:
    assert isinstance(shown.result, Claim) and shown.provenance is not None
    with replace_atomically(path) as temporary:
        write_report(temporary, shown.result, shown.provenance)
