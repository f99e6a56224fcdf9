"""Which labelings of a few points in the plane a class of classifiers can reach.

Coordinates are whole numbers and all arithmetic is exact, so points that coincide or lie on one line need no tolerance.
A labeling is a bit mask: bit i is set if point i is positive.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import ClassVar, NamedTuple

from vcexplore.core.capacity.sauer import sauer_sum

Point = tuple[int, int]


@dataclass(frozen=True)
class Side:
    """An open half-plane: the points with a·x + b·y > c."""

    a: int
    b: int
    c: Fraction

    def holds(self, x: float | Fraction, y: float | Fraction) -> bool:
        return self.a * x + self.b * y > self.c


#: A classifier calls a point positive if it lies on all of these sides.
Region = tuple[Side, ...]

EVERYWHERE: Region = ()
NOWHERE: Region = (Side(0, 0, Fraction(0)),)

_HALF = Fraction(1, 2)


class Shape(ABC):
    """A class of classifiers."""

    name: ClassVar[str]
    singular: ClassVar[str]
    vc_dim: ClassVar[int]

    @abstractmethod
    def reachable(self, points: Sequence[Point]) -> set[int]:
        """Every labeling that some classifier gives the points."""

    @abstractmethod
    def _closest_fit(self, positives: list[Point], negatives: list[Point]) -> Region:
        """Return a classifier that is right on all the points, if any is. `positives` must not be empty."""

    def fit(self, points: Sequence[Point], labeling: int) -> Region | None:
        """A classifier that gives the points this labeling, or None if there is none."""
        positives = [point for index, point in enumerate(points) if labeling >> index & 1]
        negatives = [point for index, point in enumerate(points) if not labeling >> index & 1]
        region = self._closest_fit(positives, negatives) if positives else NOWHERE
        return region if labeling_of(region, points) == labeling else None

    def conflict(self, points: Sequence[Point], labeling: int) -> tuple[int, ...]:
        """Return the indices of a minimal set of points whose labels no classifier fits; empty if all can be fitted."""

        def fits(indices: list[int]) -> bool:
            labels = sum((labeling >> index & 1) << bit for bit, index in enumerate(indices))
            return self.fit([points[index] for index in indices], labels) is not None

        needed = list(range(len(points)))
        if fits(needed):
            return ()
        for index in reversed(range(len(points))):
            if not fits(others := [other for other in needed if other != index]):
                needed = others
        return tuple(needed)

    def counts(self, points: Sequence[Point]) -> list[int]:
        """Count the reachable labelings of the first m points, for m from 0 up."""
        labelings = self.reachable(points)
        return [len({labeling % 2**size for labeling in labelings}) for size in range(len(points) + 1)]

    def sauer(self, size: int) -> int:
        """Sauer's limit on the labelings of that many points."""
        return sauer_sum(size, self.vc_dim)


class Thresholds(Shape):
    """Positive to the right of an upright line."""

    name, singular, vc_dim = "thresholds", "threshold", 1

    def reachable(self, points: Sequence[Point]) -> set[int]:
        return {0} | {to_bit_mask(x >= start for x, _ in points) for start, _ in points}

    def _closest_fit(self, positives: list[Point], negatives: list[Point]) -> Region:
        return _enclosing_band(positives, axis=0)[:1]


class Intervals(Shape):
    """Positive between two upright lines."""

    name, singular, vc_dim = "intervals", "interval", 2

    def reachable(self, points: Sequence[Point]) -> set[int]:
        return _interval_labelings(points, axis=0)

    def _closest_fit(self, positives: list[Point], negatives: list[Point]) -> Region:
        return _enclosing_band(positives, axis=0)


