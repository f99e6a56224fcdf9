"""Check the arguments of `simulate`, and make the world that they describe."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import BOUNDS, Bound
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.numerics.search import first_true_near
from vcexplore.core.worlds.best_of import BestOf
from vcexplore.core.worlds.cuts import IntervalWorld, ThresholdWorld
from vcexplore.core.worlds.needles import Needles
from vcexplore.core.worlds.world import World
from vcexplore.features.learn.simulate.command import (
    ERROR_RATE,
    FRESH_SIZE,
    NEEDLES,
    POINTS,
    RIVALS,
    SAMPLE_SIZE,
    SIMULATED_BOUNDS,
    SIMULATED_DELTA,
    TRIALS,
    WORLD,
    WorldName,
)
from vcexplore.params.domains import Rate, Value, Whole
from vcexplore.params.exact import Exact
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.bounds import read_bounds, read_free_constants
from vcexplore.shared.parameters.common import GROWTH_BOUND, SEED
from vcexplore.shared.plugins import read_plugins

_NOISE = ERROR_RATE.within(Rate("a rate from 0 to 0.5 in this world", lambda rate: 0 <= rate <= 0.5))


@dataclass(frozen=True, kw_only=True)
class SimulateQuestion:
    """The checked arguments of `simulate`."""

    trials: int
    world_name: WorldName
    world: World
    train_size: int
    test_size: int
    delta: Exact
    growth_bound: GrowthBound
    seed: int
    bounds: tuple[Bound, ...]
    #: If not, the built-in bounds that never apply are left out of the rows.
    bounds_were_named: bool
    #: The bounds' own inputs, by name.
    constants: dict[str, Any]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "SimulateQuestion":
        read_plugins(given)
        trials, name, train_size = given.read(TRIALS), given.read(WORLD), given.read(SAMPLE_SIZE)
        bounds = read_bounds(given) if given.has(SIMULATED_BOUNDS) else usual_bounds()
        return cls(
            trials=trials,
            world_name=name,
            world=_read_world(given, name, train_size),
            train_size=train_size,
            test_size=given.read_optional(FRESH_SIZE) or train_size,
            delta=given.read(SIMULATED_DELTA),
            growth_bound=given.read(GROWTH_BOUND),
            seed=given.read(SEED),
            bounds=tuple(bounds),
            bounds_were_named=given.has(SIMULATED_BOUNDS),
            constants=read_free_constants(given, bounds),
            notes=tuple(given.notes),
        )


def usual_bounds() -> list[Bound]:
    """Return the bounds that are scored unless others are named: those for a class, and the user's own."""
    return [bound for bound in BOUNDS.values() if bound.kind == "class" or not bound.built_in]


def _read_world(given: Arguments, name: WorldName, train_size: int) -> World:
    """Return the named world, and refuse an argument that belongs to another."""
    read, (first, second) = _WORLDS[name]
    for parameter in (RIVALS, ERROR_RATE, NEEDLES, POINTS):
        if given.has(parameter) and parameter not in (first, second):
            raise InputError(
                f"`{parameter.name}` is no part of the world {name}, which takes `{first.name}` and `{second.name}`"
            )
    return read(given, train_size)


def _read_best_of(given: Arguments, train_size: int) -> World:
    return BestOf(_read_or(given, RIVALS, RIVALS.unset), float(_read_or(given, ERROR_RATE, ERROR_RATE.unset)))


def _read_threshold(given: Arguments, train_size: int) -> World:
    points = _read_or(given, POINTS.within(Whole(2, 10_000, "in the world threshold")), 100)
    return ThresholdWorld(points, float(_read_or(given, _NOISE, _NOISE.unset)))


def _read_interval(given: Arguments, train_size: int) -> World:
    points = _read_or(given, POINTS.within(Whole(2, 200, "in the world interval")), 20)
    return IntervalWorld(points, float(_read_or(given, _NOISE, _NOISE.unset)))


def _read_needles(given: Arguments, train_size: int) -> World:
    needles = _read_or(given, NEEDLES, NEEDLES.unset)
    # With fewer points the class would shatter fewer than h.
    allowed = POINTS.within(Whole(2 * needles, 200_000, "at least twice h in the world needles"))
    # The world is hardest where a sample leaves about h points unseen.
    hardest = first_true_near(
        lambda size: size * math.exp(-train_size / size) >= needles, 2 * needles, train_size + 2 * needles
    )
    return Needles(needles, _read_or(given, allowed, hardest))


def _read_or(given: Arguments, parameter: Parameter[Value], default: object) -> Value:
    """Return the checked argument, or this world's default if none was given."""
    return given.read(parameter) if given.has(parameter) else parameter.check(default)


class _WorldReader(NamedTuple):
    read: Callable[[Arguments, int], World]
    parameters: tuple[Parameter[Any], Parameter[Any]]


_WORLDS: dict[WorldName, _WorldReader] = {
    "best-of": _WorldReader(_read_best_of, (RIVALS, ERROR_RATE)),
    "threshold": _WorldReader(_read_threshold, (ERROR_RATE, POINTS)),
    "interval": _WorldReader(_read_interval, (ERROR_RATE, POINTS)),
    "needles": _WorldReader(_read_needles, (NEEDLES, POINTS)),
}
