"""Answer `deviation`: how large the largest gap of a learner is on real data, and what the bounds allow."""

from typing import Any

from vcexplore.base.types import Missing, Progress, Side, no_progress
from vcexplore.core.bounds.rungs import Ladder, build_ladder
from vcexplore.core.capacity.growth import Capacity
from vcexplore.features.exact.deviation.command import DEVIATION
from vcexplore.features.exact.deviation.question import DeviationQuestion, Terms
from vcexplore.features.exact.deviation.result import DeviationResult, RungGap, Trainings
from vcexplore.learning.experiments.splitting import train_on_splits
from vcexplore.learning.learners.built_in import Params
from vcexplore.params.numbers import Number, echo
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import DELTA, SEED, SIDE
from vcexplore.shared.parameters.data import MISSING

# With fewer splits than this beyond a measured rung, it moves much from one seed to the next.
_STEADY_TAIL = 10


@DEVIATION.documents
def deviation(
    *,
    model: Any = None,
    param: Params = None,
    data: Any = None,
    label: Any = None,
    drop: Any = None,
    keep: Any = None,
    missing: Missing = MISSING.default,
    sheet: str | int | None = None,
    encoding: str | None = None,
    splits: Number | None = None,
    train_size: Number | None = None,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    side: Side = SIDE.default,
    vc_dim: Number | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    seed: Number = SEED.default,
    progress: Progress = no_progress,
) -> DeviationResult:
    """The largest gap between training and test error over all that a learner reaches, beside the bounds on it.

    The data are split at random many times, and the learner is trained on each training part. Every classifier
    that comes out is then scored on every split. Six rungs lead from the gap of one fixed classifier, through the
    largest gap (eq. 1 and 2) and its limits by counting (eq. 6) and by h (eq. 8), to the textbook's bound.

    This needs every label of the data, so it explains a bound and certifies nothing.

    Returns
    -------
    DeviationResult
        `gaps` has each rung by its id, `card` counts the error vectors, and `error_vectors()` returns them.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, eq. 1, 2, 6 and 8.

    Examples
    --------
    >>> result = deviation(model="threshold", data=([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]))
    >>> result.splits, result.exhaustive, list(result.gaps)
    (20, True, ['fixed', 'learner', 'uniform', 'counted', 'capacity', 'textbook'])
    """
    return compute_deviation(DeviationQuestion.read(Arguments(locals())), progress)


def compute_deviation(question: DeviationQuestion, progress: Progress) -> DeviationResult:
    """Train on every split, and return the rungs."""
    learner, dataset, notes = question.learner, question.dataset, list(question.notes)
    reached = train_on_splits(
        learner,
        dataset,
        train_size=question.train_size,
        splits=question.splits,
        seed=question.seed,
        notes=notes,
        workers=question.workers,
        progress=progress,
    )
    trainings = Trainings(
        model=learner.name,
        data=dataset.name,
        examples=dataset.examples,
        seed=question.seed,
        reached=reached,
        proved_vc_dim=question.proved_vc_dim,
        notes=tuple(notes),
    )
    return measure_rungs(trainings, question.terms, progress)


def measure_rungs(
    trainings: Trainings, terms: Terms, progress: Progress, earlier: Ladder | None = None
) -> DeviationResult:
    """Return the rungs of trainings that are done. An `earlier` ladder of the same trainings saves time."""
    reached, notes = trainings.reached, list(trainings.notes)
    terms.require_enough_splits(reached.pool_size, reached.train_size, reached.splits)
    if not reached.exhaustive and terms.delta * reached.splits < _STEADY_TAIL:
        notes.append(
            f"The measured gaps rest on the worst {int(terms.delta * reached.splits) + 1} splits, so they are rough. "
            "More splits would steady them."
        )
    vc_dim = trainings.proved_vc_dim if terms.vc_dim is None else terms.vc_dim
    capacity = None if vc_dim is None else Capacity(vc_dim)
    ladder = build_ladder(reached, terms.delta, terms.side, capacity, progress, earlier)
    if ladder.refutes_capacity:
        notes.append(
            f"The learner reached {reached.card:,} error vectors, more than h = {vc_dim:g} allows. "
            "So that h is too small, and the bounds that rest on it are left out."
        )
        vc_dim, ladder = None, ladder.without_capacity()
    return DeviationResult(
        model=trainings.model,
        data=trainings.data,
        examples=trainings.examples,
        train_size=reached.train_size,
        test_size=reached.pool_size - reached.train_size,
        pool_size=reached.pool_size,
        splits=reached.splits,
        exhaustive=reached.exhaustive,
        delta=echo(terms.delta),
        side=terms.side,
        seed=trainings.seed,
        vc_dim=vc_dim,
        vc_dim_source=None if vc_dim is None else "proved" if terms.vc_dim is None else "given",
        card=reached.card,
        unseen_share=reached.unseen_share,
        failure_share=ladder.failure_share,
        rungs=tuple(
            RungGap(id=rung, gap=gap, lower_estimate=reached.misses_many and rung in ("uniform", "counted"))
            for rung, gap in ladder.gaps.items()
        ),
        ladder=ladder,
        trainings=trainings,
        notes=tuple(notes),
    )
