"""Answer `shatter`: which labelings of a few points a class can reach."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypedDict

from vcexplore.base.errors import InputError
from vcexplore.core.capacity.label_switching import mean_deviation, nearest_labeling, random_half
from vcexplore.core.capacity.margins import Band, WideHalfPlanes, enclosing_circle, reached_by_margin, widest_band
from vcexplore.core.capacity.shattering import SHAPES, HalfPlanes, Point, Region, Shape
from vcexplore.features.learn.shatter.command import LABELLED, MARGIN, SHAPE, SHATTER, SWITCH, ShapeName
from vcexplore.features.learn.shatter.points import LabelledPoint, mask_of, parse_points
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.result import INTERNAL, Result


@dataclass(frozen=True, kw_only=True)
class ShatterQuestion:
    """The checked arguments of `shatter`."""

    shape: ShapeName
    labelled: tuple[LabelledPoint, ...]
    margin: Exact | None
    #: The number of the run in which half of the labels are switched.
    run: int | None

    @classmethod
    def read(cls, given: Arguments) -> "ShatterQuestion":
        shape, labelled = given.read(SHAPE), parse_points(given.unchecked(LABELLED))
        margin, run = given.read_optional(MARGIN), given.read_optional(SWITCH)
        if margin is not None and shape != HalfPlanes.name:
            raise InputError(f"`margin` is for {HalfPlanes.name} only, so it cannot be used with `shape` {shape}")
        if run is not None and (len(labelled) % 2 or not labelled):
            raise InputError(f"`switch` needs two halves, so an even number of points, not {len(labelled)}")
        return cls(shape=shape, labelled=labelled, margin=margin, run=run)


@dataclass(frozen=True)
class MarginCount:
    """How many labelings are reached at this margin, and at any smaller one down to that of the entry before."""

    margin: float
    reachable: int


@dataclass(frozen=True, kw_only=True)
class SwitchedRun:
    """One run of the experiment that `measure` repeats. Points go by their indices in `labelled`, from 0."""

    run: int
    switched: tuple[int, ...]
    #: The points whose labels, after the switch, the best classifier does not fit.
    misfitted: tuple[int, ...]
    #: The best classifier's errors on the switched half. Like `errors_on_others`, they are against the original labels.
    errors_on_switched: int
    errors_on_others: int
    #: The error rate on the switched half minus that on the other.
    deviation: float
    #: The mean deviation over every half that could be switched.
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
    #: A classifier that fits, as rows (a, b, c). It is positive where a·x + b·y > c in every row.
    classifier: tuple[tuple[int, int, float], ...] | None
    #: If no classifier fits: some points whose labels alone rule all out, none of them needless.
    conflict: tuple[LabelledPoint, ...]
    #: How many of the points' `labelings` the class reaches.
    reachable: int
    labelings: int
    #: Sauer's limit on `reachable`.
    sauer: int
    shattered: bool
    #: The reachable labelings of the first m points, for m from 0 up.
    counts: tuple[int, ...]
    margin: float | str | None = None
    #: The widest margin that a line leaves these labels. None if no line parts them, or if they are all alike.
    widest_margin: float | None = None
    #: The centre of the smallest circle that holds the points. Its `radius` is R.
    centre: tuple[float, float] | None = None
    radius: float | None = None
    #: R²/M², or None if M is 0 or not given.
    squared_ratio: float | None = None
    #: min(⌈R²/M²⌉, 2) + 1: the most points that are shattered within a radius R at the margin M.
    margin_vc_dim: int | None = None
    #: How the count falls as the margin grows. Beyond the last entry, only the two constant labelings are left.
    by_margin: tuple[MarginCount, ...] = ()
    #: The run of the label-switching experiment that `switch` asked for. Points go by their indices, from 0.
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
    return compute_shatter(ShatterQuestion.read(Arguments(locals())))


def compute_shatter(question: ShatterQuestion) -> ShatterResult:
    """Fit the question's labels, and count the labelings of its points that the class reaches."""
    labelled, margin = question.labelled, question.margin
    classifiers = SHAPES[question.shape] if margin is None else WideHalfPlanes(Fraction(margin))
    points = [(point.x, point.y) for point in labelled]
    has_margins = question.shape == HalfPlanes.name and bool(points)
    labeling = mask_of(labelled)
    region, masks = classifiers.fit(points, labeling), classifiers.reachable(points)
    return ShatterResult(
        shape=question.shape,
        vc_dim=classifiers.vc_dim,
        labelled=labelled,
        fits=region is not None,
        classifier=None if region is None else tuple((side.a, side.b, float(side.c)) for side in region),
        conflict=tuple(labelled[index] for index in classifiers.conflict(points, labeling)),
        reachable=len(masks),
        labelings=2 ** len(labelled),
        sauer=classifiers.sauer(len(labelled)),
        shattered=len(masks) == 2 ** len(labelled),
        counts=tuple(classifiers.counts(points)),
        region=region,
        reached=frozenset(masks),
        margin=None if margin is None else echo(margin),
        switching=None if question.run is None else _fit_switched_labels(classifiers, points, labeling, question.run),
        **(_measure_margins(points, labeling, margin or 0) if has_margins else _MarginFields()),
    )


def _fit_switched_labels(classifiers: Shape, points: list[Point], labeling: int, run: int) -> SwitchedRun:
    """Switch the labels of a random half, and return how the classifier with the fewest errors fares."""
    size = len(points)
    reachable, half = classifiers.reachable(points), random_half(size, run)
    best = nearest_labeling(reachable, labeling ^ half)
    on_switched, on_others = ((best ^ labeling) & half).bit_count(), ((best ^ labeling) & ~half).bit_count()
    return SwitchedRun(
        run=run,
        switched=tuple(index for index in range(size) if half >> index & 1),
        misfitted=tuple(index for index in range(size) if (best ^ labeling ^ half) >> index & 1),
        errors_on_switched=on_switched,
        errors_on_others=on_others,
        deviation=2 * (on_switched - on_others) / size,
        mean_deviation=float(mean_deviation(reachable, labeling, size)),
        region=classifiers.fit(points, best),
    )


class _MarginFields(TypedDict, total=False):
    """The fields of `ShatterResult` that only half-planes have."""

    widest_margin: float | None
    centre: tuple[float, float]
    radius: float
    squared_ratio: float | None
    margin_vc_dim: int | None
    by_margin: tuple[MarginCount, ...]
    band: Band | None


def _measure_margins(points: list[Point], labeling: int, margin: Exact | int) -> _MarginFields:
    """Return the widest band between the labels, the circle around the points, and the counts by margin."""
    lines, circle, band = WideHalfPlanes(Fraction(margin)), enclosing_circle(points), widest_band(points, labeling)
    ratio = lines.squared_ratio(circle)
    return _MarginFields(
        widest_margin=None if band is None else _root_below(band.squared_margin),
        centre=(float(circle.x), float(circle.y)),
        radius=math.sqrt(circle.squared_radius),
        squared_ratio=None if ratio is None else float(ratio),
        margin_vc_dim=lines.most_shattered(circle),
        by_margin=tuple(MarginCount(_root_below(square), count) for square, count in reached_by_margin(points)),
        band=band,
    )


def _root_below(square: Fraction) -> float:
    """Return the square root, rounded down, so that a printed margin is reached when it is typed in again."""
    root = math.nextafter(math.sqrt(square), math.inf)
    while Fraction(repr(root)) ** 2 > square:
        root = math.nextafter(root, 0)
    return root
