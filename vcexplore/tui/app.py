"""The explorer: it holds the shared values, and wires the panes, the keys and the palette together."""

import asyncio
import io
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import Container
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Footer, Tab, Tabs

from vcexplore.store.settings import Settings, load_settings, save_settings
from vcexplore.tui.panes import PANES

if TYPE_CHECKING:
    from vcexplore.tui.panes.base import Pane

_ON_THE_PANE = ("help", "next_pane", "open", "next_view", "copy_command", "pane")


class _GiveStyles(LineFilter):
    """The plot widget leaves some segments without a style, and the filter for NO_COLOR fails on those."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment if segment.style else Segment(segment.text, Style.null()) for segment in segments]


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Explorer(App[None]):
    TITLE = "vcexplore"
    CSS_PATH = "explorer.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-medium"), (134, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help"),
        Binding("ctrl+n", "next_pane", "Pane", priority=True),
        Binding("ctrl+t", "next_view", "View", priority=True),
        Binding("ctrl+y", "copy_command", "Copy", priority=True),
        Binding("ctrl+s", "pane('export')", "Export", priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("ctrl+r", "pane('run')", "Run", show=False, priority=True),
        Binding("escape", "pane('stop')", "Stop", show=False),
        *(
            Binding(f"f{place + 2}", f"open('{name}')", entry.title, show=False, priority=True)
            for place, (name, entry) in enumerate(PANES.items())
        ),
    ]

    def __init__(
        self,
        command: str | None = None,
        values: Mapping[str, str] | None = None,
        *,
        tables: str | None = None,
        settings_file: Path | None = None,
    ) -> None:
        """`command` chooses the first pane, and `values` win over those restored from `settings_file`."""
        super().__init__()
        self.animation_level = "none"
        settings = Settings() if settings_file is None else load_settings(settings_file)
        #: The text of every field, by name.
        self.values = settings.values | dict(values or {})
        self.tables = tables
        self.pane: Pane | None = None
        self._settings_file = settings_file
        self._command = command
        self._panes: dict[str, Pane] = {}
        self._opening = asyncio.Lock()
        last = settings.pane if settings.pane in PANES else next(iter(PANES))
        self._first = next((name for name, entry in PANES.items() if command in entry.commands), last)
        if settings.theme in self.available_themes:
            self.theme = settings.theme
        if self.no_color:
            self._filters.insert(0, _GiveStyles())

    def compose(self) -> ComposeResult:
        tabs = (Tab(entry.title, id=f"open-{name}") for name, entry in PANES.items())
        self._tabs = Tabs(*tabs, active=f"open-{self._first}", id="pane-tabs")
        self._tabs.can_focus = False
        self._stage = Container(id="stage")
        yield from (self._tabs, self._stage, Footer(compact=True))

    def on_mount(self) -> None:
        # joblib starts no worker while standard error claims the descriptor −1, as Textual's stand-in does. Textual
        # puts the real stream back on exit.
        sys.stderr = _Discard()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        self.run_worker(self._show_active_pane)  # type: ignore[arg-type]

    async def _show_active_pane(self) -> None:
        async with self._opening:
            name = self._tabs.active.removeprefix("open-")
            if name not in self._panes:
                module = await asyncio.to_thread(import_module, f"vcexplore.tui.panes.{name}")
                self._panes[name] = getattr(module, PANES[name].pane_class)(name)
                self._panes[name].display = False
                await self._stage.mount(self._panes[name])
            with self.batch_update():
                self.pane = self._panes[name]
                for pane in self._panes.values():
                    pane.display = pane is self.pane
                if self._command is not None:
                    self.pane.opened_by(self._command)
                    self._command = None
                self.pane.activate()

    def on_unmount(self) -> None:
        if self._settings_file is not None:
            shown = self.pane.id if self.pane else None
            save_settings(Settings(self.theme, shown or self._first, self.values), self._settings_file)

    def go_to(self, pane: str, values: Mapping[str, str]) -> None:
        self.values |= values
        self.action_open(pane)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _ON_THE_PANE or len(self.screen_stack) == 1

    def action_open(self, pane: str) -> None:
        self._tabs.active = f"open-{pane}"

    def action_next_pane(self) -> None:
        self._tabs.action_next_tab()

    def action_next_view(self) -> None:
        if self.pane is not None:
            self.pane.views.select_next()

    def action_pane(self, action: str) -> None:
        if self.pane is not None:
            getattr(self.pane, f"action_{action}")()

    def action_help(self) -> None:
        from vcexplore.tui.dialogs import KEYS, Page

        sections = self.pane.help_for(self.focused) if self.pane else []
        keys = "\n".join(f"{key:<18}{effect}" for key, effect in KEYS)
        self.push_screen(Page("Help", *sections, ("Keys", keys)))

    def action_copy_command(self) -> None:
        from vcexplore.tui.dialogs import Page

        if self.pane is not None:
            commands = "\n".join(question.as_command() for question in self.pane.questions())
            self.copy_to_clipboard(commands)
            self.push_screen(Page("Copy as command", ("Copied, if your terminal allows it:", commands[:4000])))

    def action_reset(self) -> None:
        """Back to the worked examples. Typed rows are work of the user's, so they stay."""
        for pane in self._panes.values():
            pane.fill(**{name: field.spec.example for name, field in pane.fields.items() if not name.endswith("rows")})
        self.values = {name: text for name, text in self.values.items() if name.endswith("rows")}
        if self.pane is not None:
            self.pane.activate()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if len(self.screen_stack) <= 2 and screen is self.screen_stack[0]:
            yield from self._pane_commands()
        yield SystemCommand("Theme", "Choose a dark or a light theme", self.action_change_theme)
        yield SystemCommand("Quit", "Leave the explorer", self.action_quit)

    def _pane_commands(self) -> Iterable[SystemCommand]:
        for name, entry in PANES.items():
            yield SystemCommand(f"Go to {entry.title}", entry.purpose, partial(self.action_open, name))
        if self.pane is not None:
            for key, view in self.pane.views.views.items():
                yield SystemCommand(f"View: {view.title}", "Show these results", partial(self.pane.views.select, key))
            for action, title, about in self.pane.ACTIONS:
                yield SystemCommand(title, about, partial(self.action_pane, action))
        yield SystemCommand("Copy as command", "The command line that prints this answer", self.action_copy_command)
        yield SystemCommand("Export", "Save as CSV, JSON, SVG, PNG or PDF", partial(self.action_pane, "export"))
        yield SystemCommand("Stop", "Stop the work under way", partial(self.action_pane, "stop"))
        yield SystemCommand("Reset values", "Go back to the worked examples", self.action_reset)
        yield SystemCommand("Help", "Explain what has the focus, and list the keys", self.action_help)
