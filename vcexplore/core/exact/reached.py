"""The error vectors that a learner reached over many splits of one pool, and their gaps on those splits (eq. 1, 2).

A deviation here is a whole number: the gap between the test and training error rates, times l·n.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.types import Bools, Ints, Progress, Side, no_progress
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.interruption import checkpoint
from vcexplore.core.numerics.level import Level

#: Rows of bits, as `np.packbits` gives them.
Packed = NDArray[np.uint8]

# The product of splits and vectors is taken in tiles of so many of each, and so many points of the pool at a time.
_TILE_ROWS, _TILE_POINTS = 1024, 4096
# Above this unseen share, the vectors that were reached are too small a part of those that could be.
_MOST_UNSEEN = 0.1


@dataclass(frozen=True, eq=False)
class Reached:
    """Splits of a pool, and the error vector of the classifier that was trained on each."""

    pool_size: int
    train_size: int
    #: For each split, the points that it trains on.
    packed_splits: Packed
    #: For each distinct vector, the points that it gets wrong.
    packed_vectors: Packed
    #: For each split, the index of its own vector.
    vector_index: Ints
    #: Whether these are all the splits that there are. Otherwise they were drawn independently.
    exhaustive: bool

    @classmethod
    def of(cls, pool_size: int, train_size: int, splits: Packed, errors: Packed, exhaustive: bool) -> "Reached":
        """Build it from one row of `errors` for each split, keeping each distinct vector once."""
        keys = np.ascontiguousarray(errors).view(f"V{errors.shape[1]}")[:, 0]
        distinct, vector_index = np.unique(keys, return_inverse=True)
        vectors = distinct.view(np.uint8).reshape(len(distinct), -1)
        return cls(pool_size, train_size, splits, vectors, vector_index, exhaustive)

    @property
    def splits(self) -> int:
        return len(self.packed_splits)

    @property
    def card(self) -> int:
        """Card Δ if the splits are exhaustive, and otherwise a lower count."""
        return len(self.packed_vectors)

    @property
    def denominator(self) -> int:
        """l·n, which turns a deviation into a gap between rates."""
        return self.train_size * (self.pool_size - self.train_size)

    @cached_property
    def pool_errors(self) -> Ints:
        """The number of errors of each vector."""
        return np.asarray(np.bitwise_count(self.packed_vectors).sum(axis=1, dtype=np.int64))

    @cached_property
    def is_novel(self) -> Bools:
        """For each drawn split, whether no other gave its vector."""
        return np.asarray((np.bincount(self.vector_index)[self.vector_index] == 1) & (not self.exhaustive))

    @property
    def unseen_share(self) -> float:
        """Good and Turing's estimate of the chance that one more split gives a new vector."""
        return float(self.is_novel.mean())

    @property
    def misses_many(self) -> bool:
        """Whether so many vectors are unseen that what rests on the count is only a lower estimate."""
        return self.unseen_share > _MOST_UNSEEN

    def error_vectors(self) -> Bools:
        """Return the distinct vectors, card × m, true where the classifier is wrong."""
        return np.unpackbits(self.packed_vectors, axis=1, count=self.pool_size).view(np.bool_)

    def training_sets(self) -> Bools:
        """Return the splits, splits × m, true where the point is trained on."""
        return np.unpackbits(self.packed_splits, axis=1, count=self.pool_size).view(np.bool_)

    def epsilons(self, level: Level, side: Side) -> Ints:
        """Return each vector's ε at that level, as a deviation."""
        errors, index = np.unique(self.pool_errors, return_inverse=True)
        numerators, _ = quantiles(
            np.array(self.pool_size), np.array(self.train_size), errors, [level], np.array(0), side
        )
        return np.asarray(numerators[index])


class Deviations(NamedTuple):
    """What happened on each split."""

    #: The deviation of the classifier that was trained on it.
    own: Ints
    #: The largest deviation over all the vectors.
    largest: Ints
    #: Whether eq. 6 failed: some vector exceeded its ε at δ/Card.
    failed: Bools


