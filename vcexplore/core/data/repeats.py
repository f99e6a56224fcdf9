"""Find rows with the same inputs. Copies of one case are not the independent cases that every limit assumes."""

import math

import numpy as np

from vcexplore.base.types import Bools, Floats, Ints

# Fewer copies than these, as a count and as a share, hardly move a limit.
_LEAST_COPIED, _LEAST_SHARE = 10, 0.05
# Inputs depend on each other, so rows agree more often than they would if each input were drawn alone.
_TIMES_CHANCE = 20
# Copies have one label. Separate cases that happen to agree often have not.
_MOST_SHARE_MIXED = 0.02
# Rows that agree by nature lie where rows are dense, so most also have a near miss. With few columns, any row has.
_NATURAL_SHARE, _LEAST_COLUMNS = 0.7, 4
_TIMES_OWN_RATE = 3


def row_kinds(features: Floats) -> Ints:
    """Return, for each row, the index of the first row that equals it. Missing values are equal to each other."""
    first_seen: dict[bytes, int] = {}
    # Adding 0 turns −0 into 0, and NaN has many spellings too.
    plain = np.where(np.isnan(features), np.inf, features + 0.0)
    return np.array([first_seen.setdefault(row.tobytes(), index) for index, row in enumerate(plain)], dtype=np.int64)


def distinct_rows(kinds: Ints) -> Ints:
    """Return the index of the first row of each kind."""
    return np.flatnonzero(kinds == np.arange(len(kinds)))


def has_copies(features: Floats, kinds: Ints, labels: np.ndarray, groups: Ints | None) -> bool:
    """Return whether more rows repeat than chance explains. Copies within one group count once, so do no harm."""
    units = np.arange(len(kinds)) if groups is None else groups
    repeated = np.unique(kinds[units != units[kinds]])
    mixed = np.intersect1d(repeated, kinds[labels != labels[kinds]])
    pairs = math.comb(len(kinds), 2)
    is_consistent = len(mixed) <= _MOST_SHARE_MIXED * len(repeated)
    distinct = distinct_rows(kinds)
    if not (is_consistent and is_beyond_chance(len(repeated), len(distinct), pairs, features, kinds)):
        return False
    return bool(_have_near_misses(features[distinct])[np.searchsorted(distinct, repeated)].mean() < _NATURAL_SHARE)


def count_shared_rows(known: Floats, new: Floats) -> int:
    """Return how many rows of `new` are also in `known`, or 0 if chance explains them."""
    both = np.concatenate([known, new])
    kinds = row_kinds(both)
    own = kinds[len(known) :]
    shared = own[own < len(known)]
    matches, pairs = len(np.unique(shared)), len(known) * len(new)
    # The rate at which the new rows equal each other allows for inputs that depend on each other.
    sizes = np.unique(own, return_counts=True)[1]
    expected = pairs * float((sizes * (sizes - 1)).sum()) / len(new) ** 2
    among = min(len(sizes), len(known))
    return (
        len(shared)
        if matches > _TIMES_OWN_RATE * expected and is_beyond_chance(matches, among, pairs, both, kinds)
        else 0
    )


def _have_near_misses(distinct: Floats) -> Bools:
    """Return, for each row, whether another differs from it in exactly one column."""
    generator = np.random.default_rng(0)
    marks = np.empty(distinct.shape[::-1], dtype=np.uint64)
    for index, column in enumerate(distinct.T):
        codes = np.unique(column, return_inverse=True)[1]
        marks[index] = generator.integers(2**64, size=codes.max() + 1, dtype=np.uint64)[codes]
    # The sum of a random mark for each value identifies a row, and less one mark it identifies the rest of the row.
    totals, found = marks.sum(axis=0), np.zeros(len(distinct), dtype=np.bool_)
    for column_marks in marks if len(marks) >= _LEAST_COLUMNS else ():
        _, rests, counts = np.unique(totals - column_marks, return_inverse=True, return_counts=True)
        found |= counts[rests] > 1
    return found


def is_beyond_chance(matches: int, among: int, pairs: int, features: Floats, kinds: Ints) -> bool:
    """Return whether `matches` repeats among `among` distinct rows are too many for `pairs` independent pairs."""
    if matches < max(_LEAST_COPIED, _LEAST_SHARE * among):
        return False
    distinct, expected = distinct_rows(kinds), float(pairs)
    for column in features.T:
        expected *= float(np.square(np.unique(column[distinct], return_counts=True)[1] / len(distinct)).sum())
        if matches > _TIMES_CHANCE * expected:
            return True
    return False
