"""The question `gap`."""

from dataclasses import dataclass

from vcexplore.base.types import Side
from vcexplore.core.bounds.scopes import learners_within
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.exact.gap import least_vc_dim, log_probability, observed_tails
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.exact.ties import Judge
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.gap.command import GAP
from vcexplore.params.numbers import Number
from vcexplore.shared.inputs.problem import CapacityResult, capacity_echo, capacity_of, errors_of, split_of
from vcexplore.shared.parameters.common import DELTA, GROWTH_BOUND, SIDE
from vcexplore.shared.result import Source, log10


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
    #: Of Pr{D ≥ observed}, times G(m) and capped at 1 where a capacity was given.
    log10_probability: float
    #: The same for one classifier fixed before the split.
    log10_probability_fixed: float
    #: Whether the probability is at most δ.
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
    notes: list[str] = []
    split = split_of(train_size, test_size, pool_size)
    in_training = errors_of("train_errors", train_errors, split.train_size, notes)
    in_test = errors_of("test_errors", test_errors, split.test_size, notes)
    risk = DELTA.check(delta)
    checked_side = SIDE.check(side)
    capacity = capacity_of(
        notes,
        vc_dim=vc_dim,
        family=family,
        inputs=inputs,
        degree=degree,
        leaves=leaves,
        tried=tried,
        card=card,
        growth_bound=growth_bound,
        estimated=estimated,
    )

    law = Law(split.pool_size, split.train_size, in_training + in_test)
    tails = observed_tails(law, in_training, checked_side)
    log_fixed = log_probability(tails)
    return GapResult(
        **split._asdict(),
        **capacity_echo(risk, capacity),
        train_errors=in_training,
        test_errors=in_test,
        side=checked_side,
        gap=law.deviation(in_training) / (split.train_size * split.test_size),
        log10_probability=log10(min(0.0, log_fixed + capacity.log_count(split.pool_size))),
        log10_probability_fixed=log10(log_fixed),
        significant=not Judge(capacity.share(Level.of(risk), split.pool_size)).exceeds(tails),
        least_vc_dim=least_vc_dim(tails, Level.of(risk), capacity.growth_bound),
        holds_for=learners_within(capacity),
        notes=tuple(notes),
    )
