"""A summary as Rich renderables. Every cell is plain text, so nothing in a user's file is taken as markup."""

import re
from dataclasses import dataclass, replace

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from vcexplore.report.finding import report_of
from vcexplore.report.model.summary import Brief, Listing, Summary
from vcexplore.shared.result import Result

STYLES = {"plain": "", "best": "bold", "faint": "dim"}
BEFORE_CONDITIONS = "Until a model or the source of the cases changes, this holds provided that"

_LEAST_REMARK_WIDTH = 17
# Besides the control characters: those that turn the direction of a line, and halves of a pair, which are no text.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey, or that XML forbids, by U+FFFD. Line ends are kept."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Return the text made `printable`, with tabs and line ends as spaces: for a cell, a label or a note."""
    return printable(_BREAKS.sub(" ", text))


def escaped(text: str) -> str:
    r"""Replace the characters that `printable` would by backslash escapes, so that no data is lost. Tabs are kept.

    >>> print(escaped("a\x1b[0m"))
    a\x1b[0m
    """
    return _CONTROLS.sub(lambda found: found[0] if found[0] == "\t" else ascii(found[0])[1:-1], text)


def as_table(listing: Listing) -> Table:
    """Convert a listing to a Rich table."""
    table = Table(
        box=box.SIMPLE_HEAD if listing.columns else None,
        show_header=bool(listing.columns),
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0) if listing.columns else (0, 1),
    )
    for index, name in enumerate(listing.columns or ("", "")):
        numeric = index in listing.right_aligned
        # Names and numbers stay whole, and remarks give way.
        whole = numeric or (index == 0 and max(len(line.cells[0]) for line in listing.lines) < 30)
        table.add_column(Text(one_line(name)), justify="right" if numeric else "left", overflow="fold", no_wrap=whole)
    for line in listing.lines:
        table.add_row(*(Text(one_line(cell)) for cell in line.cells), style=STYLES[line.emphasis])
    return table


@dataclass
class _FittedListing:
    """A listing whose last column, of remarks, moves below the table where it would be squeezed."""

    listing: Listing

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns, lines = self.listing.columns, self.listing.lines
        if len(columns) < 2 or columns[-1] or len(columns) - 1 in self.listing.right_aligned:
            yield as_table(self.listing)
            return
        names_by_remark: dict[str, list[str]] = {}
        for line in lines:
            if line.cells[-1]:
                names_by_remark.setdefault(line.cells[-1], []).append(line.cells[0])
        bare_lines = tuple(line._replace(cells=line.cells[:-1]) for line in lines)
        bare = as_table(replace(self.listing, columns=columns[:-1], lines=bare_lines))
        room = options.max_width - console.measure(bare, options=options).maximum - 2
        if room >= min(_LEAST_REMARK_WIDTH, max(map(len, names_by_remark), default=0)):
            yield as_table(self.listing)
            return
        yield bare
        for remark, names in names_by_remark.items():
            yield Text(one_line(f"{', '.join(names)}: {remark}"), style=STYLES["faint"])


def as_tables(summary: Summary) -> Group:
    """Convert a summary's listings and asides to one Rich renderable."""
    parts: list[RenderableType] = []
    for listing in summary.listings:
        if listing.title:
            parts.append(Text(one_line(listing.title), style="italic"))
        parts += [_FittedListing(listing), Text()]
    if summary.asides:
        parts += [*(Text(one_line(aside), style=STYLES["faint"]) for aside in summary.asides), Text()]
    return Group(*parts)


def as_words(result: Result, console: Console, *, wrap: bool = True) -> str:
    """Return a result as its command prints it, for that console. Without `wrap`, a sentence stays on one line."""
    report = report_of(result)
    if hasattr(report, "text"):
        return printable(report.text(result))
    summary = report.summary(result)
    with console.capture() as captured:
        if summary.brief is None:
            console.print(as_tables(summary))
            console.print(Text(one_line(summary.sentence)), soft_wrap=not wrap)
        else:
            _print_brief(console, summary, summary.brief, wrap)
    return "".join(line.rstrip() + "\n" for line in captured.get().rstrip().splitlines())


def _print_brief(console: Console, summary: Summary, brief: Brief, wrap: bool) -> None:
    for index, line in enumerate(summary.headline.split("\n")):
        console.print(Text(one_line(line), "" if index else STYLES["best"]), soft_wrap=not wrap)
    console.print()
    console.print(as_tables(replace(summary, listings=brief.listings, asides=())), end="")
    conditions = [BEFORE_CONDITIONS, *(f"- {each}" for each in brief.conditions)] if brief.conditions else []
    for line in (*summary.asides, *conditions):
        console.print(Text(one_line(line)), soft_wrap=not wrap)
