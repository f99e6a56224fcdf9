"""The declaration of a page of the explorer."""

from typing import NamedTuple


class Page(NamedTuple):
    """A page, as the tabs and the palette list it. The `Pane` in the `pane.py` beside it is loaded when it is shown."""

    #: Stored lessons and settings name the page by this, so it must never change.
    id: str
    #: Its label among the pages of its tab.
    title: str
    #: Its position among them, from 1.
    position: int
    purpose: str
    #: Further words by which the palette finds it.
    keywords: str = ""
    #: Whether it waits for the installed plug-ins, which are slow to look for.
    shows_bounds: bool = True
