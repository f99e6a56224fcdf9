"""One chart on one pair of axes. Each function returns the entries of its legend."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator, FuncFormatter, LogLocator, NullFormatter, NullLocator

from vcexplore.report.drawing.lettering import Lettering
from vcexplore.report.drawing.looks import Look, looks_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, HeatMap, Interval, IntervalChart, Series
from vcexplore.report.model.palette import colour_of
from vcexplore.report.wording.bounds import bound_name

Entries = list[tuple[Artist, str]]

_LONGEST_LEVEL_TICK = 4
_MOST_TICKS = 13
_MOST_CATEGORIES = 24
_ROW_LABEL_WIDTH = 42
_STROKES: dict[str, dict[str, Any]] = {
    "plain": {"linewidth": 1.4},
    "best": {"linewidth": 2.8},
    "approximate": {"linewidth": 1.4, "dashes": (2, 1.5)},
}
_CHOSEN: dict[str, Any] = {"marker": "D", "markersize": 6, "markeredgecolor": "black"}
_POINT: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "color": colour_of("measured", on_dark=False),
    "markeredgecolor": "white",
    "markersize": 6,
}


def draw_chart(axes: Axes, chart: Chart, lettering: Lettering) -> Entries:
    """Draw a chart's lines, points and bars, and return the entries of its legend."""
    entries: Entries = []
    # Beside measured points, a marker on a curve would pass for one. The dashes tell so few curves apart.
    marked = all(series.kind != "points" for series in chart.series)
    looks = looks_of(chart.series)
    for index, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
        if not np.isfinite(np.asarray(series.y, dtype=float)).any():
            continue
        if series.kind == "line" and chart.names_on_lines:
            _draw_named_line(axes, chart, series, look.colour, lettering)
            continue
        if series.kind == "line":
            artist = _draw_line(axes, series, look, index, marked or series.bound is not None)
        elif series.kind == "points":
            artist = _draw_points(axes, series, look)
        else:
            # Light and dark in turn, so that a tail stands out in grey too.
            colour = look.colour if index % 2 else to_hex(1 - 0.45 * (1 - np.array(to_rgb(look.colour))))
            artist = _draw_bars(axes, series, colour, sum(len(each.x) for each in chart.series))
        entries.append((artist, _format_legend_label(series)))
    _draw_borders(axes, chart.borders)
    _set_scales(axes, chart)
    if chart.categories:
        _name_categories(axes, chart.categories, lettering)
    axes.set_ylabel(lettering.lines(chart.y_label, 40), **lettering.style)
    axes.grid(alpha=0.25, linewidth=0.5)
    return entries


