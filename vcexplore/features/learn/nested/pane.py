"""The pane Nested: fit ever larger classes to one sample, and choose among them by their limits."""

from collections.abc import Iterable
from typing import NamedTuple

from vcexplore.base.types import Progress
from vcexplore.features.capacity.select.command import BOUND, SELECT
from vcexplore.features.capacity.select.result import SelectResult
from vcexplore.features.learn.nested import charts
from vcexplore.features.learn.nested.parameters import NESTED_SIZE, NOISE
from vcexplore.features.learn.nested.query import NestedFits, fit_nested
from vcexplore.report.finding import report_of
from vcexplore.shared.parameters.common import DELTA, SEED
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import Action, Buttons, Spec
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.stripes import StripesView
from vcexplore.tui.widgets.views import View

_JOB = SELECT.name
#: In the order in which `fit_nested` takes them.
_SAMPLE = (Spec(NESTED_SIZE, stored_as="nested_train_size"), Spec(NOISE, stored_as="nested_error_rate"), Spec(SEED))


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
    FORM = ("The sample", *_SAMPLE, Buttons("run"), "The limit", Spec(BOUND, "tightest"), DELTA)
    ACTIONS = (Action("run", "Another sample", "Draw another sample, with the next seed (Ctrl+R)"),)

    def make_views(self) -> Iterable[View]:
        yield View(
            "classes",
            "Classes",
            "Where the best classifier of each class is positive, below the truth. Beside it are its training error, "
            "its limit and its true risk. A large class spends its spare intervals on the noise.",
            StripesView(),
        )
        yield View(
            "choice",
            "The U",
            "The training error falls as the class grows. The limit and the true risk fall and then rise.",
            Plot("choice"),
        )

    def recompute(self) -> None:
        sample = [self.fields[spec.name].text.strip() or spec.example for spec in _SAMPLE]
        limit = self.question(SELECT.name, seed=None)

        def work(progress: Progress) -> _Choice:
            fits = fit_nested(*sample)
            question = limit.but(candidates=fits.candidates(), train_size=fits.train_size)
            return _Choice(question.ask(progress), fits, question)

        self.ask(_JOB, (sample, limit), work, self._show)

    def _show(self, choice: _Choice | None) -> None:
        self.query_one(StripesView).show(charts.stripes(choice.result, choice.fits) if choice else None)
        self.query_one(Plot).show(charts.curves(choice.result, choice.fits) if choice else None)

    def action_run(self) -> None:
        typed = self.fields[SEED.name].text.strip()
        self.fill(seed=SEED.domain.stepped(typed, 1))
        self.recompute()

    def headline(self) -> str:
        if (result := self.result(_JOB)) is None:
            return ""
        return f"Nested classes: unions of up to k intervals\n{report_of(result).summary(result).headline}"

    def questions(self) -> list[Question]:
        return [choice.question] if (choice := self.answers.get(_JOB)) else []

    def exported(self) -> Export:
        stripes = self.query_one(StripesView).picture
        return Export(present(select=self.result(_JOB)), self.charts_on_show() or ([stripes] if stripes else []))

    def export_name(self) -> str:
        return "nested.svg"
