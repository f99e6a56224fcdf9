"""What the pages of Compare share: the setting's question, its ranking, and the curves that are switched on."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from rich.text import Text

from vcexplore.base.types import Progress
from vcexplore.core.bounds import BOUNDS, KINDS
from vcexplore.features.bounds.compare import report as compare_report
from vcexplore.features.bounds.compare.pane_form import KIND, kind_asked
from vcexplore.features.bounds.compare.pane_ranking import Ranking
from vcexplore.features.bounds.compare.ranking import CompareResult
from vcexplore.report.wording.bounds import pointer_to_certify
from vcexplore.shared.command import Command
from vcexplore.tui.fields import Action
from vcexplore.tui.job import Work
from vcexplore.tui.pages import POINTER_TO_CERTIFY
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words

NO_CURVES = "Switch a curve on in the ranking, with Space."


def ranking_view() -> View:
    return View(
        "ranking",
        "Ranking",
        "The margin is the distance from the training error to the limit; the last column says how many times the "
        "best margin it is. † marks a bound that is not peer-reviewed. Move with ↑ and ↓ to read about a bound. Space "
        "or a click switches its curve on (✓) or off (·). n/a means that it does not apply, and the text below says "
        "why.",
        Ranking(),
        Words(id="about-bound"),
    )


class RankedPane(Pane):
    ACTIONS = (Action("toggle_curve", "Curve on/off", "Show or hide the curve of the bound under the cursor"),)
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {
        "bounds": "all are ranked, and the ranking chooses the curves",
        "formula": "the ranking chooses it",
        "on_test": "it is what tells the two pages apart",
    }
    #: The name under which the session keeps which curves are on, and those that are on at first.
    CURVES: ClassVar[tuple[str, str]]
    #: The jobs that start from the ranking's checked values.
    FOLLOWING: ClassVar[tuple[str, ...]]

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        return super().opening(command, dict(given) | kind_asked(given))

    def compared(self, **changes: Any) -> Question:
        return self.question("compare", **{"sweep": None} | changes)

    def follow_up(self) -> None:
        """Ask what the views on show need beyond the ranking, or clear them if there is none."""
        raise NotImplementedError

    @property
    def _switched(self) -> set[str]:
        """The built-in bounds whose curves are on, and the user's own whose curves are off."""
        return set(self.session.values.get(*self.CURVES).split(","))

    def with_curves(self, ids: Collection[str]) -> dict[str, str]:
        """The session's values under which just those bounds are drawn."""
        return {self.CURVES[0]: ",".join(name for name, bound in BOUNDS.items() if (name in ids) == bound.built_in)}

    @property
    def drawn(self) -> list[str]:
        result, switched = self.answers.get("ranking"), self._switched
        asked = [bound for bound in BOUNDS.values() if result is None or bound.kind in result.kinds]
        asked = [bound for bound in asked if bound.reviewed or result is None or not result.published]
        return [bound.id for bound in asked if (bound.id in switched) == bound.built_in]

    def _rank(self, question: Question) -> Work:
        """Without the input that makes the chosen kind, the question would be one about a fixed classifier."""
        key = next((kind.key for kind in KINDS.values() if kind.subject == self.fields[KIND.name].text), None)

        def work(progress: Progress) -> Any:
            if key is not None:
                key.check(question.given().get(key.name))
            return question.ask(progress)

        return work

    def recompute(self) -> None:
        question = self.compared()
        self.ask("ranking", (question, self.fields[KIND.name].text), self._rank(question), self.show_ranking)
        if self.jobs["ranking"].wanted:
            self.postpone(*self.FOLLOWING)
        else:
            self.follow_up()

    def on_views_changed(self, event: Views.Changed) -> None:
        self.recompute()

    def show_ranking(self, result: CompareResult | None) -> None:
        self.query_one(Ranking).show(result, set(self.drawn))
        self._describe()
        self.follow_up()

    def on_ranking_moved(self) -> None:
        self._describe()

    def on_ranking_switched(self) -> None:
        self.action_toggle_curve()

    def action_toggle_curve(self) -> None:
        if (bound := self.query_one(Ranking).current) is not None:
            self.session.values[self.CURVES[0]] = ",".join(sorted(self._switched ^ {bound.id}))
            self.show_ranking(self.answers.get("ranking"))

    def _describe(self) -> None:
        bound = self.query_one(Ranking).current
        parts = compare_report.describe(bound) if bound else []
        lines = (Text.assemble((f"{heading}: ", "bold"), text) for heading, text in parts)
        self.query_one("#about-bound", Words).show_text(Text("\n").join(lines))

    def headline(self) -> str:
        result = self.answers.get("ranking")
        if result is None:
            return ""
        applying = [bound for bound in result.bounds if bound.limit is not None]
        pointer = [POINTER_TO_CERTIFY] if pointer_to_certify(result, applying) else []
        return "\n".join([compare_report.headline(result), *pointer, *result.notes])
