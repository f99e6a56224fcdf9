"""The panel that offers the tour, and then leads through a lesson's steps."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message

from vcexplore.tui.session import Session
from vcexplore.tui.widgets.bar import Bar, Item
from vcexplore.tui.widgets.caption import Caption

if TYPE_CHECKING:
    from collections.abc import Mapping

    from vcexplore.tui.lessons.lesson import Lesson, Step
    from vcexplore.tui.pane import Pane

# Each item is named after the explorer's action.
_ONWARD, _BACK, _END = "tour_step(1)", "tour_step(-1)", "end_tour"
_OFFER = (Item(_ONWARD, "New here? Take the guided tour", "PgDn"), Item(_END, "Not now", "Esc"))


class Guide(Vertical):
    DEFAULT_CSS = """
    Guide { height: auto; background: $primary 18%; }
    Guide VerticalScroll { height: auto; max-height: 35vh; padding: 0 1; scrollbar-size-vertical: 1; }
    Guide > Bar.-of-guide { background: $primary 45%; }
    .-enlarged Guide VerticalScroll { max-height: 0; }
    """

    class Called(Message):
        """Asks the explorer to start this lesson at this step."""

        def __init__(self, lesson: "Lesson", place: int) -> None:
            super().__init__()
            self.lesson = lesson
            self.place = place

    def __init__(self, session: Session, offered: bool) -> None:
        super().__init__()
        self.display = offered
        self.lesson: Lesson | None = None
        self.place = 0
        self._session = session
        #: For each step that was reached from the one before, the texts that that one left.
        self._left: dict[int, dict[str, str]] = {}
        self._bar = Bar(_OFFER).add_class("-of-guide")
        self._words = Caption(id="step")
        self._scroll = VerticalScroll(self._words, can_focus=False)
        self._scroll.display = False

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._scroll)

    def begin_step(self, lesson: "Lesson", place: int, panes: "Mapping[str, Pane]") -> "Step":
        """Each step starts from the examples, but for what it keeps. The user's values are put aside."""
        if lesson is not self.lesson:
            self._left = {}
        elif place == self.place + 1:
            self._left[place] = self._left_by(panes[lesson.steps[self.place].pane])
        if self._session.put_aside is None:
            self._session.put_aside = self._session.values
        self._session.values = {}
        self.lesson, self.place = lesson, place
        step, count = lesson.steps[place], len(lesson.steps)
        heading = Item("", f"{lesson.title[:36]}: step {place + 1} of {count}")
        onward = Item(_ONWARD, "Finish" if place + 1 == count else "Next", "PgDn")
        back = [Item(_BACK, "Back", "PgUp")] if place else []
        self._bar.items = (heading, onward, *back, Item(_END, "End", "Esc"))
        self._bar.refresh(layout=True)
        parts = ((f"{step.title.removesuffix('.')}. ", step.text), ("Try: ", step.change), ("Watch: ", step.watch))
        self._words.update(Text("\n").join(Text.assemble((lead, "bold"), text) for lead, text in parts if text))
        self._scroll.scroll_home(animate=False)
        self.display = self._scroll.display = True
        self.screen.add_class("-guided")
        left = self._left.get(place, {})
        return step._replace(values=step.values | {name: left[name] for name in step.keep if name in left})

    def _left_by(self, pane: "Pane") -> dict[str, str]:
        """A field goes by its parameter's name too, so that a pane which stores it under another can keep it."""
        shown = [field for field in pane.fields.values() if field.display]
        texts = {name: field.text for field in shown for name in (field.spec.name, field.spec.parameter.name)}
        return self._session.values | texts | pane.offered()

    def read_on(self) -> bool:
        """Scroll a step that is too long for the panel. False if all of it has been seen."""
        if not self._scroll.size.height or self._scroll.scroll_y >= self._scroll.max_scroll_y:
            return False
        self._scroll.scroll_page_down(animate=False)
        return True

    def end(self) -> None:
        self._session.values, self._session.put_aside = self._session.own_values, None
        self.lesson, self.display = None, False
        self.screen.remove_class("-guided")

    async def on_bar_picked(self, event: Bar.Picked) -> None:
        event.stop()
        if event.name:
            self.app.call_later(self.app.run_action, event.name)
