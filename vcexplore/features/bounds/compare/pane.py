"""The page Compare: the best of each kind, the ranking, the curves and the sample-size planner."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from vcexplore.core.bounds import KINDS
from vcexplore.features.bounds.compare.command import SWEEP
from vcexplore.features.bounds.compare.pane_best import Best
from vcexplore.features.bounds.compare.pane_form import axes_by_label, setting_items
from vcexplore.features.bounds.compare.pane_ranked import NO_CURVES, RankedPane, ranking_view
from vcexplore.features.bounds.compare.ranking import CompareResult
from vcexplore.features.bounds.compare.sweep import report as sweep_report
from vcexplore.features.bounds.compare.sweep.axes import axes, parse_sweep
from vcexplore.features.bounds.samples import report as samples_report
from vcexplore.features.bounds.samples.command import ASSUMED_RATE, MARGIN, SAMPLES
from vcexplore.params.domains import Choice
from vcexplore.params.numbers import is_percentage
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import TRAIN_ERRORS
from vcexplore.shared.parameters.figures import SHOW_AS
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import Item, Spec
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.form import ChoiceField, Field
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_SCALES = {
    "log x": (True, False),
    "log x and y": (True, True),
    "log y": (False, True),
    "linear": (False, False),
}
_AXIS = Parameter("axis", Choice(axes_by_label), "Axis", "what the curves run along", SWEEP.detail, example="size l")
_RANGE = Spec(
    SWEEP.but(label="Range", help="FROM:TO, FROM:TO:POINTS or a list A,B,C", detail=""),
    if_empty="automatic",
    stored_as="range",
)
_SCALE = Parameter("scales", Choice(_SCALES), "Scales", "which axes are logarithmic", example="log x")
_VIEW_OF = {"axis": "curves", "range": "curves", "scales": "curves", "show_as": "curves", "margin": "planner"}


class ComparePane(RankedPane):
    ABOUT = (
        "Transductive against classical. A transductive bound limits the error on your n test points, and assumes only "
        "that the points were split at random. A classical bound limits the true risk on all future data, and assumes "
        "that the points are independent draws from one source (i.i.d.). They are ranked apart here, and together on "
        "the page One scale. Each limit holds with probability 1−δ. An upper limit of 100% or more, or a lower limit "
        "of 0, is vacuous: true, and useless."
    )
    CURVES = (
        "curves",
        "hypergeometric,hti-sharp,burges,vc-original,compression,campi-garatti,stable-hypergeometric,"
        "pac-bayes-kl,pac-bayes-mcallester",
    )
    FOLLOWING = ("curves", "planner")

    @classmethod
    def items(cls) -> Iterable[Item]:
        return (*setting_items(), "Curves", _AXIS, _RANGE, _SCALE, SHOW_AS, "Sample size", MARGIN)

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """The planner's error rate becomes the training errors, and a sweep an axis and a range."""
        given = dict(given)
        if command is SAMPLES:
            rate = ASSUMED_RATE.check(given.pop(ASSUMED_RATE.name, ASSUMED_RATE.default))
            given[TRAIN_ERRORS.name] = f"{float(rate * 100):.12g}%"
        if (sweep := given.get(SWEEP.name)) is not None:
            swept, values = parse_sweep(sweep)
            if any(evidence.key and evidence.key.name == swept for evidence in KINDS.values()):
                given.setdefault(swept, values[0])
            given[_AXIS.name] = next(label for label, name in axes_by_label().items() if name == swept)
            given[SWEEP.name] = sweep.partition("=")[2] or axes()[swept].default_range
        return super().opening(command, given)

    def make_views(self) -> Iterable[View]:
        yield View(
            "best",
            "Best",
            "The tightest limit of each kind. Below it stand the best published one, where that is another, and the "
            "bound that textbooks teach. The bars are to one scale, and start from no errors.",
            Words(id="best"),
        )
        yield ranking_view()
        yield View(
            "curves",
            "Curves",
            "The limits marked ✓ in the ranking, along the axis chosen. Limits above 100% are left out.",
            Plot("curves"),
        )
        yield View(
            "planner",
            "Sample size",
            "For each bound, the least training size that brings its upper limit within the margin of your "
            "training error rate k/l, with as many test as training points.",
            Words(id="planner"),
        )

    def opened_by(self, command: str) -> None:
        if command == "samples":
            self.views.select("planner")
        elif self.fields[_RANGE.name].text:
            self.views.select("curves")

    def _curves_question(self, result: CompareResult) -> Question:
        axis, span = axes_by_label()[self.fields["axis"].text], self.fields["range"].text.strip()
        sweep = f"{axis}={span}" if span else sweep_report.around(axis, result)
        return self.compared(sweep=sweep, bounds=",".join(self.drawn))

    def _planner_question(self, result: CompareResult) -> Question:
        typed = self.fields["train_errors"].text.strip()
        rate = typed if is_percentage(typed) else f"{result.train_errors}/{result.train_size}"
        return self.question("samples", train_error_rate=rate)

    def _offer_axes(self) -> None:
        """The curves can run along an input only while its field is on show."""
        specs = {label: self.form.spec_for(name) for label, name in axes_by_label().items()}
        labels = [label for label, spec in specs.items() if spec is None or self.fields[spec.name].display]
        if self.session.values.get(_AXIS.name, labels[0]) not in labels:
            self.fill(axis=labels[0], range="")
        cast(ChoiceField, self.fields[_AXIS.name]).offer(
            tuple(labels), self.session.values.get(_AXIS.name, labels[0]), {}
        )

    def recompute(self) -> None:
        self._offer_axes()
        super().recompute()

    def follow_up(self) -> None:
        """The curves and the planner start from the ranking's checked values, and run only while on show."""
        result, plot = self.answers.get("ranking"), self.query_one(Plot)
        if result is None or not self.drawn or not self.views.is_shown("curves"):
            self.forget("curves")
            plot.show(None, "" if self.drawn else NO_CURVES)
        else:
            curves = self._curves_question(result)
            self.ask(
                "curves",
                (curves, self.fields["scales"].text, self.fields[SHOW_AS.name].text),
                curves.ask,
                self._show_curves,
            )
        self._plan()

    def _plan(self) -> None:
        """The planner is by far the slowest, so it waits until the others are drawn."""
        result = self.answers.get("ranking")
        if result is None or not self.views.is_shown("planner"):
            self._drop_plan()
        elif not (self.jobs["ranking"].wanted or self.jobs["curves"].wanted):
            sizes = self._planner_question(result)
            self.ask("planner", sizes, sizes.ask, self._show_planner)

    def _drop_plan(self) -> None:
        self.forget("planner")
        self._show_planner(None)

    def stopped(self, job: str) -> None:
        """What was to follow must not start now."""
        if job == "ranking":
            self.forget(job)
            self.show_ranking(None)
        if job != "planner":
            self.forget("curves")
            self.query_one(Plot).show(None)
        self._drop_plan()
        self.notify("Stopped. Ctrl+R starts again.")

    def on_field_edited(self, event: Field.Edited) -> None:
        if event.field.spec.name == "axis":
            self.fill(range="")
        if view := _VIEW_OF.get(event.field.spec.name):
            self.views.select(view)

    def show_ranking(self, result: CompareResult | None) -> None:
        self.query_one("#best", Words).show_text(Best(result) if result else "")
        super().show_ranking(result)

    def _show_curves(self, result: Any) -> None:
        log_x, log_y = _SCALES[self.fields["scales"].text]
        show_as = SHOW_AS.check(self.fields[SHOW_AS.name].text)
        title = result and f"{result.points[0].side.capitalize()} limits"
        chart = result and sweep_report.curves(result, self.drawn, title, None if log_x else False, log_y, show_as)
        self.query_one(Plot).show(chart)
        self.call_after_refresh(self._plan)

    def _show_planner(self, result: Any) -> None:
        self.query_one("#planner", Words).show(result and samples_report.summary(result), tables_first=True)

    def questions(self) -> list[Question]:
        result, view = self.answers.get("ranking"), self.views.current.key
        if result is None or view not in self.FOLLOWING:
            return [self.compared()]
        return [self._curves_question(result) if view == "curves" else self._planner_question(result)]

    def exported(self) -> Export:
        view = self.views.current.key
        return Export(
            present(compare=self.result(view if view in self.FOLLOWING else "ranking")), self.charts_on_show()
        )
