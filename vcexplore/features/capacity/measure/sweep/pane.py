"""The page Sweep: h and the errors at several values of one parameter."""

from collections.abc import Iterable

from vcexplore.features.capacity.measure.command import SAME_LEARNER, SWEEP
from vcexplore.features.capacity.pane_fields import MEASURING, out_fields
from vcexplore.report.model.chart import Figure
from vcexplore.shared.parameters.data import DATA
from vcexplore.tui.fields import Action, Buttons, Spec
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.learner_fields import about_the_data, encoding_field, learner_fields
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_EXAMPLE = "alpha=1,100,1000,1e4,1e5"
_VALUES = SWEEP.but(label="Vary a parameter: NAME=A,B,C")


class SweepPane(FormPane):
    COMMAND = "measure"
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
        "The learner",
        *learner_fields(model="ridge", inputs="25", data="sklearn:digits"),
        encoding_field(DATA.name),
        Spec(_VALUES, _EXAMPLE, stored_as="model_sweep"),
        Buttons("run", "stop"),
        "More",
        *out_fields("sweep_out"),
        *MEASURING,
    )
    ACTIONS = (
        Action("run", "Measure", "Measure the learner at each value (Ctrl+R)"),
        Action("stop", "Stop", "Stop measuring (Esc)"),
    )

    def make_views(self) -> Iterable[View]:
        yield View("dimension", "h", "The effective dimension at each value, with its 95% interval.", Plot("dimension"))
        yield View(
            "errors",
            "Errors",
            "The training error and the cross-validated error at each value, on the real labels.",
            Plot("errors"),
        )
        yield View("words", "Table", "Every number at every value, and what they mean.", Words())

    def questions(self) -> list[Question]:
        question = self.question(self.COMMAND)
        # Left out, it would ask for a single measurement. Blank, it gets the message that says what is needed.
        return [question if question.arguments[SWEEP.name] else question.but(sweep=" ")]

    def action_run(self) -> None:
        super().action_run()
        if self.fields[SAME_LEARNER.name].display:
            # The user's word is for this measurement, and must not be remembered for a later one.
            self.fill(same_learner=Spec(SAME_LEARNER).text_of(False))
            (self._asked[self.COMMAND],) = self.questions()

    def show(self, answer: Answer | None) -> None:
        self.show_plots(answer.figures if answer else ())
        if answer and len(answer.figures) == 1:
            self.query_one("#errors", Plot).show(None, "The errors need real labels: fill in Data.")
        words = self.query_one(Words)
        words.show(answer.summary if answer else None, answer.result.notes if answer else (), tables_first=True)

    def headline(self) -> str:
        if answer := self.answers.get(self.COMMAND):
            return "\n".join([answer.summary.headline, *about_the_data(answer.result, "Table")])
        return super().headline()

    def charts_on_show(self) -> list[Figure]:
        """h and the errors belong in one figure."""
        return []
