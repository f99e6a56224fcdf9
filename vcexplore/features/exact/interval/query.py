"""Answer `interval`: the range of test errors that the training errors allow."""

from dataclasses import dataclass

from vcexplore.base.types import Side
from vcexplore.core.bounds.scopes import learners_within
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.core.exact.interval import error_interval
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.interval.command import INTERVAL
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Number
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.inputs.problem import CapacityResult, echo_capacity, read_capacity, read_errors
from vcexplore.shared.inputs.split import Split, read_split
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, SIDE, TRAIN_ERRORS
from vcexplore.shared.result import INEXACT_NOTE, Source, log10


@dataclass(frozen=True, kw_only=True)
class IntervalQuestion:
    """The checked arguments of `interval`."""

    split: Split
    train_errors: int
    delta: Exact
    side: Side
    capacity: Capacity
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "IntervalQuestion":
        split = read_split(given)
        return cls(
            split=split,
            train_errors=read_errors(given, TRAIN_ERRORS, split.train_size),
            delta=given.read(DELTA),
            side=given.read(SIDE),
            capacity=read_capacity(given),
            notes=tuple(given.notes),
        )


@dataclass(frozen=True, kw_only=True)
class IntervalResult(CapacityResult):
    """What `interval` returns."""

    train_size: int
    test_size: int
    pool_size: int
    train_errors: int
    side: Side
    #: The fewest and the most test errors to expect, both included.
    test_errors: tuple[int, int]
    test_error_rate: tuple[float, float]
    #: The logarithm of η = δ/G(m), the share of δ that each error vector gets.
    log10_eta: float
    #: False if a tie was too costly to settle, and the wider interval was taken.
    exact: bool
    #: For which classifiers this holds. It completes "This holds for …".
    holds_for: str
    source: Source = "computed"


@INTERVAL.documents
def interval(
    *,
    train_size: Number | None = None,
    test_size: Number | None = None,
    pool_size: Number | None = None,
    train_errors: Number | None = None,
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
) -> IntervalResult:
    """The test errors that k training errors allow, with probability at least 1−δ over the random split.

    A count j is kept if the observed deviation is at most ε((k+j)/m, l, m, δ/G(m)): eq. 6 and 8 of Bottou,
    Cortes and Vapnik (1994), inverted. G comes from `vc_dim`, `family`, `tried` or `card`. With none, the
    interval holds only for a classifier that was fixed before the split.

    Returns
    -------
    IntervalResult
        `test_errors` and `test_error_rate` are (low, high), and `holds_for` says for which classifiers.

    References
    ----------
    Bottou, Cortes, Vapnik (1994), On the Effective VC Dimension, eq. 6 and 8.

    Examples
    --------
    >>> interval(train_size=1000, train_errors=50).test_errors
    (32, 71)
    """
    return compute_interval(IntervalQuestion.read(Arguments(locals())))


def compute_interval(question: IntervalQuestion) -> IntervalResult:
    """Return the least and the greatest number of test errors that the question allows."""
    train_size, test_size, pool_size = question.split
    level = question.capacity.share(Level.of(question.delta), pool_size)
    low, high, exact = error_interval(train_size, test_size, question.train_errors, level, question.side)
    return IntervalResult(
        **echo_capacity(question.delta, question.capacity),
        train_size=train_size,
        test_size=test_size,
        pool_size=pool_size,
        train_errors=question.train_errors,
        side=question.side,
        test_errors=(low, high),
        test_error_rate=(low / test_size, high / test_size),
        log10_eta=log10(level.log),
        exact=exact,
        holds_for=learners_within(question.capacity),
        notes=(*question.notes, *([] if exact else [INEXACT_NOTE])),
    )
