"""Gaffke's limit and test for the mean of independent values in [0, 1]. Neither depends on their order.

Add one value of 1 to the sample, and weigh all the values at random, uniformly over the simplex. T(q), the chance that
the weighted mean exceeds q, is a p-value for a true mean of at least q, and the limit is the q at which T(q) = δ.
Gaffke (2005) conjectured this. The proof, by Vlassis and Thomas (2026), is a preprint, known here from summaries.

A linear function of a uniform point in a simplex has a log-concave law. So every tangent of ln T lies above it, and
each answer here, which is read off a tangent near it, errs to the safe side.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from vcexplore.base.types import Floats, Progress, no_progress
from vcexplore.core.heldout.binomial import rate_with_at_most
from vcexplore.core.heldout.dirichlet import Saddle, Samples, find_saddle, log_tail_and_slope
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.level import Level

# How far from the answer, in ln T, the tangent may be taken. What that costs is of the second order: about 1e-7 of the
# margin, or 1e-4 for samples with so many values that a second integral is not worth its time.
_TOLERANCE, _TOLERANCE_FOR_MANY = 2e-3, 0.1
_MANY_VALUES = 1024
_VALUES_PER_BATCH = 16_384


def limit(tally: Tally, level: Level) -> float:
    """Return the upper limit on the true mean. For values of 0 and 1 it is Clopper and Pearson's.

    >>> round(limit(Tally.of(np.array([0.0, 0.2, 0.2, 0.5] * 25)), Level(math.log(0.05))), 4)
    0.265
    """
    return limits([tally], level)[0]


def limits(tallies: Sequence[Tally], level: Level, progress: Progress = no_progress) -> list[float]:
    """Return `limit` for each tally, much faster than one by one."""
    log_level = min(level.log, math.log(0.5))
    others = [tally for tally in tallies if not tally.is_binary]
    found = iter(_in_batches(others, lambda samples: _solve_limits(samples, log_level), progress))
    return [
        rate_with_at_most(round(tally.total), round(tally.size), log_level) if tally.is_binary else next(found)
        for tally in tallies
    ]


def approximate_limit(tally: Tally, level: Level) -> float:
    """Return the limit to within a few percent of its margin, quickly. It is for planning, and is no guarantee."""

    def solve(samples: Samples) -> Floats:
        return samples.mean + _saddle_near(samples, level.log, _TOLERANCE).margin

    return _in_batches([tally], solve)[0]


def log_p_values(tallies: Sequence[Tally], mean: float, progress: Progress = no_progress) -> list[float]:
    """Return ln of each tally's one-sided p-value against a true mean of at least `mean`."""

    def solve(samples: Samples) -> Floats:
        margin, size = mean - samples.mean, samples.counts.sum(axis=1)
        saddle = find_saddle(samples, lambda saddle: (margin - saddle.margin) * size * saddle.point, _TOLERANCE / 4)
        log_tail, slope = log_tail_and_slope(saddle)
        return np.fmin(0.0, log_tail + slope * (margin - saddle.margin))

    return _in_batches(tallies, solve, progress)


def _solve_limits(samples: Samples, log_level: float) -> Floats:
    """Return each sample's limit: the mean at which its tail falls to the level."""
    tolerance = _TOLERANCE if samples.counts.shape[1] <= _MANY_VALUES else _TOLERANCE_FOR_MANY
    margins, aims = np.empty_like(samples.mean), np.full_like(samples.mean, log_level)
    unsettled = np.arange(len(margins))
    for _ in range(4):
        saddle = _saddle_near(Samples._make(part[unsettled] for part in samples), aims[unsettled], tolerance / 4)
        log_tail, slope = log_tail_and_slope(saddle)
        margins[unsettled] = saddle.margin + (log_level - log_tail) / slope
        # The approximation's error changes slowly with q, so the next aim allows for it.
        aims[unsettled] = log_level + saddle.approximate_log_tail - log_tail
        unsettled = unsettled[np.abs(log_tail - log_level) > tolerance]
        if not len(unsettled):
            break
    # Where the mean is within rounding of 1 there is no answer, and `fmin` gives 1.
    return np.fmin(1.0, (samples.mean + margins) * (1 + 1e-15))


def _saddle_near(samples: Samples, log_level: float | Floats, tolerance: float) -> Saddle:
    """Return the saddle at which the approximate tail equals the level."""
    return find_saddle(samples, lambda saddle: saddle.approximate_log_tail - log_level, tolerance)


def _in_batches(
    tallies: Sequence[Tally], solve: Callable[[Samples], Floats], progress: Progress = no_progress
) -> list[float]:
    """Return `solve` for each tally. Equal tallies are solved once, and those of similar length together."""
    rounded = [tally.rounded_up for tally in tallies]
    keys = [tally.values.tobytes() + tally.counts.tobytes() for tally in rounded]
    distinct = dict(zip(keys, rounded, strict=True))
    by_length: dict[int, list[bytes]] = defaultdict(list)
    for key, tally in distinct.items():
        by_length[len(tally.values).bit_length()].append(key)
    answers: dict[bytes, float] = {}
    for bits, similar in by_length.items():
        rows = max(1, _VALUES_PER_BATCH >> bits)
        for start in range(0, len(similar), rows):
            progress(len(answers), len(distinct))
            batch = similar[start : start + rows]
            with np.errstate(all="ignore"):
                solved = solve(_stack_with_one([distinct[key] for key in batch]))
            answers.update(zip(batch, solved.tolist(), strict=True))
    return [answers[key] for key in keys]


def _stack_with_one(tallies: Sequence[Tally]) -> Samples:
    """Return a row for each tally, with one more value of 1. Short rows are filled up with counts of 0."""
    values = np.ones((len(tallies), max(len(tally.values) for tally in tallies) + 1))
    counts = np.zeros_like(values)
    counts[:, -1] = 1
    for row, tally in enumerate(tallies):
        values[row, : len(tally.values)], counts[row, : len(tally.values)] = tally.values, tally.counts
    return Samples.of(values, counts)
