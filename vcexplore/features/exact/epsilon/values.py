"""ε for one question, or for arrays of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Floats, Ints, Progress, Side, no_progress
from vcexplore.core.exact.epsilon import nearest_count, quantile
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.epsilon.command import MU, POOL_ERRORS
from vcexplore.intake.text import PathLike
from vcexplore.params.domains import Whole
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number, echo
from vcexplore.params.parameter import only_one
from vcexplore.shared.inputs.problem import split_of
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.parameters.common import ETA, SIDE
from vcexplore.shared.result import INEXACT_NOTE, Result, Source
from vcexplore.store.tables.table import TableFile

Numbers = Number | ArrayLike | Sequence[Number]
Ratio = TypeVar("Ratio", float, Floats)
Count = TypeVar("Count", int, Ints)
Truth = TypeVar("Truth", bool, Bools)

_NOT_GIVEN = np.array(None)


@dataclass(frozen=True, kw_only=True)
class EpsilonResult(Result, Generic[Ratio, Count, Truth]):
    """ε = numerator/denominator. Where the question had arrays, the numbers here are arrays."""

    train_size: Count
    test_size: Count
    pool_size: Count
    pool_errors: Count
    #: p/m, which is the μ asked for unless that was no multiple of 1/m.
    mu: Ratio
    #: Text where no float equals it.
    eta: Ratio | str
    side: Side
    epsilon: Ratio
    numerator: Count
    #: l·n, unreduced.
    denominator: Count
    #: False where a tie was too costly to settle, and the larger ε was taken.
    exact: Truth
    #: "table" only if every value was read from it.
    source: Source


AnyEpsilon = EpsilonResult[Any, Any, Any]


class Answers(NamedTuple):
    numerator: Ints
    exact: Bools
    from_table: Bools


def epsilon_of(
    sizes: tuple[Numbers | None, Numbers | None, Numbers | None],
    mu: Numbers | None,
    pool_errors: Numbers | None,
    eta: Numbers,
    side: str,
    tables: PathLike | None,
    progress: Progress,
) -> AnyEpsilon:
    checked_side = SIDE.check(side)
    only_one(mu=mu, pool_errors=pool_errors)
    if mu is None and pool_errors is None:
        raise InputError("`mu` is needed: the error rate on the whole pool, from 0 to 1; or give `pool_errors`")
    if any(map(_is_array, (*sizes, mu, pool_errors, eta))):
        return _for_arrays(sizes, mu, pool_errors, eta, checked_side, tables, progress)

    train, _, pool = split_of(*sizes)
    notes = []
    if mu is None:
        errors = pool_errors_of(pool_errors, pool)
    else:
        asked = MU.check(mu)
        errors = nearest_count(asked, pool)
        if was_moved(asked, errors, pool):
            notes.append(f"μ = {echo(asked)} is no multiple of 1/m, so the nearest was used: {errors:,}/{pool:,}.")
    level = ETA.check(eta)
    law = Law(pool, train, errors)
    stored = chosen_table(tables).epsilon(law, level, checked_side)
    numerator, exact = stored or quantile(law, Level.of(level), checked_side)
    return _result(law, echo(level), checked_side, numerator, exact, stored is not None, notes)


def pool_errors_of(value: object, pool_size: int) -> int:
    return Whole(0, pool_size, "the pool's size").check(POOL_ERRORS.name, value)


def was_moved(mu: Exact, pool_errors: int, pool_size: int) -> bool:
    """Not so for the float nearest to p/m."""
    return float(mu) != pool_errors / pool_size if pool_errors else mu != 0


def answer_many(
    pool: Ints,
    train: Ints,
    errors: Ints,
    levels: Sequence[Exact],
    level_index: Ints,
    side: Side,
    table: TableFile,
    progress: Progress = no_progress,
) -> Answers:
    """Read the cells that are on the table's grid, and compute the others."""
    logs = [Level.of(level) for level in levels]
    if not any(table.position("pool_size", size) is not None for size in set(pool.ravel().tolist())):
        numerator, exact = quantiles(pool, train, errors, logs, level_index, side, progress)
        return Answers(numerator, exact, np.zeros(exact.shape, dtype=np.bool_))
    pool, train, errors, level_index = np.broadcast_arrays(pool, train, errors, level_index)
    numerator, exact, found = table.epsilons(pool, train, errors, levels, level_index, side)
    rest = ~found
    numerator[rest], exact[rest] = quantiles(
        pool[rest], train[rest], errors[rest], logs, level_index[rest], side, progress
    )
    return Answers(numerator, exact, found)


def _result(
    law: tuple[Any, Any, Any],
    eta: Any,
    side: Side,
    numerator: Any,
    exact: Any,
    stored: bool,
    notes: list[str],
) -> AnyEpsilon:
    pool, train, errors = law
    denominator = train * (pool - train)
    return EpsilonResult(
        train_size=train,
        test_size=pool - train,
        pool_size=pool,
        pool_errors=errors,
        mu=errors / pool,
        eta=eta,
        side=side,
        epsilon=numerator / denominator,
        numerator=numerator,
        denominator=denominator,
        exact=exact,
        source="table" if stored else "computed",
        notes=(*notes, *([] if (exact if isinstance(exact, bool) else exact.all()) else [INEXACT_NOTE])),
    )


