"""Read labelled points in the plane, from text or from triples."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.core.capacity.shattering import to_bit_mask
from vcexplore.features.learn.shatter.command import LABELLED
from vcexplore.params.domains import refusal
from vcexplore.report.model.plane import MOST_LABELLED, PLANE_HEIGHT, PLANE_WIDTH

_POINT = re.compile(r"([0-9]{1,4}),([0-9]{1,4})([-+−])")
_WANTED = f"points such as 4,5- or 16,4+, with a whole x from 0 to {PLANE_WIDTH} and y from 0 to {PLANE_HEIGHT}"


class LabelledPoint(NamedTuple):
    """A point and its label, which prints as "4,5+"."""

    x: int
    y: int
    positive: bool

    def __str__(self) -> str:
        return f"{self.x},{self.y}{'+' if self.positive else '-'}"


def mask_of(points: Iterable[LabelledPoint]) -> int:
    """Return the labeling as a number in which bit i is set if point i is positive."""
    return to_bit_mask(point.positive for point in points)


def parse_points(labelled: object) -> tuple[LabelledPoint, ...]:
    """Return the points in a text such as "4,5- 16,4+", or in a sequence of (x, y, positive)."""
    if not isinstance(labelled, Iterable):
        raise refusal(LABELLED.name, labelled, _WANTED)
    points = tuple(map(_parse_point, labelled.split() if isinstance(labelled, str) else labelled))
    if len(points) > MOST_LABELLED:
        raise InputError(f"`{LABELLED.name}` must be at most {MOST_LABELLED} points, not {len(points):,}")
    coordinates = [(point.x, point.y) for point in points]
    for x, y in coordinates:
        if coordinates.count((x, y)) > 1:
            raise InputError(f"`{LABELLED.name}` has two points at {x},{y}; give each place once")
    return points


def _parse_point(given: object) -> LabelledPoint:
    parts = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else ()
    if isinstance(given, str) and (match := _POINT.fullmatch(given)):
        parts = int(match[1]), int(match[2]), match[3] == "+"
    if len(parts) == 3:
        x, y, label = parts
        if x in range(PLANE_WIDTH + 1) and y in range(PLANE_HEIGHT + 1) and label in (1, 0, -1):
            return LabelledPoint(int(x), int(y), bool(label == 1))
    raise refusal(LABELLED.name, given, _WANTED)
