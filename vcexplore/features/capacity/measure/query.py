"""Answer `measure`: the effective VC dimension of a learner, or of each setting in a sweep."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, overload

from vcexplore.base.paths import PathLike
from vcexplore.base.types import Missing, Progress, no_progress
from vcexplore.features.capacity.measure.command import MEASURE, SWEEP
from vcexplore.features.capacity.measure.plan import Callbacks, ignore_run
from vcexplore.features.capacity.measure.single import MeasureQuestion, MeasureResult, measure_learner
from vcexplore.features.capacity.measure.sweep.values import Sweep
from vcexplore.intake.text import Rows
from vcexplore.learning.learners.built_in import Params
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.parameters.data import MISSING

if TYPE_CHECKING:
    from vcexplore.features.capacity.measure.sweep.query import MeasureSweep


@overload
def measure(
    *,
    model: Any = ...,
    param: Params = ...,
    inputs: Number | None = ...,
    data: Any = ...,
    label: Any = ...,
    drop: Any = ...,
    keep: Any = ...,
    missing: Missing = ...,
    sheet: str | int | None = ...,
    sizes: str | Sequence[Number] | None = ...,
    runs: Number | None = ...,
    max_size: Number | None = ...,
    out: PathLike | None = ...,
    same_learner: bool = ...,
    jobs: Number | None = ...,
    scheduler: str | None = ...,
    scale: Number | None = ...,
    calibrate: Rows | None = ...,
    known_vc_dim: Number | None = ...,
    seed: Number = ...,
    progress: Progress = ...,
    on_run: Callable[[int, float], None] = ...,
    sweep: None = ...,
    encoding: str | None = ...,
) -> MeasureResult: ...


@overload
def measure(*, sweep: Sweep, **others: Any) -> "MeasureSweep": ...


@MEASURE.documents  # type: ignore[misc]  # `others` stands for the arguments above
def measure(
    *,
    model: Any = None,
    param: Params = None,
    inputs: Number | None = None,
    data: Any = None,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    sizes: str | Sequence[Number] | None = None,
    runs: Number | None = None,
    max_size: Number | None = None,
    out: PathLike | None = None,
    same_learner: bool = False,
    jobs: Number | None = None,
    scheduler: str | None = None,
    scale: Number | None = None,
    calibrate: Rows | None = None,
    known_vc_dim: Number | None = None,
    seed: Number = SEED.default,
    progress: Progress = no_progress,
    on_run: Callable[[int, float], None] = ignore_run,
    sweep: Sweep | None = None,
    encoding: str | None = None,
) -> "MeasureResult | MeasureSweep":
    """Run the label-switching experiment of Bottou, Cortes and Vapnik (1994) on a learner, and fit its h.

    It also counts the random labelings that the learner can fit. For an exact learner that count is the estimate.

    `model` is a built-in learner's name, an estimator's dotted name, or an estimator. The examples are
    `inputs` Gaussian inputs, or `data`: a file, "sklearn:digits", a pair (X, y), or X with y as `label`.
    Runs are appended to `out` as they finish, and the same call resumes from it. `on_run` gets each
    (l, deviation). One seed gives one answer, whatever the workers.

    With `sweep`, such as "alpha=1,100" or ("alpha", [1, 100]), the model is measured at each value on the same
    draws, and cross-validated on the labels of `data`.

    Returns
    -------
    MeasureResult
        It has all that `fit` returns, and also describes the learner and its examples.
    MeasureSweep
        With `sweep`. Its own `sweep` has h and the two errors at each value.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, section 4.
    Vapnik, Levin, Le Cun (1994), Measuring the VC-Dimension of a Learning Machine.

    Examples
    --------
    >>> result = measure(model="least-squares", inputs=10)
    >>> result.status, result.fits["linear"].low < 11 <= result.fits["linear"].high
    ('ok', True)
    >>> result = measure(model="interval")
    >>> result.exact, round(result.vc_dim)
    (True, 2)
    """
    return compute_measure(Arguments(locals()), Callbacks(progress, on_run))


def compute_measure(given: Arguments, callbacks: Callbacks) -> "MeasureResult | MeasureSweep":
    """Read the question about one learner, or with `sweep` about several of its settings, and answer it."""
    if not given.has(SWEEP):
        return measure_learner(MeasureQuestion.read(given), callbacks)
    # It loads scikit-learn, which the built-in learners can otherwise do without.
    from vcexplore.features.capacity.measure.sweep.query import SweepQuestion, run_sweep

    return run_sweep(SweepQuestion.read(given), callbacks)