def _is_array(value: object) -> bool:
    if value is None or isinstance(value, (str, int, float)):
        return False
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) or np.ndim(value) > 0  # type: ignore[arg-type]


def _for_arrays(
    sizes: tuple[Numbers | None, Numbers | None, Numbers | None],
    mu: Numbers | None,
    pool_errors: Numbers | None,
    eta: Numbers,
    side: Side,
    tables: PathLike | None,
    progress: Progress,
) -> AnyEpsilon:
    names = ("train_size", "test_size", "pool_size", "mu", "pool_errors", "eta")
    given = zip(names, (*sizes, mu, pool_errors, eta), strict=True)
    arrays = {name: _array(name, value) for name, value in given if value is not None}
    try:
        shape = np.broadcast(*arrays.values()).shape
    except ValueError:
        shapes = ", ".join(f"`{name}` {array.shape}" for name, array in arrays.items() if array.ndim)
        raise InputError(f"these shapes do not broadcast together: {shapes}") from None

    train, pool = _splits([arrays.get(name, _NOT_GIVEN) for name in names[:3]])
    notes = []
    if mu is None:
        errors = _pool_errors(arrays["pool_errors"], pool)
    else:
        counts, index = _distinct(lambda x, size: nearest_count(MU.check(x), int(size)), arrays["mu"], pool)
        errors = np.array(counts, dtype=np.int64)[index]
        notes.append("Each μ was taken as the nearest multiple of 1/m; see pool_errors.")
    levels, level_index, etas = _levels(arrays["eta"])
    found = answer_many(pool, train, errors, levels, level_index, side, chosen_table(tables), progress)
    pool, train, errors, etas = (_spread(array, shape) for array in (pool, train, errors, etas))
    stored = 0 < int(np.count_nonzero(found.from_table)) == found.from_table.size
    return _result((pool, train, errors), etas, side, found.numerator, found.exact, stored, notes)


def _splits(sizes: list[np.ndarray]) -> tuple[Ints, Ints]:
    """l and m, from l, n and m as given."""
    if not any(size.ndim for size in sizes):
        train, _, pool = split_of(*(size.item() for size in sizes))
        return np.array(train), np.array(pool)
    given = {at: size for at, size in enumerate(sizes) if size is not _NOT_GIVEN}
    splits, index = _distinct(
        lambda *values: split_of(*map(dict(zip(given, values, strict=True)).get, range(3))), *given.values()
    )
    trains, _, pools = np.array(splits, dtype=np.int64).reshape(-1, 3).T[:, index]
    return trains, pools


def _levels(given: np.ndarray) -> tuple[list[Exact], Ints, np.ndarray]:
    """The distinct levels, each cell's place among them, and the array as results repeat it."""
    if given.dtype == np.float64:
        places: dict[float, int] = {}
        index = [places.setdefault(level, len(places)) for level in given.ravel().tolist()]
        # Every float between 0 and 1 is allowed, and is repeated as it is.
        if all(0 < level < 1 for level in places):
            return [Decimal(repr(level)) for level in places], np.array(index, np.int64).reshape(given.shape), given
    levels, level_index = _distinct(ETA.check, given)
    echoes = [echo(level) for level in levels]
    kind = object if any(isinstance(level, str) for level in echoes) else float
    return levels, level_index, np.array(echoes, dtype=kind)[level_index, ...]


def _spread(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """As `np.full`, which takes twice as long on small arrays."""
    full = np.empty(shape, array.dtype)
    full[...] = array
    return full


def _array(name: str, value: Numbers) -> np.ndarray:
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"`{name}` must be a number or a rectangular array of numbers") from None


def _distinct(convert: Callable[..., Any], *arrays: np.ndarray) -> tuple[list[Any], Ints]:
    """Convert each distinct combination once, with the checks of a single question. Gives (values, index)."""
    together = np.broadcast_arrays(*arrays) if len({array.shape for array in arrays}) > 1 else arrays
    # Python's own numbers hash faster, but a narrow float must keep its type to keep its shortest decimal.
    columns = [list(a.ravel()) if a.dtype in (np.float16, np.float32) else a.ravel().tolist() for a in together]
    if any(array.dtype == object for array in together):
        return _distinct_objects(convert, columns, together[0].shape)
    places: dict[tuple[Any, ...], int] = {}
    index = [places.setdefault(values, len(places)) for values in zip(*columns, strict=True)]
    return [convert(*values) for values in places], np.array(index, dtype=np.int64).reshape(together[0].shape)


def _distinct_objects(
    convert: Callable[..., Any], columns: list[list[Any]], shape: tuple[int, ...]
) -> tuple[list[Any], Ints]:
    """Convert first: objects need not be hashable, and 0.3 equals Fraction(0.3) but is read as 3/10."""
    places: dict[Any, int] = {}
    index = [places.setdefault(convert(*values), len(places)) for values in zip(*columns, strict=True)]
    return list(places), np.array(index, dtype=np.int64).reshape(shape)


def _pool_errors(given: np.ndarray, pool: Ints) -> Ints:
    is_whole = given.dtype.kind in "iu" or (given.dtype.kind == "f" and (given == np.floor(given)).all())
    if is_whole and not np.count_nonzero((given < 0) | (given > pool)):
        return given.astype(np.int64)
    counts, index = _distinct(lambda x, size: POOL_ERRORS.within(Whole(0, size)).check(x), given, pool)
    return np.array(counts, dtype=np.int64)[index]
