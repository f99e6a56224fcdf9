"""ε for every p of a small pool. P(k) is in proportion to C(l,k)·C(n,p−k), so two rows of Pascal's triangle serve."""

import math

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints, Side
from vcexplore.core.exact.epsilon_sums import LEAST_PLAIN, SPARE_DEPTH, mirror_errors, read_off

#: Up to here, a float holds C(m,p).
LARGEST_SMALL_POOL = 1000


def whole_pool(
    pool: int, train: int, errors: Ints, levels: Floats, level_index: Ints, side: Side
) -> tuple[Ints, Bools]:
    """ε's numerators over the broadcast of `errors` and `level_index`, and which of them floats settle."""
    if side == "two":
        errors = np.minimum(errors, pool - errors)
    rows = np.arange(pool // 2 + 1 if side == "two" else pool + 1)[:, None]
    counts = mirror_errors(pool, train, rows, side)
    centre, nearest = np.divmod(counts * train, pool)

    # Serfling's inequality limits the mass beyond this width.
    depth, draws = SPARE_DEPTH - math.log(max(levels.min(), LEAST_PLAIN)), min(train, pool - train)
    width = int(min(math.sqrt(depth * draws * (pool + 1 - draws) / (2 * pool)), draws)) + 2
    offsets = _offsets_inwards(width, side)
    terms = _binomial_row(train, width).take(centre + (width + offsets))
    terms *= _binomial_row(pool - train, width).take(counts - centre + (width - offsets))
    terms[:, 0] = 0.0
    rising = np.add.accumulate(terms, axis=1, out=terms)
    numerators, settled = read_off(rising, rows, np.maximum(levels, LEAST_PLAIN), pool, nearest, side)
    settled &= levels > LEAST_PLAIN
    cells = errors * levels.size + level_index
    return numerators.take(cells), settled.take(cells)


def _offsets_inwards(width: int, side: Side) -> Ints:
    """Return the offsets of k from the count just below the mean, from the largest deviation to the smallest."""
    if side != "two":
        return np.arange(-width, width + 1)
    offsets = np.arange(2 * width + 1, 0, -1) >> 1
    offsets[::2] *= -1
    return offsets


def _binomial_row(size: int, margin: int) -> Floats:
    """C(size, i) for i from −margin to size + margin."""
    row = np.zeros(size + 1 + 2 * margin)
    steps = np.arange(1.0, size + 1)
    row[margin] = 1.0
    np.multiply.accumulate(steps[::-1] / steps, out=row[margin + 1 : -margin])
    return row
