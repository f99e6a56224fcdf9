"""What a result itself offers in Python: its words, its statement, HTML, a data frame, LaTeX and a figure."""

import html
import shutil
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console

from vcexplore.report.finding import report_of
from vcexplore.report.model.summary import Listing
from vcexplore.report.writers.console import BEFORE_CONDITIONS, as_words, one_line
from vcexplore.report.writers.export import rows_of
from vcexplore.report.writers.paper import charts_of, write_latex
from vcexplore.shared.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_STYLES = {"plain": "", "best": "font-weight:bold", "faint": "opacity:0.6"}
_MOST_PRINTED_LINES = 60


def as_frame(result: Result) -> "DataFrame":
    """Return a result's rows of CSV as a data frame."""
    from pandas import DataFrame

    return DataFrame(rows_of(result))


def as_latex(result: Result) -> str:
    """Return a result's tables as LaTeX."""
    return write_latex({type(result).__name__: result})


def as_figure(result: Result, **shape: object) -> "Figure":
    """Return a result's charts as a matplotlib figure."""
    from vcexplore.report.drawing.figure import draw_figure

    return draw_figure(charts_of(result, **shape))


def as_text(result: Result) -> str:
    """Return a result as its command prints it but without styles, followed by its notes."""
    width = shutil.get_terminal_size(fallback=(120, 24)).columns
    console = Console(width=width, color_system=None, force_jupyter=False, highlight=False)
    lines = as_words(result, console).splitlines()
    if len(lines) > _MOST_PRINTED_LINES:
        kept = _MOST_PRINTED_LINES // 3
        lines[kept:-kept] = [f"… {len(lines) - 2 * kept:,} more lines; to_frame() has every row …"]
    return "\n".join([*lines, *(f"note: {one_line(note)}" for note in result.notes)])


def as_statement(result: Result) -> str:
    """Return a result's closing sentences, on one line."""
    return one_line(report_of(result).summary(result).sentence)


def as_html(result: Result) -> str:
    """Return a result's summary as HTML. One with a brief form opens with its headline, and lists its conditions."""
    summary = report_of(result).summary(result)
    opening, closing = "", _paragraphs([summary.sentence])
    if summary.brief is not None:
        verdict, *others = map(_text, summary.headline.split("\n"))
        opening = f"<p>{'<br>'.join([f'<strong>{verdict}</strong>', *others])}</p>"
        items = "".join(f"<li>{_text(condition)}</li>" for condition in summary.brief.conditions)
        closing = items and f"{_paragraphs([BEFORE_CONDITIONS])}<ul>{items}</ul>"
    notes = "".join(f"<p><em>{_text(note)}</em></p>" for note in result.notes)
    return f"<div>{opening}{''.join(map(_table, summary.listings))}{_paragraphs(summary.asides)}{closing}{notes}</div>"


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{_text(text)}</p>" for text in texts)


def _text(words: str) -> str:
    return html.escape(one_line(words))


def _table(listing: Listing) -> str:
    def row(tag: str, cells: tuple[str, ...], style: str = "") -> str:
        aligned = (
            f'<{tag} style="text-align:{"right" if index in listing.right_aligned else "left"}">{_text(cell)}</{tag}>'
            for index, cell in enumerate(cells)
        )
        return f'<tr style="{style}">{"".join(aligned)}</tr>'

    caption = f"<caption>{_text(listing.title)}</caption>" if listing.title else ""
    head = f"<thead>{row('th', listing.columns)}</thead>" if listing.columns else ""
    body = "".join(row("td", line.cells, _STYLES[line.emphasis]) for line in listing.lines)
    return f"<table>{caption}{head}<tbody>{body}</tbody></table>"