def measure_deviations(
    reached: Reached, delta: Level, side: Side, progress: Progress = no_progress, earlier: Deviations | None = None
) -> Deviations:
    """Return the deviations on each split, from the gap of every vector on every split.

    Each split is a fresh one to all the others. So eq. 6 is checked on it with the count that the others give, and
    with its own vector included, which tests a sampled count at no cost in further trainings.

    `earlier` are the deviations for the same side at another δ. Only the splits that might fail are then scored again.
    """
    epsilons = reached.epsilons(Budget(delta).each_of(reached.card), side)
    epsilons_if_novel = reached.epsilons(Budget(delta).each_of(max(1, reached.card - 1)), side)
    if earlier is None:
        largest, scored = np.full(reached.splits, np.iinfo(np.int64).min), np.arange(reached.splits)
    else:
        largest = earlier.largest.copy()
        scored = np.flatnonzero(largest > np.minimum(epsilons, epsilons_if_novel).min())
    failed = np.zeros(reached.splits, dtype=np.bool_)
    tiles = list(
        product(
            [scored[tile] for tile in _split_into_slices(len(scored), _TILE_ROWS)],
            _split_into_slices(reached.card, _TILE_ROWS),
        )
    )
    for done, (splits, vectors) in enumerate(tiles, start=1):
        train_errors = _count_shared(reached.packed_splits[splits], reached.packed_vectors[vectors])
        deviations = _deviations(reached, reached.pool_errors[vectors], train_errors, side)
        largest[splits] = np.maximum(largest[splits], deviations.max(axis=1))
        limits = np.where(reached.is_novel[splits, None], epsilons_if_novel[vectors], epsilons[vectors])
        failed[splits] |= (deviations > limits).any(axis=1)
        progress(done, len(tiles))
    own_errors = np.bitwise_count(reached.packed_splits & reached.packed_vectors[reached.vector_index])
    pool_errors = reached.pool_errors[reached.vector_index]
    return Deviations(_deviations(reached, pool_errors, own_errors.sum(axis=1, dtype=np.int64), side), largest, failed)


def _deviations(reached: Reached, pool_errors: Ints, train_errors: Ints, side: Side) -> Ints:
    """Return the gap between test and training error on that side, times l·n."""
    signed = pool_errors * reached.train_size - train_errors * reached.pool_size
    return np.abs(signed) if side == "two" else signed if side == "upper" else -signed


def _split_into_slices(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]


def _count_shared(splits: Packed, vectors: Packed) -> Ints:
    """Return the training errors of every vector on every split, splits × vectors.

    The classifiers of one learner agree on most points, so only the disputed points enter the matrix product.
    """
    always_wrong = np.bitwise_and.reduce(vectors)
    disputed = np.bitwise_or.reduce(vectors) & ~always_wrong
    counts = np.zeros((len(splits), len(vectors)), dtype=np.int64)
    counts += np.bitwise_count(splits & always_wrong).sum(axis=1, dtype=np.int64)[:, None]
    points = np.flatnonzero(np.unpackbits(disputed))
    splits_by_byte, vectors_by_byte = np.ascontiguousarray(splits.T), np.ascontiguousarray(vectors.T)
    for tile in _split_into_slices(len(points), _TILE_POINTS):
        checkpoint()
        # Single floats hold these counts exactly, and multiply far faster than integers do.
        counts += (_bits_at(splits_by_byte, points[tile]).T @ _bits_at(vectors_by_byte, points[tile])).astype(np.int64)
    return counts


def _bits_at(by_byte: Packed, points: Ints) -> NDArray[np.float32]:
    """Return points × rows, from packed rows that were transposed."""
    masks = (128 >> (points % 8)).astype(np.uint8)
    return np.asarray((by_byte[points // 8] & masks[:, None]) != 0, dtype=np.float32)
