"""Stretches of one axis, a row each, with numbers beside them."""

from bisect import bisect
from itertools import pairwise
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from vcexplore.report.model.pictures import Stripe, Stripes
from vcexplore.tui.widgets.drawn import Drawn
from vcexplore.tui.widgets.inks import ink_of

FULL, SLIVER, CHOSEN = "█", "▒", "◆"
#: Neither half of a character is filled, the left, the right, or both.
_HALVES = f"·▌▐{FULL}"
_MOST_ROWS_EACH = 3


class StripesView(Drawn):
    """A `Stripes` picture in the terminal."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"stripes--heading"}
    DEFAULT_CSS = """
    StripesView { height: 1fr; }
    StripesView > .stripes--heading { color: $foreground 75%; }
    """

    def __init__(self) -> None:
        super().__init__(id="stripes")
        self.picture: Stripes | None = None

    def show(self, picture: Stripes | None) -> None:
        self.picture = picture
        self.refresh()

    def lines(self, rows: range, width: int) -> list[Strip]:
        drawn = self._rows(self.picture, *self.outer_size) if self.picture else []
        return [
            Strip(drawn[index] if index < len(drawn) else []).adjust_cell_length(width, self.style_of())
            for index in rows
        ]

    def _rows(self, picture: Stripes, width: int, height: int) -> list[list[Segment]]:
        table = [picture.headings, *((row.label, *row.values) for row in picture.rows)]
        first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
        room = max(1, width - first - 2 - sum(others) - len(others))

        def numbers(cells: tuple[str, ...]) -> str:
            return "".join(cell.rjust(its_width + 1) for cell, its_width in zip(cells, others, strict=True))

        faint = self.style_of("stripes--heading")
        axis = f"0{picture.x_label.center(max(0, room - 2), '─')}1"
        rows = [[Segment(f"{picture.headings[0]:<{first}}  {axis}{numbers(picture.headings[1:])}", faint)]]
        # A larger window makes the stripes thicker, with an empty row between them.
        rows_each = min(_MOST_ROWS_EACH, max(1, (height - 1) // len(picture.rows)))
        for stripe in picture.rows:
            ink = self.style_of() + ink_of(self, stripe.meaning)
            words = ink + Style(bold=True) if stripe.chosen else self.style_of()
            label, cells = f"{stripe.label:<{first}}{CHOSEN if stripe.chosen else ' '} ", _draw_spans(stripe, room)
            rows.append([Segment(label, words), Segment(cells, ink), Segment(numbers(stripe.values), words)])
            rows += [[Segment(" " * len(label) + cells, ink)]] * (rows_each - 2) + [[]] * (rows_each > 1)
        if len(rows) == height and rows_each > 1:
            rows.pop()
        return [*rows, [Segment(f"{FULL} {picture.filled_label}  {SLIVER} tiny pieces  {CHOSEN} chosen", faint)]]


def _draw_spans(stripe: Stripe, count: int) -> str:
    """Return a stripe as `count` characters. Even the narrowest span shows, since those are what fits the noise."""
    edges = [edge for span in stripe.spans for edge in span]
    slivers = {int(count * (low + high) / 2) for low, high in pairwise(edges) if count * (high - low) < 0.5}
    halves = [bisect(edges, (index + 0.5) / (2 * count)) % 2 for index in range(2 * count)]
    return "".join(
        SLIVER if index in slivers else _HALVES[halves[2 * index] + 2 * halves[2 * index + 1]] for index in range(count)
    )
