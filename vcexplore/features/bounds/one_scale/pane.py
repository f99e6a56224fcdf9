"""The page One scale: transductive and classical bounds, both as limits on the test error."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import BOUNDS
from vcexplore.features.bounds.compare.command import ON_TEST, SWEEP
from vcexplore.features.bounds.compare.pane_form import setting_items
from vcexplore.features.bounds.compare.pane_ranked import (
    NO_CURVES,
    RankedPane,
    chosen_formula_view,
    details_view,
    ranking_view,
)
from vcexplore.features.bounds.compare.ranking import CompareResult
from vcexplore.features.bounds.compare.sweep import report as sweep_report
from vcexplore.features.bounds.compare.sweep.axes import axes, parse_sweep
from vcexplore.features.bounds.compare.sweep.result import SweepResult
from vcexplore.report.wording.bounds import ASSUMED_ON_ONE_SCALE
from vcexplore.shared.command import Command
from vcexplore.tui.fields import Item, Spec
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.form import Field
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View

#: The axis of each view of curves. The view, its job and the field of its range all have that name.
_AXES = {"over-n": "test_size", "over-l": "train_size"}
_ASSUMED = "Classical bounds (orange) assume more: i.i.d. data and unseen test points."


def _make_range_field(view: str) -> Spec:
    words = {"label": f"Range of {view[-1]}", "help": "FROM:TO, FROM:TO:POINTS or a list A,B,C", "detail": ""}
    return Spec(SWEEP.but(name=view, **words), if_empty="automatic")


class OneScalePane(RankedPane):
    ABOUT = (
        "A transductive bound limits the error on your n test points. A classical bound limits the true risk; here it "
        f"also pays for the luck of those n points, so that both limit the same thing. {ASSUMED_ON_ONE_SCALE}"
    )
    CURVES = (
        "curves_on_test",
        "hypergeometric,hypergeometric-sharp,hti-sharp,hti,clopper-pearson,campi-garatti,stable-hypergeometric,"
        "pac-bayes-transductive",
    )
    FOLLOWING = tuple(_AXES)

    @classmethod
    def items(cls) -> Iterable[Item]:
        return (*setting_items(), "Curves", *map(_make_range_field, _AXES))

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts, with a sweep as one of the ranges."""
        others = {name: value for name, value in given.items() if name not in (ON_TEST.name, SWEEP.name)}
        ranges = dict.fromkeys(_AXES, "")
        if (sweep := given.get(SWEEP.name)) is not None:
            swept, _ = parse_sweep(sweep)
            view = next((view for view, axis in _AXES.items() if axis == swept), None)
            if view is None:
                raise InputError("with `on_test` and `explore`, `sweep` must run along l or n")
            ranges[view] = sweep.partition("=")[2] or axes()[swept].default_range
        return super().opening(command, others) | ranges

    def make_views(self) -> Iterable[View]:
        marked = "The limits marked ✓ in the ranking; the upright line is your size."
        yield View(
            "over-n",
            "Over n",
            f"{marked} The training set stays as it is. On few test points every limit pays for their luck. On very "
            "many, hypergeometric rises again, since it pays for every labeling of the whole pool.",
            Plot("plot-over-n"),
            Caption(_ASSUMED, classes="remark"),
        )
        yield ranking_view()
        about = f"{marked} The training error rate and n/l stay as they are."
        yield View("over-l", "Over l", about, Plot("plot-over-l"), Caption(_ASSUMED, classes="remark"))
        yield chosen_formula_view()
        yield details_view()

    def opened_by(self, command: Command) -> None:
        if self.fields["over-l"].text:
            self.views.select("over-l")
        else:
            super().opened_by(command)

    def on_field_edited(self, event: Field.Edited) -> None:
        if event.field.spec.name in _AXES:
            self.views.select(event.field.spec.name)

    def compare_question(self, **changes: Any) -> Question:
        return super().compare_question(on_test=True, **changes)

    @property
    def drawn(self) -> list[str]:
        """The ids of the curves that are on. A limit on the Gibbs risk has no place on this scale."""
        return [name for name in super().drawn if BOUNDS[name].target != "gibbs_risk"]

    def question_for(self, view: str, result: CompareResult) -> Question:
        if view not in _AXES:
            return super().question_for(view, result)
        span = self.fields[view].text.strip()
        sweep = f"{_AXES[view]}={span}" if span else sweep_report.around(_AXES[view], result)
        return self.compare_question(sweep=sweep, bounds=",".join(self.drawn))

    def follow_up(self) -> None:
        result = self.ranking
        for view in _AXES:
            if result is None or not self.drawn or not self.views.is_shown(view):
                self.forget(view)
                self._show_curves(view, None)
            else:
                question = self.question_for(view, result)
                key = question, result.value_of(_AXES[view])
                self.ask(view, key, question.ask, partial(self._show_curves, view))

    def _show_curves(self, view: str, swept: SweepResult | None) -> None:
        plot = self.query_one(f"#plot-{view}", Plot)
        if swept is None or self.ranking is None:
            plot.show(None, "" if self.drawn else NO_CURVES)
            return
        chart = sweep_report.curves(swept, self.drawn, sweep_report.title_of(swept.points[0], "test_error"))
        plot.show(sweep_report.mark_setting(replace(chart, y_label="limit on the test error"), swept, self.ranking))

    def field_to_blame(self, job: str, error: Exception) -> str | None:
        return job if job in _AXES and self.fields[job].text else super().field_to_blame(job, error)
