"""The pane Gap ε: the exact gap of one classifier whose error on the pool is known."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from vcexplore.base.types import Side
from vcexplore.features.exact.epsilon.command import EPSILON, MU, POOL_ERRORS
from vcexplore.features.exact.epsilon.result import EpsilonResult
from vcexplore.params.domains import Whole
from vcexplore.params.parameter import only_one
from vcexplore.report.model import numerals
from vcexplore.shared.command import Command
from vcexplore.shared.inputs.split import check_split
from vcexplore.shared.parameters.common import ETA, SIDE, SPLIT, TEST_SIZE, TRAIN_SIZE
from vcexplore.tui.fields import MORE
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_CLAIMS: dict[Side, str] = {"two": "Gap at most", "upper": "Test − training ≤", "lower": "Training − test ≤"}


class EpsilonPane(FormPane):
    COMMAND = EPSILON
    ABOUT = (
        "All your examples form one pool, split at random into a training and a test part. If you know how often "
        "one classifier errs on the whole pool, ε is how far apart its two error rates can be. It is exact."
    )
    FORM = (TRAIN_SIZE, TEST_SIZE, MU, ETA, MORE, SIDE)
    WITHOUT_FIELD: ClassVar[Mapping[str, str]] = {
        "pool_errors": "the field for μ takes a fraction",
        **dict.fromkeys(("batch", "sheet", "encoding"), "a file of questions has too many answers to show"),
    }

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts, with a count of errors on the pool turned into a rate."""
        given = dict(given)
        if (errors := given.pop(POOL_ERRORS.name, None)) is not None:
            only_one(mu=given.get(MU.name), pool_errors=errors)
            pool = check_split(*(given.get(size.name) for size in SPLIT)).pool_size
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
            Caption("Luck alone parts the two errors. At most a share η of the splits lie beyond ε.", classes="remark"),
            needs_headline=True,
        )
        yield View(
            "curve",
            "By pool error",
            "The exact ε at each pool error μ, below two simple formulas that limit it. The absolute one is the same "
            "for every μ, and the relative one is better when errors are rare. Both need as many test as training "
            "points.",
            Plot("curve"),
            Caption("ε peaks near a pool error of 50%. The grey formulas limit it, if n = l.", classes="remark"),
        )
        yield View("words", "Details", "The answer as the command prints it.", Words())

    def big_answer(self) -> BigAnswer | None:
        result = self.result(self.COMMAND.name)
        if not isinstance(result, EpsilonResult):
            return None
        gap = numerals.percent(result.epsilon, "up", digits=3)
        details = (f"on {numerals.confidence(result.eta)} of the splits", "for one fixed classifier")
        return BigAnswer(gap, f"{_CLAIMS[result.side]} {gap}", details, "transductive")

    def headline(self) -> str:
        result = self.result(self.COMMAND.name)
        return "\n".join([super().headline(), *(result.notes if result else ())])
