"""Answer `fit`: the effective VC dimension that saved runs show."""

from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.effective.counted import count_dimension
from vcexplore.core.effective.fitting import SATURATED_MEAN, calibrated_scale, fit_dimension
from vcexplore.features.capacity.fit.command import (
    CALIBRATE,
    FIT,
    KNOWN_VC_DIM,
    LEAST_SCALE,
    MOST_SCALE,
    RUNS_FILE,
    SCALE,
)
from vcexplore.features.capacity.fit.result import Evidence, FitResult, fit_fields
from vcexplore.intake.readers.deviations import read_deviations, read_runs
from vcexplore.intake.text import Rows, Text, text_of
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import ENCODING, SEED


@dataclass(frozen=True, kw_only=True)
class FitQuestion:
    """The checked arguments of `fit`."""

    text: Text
    scale: float
    seed: int
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "FitQuestion":
        if not given.has(RUNS_FILE):
            raise InputError("`file` is needed: a table with the columns l,deviation")
        return cls(
            scale=read_scale(given),
            seed=given.read(SEED),
            text=text_of(RUNS_FILE.name, given.read(RUNS_FILE), given.read_optional(ENCODING)),
            notes=tuple(given.notes),
        )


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
    """Return the effective VC dimension that label-switching runs show, with a 95% interval.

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
    return compute_fit(FitQuestion.read(Arguments(locals())), progress)


def compute_fit(question: FitQuestion, progress: Progress) -> FitResult:
    """Return the h that the runs in the question's text show, and its trials if it has any."""
    saved = read_runs(question.text)
    evidence = Evidence(
        saved.measurements,
        fit_dimension(saved.measurements, question.scale, question.seed, progress),
        count_dimension(saved.trials),
        saved.proved_vc_dim,
    )
    fields = fit_fields(evidence, evidence.reading, question.scale, question.seed, [*saved.notes, *question.notes])
    return FitResult(file=question.text.name, **fields)


def read_scale(given: Arguments) -> float:
    """Return the factor s of the vll curve: the one given, or one calibrated on a learner of known h, or 1."""
    given.refuse_together(SCALE, CALIBRATE)
    if given.has(CALIBRATE):
        scale = _calibrate_scale(given)
    elif given.has(KNOWN_VC_DIM):
        raise InputError("`known_vc_dim` needs `calibrate`: the runs of the learner with that dimension")
    else:
        scale = float(given.read_optional(SCALE) or 1)
    if scale != 1:
        given.notes.append(f"The scaling factor {scale:.4g} applies to the vll curve; the linear curve has none.")
    return scale


def _calibrate_scale(given: Arguments) -> float:
    """Return the s with which the vll curve at `known_vc_dim` best fits the runs in `calibrate`."""
    vc_dim = given.read(KNOWN_VC_DIM)
    runs, notes = read_deviations(text_of(CALIBRATE.name, given.read(CALIBRATE), given.read_optional(ENCODING)))
    scale = calibrated_scale(runs, vc_dim)
    if (runs.means >= SATURATED_MEAN).all() or not LEAST_SCALE <= scale <= MOST_SCALE:
        raise InputError("`calibrate` gives no scaling factor: its deviations are all near 1, or all near 0")
    given.notes += [*notes, "The vll interval leaves out the uncertainty of the calibration itself."]
    return scale
