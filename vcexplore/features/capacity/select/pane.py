"""The pane Select: choose a class by its bound, or a kernel by its margin."""

from collections.abc import Iterable

from vcexplore.features.capacity.select.command import (
    BOUND,
    CANDIDATES,
    COEF0,
    DEGREES,
    FOLDS,
    GAMMAS,
    STANDARDISE,
    TEST_DATA,
    TEST_SHEET,
)
from vcexplore.intake.text import Text
from vcexplore.params.domains import Choice
from vcexplore.params.numbers import as_exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, GROWTH_BOUND, SEED, TEST_SIZE, TRAIN_SIZE
from vcexplore.shared.parameters.data import DATA
from vcexplore.tui.fields import Action, Buttons, Only, Spec, filled
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.learner_fields import ALL_CORES, READING, encoding_field, reads_a_file
from vcexplore.tui.question import Question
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


class SelectPane(FormPane):
    COMMAND = "select"
    INVITATION = "Press Ctrl+R to train the kernels and choose one."
    ABOUT = (
        "A richer model makes fewer training errors but pays a larger capacity term. Their sum is U-shaped, "
        "and structural risk minimisation takes the bottom of the U. For kernels the capacity comes from the "
        "score R²|w|²: the squared radius of the data over the squared margin."
    )
    FORM = (
        _AMONG,
        Only(
            {_AMONG.name: "classes"},
            Spec(_ROWS, EXAMPLE, "name,vc_dim,train_errors", stored_as="class_rows", rows=True),
            Buttons(CLEAR.name),
            CANDIDATES,
            # The rows' errors were counted on one size, which another pane must not change.
            Spec(TRAIN_SIZE, str(_EXAMPLE_SIZE), stored_as="class_train_size"),
            Spec(ESTIMATED, stored_as="class_estimated", states=("proved", "estimated")),
            TEST_SIZE,
        ),
        Only(
            {_AMONG.name: "kernels"},
            Spec(DATA, if_empty=_USUAL_DATA),
            Only(reads_a_file, *READING),
            DEGREES,
            GAMMAS,
            COEF0,
            STANDARDISE,
            TEST_DATA,
            Only(filled(TEST_DATA.name), TEST_SHEET),
            FOLDS,
            SEED,
        ),
        encoding_field(CANDIDATES.name, DATA.name, TEST_DATA.name),
        "The limit",
        Spec(BOUND, "tightest"),
        DELTA,
        GROWTH_BOUND,
        Only({_AMONG.name: "kernels"}, Buttons("run", "stop")),
    )
    ACTIONS = (
        Action("run", "Choose", "Train the kernels and choose one (Ctrl+R)"),
        Action("stop", "Stop", "Stop training (Esc)"),
        CLEAR,
    )
    WITHOUT_FIELD = ALL_CORES

    def make_views(self) -> Iterable[View]:
        yield View("choice", "The U", "What the choice minimises, for each candidate in turn.", Plot("choice"))
        yield View("errors", "Real errors", "The errors that were counted, to set beside the U.", Plot("errors"))
        yield View("words", "Tables", "Every number for every candidate.", Words())

    def questions(self) -> list[Question]:
        question = self.question(self.COMMAND)
        if self._shows_the_example() and not self._is_at_the_examples_size():
            return [question.but(candidates=Text("rows", _as_rates(EXAMPLE)))]
        return [question.but(data=_USUAL_DATA) if question.arguments.get(DATA.name) == "" else question]

    def is_quick(self, question: Question) -> bool:
        return CANDIDATES.name in question.arguments

    def headline(self) -> str:
        answer, result = super().headline(), self.result(self.COMMAND)
        if result is None or CANDIDATES.name not in self.question(self.COMMAND).arguments:
            return answer
        if not self._shows_the_example():
            return "\n".join([answer, *dict.fromkeys((*result.notes[:1], *result.notes[-1:]))])
        if self._is_at_the_examples_size():
            return f"{answer}\nAn example, trained on {_EXAMPLE_SIZE:,} points."
        return f"{answer}\nThe example's training error rates, as if seen at this size. Its test errors are left out."

    def action_clear_rows(self) -> None:
        clear_rows(self.fields["class_rows"])

    def _shows_the_example(self) -> bool:
        rows = self.question(self.COMMAND).arguments.get(CANDIDATES.name)
        return isinstance(rows, Text) and rows.content.split() == EXAMPLE.split()

    def _is_at_the_examples_size(self) -> bool:
        return as_exact(self.fields["class_train_size"].text) == _EXAMPLE_SIZE


def _as_rates(example: str) -> str:
    """Its counts and its test errors belong to its own size."""
    rows = (line.split(",") for line in example.splitlines()[1:])
    return "name,vc_dim,train_errors\n" + "".join(
        f"{name},{vc_dim},{100 * int(errors) / _EXAMPLE_SIZE:g}%\n" for name, vc_dim, errors, _ in rows
    )
