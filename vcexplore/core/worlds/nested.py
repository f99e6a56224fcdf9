"""A world for structural risk minimisation: unions of up to k intervals on the line from 0 to 1.

Each class holds those of smaller k, and has VC dimension 2k. Points are uniform, and some labels are switched.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats

Spans = tuple[tuple[float, float], ...]

#: Each is shorter than the last, so each takes more data to be worth its capacity.
TRUTH: Spans = ((0.05, 0.35), (0.55, 0.7), (0.85, 0.93))


class BestUnion(NamedTuple):
    """The union of at most `most_intervals` intervals that has the fewest training errors."""

    most_intervals: int
    spans: Spans
    train_errors: int

    @property
    def vc_dim(self) -> int:
        return 2 * self.most_intervals


def draw_sample(size: int, error_rate: float, seed: int) -> tuple[Floats, Bools]:
    """Draw points and their noisy labels, and return both in rising order of the points."""
    points, luck = np.random.default_rng(seed).random((size, 2)).T
    order = np.argsort(points)
    labels = np.any([(low < points) & (points < high) for low, high in TRUTH], axis=0) ^ (luck < error_rate)
    return points[order], labels[order]


def true_risk(spans: Spans, error_rate: float) -> float:
    """Return the true risk of the classifier that is positive on these spans."""
    shared = sum(max(0.0, min(high, end) - max(low, start)) for low, high in spans for start, end in TRUTH)
    differing = sum(high - low for low, high in (*spans, *TRUTH)) - 2 * shared
    return error_rate + (1 - 2 * error_rate) * max(0.0, differing)


def best_unions(points: Floats, labels: Bools, classes: Sequence[int]) -> list[BestUnion]:
    """For each k, a union with the fewest training errors, by dynamic programming. The points must be in order."""
    # Calling the points from a up to b positive saves balance[b] − balance[a] errors.
    balance = np.concatenate([[0], np.where(labels, 1, -1).cumsum()])
    # saved[k][b]: the most that k intervals save among the first b points.
    saved = [np.zeros_like(balance)]
    for _ in range(max(classes)):
        saved.append(np.maximum.accumulate(balance + np.maximum.accumulate(saved[-1] - balance)))
    cuts = np.concatenate([[0], (points[:-1] + points[1:]) / 2, [1]])

    def spans_of(most: int) -> Spans:
        spans, start = [], points.size
        for count in range(most, 0, -1):
            if saved[count][start] > saved[count - 1][start]:
                end = int(np.argmax(saved[count][: start + 1]))
                start = int(np.argmax((saved[count - 1] - balance)[:end]))
                spans.append((float(cuts[start]), float(cuts[end])))
        return tuple(reversed(spans))

    return [BestUnion(most, spans_of(most), int(labels.sum() - saved[most][-1])) for most in classes]
