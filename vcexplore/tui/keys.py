"""The keys that work in every pane. The bindings, the bar at the bottom, the help and the palette follow from here."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import fill
from typing import NamedTuple

from textual.binding import Binding
from textual.screen import Screen

from vcexplore.tui.pages import PANES, TABS
from vcexplore.tui.widgets.bar import Bar, Item


class Shortcut(NamedTuple):
    """A key that works on every page, with its action and the words that describe it."""

    key: str
    action: str
    #: Its name in the palette.
    title: str
    effect: str
    #: Its word in the bar at the bottom, if it stands there.
    brief: str = ""
    #: Whether it wins over a field's own use of the key.
    priority: bool = True
    #: Whether it also works over a dialog.
    anywhere: bool = False
    #: A second key, where an editor's terminal or a laptop keeps the first from the explorer.
    other_key: str = ""

    @property
    def spelled_keys(self) -> str:
        return " or ".join(format_key(key) for key in (self.key, self.other_key) if key)


SHORTCUTS = (
    Shortcut(
        "f1",
        "help",
        "Help",
        "explain what has the focus, and list the keys",
        "Help",
        priority=False,
        other_key="ctrl+underscore",
    ),
    Shortcut("ctrl+n", "next_pane", "Next page", "go to the tab's next page, and then to the next tab", "Page"),
    Shortcut("ctrl+g", "list_panes", "List the pages", "see what each page is for, and go to one"),
    Shortcut("ctrl+t", "next_view", "Next view", "show the next view of the results", "View"),
    Shortcut("ctrl+l", "enlarge", "Enlarge", "give the view the whole window, or go back", "Large"),
    Shortcut("ctrl+r", "pane('run')", "Run", "start slow work"),
    Shortcut("escape", "stop", "Stop", "stop the work under way, or else go back", priority=False),
    Shortcut("ctrl+y", "copy_command", "Copy as command", "copy the command that prints this answer", "Copy"),
    Shortcut("ctrl+s", "pane('export')", "Export", "save the answer as a table or a figure", "Export"),
    Shortcut("ctrl+d", "pane('export_slide')", "Export as a slide", "save the figure as a 16:9 slide, with your title"),
    Shortcut("pagedown", "tour_step(1)", "", "in a lesson, show the answer, or go to the next step"),
    Shortcut("pageup", "tour_step(-1)", "", "in a lesson, go back a step"),
    Shortcut(
        "ctrl+p",
        "command_palette",
        "",
        "find any page, action or theme by name",
        "Find",
        anywhere=True,
        other_key="ctrl+b",
    ),
    Shortcut("ctrl+q", "quit", "Quit", "leave the explorer", "Quit", anywhere=True),
    Shortcut("ctrl+c", "quit_if_repeated", "", "copy what is selected; twice, leave the explorer", anywhere=True),
)
#: While no tour is on show, the keys of these actions belong to whatever has the focus.
OF_THE_TOUR = (("tour_step(1)",), ("tour_step(-1)",))
#: F2 to F7, from left to right.
TAB_KEYS = {tab: f"f{number}" for number, tab in enumerate(TABS, start=2)}
#: Released lessons may tell their readers to press these.
_PAGE_KEYS = {"f8": "certify", "f9": "simulate", "f10": "shatter"}
#: Most terminals send Ctrl+/ as Ctrl+_, and some as itself.
_ALIASES = {"ctrl+underscore": "ctrl+underscore,ctrl+slash"}
_PAGE_NAME_WIDTH = 25
_IN_A_FORM = (
    ("Tab, Shift+Tab", "move between fields and views"),
    ("↑ ↓", "step a number or a choice"),
    ("Enter", "list a field's choices or files, or open More"),
)


def bindings() -> Iterator[Binding]:
    """Yield the app's key bindings: the shortcuts, and the keys of tabs and pages."""
    for shortcut in SHORTCUTS:
        action = shortcut.action if shortcut.anywhere else f"on_the_pane({shortcut.action!r})"
        yield Binding(shortcut.key, action, shortcut.brief, show=bool(shortcut.brief), priority=shortcut.priority)
        if shortcut.other_key:
            yield Binding(_ALIASES.get(shortcut.other_key, shortcut.other_key), action, show=False, priority=True)
    for tab, key in TAB_KEYS.items():
        yield Binding(key, f"tab({tab!r})", show=False, priority=True)
    for key, pane in _PAGE_KEYS.items():
        yield Binding(key, f"open({pane!r})", show=False, priority=True)


class KeyBar(Bar):
    """The bottom row, which lists the keys that work where the focus is."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._list_keys)

    def _list_keys(self, screen: Screen[object]) -> None:
        shown = [active.binding for active in screen.active_bindings.values() if active.binding.show]
        shown.sort(key=lambda binding: _index_in_key_bar(binding.key))
        items = tuple(Item(each.key, each.description, self.app.get_key_display(each)) for each in shown)
        if items != self.items:
            self.items = items
            self.refresh()

    def on_bar_picked(self, event: Bar.Picked) -> None:
        event.stop()
        self.app.simulate_key(event.name)


def _index_in_key_bar(key: str) -> int:
    """Return a key's rank in the bottom row. The focused widget's own keys come last."""
    return next((index for index, shortcut in enumerate(SHORTCUTS) if shortcut.key == key), len(SHORTCUTS))


def format_key(key: str) -> str:
    """Return a key's name as the manual writes it.

    >>> format_key("ctrl+y"), format_key("escape"), format_key("f10")
    ('Ctrl+Y', 'Esc', 'F10')
    """
    return {"escape": "Esc", "pagedown": "PgDn", "pageup": "PgUp", "ctrl+underscore": "Ctrl+/"}.get(key, key.title())


def page_list(width: int) -> dict[str, str]:
    """Return each page's entry by its id: its tab's key and name, its title, and its purpose wrapped to `width`."""
    indent = " " * _PAGE_NAME_WIDTH
    return {
        page: fill(purpose, width, initial_indent=name.ljust(_PAGE_NAME_WIDTH), subsequent_indent=indent)
        for page, (name, purpose) in zip(PANES, _describe_pages(), strict=True)
    }


def help_sections() -> list[tuple[str, list[tuple[str, str]]]]:
    """Return the sections of the help on keys and on pages."""
    first, *_, last = map(format_key, TAB_KEYS.values())
    tabs = (f"{first} to {last}", "open a tab; press again for its next page")
    keys = [tabs, *_IN_A_FORM, *((shortcut.spelled_keys, shortcut.effect) for shortcut in SHORTCUTS)]
    return [("Keys", keys), ("Tabs and their pages", list(_describe_pages()))]


def _describe_pages() -> Iterator[tuple[str, str]]:
    """Yield each page's name and purpose. The first page of a tab also has the tab's key and name."""
    for tab, entries in groupby(PANES.values(), key=lambda entry: entry.tab):
        heading = f"{format_key(TAB_KEYS.get(tab, '')):<3}{tab}"
        for entry in entries:
            yield f"{heading:<15}{'' if entry.title == tab else entry.title}", entry.page.purpose
            heading = ""
