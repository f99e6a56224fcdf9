"""The page Compare: which bound to use, the ranking, the curves, the formulas and the sample sizes."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from vcexplore.core.bounds import KINDS
from vcexplore.features.bounds.compare.advice import advise, advise_briefly, bars_on_one_scale
from vcexplore.features.bounds.compare.command import ALL, SWEEP
from vcexplore.features.bounds.compare.featured import featured_ids
from vcexplore.features.bounds.compare.pane_form import axes_by_label, setting_items
from vcexplore.features.bounds.compare.pane_ranked import (
    NO_CURVES,
    RankedPane,
    chosen_formula_view,
    details_view,
    ranking_view,
)
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.features.bounds.compare.sweep import report as sweep_report
from vcexplore.features.bounds.compare.sweep.axes import axes, parse_sweep
from vcexplore.features.bounds.compare.sweep.result import SweepResult
from vcexplore.features.bounds.samples import report as samples_report
from vcexplore.features.bounds.samples.command import ASSUMED_RATE, MARGIN, SAMPLES
from vcexplore.features.bounds.samples.result import BoundSize, SamplesResult
from vcexplore.params.domains import Choice
from vcexplore.params.numbers import is_percentage
from vcexplore.params.parameter import Parameter
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.report.wording.bounds import marked_name
from vcexplore.report.writers.console import one_line
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import TRAIN_ERRORS
from vcexplore.shared.parameters.figures import SHOW_AS
from vcexplore.tui.fields import Item, Spec
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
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
        "Transductive against classical. A transductive bound (blue) limits the error on your n test points, and "
        "assumes only that the points were split at random. A classical bound (orange) limits the true risk on all "
        "future data, and assumes that the points are independent draws from one source (i.i.d.). The bound to use is "
        "chosen without a look at your training errors, so its guarantee stands; the least of several limits can fail "
        "more often. An upper limit of 100% or more, or a lower limit of 0, is vacuous: true, and useless."
    )
    CURVES = (
        "curves",
        "hypergeometric,hti-sharp,hti,vc-original,compression,campi-garatti,stable-hypergeometric,"
        "pac-bayes-kl,pac-bayes-mcallester",
    )
    FOLLOWING = ("curves", "planner")

    @classmethod
    def items(cls) -> Iterable[Item]:
        return (*setting_items(), "Curves", _AXIS, _RANGE, _SCALE, SHOW_AS, "Sample size", MARGIN)

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts, with an assumed error rate as the errors, and a sweep as an axis and a range."""
        given = dict(given)
        if command is SAMPLES:
            rate = ASSUMED_RATE.check(given.pop(ASSUMED_RATE.name, ASSUMED_RATE.default))
            given[TRAIN_ERRORS.name] = f"{float(rate * 100):.12g}%"
            return super().opening(command, given) | {ALL.name: Spec(ALL).text_of(True)}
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
            "The best bound of each kind, the best published one and the textbook's, all as limits on the error on "
            "your test points. A classical bar (orange) also pays for the luck of those points; the ranking has its "
            "limit on the true risk. † marks a bound that is not peer-reviewed.",
            Plot("best"),
            Caption(id="advice", classes="remark"),
            needs_headline=True,
        )
        yield ranking_view()
        yield View(
            "curves",
            "Curves",
            "The limits marked ✓ in the ranking, along the axis chosen under More; the upright line is your setting. "
            "Along l, the error rate and n/l stay as they are. Limits above 100% are left out.",
            Plot("curves"),
            Caption(id="about-curves", classes="remark"),
        )
        yield chosen_formula_view()
        yield View(
            "planner",
            "Size",
            "For each bound, the least training size that brings its upper limit within the margin (under More) of "
            "your training error rate k/l. A size is enough only if the rate comes out the same, and since errors are "
            "whole counts, a slightly larger one can miss the margin again.",
            Plot("planner"),
            Words(id="all-sizes"),
            Caption("Blue: test error, n = l. Orange: true risk.", id="about-sizes", classes="remark"),
            needs_headline=True,
        )
        yield details_view()

    def opened_by(self, command: Command) -> None:
        if command == SAMPLES:
            self.views.select("planner")
        elif self.fields[_RANGE.name].text:
            self.views.select("curves")
        else:
            super().opened_by(command)

    def question_for(self, view: str, result: CompareResult) -> Question:
        if view == "curves":
            axis, span = axes_by_label()[self.fields["axis"].text], self.fields["range"].text.strip()
            sweep = f"{axis}={span}" if span else sweep_report.around(axis, result)
            return self.compare_question(sweep=sweep, bounds=",".join(self.drawn))
        if view == "planner":
            typed = self.fields["train_errors"].text.strip()
            rate = typed if is_percentage(typed) else f"{result.train_errors}/{result.train_size}"
            bounds = None if result.shows_all else ",".join(featured_ids(result))
            return self.question(SAMPLES, train_error_rate=rate, bounds=bounds)
        return super().question_for(view, result)

    def _offer_axes(self) -> None:
        """Offer the axes whose fields count for the kind of bound that is chosen."""
        specs = {label: self.form.spec_for(name) for label, name in axes_by_label().items()}
        labels = [
            label for label, spec in specs.items() if spec is None or self.form.is_shown(spec.name, self.session.values)
        ]
        if self.session.values.get(_AXIS.name, labels[0]) not in labels:
            self.fill(axis=labels[0], range="")
        cast(ChoiceField, self.fields[_AXIS.name]).offer(
            tuple(labels), self.session.values.get(_AXIS.name, labels[0]), {}
        )

    def recompute(self) -> None:
        self._offer_axes()
        super().recompute()

    def follow_up(self) -> None:
        result = self.ranking
        if self.views.is_shown("best"):
            self.query_one("#best", Plot).show(bars_on_one_scale(result) if result else None)
            self.query_one("#advice", Caption).say(self._advice(result) if result else "")
        if result is None or not self.drawn or not self.views.is_shown("curves"):
            self.forget("curves")
            self._show_curves(None)
        else:
            curves = self.question_for("curves", result)
            own_value = result.value_of(axes_by_label()[self.fields["axis"].text])
            key = curves, own_value, self.fields["scales"].text, self.fields[SHOW_AS.name].text
            self.ask("curves", key, curves.ask, self._show_curves)
        if result is None or not self.views.is_shown("planner"):
            self.forget("planner")
            self._show_planner(None)
        else:
            sizes = self.question_for("planner", result)
            self.ask("planner", sizes, sizes.ask, self._show_planner)

    def _advice(self, result: CompareResult) -> str:
        """Return which bound to use. In a small window the numbers are left to the bars, which need the room."""
        if not self.screen.has_class("-short"):
            return one_line(" ".join(advise(result)))
        return one_line(advise_briefly(result)) if len(result.kinds) == 1 else "Details says which to use of each kind."

    def on_resize(self) -> None:
        self.call_after_refresh(self._reword)

    def _reword(self) -> None:
        if self.ranking is not None:
            self.query_one("#advice", Caption).say(self._advice(self.ranking))
            self.refresh_messages()

    def on_field_edited(self, event: Field.Edited) -> None:
        if event.field.spec.name == "axis":
            self.fill(range="")
        if view := _VIEW_OF.get(event.field.spec.name):
            self.views.select(view)

    def _show_curves(self, swept: SweepResult | None) -> None:
        plot, caption = self.query_one("#curves", Plot), self.query_one("#about-curves", Caption)
        if swept is None or self.ranking is None:
            plot.show(None, "" if self.drawn else NO_CURVES)
            caption.say("")
            return
        log_x, log_y = _SCALES[self.fields["scales"].text]
        show_as = SHOW_AS.check(self.fields[SHOW_AS.name].text)
        title = f"{swept.points[0].side.capitalize()} limits"
        chart = sweep_report.curves(swept, self.drawn, title, None if log_x else False, log_y, show_as)
        plot.show(sweep_report.mark_setting(chart, swept, self.ranking))
        caption.say(self.explain_colours(chart))

    def _show_planner(self, result: SamplesResult | None) -> None:
        """Show a few sizes as bars, or all of them as the command's tables."""
        as_tables = self.ranking is not None and self.ranking.shows_all
        plot, words = self.query_one("#planner", Plot), self.query_one("#all-sizes", Words)
        plot.display, words.display, self.query_one("#about-sizes").display = not as_tables, as_tables, not as_tables
        words.show(samples_report.summary(result) if result and as_tables else None, tables_first=True)
        chart = samples_report.bars(result) if result else None
        missed = "None of these bounds reaches the margin." if result else ""
        plot.show(chart if chart and chart.intervals else None, missed)

    def _least_size(self) -> BoundSize | None:
        """The row with the smallest training size, preferring a built-in bound; or None."""
        sizes: SamplesResult | None = self.answers.get("planner")
        found = [size for size in (sizes.bounds if sizes else ()) if size.train_size]
        return min(found, key=lambda size: (not size.built_in, size.train_size or 0), default=None)

    def big_answer(self) -> BigAnswer | None:
        """Return the limit or, beside the sample sizes, the least of those."""
        if not self.views.is_shown("planner"):
            return super().big_answer()
        if (least := self._least_size()) is None:
            return None
        sizes: SamplesResult = self.answers["planner"]
        margin = "a heuristic, no guarantee" if sizes.heuristic else f"for a margin of {numerals.given(sizes.margin)}"
        details = (f"by {marked_name(least.declaration)}", margin)
        return BigAnswer(
            f"{least.train_size:,}", f"{least.train_size:,} training points", details, meaning_of_bound(least.id)
        )

    def describe_scope(self, row: BoundLimit) -> str:
        """Return the scope, in short where all its words would crowd the bars out of a small window."""
        result, is_tight = self.ranking, self.views.is_shown("best") and self.screen.has_class("-short")
        if is_tight and result is not None and result.kinds == ("posterior",):
            return "For the Gibbs classifier and a fixed prior"
        return super().describe_scope(row)

    def headline(self) -> str:
        if not self.views.is_shown("planner"):
            return super().headline()
        least = self._least_size()
        return "\n".join([f"For {least.holds_for}", *self.answers["planner"].notes]) if least else ""
