"""The pane ε: the exact gap of one classifier whose error on the pool is known."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from vcexplore.features.exact.epsilon.command import MU, POOL_ERRORS
from vcexplore.params.domains import Whole
from vcexplore.params.parameter import only_one
from vcexplore.report.model import numerals
from vcexplore.shared.command import Command
from vcexplore.shared.inputs.problem import split_of
from vcexplore.shared.parameters.common import ETA, SIDE, SPLIT, TEST_SIZE, TRAIN_SIZE
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_MEANING = "The largest likely gap: one fixed classifier's two error rates can be {} apart"


class EpsilonPane(FormPane):
    COMMAND = "epsilon"
    ABOUT = (
        "All your examples form one pool, split at random into a training and a test part. If you know how often "
        "one classifier errs on the whole pool, ε is how far apart its two error rates can be. It is exact."
    )
    FORM = ("The split", TRAIN_SIZE, TEST_SIZE, "One classifier", MU, ETA, SIDE)
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {
        "pool_errors": "the field for μ takes a fraction",
        **dict.fromkeys(("batch", "sheet", "encoding"), "a file of questions has too many answers to show"),
    }

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """The errors on the pool become a rate."""
        given = dict(given)
        if (errors := given.pop(POOL_ERRORS.name, None)) is not None:
            only_one(mu=given.get(MU.name), pool_errors=errors)
            pool = split_of(*(given.get(size.name) for size in SPLIT)).pool_size
            given[MU.name] = f"{POOL_ERRORS.within(Whole(0, pool)).check(errors)}/{pool}"
        return super().opening(command, given)

    def is_quick(self, question: Question) -> bool:
        return True

    def make_views(self) -> Iterable[View]:
        yield View(
            "law",
            "Distribution",
            "How often each difference between test and training error arises, over all splits of the pool. "
            "The tails outside the upright lines lie beyond ε, and hold at most η of the splits.",
            Plot("law"),
        )
        yield View(
            "curve",
            "By pool error",
            "The exact ε at each pool error μ, under two simple formulas that limit it. The absolute one is the same "
            "for every μ, and the relative one is better when errors are rare. Both need as many test as training "
            "points.",
            Plot("curve"),
        )
        yield View("words", "In words", "The answer as a sentence that can be quoted.", Words())

    def headline(self) -> str:
        if (answer := self.answers.get(self.COMMAND)) is None:
            return super().headline()
        meaning = _MEANING.format(numerals.percent(answer.result.epsilon, "up"))
        return "\n".join([super().headline(), meaning, *answer.result.notes])