class HalfPlanes(Shape):
    """Positive on one side of any line."""

    name, singular, vc_dim = "half-planes", "half-plane", 3

    def reachable(self, points: Sequence[Point]) -> set[int]:
        return {0, 2 ** len(points) - 1} | {gap.labeling for gap in gaps_between(points)}

    def _closest_fit(self, positives: list[Point], negatives: list[Point]) -> Region:
        """The line with the widest margin."""
        if not negatives:
            return EVERYWHERE

        def edges(normal: Point) -> tuple[int, int]:
            a, b = normal
            return max(a * x + b * y for x, y in negatives), min(a * x + b * y for x, y in positives)

        def signed_squared_margin(normal: Point) -> Fraction:
            low, high = edges(normal)
            return Fraction((high - low) * abs(high - low), normal[0] ** 2 + normal[1] ** 2)

        normals = [normal for normal in _candidate_normals(positives, negatives) if normal != (0, 0)]
        if not normals:
            return NOWHERE
        widest = max(normals, key=signed_squared_margin)
        return (Side(*widest, Fraction(sum(edges(widest)), 2)),)


class Boxes(Shape):
    """Positive inside a rectangle with upright and level sides."""

    name, singular, vc_dim = "boxes", "box", 4

    def reachable(self, points: Sequence[Point]) -> set[int]:
        return {
            across & up
            for across, up in product(_interval_labelings(points, axis=0), _interval_labelings(points, axis=1))
        }

    def _closest_fit(self, positives: list[Point], negatives: list[Point]) -> Region:
        return _enclosing_band(positives, axis=0) + _enclosing_band(positives, axis=1)


SHAPES: dict[str, Shape] = {shape.name: shape for shape in (Thresholds(), Intervals(), HalfPlanes(), Boxes())}


def labeling_of(region: Region, points: Sequence[Point]) -> int:
    """Return the bit mask of the points that lie in the region."""
    return to_bit_mask(all(side.holds(*point) for side in region) for point in points)


class Gap(NamedTuple):
    """An empty band with points on both sides. Its width is `height` over the length of `normal`."""

    labeling: int
    normal: Point
    height: int


def gaps_between(points: Sequence[Point]) -> Iterator[Gap]:
    """Yield empty bands between the points, including the widest band of each labeling.

    The widest runs along or across the line through two points.
    """
    normals = set()
    for (x0, y0), (x1, y1) in combinations(sorted(set(points)), 2):
        common = math.gcd(x1 - x0, y1 - y0)
        across, up = (x1 - x0) // common, (y1 - y0) // common
        normals |= {(across, up), (up, -across) if up > 0 else (-up, across)}
    everyone = 2 ** len(points) - 1
    for a, b in normals:
        below = 0
        for (low, index), (high, _) in pairwise(
            sorted((a * x + b * y, position) for position, (x, y) in enumerate(points))
        ):
            below |= 1 << index
            if high > low:
                yield Gap(everyone - below, (a, b), high - low)
                yield Gap(below, (-a, -b), high - low)


def to_bit_mask(labels: Iterator[bool]) -> int:
    """Return the number in which bit i is set if label i is positive."""
    return sum(label << index for index, label in enumerate(labels))


def _interval_labelings(points: Sequence[Point], axis: int) -> set[int]:
    """Return the labelings that intervals on one axis give the points."""
    values = {point[axis] for point in points}
    return {0} | {
        to_bit_mask(low <= point[axis] <= high for point in points) for low, high in product(values, repeat=2)
    }


def _enclosing_band(points: list[Point], axis: int) -> Region:
    """The narrowest band that holds the points, widened by half a step so that none lies on its edge."""
    values = [point[axis] for point in points]
    a, b = (1, 0) if axis == 0 else (0, 1)
    return Side(a, b, min(values) - _HALF), Side(-a, -b, -max(values) - _HALF)


def _candidate_normals(positives: list[Point], negatives: list[Point]) -> Iterator[Point]:
    """Yield the directions among which the normal of the widest separating line must be.

    The shortest way between two convex hulls joins two corners, or meets an edge at a right angle.
    """
    for (x0, y0), (x1, y1) in product(negatives, positives):
        yield x1 - x0, y1 - y0
    for (x0, y0), (x1, y1) in (*combinations(positives, 2), *combinations(negatives, 2)):
        yield y0 - y1, x1 - x0
        yield y1 - y0, x0 - x1
