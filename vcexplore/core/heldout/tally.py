"""Values without their order: the distinct ones, and how often each occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcexplore.base.types import Floats, Ints

#: `rounded_up` leaves at most this many distinct values.
MOST_VALUES = 65_536


@dataclass(frozen=True, eq=False)
class Tally:
    """A sample. The limits on its mean need values in [0, 1].

    >>> tally = Tally.of(np.array([0.5, 0.0, 0.5, 1.0]))
    >>> tally.values.tolist(), tally.counts.tolist(), tally.mean
    ([0.0, 0.5, 1.0], [1.0, 2.0, 1.0], 0.5)
    """

    #: In ascending order.
    values: Floats
    #: Floats, since a sample that is only planned need not have whole counts.
    counts: Floats

    @classmethod
    def of(cls, sample: Floats, repeats: Ints | None = None) -> "Tally":
        """Return the tally of a sample. `repeats` says how often each of its values counts, if not once."""
        if repeats is not None:
            values, indices = np.unique(sample, return_inverse=True)
            return cls(values + 0.0, np.bincount(indices, repeats, len(values)).astype(np.float64))
        values = np.sort(sample)
        differs = values[1:] != values[:-1]
        # Real losses seldom repeat, and `np.unique` would then spend longer on the counts than on the sort.
        if differs.all():
            values += 0.0
            return cls(values, np.ones(len(values)))
        starts = np.flatnonzero(np.append(True, differs))
        values, counts = values[starts], np.diff(starts, append=len(values))
        return cls(values + 0.0, counts.astype(np.float64))

    @cached_property
    def size(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def total(self) -> float:
        return float(np.einsum("i,i", self.counts, self.values))

    @property
    def mean(self) -> float:
        return self.total / self.size

    @cached_property
    def variance(self) -> float:
        """The mean squared distance from the mean."""
        squares = self.values - self.mean
        squares *= squares
        squares *= self.counts
        return float(squares.sum()) / self.size

    @cached_property
    def is_binary(self) -> bool:
        """Whether every value that occurs is 0 or 1."""
        return not ((self.counts > 0) & (self.values != 0) & (self.values != 1)).any()

    @cached_property
    def mirrored(self) -> "Tally":
        """The tally of 1 − each value."""
        return Tally(1 - self.values[::-1], self.counts[::-1])

    @cached_property
    def rounded_up(self) -> "Tally":
        """The tally with at most `MOST_VALUES` values, each rounded up to a near one."""
        distinct = len(self.values)
        if distinct <= MOST_VALUES:
            return self
        # Even steps in value keep a long tail sharp, and even steps in rank a narrow bulk.
        steps = np.linspace(self.values[0], self.values[-1], MOST_VALUES // 2)
        by_value = np.searchsorted(self.values, steps, side="right") - 1
        by_rank = np.linspace(0, distinct - 1, MOST_VALUES // 2).astype(np.intp)
        is_kept = np.zeros(distinct, dtype=bool)
        is_kept[by_value] = is_kept[by_rank] = True
        kept = np.flatnonzero(is_kept)
        return Tally(self.values[kept], np.add.reduceat(self.counts, np.append(0, kept[:-1] + 1)))
