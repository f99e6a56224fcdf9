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
    "savefig.dpi": 300,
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

    def savefig(self, fname: Any, **options: Any) -> None:
        named = PurePath(fname).suffix[1:] if isinstance(fname, str | PurePath) else ""
        if metadata := _METADATA.get((options.get("format") or named).lower()):
            options.setdefault("metadata", metadata)
        with _own_style():
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        # A notebook shows figures by itself only once pyplot is loaded.
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=130)
        return image.getvalue()


def draw_page(charts: Sequence[Figure]) -> Page:
    charts = [_within_reason(chart) for chart in charts]
    # The names beside intervals need the whole width.
    stacked = any(isinstance(chart, IntervalChart) for chart in charts)
    columns = 1 if stacked else min(2, len(charts))
    width = _PAGE_WIDTH if stacked or columns > 1 else _LONE_WIDTH
    heights = [_axes_height(chart) for chart in charts[::columns]]
    shared = charts[0].setting if len(charts) > 1 and len({chart.setting for chart in charts}) == 1 else ""
    lettering = Lettering()
    with _own_style():
        page = Page(figsize=(width, sum(heights)), layout="constrained")
        FigureCanvasAgg(page)
        grid = page.add_gridspec(len(heights), columns, height_ratios=heights)
        panels = [page.add_subplot(grid[divmod(at, columns)]) for at in range(len(charts))]
        room = _LONE_WIDTH if stacked else width / columns
        for axes, chart in zip(panels, charts, strict=True):
            _draw_panel(axes, replace(chart, setting="") if shared else chart, lettering, room)
        above = 0.0
        if shared:
            text = lettering.lines(shared, int(width * (_CHARACTERS_PER_INCH + 2)))
            above = page.suptitle(text, fontsize=8, **lettering.style).get_window_extent().height / page.dpi + 0.1
        rows = (panels[at : at + columns] for at in range(0, len(panels), columns))
        page.set_figheight(round(sum(heights) + above + sum(max(map(_trimmings, row)) + 0.15 for row in rows), 1))
        _lay_out(page)
    page.notes = lettering.notes
    return page


def _own_style() -> AbstractContextManager[None]:
    """The user's matplotlibrc has no say, so that a command gives one figure everywhere."""
    return matplotlib.style.context(["default", _STYLE])


def _within_reason(chart: Figure) -> Figure:
    if not isinstance(chart, IntervalChart) or len(chart.intervals) <= _MOST_ROWS:
        return chart
    title = f"{chart.title} (the first {_MOST_ROWS} of {len(chart.intervals):,})"
    return replace(chart, title=title, intervals=chart.intervals[:_MOST_ROWS])


def _axes_height(chart: Figure) -> float:
    return _ROW_HEIGHT * (len(chart.intervals) + 1) if isinstance(chart, IntervalChart) else _AXES_HEIGHT


def _draw_panel(axes: Axes, chart: Figure, lettering: Lettering, room: float) -> None:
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
    if entries:
        _add_legend(axes, entries, lettering, room)


def _add_legend(axes: Axes, entries: Entries, lettering: Lettering, room: float) -> None:
    """Below the axis' label, where it can cover nothing, in as many columns as fit."""
    page = axes.figure
    under = axes.xaxis.get_tightbbox()
    drop = round((axes.bbox.y0 - under.y0) / page.dpi + 0.05, 2) if under else 0.05
    anchor = axes.transAxes + ScaledTranslation(0, -drop, page.dpi_scale_trans)
    labels = [lettering.lines(label, int(room * _CHARACTERS_PER_INCH), 3) for _, label in entries]
    for columns in range(min(3, len(entries)), 0, -1):
        # Labels are set afterwards, since matplotlib drops one that starts with an underscore.
        legend = axes.legend(
            [artist for artist, _ in entries],
            ["label"] * len(entries),
            ncols=math.ceil(len(entries) / math.ceil(len(entries) / columns)),
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=anchor,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=label, **lettering.style)
        if legend.get_window_extent().width / page.dpi <= room - 0.6:
            return


def _trimmings(axes: Axes) -> float:
    """The inches that a panel's title, labels and legend add to its height."""
    whole = axes.get_tightbbox(for_layout_only=True)
    return float(whole.height - axes.bbox.height) / axes.figure.dpi if whole else 0.0


def _lay_out(page: Page) -> None:
    """Once and for all, and rounded: the solver's last digits differ between runs, and would reach the file."""
    page.draw_without_rendering()
    page.set_layout_engine("none")
    for axes in page.axes:
        left, bottom, width, height = (round(part, 4) for part in axes.get_position(original=True).bounds)
        axes.set_position((left, bottom, width, height))
        axes.set_in_layout(True)
