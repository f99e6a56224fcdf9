"""The page Select: choose a class by its bound, or a kernel by its margin."""

from collections.abc import Iterable, Mapping
from typing import Any

from vcexplore.core.bounds import TARGETS
from vcexplore.features.capacity.select.command import (
    BOUND,
    CANDIDATES,
    COEF0,
    DEGREES,
    FOLDS,
    GAMMAS,
    SELECT,
    STANDARDISE,
    TEST_DATA,
    TEST_SHEET,
)
from vcexplore.features.capacity.select.report import (
    CHOOSE_OTHERWISE,
    describe_agreement,
    describe_target,
    name_bound,
    name_kernel,
)
from vcexplore.features.capacity.select.result import SelectResult
from vcexplore.intake.text import Text
from vcexplore.params.domains import Choice
from vcexplore.params.numbers import as_exact
from vcexplore.params.parameter import Parameter
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, GROWTH_BOUND, SEED, TEST_SIZE, TRAIN_SIZE
from vcexplore.shared.parameters.data import DATA
from vcexplore.tui.fields import MORE, Action, Buttons, Only, Spec, filled
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.learner_fields import ALL_CORES, FILE_OPTIONS, LABEL_FIELD, about_the_data, encoding_field
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.rows import CLEAR, clear_rows
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

# Least squares on the polynomials of two inputs, trained on 1,000 points of which 5% have a wrong label, and tested on
# 20,000. A test repeats the experiment.
EXAMPLE = """\
name,vc_dim,train_errors,test_error_rate
degree 1,3,173,0.180
degree 2,6,164,0.168
degree 3,10,97,0.102
degree 5,21,82,0.081
degree 8,45,53,0.065
degree 12,91,53,0.065
degree 18,190,47,0.074
degree 25,351,37,0.091
"""
_EXAMPLE_SIZE = 1000
_AMONG = Parameter(
    "among",
    Choice(("classes", "kernels")),
    label="Choose among",
    help="classes whose dimensions and training errors you enter, or kernels trained on your data",
    detail="Classes are ranked by a guaranteed limit. Kernels are ranked by a score from their margins.",
    example="classes",
)
_ROWS = CANDIDATES.but(
    label="Classes",
    help="a row for each class: its name, its VC dimension and its training errors",
    detail="Fix the list before you see the data; δ is shared equally among its rows. A fourth column, "
    "test_error_rate, is drawn under Real errors. The example is least squares on polynomials of two inputs, with "
    "1,000 training points.",
)
_USUAL_DATA = "sklearn:digits"
_CLASSES, _KERNELS = {_AMONG.name: "classes"}, {_AMONG.name: "kernels"}


