"""The pane Nested: fit ever larger classes to one sample, and choose among them by their limits."""

from collections.abc import Iterable
from typing import NamedTuple

from vcexplore.base.types import Progress
from vcexplore.core.bounds import TARGETS
from vcexplore.features.capacity.select.command import BOUND, SELECT
from vcexplore.features.capacity.select.result import SelectResult
from vcexplore.features.learn.nested import charts
from vcexplore.features.learn.nested.parameters import NESTED_SIZE, NOISE
from vcexplore.features.learn.nested.query import NestedFits, fit_nested
from vcexplore.report.finding import report_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, meaning_of_bound
from vcexplore.report.wording.bounds import name_and_id
from vcexplore.shared.parameters.common import DELTA, SEED
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import MORE, Action, Buttons, Spec
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.stripes import StripesView
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words

_JOB = SELECT.name
_SIZE, _NOISE = Spec(NESTED_SIZE, stored_as="nested_train_size"), Spec(NOISE, stored_as="nested_error_rate")


class _Choice(NamedTuple):
    result: SelectResult
    fits: NestedFits
    question: Question


class NestedPane(Pane):
    ABOUT = (
        "The true labels are positive on three intervals of a line, and some are switched at random. Each class holds "
        "every union of up to k intervals, so it holds the classes before it, and its VC dimension is 2k. The training "
        "error can only fall as k grows, but the limit also pays for capacity. Structural risk minimisation shares δ "
        "among the classes and takes the lowest limit. To choose among classes of your own, use Select."
    )
    FORM = (_SIZE, _NOISE, DELTA, Buttons("run"), MORE, SEED, Spec(BOUND, "hti"))
    ACTIONS = (Action("run", "Another sample", "Draw another sample, with the next seed (Ctrl+R)"),)

    def make_views(self) -> Iterable[View]:
        yield View(
            "classes",
            "Classes",
            "Where the best classifier of each class is positive, below the truth. Beside it are its training error, "
            "its limit and its true risk. A large class spends its spare intervals on the noise.",
            StripesView(),
            Caption("A large class spends its spare intervals on the noise.", classes="remark"),
        )
        yield View(
            "choice",
            "Choice",
            "The training error falls as the class grows. The limit and the true risk fall and then rise.",
            Plot("choice"),
            Caption("The training error only falls. The limit also pays for capacity, so it turns.", classes="remark"),
        )
        yield View("details", "Details", "The answer as the command prints it.", Words())

    def recompute(self) -> None:
        sample = [self.fields[spec.name].text.strip() or spec.example for spec in (_SIZE, _NOISE, Spec(SEED))]
        limit = self.question(SELECT, seed=None)

        def work(progress: Progress) -> _Choice:
            fits = fit_nested(*sample)
            question = limit.but(candidates=fits.candidates(), train_size=fits.train_size)
            return _Choice(question.ask(progress), fits, question)

        self.ask(_JOB, (sample, limit), work, self._show)

    def _show(self, choice: _Choice | None) -> None:
        if self.views.is_shown("classes"):
            self.query_one(StripesView).show(charts.stripes(choice.result, choice.fits) if choice else None)
        elif self.views.is_shown("choice"):
            self.query_one(Plot).show(charts.curves(choice.result, choice.fits) if choice else None)
        else:
            self.query_one(Words).show(report_of(choice.result).summary(choice.result) if choice else None)

    def on_views_changed(self, event: Views.Changed) -> None:
        self._show(self.answers.get(_JOB))

    def action_run(self) -> None:
        typed = self.fields[SEED.name].text.strip()
        self.fill(seed=SEED.domain.stepped(typed, 1))
        self.recompute()

    def big_answer(self) -> BigAnswer | None:
        if (choice := self.answers.get(_JOB)) is None or (limit := choice.result[choice.result.chosen].limit) is None:
            return None
        result: SelectResult = choice.result
        number = numerals.percent(limit, "up", digits=3)
        promise = "which says nothing" if limit >= 1 else f"with confidence {numerals.confidence(result.delta)}"
        claim = f"{TARGETS[result.target].name.capitalize()} at most {number}"
        return BigAnswer(
            number, claim, (f"in the chosen class, {result.chosen}", promise), meaning_of_bound(result.bound)
        )

    def headline(self) -> str:
        if (choice := self.answers.get(_JOB)) is None:
            return ""
        bound = choice.result.declaration
        return ", ".join((f"Limits by {name_and_id(choice.result.bound, bound)}", *bound.warnings))

    def questions(self) -> list[Question]:
        return [choice.question] if (choice := self.answers.get(_JOB)) else []

    def charts_on_show(self) -> list[Figure]:
        stripes = self.query_one(StripesView).picture
        return [stripes] if stripes and self.views.is_shown("classes") else super().charts_on_show()

    def exported(self) -> Export:
        return Export(drop_missing(select=self.result(_JOB)), self.charts_on_show())

    def export_name(self) -> str:
        return "nested.svg"