def draw_intervals(axes: Axes, chart: IntervalChart, lettering: Lettering) -> Entries:
    """Draw each interval or bar on a row of its own, and return the entries of the legend."""
    for row, interval in enumerate(chart.intervals):
        if chart.bars:
            _draw_horizontal_bar(
                axes, row, interval, lettering.lines(interval.end_text(chart.percent), 30, 1), lettering
            )
        else:
            _draw_interval(axes, row, interval)
    if chart.bars:
        axes.margins(x=0.15)
    _draw_borders(axes, chart.borders)
    labels = [lettering.lines(interval.label, _ROW_LABEL_WIDTH, 2) for interval in chart.intervals]
    axes.set_yticks(range(len(labels)), labels, **lettering.style)
    axes.set_ylim(max(1, len(labels)) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    if chart.log_x:
        axes.set_xscale("log", nonpositive="clip")
        _label_a_short_log_axis(axes.xaxis)
    if chart.percent:
        _label_in_percent(axes.xaxis)
    axes.grid(axis="x" if chart.bars else "both", alpha=0.25, linewidth=0.5)
    styles = {interval.style for interval in chart.intervals if interval.low is not None}
    entries: Entries = [
        (Line2D([], [], color="black", **_STROKES["plain"]), chart.interval_label if styles - {"approximate"} else ""),
        (
            Line2D([], [], color="black", **_STROKES["approximate"]),
            "approximate: no guarantee" if "approximate" in styles else "",
        ),
        (Line2D([], [], **_POINT), chart.value_label),
    ]
    return [(artist, label) for artist, label in entries if label]


def draw_heat_map(axes: Axes, heat: HeatMap, lettering: Lettering) -> Entries:
    """Draw a heat map with its colour bar, and return the entries of its legend."""
    norm = "log" if heat.logarithmic else "linear"
    # A log scale has no colour for 0, which takes that of the least value and so cannot pass for a missing one.
    values = heat.capped
    if heat.logarithmic:
        values = np.maximum(values, values[values > 0].min())
    image = axes.imshow(values, origin="upper", aspect="auto", norm=norm, interpolation="nearest")
    capped = heat.ceiling is not None and bool((heat.values >= heat.ceiling).any())
    axes.figure.colorbar(image, ax=axes, extend="max" if capped else "neither")
    for set_ticks, ticks in ((axes.set_xticks, heat.x_ticks), (axes.set_yticks, heat.y_ticks)):
        least = -(-len(ticks) // _MOST_TICKS)
        # A step that lands on the last value gives round ticks.
        step = next((step for step in range(least, 2 * least) if (len(ticks) - 1) % step == 0), least)
        set_ticks(range(0, len(ticks), step), ticks[::step])
    if max(map(len, heat.x_ticks), default=0) > _LONGEST_LEVEL_TICK:
        axes.tick_params(axis="x", labelrotation=45)
    axes.set_ylabel(lettering.lines(heat.y_label, 40), **lettering.style)
    return []


def _format_legend_label(series: Series) -> str:
    """Return a series' label for the legend, with a bound's name in place of its id."""
    name = series.label if series.bound is None else series.label.removesuffix(series.bound) + bound_name(series.bound)
    return f"{name}: {series.remark}" if series.remark else name


def _marker_options(look: Look) -> dict[str, Any]:
    face = "white" if look.hollow else look.colour
    return {"color": look.colour, "marker": look.marker, "markerfacecolor": face, "markeredgewidth": 0.7}


def _draw_line(axes: Axes, series: Series, look: Look, index: int, marked: bool) -> Artist:
    (line,) = axes.plot(series.x, series.y, **_marker_options(look))
    if series.chosen:
        line.set(zorder=2.5, linewidth=1.6 * line.get_linewidth())
    if look.dashes:
        line.set_dashes(look.dashes)
    known = np.isfinite(np.asarray(series.y, dtype=float))
    # Curves that run together show their markers in turn.
    spacing = max(1, int(known.sum()) // 4)
    shown = known & (np.cumsum(known) % spacing == index % spacing) & marked
    padded = np.pad(known, 1)
    alone = known & ~padded[:-2] & ~padded[2:]
    line.set_markevery((shown | alone).tolist())
    if not (shown | alone).any():
        line.set_marker("")
    return line


def _draw_named_line(axes: Axes, chart: Chart, series: Series, colour: str, lettering: Lettering) -> None:
    """Draw a solid line, with its name along it."""
    width = 0.7 if series.stands_for == "reference" else 2.4 if series.chosen else 1.3
    points = np.column_stack([series.x, series.y]).astype(float)
    axes.plot(*points.T, color=colour, linewidth=width, marker="o" if len(points) == 1 else "")
    logarithmic = np.array([chart.log_x, chart.log_y])
    with np.errstate(divide="ignore", invalid="ignore"):
        scaled = np.where(logarithmic, np.log(points), points)
    scaled = scaled[np.isfinite(scaled).all(axis=1)]
    if not len(scaled):
        return
    # A curve is named a fifth of the way by its height, so that the names of falling curves stand in a row.
    measured_on, share = (scaled[:, 1], 0.2) if np.ptp(scaled[:, 1]) else (scaled[:, 0], 0.66)
    along = np.cumsum(np.abs(np.diff(measured_on, prepend=measured_on[0])))
    before, middle, after = (
        np.array([np.interp(each * along[-1], along, axis) for axis in scaled.T])
        for each in (share - 0.06, share, share + 0.06)
    )
    position = np.where(logarithmic, np.exp(np.where(logarithmic, middle, 0)), middle)
    run, rise = (after - before) * np.where(logarithmic, position, 1)
    axes.text(
        position[0],
        position[1],
        lettering.lines(series.label, 30, 1),
        color=colour,
        rotation=np.degrees(np.arctan2(rise, run)),
        transform_rotates_text=True,
        rotation_mode="anchor",
        horizontalalignment="center",
        verticalalignment="center",
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
        **lettering.style,
    )


def _draw_points(axes: Axes, series: Series, look: Look) -> Artist:
    marks = _marker_options(look) | (_CHOSEN if series.chosen else {})
    bars = axes.errorbar(series.x, series.y, series.errors, linestyle="", capsize=2, zorder=3, **marks)
    return bars.lines[0]


def _draw_bars(axes: Axes, series: Series, colour: str, count: int) -> Artist:
    width = min(8, 130 / count + 0.4)
    axes.vlines(series.x, 0, series.y, color=colour, linewidth=width)
    # A cap shows a bar that is too short to see.
    axes.plot(series.x, series.y, linestyle="", color=colour, marker="_", markersize=width, markeredgewidth=1.2)
    return Line2D([], [], color=colour, linewidth=4, solid_capstyle="butt")


def _draw_interval(axes: Axes, row: int, interval: Interval) -> None:
    if interval.low is not None and interval.high is not None:
        stroke: dict[str, Any] = _STROKES[interval.style] | {"color": _colour_of_row(interval)}
        axes.plot([interval.low, interval.high], [row, row], marker="|", markersize=7, solid_capstyle="butt", **stroke)
    if interval.value is not None:
        axes.plot([interval.value], [row], markeredgewidth=0.6, **_POINT)


def _draw_horizontal_bar(axes: Axes, row: int, interval: Interval, text: str, lettering: Lettering) -> None:
    hatch = "////" if interval.style == "approximate" else None
    bars = axes.barh(row, interval.high or 0, 0.62, color=_colour_of_row(interval), hatch=hatch, edgecolor="white")
    axes.bar_label(bars, [text], padding=3, **lettering.style)


def _colour_of_row(interval: Interval) -> str:
    return "black" if interval.meaning is None else colour_of(interval.meaning, on_dark=False)


def _draw_borders(axes: Axes, borders: tuple[float, ...]) -> None:
    for border in borders:
        axes.axvline(border, color="0.4", linewidth=0.8, linestyle="--")


def _set_scales(axes: Axes, chart: Chart) -> None:
    values = np.concatenate([[], *(np.asarray(series.y, dtype=float) for series in chart.series)])
    log_y = chart.log_y and bool((values > 0).any())
    if chart.log_x and np.isfinite(values).any():
        axes.set_xscale("log")
    if log_y:
        bars = any(series.kind == "bars" for series in chart.series)
        axes.set_yscale("log", nonpositive="clip" if bars else "mask")
    if chart.ceiling is not None and (values > chart.ceiling).any():
        below = values[(values > 0) & (values < chart.ceiling)]
        if below.size:
            axes.set_ylim(below.min() / 1.2 if log_y else 0, chart.ceiling)
    for axis, percent in ((axes.xaxis, chart.percent_x), (axes.yaxis, chart.percent)):
        _label_a_short_log_axis(axis)
        if percent:
            _label_in_percent(axis)


def _label_in_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda rate, _: numerals.percent(_snap_to_zero(axis, rate))))
    axis.set_minor_formatter(NullFormatter())


def _label_a_short_log_axis(axis: Axis) -> None:
    """Label a log axis of under two decades with plain numbers: 8, 10, 12 reads better than 8×10⁰, 10¹."""
    low, high = axis.get_view_interval()
    if axis.get_scale() != "log" or high > 90 * low:
        return
    if high < 5 * low:
        axis.set_major_locator(AutoLocator())
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: numerals.number(value, 6)))
    axis.set_minor_formatter(NullFormatter())


def _snap_to_zero(axis: Axis, tick: float) -> float:
    """Return the tick's value, or 0 for one such as 1e-17 that stands for 0."""
    low, high = axis.get_view_interval()
    return 0.0 if axis.get_scale() == "linear" and abs(tick) < 1e-9 * (high - low) else float(tick)


def _name_categories(axes: Axes, categories: tuple[str, ...], lettering: Lettering) -> None:
    step = -(-len(categories) // _MOST_CATEGORIES)
    names = [lettering.lines(name, 24, 2 if len(categories) <= 10 else 1) for name in categories[::step]]
    upright = len(names) * (max(map(len, names)) + 1) <= 42
    axes.set_xticks(range(0, len(categories), step), names, rotation=0 if upright else 90, **lettering.style)
