"""What `curve` returns."""

from dataclasses import dataclass
from typing import Literal

from vcexplore.core.data.dataset import Examples
from vcexplore.shared.result import Result


@dataclass(frozen=True, kw_only=True)
class MeasuredErrors:
    """The mean error rates after training on `size` rows."""

    size: int
    train_error: float | None
    test_error: float


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """The test error to expect at `times` the largest measured size."""

    times: float
    size: int
    error: float
    #: The range that held the error in about 80% of trials. None on a rising curve, where it did not.
    range: tuple[float, float] | None
    #: How far `error` lies below the test error at the largest measured size.
    gain: float


@dataclass(frozen=True, kw_only=True)
class GapLimits:
    """What one bound allows the gap between test and training error to be, at one VC dimension."""

    id: str
    vc_dim: float
    vc_dim_is: Literal["proved", "given", "measured"]
    #: The gap at each measured size; None where the bound does not apply, or there is no training error.
    margins: tuple[float | None, ...]


@dataclass(frozen=True, kw_only=True)
class CurveResult(Result):
    """What `curve` returns. The forecasts are a heuristic, and no guarantee."""

    measured: tuple[MeasuredErrors, ...]
    #: The test `error` to expect at `times` the largest measured size.
    forecasts: tuple[Forecast, ...]
    heuristic: bool = True
    #: Whether the measured test error rises at its end, which the forecast never does.
    rising: bool
    #: The number of independent cases on which the test errors were counted.
    cases: int
    #: What each bound allows the gap between test and training error to be, at each h that is known.
    gap_limits: tuple[GapLimits, ...]
    delta: float | str
    file: str | None = None
    columns: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    #: None for a curve that was measured elsewhere, as are `data`, `examples` and `folds`.
    model: str | None = None
    data: str | None = None
    examples: Examples | None = None
    group: str | None = None
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None
