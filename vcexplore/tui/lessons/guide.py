"""The panel that offers the tour, and then leads through a lesson's steps."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import Static

from vcexplore.tui.session import Session
from vcexplore.tui.widgets.bar import Bar, Item

if TYPE_CHECKING:
    from vcexplore.tui.lessons.lesson import Lesson, Scene, Step
    from vcexplore.tui.pane import Pane

# Each item is named after the explorer's action.
_ONWARD, _BACK, _END = "tour_step(1)", "tour_step(-1)", "end_tour"
_OFFER = (Item(_ONWARD, "New here? Take the guided tour", "PgDn"), Item(_END, "Not now", "Esc"))
_ROOM_FOR_KEYS = 52


class Guide(Vertical):
    """A step's title and words, over a bar of keys."""

    DEFAULT_CSS = """
    Guide { height: auto; background: $primary 14%; }
    Guide VerticalScroll { height: auto; max-height: 40vh; padding: 0 1; scrollbar-size-vertical: 1; }
    Guide Static { max-width: 120; }
    Guide #step-title { color: $text-primary; text-style: bold; }
    Guide > Bar.-of-guide { background: $primary 30%; }
    """

    class Called(Message):
        """Asks the explorer to start this lesson at the step with this index."""

        def __init__(self, lesson: "Lesson", index: int) -> None:
            super().__init__()
            self.lesson = lesson
            self.index = index

    def __init__(self, session: Session, offered: bool) -> None:
        super().__init__()
        self.display = offered
        self.lesson: Lesson | None = None
        self.index = 0
        self._session = session
        self._answer_is_hidden = False
        #: For each step that was reached from the one before, the texts that that one left in its fields.
        self._inherited: dict[int, dict[str, str]] = {}
        self._bar = Bar(_OFFER).add_class("-of-guide")
        self._title, self._words = Static(id="step-title", markup=False), Static(id="step")
        self._scroll = VerticalScroll(self._title, self._words, can_focus=False)
        self._scroll.display = False

    def compose(self) -> ComposeResult:
        yield from (self._scroll, self._bar)

    @property
    def step(self) -> "Step | None":
        """The step on show."""
        return None if self.lesson is None else self.lesson.steps[self.index]

    def begin_step(self, lesson: "Lesson", index: int, panes: "Mapping[str, Pane]") -> "Scene | None":
        """Show a step's words, put the user's values aside, and return what the explorer must show for it.

        Each step starts from the examples, but for the fields that it keeps from the step before.
        """
        if lesson is not self.lesson:
            self._inherited = {}
        elif index == self.index + 1:
            before = lesson.steps[self.index].scene
            self._inherited[index] = (
                self._read_fields(panes[before.pane]) if before else self._inherited.get(index - 1, {})
            )
        if self._session.put_aside is None:
            self._session.put_aside = self._session.values
        self._session.values = {}
        self.lesson, self.index = lesson, index
        step = lesson.steps[index]
        self._answer_is_hidden = bool(step.answer)
        self.show_step()
        self._scroll.scroll_home(animate=False)
        self.display = self._scroll.display = True
        self.screen.add_class("-guided").set_class(bool(step.scene and not step.scene.shows_answer), "-no-answer")
        return step.scene and _with_kept_values(step.scene, self._inherited.get(index, {}))

    def show_step(self) -> None:
        """Draw the step's words, and the keys that work on it now."""
        from vcexplore.tui.lessons.passages import Passages

        if self.lesson is None:
            return
        step, count = self.lesson.steps[self.index], len(self.lesson.steps)
        position = f"step {self.index + 1} of {count}"
        title = self.lesson.title
        fits = len(title) + len(position) + _ROOM_FOR_KEYS <= self.app.size.width
        onward = "Answer" if self._answer_is_hidden else "Finish" if self.index + 1 == count else "Next"
        self._bar.items = (
            Item("", f"{title}: {position}" if fits else position),
            Item(_ONWARD, onward, "PgDn"),
            *([Item(_BACK, "Back", "PgUp")] if self.index else []),
            *([Item("enlarge", "Form", "^l")] if self.screen.has_class("-enlarged") else []),
            Item(_END, "End", "Esc"),
        )
        self._bar.refresh(layout=True)
        self._title.update(step.title)
        passages = [step.text_blocks(), *step.tasks(with_answer=not self._answer_is_hidden)]
        self._words.update(Passages(list(filter(None, passages)), spaced=step.scene is None))

    def on_resize(self) -> None:
        self.show_step()

    def _read_fields(self, pane: "Pane") -> dict[str, str]:
        """Return the texts in a pane's fields, by their stored names and by their parameters' names."""
        shown = [field for field in pane.fields.values() if field.display]
        # Typed rows stand for a file's content, and must never be taken for its path.
        by_parameter = {field.spec.parameter.name: field.text for field in shown if not field.spec.rows}
        return self._session.values | by_parameter | {field.spec.name: field.text for field in shown} | pane.offered()

    def read_on(self) -> bool:
        """Scroll a step that is too long for the panel, or else show its answer. Return False if all has been seen."""
        if self._scroll.size.height and self._scroll.scroll_y < self._scroll.max_scroll_y:
            self._scroll.scroll_page_down(animate=False)
            return True
        if not self._answer_is_hidden:
            return False
        self._answer_is_hidden = False
        self.show_step()
        self.call_after_refresh(self._scroll.scroll_page_down, animate=False)
        return True

    def end(self) -> None:
        """Close the panel, and bring the user's own values back."""
        self._session.values, self._session.put_aside = self._session.own_values, None
        self.lesson, self.display = None, False
        self.screen.remove_class("-guided", "-no-answer")

    async def on_bar_picked(self, event: Bar.Picked) -> None:
        event.stop()
        if event.name:
            self.app.call_later(self.app.run_action, event.name)


def _with_kept_values(scene: "Scene", inherited: Mapping[str, str]) -> "Scene":
    """Return the scene with the values that it keeps. It does not run by itself if one names a file or code."""
    from vcexplore.tui.lessons.values import are_built_in

    kept = {name: inherited[name] for name in scene.keep if name in inherited}
    return scene._replace(values=scene.values | kept, runs=scene.runs and are_built_in(scene.pane, kept))
