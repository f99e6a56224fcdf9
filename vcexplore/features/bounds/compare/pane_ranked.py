"""What the pages Compare and One scale share: the ranking, its answer, the chosen bound and the curves that are on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from vcexplore.base.types import Progress
from vcexplore.core.bounds import BOUNDS, KINDS, TARGETS
from vcexplore.core.bounds.scopes import ESTIMATE_CAVEAT
from vcexplore.features.bounds.compare import report as compare_report
from vcexplore.features.bounds.compare.advice import useful_choices
from vcexplore.features.bounds.compare.command import ALL, COMPARE, FORMULA
from vcexplore.features.bounds.compare.formula.result import FormulaResult
from vcexplore.features.bounds.compare.pane_form import KIND, kind_asked
from vcexplore.features.bounds.compare.pane_ranking import Ranking
from vcexplore.features.bounds.compare.ranking import BoundLimit, CompareResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart
from vcexplore.report.model.palette import colour_of
from vcexplore.report.wording.bounds import SIDE_WORDS, marked_name, name_with_remarks, pointer_to_certify
from vcexplore.report.writers.console import one_line, printable
from vcexplore.shared.command import Command, capitalised
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import Action
from vcexplore.tui.job import Work
from vcexplore.tui.pages import POINTER_TO_CERTIFY
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.form import Field
from vcexplore.tui.widgets.formula import Formula, formula_view
from vcexplore.tui.widgets.views import View, Views
from vcexplore.tui.widgets.words import Words

NO_CURVES = "Switch a curve on in the ranking, with Space."


class ChosenFormula(Formula):
    """The formula of the chosen bound, with keys that choose another."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Next bound"),
        Binding("left", "step(-1)", show=False),
    ]

    @dataclass
    class Stepped(Message):
        step: int

    def action_step(self, step: int) -> None:
        self.post_message(self.Stepped(step))


def ranking_view() -> View:
    return View(
        "ranking",
        "Rank",
        "Move with ↑ and ↓ to choose a bound. Enter shows its formula, Space or a click switches its curve on (✓) or "
        "off (·), and a lists all the bounds. † marks one that is not peer-reviewed. The margin is the distance from "
        "the training error to the limit, and ÷ best says how many times the least margin it is.",
        Ranking(),
        Caption(id="about-chosen", classes="remark"),
    )


def chosen_formula_view() -> View:
    return formula_view("← and → choose another bound, and so does the ranking.", ChosenFormula)


def details_view() -> View:
    about = "All about the bound that is chosen in the ranking, and the answer in the command's words."
    return View("details", "Details", about, Words(id="details"))


