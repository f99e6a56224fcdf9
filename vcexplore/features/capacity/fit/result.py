"""What `fit` returns, and how it is put together from the two readings of h."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from vcexplore.core.effective.counted import Batch, Count, Tally
from vcexplore.core.effective.curves import LINEAR_OFFSET
from vcexplore.core.effective.fitting import LINEAR_MOST_MEAN, CurveFit, Fit, Status
from vcexplore.core.effective.measurements import Measurements
from vcexplore.core.effective.verdict import Reading, choose_reading, reach_verdict
from vcexplore.shared.result import INTERNAL, Result


@dataclass(frozen=True, kw_only=True)
class SizeSummary:
    """The runs of one size in a `FitResult`."""

    #: l, the size of each half.
    train_size: int
    runs: int
    mean: float
    #: The standard deviation of one run.
    sd: float | None
    standard_error: float | None
    #: Whether the linear curve was fitted on this size.
    used: bool


@dataclass(frozen=True, kw_only=True)
class FitResult(Result):
    """What `fit` returns."""

    #: The file of runs that was read or written, if any.
    file: str | None
    status: Status
    #: The estimate of h, which is measured and not proved. None if the runs support none.
    vc_dim: float | None
    #: Which of `fits` the estimate is: the count for an exact learner, and otherwise the linear curve.
    reading: Reading
    #: The least VC dimension with which any learner could do what was measured.
    least_vc_dim: int
    #: A proved upper limit on the learner's VC dimension, where one is known. No estimate is above it.
    proved_vc_dim: int | None
    #: Each reading of h with its 95% interval: linear, vll, envelope and, if trials were made, counted.
    fits: dict[str, CurveFit]
    #: Whether the learner, trained on its own answers, gives them back. None if that was not tested.
    exact: bool | None
    #: The number of random labels that the learner fits half of the time, if it was counted.
    memorises: int | None
    #: The learner overfits like least squares with this many parameters, which can be more than its VC dimension.
    overfits_like: float | None
    #: The three curves as they pass through the means, whatever is proved.
    curves: dict[str, CurveFit] = field(metadata=INTERNAL, repr=False)
    #: The trials behind the counted h, summed by stage and number of points.
    trials: tuple[tuple[Batch, Tally], ...] = field(metadata=INTERNAL, repr=False)
    #: The slope of ln(h from each size alone) on ln l; None with fewer than two usable sizes.
    drift: float | None
    #: The standard error of `drift`. None also where the data show no spread.
    drift_error: float | None
    #: The factor s of the vll curve.
    scale: float
    seed: int
    sizes: tuple[SizeSummary, ...]


class Evidence(NamedTuple):
    """All that is known of one learner's h."""

    measurements: Measurements
    curves: Fit
    counted: Count
    proved_vc_dim: int | None

    @property
    def reading(self) -> Reading:
        """The reading that suits this learner as its estimate."""
        return choose_reading(self.curves, self.counted)


class FitFields(TypedDict):
    """The fields of `FitResult` but its file, typed so that mypy checks them where they are passed on with `**`."""

    status: Status
    vc_dim: float | None
    reading: Reading
    least_vc_dim: int
    proved_vc_dim: int | None
    fits: dict[str, CurveFit]
    exact: bool | None
    memorises: int | None
    overfits_like: float | None
    curves: dict[str, CurveFit]
    trials: tuple[tuple[Batch, Tally], ...]
    drift: float | None
    drift_error: float | None
    scale: float
    seed: int
    sizes: tuple[SizeSummary, ...]
    notes: tuple[str, ...]


def fit_fields(evidence: Evidence, reading: Reading, scale: float, seed: int, notes: Sequence[str]) -> FitFields:
    """Return the fields of a result whose estimate is that reading of the evidence."""
    data, curves, count, proved_vc_dim = evidence
    verdict = reach_verdict(curves, count, reading, proved_vc_dim)
    estimate = verdict.fits[reading].vc_dim
    weaknesses = _note_weaknesses(data, curves) if reading == "linear" and estimate is not None else []
    return FitFields(
        status=verdict.status,
        vc_dim=estimate,
        reading=reading,
        least_vc_dim=verdict.least_vc_dim,
        proved_vc_dim=proved_vc_dim,
        fits=verdict.fits,
        exact=count.exact,
        memorises=count.memorises,
        overfits_like=curves.fits["linear"].vc_dim,
        curves=curves.fits,
        trials=count.trials,
        drift=curves.drift,
        drift_error=curves.drift_error,
        scale=scale,
        seed=seed,
        sizes=_summarise_sizes(data, curves),
        notes=(*notes, *weaknesses),
    )


def _summarise_sizes(data: Measurements, curves: Fit) -> tuple[SizeSummary, ...]:
    columns = (data.sizes, data.runs, data.means, data.sds, data.standard_errors(), curves.used)
    return tuple(
        SizeSummary(
            train_size=size, runs=runs, mean=mean, sd=_none_if_nan(sd), standard_error=_none_if_nan(error), used=used
        )
        for size, runs, mean, sd, error, used in zip(*(column.tolist() for column in columns), strict=True)
    )


def _note_weaknesses(data: Measurements, curves: Fit) -> list[str]:
    """Return notes on whatever makes the linear curve's estimate less sure."""
    linear, used, notes = curves.fits["linear"], curves.used, []
    if linear.low is None:
        notes.append(
            "There is no interval, because nothing shows how much runs vary. Repeat the runs of a size, or give "
            "the columns runs and sd."
        )
    elif data.runs[used].sum() - used.sum() < 20:
        notes.append("With so few repeated runs, the interval itself is rough.")
    if curves.fits["vll"].vc_dim is None:
        notes.append("The vll curve is left out, because no learner with so small an h could reach these means.")
    if curves.drift is None:
        notes.append("Fewer than two sizes are usable, so nothing checks that one h fits every size.")
    if (data.means[used] > LINEAR_MOST_MEAN).all():
        notes.append(
            "Every mean that was fitted is above 0.5, where the curves are least reliable; measure larger sizes."
        )
    if linear.vc_dim is not None and linear.vc_dim < LINEAR_OFFSET + 0.01:
        notes.append(
            "The mean deviations are at or below 0, so they show no capacity. The h given is the curve's lowest."
        )
    return notes


def _none_if_nan(value: float) -> float | None:
    return None if math.isnan(value) else value
