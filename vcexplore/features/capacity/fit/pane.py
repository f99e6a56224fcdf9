"""The page Fit: measure a learner, or fit typed, pasted or saved runs, and keep the answers side by side."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from vcexplore.base.types import Progress
from vcexplore.features.capacity.fit import report
from vcexplore.features.capacity.fit.charts import deviation_chart, estimate_chart, residual_chart
from vcexplore.features.capacity.fit.command import CALIBRATE, FIT, KNOWN_VC_DIM, RUNS_FILE, SCALE
from vcexplore.features.capacity.fit.pane_kept import Kept, SideBySideView
from vcexplore.features.capacity.fit.pane_rows import EXAMPLE, ROWS, format_rows
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.command import MEASURE, SAME_LEARNER
from vcexplore.features.capacity.measure.side_by_side.result import SideBySide
from vcexplore.features.capacity.measure.single import MeasureResult
from vcexplore.features.capacity.pane_answer import dimension_answer
from vcexplore.features.capacity.pane_fields import MEASURING, out_fields
from vcexplore.intake.text import Text, read_text
from vcexplore.params.domains import Free
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.data import DATA
from vcexplore.store.files import write_text
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import MORE, Action, Buttons, Spec
from vcexplore.tui.learner_fields import FILE_OPTIONS, ON_THIS_MACHINE, about_the_data, encoding_field, learner_fields
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.session import Session
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.form import Field
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.rows import CLEAR, clear_rows, has_no_rows
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words

_NAME = Parameter(
    "measurement_name",
    Free("NAME"),
    label="Name",
    help="the name under which the next measurement is kept",
    detail="Keep gives it to the answer on show instead. Measurements are kept until you quit, and Ctrl+S saves them.",
    unset="automatic",
)
_CHARTS = {"fit": estimate_chart, "curves": deviation_chart, "residuals": residual_chart}


class FitPane(Pane):
    ABOUT = (
        "A learner with more capacity fits switched labels better, and the way that fades with more data "
        "reveals its dimension. An exact learner's h is counted from the random labels that it can memorise; any "
        "other gets the size of the least-squares fit that overfits alike. It is a measurement, so any "
        "bound built on it is a heuristic."
    )
    FORM = (
        *learner_fields(model="least-squares", inputs="25"),
        Buttons("run", "stop", "send"),
        ROWS,
        Buttons(CLEAR.name, "save_rows"),
        RUNS_FILE,
        MORE,
        FILE_OPTIONS,
        encoding_field(RUNS_FILE.name, DATA.name, CALIBRATE.name),
        _NAME,
        Buttons("keep", "remove"),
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
        #: Whoever came by the command `fit` has rows, and no learner.
        self._first_focus: str | None = None

    def make_views(self) -> Iterable[View]:
        self._side_by_side, self._remark, self._words = SideBySideView(), Caption(classes="remark"), Words()
        yield View(
            "fit",
            "Answer",
            "For an exact learner: the share of random labelings that it fits, which falls as the points grow in "
            "number, and the curve of a class with the counted h. For any other: the mean deviation at each size ± 2 "
            "standard errors, and the curve of least squares with h parameters.",
            Plot("fit"),
            self._remark,
            needs_headline=True,
        )
        yield View(
            "curves",
            "Curves",
            "The mean deviations and three curves: that of least squares (linear), that of Vapnik, Levin and Le Cun "
            "(vll), and the envelope, above which no learner of its h can lie.",
            Plot("curves"),
            Caption("linear is the curve of least squares, and vll Vapnik, Levin and Le Cun's.", classes="remark"),
        )
        yield View(
            "residuals",
            "Misfit",
            "The residuals: each mean minus the fitted curve. A trend, or many bars that miss zero, shows a poor fit.",
            Plot("residuals"),
            Caption("Where a curve fits, its points scatter around zero with no trend.", classes="remark"),
        )
        yield self._side_by_side
        yield View("words", "Details", "Every reading of h, and what it means.", self._words)

    def _fit_question(self) -> Question:
        question = self.question(FIT)
        return question.but(file=Text("the runs", format_rows(self._runs))) if self._runs else question

    def _rows(self) -> str | None:
        """Return the rows that are fitted, or None while a file takes their place."""
        source = self._fit_question().arguments["file"]
        return source.content if isinstance(source, Text) else None

    def _shows_the_example(self) -> bool:
        return (self._rows() or "").split() == EXAMPLE.split()

    def _is_empty(self) -> bool:
        return (rows := self._rows()) is not None and has_no_rows(rows, ROWS)

    def questions(self) -> list[Question]:
        return [self._measured_by or self._fit_question()]

    def opened_by(self, command: Command) -> None:
        if command == MEASURE:
            self.notify("Press Ctrl+R to start measuring.")
        else:
            self._first_focus = ROWS.name

    def activate(self, focus: str | None = None) -> None:
        super().activate(focus or self._first_focus)

    def recompute(self) -> None:
        if self._is_empty():
            self.forget("fit")
            self._show()
            self.refresh_messages()
            return
        question = self._fit_question()
        self.ask("fit", question, question.ask, self._show)

    def on_field_edited(self, event: Field.Edited) -> None:
        if not self.jobs["measure"].wanted:
            self._measured_by = None
            self.forget("measure")
            self.refresh_messages()

    def field_to_blame(self, job: str, error: Exception) -> str | None:
        return super().field_to_blame(job, error) or (ROWS.name if job == "fit" else None)

    def _current_fit(self) -> FitResult | None:
        """Return the fit of the rows; or the measurement that they came from, which also knows its learner."""
        fit = cast(FitResult | None, self.result("fit"))
        kept = self._kept.find_same(fit)
        return (
            kept
            if isinstance(kept, MeasureResult) and fit and (kept.curves, kept.fits) == (fit.curves, fit.fits)
            else fit
        )

    def _unkept_answer(self) -> FitResult | None:
        """Return the answer on show, if it is the user's own and has not been kept."""
        fit = self._current_fit()
        return None if self._kept.find_same(fit) or self._shows_the_example() else fit

    def _all_measurements(self) -> SideBySide:
        return self._kept.beside(self._unkept_answer(), "measuring…" if self._runs else "on show, not kept")

    def _show(self, _: object = None) -> None:
        """Draw the view that is on show. The others are drawn when they are chosen."""
        result, view = self._current_fit(), self.views.current
        if view is self._side_by_side:
            self._side_by_side.show(self._all_measurements())
        elif view.key in _CHARTS:
            view.query_one(Plot).show(_CHARTS[view.key](result) if result else None)
            self._remark.say(_explain(result) if result else "")
        else:
            self._words.show(report.summary(result) if result else None, result.notes if result else ())

    def on_views_changed(self, event: Views.Changed) -> None:
        self._show()

    def _show_again(self) -> None:
        self._show()
        self.refresh_messages()

    def big_answer(self) -> BigAnswer | None:
        return dimension_answer(result) if (result := self._current_fit()) else None

    def headline(self) -> str:
        if (result := self._current_fit()) is None:
            return "Type a row such as 100 0.28 for each run, or press Ctrl+R to measure." if self._is_empty() else ""
        if self._shows_the_example():
            return "An example: least squares on 25 inputs"
        lines = [self._kept.name_of(result)]
        if isinstance(result, MeasureResult):
            lines += about_the_data(result, "Details")
        else:
            lines += [*result.notes[:1], *result.notes[-1:]]
        if EXAMPLE in (self._rows() or ""):
            lines.append(f"The example's rows count too. {CLEAR.title} removes them.")
        return "\n".join(dict.fromkeys(filter(None, lines)))

    def action_run(self) -> None:
        if self.jobs["measure"].wanted:
            return
        if own := self._unkept_answer():
            # The runs are about to take its place.
            self._kept.add(own)
        question = self.question(MEASURE)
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
        """Put the runs into the rows, however the measurement ended. A finished one adds its trials, and is kept."""
        if result is None:
            self._measured_by = None
        else:
            self._kept.add(result, self._take_name())
            if len(self._kept.names) == 2 and not self.session.in_a_lesson:
                self.views.select(self._side_by_side.key)
        if self._runs:
            self.fill(deviation_rows=format_rows(self._runs, result), file="")
            self._runs = []
            # The fit on show is of some of the runs, and would pass for another measurement.
            self.answers.pop("fit", None)
            self._asked.pop("fit", None)
        self.recompute()

    def _take_name(self) -> str:
        """Return the name that was typed, and clear its field."""
        name = self.fields[_NAME.name].text
        self.fill(**{_NAME.name: ""})
        return name

    def action_keep(self) -> None:
        if (result := self._current_fit()) is None or self.working:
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
        clear_rows(self.fields[ROWS.name])

    def offered(self) -> dict[str, str]:
        if (result := self._current_fit()) is None or result.vc_dim is None:
            return {}
        return {"vc_dim": f"{math.ceil(result.vc_dim * 10) / 10:.1f}", "estimated": "estimated"}

    def action_send(self) -> None:
        if (result := self._current_fit()) is None or not self.offered():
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
        """Return the answer on show; or if there are several measurements, all of them, whichever view is on show."""
        together = self._all_measurements()
        is_alone = len(together.measurements) < 2 and self.views.current is not self._side_by_side
        if is_alone or not together.measurements:
            return Export(drop_missing(fit=self._current_fit()), self.charts_on_show())
        return Export({"measurements": together}, self.charts_on_show())


def _explain(result: FitResult) -> str:
    """Return two short sentences for the picture: both readings of h, and what is proved."""
    readings = []
    if result.memorises is not None:
        readings.append(f"memorises about {result.memorises:,} random labels")
    if overfits := report.describe_overfitting(result):
        readings.append(overfits)
    if result.reading == "linear":
        readings.reverse()
    found = f"It {', and '.join(readings)}." if readings else "Only a large h can fit switched labels so well."
    return found if result.proved_vc_dim is None else f"{found} Its h is proved to be at most {result.proved_vc_dim:,}."
