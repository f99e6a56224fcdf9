"""A chart in the terminal. A line is named at its end, and carries letters only where there is no colour."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, zip_longest
from textwrap import wrap
from typing import ClassVar, NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.containers import Vertical
from textual.strip import Strip

from vcexplore.base.types import Floats
from vcexplore.core.bounds import BOUNDS
from vcexplore.report.model.chart import Chart, Figure, IntervalChart, Series
from vcexplore.report.model.palette import colour_of, colours_of
from vcexplore.report.wording.bounds import marked_name
from vcexplore.report.writers.console import one_line
from vcexplore.tui.widgets.axes import Axis, spread_out
from vcexplore.tui.widgets.drawn import Drawn
from vcexplore.tui.widgets.intervals import Inks, interval_rows
from vcexplore.tui.widgets.line_labels import spread_rows, write_along
from vcexplore.tui.widgets.raster import DOTS_DOWN, Raster

_MARKERS = {"line": "ox+*#%&@=~$^vszunmwace", "points": "●■▲▼○□△▽", "bars": "⣿"}
_STROKE = "──"
#: How far the further curves of one meaning are mixed with the text's colour, or (if negative) with the ground.
_TINTS = (0.0, 0.5, -0.3, 0.25, 0.75, -0.45)
_CHOSEN = "◆"
#: In a plot at least so wide, a chart's `names_on_lines` stand just below this share of its height.
_ROOMY_WIDTH, _NAMES_BELOW = 60, 0.85
_LEAST_WIDTH, _LEAST_HEIGHT = 16, 4
_NO_ROOM = "No room for the chart. Ctrl+L enlarges it."

Row = list[Segment]


class _Trace(NamedTuple):
    """A series in the axes' own units, with NaN for the points that cannot be drawn."""

    series: Series
    x: Floats
    y: Floats
    #: The two ends of each point's bar or error bar.
    ends: Floats
    marker: str
    ink: int

    @property
    def visible(self) -> np.ndarray:
        return ~np.isnan(self.y)


