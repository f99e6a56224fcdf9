"""The experiment that measures an effective VC dimension, on so few points that every run can be tried.

Sets of points are bit masks, as labelings are.
"""

from collections.abc import Collection
from fractions import Fraction
from itertools import combinations

import numpy as np


def random_half(size: int, run: int) -> int:
    """Return a random half of `size` points as a bit mask, seeded by the number of the run."""
    return sum(1 << int(index) for index in np.random.default_rng(run).permutation(size)[: size // 2])


def nearest_labeling(reachable: Collection[int], wanted: int) -> int:
    """Return the reachable labeling that differs from `wanted` on the fewest points."""
    return min(reachable, key=lambda labeling: ((labeling ^ wanted).bit_count(), labeling))


def mean_deviation(reachable: Collection[int], labeling: int, size: int) -> Fraction:
    """Return the mean deviation, 1 − 2·(training error), over every half whose labels could be switched."""
    halves = np.array([sum(1 << index for index in half) for half in combinations(range(size), size // 2)])
    ones = np.array([mask.bit_count() for mask in range(2**size)], dtype=np.uint8)
    errors = ones[(halves ^ labeling)[:, None] ^ np.fromiter(reachable, dtype=np.int64)].min(axis=1)
    return 1 - Fraction(2 * int(errors.sum()), size * halves.size)
