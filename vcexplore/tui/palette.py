"""What the palette offers: every page, view and action, by its name or by what it is about."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.screen import Screen

from vcexplore.tui import keys
from vcexplore.tui.pages import PANES
from vcexplore.tui.pane import Pane


class Offer(NamedTuple):
    """An entry of the palette."""

    title: str
    about: str
    run: Callable[[], Any]
    keywords: str = ""

    def score(self, query: str) -> float:
        """Return how well the entry matches a query, or 0 if a word is missing. Matches in a short title rank first."""
        words = [word.removesuffix("s") or word for word in query.casefold().split()]
        if not all(word in f"{self.title} {self.about} {self.keywords}".casefold() for word in words):
            return 0
        title, about = self.title.casefold(), self.about.casefold()
        return sum(2 * (word in title) + (word in about) for word in words) + 1 / len(title)


class Finder(Provider):
    """Supplies the entries of Textual's command palette."""

    async def discover(self) -> Hits:
        for offer in offers(self.screen):
            yield DiscoveryHit(Content(offer.title), offer.run, help=offer.about)

    async def search(self, query: str) -> Hits:
        for offer in offers(self.screen):
            if score := offer.score(query):
                yield Hit(score, Content(offer.title), offer.run, help=offer.about)


def offers(screen: Screen[object]) -> Iterator[Offer]:
    """Yield the palette's entries. While a dialog is open, those that act on the pane are left out."""
    app = screen.app

    def action(title: str, about: str, name: str, keywords: str = "") -> Offer:
        return Offer(title, about, partial(app.run_action, name), keywords)

    on_the_pane = len(app.screen_stack) <= 2 and screen is app.screen_stack[0]
    if on_the_pane:
        for name, listed in PANES.items():
            yield action(f"Go to {listed.full_title}", listed.page.purpose, f"open({name!r})", listed.page.keywords)
        for pane in screen.query(Pane):
            yield from _offers_of_pane(pane) if pane.display else ()
        yield action("Guided tour", "See step by step why a bound holds", "tour", "lesson tutorial")
        if screen.query_one("#visit").display:
            yield action("Keep these values", "Use the looked-up values on every page, in place of your own", "keep")
        yield action("Reset values", "Go back to the worked examples", "reset")
    for shortcut in keys.SHORTCUTS:
        if shortcut.title and (on_the_pane or shortcut.anywhere):
            about = f"{shortcut.effect.capitalize()} ({keys.format_key(shortcut.key)})"
            yield action(shortcut.title, about, shortcut.action)
    yield Offer("Theme", "Choose a dark or a light theme", app.action_change_theme, "colours colors")


def _offers_of_pane(pane: Pane) -> Iterator[Offer]:
    """Yield an entry for each of the pane's views and actions."""
    for key, view in pane.views.views.items():
        yield Offer(f"View: {view.title}", "Show these results", partial(pane.views.select, key))
    for action in pane.ACTIONS:
        yield Offer(action.title, action.about, partial(pane.perform, action.name))
