"""A page's answer, as the largest thing on the screen."""

from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Digits

from vcexplore.report.model.palette import Meaning, colour_of
from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.containers import Row

_DIGIT_WIDTH, _LEAST_ROOM_FOR_WORDS = 3, 20


class BigAnswer(NamedTuple):
    #: Set in large digits, such as "21.3%".
    number: str
    #: What the number is, with the number in it: large digits can be neither copied nor read aloud.
    claim: str
    #: At most two short lines below the claim.
    details: tuple[str, ...] = ()
    meaning: Meaning | None = None


class AnswerBanner(Row):
    """Large digits, with their words beside them."""

    def __init__(self) -> None:
        super().__init__()
        self.answer: BigAnswer | None = None
        self._digits = Digits()
        self._words = Caption(id="claim")

    def compose(self) -> ComposeResult:
        yield from (self._digits, self._words)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._colour_digits())

    def show(self, answer: BigAnswer | None) -> None:
        """Show the answer, or go blank."""
        if answer == self.answer:
            return
        self.answer = answer
        self._digits.update(answer.number if answer else "")
        lines = [Text(one_line(line)) for line in ((answer.claim, *answer.details) if answer else ("",))]
        lines[0].stylize("bold")
        self._words.say(Text("\n").join(lines))
        self._colour_digits()
        self._fit_digits()

    def on_resize(self) -> None:
        self._fit_digits()

    def _fit_digits(self) -> None:
        """Hide the large digits if they leave no room for the words, without which they could pass for a guarantee."""
        left = self.size.width - _DIGIT_WIDTH * len(self._digits.value)
        self._digits.display = not self.size.width or left >= _LEAST_ROOM_FOR_WORDS

    def _colour_digits(self) -> None:
        if self.answer is not None:
            meaning, dark = self.answer.meaning, self.app.current_theme.dark
            self._digits.styles.color = colour_of(meaning, on_dark=dark) if meaning else None
