"""ε for arrays of questions, which broadcast together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Floats, Ints, Progress, Side, no_progress
from vcexplore.core.exact.epsilon import nearest_count
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.epsilon.command import MU, NUMERIC, POOL_ERRORS
from vcexplore.features.exact.epsilon.result import EpsilonResult
from vcexplore.features.exact.epsilon.single import require_mu_or_pool_errors
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.split import check_split
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.parameters.common import ETA, SIDE, SPLIT, TABLES
from vcexplore.shared.result import INEXACT_NOTE
from vcexplore.store.tables.table import TableFile


class Levels(NamedTuple):
    """An array of η, with each distinct value checked once."""

    distinct: list[Exact]
    #: For each cell, the index of its value in `distinct`.
    indices: Ints
    #: The array as the result repeats it.
    echoed: np.ndarray


@dataclass(frozen=True, kw_only=True)
class ArrayQuestion:
    """The checked arguments of `epsilon`, where some are arrays. Each array broadcasts to `shape`."""

    shape: tuple[int, ...]
    pool_size: Ints
    train_size: Ints
    pool_errors: Ints
    levels: Levels
    side: Side
    table: TableFile
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "ArrayQuestion":
        side = given.read(SIDE)
        require_mu_or_pool_errors(given)
        values = {parameter.name: given.unchecked(parameter) for parameter in NUMERIC}
        arrays = {name: _as_array(name, value) for name, value in values.items() if value is not None}
        shape = _broadcast_shape(arrays)
        train_size, pool_size = _check_sizes({size.name: arrays[size.name] for size in SPLIT if size.name in arrays})
        if given.has(MU):
            pool_errors = _count_errors(arrays[MU.name], pool_size)
            given.notes.append("Each μ was taken as the nearest multiple of 1/m; see pool_errors.")
        else:
            pool_errors = _check_pool_errors(arrays[POOL_ERRORS.name], pool_size)
        return cls(
            shape=shape,
            pool_size=pool_size,
            train_size=train_size,
            pool_errors=pool_errors,
            levels=_check_levels(_as_array(ETA.name, given.unchecked(ETA))),
            side=side,
            table=open_chosen_table(given.read_optional(TABLES)),
            notes=tuple(given.notes),
        )


def compute_arrays(question: ArrayQuestion, progress: Progress) -> EpsilonResult[Floats, Ints, Bools]:
    """Return ε for each cell, with every array of the result in the question's whole shape."""
    pool, train, errors, levels = question.pool_size, question.train_size, question.pool_errors, question.levels
    found = find_epsilons(pool, train, errors, levels.distinct, levels.indices, question.side, question.table, progress)
    pool, train, errors, etas = (
        _broadcast_copy(array, question.shape) for array in (pool, train, errors, levels.echoed)
    )
    all_stored = 0 < int(np.count_nonzero(found.from_table)) == found.from_table.size
    denominator = train * (pool - train)
    return EpsilonResult(
        train_size=train,
        test_size=pool - train,
        pool_size=pool,
        pool_errors=errors,
        mu=errors / pool,
        eta=etas,
        side=question.side,
        epsilon=found.numerator / denominator,
        numerator=found.numerator,
        denominator=denominator,
        exact=found.exact,
        source="table" if all_stored else "computed",
        notes=question.notes if found.exact.all() else (*question.notes, INEXACT_NOTE),
    )


class Epsilons(NamedTuple):
    """For each question: ε times l·n, whether ties were settled exactly, and whether the table held it."""

    numerator: Ints
    exact: Bools
    from_table: Bools


def find_epsilons(
    pool: Ints,
    train: Ints,
    errors: Ints,
    levels: Sequence[Exact],
    level_index: Ints,
    side: Side,
    table: TableFile,
    progress: Progress = no_progress,
) -> Epsilons:
    """Read the cells that are on the table's grid, and compute the others."""
    logs = [Level.of(level) for level in levels]
    if not table.sizes_on_grid(pool, train):
        numerator, exact = quantiles(pool, train, errors, logs, level_index, side, progress)
        return Epsilons(numerator, exact, np.zeros(exact.shape, dtype=np.bool_))
    pool, train, errors, level_index = np.broadcast_arrays(pool, train, errors, level_index)
    numerator, exact, found = table.epsilons(pool, train, errors, levels, level_index, side)
    rest = ~found
    numerator[rest], exact[rest] = quantiles(
        pool[rest], train[rest], errors[rest], logs, level_index[rest], side, progress
    )
    return Epsilons(numerator, exact, found)


