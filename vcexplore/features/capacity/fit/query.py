"""The question `fit`."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.effective.counted import Count, count_dimension
from vcexplore.core.effective.curves import LINEAR_OFFSET
from vcexplore.core.effective.fitting import (
    LINEAR_MOST_MEAN,
    SATURATED_MEAN,
    CurveFit,
    Fit,
    Status,
    calibrated_scale,
    fit_dimension,
)
from vcexplore.core.effective.measurements import Measurements
from vcexplore.core.effective.verdict import Reading, choose_reading, reach_verdict
from vcexplore.features.capacity.fit.command import FIT, KNOWN_VC_DIM, LEAST_SCALE, MOST_SCALE, SCALE
from vcexplore.intake.readers.deviations import read_deviations, read_runs
from vcexplore.intake.text import Rows, text_of
from vcexplore.params.numbers import Number
from vcexplore.params.parameter import only_one
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.result import INTERNAL, Result


@dataclass(frozen=True, kw_only=True)
class SizeSummary:
    """The runs of one size in a `FitResult`."""

    #: l, the size of each half.
    train_size: int
    runs: int
    mean: float
    #: Of one run.
    sd: float | None
    standard_error: float | None
    #: Whether the linear curve was fitted on this size.
    used: bool


@dataclass(frozen=True, kw_only=True)
class FitResult(Result):
    """What `fit` returns."""

    file: str | None
    status: Status
    #: The estimate, which is measured and not proved. None if the runs support none.
    vc_dim: float | None
    #: Which of `fits` the estimate is: the count for an exact learner, and otherwise the linear curve.
    reading: Reading
    #: The least VC dimension with which any learner could do what was measured.
    least_vc_dim: int
    #: A proved upper limit on the learner's VC dimension, where one is known. No estimate is above it.
    proved_vc_dim: int | None
    #: The curves linear, vll and envelope, and the counted h unless only deviations were given.
    fits: dict[str, CurveFit]
    #: Whether the learner, trained on its own answers, gives them back. None if that was not tested.
    exact: bool | None
    #: The number of random labels that the learner fits half of the time, if it was counted.
    memorises: int | None
    #: The learner overfits like least squares with this many parameters, which can be more than its VC dimension.
    overfits_like: float | None
    #: The three curves as they pass through the means, whatever is proved.
    curves: dict[str, CurveFit] = field(metadata=INTERNAL, repr=False)
    #: The slope of ln(h from each size alone) on ln l; None with fewer than two usable sizes.
    drift: float | None
    #: Its standard error; None also where the data show no spread.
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


@FIT.documents
def fit(
    file: Rows | None = None,
    *,
    scale: Number | None = None,
    calibrate: Rows | None = None,
    known_vc_dim: Number | None = None,
    seed: Number = SEED.default,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> FitResult:
    """The effective VC dimension that label-switching runs show, with a 95% interval.

    `file` has the columns l,deviation: a row per run, or a mean per size with optional runs and sd. l is the
    size of each half. The factor s of the vll curve is `scale`, or is calibrated on the runs `calibrate` of a
    learner whose dimension is `known_vc_dim`, or is 1. A file that `measure` wrote also gives the counted h.

    Returns
    -------
    FitResult
        `vc_dim` is the estimate, `fits` has its interval, and `status` says whether to trust it. Unless that is
        "ok", the answer is "at least `least_vc_dim`".

    References
    ----------
    Vapnik, Levin, Le Cun (1994), Measuring the VC-Dimension of a Learning Machine.

    Examples
    --------
    >>> result = fit([(50, 0.27), (100, 0.19), (200, 0.13)])
    >>> result.status, round(result.vc_dim)
    ('ok', 11)
    """
    if file is None:
        raise InputError("`file` is needed: a table with the columns l,deviation")
    notes: list[str] = []
    factor = scale_of(scale, calibrate, known_vc_dim, encoding, notes)
    checked_seed = SEED.check(seed)
    text = text_of("file", file, encoding)
    saved = read_runs(text)
    curves, count = fit_dimension(saved.measurements, factor, checked_seed, progress), count_dimension(saved.trials)
    evidence = Evidence(saved.measurements, curves, count, saved.proved_vc_dim)
    fields = fit_fields(evidence, choose_reading(curves, count), factor, checked_seed, saved.notes + notes)
    return FitResult(file=text.name, **fields)


def scale_of(
    scale: object, calibrate: Rows | None, known_vc_dim: object, encoding: str | None, notes: list[str]
) -> float:
    only_one(scale=scale, calibrate=calibrate)
    if calibrate is None:
        if known_vc_dim is not None:
            raise InputError("`known_vc_dim` needs `calibrate`: the runs of the learner with that dimension")
        factor = 1.0 if scale is None else SCALE.check(scale)
    else:
        dimension = KNOWN_VC_DIM.check(known_vc_dim)
        data, reading_notes = read_deviations(text_of("calibrate", calibrate, encoding))
        factor = calibrated_scale(data, dimension)
        if (data.means >= SATURATED_MEAN).all() or not LEAST_SCALE <= factor <= MOST_SCALE:
            raise InputError("`calibrate` gives no scaling factor: its deviations are all near 1, or all near 0")
        notes += [*reading_notes, "The vll interval leaves out the uncertainty of the calibration itself."]
    if factor != 1:
        notes.append(f"The scaling factor {factor:.4g} applies to the vll curve; the linear curve has none.")
    return float(factor)


def fit_fields(evidence: Evidence, reading: Reading, scale: float, seed: int, notes: list[str]) -> dict[str, Any]:
    """Return every field of `FitResult` but the file."""
    data, curves, count, proved_vc_dim = evidence
    verdict = reach_verdict(curves, count, reading, proved_vc_dim)
    estimate = verdict.fits[reading].vc_dim
    if reading == "linear" and estimate is not None:
        notes = notes + _note_weaknesses(data, curves)
    columns = (data.sizes, data.runs, data.means, data.sds, data.standard_errors(), curves.used)
    sizes = tuple(
        SizeSummary(train_size=size, runs=runs, mean=mean, sd=_known(sd), standard_error=_known(error), used=kept)
        for size, runs, mean, sd, error, kept in zip(*(column.tolist() for column in columns), strict=True)
    )
    return {
        "status": verdict.status,
        "vc_dim": estimate,
        "reading": reading,
        "least_vc_dim": verdict.least_vc_dim,
        "proved_vc_dim": proved_vc_dim,
        "fits": verdict.fits,
        "exact": count.exact,
        "memorises": count.memorises,
        "overfits_like": curves.fits["linear"].vc_dim,
        "curves": curves.fits,
        "drift": curves.drift,
        "drift_error": curves.drift_error,
        "scale": scale,
        "seed": seed,
        "sizes": sizes,
        "notes": tuple(notes),
    }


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


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
