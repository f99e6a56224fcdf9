"""A summary as Rich renderables. Every cell is plain text, so nothing in a user's file is taken as markup."""

import re

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from vcexplore.report.summary import Listing, Summary

STYLES = {"plain": "", "best": "bold", "faint": "dim"}

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def as_table(listing: Listing) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if listing.columns else None,
        show_header=bool(listing.columns),
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0) if listing.columns else (0, 1),
    )
    for at, name in enumerate(listing.columns or ("", "")):
        numeric = at in listing.right_aligned
        # Names and numbers stay whole, and remarks give way.
        whole = numeric or (at == 0 and max(len(line.cells[0]) for line in listing.lines) < 30)
        table.add_column(Text(printable(name)), justify="right" if numeric else "left", overflow="fold", no_wrap=whole)
    for line in listing.lines:
        table.add_row(*(Text(printable(cell)) for cell in line.cells), style=STYLES[line.emphasis])
    return table


def as_tables(summary: Summary) -> Group:
    parts: list[RenderableType] = []
    for listing in summary.listings:
        parts += [Text(printable(listing.title), style="italic")] * bool(listing.title)
        parts += [as_table(listing), Text()]
    return Group(*parts)
