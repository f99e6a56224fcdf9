"""The pane Interval: the argument from one classifier's gap to a learner's interval."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.features.exact.gap.command import GAP, TEST_ERRORS
from vcexplore.features.exact.interval.charts import describe_interval, describe_shares, interval_charts
from vcexplore.features.exact.interval.command import INTERVAL
from vcexplore.features.exact.interval.formula import work_out_interval
from vcexplore.features.exact.interval.query import IntervalResult
from vcexplore.report.finding import report_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.wording.bounds import pointer_to_certify
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.command import Command
from vcexplore.shared.inputs.problem import read_errors
from vcexplore.shared.parameters.common import DELTA, SIDE, TEST_SIZE, TRAIN_ERRORS, TRAIN_SIZE
from vcexplore.shared.result import Result
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import CAPACITY_AMOUNT, CAPACITY_DETAILS, CAPACITY_KIND, MORE, Action, Buttons, Spec
from vcexplore.tui.pages import POINTER_TO_CERTIFY
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.formula import Formula, formula_view
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words


class IntervalPane(Pane):
    ABOUT = (
        "All your examples form one pool, split at random into a training and a test part. For one classifier, "
        "the gap between the two error rates follows an exact law, whose tails are tiny. A learner can choose "
        "among classifiers that make G different patterns of errors, called error vectors, so "
        "each may fail with chance δ/G only. That cuts the tails further out, and "
        "gives the interval. The views Gap, Tails and Capacity show these steps in turn."
    )
    FORM = (
        TRAIN_SIZE,
        TEST_SIZE,
        TRAIN_ERRORS,
        *CAPACITY_AMOUNT,
        DELTA,
        MORE,
        Spec(TEST_ERRORS, "", if_empty="not tested"),
        SIDE,
        CAPACITY_KIND,
        CAPACITY_DETAILS,
        Buttons("look_up"),
    )
    ACTIONS = (Action("look_up", "Look up ε", "The exact gap of one classifier whose error on the pool you know"),)

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts, with the test errors of any earlier question cleared."""
        return {TEST_ERRORS.name: ""} | super().opening(command, given)

    def make_views(self) -> Iterable[View]:
        yield View(
            "interval",
            "Answer",
            "The test errors to expect of your learner, beside those of a classifier that was fixed before the data "
            "were seen. If you have tested it, give the test errors under More to see whether they are a surprise. The "
            "next three views show why the interval holds.",
            Plot("interval"),
            Caption(id="explanation", classes="remark"),
            needs_headline=True,
        )
        yield View(
            "law",
            "Gap",
            "Take one fixed classifier, the worst that your training errors allow. Over all random splits of the "
            "pool, its test error minus its training error follows this law. The tails beyond the upright lines "
            "hold at most δ of the splits. Capacity plays no part yet.",
            Plot("law"),
            Caption(
                "For one fixed classifier, luck alone sets the gap. Its tails hold at most δ of the splits.",
                classes="remark",
            ),
        )
        yield View(
            "tails",
            "Tails",
            "The chance that one classifier shows a gap at least this large, on a log scale: −30 is 1e-30. A gap "
            "is ruled out where the curve lies below the level. One classifier has the level δ. A learner can "
            "reach G error patterns on the pool, and any of them might be the lucky one, so the level falls to δ/G "
            "and the upright cut-offs move out. The curve is so steep that a huge G costs only a modest gap.",
            Plot("tails"),
            Caption(id="shares", classes="remark"),
        )
        yield View(
            "capacity",
            "Cost",
            "The cut-off of the tails at each capacity. It grows roughly like the square root of h, and "
            "later like h itself. Where it crosses the observed gap is the least capacity that explains that gap.",
            Plot("capacity"),
            Caption("The more a learner can choose from, the larger the gap that luck can explain.", classes="remark"),
        )
        yield formula_view("Here it gives the interval's upper end, or for the side lower its lower end.")
        yield View("details", "Details", "The answer as the command prints it.", Words(id="words"))

    def action_look_up(self) -> None:
        self.go_to("epsilon", {})

    def questions(self) -> list[Question]:
        tested = self.fields[TEST_ERRORS.name].text.strip()
        return [self.question(INTERVAL), *([self.question(GAP)] if tested else [])]

    def recompute(self) -> None:
        interval, *gaps = questions = self.questions()
        self.ask("interval", questions, interval.ask, self._show_interval)
        for gap in gaps:
            self.ask("gap", gap, gap.ask, self._show_words)
        if not gaps:
            self.forget("gap")
            self._show_words(None)

    def _show_interval(self, result: IntervalResult | None) -> None:
        if result is None:
            self.forget("pictures")
            self.show_plots(())
        else:
            observed = _typed_test_errors(self.fields[TEST_ERRORS.name].text, result.test_size)
            self.ask_after_drawing("pictures", partial(interval_charts, result, observed), self._show_pictures)
        self.query_one("#shares", Caption).say(f"{describe_shares(result)}." if result else "")
        self.query_one("#explanation", Caption).say(describe_interval(result) if result else "")
        self._show_words(None)
        self._update_formula()

    def _show_pictures(self, pictures: Sequence[Figure] | None) -> None:
        self.show_plots(pictures or ())

    def stopped(self, job: str) -> None:
        """Clear the answer with its pictures, so that Ctrl+R asks for both again."""
        if job == "pictures":
            job = "interval"
            self.forget(job)
        super().stopped(job)

    def on_views_changed(self, event: Views.Changed) -> None:
        self._update_formula()

    def _update_formula(self) -> None:
        """Work the formula out for the answer on show, but only while its view is."""
        interval, formula = self.result("interval"), self.query_one(Formula)
        if isinstance(interval, IntervalResult) and self.views.is_shown("formula"):
            self.ask("formula", interval, lambda _: work_out_interval(interval), formula.show_working)
            return
        self.forget("formula")
        if formula.working is not None:
            formula.show_working(None)

    def _results(self) -> dict[str, Result]:
        return drop_missing(interval=self.result("interval"), gap=self.result("gap"))

    def _show_words(self, _: Any) -> None:
        interval, gap = self.result("interval"), self.result("gap")
        summary = report_of(interval).summary(interval) if interval else None
        self.query_one("#words", Words).show(summary, (gap.statement,) if gap else ())

    def big_answer(self) -> BigAnswer | None:
        interval = self.result("interval")
        if not isinstance(interval, IntervalResult):
            return None
        (low, high), (least, most) = interval.test_errors, interval.test_error_rate
        if interval.side == "lower":
            limit, direction = numerals.percent(least, "down", digits=3), "at least"
        else:
            limit, direction = numerals.percent(most, "up", digits=3), "at most"
        promise = f"with confidence {numerals.confidence(interval.delta)}"
        details = (f"{low:,} to {high:,} test errors", "a heuristic, no guarantee" if interval.heuristic else promise)
        return BigAnswer(limit, f"Test error {direction} {limit}", details, "transductive")

    def headline(self) -> str:
        results = self._results()
        interval = results.get("interval")
        if not isinstance(interval, IntervalResult):
            return ""
        lines = [f"For {interval.holds_for}"]
        if (count := _typed_test_errors(self.fields[TEST_ERRORS.name].text, interval.test_size)) is not None:
            low, high = interval.test_errors
            side = "inside" if low <= count <= high else "outside"
            lines.append(f"You observed {numerals.plural(count, 'test error')}: {side} the interval")
        if pointer_to_certify(interval):
            lines.append(POINTER_TO_CERTIFY)
        return "\n".join([*lines, *dict.fromkeys(note for result in results.values() for note in result.notes)])

    def exported(self) -> Export:
        return Export(self._results(), self.charts_on_show(), working=self.answers.get("formula"))


def _typed_test_errors(typed: str, test_size: int) -> int | None:
    """Return the count in the field, or None if it is empty or wrong, which the question on the gap reports."""
    try:
        return read_errors(Arguments({TEST_ERRORS.name: typed.strip()}), TEST_ERRORS, test_size)
    except InputError:
        return None