class SelectPane(FormPane):
    COMMAND = SELECT
    INVITATION = "Press Ctrl+R to train the kernels and choose one."
    ABOUT = (
        "A richer model makes fewer training errors but pays a larger capacity term. Their sum is U-shaped, "
        "and structural risk minimisation takes the bottom of the U. For kernels the capacity comes from the "
        "score R²|w|²: the squared radius of the data over the squared margin."
    )
    FORM = (
        _AMONG,
        Only(
            _CLASSES,
            Spec(_ROWS, EXAMPLE, "name,vc_dim,train_errors", stored_as="class_rows", rows=True),
            Buttons(CLEAR.name),
            CANDIDATES,
            # The rows' errors were counted on one size, which another pane must not change.
            Spec(TRAIN_SIZE, str(_EXAMPLE_SIZE), stored_as="class_train_size"),
            Spec(ESTIMATED, stored_as="class_estimated", states=("proved", "estimated")),
        ),
        Only(
            _KERNELS,
            Spec(DATA, if_empty=_USUAL_DATA),
            LABEL_FIELD,
            DEGREES,
            GAMMAS,
            STANDARDISE,
            Buttons("run", "stop"),
        ),
        MORE,
        Only(_KERNELS, FILE_OPTIONS, COEF0, TEST_DATA, Only(filled(TEST_DATA.name), TEST_SHEET), FOLDS, SEED),
        encoding_field(CANDIDATES.name, DATA.name, TEST_DATA.name),
        DELTA,
        Spec(BOUND, "tightest"),
        GROWTH_BOUND,
        Only(_CLASSES, TEST_SIZE),
    )
    ACTIONS = (
        Action("run", "Choose", "Train the kernels and choose one (Ctrl+R)"),
        Action("stop", "Stop", "Stop training (Esc)"),
        CLEAR,
    )
    WITHOUT_FIELD = ALL_CORES

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Open on the classes, unless an argument that was given is about kernels."""
        return _CLASSES | super().opening(command, given)

    def make_views(self) -> Iterable[View]:
        yield View(
            "choice",
            "Answer",
            "What the choice minimises, for each candidate in turn. It forms a U, and the bottom wins.",
            Plot("choice"),
            Caption(id="why", classes="remark"),
            needs_headline=True,
        )
        yield View("errors", "Real errors", "The errors that were counted, to set beside the U.", Plot("errors"))
        yield View("words", "Details", "Every number for every candidate.", Words())

    def questions(self) -> list[Question]:
        question = self.question(self.COMMAND)
        if self._shows_the_example() and not self._is_at_the_examples_size():
            return [question.but(candidates=Text("rows", _as_rates(EXAMPLE)))]
        return [question.but(data=_USUAL_DATA) if question.arguments.get(DATA.name) == "" else question]

    def is_quick(self, question: Question) -> bool:
        return CANDIDATES.name in question.arguments

    def show(self, answer: Answer | None) -> None:
        super().show(answer)
        result = answer.result if answer else None
        self.query_one("#why", Caption).say(_explain(result) if isinstance(result, SelectResult) else "")

    def big_answer(self) -> BigAnswer | None:
        if not isinstance(result := self.result(self.COMMAND.name), SelectResult):
            return None
        chosen = result[result.chosen]
        if result.chosen_by == "score":
            score = numerals.number(chosen.score or 0, 3)
            details = (f"the least score, {score}", "no guarantee")
            return BigAnswer(score.replace(",", ""), f"Chosen {name_kernel(chosen.name)}", details, "measured")
        limit = numerals.percent(chosen.limit or 0, "up", digits=3)
        promise = (
            "a heuristic, no guarantee" if result.heuristic else f"with confidence {numerals.confidence(result.delta)}"
        )
        details = (f"{TARGETS[result.target].name} at most {limit}", promise)
        if chosen.vacuous:
            details = ("every limit is vacuous", "no guarantee")
        return BigAnswer(limit, f"Chosen {chosen.name}", details, meaning_of_bound(result.bound))

    def headline(self) -> str:
        if not isinstance(result := self.result(self.COMMAND.name), SelectResult):
            return super().headline()
        if result.chosen_by == "score":
            return "\n".join([describe_agreement(result, result[result.chosen]), *about_the_data(result, "Details")])
        lines = [f"{CHOOSE_OTHERWISE}."] if result.heuristic else []
        if result.test_size is not None:
            lines.append(f"The limit is on the {describe_target(result)}.")
        if not self._shows_the_example():
            lines += dict.fromkeys((*result.notes[:1], *result.notes[-1:]))
        elif self._is_at_the_examples_size():
            lines.append(f"An example, trained on {_EXAMPLE_SIZE:,} points")
        else:
            lines.append("The example's training error rates, as if seen at this size. Its test errors are left out.")
        return "\n".join(lines)

    def action_clear_rows(self) -> None:
        clear_rows(self.fields["class_rows"])

    def _shows_the_example(self) -> bool:
        rows = self.question(self.COMMAND).arguments.get(CANDIDATES.name)
        return isinstance(rows, Text) and rows.content.split() == EXAMPLE.split()

    def _is_at_the_examples_size(self) -> bool:
        return as_exact(self.fields["class_train_size"].text) == _EXAMPLE_SIZE


def _explain(result: SelectResult) -> str:
    """Return why the candidates form a U, and for classes, which bound gave the limits."""
    if result.chosen_by == "score":
        return "A wide margin for the data's radius means little capacity. The least score wins."
    return f"Richer classes err less, but pay for their capacity. Bound: {name_bound(result)}."


def _as_rates(example: str) -> str:
    """Return the example with rates in place of counts and without its test errors, which belong to its own size."""
    rows = (line.split(",") for line in example.splitlines()[1:])
    return "name,vc_dim,train_errors\n" + "".join(
        f"{name},{vc_dim},{100 * int(errors) / _EXAMPLE_SIZE:g}%\n" for name, vc_dim, errors, _ in rows
    )
