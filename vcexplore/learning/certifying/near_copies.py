"""Find rows that are near copies of each other, as after augmentation. Only a sample of them is searched for."""

import math

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.dependence import standardise

# A row has a near copy if its nearest neighbour is under a tenth as far away as its twentieth.
_FAR_RANK, _NEAR_RATIO = 20, 0.1
# On nine public data sets, at most 49% of the rows had such a neighbour.
_LEAST_NEAR_SHARE, _MOST_CHANCE_SHARE = 0.8, 0.5
# Along a curve, 86% of independent rows have one. In 1.5 dimensions, 46% do.
_LEAST_DIMENSION = 1.5
_SAMPLED_ROWS, _LEAST_ROWS = 150, 50
_MOST_GROUP_NEIGHBOURS = 200


def near_copy_share(numbers: Floats, labels: Ints, groups: Ints | None) -> float | None:
    """Return the share of rows that have a near copy, or None if chance explains it. The rows must be distinct.

    The share is estimated on a sample of all the rows, and then of the rarest class, which is the one that gets
    oversampled. Neighbours in a row's own group do not count.
    """
    if len(numbers) < 2 * _LEAST_ROWS or (points := standardise(numbers)).shape[1] < 2:
        return None
    generator = np.random.default_rng(0)
    # Sorting along one direction gives a sample that does not depend on the order of the rows.
    order = np.argsort(points @ generator.normal(size=points.shape[1]))
    classes, counts = np.unique(labels, return_counts=True)
    rarest = order[labels[order] == classes[counts.argmin()]]
    for rows in (order, rarest) if _LEAST_ROWS <= len(rarest) < len(order) else (order,):
        sample = rows[:: max(1, len(rows) // _SAMPLED_ROWS)]
        share, dimension = _measure_neighbours(points, sample, groups)
        if share <= _LEAST_NEAR_SHARE or dimension < _LEAST_DIMENSION:
            continue
        # Columns with few values make near neighbours too, and they still do when each is shuffled on its own.
        shuffled = np.unique(generator.permuted(points[order], axis=0), axis=0)
        control = generator.integers(len(shuffled), size=len(sample))
        if _measure_neighbours(shuffled, control, None)[0] < _MOST_CHANCE_SHARE:
            return share
    return None


def _measure_neighbours(points: np.ndarray, sample: Ints, groups: Ints | None) -> tuple[float, float]:
    """Return the share of the sampled rows that have a near copy, and the dimension of the data around them."""
    from sklearn.neighbors import NearestNeighbors

    own = 1 if groups is None else min(int(np.bincount(groups).max()), _MOST_GROUP_NEIGHBOURS)
    search = NearestNeighbors(n_neighbors=min(len(points), 2 * _FAR_RANK + own), algorithm="brute").fit(points)
    distances, neighbours = search.kneighbors(points[sample])
    is_own = neighbours == sample[:, None] if groups is None else groups[neighbours] == groups[sample, None]
    distances = np.sort(np.where(is_own, np.inf, distances), axis=1)
    if distances.shape[1] < 2 * _FAR_RANK:
        return 0.0, 0.0
    nearest, far, farther = distances[:, [0, _FAR_RANK - 1, 2 * _FAR_RANK - 1]].T
    usable = np.isfinite(farther) & (far > 0)
    if not usable.any():
        return 0.0, 0.0
    # In d dimensions, twice the neighbours lie within 2^(1/d) times the distance.
    growth = float(np.median(np.log2(farther[usable] / far[usable])))
    return float(np.mean(usable & (nearest < _NEAR_RATIO * far))), 1 / growth if growth else math.inf
