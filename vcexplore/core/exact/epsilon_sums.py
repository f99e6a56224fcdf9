"""ε for many unrelated laws. Each is summed once, whatever the number of levels."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints, Progress, Side
from vcexplore.core.exact.epsilon import quantile
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level

# Plain floats serve down to this level; deeper cells take the scalar path, which works in logarithms.
LEAST_PLAIN = 1e-260
# Cells whose tail is this near to the level also take the scalar path.
_DOUBT = 1e-6
# The window leaves out under exp(−SPARE_DEPTH) of the level on each side, well inside _DOUBT.
SPARE_DEPTH = 16.0
# Terms per block: few enough to stay in the processor's cache, and to leave under 4,096 rows.
_BLOCK = 8000


def summed_quantiles(
    pool_size: Ints,
    train_size: Ints,
    pool_errors: Ints,
    level_index: Ints,
    levels: Sequence[Level],
    side: Side,
    progress: Progress,
) -> tuple[Ints, Bools]:
    """The numerators of ε, and which of them are exact, over the broadcast of the four arrays."""
    law_shape = np.broadcast(pool_size, train_size, pool_errors).shape
    pool, train, errors = _broadcast_to_rows(law_shape, pool_size, train_size, pool_errors)
    laws, law_index = _distinct_laws(pool, train, errors, side)
    first_cells, law_index, level_index, cell_index = _list_cells(
        laws.shape[1], law_index.reshape(law_shape), level_index
    )
    plain_levels = np.array([math.exp(level.log) for level in levels])
    is_shallow = plain_levels > LEAST_PLAIN
    # A level that is too deep is solved as a half, and its answer thrown away.
    plain_levels = np.where(is_shallow, plain_levels, 0.5)[level_index]

    numerators = np.zeros(law_index.size, dtype=np.int64)
    settled = np.zeros(law_index.size, dtype=np.bool_)
    done = 0
    if law_index.size and is_shallow.any():
        for first, last, width in _group_into_blocks(laws, plain_levels.min()):
            cells = slice(first_cells[first], first_cells[last])
            rows = law_index[cells] - first
            numerators[cells], is_settled = _solve_block(laws[:, first:last], width, rows, plain_levels[cells], side)
            settled[cells] = is_settled & is_shallow[level_index[cells]]
            done += int(np.count_nonzero(settled[cells]))
            progress(done, law_index.size)

    exact = np.ones(law_index.size, dtype=np.bool_)
    for cell in (~settled).nonzero()[0]:
        law = Law(*laws[:, law_index[cell]].tolist())
        numerators[cell], exact[cell] = quantile(law, levels[level_index[cell]], "two" if side == "two" else "upper")
        done += 1
        progress(done, law_index.size)
    return numerators[cell_index.ravel()].reshape(cell_index.shape), exact[cell_index.ravel()].reshape(cell_index.shape)


def _broadcast_to_rows(shape: tuple[int, ...], *arrays: Ints) -> Ints:
    """Broadcast the arrays to one shape, and return them flattened as the rows of a matrix."""
    rows = np.empty((len(arrays), *shape), dtype=np.int64)
    for index, array in enumerate(arrays):
        rows[index] = array
    return rows.reshape(len(arrays), -1)


def _list_cells(law_count: int, law_index: Ints, level_index: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """List the (law, level) cells to solve, in order of law.

    Return the index of each law's first cell, each cell's law, each cell's level, and each input's cell.
    """
    together, count = np.broadcast(law_index, level_index), level_index.size
    if together.size == law_index.size * count:
        # Every law meets every level, so a law that is asked twice is solved once.
        cell_index = np.asarray(law_index * count + np.arange(count).reshape(level_index.shape))
        laws = np.arange(law_count + 1)
        return (
            laws * count,
            laws[:-1].repeat(count),
            _broadcast_to_rows((law_count, count), level_index.ravel())[0],
            cell_index,
        )
    laws, levels = _broadcast_to_rows(together.shape, law_index, level_index)
    order = np.argsort(laws, kind="stable")
    cell_index = np.empty_like(order)
    cell_index[order] = np.arange(order.size)
    laws = laws[order]
    return laws.searchsorted(np.arange(law_count + 1)), laws, levels[order], cell_index.reshape(together.shape)


def _distinct_laws(pool: Ints, train: Ints, errors: Ints, side: Side) -> tuple[Ints, Ints]:
    """Return the distinct mirrored laws as rows m, l, p in order of variance, and each input's index in them."""
    errors = mirror_errors(pool, train, errors, side)
    laws = np.array([pool, train, errors])
    order = np.lexsort((errors, train, pool, variances(pool, train, errors)))
    laws = laws.take(order, axis=1)
    is_new = np.ones(order.size, dtype=np.bool_)
    is_new[1:] = (laws[:, 1:] != laws[:, :-1]).any(axis=0)
    index = np.empty(order.size, dtype=np.int64)
    index[order] = is_new.cumsum() - 1
    return laws.compress(is_new, axis=1), index


