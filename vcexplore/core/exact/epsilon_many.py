"""ε for many laws and levels at once.

Where many counts p share a split, a small pool is solved whole and a large one is walked. Every other law is summed,
and so is any that those two leave in doubt.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE, Bools, Floats, Ints, Progress, Side, no_progress, progress_within
from vcexplore.core.exact.epsilon_small import LARGEST_SMALL_POOL, whole_pool
from vcexplore.core.exact.epsilon_sums import LEAST_PLAIN, summed_quantiles, variances
from vcexplore.core.exact.epsilon_walk import Stretches, walk
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level

# One step of the walk costs as much as summing a law with this standard deviation.
_STEP_COST = 2.0
# A stretch is so many standard deviations long: enough that its anchor costs little, and its path is still straight.
_STRETCH_SIGMAS = 12
_SHORTEST_STRETCH, _LONGEST_STRETCH = 2**8, 2**14
# A stretch is walked only if one in so many of its counts is asked for, which limits the memory taken.
_SPARSEST = 32
# The same for solving a small pool whole, which limits the time taken.
_SPARSEST_SMALL = 4
_FEWEST_COUNTS = 64


class _Plan(NamedTuple):
    stretches: Stretches
    #: Each cell's index in the stretches laid end to end. Those not walked point into one more stretch.
    indices: Ints
    walked_cells: int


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
    questions = pool_size, train_size, pool_errors, level_index
    shape, total = (together := np.broadcast(*questions)).shape, together.size
    if pool_errors.size < _FEWEST_COUNTS or not total:
        return summed_quantiles(*questions, levels, side, progress)
    numerators, settled = np.zeros(total, dtype=np.int64), np.zeros(total, dtype=np.bool_)
    plain_levels = np.array([math.exp(level.log) for level in levels])
    done = 0
    for pool, train, cells, errors, level_indices in _group_by_split(*questions):
        asked = np.broadcast(errors, level_indices).size
        if pool <= LARGEST_SMALL_POOL and (pool + 1) * len(levels) <= _SPARSEST_SMALL * asked:
            found, is_settled = whole_pool(pool, train, errors, plain_levels, level_indices, side)
            numerators[cells], settled[cells] = found.ravel(), is_settled.ravel()
            done += asked
            progress(done, total)
        elif plan := _plan_walk(pool, train, errors, plain_levels, level_indices, side):
            share = progress_within(progress, done, plan.walked_cells, total)
            numerators[cells], settled[cells] = _run_walk(plan, side, share)
            done += plan.walked_cells
    if not done:
        return summed_quantiles(*questions, levels, side, progress)
    if settled.all():
        return numerators.reshape(shape), settled.reshape(shape)

    rest, exact = np.flatnonzero(~settled), np.ones(total, dtype=np.bool_)
    pools, trains, errors, level_indices = (np.broadcast_to(array, shape).flat[rest] for array in questions)
    share = progress_within(progress, done, total - done, total)
    numerators[rest], exact[rest] = summed_quantiles(pools, trains, errors, level_indices, levels, side, share)
    return numerators.reshape(shape), exact.reshape(shape)


def _group_by_split(
    pool_size: Ints, train_size: Ints, pool_errors: Ints, level_index: Ints
) -> Iterator[tuple[int, int, Ints | slice, Ints, Ints]]:
    """Yield each (m, l) that many cells share, with those cells in flat order, their counts p and their levels."""
    if pool_size.size == train_size.size == 1:
        # Arrays that are not spread out yet are far quicker to plan on.
        yield pool_size.item(), train_size.item(), slice(None), pool_errors, level_index
        return
    splits = pool_size.astype(np.int64) * MAX_POOL_SIZE + train_size
    splits, errors, level_indices = (array.ravel() for array in np.broadcast_arrays(splits, pool_errors, level_index))
    order = np.argsort(splits, kind="stable")
    edges = np.flatnonzero(np.diff(splits[order], prepend=-1, append=-1))
    for group in np.flatnonzero(np.diff(edges) >= _FEWEST_COUNTS):
        cells = order[edges[group] : edges[group + 1]]
        yield *divmod(int(splits[cells[0]]), MAX_POOL_SIZE), cells, errors[cells], level_indices[cells]


def _plan_walk(pool: int, train: int, errors: Ints, levels: Floats, level_indices: Ints, side: Side) -> _Plan | None:
    """Choose the stretches that are quicker to walk than to sum, or return None if there are none."""
    if side == "two":
        errors = np.minimum(errors, pool - errors)
    lowest, highest = int(errors.min()), int(errors.max())
    sigma = math.sqrt(Law(pool, train, min(max(lowest, pool // 2), highest)).variance)
    length = min(_LONGEST_STRETCH, max(_SHORTEST_STRETCH, 2 ** int(_STRETCH_SIGMAS * sigma).bit_length()))
    firsts = np.arange(lowest, highest + 1, length)
    if not 0 < firsts.size * levels.size <= _SPARSEST * np.broadcast(errors, level_indices).size:
        return None
    stretch_indices, offset = np.divmod(errors - lowest, length)
    keys = stretch_indices * levels.size + level_indices
    asked = np.bincount(keys.ravel(), minlength=firsts.size * levels.size).reshape(firsts.size, levels.size)
    asked[(asked * _SPARSEST < length) | (levels <= LEAST_PLAIN)] = 0
    middles = np.minimum(firsts + length // 2, highest)
    summing = asked.max(axis=1).clip(max=length) * np.sqrt(variances(pool, train, middles))
    asked[summing < _STEP_COST * length * np.count_nonzero(asked, axis=1)] = 0
    walked_stretches, walked_levels = np.nonzero(asked)
    if not walked_stretches.size:
        return None
    starts = np.full(asked.shape, walked_stretches.size * length)
    starts[walked_stretches, walked_levels] = np.arange(walked_stretches.size) * length
    indices = starts.ravel()[keys]
    indices += offset
    stretches = Stretches(pool, train, length, firsts[walked_stretches], levels[walked_levels])
    return _Plan(stretches, indices.ravel(), int(asked.sum()))


def _run_walk(plan: _Plan, side: Side, progress: Progress) -> tuple[Ints, Bools]:
    """Walk the planned stretches, and return each cell's numerator and whether it is settled."""
    count, done = plan.stretches.first.size, 0
    numerators = np.zeros((count + 1, plan.stretches.length), dtype=np.int64)
    settled = np.zeros(numerators.shape, dtype=np.bool_)
    for found, is_settled in walk(plan.stretches, side):
        rows = slice(done, done := done + len(found))
        numerators[rows], settled[rows] = found, is_settled
        progress(done, count)
    return numerators.ravel()[plan.indices], settled.ravel()[plan.indices]
