"""Bounds on the error on the n test points of a random split. L = ln(G(m)/δ)."""

import math

from vcexplore.core.bounds.base import Condition, Family, Setting
from vcexplore.core.epsilon import absolute_epsilon
from vcexplore.core.interval import most_test_errors
from vcexplore.core.ties import Judge

FAMILY = Family("test_error")

_PAPER = "Bottou, Cortes, Vapnik 1994"
_EQUAL_HALVES = Condition("as many test as training points", lambda at: at.test_size == at.train_size)


def _exact_limit(at: Setting, two_sided: bool) -> float:
    judge = Judge(at.capacity.share(at.delta, at.pool_size))
    most = most_test_errors(at.train_size, at.test_size, at.train_errors, judge, two_sided=two_sided)
    return most / at.test_size


@FAMILY.declare(
    "hypergeometric",
    sides=1,
    formula="(Kinv(k, l, δ/G(m), m) − 1 − k)/n",
    origin=f"{_PAPER}, eq. 3 and 6, one-sided",
    about="Inverts the exact law of a random split, so no other bound on the test error is lower.",
)
def hypergeometric(at: Setting) -> float:
    return _exact_limit(at, two_sided=False)


@FAMILY.declare(
    "hypergeometric-two-sided",
    sides=2,
    formula="the greatest j/n with |j/n − r| ≤ ε((k+j)/m, l, m, δ/G(m))",
    origin=f"{_PAPER}, eq. 3 and 6",
    about="The top of the paper's exact interval, whose lower end holds at the same time.",
)
def hypergeometric_two_sided(at: Setting) -> float:
    return _exact_limit(at, two_sided=True)


@FAMILY.declare(
    "absolute",
    sides=2,
    formula="r + √((L + ln 2)/(l−1))",
    origin=f"{_PAPER}, eq. 4",
    about="One margin for every error rate, so it is loose when errors are rare.",
    conditions=(_EQUAL_HALVES, Condition("at least 2 training points", lambda at: at.train_size >= 2)),
)
def absolute(at: Setting) -> float:
    return at.rate + absolute_epsilon(at.train_size, at.capacity.share(at.delta, at.pool_size))


@FAMILY.declare(
    "relative",
    sides=2,
    formula="r + c + √(c² + 4cr), c = (L + ln 2)/l",
    origin=f"{_PAPER}, eq. 5",
    about="Its margin shrinks with the error rate: the closed form to use when errors are rare.",
    conditions=(_EQUAL_HALVES,),
)
def relative(at: Setting) -> float:
    cost = (at.complexity(at.pool_size) + math.log(2)) / at.train_size
    return at.rate + cost + math.sqrt(cost * cost + 4 * cost * at.rate)


@FAMILY.declare(
    "serfling",
    sides=1,
    formula="r + √((m/n)·((n+1)/n)·L/(2l))",
    origin="Serfling 1974",
    about="Hoeffding's inequality for drawing without replacement, for a split of any proportions.",
)
def serfling(at: Setting) -> float:
    spread = at.pool_size * (at.test_size + 1) / at.test_size**2
    return at.rate + math.sqrt(spread * at.complexity(at.pool_size) / (2 * at.train_size))


@FAMILY.declare(
    "bardenet-maillard",
    sides=1,
    formula="r + (m/n)·√(ρL/(2l)), ρ = 1 − (l−1)/m if l ≤ m/2, else (1 − l/m)(1 + 1/l)",
    origin="Bardenet, Maillard 2015",
    about="Serfling's bound, a little tighter when most of the pool is used for training.",
)
def bardenet_maillard(at: Setting) -> float:
    if at.train_size <= at.test_size:
        unseen = (at.test_size + 1) / at.pool_size
    else:
        unseen = at.test_size / at.pool_size * (1 + 1 / at.train_size)
    pool_margin = math.sqrt(unseen * at.complexity(at.pool_size) / (2 * at.train_size))
    return at.rate + at.pool_size / at.test_size * pool_margin
