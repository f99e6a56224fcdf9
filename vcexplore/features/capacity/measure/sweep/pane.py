"""The page Sweep: h and the errors at several values of one parameter."""

from collections.abc import Iterable

from vcexplore.features.capacity.measure.command import MEASURE, SAME_LEARNER, SWEEP
from vcexplore.features.capacity.measure.sweep.query import MeasureSweep
from vcexplore.features.capacity.measure.sweep.report import describe_course, find_best_point
from vcexplore.features.capacity.pane_answer import NOT_PROVED, dimension_answer
from vcexplore.features.capacity.pane_fields import MEASURING, out_fields
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.shared.parameters.data import DATA
from vcexplore.tui.fields import MORE, Action, Buttons, Spec
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.learner_fields import FILE_OPTIONS, about_the_data, encoding_field, learner_fields
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_EXAMPLE = "alpha=1,100,1000,1e4,1e5"
_VALUES = SWEEP.but(label="Values of one parameter to try")


class SweepPane(FormPane):
    COMMAND = MEASURE
    INVITATION = (
        "Press Ctrl+R to measure h, and the errors, at each value.\n"
        "Ridge's alpha is weight decay. Any parameter of any scikit-learn model will do, such as max_depth=2,4,8 "
        "for sklearn.tree.DecisionTreeClassifier."
    )
    ABOUT = (
        "Weight decay, pruning and preprocessing lower the capacity that a learner uses. This measures h at each "
        "value of one parameter, on the same draws, and cross-validates the learner on the real labels. A lower h "
        "tends to narrow the gap between the two errors. Choose a setting by its cross-validated error, not by h."
    )
    FORM = (
        *learner_fields(model="ridge", inputs="25", data="sklearn:digits"),
        Spec(_VALUES, _EXAMPLE, stored_as="model_sweep"),
        Buttons("run", "stop"),
        MORE,
        FILE_OPTIONS,
        encoding_field(DATA.name),
        *out_fields("sweep_out"),
        *MEASURING,
    )
    ACTIONS = (
        Action("run", "Measure", "Measure the learner at each value (Ctrl+R)"),
        Action("stop", "Stop", "Stop measuring (Esc)"),
    )

    def make_views(self) -> Iterable[View]:
        yield View(
            "dimension",
            "Answer",
            "The effective dimension at each value, with its 95% interval, and the other reading of h beside it.",
            Plot("dimension"),
            Caption("A lower h tends to narrow the gap between the errors, but need not lower them.", classes="remark"),
        )
        yield View(
            "errors",
            "Errors",
            "The training error and the cross-validated error at each value, on the real labels.",
            Plot("errors"),
            Caption("Choose a setting by its cross-validated error, and not by h.", classes="remark"),
        )
        yield View("words", "Details", "Every number at every value, and what they mean.", Words())

    def questions(self) -> list[Question]:
        question = self.question(self.COMMAND)
        # Left out, it would ask for a single measurement. Blank, it gets the message that says what is needed.
        return [question if question.arguments[SWEEP.name] else question.but(sweep=" ")]

    def action_run(self) -> None:
        super().action_run()
        if self.fields[SAME_LEARNER.name].display:
            # The user's word is for this measurement, and must not be remembered for a later one.
            self.fill(same_learner=Spec(SAME_LEARNER).text_of(False))
            (self._asked[self.COMMAND.name],) = self.questions()

    def show(self, answer: Answer | None) -> None:
        self.show_plots(answer.figures if answer else ())
        self.query(".remark").set(visible=answer is not None)
        if answer and len(answer.figures) == 1:
            self.query_one("#errors", Plot).show(None, "The errors need real labels: fill in Data.")
        words = self.query_one(Words)
        words.show(answer.summary if answer else None, answer.result.notes if answer else (), tables_first=True)

    def big_answer(self) -> BigAnswer | None:
        """Return h at the value with the least error; or without real labels, at the last value."""
        if not isinstance(result := self.result(self.COMMAND.name), MeasureSweep):
            return None
        point = find_best_point(result) or result.sweep[-1]
        answer = dimension_answer(point)
        details = [f"at {result.parameter} = {point.value_text}", NOT_PROVED if point.status == "ok" else point.status]
        return answer._replace(details=tuple(details))

    def headline(self) -> str:
        if not isinstance(result := self.result(self.COMMAND.name), MeasureSweep):
            return super().headline()
        lead = describe_course(result)
        if best := find_best_point(result):
            lead = f"Least cross-validated error: {numerals.percent(best.test_error or 0, digits=3)}"
        return "\n".join([lead, *about_the_data(result, "Details")])

    def charts_on_show(self) -> list[Figure]:
        """Return none, so that an export has h and the errors together in one figure."""
        return []
