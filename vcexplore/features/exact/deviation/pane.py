"""The pane Deviation: the largest gap of a learner on real data, beside the bounds on it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from vcexplore.base.types import Progress
from vcexplore.features.exact.deviation.command import DEVIATION, LEARNER_VC_DIM, POOL, SPLITS, TRAINING_ROWS
from vcexplore.features.exact.deviation.query import measure_rungs
from vcexplore.features.exact.deviation.question import Terms
from vcexplore.features.exact.deviation.report import charts, summary
from vcexplore.features.exact.deviation.result import DeviationResult
from vcexplore.features.exact.deviation.wording import describe_looseness, format_gap, label_gap, misses_many
from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.params.parameter import Parameter
from vcexplore.report.model import numerals
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.data import find_bundled
from vcexplore.shared.parameters.common import DELTA, ENCODING, SEED, SIDE
from vcexplore.shared.parameters.learner import MODEL, PARAM
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import MORE, Action, Buttons, Only, Spec, Texts
from vcexplore.tui.form_pane import CommandPane
from vcexplore.tui.learner_fields import ON_THIS_MACHINE, READING, about_the_data
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_JOB = DEVIATION.name
_TERMS = (DELTA, SIDE, LEARNER_VC_DIM)


def _own_field(parameter: Parameter[Any], opens_with: str | None = None, if_empty: str | None = None) -> Spec:
    """Return a field that no other page shares, so that what is typed there leaves this page's example alone."""
    return Spec(parameter, opens_with, if_empty, stored_as=f"deviation_{parameter.name}")


_DATA = _own_field(POOL, "breast_cancer")
_READING = tuple(_own_field(parameter) for parameter in (*READING, ENCODING))


def _needs_reading(texts: Texts) -> bool:
    """Return whether the data are a file, or something was typed about how to read them."""
    is_built_in = find_bundled(texts[_DATA.name].strip()) is not None
    return not is_built_in or any(texts[spec.name].strip() not in ("", spec.example) for spec in _READING)


class _Kept(NamedTuple):
    """The last result, whose trainings serve every question that differs from theirs only in its terms."""

    question: Question
    result: DeviationResult


class DeviationPane(CommandPane):
    COMMAND = DEVIATION
    ABOUT = (
        "The data are split at random many times, and the learner is trained on each training part. Every "
        "classifier that comes out is then scored on every split. That measures what the bounds are about: the "
        "largest gap between test and training error over all that the learner can reach. It needs every label, so "
        "it explains the bounds and certifies nothing."
    )
    FORM = (
        _own_field(MODEL, "stump"),
        _own_field(PARAM),
        _DATA,
        _own_field(TRAINING_ROWS, if_empty="half"),
        _own_field(SPLITS),
        DELTA,
        Buttons("run", "stop"),
        MORE,
        _own_field(LEARNER_VC_DIM, if_empty="if proved"),
        SIDE,
        _own_field(SEED),
        Only(_needs_reading, *_READING),
    )
    ACTIONS = (Action("run", "Run", "Train on every split (Ctrl+R)"), Action("stop", "Stop", "Stop training (Esc)"))
    WITHOUT_FIELD = ON_THIS_MACHINE

    _kept: _Kept | None = None

    def make_views(self) -> Iterable[View]:
        yield View(
            "bars",
            "Bars",
            "Each bar is a gap that only a share δ of the splits exceed. The first is exact, for one classifier fixed "
            "in advance. The next two are measured: for the classifier trained on that very split, and for the worst "
            "of all that were reached. Eq. 6 limits the worst by counting them, and eq. 8 by counting all that the VC "
            "dimension h allows. The textbook's bound is about the true risk. A hatched bar is a lower estimate.",
            Plot("bars"),
            Caption(id="looseness", classes="remark"),
            needs_headline=True,
        )
        yield View(
            "tails",
            "Tails",
            "The share of splits on which the gap is larger than each value, on a log axis: the measured laws, and the "
            "limits of eq. 6 and 8 on the worst. The distance across is what a bound loses in the gap, and the "
            "distance up what it loses in probability. The textbook's bound lies far off to the right.",
            Plot("tails"),
            Caption(id="crossing", classes="remark"),
        )
        yield View("details", "Details", "The answer as the command prints it.", Words())

    def action_run(self) -> None:
        """Train afresh, also after an answer: a file may have changed since."""
        if not self.jobs[_JOB].wanted:
            self._kept = None
        super().action_run()

    def _answers_at_once(self, question: Question) -> bool:
        return self._kept_for(question) is not None or _is_quick(question)

    def _clear(self) -> None:
        self._show(None)

    def _kept_for(self, question: Question) -> DeviationResult | None:
        return self._kept.result if self._kept and self._kept.question == _without_terms(question) else None

    def _ask(self, question: Question) -> None:
        kept = self._kept_for(question)

        def work(progress: Progress) -> DeviationResult:
            if kept is None:
                return cast(DeviationResult, question.ask(progress))
            terms = Arguments({term.name: question.given().get(term.name, term.default) for term in _TERMS})
            return measure_rungs(kept.trainings, Terms.read(terms), progress, kept.ladder)

        def keep_and_show(result: DeviationResult | None) -> None:
            if result is not None:
                self._kept = _Kept(_without_terms(question), result)
            self._show(result)

        self.ask(_JOB, question, work, keep_and_show)

    def _show(self, result: DeviationResult | None) -> None:
        if result is None:
            self.forget("pictures")
            self.show_plots(())
        else:
            self.ask_after_drawing("pictures", lambda _: charts(result), lambda made: self.show_plots(made or ()))
        self.query_one("#looseness", Caption).say(describe_looseness(result) if result else "")
        self.query_one("#crossing", Caption).say("Each curve falls to δ at its bar's end." if result else "")
        self.query_one(Words).show(summary(result) if result else None, result.notes if result else ())

    @property
    def _result(self) -> DeviationResult | None:
        return self.answers.get(_JOB)

    def big_answer(self) -> BigAnswer | None:
        if (result := self._result) is None:
            return None
        (worst,) = (rung for rung in result.rungs if rung.id == "uniform")
        quantile = f"{numerals.confidence(result.delta)} quantile of {numerals.plural(result.splits, 'split')}"
        details = (quantile, "explains, certifies nothing")
        return BigAnswer(format_gap(worst), f"Worst gap {label_gap(worst)}", details, "measured")

    def headline(self) -> str:
        if (result := self._result) is None:
            return "" if self.working or _JOB in self._problems else "Press Ctrl+R to train on every split."
        unseen = ["Count incomplete: ≥ marks a lower estimate"] if misses_many(result) else []
        return "\n".join([*(unseen or [f"{result.model} on {result.data}"]), *about_the_data(result, "Details")])

    def exported(self) -> Export:
        return Export(drop_missing(deviation=self._result), self.charts_on_show())


def _without_terms(question: Question) -> Question:
    """Return the question without the arguments that can change with no new training."""
    return question.but(**dict.fromkeys(term.name for term in _TERMS))


def _is_quick(question: Question) -> bool:
    """Return whether the question is quick enough to ask as the user types.

    It then uses no code or file of the user's, so a lesson may ask it too.
    """
    built_in = BUILT_IN.get(question.arguments[MODEL.name])
    return built_in is not None and built_in.quick and find_bundled(question.arguments[POOL.name]) is not None
