"""Measure the signs that rows are not independent cases: streaks, drift, subjects and tallies.

Each takes time close to linear in the number of rows.
"""

import math

import numpy as np

from vcexplore.base.types import Floats, Ints

_LEAST_PAIRS = 100
_LEAST_DEVIATIONS = 5
_MOST_COMPARED_ROWS = 20_000
_LEAST_DRIFT, _SORTED_SHARE = 0.8, 0.95
_LEAST_SUBJECTS, _MOST_SUBJECT_ROWS = 30, 50
# Where this many equal pairs are to be expected, none comes up about once in half a billion times.
_TELLING_PAIRS = 20


def streak_strength(labels: Ints, positions: Floats, groups: Ints | None) -> float:
    """Return how much more often than by chance neighbours along `positions` share a label, from 0 to 1.

    It is Cohen's kappa, and 0 unless that is far beyond its noise. Neighbours in one group do not count.

    >>> round(streak_strength(np.arange(400) // 100 % 2, np.arange(400.0), None), 2)
    0.98
    """
    known = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(positions)))
    order = known[np.argsort(positions[known], kind="stable")]
    first, second = _neighbouring_rows(order, groups)
    if not len(first):
        return 0.0
    chance = float(np.square(np.bincount(labels[order]) / len(order)).sum())
    excess = float(np.mean(labels[first] == labels[second])) - chance
    # With rare classes, far fewer pairs agree by luck than a binomial count would suggest.
    is_telling = chance < 1 and excess / (1 - chance) > _LEAST_DEVIATIONS / math.sqrt(len(first))
    return excess / (1 - chance) if is_telling else 0.0


def inputs_drift(numbers: Floats, labels: Ints, groups: Ints | None) -> bool:
    """Return whether most inputs change little from each row to the next of its class, as in a recording.

    Sorting by class does not cause that. Sorting by an input can, so rows that are sorted by one never count.
    """
    numbers, labels = numbers[:_MOST_COMPARED_ROWS], labels[:_MOST_COMPARED_ROWS]
    first, second = _neighbouring_rows(np.arange(len(labels)), groups)
    same_class = labels[first] == labels[second]
    first, second = first[same_class], second[same_class]
    if len(first) < _LEAST_PAIRS:
        return False
    points = standardise(numbers).astype(np.float64)
    means = np.zeros((labels.max() + 1, points.shape[1]))
    np.add.at(means, labels, points)
    spreads = np.square(points - means[labels] / np.bincount(labels)[labels, None]).mean(axis=0)
    varying = spreads > 1e-9
    steps = (points[second] - points[first])[:, varying]
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    if (np.maximum(rises, falls) >= _SORTED_SHARE * (rises + falls)).any():
        return False
    correlations = 1 - np.square(steps).mean(axis=0) / (2 * spreads[varying])
    return int((correlations > _LEAST_DRIFT).sum()) > max(1, len(correlations) / 2)


def subject_column(features: Floats, labels: Ints, groups: Ints | None) -> int | None:
    """Return the index of a column that tells subjects apart, as a patient's height does over several visits.

    Most rows share its value with a few others and then share their label too, which rows with the next value do not.
    """
    rows = np.random.default_rng(0).permutation(len(labels))[:_MOST_COMPARED_ROWS]
    for index in range(features.shape[1]):
        values = features[rows, index]
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        starts = np.flatnonzero(np.diff(values[order], prepend=np.nan) != 0)
        sizes, order = np.diff(starts, append=len(order)), rows[order]
        is_shared = (sizes > 1) & (sizes <= _MOST_SUBJECT_ROWS)
        first, last = order[starts[is_shared]], order[(starts + sizes - 1)[is_shared]]
        if groups is not None:
            is_apart = groups[first] != groups[last]
            first, last = first[is_apart], last[is_apart]
        if len(first) < _LEAST_SUBJECTS or sizes[is_shared].sum() < len(rows) ** 2 / (2 * len(labels)):
            continue
        within, between = np.mean(labels[first] != labels[last]), np.mean(labels[first[:-1]] != labels[first[1:]])
        if within < between / 5 and between * len(first) >= _LEAST_SUBJECTS / 2:
            return index
    return None


def tally_column(features: Floats, labels: Ints) -> int | None:
    """Return the index of a column that counts the cases of each kind, if the table is such a tally.

    Without that column no two rows of a tally are equal, although their few values would make many so by chance.
    """
    pairs, agreement = math.comb(len(labels), 2) * _chance_of_agreeing(labels), []
    for column in features.T:
        agreement.append(_chance_of_agreeing(column))
        if pairs * math.prod(agreement) / min(agreement) < _TELLING_PAIRS:
            return None
    for index, column in enumerate(features.T):
        if (
            column.min() >= 0
            and agreement[index] < 1
            and pairs * math.prod(agreement) / agreement[index] >= _TELLING_PAIRS
        ):
            others = np.column_stack([np.delete(features, index, axis=1), labels])
            if not _has_equal_rows(others[:1000]) and not _has_equal_rows(others):
                return index
    return None


def _has_equal_rows(table: Floats) -> bool:
    return len(np.unique(np.nan_to_num(table, nan=np.inf), axis=0)) < len(table)


def _chance_of_agreeing(values: np.ndarray) -> float:
    """Return the probability that two of the values, drawn with replacement, are equal."""
    return float(np.square(np.unique(values, return_counts=True)[1] / len(values)).sum())


def _neighbouring_rows(order: Ints, groups: Ints | None) -> tuple[Ints, Ints]:
    """Return each row of `order` and the next one, except where both lie in one group."""
    first, second = order[:-1], order[1:]
    apart = slice(None) if groups is None else groups[first] != groups[second]
    return first[apart], second[apart]


def standardise(numbers: Floats) -> np.ndarray:
    """Return the columns that vary, with mean 0 and variance 1. A missing value becomes the mean."""
    points = numbers[:, np.fmax.reduce(numbers) > np.fmin.reduce(numbers)]
    missing = np.isnan(points)
    points[missing] = 0
    points -= points.sum(axis=0) / (len(points) - missing.sum(axis=0))
    points[missing] = 0
    # Squares of very small values would vanish.
    points /= np.maximum(points.max(axis=0), -points.min(axis=0))
    points /= np.sqrt(np.einsum("ij,ij->j", points, points) / len(points))
    return np.ascontiguousarray(points, dtype=np.float32)
