"""Read the arguments of `samples`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import Bound, Setting
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.samples.command import ASSUMED_RATE, MARGIN, POWER
from vcexplore.params.exact import Exact
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.bounds import read_bound_inputs, read_bounds
from vcexplore.shared.inputs.problem import read_capacity
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import DELTA, TRIED
from vcexplore.shared.plugins import read_plugins


@dataclass(frozen=True, kw_only=True)
class SamplesQuestion:
    """The checked arguments of `samples`."""

    margin: Exact
    train_error_rate: Exact
    delta: Exact
    power: Exact | None
    capacity: Capacity
    #: The number of models that share δ on a held-out set.
    tried: Exact | int
    bounds: tuple[Bound, ...]
    published: bool
    bound_inputs: Mapping[str, Any]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "SamplesQuestion":
        read_plugins(given)
        margin, rate = given.read(MARGIN), given.read(ASSUMED_RATE)
        if Fraction(rate) + Fraction(margin) >= 1:
            raise InputError(
                f"`margin` {margin} and `train_error_rate` {rate} must add up to less than 1; any error is at most 1"
            )
        bounds = read_bounds(given)
        return cls(
            margin=margin,
            train_error_rate=rate,
            delta=given.read(DELTA),
            power=given.read_optional(POWER),
            capacity=read_capacity(given),
            tried=given.read_optional(TRIED) or 1,
            bounds=bounds,
            published=given.read(PUBLISHED),
            bound_inputs=read_bound_inputs(given, bounds),
            notes=tuple(given.notes),
        )

    @cached_property
    def rate(self) -> Fraction:
        return Fraction(self.train_error_rate)

    @cached_property
    def level(self) -> Level:
        return Level.of(self.delta)

    def setting_at(self, size: int) -> Setting:
        """Return the setting with `size` training points, as many test points, and ⌈r·l⌉ errors."""
        return Setting(size, size, math.ceil(self.rate * size), self.capacity, self.level, self.bound_inputs)
