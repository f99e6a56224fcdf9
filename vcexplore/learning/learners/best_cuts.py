"""The threshold, the interval and the stump with the fewest training errors, for many labelings at once.

A cut always lies on a training point, so a classifier never depends on the points that it did not see.
Among equally good classifiers the first in order of position wins.
"""

from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints

_NEVER = -(10**9)


class _Line(NamedTuple):
    """One input's distinct values in order, and what each training sees at them."""

    #: Each point's index among the distinct values.
    rank: Ints
    #: values × trainings: positive minus negative training labels.
    gain: np.ndarray
    #: values × trainings: whether any training point is there.
    seen: np.ndarray


def _build_line(values: Floats, labels: Bools, trained: Bools | None) -> _Line:
    """Sort one input's values, and total each training's labels at each distinct value."""
    order = np.argsort(values)
    ordered = values[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])
    rank = np.empty(len(values), dtype=np.int64)
    rank[order] = np.cumsum(is_new) - 1
    seen = np.ones(labels.shape[::-1], dtype=np.bool_) if trained is None else trained.T.take(order, axis=0)
    gain = (2 * labels.T.take(order, axis=0).astype(np.int32) - 1) * seen
    if not is_new.all():
        starts = np.flatnonzero(is_new)
        gain, seen = np.add.reduceat(gain, starts, dtype=np.int32), np.logical_or.reduceat(seen, starts)
    return _Line(rank, gain, seen)


def _find_best_cut(line: _Line, sign: int) -> tuple[Ints, Ints]:
    """Return the cut c that gains most by giving `sign` to the values from c up, and that gain."""
    # The last row is the cut above every value, which gains nothing.
    gains = np.zeros((len(line.gain) + 1, line.gain.shape[1]), dtype=np.int32)
    np.cumsum(sign * line.gain[::-1], axis=0, dtype=np.int32, out=gains[-2::-1])
    gains[:-1] += np.int32(_NEVER) * ~line.seen
    best = gains.max(axis=0)
    return (gains == best).argmax(axis=0), best


def by_threshold(values: Floats, labels: Bools, trained: Bools | None) -> Bools:
    """Return the predictions (trainings × points) of each training's best threshold."""
    line = _build_line(values, labels, trained)
    return np.asarray(line.rank >= _find_best_cut(line, 1)[0][:, None])


def by_interval(values: Floats, labels: Bools, trained: Bools | None) -> Bools:
    """Return the predictions (trainings × points) of each training's best interval."""
    line = _build_line(values, labels, trained)
    through = np.cumsum(line.gain, axis=0)
    before = np.where(line.seen, through - line.gain, -_NEVER)
    gains = np.where(line.seen, through - np.minimum.accumulate(before, axis=0), _NEVER)
    last = gains.argmax(axis=0)
    first = np.where(np.arange(len(before))[:, None] <= last, before, -_NEVER).argmin(axis=0)
    inside = (line.rank >= first[:, None]) & (line.rank <= last[:, None])
    return np.asarray(inside & (gains.max(axis=0) > 0)[:, None])


def by_stump(points: Floats, labels: Bools, trained: Bools | None) -> Bools:
    """Return the predictions (trainings × points) of each training's best stump."""
    best, chosen = np.full(len(labels), _NEVER), np.zeros(labels.shape, dtype=np.bool_)
    for values in points.T:
        line = _build_line(values, labels, trained)
        for sign in (1, -1):
            cut, gain = _find_best_cut(line, sign)
            # Facing down, the classifier starts from all positive, which gains the sum of the labels.
            gain = gain if sign > 0 else gain + line.gain.sum(axis=0)
            better = gain > best
            best[better] = gain[better]
            chosen[better] = (line.rank >= cut[better, None]) == (sign > 0)
    return chosen
