"""Answer `gap`: how probable an observed gap is, and the least capacity that explains it."""

from dataclasses import dataclass

from vcexplore.base.types import Side
from vcexplore.core.bounds.scopes import learners_within
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.core.exact.gap import least_vc_dim, log_probability, observed_tails
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.exact.ties import Judge
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.gap.command import GAP, TEST_ERRORS
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.problem import CapacityResult, echo_capacity, read_capacity, read_errors
from vcexplore.shared.inputs.split import Split, read_split
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, SIDE, TRAIN_ERRORS
from vcexplore.shared.result import Source, log10


@dataclass(frozen=True, kw_only=True)
class GapQuestion:
    """The checked arguments of `gap`."""

    split: Split
    train_errors: int
    test_errors: int
    delta: Exact
    side: Side
    capacity: Capacity
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "GapQuestion":
        split = read_split(given)
        return cls(
            split=split,
            train_errors=read_errors(given, TRAIN_ERRORS, split.train_size),
            test_errors=read_errors(given, TEST_ERRORS, split.test_size),
            delta=given.read(DELTA),
            side=given.read(SIDE),
            capacity=read_capacity(given),
            notes=tuple(given.notes),
        )


@dataclass(frozen=True, kw_only=True)
class GapResult(CapacityResult):
    """What `gap` returns."""

    train_size: int
    test_size: int
    pool_size: int
    train_errors: int
    test_errors: int
    side: Side
    #: Test error minus training error.
    gap: float
    #: The logarithm of Pr{D ≥ observed}, times G(m) and capped at 1 where a capacity was given.
    log10_probability: float
    #: The logarithm of Pr{D ≥ observed} for one classifier that was fixed before the split.
    log10_probability_fixed: float
    #: Whether the probability in `log10_probability` is at most δ.
    significant: bool
    #: The smallest whole h for which G(m)·Pr{D ≥ observed} exceeds δ.
    least_vc_dim: int
    #: For which classifiers this holds. It completes "This holds for …".
    holds_for: str
    source: Source = "computed"


@GAP.documents
def gap(
    *,
    train_size: Number | None = None,
    test_size: Number | None = None,
    pool_size: Number | None = None,
    train_errors: Number | None = None,
    test_errors: Number | None = None,
    delta: Number = DELTA.default,
    confidence: Number | None = None,
    side: Side = SIDE.default,
    vc_dim: Number | None = None,
    family: str | None = None,
    inputs: Number | None = None,
    degree: Number | None = None,
    leaves: Number | None = None,
    tried: Number | None = None,
    card: Number | None = None,
    growth_bound: GrowthBound = GROWTH_BOUND.default,
    estimated: bool = False,
) -> GapResult:
    """How probable a random split makes a gap this large, and the least capacity that would explain it.

    A learner below `least_vc_dim` shows such a gap with probability at most δ. So either it has at least
    that capacity, or the split was not random.

    Returns
    -------
    GapResult
        `log10_probability` gives the chance of so large a gap, and `least_vc_dim` the capacity that would explain it.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, eq. 3 and 7.

    Examples
    --------
    >>> result = gap(train_size=1000, train_errors=50, test_errors=90)
    >>> round(result.log10_probability, 6), result.least_vc_dim
    (-3.230873, 1)
    """
    return compute_gap(GapQuestion.read(Arguments(locals())))


def compute_gap(question: GapQuestion) -> GapResult:
    """Return the probability of the observed gap, and the least VC dimension that explains it."""
    train_size, test_size, pool_size = question.split
    capacity, delta = question.capacity, Level.of(question.delta)
    law = Law(pool_size, train_size, question.train_errors + question.test_errors)
    tails = observed_tails(law, question.train_errors, question.side)
    log_fixed = log_probability(tails)
    return GapResult(
        **echo_capacity(question.delta, capacity),
        train_size=train_size,
        test_size=test_size,
        pool_size=pool_size,
        train_errors=question.train_errors,
        test_errors=question.test_errors,
        side=question.side,
        gap=law.deviation(question.train_errors) / (train_size * test_size),
        log10_probability=log10(min(0.0, log_fixed + capacity.log_count(pool_size))),
        log10_probability_fixed=log10(log_fixed),
        significant=not Judge(capacity.share(delta, pool_size)).exceeds(tails),
        least_vc_dim=least_vc_dim(tails, delta, capacity.growth_bound),
        holds_for=learners_within(capacity),
        notes=question.notes,
    )
