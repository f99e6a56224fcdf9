"""Deviations from label-switching runs, grouped by the size of each half."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcexplore.base.types import Floats, Ints

#: The versions of the files that `measure` writes and `fit` reads: for one learner, and for a sweep.
RUNS_FORMAT, SWEEP_FORMAT = 3, 4
#: Their versions from before the trials of the counted h were saved.
RUNS_ONLY_FORMAT, SWEEP_ONLY_FORMAT = 1, 2

# Up to these many runs of a size, and in all, the runs themselves are resampled. Beyond, a mean is normal.
_MOST_RESAMPLED_RUNS = 400
_MOST_RESAMPLED_ROWS = 50_000


@dataclass(frozen=True)
class Measurements:
    """The mean deviation, the number of runs and their spread, for each size."""

    sizes: Ints
    means: Floats
    runs: Ints
    #: The standard deviation of one run; NaN where the data do not tell.
    sds: Floats
    #: The runs themselves in order of size, if each row was one run and they are few.
    values: Floats | None

    @classmethod
    def from_rows(
        cls, sizes: Ints, deviations: Floats, runs: Ints | None = None, sds: Floats | None = None
    ) -> "Measurements":
        """Pool rows of the same size. A row is one run, or the mean of `runs` with the spread `sds`."""
        # Sorted, so that not even the rounding depends on the order in which the runs finished.
        order = np.lexsort((deviations, sizes))
        sizes, deviations, sds = sizes[order], deviations[order], None if sds is None else sds[order]
        weights = np.ones(sizes.size) if runs is None else runs[order].astype(np.float64)
        distinct, group = np.unique(sizes, return_inverse=True)
        totals = np.bincount(group, weights)
        means = np.bincount(group, weights * deviations) / totals
        within = np.where(weights > 1, (weights - 1) * (np.nan if sds is None else sds**2), 0.0)
        squares = np.bincount(group, within + weights * (deviations - means[group]) ** 2)
        spread = np.sqrt(squares / np.where(totals > 1, totals - 1, np.nan))
        keep = sizes.size <= _MOST_RESAMPLED_ROWS and bool((weights == 1).all())
        return cls(distinct, means, totals.astype(np.int64), spread, deviations if keep else None)

    def standard_errors(self) -> Floats:
        """Return each mean's standard error. A size with no spread borrows the others', scaled by 1/√l."""
        return self._standard_errors

    @cached_property
    def _standard_errors(self) -> Floats:
        known = ~np.isnan(self.sds)
        varying = known & (np.nan_to_num(self.sds) > 1e-12)
        if not varying.any():
            return np.where(known, 0.0, np.nan)
        pooled = np.average(self.sds[varying] ** 2 * self.sizes[varying], weights=self.runs[varying] - 1)
        errors: Floats = np.where(known, self.sds, np.sqrt(pooled / self.sizes)) / np.sqrt(self.runs)
        return errors

    def resampled_noise(self, part: slice, count: int, rng: np.random.Generator) -> Floats:
        """Return `count` bootstrap draws of (mean − observed mean) for the sizes in `part`."""
        errors = self.standard_errors()[part]
        noise: Floats = rng.standard_normal((count, errors.size)) * errors
        if self.values is not None:
            ends = np.cumsum(self.runs)[part]
            for column, (end, runs) in enumerate(zip(ends, self.runs[part], strict=True)):
                if 1 < runs <= _MOST_RESAMPLED_RUNS:
                    values = self.values[end - runs : end]
                    drawn = values[rng.integers(runs, size=(count, runs))].mean(axis=1) - values.mean()
                    # Resampling understates the variance of a mean by (runs − 1)/runs.
                    noise[:, column] = drawn * np.sqrt(runs / (runs - 1))
        return noise
