"""Check the arguments that describe a world."""

import math
from collections.abc import Callable
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.core.numerics.search import first_true_near
from vcexplore.core.worlds.best_of import BestOf
from vcexplore.core.worlds.cuts import IntervalWorld, ThresholdWorld
from vcexplore.core.worlds.needles import Needles
from vcexplore.core.worlds.world import World
from vcexplore.features.learn.simulate.command import ERROR_RATE, NEEDLES, POINTS, RIVALS, WorldName
from vcexplore.params.domains import Rate, Whole

_NOISE = ERROR_RATE.within(Rate("a rate from 0 to 0.5 in this world", lambda rate: 0 <= rate <= 0.5))


def _best_of(train_size: int, tried: object = RIVALS.unset, error_rate: object = ERROR_RATE.unset) -> World:
    return BestOf(RIVALS.check(tried), float(ERROR_RATE.check(error_rate)))


def _threshold(train_size: int, error_rate: object = ERROR_RATE.unset, points: object = 100) -> World:
    return ThresholdWorld(_points(points, 2, 10_000, "in the world threshold"), float(_NOISE.check(error_rate)))


def _interval(train_size: int, error_rate: object = ERROR_RATE.unset, points: object = 20) -> World:
    return IntervalWorld(_points(points, 2, 200, "in the world interval"), float(_NOISE.check(error_rate)))


def _needles(train_size: int, vc_dim: object = NEEDLES.unset, points: object = None) -> World:
    needles = NEEDLES.check(vc_dim)
    if points is None:
        points = first_true_near(
            lambda size: size * math.exp(-train_size / size) >= needles, 2 * needles, train_size + 2 * needles
        )
    # With fewer points the class would shatter fewer than h.
    return Needles(needles, _points(points, 2 * needles, 200_000, "at least twice h in the world needles"))


def _points(points: object, least: int, most: int, because: str) -> int:
    return POINTS.within(Whole(least, most, because)).check(points)


#: How each world is made, and the arguments that it takes.
WORLDS: dict[WorldName, tuple[Callable[..., World], tuple[str, ...]]] = {
    "best-of": (_best_of, (RIVALS.name, ERROR_RATE.name)),
    "threshold": (_threshold, (ERROR_RATE.name, POINTS.name)),
    "interval": (_interval, (ERROR_RATE.name, POINTS.name)),
    "needles": (_needles, (NEEDLES.name, POINTS.name)),
}


def world_of(name: WorldName, train_size: int, **arguments: Any) -> World:
    """None stands for an argument that was not given."""
    make, taken = WORLDS[name]
    given = {argument: value for argument, value in arguments.items() if value is not None}
    for argument in given:
        if argument not in taken:
            raise InputError(f"`{argument}` is no part of the world {name}, which takes `{taken[0]}` and `{taken[1]}`")
    return make(train_size, **given)
