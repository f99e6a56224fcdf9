"""Lines in the plane that keep a margin M from every point.

Margins and radii are square roots of fractions, so their squares are compared, and a tie is exact.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from vcexplore.core.capacity.shattering import HalfPlanes, Point, Region, Side, gaps_between

_DIMENSIONS = 2


class Circle(NamedTuple):
    """A circle, kept exact by storing the square of its radius."""

    x: Fraction
    y: Fraction
    squared_radius: Fraction

    def holds(self, point: Point) -> bool:
        """Whether the point lies inside the circle or on it."""
        return (point[0] - self.x) ** 2 + (point[1] - self.y) ** 2 <= self.squared_radius


class Band(NamedTuple):
    """The empty strip between two parallel lines. The positive points lie on or beyond the high edge."""

    low: Side
    high: Side

    @property
    def squared_margin(self) -> Fraction:
        return (self.high.c - self.low.c) ** 2 / (4 * (self.low.a**2 + self.low.b**2))


class WideHalfPlanes(HalfPlanes):
    """Half-planes whose line keeps a margin M from every point.

    A labeling is reached if the convex hulls of its sides are at least 2M apart, or if it is constant.
    """

    def __init__(self, margin: Fraction) -> None:
        self._squared_margin = margin**2

    def reachable(self, points: Sequence[Point]) -> set[int]:
        widest = _squared_margins(tuple(points)).items()
        return {0, 2 ** len(points) - 1} | {labeling for labeling, square in widest if square >= self._squared_margin}

    def fit(self, points: Sequence[Point], labeling: int) -> Region | None:
        band = widest_band(points, labeling)
        return None if band and band.squared_margin < self._squared_margin else super().fit(points, labeling)

    def counts(self, points: Sequence[Point]) -> list[int]:
        """Count the reachable labelings of the first m points, for m from 0 up.

        A later point may lie within the band of an earlier labeling, so each size is counted by itself.
        """
        return [len(self.reachable(points[:size])) for size in range(len(points) + 1)]

    def squared_ratio(self, circle: Circle) -> Fraction | None:
        """Return R²/M², or None if the margin is 0."""
        return circle.squared_radius / self._squared_margin if self._squared_margin else None

    def most_shattered(self, circle: Circle) -> int:
        """Return min(⌈R²/M²⌉, 2) + 1, a limit on the points within the circle that can be shattered.

        Rounding down would miss the equilateral triangle, at 16/9.
        """
        ratio = self.squared_ratio(circle)
        return 1 + (_DIMENSIONS if ratio is None else min(math.ceil(ratio), _DIMENSIONS))


def widest_band(points: Sequence[Point], labeling: int) -> Band | None:
    """Return the widest band between the positive and the negative points.

    Return None if no line separates them, or if all points have one label.
    """
    if labeling in (0, 2 ** len(points) - 1) or (region := HalfPlanes().fit(points, labeling)) is None:
        return None
    (line,) = region
    nearest = min(abs(line.a * x + line.b * y - line.c) for x, y in points)
    return Band(Side(line.a, line.b, line.c - nearest), Side(line.a, line.b, line.c + nearest))


def reached_by_margin(points: Sequence[Point]) -> list[tuple[Fraction, int]]:
    """Return (squared margin, count of labelings) at each margin beyond which the count falls, in rising order."""
    widest = _squared_margins(tuple(points))
    left, steps = len(widest) + 2, []
    for square, lost in sorted(Counter(widest.values()).items()):
        steps.append((square, left))
        left -= lost
    return steps


@lru_cache(maxsize=32)
def _squared_margins(points: tuple[Point, ...]) -> dict[int, Fraction]:
    """Return the largest squared margin of each non-constant labeling that a line can give."""
    widest: dict[int, tuple[int, int]] = {}
    for labeling, (a, b), height in gaps_between(points):
        above, below = widest.get(labeling, (0, 1))
        if height**2 * below > above * (a * a + b * b):
            widest[labeling] = height**2, a * a + b * b
    return {labeling: Fraction(above, 4 * below) for labeling, (above, below) in widest.items()}


def enclosing_circle(points: Sequence[Point], boundary: tuple[Point, ...] = ()) -> Circle:
    """Return the smallest circle that holds the points (at least one) and passes through those of `boundary`.

    A point outside the smallest circle of those before it lies on the smallest circle of them all (Welzl 1991).
    """
    circle = _circle_through(boundary or (points[0],))
    for index, point in enumerate(points if len(boundary) < 3 else ()):
        if not circle.holds(point):
            circle = enclosing_circle(points[:index], (*boundary, point))
    return circle


def _circle_through(points: tuple[Point, ...]) -> Circle:
    """The smallest circle through one, two or three points."""
    (x, y), steps = points[0], [(x - points[0][0], y - points[0][1]) for x, y in points]
    if len(points) < 3:
        across, up = (Fraction(step, 2) for step in steps[-1])
    else:
        _, (ax, ay), (bx, by) = steps
        first, second, turn = ax * ax + ay * ay, bx * bx + by * by, 2 * (ax * by - ay * bx)
        across, up = Fraction(by * first - ay * second, turn), Fraction(ax * second - bx * first, turn)
    return Circle(x + across, y + up, across**2 + up**2)
