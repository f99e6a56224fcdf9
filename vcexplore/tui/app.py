"""The explorer's app, which holds the shared values and connects the panes, the keys and the palette."""

import asyncio
import io
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from vcexplore.shared.catalog import all_commands
from vcexplore.store.settings import Settings, load_settings, save_settings
from vcexplore.tui import keys, themes
from vcexplore.tui.form import Form
from vcexplore.tui.lessons.guide import Guide
from vcexplore.tui.ordering import OrderedApp, wait_for_queues
from vcexplore.tui.pages import PANES
from vcexplore.tui.pane import Pane
from vcexplore.tui.session import Session, restore_values
from vcexplore.tui.tabs import Tabs, bar_of_pages, pages_of
from vcexplore.tui.widgets.bar import Bar, Item
from vcexplore.tui.widgets.containers import CachedLines, Column

if TYPE_CHECKING:
    from textual.command import Provider

    from vcexplore.tui.lessons.lesson import Lesson

LEAST_WIDTH, LEAST_HEIGHT = 60, 20
_BY_WIDTH = [(0, "-too-narrow"), (LEAST_WIDTH, "-medium"), (134, "-wide")]
_BY_HEIGHT = [(0, "-too-short"), (LEAST_HEIGHT, "-short"), (34, "-tall")]
_SAVE_SECONDS = 5.0
_REPEAT_SECONDS = 2.0
_FIRST_FRAME_PATIENCE_SECONDS = 0.25
# Each item is named after its action.
_ON_A_VISIT = (Item("", "These values are for this page only."), Item("stop", "Back", "Esc"), Item("keep", "Keep them"))
_TOO_SMALL = (
    f"The window is too small. The explorer needs {LEAST_WIDTH}×{LEAST_HEIGHT}, and is at ease from 80×24. "
    "Ctrl+L shows one view alone, and Ctrl+Q quits."
)


