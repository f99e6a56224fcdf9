"""How probable an observed gap between training and test error is, and what capacity would explain it."""

import math

from vcexplore.base.types import Side
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.core.exact.hypergeometric import Law, Tails, log_total
from vcexplore.core.exact.ties import Judge
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true_near


def observed_deviation(law: Law, train_errors: int, side: Side) -> int:
    """Return the observed gap D between test and training error on that side, times l·n."""
    signed = law.deviation(train_errors)
    return {"two": abs(signed), "upper": signed, "lower": -signed}[side]


def observed_tails(law: Law, train_errors: int, side: Side) -> Tails:
    """Return the tails that make up the event D ≥ observed D."""
    observed = observed_deviation(law, train_errors, side)
    if side == "two" and observed == 0:
        return (law.reaching(law.deviation(law.most)),)
    return tuple(arm.reaching(observed) for arm in law.arms(side))


def log_probability(tails: Tails) -> float:
    """ln Pr of the tails of one law, keeping its relative precision when the probability is near 1."""
    total = log_total(tails)
    if len(tails) == 1 or total < -0.5:
        return total
    (law, below), far = tails
    top = min(law.most, far.complement().last)
    between = top - max(below, law.least - 1)
    if between <= 0:
        return 0.0
    return math.log1p(-math.exp(law.log_pmf(top)) * law.terms_down(top)[:between].sum())


def least_vc_dim(tails: Tails, delta: Level, growth_bound: GrowthBound) -> int:
    """The smallest whole h for which G(m)·Pr{tails} exceeds δ. At h = m it always does."""
    pool_size = tails[0].law.pool_size

    def explains(vc_dim: int) -> bool:
        return Judge(Capacity(vc_dim, None, growth_bound).share(delta, pool_size)).exceeds(tails)

    return first_true_near(explains, 0, pool_size)
