"""Estimate a rate on a named set of the held-out cases, overall and in each slice.

Given how many cases fall in a set that was named beforehand, they are a random sample of that set. So the limit for
all the cases also serves for those of one class, of one prediction or of one slice.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.slices import Slices
from vcexplore.core.heldout.auc import Auc
from vcexplore.core.heldout.estimates import CountedRate, MeanLoss, RateEstimate, WeightedRate, weigh_rate
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import GAFFKE, LossBound
from vcexplore.core.heldout.paired import DIFFERENCE_SPAN, Disagreements
from vcexplore.core.heldout.tally import Tally


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """How the held-out rows were drawn, and which slice each is in.

    Each method returns a list: the estimate for all the slices together, and then one for each slice. A mask `among`
    names the set of rows, and None means all of them.

    >>> sample = Sample(slices=np.array([0, 0, 1, 1]), slice_count=2)
    >>> [rate.observed for rate in sample.rates(np.array([True, False, False, False]))]
    [0.25, 0.5, 0.0]
    """

    #: The number of cases that each row stands for, if not one.
    counts: Ints | None = None
    #: Each row's group, if only the groups are independent. An estimate is then the mean over the groups that have a
    #: row in the set.
    groups: Ints | None = None
    #: Each row's slice, from 0 to below `slice_count`. A slice may have no rows.
    slices: Ints | None = None
    slice_count: int = 0
    #: Whether the number of rows may depend on what was seen. Only `rates` without groups allows that.
    sequential: bool = False

    def sliced(self, slices: Slices | None) -> "Sample":
        """Return the sample with these slices, if there are any."""
        return self if slices is None else replace(self, slices=slices.codes, slice_count=len(slices.names))

    def rates(self, hits: Bools, among: Bools | None = None, *, hit_weight: float = 1) -> list[RateEstimate]:
        """Return the share of the rows that are `hits`. Each hit counts `hit_weight` times."""
        if self.groups is not None:
            return [MeanLoss.of(weigh_rate(shares, hit_weight)) for shares in self._independent_values(hits, among)]
        counts, sizes = self._count(hits if among is None else hits & among), self._count_set(hits, among)
        rates = [CountedRate(count, size, self.sequential) for count, size in zip(counts, sizes, strict=True)]
        return [rate if hit_weight == 1 else WeightedRate(rate, hit_weight) for rate in rates]

    def differences(self, first: Bools, second: Bools, among: Bools | None = None) -> list[RateEstimate]:
        """Return the share of the rows that are in `first`, minus the share that are in `second`."""
        assert not self.sequential
        if self.groups is not None:
            leads = first.astype(np.int8) - second
            return [MeanLoss.of(means, DIFFERENCE_SPAN) for means in self._independent_values(leads, among)]
        differ = first != second if among is None else (first != second) & among
        counts = zip(
            self._count(differ & first), self._count(differ & second), self._count_set(first, among), strict=True
        )
        return [Disagreements(only_first, only_second, size).estimate for only_first, only_second, size in counts]

    def means(self, losses: Floats, span: tuple[float, float], bound: LossBound = GAFFKE) -> list[MeanLoss]:
        """Return the mean of losses that lie within the span."""
        assert not self.sequential and self.counts is None
        return [MeanLoss.of(values, span, bound) for values in self._independent_values(losses, None)]

    def aucs(self, scores: Floats, is_positive: Bools) -> list[RateEstimate]:
        """Return the chance that a positive case scores above a negative one."""
        assert not self.sequential and self.groups is None

        def tally(rows: Ints) -> Tally:
            return Tally.of(scores[rows], None if self.counts is None else self.counts[rows])

        return [
            Auc(tally(rows[is_positive[rows]]), tally(rows[~is_positive[rows]]))
            for rows in (np.arange(len(scores)), *self._rows_by_slice)
        ]

    def _count(self, rows: Bools) -> list[int]:
        """Return the number of cases in these rows: in all, and in each slice."""
        if self.slices is None:
            return [int(np.count_nonzero(rows) if self.counts is None else self.counts[rows].sum())]
        indices = np.flatnonzero(rows)
        weights = None if self.counts is None else self.counts[indices]
        by_slice = np.bincount(self.slices[indices], weights, self.slice_count).astype(np.int64).tolist()
        return [sum(by_slice), *by_slice]

    def _count_set(self, like: Bools, among: Bools | None) -> list[int]:
        """Return `_count` for the named set, or else for as many rows as `like` has."""
        return self._count(np.ones_like(like) if among is None else among)

    def _independent_values(self, values: NDArray[np.number | np.bool_], among: Bools | None) -> list[Floats]:
        """Return the values of the rows in the set, or the means of their groups: in all, and in each slice."""
        if self.groups is None:
            assert among is None
            floats = np.asarray(values, dtype=np.float64)
            return [floats, *(floats[rows] for rows in self._rows_by_slice)]
        rows = slice(None) if among is None else among
        overall = group_means(values[rows], self.groups[rows])
        if self.slices is None:
            return [overall]
        slice_of_part, parts = self._group_parts
        filled = np.flatnonzero(np.bincount(parts[rows]))
        starts = np.searchsorted(slice_of_part[filled], np.arange(1, self.slice_count))
        return [overall, *np.split(group_means(values[rows], parts[rows]), starts)]

    @cached_property
    def _rows_by_slice(self) -> list[Ints]:
        if self.slices is None:
            return []
        # NumPy sorts short integers in linear time.
        order = np.argsort(self.slices.astype(np.min_scalar_type(self.slice_count)), kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.slices, minlength=self.slice_count))[:-1])

    @cached_property
    def _group_parts(self) -> tuple[Ints, Ints]:
        """Cut each group into its parts in each slice. Return each part's slice, rising, and each row's part."""
        assert self.groups is not None and self.slices is not None
        group_count = int(self.groups.max()) + 1
        keys, parts = np.unique(self.slices.astype(np.int64) * group_count + self.groups, return_inverse=True)
        return keys // group_count, parts
