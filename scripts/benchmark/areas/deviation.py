"""The time of `deviation` on its example, and its time and memory beyond the trainings on large data."""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np

import vcexplore
from vcexplore.features.exact.deviation.charts import tails_chart

from ..measuring import PROGRAM, Row, run, scales, seconds, within

_ROWS, _INPUTS, _SPLITS = 100_000, 30, 300


def example() -> Iterator[Row]:
    command = partial(run, PROGRAM, "deviation", "--model", "stump", "--data", "sklearn:breast_cancer", "--seed", "41")
    (duration,) = seconds(command, repeats=3)
    yield within("`deviation`, a stump on breast cancer, the whole command", duration, 2)


def large() -> Iterator[Row]:
    """It runs in a fresh process, whose peak memory is that of this work alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        whole, trainings, megabytes = pool.submit(_time_large_data).result()
    work = f"`deviation`, least squares, {_ROWS:,} rows × {_INPUTS} inputs, {_SPLITS} splits"
    yield scales(f"{work}, against its trainings", whole, trainings, 1.2)
    yield f"{work}, peak memory", f"{megabytes:,.0f} MB", "≤ 1,000 MB", megabytes <= 1000


def _time_large_data() -> tuple[float, float, float]:
    """Return the seconds for the answer with its tails, those for the trainings alone, and the peak megabytes."""
    rng = np.random.default_rng(41)
    points = rng.standard_normal((_ROWS, _INPUTS))
    labels = points[:, :5].sum(axis=1) + rng.standard_normal(_ROWS) > 0
    moments = []

    def note_training(done: int, total: int) -> None:
        if total == _SPLITS:
            moments.append(time.perf_counter())

    start = time.perf_counter()
    tails_chart(
        vcexplore.deviation(
            model="least-squares", data=(points, labels), splits=_SPLITS, jobs=2, progress=note_training
        )
    )
    whole = time.perf_counter() - start
    return whole, moments[-1] - moments[0], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
