"""Experiments on learners: their speed and their accuracy."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

import vcexplore

from ..measuring import Row, seconds, within


def speed() -> Iterator[Row]:
    seeds = count()
    (duration,) = seconds(lambda: vcexplore.measure(model="least-squares", inputs=50, seed=next(seeds)), repeats=5)
    yield within("`measure`, least squares, 50 inputs", duration, 2)
    for model, inputs in (("threshold", 1), ("least-squares", 2)):
        counting = partial(vcexplore.growth, model=model, inputs=inputs, pool_sizes=[20], repeats=1)
        times = seconds(*(partial(counting, training=kind) for kind in ("flip", "ordinary")), repeats=3)
        yield within(f"`growth`, {model}, all 184,756 splits of m = 20, the slower training", max(times), 2)


def accuracy() -> Iterator[Row]:
    # The interval was tuned on the seeds below 200. The curve is taken before the proved h cuts it off.
    seeds = range(1000, 1200)
    for inputs in (10, 25, 50, 100):
        fits = [vcexplore.measure(model="least-squares", inputs=inputs, seed=seed).curves["linear"] for seed in seeds]
        found, low, high = np.array([(fit.vc_dim, fit.low, fit.high) for fit in fits], dtype=float).T / (inputs + 1)
        tolerance = 0.12 if inputs < 25 else 0.06
        near, covered = np.mean(np.abs(found - 1) <= tolerance), np.mean((low <= 1) & (high >= 1))
        result = f"{near:.1%} within {tolerance:.0%}, {covered:.1%} covered, mean error {found.mean() - 1:+.1%}"
        yield (
            f"`measure`, least squares, D = {inputs}, 200 seeds",
            result,
            "≥ 90%, ≥ 94%",
            near >= 0.9 and covered >= 0.94,
        )
