"""The pane Capacity: count a learner's error vectors, and test the union bound."""

from collections.abc import Iterable

from vcexplore.features.capacity.growth.command import POOL_SIZES, REPEATS, SPLITS, TRAINING, UNION_ETA
from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.shared.parameters.common import DELTA, SEED, SIDE, VC_DIM
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.tui.fields import Action, Buttons, Spec
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.learner_fields import ON_THIS_MACHINE, encoding_field, learner_fields
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words


class CapacityPane(FormPane):
    COMMAND = "growth"
    INVITATION = "Press Ctrl+R to count."
    ABOUT = (
        "Train on every split of a small pool, and count the distinct patterns of errors that come out. That "
        "count (the paper's Card Δ) is all that the bounds really need, and the degree of its growth with the pool "
        "is the paper's effective dimension. The bounds also add up one failure probability for each pattern; the "
        "union-bound check shows how much that gives away."
    )
    FORM = (
        "The learner",
        *learner_fields(model="threshold", inputs="2"),
        encoding_field(DATA.name),
        Spec(VC_DIM, "", if_empty="if known", stored_as="learner_vc_dim"),
        "The count",
        Spec(POOL_SIZES, "12,14,16"),
        TRAINING,
        REPEATS,
        SPLITS,
        SEED,
        "The union bound",
        # Small enough for η times the count to stay below 1.
        Spec(UNION_ETA, "0.01"),
        DELTA,
        SIDE,
        Buttons("run", "stop"),
    )
    ACTIONS = (
        Action("run", "Count", "Count the error vectors (Ctrl+R)"),
        Action("stop", "Stop", "Stop counting (Esc)"),
    )
    WITHOUT_FIELD = ON_THIS_MACHINE

    def make_views(self) -> Iterable[View]:
        yield View(
            "counts",
            "Counts",
            "The mean count against the pool size, on log axes, where a power law is a straight line. Its slope "
            "is the degree. No count can lie above Sauer's limit, and a learner without any limit would reach all 2^m.",
            Plot("counts"),
        )
        yield View(
            "union",
            "Union bound",
            "The share of splits on which some error vector strays beyond its ε at δ/count, under the union bound δ. "
            "The paper conjectures that the two are close.",
            Plot("union"),
        )
        yield View("words", "Tables", "The counts, the limits that h puts on them, and the ε that each gives.", Words())

    def headline(self) -> str:
        answer = super().headline()
        return f"Counted: the learner's distinct error patterns\n{answer}" if self.result(self.COMMAND) else answer

    def is_quick(self, question: Question) -> bool:
        """The learners written in NumPy are quick enough to count as you type."""
        model = question.arguments[MODEL.name]
        return model in BUILT_IN and BUILT_IN[model].quick and not question.arguments[DATA.name]