class Plot(Drawn):
    """A chart of any kind. It is drawn when first seen, so a hidden chart costs nothing."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"plot--axis", "plot--label"}

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.chart: Figure | None = None
        self._instead = ""
        self._lines: list[Strip] = []
        self._drawn_for: object = None

    def show(self, chart: Figure | None, instead: str = "") -> None:
        """Show a chart or, if there is none, the text `instead`."""
        self.chart, self._instead, self._drawn_for = chart, instead, None
        self.refresh()

    def lines(self, rows: range, width: int) -> list[Strip]:
        plain, size = self.style_of(), self.outer_size
        if self._drawn_for != (size, plain):
            self._drawn_for = size, plain
            drawn = self._draw_rows()
            drawn += [[]] * (size.height - len(drawn))
            self._lines = [Strip(row).adjust_cell_length(width, plain) for row in drawn]
        return self._lines[rows.start : rows.stop]

    def _draw_rows(self) -> list[Row]:
        if self.chart is None:
            return self._draw_words(self._instead)
        if isinstance(self.chart, IntervalChart):
            return self._draw_intervals(self.chart)
        if not isinstance(self.chart, Chart):
            return self._draw_words("Ctrl+S saves this figure as a picture.")
        traces = [trace for trace in _make_traces(self.chart) if trace.visible.any()]
        if not traces:
            return self._draw_words("Nothing to draw.")
        return self._draw_chart(self.chart, traces)

    def _draw_chart(self, chart: Chart, traces: Sequence[_Trace]) -> list[Row]:
        """Return the y axis' name, the axes, and below them the x axis' name and a legend of what has no label."""
        width, height = self.outer_size
        inks, heading = self._choose_styles(chart), self._draw_words(chart.y_label)[:2]
        # The curves of bounds run close together, where a name written along one could be taken for its neighbour's.
        longest = max((cell_len(_name_of(trace.series)) for trace in traces if trace.series.bound), default=0)
        lists_bounds = not _fits_beside(longest, width)
        listed = [trace for trace in traces if trace.series.kind != "line" or (lists_bounds and trace.series.bound)]
        # A line that finds no room for its label joins the legend, which may take a row from the axes.
        while True:
            footer = self._draw_footer(
                chart, _draw_legend(listed, inks, width, self.app.no_color)[: max(1, height // 3)]
            )
            room = height - len(heading) - len(footer)
            if width < _LEAST_WIDTH or room < _LEAST_HEIGHT:
                return self._draw_words(_NO_ROOM)
            axes, unlabelled = self._draw_axes(chart, traces, inks, room, {trace.ink for trace in listed})
            if not unlabelled:
                return [*heading, *axes, *footer]
            listed += unlabelled

    def _draw_footer(self, chart: Chart, legend: list[Row]) -> list[Row]:
        name, style, width = one_line(chart.x_label), self.style_of("plot--label"), self.outer_size.width
        if legend and (left := width - Segment.get_line_length(legend[0])) >= cell_len(name):
            return [[*legend[0], Segment(name.rjust(left), style)], *legend[1:]]
        return [[Segment(name.rjust(width), style)], *legend]

    def _choose_styles(self, chart: Chart) -> list[Style]:
        """Return the axes' style, and then each series'. With no dashes to tell them apart, like curves get tints."""
        colours = colours_of([series.stands_for for series in chart.series], on_dark=self.app.current_theme.dark)
        ground, text = self.background_colors[1], self.colors[3]
        inks, uses = [self.style_of("plot--axis")] * (1 + len(colours)), Counter[tuple[str, str]]()
        for index, series in sorted(enumerate(chart.series), key=lambda pair: not pair[1].chosen):
            tint = _TINTS[uses[colours[index], series.kind] % len(_TINTS)]
            uses[colours[index], series.kind] += 1
            colour = Color.parse(colours[index]).blend(text if tint > 0 else ground, abs(tint))
            inks[1 + index] = self.style_of() + Style(color=colour.rich_color, bold=series.chosen)
        return inks

    def _draw_intervals(self, chart: IntervalChart) -> list[Row]:
        width, height = self.outer_size
        if width < _LEAST_WIDTH or height <= _LEAST_HEIGHT:
            return self._draw_words(_NO_ROOM)
        plain, dark, ground = self.style_of(), self.app.current_theme.dark, self.background_colors[1]
        colours = [
            Color.parse(colour_of(row.meaning, on_dark=dark)) if row.meaning else self.colors[3]
            for row in chart.intervals[:height]
        ]
        inks = Inks(
            label=self.style_of("plot--label"),
            axis=self.style_of("plot--axis"),
            point=plain + Style(color=colour_of("measured", on_dark=dark)),
            lines=[plain + Style(color=colour.rich_color) for colour in colours],
            bands=[Style(bgcolor=ground.blend(colour, 0.16).rich_color) for colour in colours],
        )
        return interval_rows(chart, width, height, inks)

    def _draw_words(self, text: str) -> list[Row]:
        style = self.style_of("plot--label")
        return [[Segment(line, style)] for line in wrap(one_line(text), max(1, self.outer_size.width))]

    def _draw_axes(
        self, chart: Chart, traces: Sequence[_Trace], inks: Sequence[Style], height: int, in_legend: set[int]
    ) -> tuple[list[Row], list[_Trace]]:
        """Return the rows of the axes with all that is drawn on them, and the lines that found no room for a label."""
        frame, label, width, lettered = inks[0], self.style_of("plot--label"), self.outer_size.width, self.app.no_color
        bar_width = _bar_width(traces)
        x_values = np.concatenate([trace.x[trace.visible] for trace in traces])
        reach = np.concatenate([np.append(each.y[each.visible], each.ends[:, each.visible]) for each in traces])
        edges = np.append(x_values - bar_width / 2, x_values + bar_width / 2)
        across = Axis.around(edges, chart.log_x, chart.categories, chart.percent_x)
        up = Axis.around(reach, chart.log_y, percent=chart.percent, padding=0)
        up, y_ticks = up.snapped(height - 2, most=min(8, (height - 1) // 2), dots=DOTS_DOWN)
        margin = max((len(text) for _, text in y_ticks), default=0)

        lines = [trace for trace in traces if trace.ink not in in_legend]
        names = {line.ink: f"{line.marker} " * lettered + one_line(_name_of(line.series)) for line in lines}
        at_edge = [
            line
            for line in lines
            if across.share(line.x[line.visible][-1]) > 0.9 and _fits_beside(cell_len(names[line.ink]), width)
        ][: height - 2]
        gutter = max((1 + cell_len(names[line.ink]) for line in at_edge), default=0)
        raster = Raster(max(1, width - margin - 1 - gutter), height - 2)
        _draw_traces(raster, traces, across, up, bar_width, lettered)
        at_edge.sort(key=lambda line: -line.y[line.visible][-1])
        ends = [raster.row_of(float(up.share(line.y[line.visible][-1]))) for line in at_edge]
        right = {
            row: [Segment(f" {names[line.ink]}", inks[line.ink])]
            for row, line in zip(spread_rows(ends, raster.height), at_edge, strict=True)
        }
        unlabelled = []
        for line in (line for line in lines if not any(line is other for other in at_edge)):
            x, y, name = across.share(line.x[line.visible]), up.share(line.y[line.visible]), names[line.ink]
            if chart.names_on_lines and raster.width >= _ROOMY_WIDTH and (lower := y < _NAMES_BELOW).any():
                # Names go as near to the last point as they can, and falling curves are furthest apart high up.
                x, y = x[lower][::-1], y[lower][::-1]
            if cell_len(name) != len(name) or not write_along(raster, x, y, name, line.ink):
                unlabelled.append(line)
        for border in chart.borders:
            if border > 0 or not chart.log_x:
                raster.upright(float(across.share(np.log10(border) if chart.log_x else border)), "│", 0)

        left = {raster.row_of(share): text for share, text in y_ticks}
        rows = [
            [
                Segment(left.get(index, "").rjust(margin), label),
                Segment("┤" if index in left else "│", frame),
                *row,
                *right.get(index, ()),
            ]
            for index, row in enumerate(raster.rows(inks))
        ]
        below = {raster.column_of(share): text for share, text in across.ticks(most=min(10, raster.width // 7))}
        rule = "".join("┬" if column in below else "─" for column in range(raster.width))
        numbers = spread_out({margin + 1 + column: text for column, text in below.items()}, width)
        return [*rows, [Segment(f"{' ' * margin}└{rule}", frame)], [Segment(numbers, label)]], unlabelled


class Plots(Vertical):
    """Any number of figures, one above the other."""

    def show(self, figures: Sequence[Figure]) -> None:
        plots = list(self.query_children(Plot))
        more = [Plot() for _ in figures[len(plots) :]]
        self.mount_all(more)
        for plot, figure in zip_longest(plots + more, figures):
            plot.show(figure)
            plot.display = figure is not None


def _make_traces(chart: Chart) -> list[_Trace]:
    """Return each series in the axes' units, with its marker. Points above the chart's ceiling are left out."""
    markers = {kind: cycle(glyphs) for kind, glyphs in _MARKERS.items()}
    ceiling = chart.ceiling
    if ceiling is not None and not any(np.less(series.y, ceiling).any() for series in chart.series):
        ceiling = None  # better to show vacuous curves than none
    traces = []
    for ink, series in enumerate(chart.series, start=1):
        x, y = np.asarray(series.x, dtype=np.float64), np.asarray(series.y, dtype=np.float64)
        errors = np.zeros(y.size) if series.errors is None else np.asarray(series.errors)
        ends = np.stack([np.zeros(y.size), y] if series.kind == "bars" else [y - errors, y + errors])
        if ceiling is not None:
            y = np.where(y > ceiling, np.nan, y)
        with np.errstate(divide="ignore", invalid="ignore"):
            x = np.log10(x) if chart.log_x else x
            y, ends = (np.log10(y), np.log10(ends)) if chart.log_y else (y, ends)
        drawable = np.isfinite(x) & np.isfinite(y)
        x, y = np.where(drawable, x, np.nan), np.where(drawable, y, np.nan)
        marker = _CHOSEN if series.chosen and series.kind == "points" else next(markers[series.kind])
        traces.append(_Trace(series, x, y, np.where(np.isfinite(ends), ends, y), marker, ink))
    return traces


def _fits_beside(name_width: int, plot_width: int) -> bool:
    """Return whether a name is short enough to stand to the right of the axes."""
    return name_width < plot_width // 3


def _bar_width(traces: Sequence[_Trace]) -> float:
    """Return the smallest distance between two bars of any series, or 0 if there are fewer than two."""
    x_values = np.sort(np.concatenate([[], *(each.x[each.visible] for each in traces if each.series.kind == "bars")]))
    steps = np.diff(x_values)
    return float(steps[steps > 0].min()) if (steps > 0).any() else 0.0


def _draw_traces(
    raster: Raster, traces: Sequence[_Trace], across: Axis, up: Axis, bar_width: float, lettered: bool
) -> None:
    """Draw the lines, bars and points on the raster."""
    # The answer's curve comes last, and so lies on top.
    for trace in sorted(traces, key=lambda trace: trace.series.chosen):
        x, y, (low, high) = across.share(trace.x), up.share(trace.y), up.share(trace.ends)
        if trace.series.kind == "line":
            raster.line(x, y, trace.ink)
            if trace.series.chosen:
                raster.line(x, y - 1 / (DOTS_DOWN * raster.height), trace.ink)
        elif trace.series.kind == "bars":
            raster.bars(x, bar_width / (across.high - across.low), 0 if up.logarithmic else low, y, trace.ink)
        else:
            raster.strokes(x, low, x, high, trace.ink)
    for trace in traces:
        x, y = across.share(trace.x[trace.visible]), up.share(trace.y[trace.visible])
        if trace.series.kind == "line" and lettered:
            # Each curve starts its markers at another point, so that curves which coincide all show.
            spacing = max(2, x.size // 3)
            marked = slice(min((trace.ink - 1) % spacing, x.size - 1), None, spacing)
            raster.glyphs(x[marked], y[marked], trace.marker, trace.ink)
        elif trace.series.kind == "points":
            raster.glyphs(x, y, trace.marker, trace.ink)


def _draw_legend(traces: Sequence[_Trace], inks: Sequence[Style], width: int, lettered: bool) -> list[Row]:
    """Return the legend's rows, which break only between entries."""
    rows: list[Row] = []
    for trace in traces:
        mark = _STROKE if trace.series.kind == "line" and not lettered else trace.marker
        entry = f"{mark} {one_line(_name_of(trace.series))}"
        if not rows or Segment.get_line_length(rows[-1]) + cell_len(entry) > width:
            rows.append([])
        rows[-1].append(Segment(f"{entry}  ", inks[trace.ink]))
    return rows


def _name_of(series: Series) -> str:
    """Return a series' label, with a bound's name in words in place of its id."""
    if series.bound not in BOUNDS:
        return series.label
    bound = BOUNDS[series.bound]
    if not bound.built_in:
        return f"{series.label} (yours)"
    return marked_name(bound.description) if series.label == bound.id else series.label
