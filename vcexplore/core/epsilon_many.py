"""ε for many laws and levels at once. Each law is summed once, whatever the number of levels."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vcexplore.core.epsilon import quantile
from vcexplore.core.hypergeometric import Law
from vcexplore.core.level import Level
from vcexplore.core.types import Bools, Floats, Ints, Progress, Side, no_progress

# Plain floats serve down to this level; deeper cells take the scalar path, which works in logarithms.
_LEAST_PLAIN = 1e-260
# Cells whose tail is this near to the level also take the scalar path.
_DOUBT = 1e-6
# The window leaves out under exp(−_SPARE_DEPTH) of the level on each side, well inside _DOUBT.
_SPARE_DEPTH = 16.0
# Terms per block: few enough to stay in the processor's cache, and to leave under 4,096 rows.
_BLOCK = 8000


def quantiles(
    pool_size: Ints,
    train_size: Ints,
    pool_errors: Ints,
    levels: Sequence[Level],
    level_index: Ints,
    side: Side,
    progress: Progress = no_progress,
) -> tuple[Ints, Bools]:
    """The numerators of ε, and which of them are exact, over the broadcast of the four arrays."""
    law_shape = np.broadcast(pool_size, train_size, pool_errors).shape
    pool, train, errors = _flat(law_shape, pool_size, train_size, pool_errors)
    laws, law_index = _distinct_laws(pool, train, errors, side)
    law_index, level_index, place = _cells(laws.shape[1], law_index.reshape(law_shape), level_index)
    plain_levels = np.array([math.exp(level.log) for level in levels])[level_index]

    numerators = np.zeros(law_index.size, dtype=np.int64)
    settled = np.zeros(law_index.size, dtype=np.bool_)
    shallow = np.flatnonzero(plain_levels > _LEAST_PLAIN)
    done = 0
    for cells, rows, block, width in _blocks(laws, law_index, shallow, plain_levels):
        numerators[cells], settled[cells] = _solve(block, width, rows, plain_levels[cells], side)
        done += int(np.count_nonzero(settled[cells]))
        progress(done, law_index.size)

    exact = np.ones(law_index.size, dtype=np.bool_)
    for cell in np.flatnonzero(~settled):
        law = Law(*laws[:, law_index[cell]].tolist())
        numerators[cell], exact[cell] = quantile(law, levels[level_index[cell]], "two" if side == "two" else "upper")
        done += 1
        progress(done, law_index.size)
    return numerators[place.ravel()].reshape(place.shape), exact[place.ravel()].reshape(place.shape)


def _flat(shape: tuple[int, ...], *arrays: Ints) -> list[Ints]:
    return [np.full(shape, array).ravel() for array in arrays]


def _cells(law_count: int, law_index: Ints, level_index: Ints) -> tuple[Ints, Ints, Ints]:
    """The cells to solve, in order of law, as their laws and levels; and each question's place among them."""
    together, count = np.broadcast(law_index, level_index), level_index.size
    if together.size == law_index.size * count:
        # Every law meets every level, so a law that is asked twice is solved once.
        place = np.asarray(law_index * count + np.arange(count).reshape(level_index.shape))
        (levels,) = _flat((law_count, count), level_index.ravel())
        return np.arange(law_count).repeat(count), levels, place
    laws, levels = _flat(together.shape, law_index, level_index)
    order = np.argsort(laws, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(order.size)
    return laws[order], levels[order], place.reshape(together.shape)


def _distinct_laws(pool: Ints, train: Ints, errors: Ints, side: Side) -> tuple[Ints, Ints]:
    """The distinct laws as rows m, l, p in order of variance, and each input's place among them.

    A law is mirrored to turn side `lower` into `upper`, and for side `two` so that the count just below the
    mean is the nearest to it. That also merges p with m−p.
    """
    if side == "lower":
        errors = pool - errors
    elif side == "two":
        errors = np.minimum(errors, pool - errors)
        errors = np.where(2 * (errors * train % pool) > pool, pool - errors, errors)
    laws = np.array([pool, train, errors])
    order = np.lexsort((errors, train, pool, _variance(laws)))
    laws = laws[:, order]
    is_new = np.ones(order.size, dtype=np.bool_)
    is_new[1:] = (laws[:, 1:] != laws[:, :-1]).any(axis=0)
    index = np.empty(order.size, dtype=np.int64)
    index[order] = np.cumsum(is_new) - 1
    return laws[:, is_new], index


def _variance(laws: Ints) -> Floats:
    pool, train, errors = laws.astype(np.float64)
    variance: Floats = train * (pool - train) * (errors * (pool - errors)) / (pool * pool * (pool - 1))
    return variance


def _blocks(laws: Ints, law_index: Ints, cells: Ints, levels: Floats) -> Iterator[tuple[Ints, Ints, Ints, int]]:
    """Group cells by law: (cells, their rows in the block, the block's laws, terms on each side)."""
    if not cells.size:
        return
    # k is a sum of independent coin flips, so Bernstein's inequality limits the mass beyond a width.
    depth = _SPARE_DEPTH - np.log(levels[cells].min())
    widths = (depth / 3 + np.sqrt(depth**2 / 9 + 2 * depth * _variance(laws))).astype(np.int64) + 2
    widths = np.minimum(widths, int(np.minimum(laws[1], laws[0] - laws[1]).max()) + 2)
    rows = law_index[cells]
    end = cells.size
    while end:
        last = int(rows[end - 1])
        width = int(widths[last])
        begin = int(rows.searchsorted(last - _BLOCK // width))
        first = int(rows[begin])
        yield cells[begin:end], rows[begin:end] - first, laws[:, first : last + 1], width
        end = begin


def _solve(laws: Ints, width: int, rows: Ints, levels: Floats, side: Side) -> tuple[Ints, Bools]:
    """ε's numerator for each (row, level) of one block, and whether floats settle it beyond doubt."""
    centre, nearest = np.divmod(laws[2] * laws[1], laws[0])
    rising = _rising_tails(laws, centre, width, side)
    length = rising.shape[1]
    thresholds = levels * rising[rows, -1]
    flat = rising.ravel()
    # One search serves every row: positive floats sort as their bits do, so the row can go in front of those.
    keys = rising.view(np.int64) >> 12
    keys += np.arange(len(rising))[:, None] << 51
    found = keys.ravel().searchsorted((thresholds.view(np.int64) >> 12) + (rows << 51)) - 1
    settled = (flat[found] < thresholds * (1 - _DOUBT)) & (flat[found + 1] > thresholds * (1 + _DOUBT))
    rank = (rows + 1) * length - 2 - found
    pool, nearest = laws[0, rows], nearest[rows]
    if side == "two":
        return (rank + 1) // 2 * pool + np.where(rank & 1, -nearest, nearest), settled
    return nearest + (rank - width) * pool, settled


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
