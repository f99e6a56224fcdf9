"""The explorer's table of contents: a tab for each topic, with the pages that the topic declares."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from vcexplore.shared.catalog import TOPICS, find_declarations
from vcexplore.shared.page import Page

if TYPE_CHECKING:
    from vcexplore.tui.pane import Pane

TABS = tuple(TOPICS.values())
#: For a pane that is asked without a capacity.
POINTER_TO_CERTIFY = f"For a trained model, use {TOPICS['certify']}"


class ListedPage(NamedTuple):
    """A page, with the tab that lists it and the package that holds its code."""

    page: Page
    tab: str
    package: str

    @property
    def title(self) -> str:
        return self.page.title

    @property
    def full_title(self) -> str:
        """The title with that of its tab, as the palette shows it."""
        return self.title if self.title == self.tab else f"{self.tab}: {self.title}"

    def load(self) -> "type[Pane]":
        """Import the page's `pane.py`, and return the one subclass of `Pane` that it defines."""
        from vcexplore.tui.pane import Pane

        if self.page.shows_bounds:
            from vcexplore.shared.plugins import load_plugins

            load_plugins()
        module = import_module(f"{self.package}.pane")
        classes = (value for value in vars(module).values() if isinstance(value, type))
        (pane,) = (kind for kind in classes if issubclass(kind, Pane) and kind.__module__ == module.__name__)
        return pane


def _list_pages() -> dict[str, ListedPage]:
    listed: list[ListedPage] = []
    for topic, tab in TOPICS.items():
        declared = (ListedPage(page, tab, package) for package, page in find_declarations(topic, "page", Page))
        listed += sorted(declared, key=lambda each: each.page.position)
    return {each.page.id: each for each in listed}


#: By id, in the order of their tabs.
PANES = _list_pages()
