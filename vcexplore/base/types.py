"""Names shared by every layer."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Side = Literal["two", "upper", "lower"]
SIDES: tuple[Side, ...] = ("two", "upper", "lower")

Missing = Literal["impute", "drop"]
Training = Literal["flip", "ordinary"]
TRAININGS: tuple[Training, ...] = ("flip", "ordinary")

#: Called with (steps done, steps in all), or with (0, 0) when there is no news. It may raise `Cancelled`.
Progress = Callable[[int, int], None]

MAX_POOL_SIZE = 10**9
MAX_VC_DIM = 10**9
#: The least half size l of the label-switching experiment.
FIRST_SIZE = 8
SMALLEST_LEVEL = Decimal("1e-1000000")


def no_progress(done: int, total: int) -> None:
    """Do nothing. This is the default progress callback."""


def progress_within(progress: Progress, start: int, steps: int, total: int) -> Progress:
    """Return a callback that reports a subtask's progress as `steps` of `total` steps, from `start` on."""
    return lambda done, of: progress(start + steps * done // max(1, of), total)
