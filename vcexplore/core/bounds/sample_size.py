"""The training size at which a bound's margin falls to the one wanted.

A limit is saw-toothed in l, so bisection finds only some size that reaches the goal, and a tooth below it may reach
it too. Where those sizes are few, all are swept. Otherwise the likeliest are tried, and the answer says how far below
it the least could lie.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds import TARGETS, Bound, Setting
from vcexplore.core.numerics.search import first_true_around

# Rounding k and the exact bounds' counts moves a limit by at most so many times 1/l.
_COUNTS = 6
# A bound's own tooth is taken this much deeper than it is at one size.
_TOOTH_SAFETY = 1.5
# As l doubles, a margin that falls as 1/√l loses this share of itself.
_USUAL_FALL = 1 - math.sqrt(0.5)
# The most limits that a whole sweep may need, and how many sizes are tried in its place.
_MOST_STEPS, _PROBES, _PROBES_OF_OWN_TOOTH = 600, 8, 150
# So many steps interpolate, which is enough for a smooth limit. The rest bisect.
_GUESSES = 6
_GOLDEN = (math.sqrt(5) - 1) / 2


class SampleSize(NamedTuple):
    """A training size that reaches the goal, and what is known of the smaller sizes."""

    train_size: int
    limit: float
    #: No size from here up to `train_size` − 1 reaches the goal.
    searched_from: int
    #: No tooth below this size is deep enough to reach it. It is `train_size` where that is the least.
    least_possible: int


def largest_size(bound: Bound) -> int:
    """Return the largest training size allowed. A bound on the test error needs half of the pool for testing."""
    return MAX_POOL_SIZE // 2 if TARGETS[bound.target].needs_test_set else MAX_POOL_SIZE


def sample_size(
    bound: Bound, setting_at: Callable[[int], Setting], rate: Fraction, margin: Fraction
) -> SampleSize | None:
    """Find a training size whose limit is at most rate + margin, or return None if no allowed size has one.

    The size is as small as can be found quickly.
    """
    curve = _Curve(bound, setting_at, float(rate + margin))
    if (bracket := curve.bracket(precision=math.ceil(1 / margin))) is None:
        return None
    misses, size = bracket
    tooth = _TOOTH_SAFETY * bound.tooth(setting_at(size))
    slope = curve.slope(size, float(margin))
    # The margin at a size l' is about √(l/l') times that at l, and the deepest tooth takes this share off it.
    share = min(1.0, (_COUNTS / size + tooth) / (2 * size * slope)) if slope else 1.0
    floor = max(1, math.floor(misses * (1 - share) ** 2))

    # A step of the sweep passes about 1/goal sizes, but only one where it is within the bound's own tooth of the goal.
    steps = (size - floor) * curve.goal + (min(size, tooth / slope) if slope else size)
    if min(steps, size - floor) <= _MOST_STEPS:
        size = curve.first_from(floor, size, tooth)
        return SampleSize(size, curve.limit(size), floor, size)

    # The teeth are deepest where neither r·l nor the errors allowed are rounded, and along those sizes they are even.
    periods = rate.denominator, math.lcm(rate.denominator, margin.denominator)
    for period in periods:
        _, size = curve.narrow_bracket(floor, size, period)
    if tooth:
        size = next(filter(curve.reaches, _scatter_sizes(floor, size, _PROBES_OF_OWN_TOOTH)), size)
    elif periods[-1] > size - floor:
        size = next(filter(curve.reaches, _scatter_sizes((floor + size) // 2, size, _PROBES)), size)
    size = first_true_around(curve.reaches, size, 1, size)
    return SampleSize(size, curve.limit(size), max(1, size - 1), min(floor, size))


class _Curve:
    """A bound's limit as a cached function of the training size, with searches for where it meets a goal."""

    def __init__(self, bound: Bound, setting_at: Callable[[int], Setting], goal: float) -> None:
        self._bound, self._setting_at, self.goal = bound, setting_at, goal
        self._known: dict[int, float] = {}

    def limit(self, size: int) -> float:
        if size not in self._known:
            value = self._bound.limit(self._setting_at(size))
            self._known[size] = math.inf if value is None else value
        return self._known[size]

    def reaches(self, size: int) -> bool:
        return self.limit(size) <= self.goal

    def bracket(self, precision: int) -> tuple[int, int] | None:
        """Return a size that misses the goal (or 0) and one at most `precision` above that reaches it, or None."""
        low, high, largest = 0, 1, largest_size(self._bound)
        while not self.reaches(high):
            if high == largest:
                return None
            low, high = high, min(largest, 2 * high)
        return self.narrow_bracket(low, high, precision)

    def narrow_bracket(self, low: int, high: int, period: int) -> tuple[int, int]:
        """Narrow a size that misses and one that reaches the goal, until no multiple of `period` lies between."""
        guesses = _GUESSES
        while (first := low // period + 1) <= (last := (high - 1) // period):
            guess = self._interpolate_crossing(low, high) if guesses > 0 else (low + high) / 2
            middle = period * min(last, max(first, round(guess / period)))
            low, high = (low, middle) if self.reaches(middle) else (middle, high)
            guesses -= 1
        return low, high

    def _interpolate_crossing(self, low: int, high: int) -> float:
        """Estimate the size at which the limit meets the goal, by linear interpolation in 1/√l."""
        if not low or not self.goal < self.limit(low) < math.inf:
            return (low + high) / 2
        share = (self.limit(low) - self.goal) / (self.limit(low) - self.limit(high))
        return 1 / ((1 - share) / math.sqrt(low) + share / math.sqrt(high)) ** 2

    def slope(self, size: int, margin: float) -> float:
        """Estimate how far one more training point lowers the limit, ignoring its saw-teeth.

        The fall is smaller where the limit levels out above r.
        """
        usual = margin / (2 * size)
        if 2 * size > largest_size(self._bound) or math.isinf(self.limit(2 * size)):
            return usual
        return usual * min(1.0, max(0.0, self.limit(size) - self.limit(2 * size)) / (_USUAL_FALL * margin))

    def first_from(self, size: int, last: int, tooth: float) -> int:
        """Return the first size from `size` on that reaches the goal. `last` must be known to reach it."""
        while not self.reaches(size):
            # The errors that a bound allows, limit·l, do not fall as l grows, so no size below limit·l/goal will do.
            allowed = (self.limit(size) - tooth) * size if self.limit(size) < 1 else 0
            size = min(last, max(size + 1, math.floor(allowed / self.goal)))
        return size


def _scatter_sizes(low: int, high: int, count: int) -> Iterator[int]:
    """Yield rising sizes at uneven distances, so that they do not all meet the same part of a tooth."""
    for probe in range(count):
        yield low + int((probe + probe * _GOLDEN % 1) * (high - low) / count)
