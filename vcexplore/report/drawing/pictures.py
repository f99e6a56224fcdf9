"""A picture of points and classifiers on one pair of axes."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from matplotlib.ticker import MultipleLocator

from vcexplore.core.capacity.shattering import Side
from vcexplore.report.drawing.lettering import Lettering
from vcexplore.report.model.palette import colour_of
from vcexplore.report.model.pictures import (
    MOST_IN_A_GALLERY,
    NEGATIVE_MEANING,
    POSITIVE_MEANING,
    RULED_OUT_MEANING,
    Gallery,
    Picture,
    PlanePicture,
    Stripes,
)
from vcexplore.report.model.plane import PLANE_HEIGHT, PLANE_WIDTH

_Point = tuple[float, float]
_Entries = list[tuple[Artist, str]]

_POSITIVE, _NEGATIVE, _RULED_OUT, _YOURS, _REFERENCE = (
    colour_of(meaning, on_dark=False)
    for meaning in (POSITIVE_MEANING, NEGATIVE_MEANING, RULED_OUT_MEANING, "yours", "reference")
)
_TINT = 0.16


def draw_picture(axes: Axes, picture: Picture, lettering: Lettering) -> _Entries:
    """Draw the picture, and return the entries of its legend."""
    if isinstance(picture, PlanePicture):
        return _draw_plane(axes, picture)
    if isinstance(picture, Gallery):
        return _draw_gallery(axes, picture)
    return _draw_stripes(axes, picture, lettering)


def _draw_plane(axes: Axes, plane: PlanePicture) -> _Entries:
    x, y, radius = plane.ring or (0, 0, 0)
    left, right = min(0, x - radius) - 1, max(PLANE_WIDTH, x + radius) + 1
    bottom, top = min(0, y - radius) - 1, max(PLANE_HEIGHT, y + radius) + 1
    frame = [(left, bottom), (right, bottom), (right, top), (left, top)]
    entries: _Entries = []

    def fill(sides: Iterable[Side], label: str, **style: Any) -> None:
        if corners := _clip_polygon(frame, sides):
            entries.append((axes.add_patch(Polygon(corners, linewidth=0.6, **style)), label))

    if plane.shaded is not None:
        fill(plane.shaded, "called positive", facecolor=to_rgba(_POSITIVE, _TINT), edgecolor=_POSITIVE)
    if plane.band is not None:
        low, high = plane.band
        fill(
            (low, Side(-high.a, -high.b, -high.c)),
            "widest band",
            facecolor=to_rgba(_RULED_OUT, _TINT),
            edgecolor=_RULED_OUT,
        )
    if plane.ring is not None:
        ring = Circle((x, y), radius, fill=False, linestyle="--", linewidth=0.8, edgecolor=_REFERENCE)
        entries.append((axes.add_patch(ring), "enclosing circle"))
    for positive in (True, False):
        if points := [mark[:2] for mark in plane.marks if mark.positive == positive]:
            entries.append((_draw_labels(axes, points, positive, 5), "positive" if positive else "negative"))
    for label, marker, size, colour, points in (
        (plane.circled_label, "o", 8, _YOURS, [mark[:2] for mark in plane.marks if mark.circled]),
        (plane.flagged_label, "s", 10, _RULED_OUT, [mark[:2] for mark in plane.marks if mark.flagged]),
    ):
        if points:
            entries.append((_draw_marks(axes, points, marker, size, colour, 0.7), label))
    axes.set(xlim=(left, right), ylim=(bottom, top), ylabel="y", aspect="equal")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MultipleLocator(5))
    return entries


def _clip_polygon(corners: list[_Point], sides: Iterable[Side]) -> list[_Point]:
    """Return the corners of the part of a convex polygon that lies on all the sides."""
    for side in sides:
        kept = []
        for (x0, y0), (x1, y1) in pairwise([*corners, *corners[:1]]):
            here, there = (side.a * x + side.b * y - float(side.c) for x, y in ((x0, y0), (x1, y1)))
            if here > 0:
                kept.append((x0, y0))
            if (here > 0) != (there > 0):
                along = here / (here - there)
                kept.append((x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
        corners = kept
    return corners


def _draw_labels(axes: Axes, points: Sequence[_Point], positive: bool, size: float) -> Artist:
    return _draw_marks(axes, points, "+" if positive else "_", size, _POSITIVE if positive else _NEGATIVE, size / 4)


def _draw_marks(axes: Axes, points: Sequence[_Point], marker: str, size: float, colour: str, stroke: float) -> Artist:
    x, y = [point[0] for point in points], [point[1] for point in points]
    (marks,) = axes.plot(x, y, marker, markersize=size, color=colour, fillstyle="none", markeredgewidth=stroke)
    return marks


def _draw_gallery(axes: Axes, gallery: Gallery) -> _Entries:
    """Draw each labeling in a square of side 1."""
    labelings = 2 ** len(gallery.points)
    shown = min(labelings, MOST_IN_A_GALLERY)
    columns = 2 ** math.ceil(math.log2(shown) / 2)
    across, up = zip(*gallery.points or [(0, 0)], strict=True)
    scale = 0.6 / max(1, max(across) - min(across), max(up) - min(up))
    middle_x, middle_y = (max(across) + min(across)) / 2, (max(up) + min(up)) / 2
    tiles: dict[bool, list[Rectangle]] = {True: [], False: []}
    points: dict[bool, list[_Point]] = {True: [], False: []}
    for labeling in range(shown):
        row, column = divmod(labeling, columns)
        tiles[labeling in gallery.reached].append(Rectangle((column - 0.45, -row - 0.45), 0.9, 0.9))
        for index, (x, y) in enumerate(gallery.points):
            points[bool(labeling >> index & 1)].append((column + scale * (x - middle_x), scale * (y - middle_y) - row))
    entries: _Entries = []
    for reached, label, edge in ((True, "reached", _REFERENCE), (False, "not reached", _RULED_OUT)):
        face = "none" if reached else to_rgba(edge, _TINT)
        style: dict[str, Any] = {"facecolor": face, "edgecolor": edge, "linewidth": min(1, 5 / columns)}
        axes.add_collection(PatchCollection(tiles[reached], **style))
        entries.append((Patch(**style), label))
    for positive, its_points in points.items():
        _draw_labels(axes, its_points, positive, min(5, 22 / columns))
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(0.5 - shown / columns, 0.5), aspect="equal", xticks=[], yticks=[])
    axes.set_frame_on(False)
    if shown < labelings:
        axes.set_ylabel(f"the first {shown} of {labelings:,}")
    return entries


def _draw_stripes(axes: Axes, stripes: Stripes, lettering: Lettering) -> _Entries:
    for row, stripe in enumerate(stripes.rows):
        axes.broken_barh([(0, 1)], (row - 0.3, 0.6), color=to_rgba(_REFERENCE, _TINT), linewidth=0)
        # The edge keeps the narrowest span in sight.
        spans = [(low, high - low) for low, high in stripe.spans]
        axes.broken_barh(spans, (row - 0.3, 0.6), color=colour_of(stripe.meaning, on_dark=False), linewidth=0.3)
    rows = range(len(stripes.rows))
    axes.set_yticks(rows, [stripe.label for stripe in stripes.rows], **lettering.style)
    values = axes.secondary_yaxis("right")
    values.set_yticks(rows, [", ".join(filter(None, stripe.values)) for stripe in stripes.rows])
    values.set_ylabel(", ".join(stripes.headings[1:]))
    for each in (axes, values):
        each.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), ylabel=stripes.headings[0])
    return [(Patch(color=_POSITIVE), stripes.filled_label), (Patch(color=_YOURS), "chosen")]
