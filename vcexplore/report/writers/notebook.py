"""What a result itself offers in Python: its statement, HTML, a data frame, LaTeX and a figure."""

import html
from collections.abc import Iterable
from typing import TYPE_CHECKING

from vcexplore.report.finding import report_of
from vcexplore.report.model.summary import Listing
from vcexplore.report.writers.console import BEFORE_CONDITIONS, one_line
from vcexplore.report.writers.export import rows_of
from vcexplore.report.writers.paper import charts_of, latex_of
from vcexplore.shared.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_STYLES = {"plain": "", "best": "font-weight:bold", "faint": "opacity:0.6"}


def as_frame(result: Result) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows_of(result))


def as_latex(result: Result) -> str:
    return latex_of({type(result).__name__: result})


def as_figure(result: Result, **shape: object) -> "Figure":
    from vcexplore.report.drawing.figure import draw_figure

    return draw_figure(charts_of(result, **shape))


def as_statement(result: Result) -> str:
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
