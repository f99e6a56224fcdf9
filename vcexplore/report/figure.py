"""Charts as SVG, PNG or PDF files for a paper. Needs the extra `plot`."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vcexplore.errors import InputError, VcexploreError, quoted
from vcexplore.report.chart import Chart, Figure, HeatMap
from vcexplore.store.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")

# Okabe and Ito's colours, with dashes and markers that also tell the curves apart in grey.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"
_MOST_TICKS = 13


def check_figure_path(path: Path) -> None:
    """Fail before the work, not after it."""
    if path.suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"`plot` must end in .svg, .png or .pdf, not {quoted(path.name)}")
    if not path.parent.is_dir():
        raise InputError(f"`plot` must be in a folder that exists, not in {path.parent}")
    if find_spec("matplotlib") is None:
        raise VcexploreError('figures need matplotlib: install the extra "plot", or run: pip install matplotlib')


def save_figure(figures: Sequence[Figure], path: Path) -> None:
    """The figures side by side, in the format that the path's ending names."""
    check_figure_path(path)
    from matplotlib.figure import Figure as Canvas

    canvas = Canvas(figsize=(6.2 * len(figures), 4.2), layout="constrained")
    for axes, figure in zip(canvas.subplots(1, len(figures), squeeze=False)[0], figures, strict=True):
        if isinstance(figure, Chart):
            _draw_chart(axes, figure)
        else:
            _draw_heat_map(axes, figure)
        axes.set_title(figure.title, fontsize=11, parse_math=False)
        axes.set(xlabel=figure.x_label, ylabel=figure.y_label)
    with replacing(path) as temporary:
        canvas.savefig(temporary, format=path.suffix[1:].lower(), dpi=200)


def _draw_chart(axes: "Axes", chart: Chart) -> None:
    positive = False
    # Beside measured points, a marker on a curve would pass for one. The dashes tell so few curves apart.
    marked = all(series.kind != "points" for series in chart.series)
    for series, colour, dash, marker in zip(chart.series, cycle(_COLOURS), cycle(_DASHES), cycle(_MARKERS)):
        x, y = np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float)
        positive |= bool((y > 0).any())
        if series.kind == "line":
            spacing = max(1, x.size // 6)
            marks = marker if marked or x.size == 1 else ""
            axes.plot(x, y, dash, color=colour, marker=marks, markevery=spacing, markersize=4, label=series.label)
        elif series.kind == "points":
            axes.errorbar(x, y, series.errors, fmt=marker, color=colour, markersize=4, capsize=2, label=series.label)
        else:
            axes.vlines(x, 0, y, color=colour, linewidth=2, label=series.label)
    for border in chart.borders:
        axes.axvline(border, color="0.4", linewidth=0.8, linestyle="--")
    if chart.log_x:
        axes.set_xscale("log")
    if chart.log_y and positive:
        axes.set_yscale("log")
    for axis in (axes.xaxis, axes.yaxis):
        _label_a_short_log_axis(axis)
    if chart.ceiling is not None and axes.get_ylim()[0] < chart.ceiling < axes.get_ylim()[1]:
        axes.set_ylim(None if chart.log_y else 0, chart.ceiling)
    if chart.categories:
        axes.set_xticks(range(len(chart.categories)), chart.categories, parse_math=False)
        axes.tick_params(axis="x", labelrotation=90 if sum(map(len, chart.categories)) > 50 else 0)
    axes.grid(alpha=0.25)
    if len(chart.series) > 6:
        axes.legend(fontsize=7, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    elif chart.series:
        axes.legend(fontsize=8, frameon=False)


def _label_a_short_log_axis(axis: "Axis") -> None:
    """8, 10, 12 reads better than 8×10⁰, 10¹."""
    from matplotlib.ticker import AutoLocator, NullLocator, ScalarFormatter

    low, high = axis.get_view_interval()
    if axis.get_scale() == "log" and high < 12 * low:
        axis.set_major_locator(AutoLocator())
        axis.set_major_formatter(ScalarFormatter())
        axis.set_minor_locator(NullLocator())


def _draw_heat_map(axes: "Axes", heat: HeatMap) -> None:
    image = axes.imshow(heat.capped, origin="lower", aspect="auto", norm="log" if heat.logarithmic else "linear")
    axes.figure.colorbar(image, ax=axes)
    for place, ticks in ((axes.set_xticks, heat.x_ticks), (axes.set_yticks, heat.y_ticks)):
        step = -(-len(ticks) // _MOST_TICKS)
        place(range(0, len(ticks), step), ticks[::step], fontsize=8)
    axes.tick_params(axis="x", labelrotation=45)
