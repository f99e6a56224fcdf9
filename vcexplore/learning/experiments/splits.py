"""The splits of a pool, in blocks: every one of them where that is feasible, and a random sample otherwise."""

import math
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools
from vcexplore.learning.experiments.examples import Experiment

# Keeps these draws apart from those of label-switching runs and of the pools themselves.
_SPLIT_STREAM = 2


class Pool(NamedTuple):
    """One sample of points, and the plan for splitting it into training and test halves."""

    size: int
    #: Which of the pools of this size.
    number: int
    #: How many splits are tried.
    splits: int
    block_length: int

    @property
    def train_size(self) -> int:
        return self.size // 2

    @property
    def exhaustive(self) -> bool:
        """Whether every possible split is tried."""
        return self.splits == math.comb(self.size, self.train_size)

    @property
    def blocks(self) -> range:
        return range(math.ceil(self.splits / self.block_length))

    def training_sets(self, experiment: Experiment, block: int) -> Bools:
        """Return a splits × m mask of the points that each split of the block trains on."""
        start = block * self.block_length
        count = min(self.block_length, self.splits - start)
        if self.exhaustive:
            return _unrank_subsets(self.size, self.train_size, np.arange(start, start + count))
        rng = experiment.rng(self.size, self.number, _SPLIT_STREAM, block)
        return rng.permuted(np.tile(np.arange(self.size) < self.train_size, (count, 1)), axis=1)


def _unrank_subsets(size: int, chosen: int, ranks: np.ndarray) -> Bools:
    """Return masks of the subsets of `chosen` points that have these ranks in lexicographic order."""
    members = np.empty((size, ranks.size), dtype=np.bool_)
    needed = np.full(ranks.size, chosen)
    for point in range(size):
        with_point = np.array([0] + [math.comb(size - point - 1, others) for others in range(chosen)])[needed]
        members[point] = ranks < with_point
        ranks = ranks - with_point * ~members[point]
        needed -= members[point]
    return members.T


def pack_bits(bits: Bools) -> np.ndarray:
    """Pack each row of bits into 64-bit words."""
    padded = np.zeros((len(bits), -(-bits.shape[1] // 64) * 8), dtype=np.uint8)
    octets = np.packbits(bits, axis=1)
    padded[:, : octets.shape[1]] = octets
    return padded.view(np.uint64)
