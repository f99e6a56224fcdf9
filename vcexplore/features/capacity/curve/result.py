"""What `curve` returns."""

from dataclasses import dataclass
from typing import Literal

from vcexplore.core.data.dataset import Examples
from vcexplore.shared.result import Result


@dataclass(frozen=True, kw_only=True)
class MeasuredErrors:
    """The mean error rates after training on `size` rows."""

    size: int
    #: None where a file leaves it out.
    train_error: float | None
    test_error: float


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """The test error to expect at `times` the largest measured size."""

    times: float
    size: int
    error: float
    #: (low, high). In trials it held the error about 80% of the time. None on a rising curve, where it did not.
    range: tuple[float, float] | None
    #: How far `error` lies below the test error at the largest measured size.
    gain: float


@dataclass(frozen=True, kw_only=True)
class GapLimits:
    """What one bound allows the gap between test and training error to be, at one VC dimension."""

    id: str
    vc_dim: float
    #: Where the dimension came from: a proof for the model, the user, or an experiment.
    vc_dim_is: Literal["proved", "given", "measured"]
    #: One for each measured size; None where the bound does not apply, or there is no training error.
    margins: tuple[float | None, ...]


@dataclass(frozen=True, kw_only=True)
class CurveResult(Result):
    """What `curve` returns. The forecasts are a heuristic, and no guarantee."""

    #: By rising size.
    measured: tuple[MeasuredErrors, ...]
    forecasts: tuple[Forecast, ...]
    heuristic: bool = True
    #: Whether the measured test error rises at its end, which the forecast never does.
    rising: bool
    #: The independent cases on which the test errors were counted.
    cases: int
    gap_limits: tuple[GapLimits, ...]
    delta: float | str
    #: None for a curve that was measured here, or given in memory.
    file: str | None = None
    #: The file's columns that were named and the rows that were chosen, each as NAME=VALUE.
    columns: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    #: This and the fields below are None for a curve that was measured elsewhere.
    model: str | None = None
    data: str | None = None
    examples: Examples | None = None
    group: str | None = None
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None
