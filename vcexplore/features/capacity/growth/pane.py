"""The page Growth: count a learner's error vectors, find its VC dimension, and test the union bound."""

from collections.abc import Iterable

from vcexplore.features.capacity.growth.command import GROWTH, POOL_SIZES, REPEATS, SPLITS, TRAINING, UNION_ETA
from vcexplore.features.capacity.growth.report import describe_growth, describe_looseness
from vcexplore.features.capacity.growth.result import GrowthResult
from vcexplore.features.capacity.pane_answer import NOT_PROVED
from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.shared.parameters.common import DELTA, SEED, SIDE, VC_DIM
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL
from vcexplore.tui.fields import MORE, Action, Buttons, Spec
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.learner_fields import FILE_OPTIONS, ON_THIS_MACHINE, about_the_data, encoding_field, learner_fields
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words


class GrowthPane(FormPane):
    COMMAND = GROWTH
    INVITATION = "Press Ctrl+R to count the patterns of errors that this learner can reach."
    ABOUT = (
        "On a few points, a learner can fit every labeling. On more it cannot, and the number that it reaches (the "
        "paper's Card Δ) grows only like a power of the points. That power, the degree, is the paper's effective "
        "dimension. Small pools are counted over all their splits. An exact learner, such as your own training "
        "function, is also counted point by point on a large pool, which gives its VC dimension."
    )
    FORM = (
        *learner_fields(model="threshold", inputs="2"),
        POOL_SIZES,
        Buttons("run", "stop"),
        MORE,
        FILE_OPTIONS,
        encoding_field(DATA.name),
        Spec(VC_DIM, "", if_empty="if known", stored_as="learner_vc_dim"),
        TRAINING,
        REPEATS,
        SPLITS,
        SEED,
        # Small enough for η times the count to stay below 1.
        Spec(UNION_ETA, "0.01"),
        DELTA,
        SIDE,
    )
    ACTIONS = (
        Action("run", "Count", "Count the error vectors (Ctrl+R)"),
        Action("stop", "Stop", "Stop counting (Esc)"),
    )
    WITHOUT_FIELD = ON_THIS_MACHINE

    def make_views(self) -> Iterable[View]:
        yield View(
            "counts",
            "Answer",
            "The count against the pool size, on log axes, where a power law is a straight line. Its slope is the "
            "degree. No count can lie above Sauer's sum, and a learner without any limit would reach all 2^m.",
            Plot("counts"),
            Caption(
                "A learner fits all 2^m labelings of a few points. Later its count is a power of m.",
                classes="remark",
            ),
            needs_headline=True,
        )
        yield View(
            "union",
            "Union bound",
            "The bounds add up one chance of failure for each error vector. This is the share of splits on which some "
            "vector really strays beyond its ε at δ/count. The paper conjectures that it is close to δ.",
            Plot("union"),
            Caption(id="looseness", classes="remark"),
        )
        yield View("words", "Details", "The counts, the limits that h puts on them, and the ε of each.", Words())

    def show(self, answer: Answer | None) -> None:
        super().show(answer)
        self.query(".remark").set(visible=answer is not None)
        result = answer.result if answer else None
        is_checked = answer is not None and len(answer.figures) > 1
        if answer and not is_checked:
            self.query_one("#union", Plot).show(None, "The union bound is checked on small pools: add 12 to the sizes.")
        remark = f"{describe_looseness(result)}." if is_checked and isinstance(result, GrowthResult) else ""
        self.query_one("#looseness", Caption).say(remark)

    def big_answer(self) -> BigAnswer | None:
        """Return the VC dimension if it was estimated, or else the degree, or else the least h."""
        if not isinstance(result := self.result(self.COMMAND.name), GrowthResult):
            return None
        degree = None if result.saturated or result.degree is None else f"{result.degree:.2f}"
        if (vc_dim := result.estimated_vc_dim) is not None:
            details = (f"grows with degree {degree}" if degree else "from memorised labels", NOT_PROVED)
            return BigAnswer(str(vc_dim), f"VC dimension about {vc_dim:,}", details, "measured")
        if degree is not None:
            sizes = f"on pools of up to {result.pools[-1].pool_size:,}"
            return BigAnswer(degree, f"Grows with degree {degree}", (sizes, NOT_PROVED), "measured")
        if (least := result.least_vc_dim) is not None:
            return BigAnswer(f"{least}+", f"h is at least {least:,}", ("the page Fit estimates it",), "measured")
        return None

    def headline(self) -> str:
        if not isinstance(result := self.result(self.COMMAND.name), GrowthResult):
            return super().headline()
        has_degree = result.degree is not None and not result.saturated
        lead = f"{result.model} on {result.data}" if has_degree else describe_growth(result)
        return "\n".join([lead, *about_the_data(result, "Details")])

    def is_quick(self, question: Question) -> bool:
        """Return whether the learner is one of those in NumPy, which are quick enough to count as the user types."""
        model = question.arguments[MODEL.name]
        return model in BUILT_IN and BUILT_IN[model].quick and not question.arguments[DATA.name]
