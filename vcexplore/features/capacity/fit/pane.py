"""The page Fit: measure a learner, or fit typed, pasted or saved runs, and keep the answers side by side."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from vcexplore.base.types import Progress
from vcexplore.features.capacity.fit import report
from vcexplore.features.capacity.fit.command import CALIBRATE, KNOWN_VC_DIM, RUNS_FILE, SCALE
from vcexplore.features.capacity.fit.pane_kept import Kept, SideBySideView
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.command import SAME_LEARNER
from vcexplore.features.capacity.measure.side_by_side.result import SideBySide
from vcexplore.features.capacity.measure.single import MeasureResult
from vcexplore.features.capacity.pane_fields import MEASURING, out_fields
from vcexplore.intake.text import Text, read_text
from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.params.domains import Free
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.store.files import write_text
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import Action, Buttons, Spec
from vcexplore.tui.learner_fields import ON_THIS_MACHINE, about_the_data, encoding_field, learner_fields
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.session import Session
from vcexplore.tui.widgets.form import Field
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.rows import CLEAR, clear_rows, has_no_rows
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

# Least squares on 25 Gaussian inputs, whose h is 26:
#   vcexplore measure --model least-squares --inputs 25 --sizes 25,50,100,200,400,800 --runs 40
_EXAMPLE = """\
l,deviation,runs,sd
25,0.7040,40,0.124
50,0.4630,40,0.093
100,0.2813,40,0.065
200,0.2041,40,0.040
400,0.1439,40,0.029
800,0.1028,40,0.020
"""
_ROWS = RUNS_FILE.but(
    label="Measurements",
    help="a row for each run: l and the deviation",
    detail="In one run you draw 2l examples, switch the labels of a random half, and train on all of them. The "
    "deviation is the error on the switched half minus the error on the other, against the true labels. l is "
    "the size of each half. A row may also be a mean, with the columns runs and sd. An ordinary gap between "
    "test and training error is not this quantity; take that to Interval.",
)
_NAME = Parameter(
    "measurement_name",
    Free("NAME"),
    label="Name",
    help="the name under which the next measurement is kept",
    detail="Keep gives it to the answer on show instead. Measurements are kept until you quit, and Ctrl+S saves them.",
    unset="automatic",
)


class EffectivePane(Pane):
    ABOUT = (
        "A learner with more capacity fits switched labels better, and the way that fades with more data "
        "reveals its dimension. An exact learner's h is counted from the random labels that it can memorise; any "
        "other gets the size of the least-squares fit that overfits alike. It is a measurement, so any "
        "bound built on it is a heuristic."
    )
    FORM = (
        "Type or paste measurements",
        Spec(_ROWS, _EXAMPLE, "l,deviation", stored_as="deviation_rows", rows=True),
        Buttons(CLEAR.name, "save_rows"),
        RUNS_FILE,
        "Or measure a learner",
        *learner_fields(model="least-squares", inputs="25"),
        Buttons("run", "stop", "send"),
        "Side by side",
        _NAME,
        Buttons("keep", "remove"),
        "More",
        encoding_field(RUNS_FILE.name, DATA.name, CALIBRATE.name),
        *out_fields("out"),
        *MEASURING,
        SCALE,
        CALIBRATE,
        KNOWN_VC_DIM,
    )
    ACTIONS = (
        Action("run", "Measure", "Run the label-switching experiment on the learner (Ctrl+R)"),
        Action("stop", "Stop", "Stop measuring, and keep the runs so far (Esc)"),
        Action("send", "h to Compare", "Compare the bounds at this h, labelled as a heuristic"),
        Action("save_rows", "Save rows", "Save the measurements as a file that fit reads"),
        Action("keep", "Keep this", "Keep the answer on show beside the others, or give it the name typed"),
        Action("remove", "Remove one", "Take a measurement out of those side by side"),
        CLEAR,
    )
    WITHOUT_FIELD = ON_THIS_MACHINE

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name, session)
        #: The runs of the measurement under way; its thread appends to them.
        self._runs: list[tuple[int, float]] = []
        #: The measurement that the rows came from, until they are edited.
        self._measured_by: Question | None = None
        self._kept = Kept()

    def make_views(self) -> Iterable[View]:
        self._fit, self._residuals, self._words = Plot("fit"), Plot("residuals"), Words()
        self._side_by_side = SideBySideView()
        yield View(
            "fit",
            "Fit",
            "The mean deviation at each size ± 2 standard errors, and the three curves. The curve of a linear "
            "classifier (linear) gives the estimate; the second is Vapnik, Levin and Le Cun's (vll); no "
            "learner of the envelope's h can lie above it.",
            self._fit,
        )
        yield self._side_by_side
        yield View(
            "residuals",
            "Residuals",
            "Each mean minus the fitted curve. A trend, or many bars that miss zero, shows a poor fit.",
            self._residuals,
        )
        yield View("words", "In words", "The three fits, and what they mean.", self._words)

    def _measured_rows(self) -> str:
        return "l,deviation\n" + "".join(f"{size},{deviation!r}\n" for size, deviation in sorted(self._runs))

    def _fit_question(self) -> Question:
        question = self.question("fit")
        return question.but(file=Text("the runs", self._measured_rows())) if self._runs else question

    def _rows(self) -> str | None:
        """None while a file takes their place."""
        source = self._fit_question().arguments["file"]
        return source.content if isinstance(source, Text) else None

    def _shows_the_example(self) -> bool:
        return (self._rows() or "").split() == _EXAMPLE.split()

    def _is_empty(self) -> bool:
        return (rows := self._rows()) is not None and has_no_rows(rows, self.form.specs["deviation_rows"])

    def questions(self) -> list[Question]:
        return [self._measured_by or self._fit_question()]

    def opened_by(self, command: str) -> None:
        if command == "measure":
            self.notify("Press Ctrl+R to start measuring.")

    def recompute(self) -> None:
        if self._is_empty():
            self.forget("fit")
            self._show(None)
            self.refresh_messages()
            return
        question = self._fit_question()

        def with_charts(progress: Progress) -> Any:
            result = question.ask(progress)
            return result, report.charts(result)

        self.ask("fit", question, with_charts, self._show)

    def on_field_edited(self, event: Field.Edited) -> None:
        if not self.jobs["measure"].wanted:
            self._measured_by = None
            self.forget("measure")
            self.refresh_messages()

    def field_to_blame(self, job: str, error: Exception) -> str | None:
        return super().field_to_blame(job, error) or ("deviation_rows" if job == "fit" else None)

    def _fitted(self) -> FitResult | None:
        """A measurement holds the same fit as its rows, and also knows its learner."""
        fit = cast(FitResult | None, self.result("fit"))
        kept = self._kept.like(fit)
        return kept if isinstance(kept, MeasureResult) and fit and kept.curves == fit.curves else fit

    def _unkept(self) -> FitResult | None:
        """The answer on show, if it is the user's own and has not been kept."""
        fit = self._fitted()
        return None if self._kept.like(fit) or self._shows_the_example() else fit

    def _all(self) -> SideBySide:
        return self._kept.beside(self._unkept(), "measuring…" if self._runs else "on show, not kept")

    def _show(self, answer: Any) -> None:
        for plot, chart in zip((self._fit, self._residuals), answer[1] if answer else (None, None), strict=True):
            plot.show(chart)
        result = self._fitted()
        self._words.show(report.summary(result) if result else None, result.notes if result else ())
        self._side_by_side.show(self._all())

    def _show_again(self) -> None:
        self._show(self.answers.get("fit"))
        self.refresh_messages()

    def headline(self) -> str:
        if (result := self._fitted()) is None:
            return "Type a row such as 100,0.28 for each run, or press Ctrl+R to measure." if self._is_empty() else ""
        answer = report.summary(result).headline
        if self._shows_the_example():
            return f"An example: least squares on 25 inputs, whose h is 26. Ctrl+R measures your learner.\n{answer}"
        lines = [self._kept.name_of(result), answer, *self._what_is_proved(result)]
        if isinstance(result, MeasureResult):
            lines += about_the_data(result, "In words")
        else:
            lines += [*result.notes[:1], *result.notes[-1:]]
        if _EXAMPLE in (self._rows() or ""):
            lines.append(f"The example's rows count too. {CLEAR.title} removes them.")
        return "\n".join(dict.fromkeys(filter(None, lines)))

    def _what_is_proved(self, result: FitResult) -> list[str]:
        """An estimate can lie above what is proved, so the two must stand together."""
        if isinstance(result, MeasureResult):
            return [] if result.proved_vc_dim is None else [f"Its h is proved to be at most {result.proved_vc_dim:,}."]
        model = self.fields[MODEL.name].text.strip()
        if model in BUILT_IN and (inputs := BUILT_IN[model].inputs):
            return [f"For {model}, h is proved to be at most {BUILT_IN[model].make({}).vc_dim(inputs)}."]
        return []

    def action_run(self) -> None:
        if self.jobs["measure"].wanted:
            return
        if own := self._unkept():
            # The runs are about to take its place.
            self._kept.add(own)
        question = self.question("measure")
        # The user's word is for this measurement, and must not be remembered for a later one.
        self.fill(same_learner=Spec(SAME_LEARNER).text_of(False))
        self._runs = runs = []
        self._measured_by = question

        def work(progress: Progress) -> Any:
            return question.ask(progress, on_run=lambda size, deviation: runs.append((size, deviation)))

        self.ask("measure", None, work, self._keep_runs)
        self.recompute()

    def tick(self) -> None:
        super().tick()
        if self._runs and not self.jobs["fit"].busy:
            self.recompute()

    def stopped(self, job: str) -> None:
        if job == "measure":
            self._keep_runs(None)
        else:
            super().stopped(job)

    def _keep_runs(self, result: Any) -> None:
        """However the measurement ended, its runs become the rows."""
        if result is None:
            self._measured_by = None
        else:
            self._kept.add(result, self._take_name())
            if len(self._kept.names) == 2:
                self.views.select(self._side_by_side.key)
        if self._runs:
            self.fill(deviation_rows=self._measured_rows(), file="")
            self._runs = []
            # The fit on show is of some of the runs, and would pass for another measurement.
            self.answers.pop("fit", None)
            self._asked.pop("fit", None)
        self.recompute()

    def _take_name(self) -> str:
        name = self.fields[_NAME.name].text
        self.fill(**{_NAME.name: ""})
        return name

    def action_keep(self) -> None:
        if (result := self._fitted()) is None or self.working:
            self.notify("There is no finished answer to keep yet.", severity="warning")
            return
        self._kept.keep(result, self._take_name() or ("the example" if self._shows_the_example() else ""))
        self.views.select(self._side_by_side.key)
        self._show_again()

    def action_remove(self) -> None:
        from vcexplore.tui.widgets.chooser import ChoiceList

        def chosen(name: str | None) -> None:
            if name is not None:
                self._kept.remove(name)
                self._show_again()

        if names := self._kept.names:
            self.app.push_screen(ChoiceList("Remove", {name: name for name in names}, names[-1]), chosen)
        else:
            self.notify("No measurement has been kept yet.", severity="warning")

    def action_clear_rows(self) -> None:
        clear_rows(self.fields["deviation_rows"])

    def offered(self) -> dict[str, str]:
        if (result := self._fitted()) is None or result.vc_dim is None:
            return {}
        return {"vc_dim": f"{math.ceil(result.vc_dim * 10) / 10:.1f}", "estimated": "estimated"}

    def action_send(self) -> None:
        if (result := self._fitted()) is None or not self.offered():
            self.notify("There is no estimate of h to send.", severity="warning")
            return
        if result.status == "drifting":
            self.notify("This h drifts with the size, so the limits mean little.", severity="warning")
        self.go_to("compare", self.offered())

    def action_save_rows(self) -> None:
        arguments = self._fit_question().given()

        def write(path: Path) -> None:
            write_text(path, read_text(arguments["file"], arguments.get("encoding")).content)

        self.save_as("Save the rows", "runs.csv", (".csv", ".tsv", ".txt"), write)

    def exported(self) -> Export:
        """Several measurements are exported together, whichever view is on show."""
        together = self._all()
        is_alone = len(together.measurements) < 2 and self.views.current is not self._side_by_side
        if is_alone or not together.measurements:
            return Export(present(fit=self._fitted()), self.charts_on_show())
        return Export({"measurements": together}, self.charts_on_show())