class RankedPane(Pane):
    """A page that ranks the bounds. Its other views follow from the ranking, and are computed only while on show."""

    ACTIONS = (
        Action("toggle_curve", "Curve on/off", "Show or hide the curve of the chosen bound"),
        Action("toggle_all", "All bounds", "Show every bound, or only a few"),
        Action("show_formula", "Formula", "Work out the chosen bound with your numbers"),
    )
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {
        "bounds": "all are ranked, and the ranking chooses the curves",
        "on_test": "it is what tells the two pages apart",
    }
    #: The name under which the session keeps which curves are on, and those that are on at first.
    CURVES: ClassVar[tuple[str, str]]
    #: The jobs that start from the ranking's checked values.
    FOLLOWING: ClassVar[tuple[str, ...]]

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        return super().opening(command, dict(given) | kind_asked(given))

    def opened_by(self, command: Command) -> None:
        if self.fields[FORMULA.name].text:
            self.views.select("formula")

    def compare_question(self, **changes: Any) -> Question:
        """Return the question of `compare` that the fields ask, with those changes."""
        return self.question(COMPARE, **{"sweep": None, "formula": None} | changes)

    def follow_up(self) -> None:
        """Ask what the page's own views need beyond the ranking, or clear them if there is none."""
        raise NotImplementedError

    def question_for(self, view: str, result: CompareResult) -> Question:
        """Return the command that gives what a view shows."""
        chosen = self.chosen
        return self.compare_question(formula=chosen.id) if view == "formula" and chosen else self.compare_question()

    @property
    def ranking(self) -> CompareResult | None:
        return self.answers.get("ranking")

    @property
    def chosen(self) -> BoundLimit | None:
        """The row of the bound that its field names, or else that of the recommended one."""
        if (result := self.ranking) is None:
            return None
        rows = {row.id: row for row in result.shown_bounds}
        wanted = (self.fields[FORMULA.name].text, *(choice.id for choice in useful_choices(result)), *rows)
        return next(rows[name] for name in wanted if name in rows)

    @property
    def _switched(self) -> set[str]:
        """The built-in bounds whose curves are on, and the user's own whose curves are off."""
        return set(self.session.values.get(*self.CURVES).split(","))

    def with_curves(self, ids: Collection[str]) -> dict[str, str]:
        """Return the session's values under which just those bounds are drawn."""
        return {self.CURVES[0]: ",".join(name for name, bound in BOUNDS.items() if (name in ids) == bound.built_in)}

    @property
    def drawn(self) -> list[str]:
        """The ids of the bounds whose curves are on, of those that the question is about."""
        result, switched, asked = self.ranking, self._switched, list(BOUNDS.values())
        if result is not None:
            asked = [
                bound for bound in asked if bound.kind in result.kinds and (bound.reviewed or not result.published)
            ]
        return [bound.id for bound in asked if (bound.id in switched) == bound.built_in]

    def _rank(self, question: Question) -> Work:
        """Return the work of ranking. It requires the chosen kind's input, or it would be for a fixed classifier."""
        key = next((kind.key for kind in KINDS.values() if kind.subject == self.fields[KIND.name].text), None)

        def work(progress: Progress) -> Any:
            if key is not None:
                key.check(question.given().get(key.name))
            return question.ask(progress)

        return work

    def recompute(self) -> None:
        question = self.compare_question()
        self.ask("ranking", (question, self.fields[KIND.name].text), self._rank(question), self.show_views)
        if self.jobs["ranking"].wanted:
            self.postpone(*self.FOLLOWING, "formula")
        else:
            self.show_views(self.ranking)

    def on_views_changed(self, event: Views.Changed) -> None:
        self.recompute()
        self.refresh_messages()

    def on_field_edited(self, event: Field.Edited) -> None:
        if event.field.spec.name == FORMULA.name:
            self.views.select("formula")
        elif event.field.spec.name == KIND.name:
            self.fill(formula="")

    def show_views(self, result: CompareResult | None) -> None:
        """Bring the view on show up to date with the ranking."""
        chosen = self.chosen
        if self.views.is_shown("ranking"):
            self.query_one(Ranking).show(result, set(self.drawn), chosen.id if chosen else None)
            self.query_one("#about-chosen", Caption).say(_introduce(chosen) if chosen else "")
        if self.views.is_shown("details"):
            self.query_one("#details", Words).show_text(_list_details(result, chosen) if result and chosen else "")
        if result is not None and self.views.is_shown("formula"):
            question = self.question_for("formula", result)
            self.ask("formula", question, question.ask, self._show_formula)
        else:
            self.forget("formula")
            self._show_formula(None)
        if self.views.current.key in self.FOLLOWING:
            # Work in the background would hold up the frame that shows the answer.
            self.call_after_refresh(self._follow_up_if_current)
        else:
            self.follow_up()

    def _follow_up_if_current(self) -> None:
        if not self.jobs["ranking"].wanted:
            self.follow_up()

    def _show_formula(self, result: FormulaResult | None) -> None:
        self.query_one(ChosenFormula).show_working(result.working if result else None)

    def explain_colours(self, chart: Chart) -> Text:
        """Return a sentence that says what the curves of each colour limit."""
        rows = {row.id: row for row in self.ranking.shown_bounds} if self.ranking else {}
        drawn = (rows[series.bound] for series in chart.series if series.bound in rows)
        phrases = [
            Text.assemble((approach, colour_of(approach, on_dark=self.app.current_theme.dark)), f" on the {name}")
            for approach, name in dict.fromkeys((row.approach, TARGETS[row.target].name) for row in drawn)
        ]
        return Text.assemble("Limits: ", Text(", ").join(phrases), ".") if phrases else Text()

    def _choose(self, bound_id: str) -> None:
        self.fill(formula=bound_id)
        self.recompute()

    def on_ranking_moved(self, event: Ranking.Moved) -> None:
        self._choose(event.bound_id)

    def on_ranking_asked(self, event: Ranking.Asked) -> None:
        self.perform(event.action)

    def on_chosen_formula_stepped(self, event: ChosenFormula.Stepped) -> None:
        result, chosen = self.ranking, self.chosen
        if result and chosen and (ids := [row.id for row in result.shown_bounds if row.limit is not None]):
            self._choose(ids[(ids.index(chosen.id) + event.step) % len(ids) if chosen.id in ids else 0])

    def action_toggle_curve(self) -> None:
        if (bound := self.chosen) is not None:
            self.session.values[self.CURVES[0]] = ",".join(sorted(self._switched ^ {bound.id}))
            self.recompute()

    def action_toggle_all(self) -> None:
        field = self.fields[ALL.name]
        self.fill(all=field.spec.text_of(not field.spec.argument(field.text)))
        self.recompute()

    def action_show_formula(self) -> None:
        self.views.select("formula")

    def big_answer(self) -> BigAnswer | None:
        """Return the recommended bound's limit on the test error or, beside a formula, that formula's own limit."""
        result = self.ranking
        if result is None:
            return None
        choices, chosen = useful_choices(result), self.chosen
        if self.views.is_shown("formula") and chosen is not None:
            row, target, limit = chosen, chosen.target, chosen.limit
        elif choices and (on_test := choices[0].test_error_limit) is not None:
            row, target, limit = result[choices[0].id], "test_error", on_test
        elif choices:
            row = result[choices[0].id]
            target, limit = row.target, row.limit
        else:
            return None
        if limit is None or not 0 < limit < 1:
            return None
        words = SIDE_WORDS[result.side]
        number = numerals.percent(limit, words.rounding, digits=3)
        confidence = numerals.confidence(result.delta)
        promise = (
            f"{confidence} confidence, i.i.d. data" if row.approach == "classical" else f"with confidence {confidence}"
        )
        details = (f"by {marked_name(row.declaration)}", "a heuristic, no guarantee" if result.heuristic else promise)
        claim = f"{capitalised(TARGETS[target].name)} {words.relation} {number}"
        return BigAnswer(number, claim, details, row.approach if row.built_in else "yours")

    def describe_scope(self, row: BoundLimit) -> str:
        """Return the line that says for which classifiers the answer holds."""
        # The big answer already says that it is a heuristic.
        clauses = (clause for clause in row.holds_for.split("; ") if not clause.startswith(ESTIMATE_CAVEAT))
        return f"For {'; '.join(clauses)}"

    def headline(self) -> str:
        result = self.ranking
        if result is None:
            return ""
        answered = self.chosen if self.views.is_shown("formula") else None
        if self.big_answer() is None:
            lines = [] if answered else [compare_report.headline(result)]
        else:
            lines = [] if answered else [self.describe_scope(result[useful_choices(result)[0].id])]
        applying = [bound for bound in result.bounds if bound.limit is not None]
        pointer = [POINTER_TO_CERTIFY] if pointer_to_certify(result, applying) else []
        return "\n".join([*lines, *pointer, *result.notes])

    def questions(self) -> list[Question]:
        result = self.ranking
        return [self.compare_question() if result is None else self.question_for(self.views.current.key, result)]

    def exported(self) -> Export:
        view = self.views.current.key
        job = view if view in (*self.FOLLOWING, "formula") else "ranking"
        return Export(drop_missing(compare=self.result(job)), self.charts_on_show())


def _introduce(row: BoundLimit) -> Text:
    """Return a bound's name and what it is good for, or why it does not apply."""
    about = row.declaration.about if row.reason is None else f"it does not apply ({row.reason})."
    return Text.assemble((one_line(f"{name_with_remarks(row)}: "), "bold"), one_line(about))


def _list_details(result: CompareResult, row: BoundLimit) -> Text:
    parts = [*compare_report.describe(row), ("\nThe answer", result.statement)]
    return Text("\n").join(
        Text.assemble((printable(f"{heading}: "), "bold"), printable(text)) for heading, text in parts
    )
