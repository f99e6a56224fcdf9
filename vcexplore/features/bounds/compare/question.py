"""The arguments of `compare` as a setting, at one point or at each point of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds import Bound, Setting, bound_inputs
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE
from vcexplore.core.exact.epsilon import count_at_least, nearest_count
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.compare.command import LIMIT_SIDE
from vcexplore.params.domains import Errors, Rate
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, is_percentage
from vcexplore.shared.inputs.bounds import inputs_of
from vcexplore.shared.inputs.problem import bound_split_of, capacity_of
from vcexplore.shared.parameters.common import DELTA, TRAIN_ERRORS


class Posed(NamedTuple):
    setting: Setting
    delta: Exact
    notes: list[str]


@dataclass(frozen=True)
class CompareQuestion:
    """The arguments as they were given."""

    #: l, n and m.
    sizes: tuple[object, object, object]
    train_errors: object
    delta: object
    side: object
    capacity: Mapping[str, Any]
    own_inputs: Mapping[str, object]
    #: In a sweep, the training error rate that takes the place of `train_errors`.
    rate: Exact | None = None

    def posed(self, bounds: Sequence[Bound], earlier_notes: Sequence[str]) -> Posed:
        notes = list(earlier_notes)
        inputs = inputs_of(self.own_inputs, bounds, notes)
        train, test, _ = bound_split_of(*self.sizes)
        errors = Errors(train).check(TRAIN_ERRORS.name, self.train_errors) if self.rate is None else self.rate
        risk, side = DELTA.check(self.delta), LIMIT_SIDE.check(self.side)
        setting = Setting(train, test, 0, capacity_of(notes, **self.capacity), Level.of(risk), inputs, side)
        return Posed(self._with_errors(setting, errors, notes), risk, notes)

    def _with_errors(self, setting: Setting, errors: int | Exact, notes: list[str]) -> Setting:
        """A rate between two counts is rounded to the one that makes the limit safe, unless it is a Gibbs error."""
        if isinstance(errors, int):
            return replace(setting, train_errors=errors)
        size = setting.train_size
        if errors and COMPRESSION_SIZE.name in setting.inputs:
            notes.append(
                "The error rate was taken as a share of all l training points, including those that the compression "
                "keeps."
            )
        count = count_at_least(errors, size)
        if Fraction(count, size) == errors:
            return replace(setting, train_errors=count)
        count, direction = (count, "up") if setting.side == "upper" else (count - 1, "down")
        if setting.kinds == ["posterior"]:
            return replace(setting, train_errors=count, mean_rate=float(errors))
        if self.rate is None:
            share = f"{self.train_errors} of {size:,}"
            notes.append(f"{share} is no whole number, so it was rounded {direction} to {count:,}.")
        return replace(setting, train_errors=count)

    def at(self, axis: str, value: Exact) -> "CompareQuestion":
        """The question at one point of a sweep."""
        if axis == "delta":
            return replace(self, delta=value)
        if axis == "train_error_rate":
            return replace(self, rate=value)
        if axis == "train_size":
            return self._at_size(int(value))
        if axis == "test_size":
            return replace(self, sizes=(bound_split_of(*self.sizes).train_size, int(value), None))
        if axis in bound_inputs():
            return replace(self, own_inputs={**self.own_inputs, axis: value})
        return replace(self, capacity={**self.capacity, axis: value})

    def _at_size(self, size: int) -> "CompareQuestion":
        """The training error rate and the ratio n/l stay as they were given."""
        errors = self.train_errors
        base = bound_split_of(*self.sizes) if any(part is not None for part in self.sizes) else None
        if is_percentage(errors):
            rate = Rate().check(TRAIN_ERRORS.name, errors)
        elif base is not None:
            rate = Fraction(Errors(base.train_size).check(TRAIN_ERRORS.name, errors)) / base.train_size
        elif as_exact(errors) == 0:
            rate = Fraction(0)
        else:
            raise InputError("`train_errors` must be a percentage, or come with `train_size`, to sweep the size")
        if base is None or self.sizes[1:] == (None, None):
            return replace(self, sizes=(size, None, None), rate=rate)
        test_size = max(1, nearest_count(Fraction(base.test_size, base.train_size), size))
        if size + test_size > MAX_POOL_SIZE:
            raise InputError(f"`sweep` reaches a pool of {size + test_size:,}; the most is {MAX_POOL_SIZE:,}")
        return replace(self, sizes=(size, test_size, None), rate=rate)
