"""The training size at which a bound's margin falls to the one wanted."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from vcexplore.core.bounds import Bound, Setting
from vcexplore.core.search import first_true_near
from vcexplore.core.types import MAX_POOL_SIZE

# Rounding k and the exact bounds' counts moves a limit by a few times 1/l, and one more point takes at least
# margin/(2l) off it. So the teeth of the saw can reach the goal within about _TEETH/margin sizes.
_TEETH = 12
_MOST_STEPS = 600


class SampleSize(NamedTuple):
    train_size: int
    limit: float
    #: The search for a smaller size went down to here.
    searched_from: int


def largest_size(bound: Bound) -> int:
    """The test error is taken on as many points as the training error, so its pool fills up sooner."""
    return MAX_POOL_SIZE // 2 if bound.target == "test_error" else MAX_POOL_SIZE


def sample_size(
    bound: Bound, setting_at: Callable[[int], Setting], rate: Fraction, margin: Fraction
) -> SampleSize | None:
    """The least l whose limit is at most rate + margin, or None if no allowed size reaches it.

    A limit is saw-toothed in l, so bisection finds only some crossing. The sizes below it are then swept.
    """
    goal = float(rate + margin)

    @cache
    def limit(size: int) -> float:
        value = bound.limit(setting_at(size))
        return math.inf if value is None else value

    largest = largest_size(bound)
    crossing = first_true_near(lambda size: limit(size) <= goal, 1, largest + 1)
    if crossing > largest:
        return None
    size = start = max(1, crossing - math.ceil(min(_TEETH / margin, _MOST_STEPS / (rate + margin))))
    while limit(size) > goal:
        # The errors that a bound allows, limit·l, do not fall as l grows, so no size below limit·l/goal will do.
        next_possible = math.floor(limit(size) * size / goal) if limit(size) < 1 else 0
        size = min(crossing, max(size + 1, next_possible))
    return SampleSize(size, limit(size), start)
