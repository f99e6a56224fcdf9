"""Charts on one 16:9 slide, under the user's own title."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg

from vcexplore.report.drawing.lettering import Lettering
from vcexplore.report.drawing.page import (
    Page,
    add_legend_below,
    cut_to_most_rows,
    draw_panel,
    fix_layout,
    measure_trimmings,
    own_style,
    set_legend_labels,
)
from vcexplore.report.drawing.panels import Entries
from vcexplore.report.model.chart import Figure, IntervalChart
from vcexplore.report.model.pictures import Stripes

_WIDTH_PIXELS, _HEIGHT_PIXELS = 1920, 1080
# A slide is a small page, so that its type is large when it fills a screen: at the first of these, 8 points become the
# 20 of a usual slide. A crowded chart takes a later one.
_DOTS_PER_INCH = (360, 300, 240, 180, 120, 60, 30)
_TITLE_POINTS, _TITLE_CHARACTERS_PER_INCH = 13, 8
_LEGEND_CHARACTERS = 22
# In inches.
_LEAST_AXES_HEIGHT, _ROW_HEIGHT, _MARGIN = 1.4, 0.2, 0.08


def draw_slide(charts: Sequence[Figure], title: str) -> Page:
    """Return a slide with the largest type at which the charts fit."""
    charts = [cut_to_most_rows(chart) for chart in charts]
    with own_style():
        for dots_per_inch in _DOTS_PER_INCH:
            page, needed_height = _draw_at_resolution(charts, title, dots_per_inch)
            if needed_height <= page.get_figheight():
                break
        # Axes of a fixed aspect move in the first pass, and their legends with them.
        page.draw_without_rendering()
        fix_layout(page)
    page.saved_dpi = dots_per_inch
    return page


def _draw_at_resolution(charts: Sequence[Figure], title: str, dots_per_inch: int) -> tuple[Page, float]:
    """Return a slide that is not laid out yet, and the height in inches that its content needs."""
    width, lettering = _WIDTH_PIXELS / dots_per_inch, Lettering()
    page = Page(figsize=(width, _HEIGHT_PIXELS / dots_per_inch))
    page.set_layout_engine("constrained", w_pad=_MARGIN, h_pad=_MARGIN)
    FigureCanvasAgg(page)
    heading = lettering.lines(title, int(width * _TITLE_CHARACTERS_PER_INCH), 2)
    text = page.suptitle(heading, fontsize=_TITLE_POINTS, fontweight="bold", **lettering.style)
    needed, room = [], width / len(charts)
    for index, chart in enumerate(charts, start=1):
        axes = page.add_subplot(1, len(charts), index)
        rows = len(chart.intervals) if isinstance(chart, IntervalChart) else 0
        # Intervals have their names on the left, and stripes their numbers on the right.
        has_room_beside = len(charts) == 1 and not isinstance(chart, IntervalChart | Stripes)
        # The chart keeps its own title and setting, since they say what a limit assumes.
        entries = draw_panel(axes, chart, lettering, 0.8 * room if has_room_beside else 0.95 * room)
        height = max(_LEAST_AXES_HEIGHT * len(charts) ** 0.5, _ROW_HEIGHT * rows)
        if entries and not has_room_beside:
            add_legend_below(axes, entries, lettering, room)
        elif entries:
            height = max(height, _add_legend_beside(axes, entries, lettering))
        needed.append(height + measure_trimmings(axes))
    page.notes = lettering.notes
    return page, max(needed) + text.get_window_extent().height / page.dpi + 3 * _MARGIN


def _add_legend_beside(axes: Axes, entries: Entries, lettering: Lettering) -> float:
    """Put the legend to the right of the axes, where a wide slide has room, and return its height in inches."""
    artists = [artist for artist, _ in entries]
    legend = axes.legend(
        artists, ["label"] * len(entries), loc="center left", bbox_to_anchor=(1.02, 0.5), handlelength=2.6
    )
    set_legend_labels(legend, [lettering.lines(label, _LEGEND_CHARACTERS) for _, label in entries], lettering)
    return float(legend.get_window_extent().height / axes.figure.dpi)
