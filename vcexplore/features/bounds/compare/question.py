"""Read the arguments of `compare` into one setting, or into one for each point of a sweep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, cast

from vcexplore.base.errors import InputError
from vcexplore.base.paths import PathLike
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.bounds import BOUNDS, Bound, Setting
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE
from vcexplore.core.exact.epsilon import count_at_least, nearest_count
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.core.numerics.level import Level
from vcexplore.features.bounds.compare.command import ALL, FORMULA, LIMIT_SIDE, ON_TEST, SWEEP
from vcexplore.features.bounds.compare.sweep.axes import axes, parse_sweep
from vcexplore.params.domains import Errors, Rate
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, is_percentage
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.bounds import read_bound_inputs, read_bounds
from vcexplore.shared.inputs.problem import read_capacity
from vcexplore.shared.inputs.split import read_bound_split
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import (
    CHOSEN_BOUNDS,
    DELTA,
    POOL_SIZE,
    TABLES,
    TEST_SIZE,
    TRAIN_ERROR_RATE,
    TRAIN_ERRORS,
    TRAIN_SIZE,
)
from vcexplore.shared.plugins import read_plugins
from vcexplore.store.tables.table import TableFile


class Point(NamedTuple):
    """One setting in which the bounds are compared."""

    setting: Setting
    #: As it was typed, for the result to repeat.
    delta: Exact
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CompareQuestion:
    """The checked arguments of `compare`."""

    bounds: tuple[Bound, ...]
    published: bool
    #: Whether every bound was asked for, with `all` or by name.
    shows_all: bool
    on_test: bool
    #: Whether to work out the formula of the one bound.
    shows_formula: bool
    table: TableFile
    #: The name of the argument that varies. Without one, there is a single point.
    sweep: str | None
    points: tuple[Point, ...]

    @classmethod
    def read(cls, given: Arguments) -> "CompareQuestion":
        read_plugins(given)
        given.refuse_together(SWEEP, FORMULA)
        bounds, formula = read_bounds(given), given.read_optional(FORMULA)
        if formula is not None:
            if BOUNDS[formula] not in bounds:
                raise InputError(f"`formula` {formula} is left out by `bounds` or `published`")
            bounds = (BOUNDS[formula],)
        table = open_chosen_table(cast("PathLike | None", given.unchecked(TABLES)))
        if given.unchecked(SWEEP) is None:
            axis, points = None, [_read_point(given, bounds)]
        else:
            axis, values = parse_sweep(given.unchecked(SWEEP))
            parameter = axes()[axis].parameter
            points = [_read_swept_point(given, bounds, parameter, value) for value in values]
        _check_points_kept([point.setting for point in points])
        return cls(
            bounds=bounds,
            published=given.read(PUBLISHED),
            shows_all=given.read(ALL) or given.has(CHOSEN_BOUNDS),
            on_test=given.read(ON_TEST),
            shows_formula=formula is not None,
            table=table,
            sweep=axis,
            points=tuple(points),
        )


def _read_point(given: Arguments, bounds: Sequence[Bound], rate: Exact | None = None) -> Point:
    """Return the setting that the arguments describe. In a sweep, `rate` takes the place of `train_errors`."""
    inputs = read_bound_inputs(given, bounds)
    train_size, test_size, _ = read_bound_split(given)
    errors = _read_count_or_rate(given, train_size) if rate is None else rate
    delta, side = given.read(DELTA), given.read(LIMIT_SIDE)
    setting = Setting(train_size, test_size, 0, read_capacity(given), Level.of(delta), inputs, side)
    if isinstance(errors, int):
        return Point(replace(setting, train_errors=errors), delta, tuple(given.notes))
    if errors and COMPRESSION_SIZE.name in inputs:
        given.notes.append(
            "The error rate was taken as a share of all l training points, including those that the compression keeps."
        )
    count, mean_rate = count_at_least(errors, train_size), None
    if Fraction(count, train_size) != errors:
        # A rate between two counts is rounded to the one that makes the limit safe, unless it is a Gibbs error.
        count, direction = (count, "up") if side == "upper" else (count - 1, "down")
        if setting.kinds == ["posterior"]:
            mean_rate = float(errors)
        elif rate is None:
            share = f"{given.unchecked(TRAIN_ERRORS)} of {train_size:,}"
            given.notes.append(f"{share} is no whole number, so it was rounded {direction} to {count:,}.")
    return Point(replace(setting, train_errors=count, mean_rate=mean_rate), delta, tuple(given.notes))


def _read_count_or_rate(given: Arguments, train_size: int) -> int | Exact:
    return given.read(TRAIN_ERRORS.within(Errors(train_size)))


def _read_swept_point(given: Arguments, bounds: Sequence[Bound], axis: Parameter[Any], value: Exact) -> Point:
    """Return the setting with the argument `axis` set to `value`."""
    checkpoint()
    moved, rate = given.with_value(axis, value), None
    if axis.name == TRAIN_ERROR_RATE.name:
        rate = value
    elif axis.name == TRAIN_SIZE.name:
        rate = _read_steady_rate(given)
        moved = _with_sizes(given, int(value), _scale_test_size(given, int(value)))
    elif axis.name == TEST_SIZE.name:
        moved = _with_sizes(given, read_bound_split(given).train_size, int(value))
    moved.notes += given.notes
    return _read_point(moved, bounds, rate)


def _with_sizes(given: Arguments, train_size: int, test_size: int | None) -> Arguments:
    return given.with_value(TRAIN_SIZE, train_size).with_value(TEST_SIZE, test_size).with_value(POOL_SIZE, None)


def _read_steady_rate(given: Arguments) -> Exact:
    """Return the training error rate that stays the same while l varies."""
    errors = given.unchecked(TRAIN_ERRORS)
    has_size = any(given.has(size) for size in (TRAIN_SIZE, TEST_SIZE, POOL_SIZE))
    train_size = read_bound_split(given).train_size if has_size else None
    if is_percentage(errors):
        return given.read(TRAIN_ERRORS.within(Rate()))
    if train_size is not None:
        return Fraction(_read_count_or_rate(given, train_size)) / train_size
    if as_exact(errors) == 0:
        return Fraction(0)
    raise InputError("`train_errors` must be a percentage, or come with `train_size`, to sweep the size")


def _scale_test_size(given: Arguments, train_size: int) -> int | None:
    """Return the test size that keeps n/l as it was given, or None if only l was."""
    if not (given.has(TEST_SIZE) or given.has(POOL_SIZE)):
        return None
    split = read_bound_split(given)
    test_size = max(1, nearest_count(Fraction(split.test_size, split.train_size), train_size))
    if train_size + test_size > MAX_POOL_SIZE:
        raise InputError(f"`sweep` reaches a pool of {train_size + test_size:,}; the most is {MAX_POOL_SIZE:,}")
    return test_size


def _check_points_kept(settings: Sequence[Setting]) -> None:
    """Refuse a compression size that leaves no room for the errors. A sweep needs room at one of its points only."""
    roomiest = max(settings, key=lambda setting: setting.not_kept - setting.train_errors)
    if roomiest.train_errors > roomiest.not_kept:
        raise InputError(
            f"`compression_size` {roomiest.inputs[COMPRESSION_SIZE.name]:,} and `train_errors` "
            f"{roomiest.train_errors:,} add up to more than `train_size` {roomiest.train_size:,}; "
            "the errors are counted on the points that are not kept"
        )
