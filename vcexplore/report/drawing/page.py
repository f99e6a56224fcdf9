"""Panels laid out at the size that they will have in print, with each legend below its axes."""

import io
import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend
from matplotlib.transforms import ScaledTranslation

from vcexplore.base.version import __version__
from vcexplore.report.drawing.lettering import Lettering
from vcexplore.report.drawing.panels import Entries, draw_chart, draw_heat_map, draw_intervals
from vcexplore.report.drawing.pictures import draw_picture
from vcexplore.report.model.chart import Chart, Figure, HeatMap, IntervalChart

_STYLE = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handlelength": 3.8,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1.2,
    "legend.borderaxespad": 0,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "axes.axisbelow": True,
    # TrueType, because publishers refuse Type 3.
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    # Without it, the ids in an SVG are random.
    "svg.hashsalt": "vcexplore",
}
_MAKER = f"vcexplore {__version__}"
# None leaves out the time of day.
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"Creator": _MAKER, "CreationDate": None},
    "svg": {"Creator": _MAKER, "Date": None},
    "png": {"Software": _MAKER},
}
# In inches.
_PAGE_WIDTH, _LONE_WIDTH, _AXES_HEIGHT, _ROW_HEIGHT = 7.0, 4.8, 2.4, 0.24
_CHARACTERS_PER_INCH = 13
_MOST_ROWS = 200


class Page(matplotlib.figure.Figure):
    """A figure that is always saved with the same bytes and without Type 3 fonts."""

    #: What the user should be told about the drawing.
    notes: tuple[str, ...] = ()
    saved_dpi = 300

    def savefig(self, fname: Any, **options: Any) -> None:
        named = PurePath(fname).suffix[1:] if isinstance(fname, str | PurePath) else ""
        if metadata := _METADATA.get((options.get("format") or named).lower()):
            options.setdefault("metadata", metadata)
        options.setdefault("dpi", self.saved_dpi)
        with own_style():
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        # A notebook shows figures by itself only once pyplot is loaded.
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=130)
        return image.getvalue()


def draw_page(charts: Sequence[Figure]) -> Page:
    """Return the charts as the panels of one figure for a paper."""
    charts = [cut_to_most_rows(chart) for chart in charts]
    # The names beside intervals need the whole width.
    stacked = any(isinstance(chart, IntervalChart) for chart in charts)
    columns = 1 if stacked else min(2, len(charts))
    width = _PAGE_WIDTH if stacked or columns > 1 else _LONE_WIDTH
    heights = [_axes_height(chart) for chart in charts[::columns]]
    shared = charts[0].setting if len(charts) > 1 and len({chart.setting for chart in charts}) == 1 else ""
    lettering = Lettering()
    with own_style():
        page = Page(figsize=(width, sum(heights)), layout="constrained")
        FigureCanvasAgg(page)
        grid = page.add_gridspec(len(heights), columns, height_ratios=heights)
        cells = [grid[divmod(index, columns)] for index in range(len(charts))]
        if len(charts) % columns:
            cells[-1] = grid[-1, :]  # a last panel on its own takes the whole row
        panels = [page.add_subplot(cell) for cell in cells]
        room = _LONE_WIDTH if stacked else width / columns
        for axes, chart in zip(panels, charts, strict=True):
            if entries := draw_panel(axes, replace(chart, setting="") if shared else chart, lettering, room):
                add_legend_below(axes, entries, lettering, room)
        above = 0.0
        if shared:
            text = lettering.lines(shared, int(width * (_CHARACTERS_PER_INCH + 2)))
            above = page.suptitle(text, fontsize=8, **lettering.style).get_window_extent().height / page.dpi + 0.1
        rows = (panels[index : index + columns] for index in range(0, len(panels), columns))
        page.set_figheight(
            round(sum(heights) + above + sum(max(map(measure_trimmings, row)) + 0.15 for row in rows), 1)
        )
        fix_layout(page)
    page.notes = lettering.notes
    return page


def own_style() -> AbstractContextManager[None]:
    """Return a context in which the user's matplotlibrc has no say, so that a command gives one figure everywhere."""
    return matplotlib.style.context(["default", _STYLE])


def cut_to_most_rows(chart: Figure) -> Figure:
    """Return the chart with no more rows than a figure has room for."""
    if not isinstance(chart, IntervalChart) or len(chart.intervals) <= _MOST_ROWS:
        return chart
    title = f"{chart.title} (the first {_MOST_ROWS} of {len(chart.intervals):,})"
    return replace(chart, title=title, intervals=chart.intervals[:_MOST_ROWS])


def _axes_height(chart: Figure) -> float:
    return _ROW_HEIGHT * (len(chart.intervals) + 1) if isinstance(chart, IntervalChart) else _AXES_HEIGHT


def draw_panel(axes: Axes, chart: Figure, lettering: Lettering, room: float) -> Entries:
    """Draw a chart with its title in `room` inches of width, and return the entries of its legend."""
    if isinstance(chart, Chart):
        entries = draw_chart(axes, chart, lettering)
    elif isinstance(chart, IntervalChart):
        entries = draw_intervals(axes, chart, lettering)
    elif isinstance(chart, HeatMap):
        entries = draw_heat_map(axes, chart, lettering)
    else:
        entries = draw_picture(axes, chart, lettering)
    characters = int(room * _CHARACTERS_PER_INCH)
    heading = "\n".join(lettering.lines(text, characters) for text in (chart.title, chart.setting) if text)
    axes.set_title(heading, **lettering.style)
    axes.set_xlabel(lettering.lines(chart.x_label, characters), **lettering.style)
    return entries


def add_legend_below(axes: Axes, entries: Entries, lettering: Lettering, room: float) -> None:
    """Put the legend below the axis' label, where it can cover nothing, in as many columns as fit."""
    page = axes.figure
    under = axes.xaxis.get_tightbbox()
    drop = round((axes.bbox.y0 - under.y0) / page.dpi + 0.05, 2) if under else 0.05
    anchor = axes.transAxes + ScaledTranslation(0, -drop, page.dpi_scale_trans)
    labels = [lettering.lines(label, int(room * _CHARACTERS_PER_INCH), 3) for _, label in entries]
    for columns in range(min(3, len(entries)), 0, -1):
        legend = axes.legend(
            [artist for artist, _ in entries],
            ["label"] * len(entries),
            ncols=math.ceil(len(entries) / math.ceil(len(entries) / columns)),
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=anchor,
        )
        set_legend_labels(legend, labels, lettering)
        if legend.get_window_extent().width / page.dpi <= room - 0.6:
            return


def set_legend_labels(legend: Legend, labels: Sequence[str], lettering: Lettering) -> None:
    """Replace a legend's labels. Given at the start, matplotlib would drop one that begins with an underscore."""
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, **lettering.style)


def measure_trimmings(axes: Axes) -> float:
    """Return the inches that a panel's title, labels and legend add to its height."""
    whole = axes.get_tightbbox(for_layout_only=True)
    return float(whole.height - axes.bbox.height) / axes.figure.dpi if whole else 0.0


def fix_layout(page: Page) -> None:
    """Lay the page out once, and round the positions: the solver's last digits vary, and would reach the file."""
    page.draw_without_rendering()
    page.set_layout_engine("none")
    for axes in page.axes:
        left, bottom, width, height = (round(part, 4) for part in axes.get_position(original=True).bounds)
        axes.set_position((left, bottom, width, height))
        axes.set_in_layout(True)
