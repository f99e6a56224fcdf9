"""Labelled intervals or bars on one axis, as rows of text. More room gives each of them more rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Interval, IntervalChart
from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.axes import Axis, spread_out

_STROKES = {"plain": "─", "best": "━", "approximate": "╌"}
_POINT = "●"
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_ROWS_EACH, _AXIS_ROWS = 10, 2

Row = list[Segment]


class Inks(NamedTuple):
    """The styles of an interval chart."""

    label: Style
    axis: Style
    point: Style
    #: For each interval, its line, and its line on the tinted band that fills it.
    lines: Sequence[Style]
    bands: Sequence[Style]


class _Ruler(NamedTuple):
    """Turns a chart's values into columns."""

    chart: IntervalChart
    axis: Axis
    width: int

    def position(self, value: float) -> float:
        return float(np.clip(self.axis.share(_to_axis_units(self.chart, value)), 0, 1)) * (self.width - 1)

    def column(self, value: float) -> int:
        return round(self.position(value))


def interval_rows(chart: IntervalChart, width: int, height: int, inks: Inks) -> list[Row]:
    """Return the rows of each interval that there is room for, then the axis and the legend."""
    values = [each for line in chart.intervals for each in (line.low, line.high, line.value)]
    positions = np.array([_to_axis_units(chart, each) for each in (*values, *chart.borders, 0 if chart.bars else None)])
    if not np.isfinite(positions).any():
        return [[Segment("Nothing to draw.", inks.label)]]
    footer = _draw_footer(chart, width, inks)
    free = height - _AXIS_ROWS - len(footer)
    # Bars carry their numbers, so the axis gives way if that makes room for every bar, or for a label above each.
    count = len(chart.intervals)
    has_axis = not (chart.bars and any(free < needed <= free + _AXIS_ROWS for needed in (count, 2 * count)))
    free += 0 if has_axis else _AXIS_ROWS
    lines = chart.intervals if len(chart.intervals) <= free else chart.intervals[: max(0, free - 1)]
    rows_each = min(_MOST_ROWS_EACH, max(1, free // max(1, len(chart.intervals))))
    # With rows to spare, a label stands above its line, which then has the whole width.
    labels_above = rows_each >= (2 if chart.bars else 3)
    longest = max((cell_len(one_line(line.label)) for line in chart.intervals), default=0)
    margin = 0 if labels_above else min(width // 2 + 1, longest + 1)
    tail = 1 + max(cell_len(_bar_text(chart, line)) for line in chart.intervals) if chart.bars else 0
    room = max(2, width - margin - tail)
    axis = Axis.around(positions[np.isfinite(positions)], chart.log_x, padding=0)
    axis, ticks = axis.snapped(room, most=min(8, room // 7))
    ruler = _Ruler(chart, axis, room)

    # Rows that are left over lie half above the picture, and half below.
    rows: list[Row] = [[]] * (max(0, free - rows_each * count) // 2)
    for line, ink, band in zip(lines, inks.lines, inks.bands, strict=False):
        ink += Style(bold=line.style == "best")
        drawn = (
            _draw_bar(ruler, line, rows_each, ink)
            if chart.bars
            else _draw_interval(ruler, line, rows_each, ink, band, inks)
        )
        if labels_above:
            block = [[Segment(_fit_label(one_line(line.label), width).rstrip(), ink)], *drawn]
        else:
            labels = [_fit_label(one_line(line.label), margin - 1) + " ", *[" " * margin] * (len(drawn) - 1)]
            block = [[Segment(label, inks.label), *row] for label, row in zip(labels, drawn, strict=True)]
        spare = rows_each - len(block)
        rows += [*[[]] * (spare // 2), *block, *[[]] * (spare - spare // 2)]
    if left_out := len(chart.intervals) - len(lines):
        rows.append([Segment(f"and {left_out:,} more", inks.label)])

    if not has_axis:
        return [*rows, *footer]
    unit = "%" if chart.percent else ""
    marks = {round(share * (room - 1)): text + unit for share, text in ticks}
    rule = "".join("┬" if column in marks else "─" for column in range(room))
    numbers = spread_out({margin + column: text for column, text in marks.items()}, width)
    return [*rows, [Segment(" " * margin + rule, inks.axis)], [Segment(numbers, inks.label)], *footer]


def _fit_label(label: str, width: int) -> str:
    """Return a label of exactly that width. If it is too long, a last part in brackets goes before the rest is cut."""
    if cell_len(label) > width and label.endswith(")"):
        label = label.rpartition(" (")[0] or label
    return set_cell_size(label, width) if cell_len(label) <= width else f"{set_cell_size(label, width - 1)}…"


def _draw_footer(chart: IntervalChart, width: int, inks: Inks) -> list[Row]:
    """Return the legend and the axis' name, which share a row where they fit."""
    legend: Row = []
    marks = ((_STROKES["plain"] * 2, chart.interval_label, inks.label), (_POINT, chart.value_label, inks.point))
    for mark, words, ink in marks:
        legend += [Segment(mark, ink), Segment(f" {one_line(words)}  ", inks.label)] if words else []
    name, left = one_line(chart.x_label), width - Segment.get_line_length(legend)
    if cell_len(name) <= left:
        return [[*legend, Segment(" " * (left - cell_len(name)) + name, inks.label)]]
    return [[Segment(name.rjust(width), inks.label)], *([legend] if legend else [])]


def _to_axis_units(chart: IntervalChart, value: float | None) -> float:
    """Return a value in the axis' units (percent, log10 or both), or NaN if it is missing."""
    if value is None:
        return np.nan
    shown = 100 * value if chart.percent else value
    if chart.log_x:
        return float(np.log10(shown)) if shown > 0 else -np.inf
    return shown


def _draw_interval(ruler: _Ruler, line: Interval, most_rows: int, ink: Style, band: Style, inks: Inks) -> list[Row]:
    """Return an interval's rows: its line, a band around it if there is room, and the numbers at its ends."""
    cells = [Segment(" ", inks.axis)] * ruler.width
    for border in ruler.chart.borders:
        cells[ruler.column(border)] = Segment("│", inks.axis)
    filling, filled = list(cells), range(0)
    thickness = max(0, (most_rows - 3) // 3)
    if line.low is not None and line.high is not None:
        first, last = ruler.column(line.low), ruler.column(line.high)
        stroke = ink + band if thickness else ink
        filled = range(first, last + 1) if thickness else filled
        ends = ("┣", "┫") if line.style == "best" else ("├", "┤")
        cells[first : last + 1] = [Segment(_STROKES[line.style], stroke)] * (last + 1 - first)
        cells[first], cells[last] = (Segment(end if first < last else "┃", stroke) for end in ends)
        filling[first : last + 1] = [Segment(" ", stroke)] * (last + 1 - first)
        filling[first] = filling[last] = Segment("┃" if line.style == "best" else "│", stroke)
    if line.value is not None:
        column = ruler.column(line.value)
        cells[column] = Segment(_POINT, inks.point + Style(bgcolor=band.bgcolor if column in filled else None))
    around = [list(Segment.simplify(filling))] * (thickness if filled else 0)
    numbers = [[Segment(_label_ends(ruler, line), ink)]] if ruler.chart.percent and most_rows >= 2 else []
    return [*around, list(Segment.simplify(cells)), *around, *numbers]


def _label_ends(ruler: _Ruler, line: Interval) -> str:
    """Return the numbers under an interval's ends, rounded outwards. Under a short one they stand together."""
    if line.low is None or line.high is None:
        return ""
    first, last = ruler.column(line.low), ruler.column(line.high)
    # Three digits, like a page's big answer, unless a short interval needs a fourth.
    digits = 3 if line.high - line.low > 0.01 else 4
    low, high = numerals.percent(line.low, "down", digits), numerals.percent(line.high, "up", digits)
    if last - first > len(low + high) + 2:
        return spread_out({first: low, last: high}, ruler.width)
    both = numerals.percent(line.low) if line.low == line.high else f"{low} to {high}"
    return spread_out({(first + last) // 2: both}, ruler.width)


def _draw_bar(ruler: _Ruler, line: Interval, most_rows: int, ink: Style) -> list[Row]:
    """Return a bar from the start of the axis, to an eighth of a cell, with its number at its end."""
    eighths = 0 if line.high is None else round(8 * (ruler.position(line.high) + 0.5))
    bar = ("▒" if line.style == "approximate" else "█") * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
    thickness = max(1, (most_rows - 1) // 3)
    texts = [_bar_text(ruler.chart, line) if row == thickness // 2 else "" for row in range(thickness)]
    return [[Segment(f"{bar} {text}", ink)] for text in texts]


def _bar_text(chart: IntervalChart, line: Interval) -> str:
    return one_line(line.end_text(chart.percent))
