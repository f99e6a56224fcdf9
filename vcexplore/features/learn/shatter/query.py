"""The question `shatter`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.core.capacity.label_switching import mean_deviation, nearest_labeling, random_half
from vcexplore.core.capacity.margins import Band, WideHalfPlanes, enclosing_circle, reached_by_margin, widest_band
from vcexplore.core.capacity.shattering import SHAPES, HalfPlanes, Point, Region, Shape
from vcexplore.features.learn.shatter.command import LABELLED, MARGIN, SHAPE, SHATTER, SWITCH, ShapeName
from vcexplore.params.domains import refusal
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number, echo
from vcexplore.report.model.plane import MOST_LABELLED, PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.shared.result import INTERNAL, Result

_POINT = re.compile(r"([0-9]{1,4}),([0-9]{1,4})([-+−])")
_WANTED = f"points such as 4,5- or 16,4+, with a whole x from 0 to {PLANE_WIDTH} and y from 0 to {PLANE_HEIGHT}"


class LabelledPoint(NamedTuple):
    x: int
    y: int
    positive: bool

    def __str__(self) -> str:
        return f"{self.x},{self.y}{'+' if self.positive else '-'}"


@dataclass(frozen=True)
class MarginCount:
    """How many labelings are reached at this margin, and at any smaller one down to that of the entry before."""

    margin: float
    reachable: int


@dataclass(frozen=True, kw_only=True)
class SwitchedRun:
    """One run of the experiment that `measure` repeats. Points go by their places in `labelled`, from 0."""

    run: int
    #: The half whose labels were switched.
    switched: tuple[int, ...]
    #: The points whose labels, after that, the best classifier does not fit.
    misfitted: tuple[int, ...]
    #: Its errors against the original labels, on the switched half and on the other.
    errors_on_switched: int
    errors_on_others: int
    #: The first of those error rates minus the second, and its mean over every half that could be switched.
    deviation: float
    mean_deviation: float
    region: Region | None = field(metadata=INTERNAL, repr=False)


@dataclass(frozen=True, kw_only=True)
class ShatterResult(Result):
    """What `shatter` returns."""

    shape: ShapeName
    vc_dim: int
    labelled: tuple[LabelledPoint, ...]
    #: Whether some classifier gives the points these labels.
    fits: bool
    #: One that does, as rows (a, b, c). It is positive where a·x + b·y > c for all of them.
    classifier: tuple[tuple[int, int, float], ...] | None
    #: If none does: points whose labels alone are too much for the class, none of them needless.
    conflict: tuple[LabelledPoint, ...]
    #: How many labelings of the points the class reaches, how many there are, and Sauer's limit on the first.
    reachable: int
    labelings: int
    sauer: int
    shattered: bool
    #: The reachable labelings of the first m points, for m from 0 up.
    counts: tuple[int, ...]
    #: M, if it was given. What follows on margins is for half-planes only.
    margin: float | str | None = None
    #: The widest margin that a line leaves these labels. None if no line parts them, or if they are all alike.
    widest_margin: float | None = None
    #: Of the smallest circle that holds the points.
    centre: tuple[float, float] | None = None
    radius: float | None = None
    #: R²/M², or None if M is 0 or not given.
    squared_ratio: float | None = None
    #: min(⌈R²/M²⌉, 2) + 1: no more points than this are shattered within that circle, at that margin.
    margin_vc_dim: int | None = None
    #: How the count falls as the margin grows. Beyond the last entry, only the two constant labelings are left.
    by_margin: tuple[MarginCount, ...] = ()
    switching: SwitchedRun | None = None
    region: Region | None = field(metadata=INTERNAL, repr=False)
    band: Band | None = field(default=None, metadata=INTERNAL, repr=False)
    #: The reachable labelings. Bit i is set if point i is positive.
    reached: frozenset[int] = field(metadata=INTERNAL, repr=False)


@SHATTER.documents
def shatter(
    *,
    shape: ShapeName = SHAPE.default,
    labelled: str | Iterable[tuple[int, int, bool]] = (),
    margin: Number | None = None,
    switch: Number | None = None,
) -> ShatterResult:
    """Fit a classifier to a few labelled points, and count all the labelings of them that its class can reach.

    The points are shattered if the class reaches all 2^m. The arithmetic is exact, also for points on one line.
    With a margin M, a labeling counts if the convex hulls of its two sides are at least 2M apart, or if it is constant.

    Returns
    -------
    ShatterResult
        `fits` says whether these labels can be reached, and `reachable` counts those that can.

    References
    ----------
    Sauer (1972) for the limit; Cover (1965) for the count of half-planes; Vapnik (1998) for margins;
    Vapnik, Levin, Le Cun (1994) for switched labels.

    Examples
    --------
    >>> result = shatter(shape="half-planes", labelled="4,5+ 9,9- 16,4+ 11,1-")
    >>> result.fits, result.reachable, result.labelings
    (False, 14, 16)
    >>> [shatter(labelled="0,0+ 6,0-", margin=margin).reachable for margin in (3, 3.01)]
    [4, 2]
    """
    name, marks = SHAPE.check(shape), points_of(labelled)
    least_margin, run = MARGIN.optional(margin), SWITCH.optional(switch)
    classifiers, places = _classifiers_of(name, least_margin), [(point.x, point.y) for point in marks]
    labeling = mask_of(marks)
    region, masks = classifiers.fit(places, labeling), classifiers.reachable(places)
    return ShatterResult(
        shape=name,
        vc_dim=classifiers.vc_dim,
        labelled=marks,
        fits=region is not None,
        classifier=None if region is None else tuple((side.a, side.b, float(side.c)) for side in region),
        conflict=tuple(marks[place] for place in classifiers.conflict(places, labeling)),
        reachable=len(masks),
        labelings=2 ** len(marks),
        sauer=classifiers.sauer(len(marks)),
        shattered=len(masks) == 2 ** len(marks),
        counts=tuple(classifiers.counts(places)),
        region=region,
        reached=frozenset(masks),
        margin=None if least_margin is None else echo(least_margin),
        switching=None if run is None else _switched_run(classifiers, places, labeling, run),
        **(_about_margins(places, labeling, least_margin or 0) if name == HalfPlanes.name and places else {}),
    )


def _classifiers_of(shape: ShapeName, margin: Exact | None) -> Shape:
    if margin is None:
        return SHAPES[shape]
    if shape != HalfPlanes.name:
        raise InputError(f"`margin` is for {HalfPlanes.name} only, so it cannot be used with `shape` {shape}")
    return WideHalfPlanes(Fraction(margin))


def _switched_run(classifiers: Shape, places: list[Point], labeling: int, run: int) -> SwitchedRun:
    size = len(places)
    if size % 2 or not size:
        raise InputError(f"`switch` needs two halves, so an even number of points, not {size}")
    reachable, half = classifiers.reachable(places), random_half(size, run)
    best = nearest_labeling(reachable, labeling ^ half)
    on_switched, on_others = ((best ^ labeling) & half).bit_count(), ((best ^ labeling) & ~half).bit_count()
    return SwitchedRun(
        run=run,
        switched=tuple(place for place in range(size) if half >> place & 1),
        misfitted=tuple(place for place in range(size) if (best ^ labeling ^ half) >> place & 1),
        errors_on_switched=on_switched,
        errors_on_others=on_others,
        deviation=2 * (on_switched - on_others) / size,
        mean_deviation=float(mean_deviation(reachable, labeling, size)),
        region=classifiers.fit(places, best),
    )


def _about_margins(places: list[Point], labeling: int, margin: Exact | int) -> dict[str, Any]:
    lines, circle, band = WideHalfPlanes(Fraction(margin)), enclosing_circle(places), widest_band(places, labeling)
    ratio = lines.squared_ratio(circle)
    return {
        "widest_margin": None if band is None else _root_below(band.squared_margin),
        "centre": (float(circle.x), float(circle.y)),
        "radius": math.sqrt(circle.squared_radius),
        "squared_ratio": None if ratio is None else float(ratio),
        "margin_vc_dim": lines.most_shattered(circle),
        "by_margin": tuple(MarginCount(_root_below(square), count) for square, count in reached_by_margin(places)),
        "band": band,
    }


def _root_below(square: Fraction) -> float:
    """So that a margin which is printed is reached when it is typed in again."""
    root = math.nextafter(math.sqrt(square), math.inf)
    while Fraction(repr(root)) ** 2 > square:
        root = math.nextafter(root, 0)
    return root


def mask_of(points: Iterable[LabelledPoint]) -> int:
    return sum(point.positive << place for place, point in enumerate(points))


def points_of(labelled: object) -> tuple[LabelledPoint, ...]:
    if not isinstance(labelled, Iterable):
        raise refusal(LABELLED.name, labelled, _WANTED)
    points = tuple(map(_point, labelled.split() if isinstance(labelled, str) else labelled))
    if len(points) > MOST_LABELLED:
        raise InputError(f"`{LABELLED.name}` must be at most {MOST_LABELLED} points, not {len(points):,}")
    places = [(point.x, point.y) for point in points]
    for x, y in places:
        if places.count((x, y)) > 1:
            raise InputError(f"`{LABELLED.name}` has two points at {x},{y}; give each place once")
    return points


def _point(given: object) -> LabelledPoint:
    parts = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else ()
    if isinstance(given, str) and (match := _POINT.fullmatch(given)):
        parts = int(match[1]), int(match[2]), match[3] == "+"
    if len(parts) == 3:
        x, y, label = parts
        if x in range(PLANE_WIDTH + 1) and y in range(PLANE_HEIGHT + 1) and label in (1, 0, -1):
            return LabelledPoint(int(x), int(y), bool(label == 1))
    raise refusal(LABELLED.name, given, _WANTED)