class _NullStream(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _load_palette() -> "type[Provider]":
    """Import the palette's provider, which Textual asks for only when the palette opens."""
    from vcexplore.tui.palette import Finder

    return Finder


class _MainScreen(Screen[None], CachedLines):
    """The screen that holds the panes."""


class Explorer(OrderedApp):
    """The terminal app: a row of tabs, the open pane, the lesson's panel and a row of keys."""

    TITLE = "vcexplore"
    CSS_PATH = "explorer.tcss"
    HORIZONTAL_BREAKPOINTS, VERTICAL_BREAKPOINTS = _BY_WIDTH, _BY_HEIGHT
    BINDINGS: ClassVar[list[BindingType]] = list(keys.bindings())
    COMMANDS: ClassVar[set["type[Provider] | Callable[[], type[Provider]]"]] = {_load_palette}

    def __init__(
        self,
        command: str | None = None,
        values: Mapping[str, str] | None = None,
        *,
        pane: str | None = None,
        arguments: Mapping[str, Any] | None = None,
        settings_file: Path | None = None,
        lesson: "Lesson | None" = None,
    ) -> None:
        """Set up the app. `pane` or `command` chooses the first pane, and `values` override those in `settings_file`.

        `arguments` (the table and the plug-ins) are passed to every command that takes them. A `lesson` starts at once,
        in place of the tour.
        """
        super().__init__()
        self.animation_level = "none"
        settings = Settings() if settings_file is None else load_settings(settings_file)
        self.session = Session(restore_values(settings.values), dict(arguments or {}))
        self.pane: Pane | None = None
        self._settings_file = settings_file
        self._saved = settings
        self._command = None if command is None else all_commands()[command]
        self._lesson = lesson
        self.guide = Guide(self.session, offered=settings_file is not None and settings == Settings())
        self._first_values = values
        self._panes: dict[str, Pane] = {}
        self._opening = asyncio.Lock()
        self._focused_before_enlarging: Widget | None = None
        last = settings.pane if settings.pane in PANES else next(iter(PANES))
        first = pane or (self._command and self._command.pane) or last
        self._bar = Tabs(first)
        self._stage = Column(id="stage")
        self._visit_bar = Bar(_ON_A_VISIT, id="visit")
        self._interrupted_at = -_REPEAT_SECONDS
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = settings.theme if settings.theme in self.available_themes else themes.DARK.name

    def get_default_screen(self) -> Screen[None]:
        return _MainScreen(id="_default")

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._stage, self._visit_bar)
        yield from (self.guide, Static(_TOO_SMALL, id="too-small"), keys.KeyBar())

    async def on_mount(self) -> None:
        # joblib starts no worker while standard error claims the descriptor −1, as Textual's stand-in does. Textual
        # puts the real stream back on exit.
        sys.stderr = _NullStream()
        await self._set_size_classes()
        if self._lesson is None:
            await self.show(self._bar.active, self._first_values)
        else:
            await self.action_tour()
        await self._wait_for_quick_answers()
        # Not every system tells a program that its window is being closed.
        self.set_interval(_SAVE_SECONDS, self.save_settings)

    async def _set_size_classes(self) -> None:
        """Give the empty screen its CSS classes for the window's size.

        Textual would do it after the pane is mounted, and so style every widget twice more.
        """
        across = [name for least, name in _BY_WIDTH if self.size.width >= least]
        down = [name for least, name in _BY_HEIGHT if self.size.height >= least]
        self.screen.add_class(across[-1], down[-1])
        await wait_for_queues([self.screen])

    async def _wait_for_quick_answers(self) -> None:
        """Wait briefly for the first answers: one full frame comes sooner than an empty frame and then a second."""
        give_up = time.monotonic() + _FIRST_FRAME_PATIENCE_SECONDS
        while self.pane is not None and self.pane.working and time.monotonic() < give_up:
            await asyncio.sleep(0.002)

    def on_unmount(self) -> None:
        self.save_settings()

    def save_settings(self) -> None:
        """Write the settings file if the theme, the page or a value has changed."""
        settings = Settings(self.theme, self._bar.active, dict(self.session.own_values))
        if self._settings_file is not None and settings != self._saved:
            save_settings(settings, self._settings_file)
            self._saved = settings

    async def ready_for_input(self) -> None:
        async with self._opening:
            return

    async def show(
        self,
        pane: str,
        values: Mapping[str, str] | None = None,
        *,
        view: str | None = None,
        focus: str | None = None,
        as_visit: bool = False,
        from_examples: bool = False,
    ) -> Pane:
        """Open a pane with those texts in its fields, that view on top, and the focus on that field.

        A field goes by its own name or its parameter's. One that is hidden is brought into view. With `as_visit`, the
        texts and any edits to them last only until the pane is left. With `from_examples`, its other fields are reset.
        """
        async with self._opening:
            self._set_enlarged(False)
            self.screen_stack[0].remove_class("-text-alone")
            self._end_visit()
            if values:
                form = Form(PANES[pane].load().items())
                examples = form.texts({}) if from_examples else {}
                changes = examples | form.setting(values, self.session.values | examples)
                if as_visit:
                    self.session.begin_visit(self._bar.active, [*form.specs, *changes])
                    self._visit_bar.display = True
                self.session.values |= changes
            self._bar.mark(pane)
            with self.batch_update():
                if pane not in self._panes:
                    self._panes[pane] = PANES[pane].load()(pane, self.session)
                    self._panes[pane].pages = bar_of_pages(pane)
                    await self._stage.mount(self._panes[pane])
                self.pane = self._panes[pane]
                for other in self._panes.values():
                    other.display = other is self.pane
                if self._command is not None:
                    self.pane.opened_by(self._command)
                    self._command = None
                if view is not None:
                    self.pane.views.select(view)
                self.pane.activate(focus)
            return self.pane

    async def on_bar_picked(self, event: Bar.Picked) -> None:
        if event.bar is not self._visit_bar:
            await self.show(event.name)
        elif event.name:
            await self.run_action(event.name)

    async def on_pane_go_to(self, event: Pane.GoTo) -> None:
        await self.show(event.pane, event.values, as_visit=True, from_examples=event.from_examples)

    def _end_visit(self) -> None:
        self.session.end_visit()
        self._visit_bar.display = False

    def action_keep(self) -> None:
        """Make the values of a visit the user's own, for every page."""
        self.session.visit = None
        self._end_visit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Return whether a key's action applies now. Actions on the pane are off while a dialog is open."""
        if parameters in keys.OF_THE_TOUR and not self.guide.display:
            return False
        return action not in ("on_the_pane", "open", "tab") or len(self.screen_stack) == 1

    async def action_on_the_pane(self, action: str) -> None:
        """Run the named action. Keys are bound through this one so that `check_action` can turn them off together."""
        await self.run_action(action)

    async def action_open(self, pane: str | None) -> None:
        if pane is not None:
            await self.show(pane)

    async def action_tab(self, tab: str) -> None:
        """Open the tab, or its next page. A visit did not come by the tab's first page, so it goes there."""
        is_visited = self.session.visit is not None and self._bar.active in pages_of(tab)
        await self.show(pages_of(tab)[0] if is_visited else self._bar.page_for(tab))

    async def action_next_pane(self) -> None:
        names = list(PANES)
        await self.show(names[(names.index(self._bar.active) + 1) % len(names)])

    def action_list_panes(self) -> None:
        from vcexplore.tui.widgets.chooser import ChoiceList

        # The list's border, padding and scroll bar take five columns.
        self.push_screen(ChoiceList("Go to", keys.page_list(self.size.width - 5), self._bar.active), self.action_open)

    def action_next_view(self) -> None:
        if self.pane is not None:
            self.pane.views.select_next()

    def action_enlarge(self) -> None:
        """Give the current view the whole window, or bring the form back."""
        self._set_enlarged(not self.screen_stack[0].has_class("-enlarged"))

    def _set_enlarged(self, enlarged: bool) -> None:
        screen = self.screen_stack[0]
        if self.pane is None or enlarged == screen.has_class("-enlarged"):
            return
        screen.set_class(enlarged, "-enlarged")
        self.guide.show_step()
        if enlarged:
            self._focused_before_enlarging = screen.focused
            keeps_a_field = self.session.in_a_lesson and self.pane.query("Field.-featured:focus-within")
            if not (self.pane.views.current.has_focus_within or keeps_a_field):
                self.pane.views.focus_current()
        elif (before := self._focused_before_enlarging) is not None and self.pane.views not in before.ancestors:
            screen.set_focus(before)

    async def action_stop(self) -> None:
        """Handle Esc: stop running work, or else leave the enlarged view, the visit or the lesson."""
        is_idle = not (self.pane and self.pane.working)
        if is_idle and self.screen_stack[0].has_class("-enlarged") and not self.session.in_a_lesson:
            self._set_enlarged(False)
        elif is_idle and self.session.visit:
            await self.show(self.session.visit.origin)
        elif is_idle and self.guide.display:
            await self.action_end_tour()
        else:
            self.action_pane("stop")

    async def action_tour(self) -> None:
        from vcexplore.tui.lessons.reading import shipped_lesson

        await self.teach(self._lesson or shipped_lesson("tour"))

    async def on_guide_called(self, event: Guide.Called) -> None:
        await self.teach(event.lesson, event.index)

    async def teach(self, lesson: "Lesson", index: int = 0) -> None:
        """Show the lesson's step with that index."""
        self._stop_what_the_step_started()
        self._end_visit()
        self.clear_notifications()
        with self.batch_update():
            if (scene := self.guide.begin_step(lesson, index, self._panes)) is None:
                self._hide_the_pane()
                return
            # A field selects its text as it gets the focus, so that typing replaces it.
            self.screen_stack[0].set_focus(None)
            pane = await self.show(scene.pane, scene.values, view=scene.view, focus=scene.focus)
            pane.feature_field(scene.focus)
            self._set_enlarged(scene.large)
            if scene.runs:
                pane.run_for_lesson()

    def _stop_what_the_step_started(self) -> None:
        """Stop the work of the step on show, whose answer could otherwise arrive under the words of another."""
        step = self.guide.step
        if step and step.scene and step.scene.runs and (pane := self._panes[step.scene.pane]).working:
            pane.action_stop()
            self.call_later(self.clear_notifications)

    def _hide_the_pane(self) -> None:
        """Give the whole window to a step's text."""
        self._set_enlarged(False)
        if self.pane is not None:
            self.pane.display = False
        self.pane = None
        self.screen_stack[0].add_class("-text-alone").set_focus(None)

    async def action_tour_step(self, direction: int) -> None:
        lesson, index = self.guide.lesson, self.guide.index + direction
        if lesson is None:
            if direction > 0:
                await self.action_tour()
        elif index < 0 or (direction > 0 and self.guide.read_on()):
            return
        elif index < len(lesson.steps):
            await self.teach(lesson, index)
        else:
            await self.action_end_tour()

    async def action_end_tour(self) -> None:
        had_begun = self.session.in_a_lesson
        self._stop_what_the_step_started()
        self.guide.end()
        if had_begun:
            await self.show(self._bar.active)
            self.call_later(self.notify, "Your own values are back. The lessons are under Learn.")

    def action_pane(self, action: str) -> None:
        if self.pane is not None:
            self.pane.perform(action)

    async def action_quit_if_repeated(self) -> None:
        before, self._interrupted_at = self._interrupted_at, time.monotonic()
        if self._interrupted_at - before < _REPEAT_SECONDS:
            await self.run_action("quit")
            return
        self.notify("Press Ctrl+C again to quit.", timeout=_REPEAT_SECONDS)
        # The key goes on to whatever has a selection to copy.
        raise SkipAction

    def action_help(self) -> None:
        from vcexplore.tui.dialogs import HelpPage

        sections = self.pane.help_for(self.focused) if self.pane else []
        self.push_screen(HelpPage("Help", *sections, *keys.help_sections()))

    def action_copy_command(self) -> None:
        from vcexplore.tui.dialogs import HelpPage

        if self.pane is None or not (questions := self.pane.questions()):
            self.notify("No command prints what this page shows.", severity="warning")
            return
        commands = "\n".join(question.as_command() for question in questions)
        self.copy_to_clipboard(commands)
        self.push_screen(HelpPage("Copy as command", ("Copied, if your terminal allows it:", commands[:4000])))

    def action_reset(self) -> None:
        """Reset the fields to their examples. Typed rows are the user's work, so they stay."""
        self._end_visit()
        forms = (Form(entry.load().items()) for entry in PANES.values())
        typed = {name for form in forms for name, spec in form.specs.items() if spec.rows}
        self.session.values = {name: text for name, text in self.session.values.items() if name in typed}
        if self.pane is not None:
            self.pane.activate()
