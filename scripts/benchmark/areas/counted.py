"""The counts of `measure` and `growth`: their accuracy on classes that are known, and what they cost."""

import math
from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np

import vcexplore
from vcexplore.learning.experiments.memorising import Counting

from ..exact_learners import Intervals, half_space
from ..measuring import Row, scales, seconds

# The numbers of trials were chosen on seed 0.
_FIRST_SEED = 5000


def accuracy(seeds: int = 50) -> Iterator[Row]:
    """No learner here has a proved h, which would cut off the estimates that are too high."""
    classes: list[tuple[str, object, int, int]] = [
        *((f"{count} intervals", Intervals(count), 1, 2 * count) for count in (1, 2, 4, 12, 50)),
        *((f"half-spaces on {inputs} inputs", half_space, inputs, inputs + 1) for inputs in (2, 19, 99)),
    ]
    for name, model, inputs, vc_dim in classes:
        measure = partial(vcexplore.measure, model=model, inputs=inputs, jobs=1)
        results = [measure(seed=_FIRST_SEED + number) for number in range(seeds)]
        estimates = [result.fits[result.reading] for result in results]
        found, low, high = np.array([(fit.vc_dim, fit.low, fit.high) for fit in estimates], dtype=float).T / vc_dim
        near, covered = np.mean(np.abs(found - 1) <= 0.05), np.mean((low <= 1) & (high >= 1))
        result = f"{near:.1%} within 5%, {covered:.1%} covered, mean error {found.mean() - 1:+.1%}"
        yield f"`measure`, {name}, {seeds} seeds", result, "≥ 90%, ≥ 93%", near >= 0.9 and covered >= 0.93


def growth(seeds: int = 2) -> Iterator[Row]:
    """The count point by point against the formula, on pools of 128, and the VC dimension that `growth` then gives."""
    size = 128
    classes: list[tuple[str, object, int, int, int]] = [
        *((f"{count} intervals", Intervals(count), 1, 2 * count, _sauer(size, 2 * count)) for count in (1, 3, 5)),
        # Cover (1965).
        *((f"half-spaces on {d} inputs", half_space, d, d + 1, 2 * _sauer(size - 1, d)) for d in (2, 9)),
    ]
    for name, model, inputs, vc_dim, labelings in classes:
        count = partial(vcexplore.growth, model=model, inputs=inputs, pool_sizes=[size], repeats=3, jobs=1)
        results = [count(seed=_FIRST_SEED + number) for number in range(seeds)]
        worst = max(abs(result.pools[-1].log10_card / math.log10(labelings) - 1) for result in results)
        found = ", ".join(str(result.estimated_vc_dim) for result in results)
        yield f"`growth`, {name}, h = {vc_dim}", f"ln(count) within {worst:.1%}; h = {found}", "≤ 6%", worst <= 0.06


def _sauer(size: int, vc_dim: int) -> int:
    return sum(math.comb(size, chosen) for chosen in range(vc_dim + 1))


def cost() -> Iterator[Row]:
    linear = [("least-squares", 30), ("logistic", 2), ("logistic", 7), ("logistic", 40)]
    for model, inputs in (("interval", 1), ("stump", 20), *linear):
        measure = partial(vcexplore.measure, model=model, inputs=inputs, seed=_FIRST_SEED)
        counting, not_counting = seconds(measure, mock.patch.object(Counting, "count", _skip)(measure), repeats=3)
        yield scales(f"`measure`, {model}, D = {inputs}, against the runs alone", counting, not_counting, 1.5)


def _skip(*arguments: object, **named: object) -> None:
    pass