def mirror_errors(pool: Ints | int, train: Ints | int, errors: Ints, side: Side) -> Ints:
    """Return the errors on the pool, p, or else m − p, whichever turns side `lower` into `upper`.

    For side `two`, whichever makes the count just below the mean the nearest to it. That also merges p with m − p.
    """
    if side == "two":
        errors = np.minimum(errors, pool - errors)
        return np.where(2 * (errors * train % pool) > pool, pool - errors, errors)
    return pool - errors if side == "lower" else errors


def variances(pool: Ints | int, train: Ints | int, errors: Ints) -> Floats:
    """Return each law's variance, as `Law.variance` does for one."""
    variance: Floats = train * (pool - train) / (pool * pool * (pool - 1.0)) * (errors * (pool - errors))
    return variance


def _group_into_blocks(laws: Ints, least_level: float) -> Iterator[tuple[int, int, int]]:
    """Yield blocks of laws to sum together, as (first index, one past the last, terms on each side)."""
    depth = SPARE_DEPTH - math.log(least_level)
    end = laws.shape[1]
    while end:
        # k is a sum of independent coin flips, so Bernstein's inequality limits the mass beyond a width.
        variance = Law(*laws[:, end - 1].tolist()).variance
        width = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * variance)
        begin = max(0, end - 1 - _BLOCK // int(width + 2))
        # So does Serfling's, which is tighter where the pool is small. Neither need reach beyond the support.
        pool, sizes = laws[0, begin:end], laws[1:, begin:end]
        draws = np.minimum(sizes, pool - sizes).min(axis=0)
        spread = (draws * (pool + 1 - draws) / pool).max()
        yield begin, end, int(min(width, math.sqrt(depth * spread / 2), draws.max())) + 2
        end = begin


def _solve_block(laws: Ints, width: int, rows: Ints, levels: Floats, side: Side) -> tuple[Ints, Bools]:
    """ε's numerator for each (row, level) of one block, and whether floats settle it beyond doubt."""
    centre, nearest = np.divmod(laws[2] * laws[1], laws[0])
    return read_off(_rising_tails(laws, centre, width, side), rows, levels, laws[0][rows], nearest[rows], side)


def read_off(
    rising: Floats, rows: Ints, levels: Floats, pool: Ints | int, nearest: Ints, side: Side
) -> tuple[Ints, Bools]:
    """Return ε's numerators, found where each level is passed in its row of running sums, and which are settled.

    `nearest` is each law's least deviation from 0 up.
    """
    length = rising.shape[1]
    thresholds = levels * rising[:, -1][rows]
    flat = rising.ravel()
    # One search serves every row: positive floats sort as their bits do, so the row can go in front of those.
    keys = rising.view(np.int64) >> 12
    keys += np.arange(len(rising))[:, None] << 51
    passing = keys.ravel().searchsorted((thresholds.view(np.int64) >> 12) + (rows << 51))
    settled = (flat[passing - 1] < thresholds * (1 - _DOUBT)) & (flat[passing] > thresholds * (1 + _DOUBT))
    rank = rows * length + (length - 1) - passing
    if side == "two":
        return (rank + 1 >> 1) * pool + np.where(rank & 1, -nearest, nearest), settled
    return nearest + (rank - length // 2) * pool, settled


def _rising_tails(laws: Ints, centre: Ints, width: int, side: Side) -> Floats:
    """For each law, 0 and then the running sum of its terms from the largest deviation to the smallest."""
    pool, train, errors = laws
    spare = pool - train - errors
    terms = np.zeros((centre.size, 2 * width + 1))
    inwards = terms[:, :0:-1]
    if side == "two":
        below, above = inwards[:, 0::2], inwards[:, 1::2]
    else:
        below, above = inwards[:, width:], inwards[:, width - 1 :: -1]
    # Each part of `Law.step_down` is (a ± i)(b ± i) at i steps from the centre, so one matrix product gives
    # them all. It is exact wherever a factor is small, so a ratio is 0 at the end of the support, which zeroes
    # every term after it.
    signs = np.array([-1.0, 1.0, -1.0, 1.0])[:, None]
    first = np.array([centre, errors + 1 - centre, errors - centre, centre + 1], dtype=np.float64)
    second = np.array([centre + spare, train + 1 - centre, train - centre, centre + 1 + spare], dtype=np.float64)
    coefficients = np.ones((*first.shape, 3))
    coefficients[..., 0], coefficients[..., 1] = first * second, signs * (first + second)
    steps = np.arange(float(width))
    parts = coefficients @ np.array([np.ones(width), steps, steps * steps])
    falling, rising = np.divide(parts[0::2], parts[1::2], out=parts[0::2])
    below[:, 0] = 1.0
    np.multiply.accumulate(falling[:, :-1], axis=1, out=below[:, 1:])
    np.multiply.accumulate(rising, axis=1, out=above)
    return np.add.accumulate(terms, axis=1, out=terms)