def _as_array(name: str, value: object) -> np.ndarray:
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"`{name}` must be a number or a rectangular array of numbers") from None


def _broadcast_shape(arrays: dict[str, np.ndarray]) -> tuple[int, ...]:
    try:
        return np.broadcast(*arrays.values()).shape
    except ValueError:
        shapes = ", ".join(f"`{name}` {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"these shapes do not broadcast together: {shapes}") from None


def _broadcast_copy(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return a copy broadcast to that shape. `np.full` takes twice as long on small arrays."""
    full = np.empty(shape, array.dtype)
    full[...] = array
    return full


def _check_sizes(sizes: dict[str, np.ndarray]) -> tuple[Ints, Ints]:
    """Return l and m, from those of l, n and m that were given."""

    def check(*values: object) -> tuple[int, int]:
        named = dict(zip(sizes, values, strict=True))
        split = check_split(*(named.get(size.name) for size in SPLIT))
        return split.train_size, split.pool_size

    if not any(size.ndim for size in sizes.values()):
        train, pool = check(*(size.item() for size in sizes.values()))
        return np.array(train), np.array(pool)
    splits, indices = _convert_distinct(check, *sizes.values())
    trains, pools = np.array(splits, dtype=np.int64).reshape(-1, 2).T[:, indices]
    return trains, pools


def _count_errors(mu: np.ndarray, pool: Ints) -> Ints:
    """Return the count of errors nearest to each μ·m."""
    counts, indices = _convert_distinct(lambda rate, size: nearest_count(MU.check(rate), int(size)), mu, pool)
    return np.array(counts, dtype=np.int64)[indices]


def _check_pool_errors(given: np.ndarray, pool: Ints) -> Ints:
    is_whole = given.dtype.kind in "iu" or (given.dtype.kind == "f" and (given == np.floor(given)).all())
    if is_whole and not np.count_nonzero((given < 0) | (given > pool)):
        return given.astype(np.int64)
    counts, indices = _convert_distinct(
        lambda count, size: POOL_ERRORS.within(Whole(0, size)).check(count), given, pool
    )
    return np.array(counts, dtype=np.int64)[indices]


def _check_levels(given: np.ndarray) -> Levels:
    if given.dtype == np.float64:
        seen: dict[float, int] = {}
        flat = [seen.setdefault(level, len(seen)) for level in given.ravel().tolist()]
        # Every float between 0 and 1 is allowed, and is repeated as it is.
        if all(0 < level < 1 for level in seen):
            return Levels(
                [Decimal(repr(level)) for level in seen], np.array(flat, np.int64).reshape(given.shape), given
            )
    levels, indices = _convert_distinct(ETA.check, given)
    echoes = [echo(level) for level in levels]
    kind = object if any(isinstance(level, str) for level in echoes) else float
    return Levels(levels, indices, np.array(echoes, dtype=kind)[indices, ...])


def _convert_distinct(convert: Callable[..., Any], *arrays: np.ndarray) -> tuple[list[Any], Ints]:
    """Convert each distinct combination of the arrays' cells once. Return the values, and each cell's index in them."""
    together = np.broadcast_arrays(*arrays) if len({array.shape for array in arrays}) > 1 else arrays
    # Python's own numbers hash faster, but a narrow float must keep its type to keep its shortest decimal.
    columns = [list(a.ravel()) if a.dtype in (np.float16, np.float32) else a.ravel().tolist() for a in together]
    cells = zip(*columns, strict=True)
    seen: dict[Any, int] = {}
    if any(array.dtype == object for array in together):
        # Convert first: objects need not be hashable, and 0.3 equals Fraction(0.3) but is read as 3/10.
        indices = [seen.setdefault(convert(*cell), len(seen)) for cell in cells]
        values = list(seen)
    else:
        indices = [seen.setdefault(cell, len(seen)) for cell in cells]
        values = [convert(*cell) for cell in seen]
    return values, np.array(indices, dtype=np.int64).reshape(together[0].shape)
