"""Bounds on the error on the n test points of a random split. L = ln(G(m)/δ)."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.references import (
    BRUTE_FORCE,
    MPMATH,
    USUAL,
)
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import on_the_pool
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.exact.epsilon import absolute_epsilon
from vcexplore.core.exact.interval import most_test_errors
from vcexplore.core.exact.ties import Judge

_PAPER = "Bottou, Cortes, Vapnik 1994"
_EQUAL_HALVES = Condition("as many test as training points", lambda setting: setting.test_size == setting.train_size)


def _exact_limit(setting: Setting, two_sided: bool) -> float:
    judge = Judge(setting.capacity.share(setting.delta, setting.pool_size))
    most = most_test_errors(setting.train_size, setting.test_size, setting.train_errors, judge, two_sided=two_sided)
    return most / setting.test_size


@declare(
    "hypergeometric",
    name="Hypergeometric",
    target="test_error",
    holds_for=on_the_pool,
    formula="(Kinv(k, l, δ/G(m), m) − 1 − k)/n",
    origin=f"{bibliography.DERBEKO_2004.short}, after Vapnik 1982; the one-sided form of {_PAPER}, eq. 3 and 6",
    sources=[bibliography.DERBEKO_2004, bibliography.BOTTOU_1994],
    about="Inverts the exact law of a random split: the tightest published limit here on the test error of a class.",
    examples=[Reference({"train_size": 243, "test_size": 133, "train_errors": 19, "vc_dim": 3}, 42 / 133, BRUTE_FORCE)],
)
def hypergeometric(setting: Setting) -> float:
    return _exact_limit(setting, two_sided=False)


@declare(
    "hypergeometric-two-sided",
    name="Hypergeometric, two-sided",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    formula="the greatest j/n with |j/n − r| ≤ ε((k+j)/m, l, m, δ/G(m))",
    origin=f"{_PAPER}, eq. 3 and 6",
    sources=[bibliography.BOTTOU_1994],
    about="The top of the paper's exact interval, whose lower end holds at the same time.",
    examples=[
        Reference({"train_size": 200, "test_size": 181, "train_errors": 17, "vc_dim": 10}, 92 / 181, BRUTE_FORCE)
    ],
)
def hypergeometric_two_sided(setting: Setting) -> float:
    return _exact_limit(setting, two_sided=True)


@declare(
    "absolute",
    name="Absolute deviation",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    formula="r + √((L + ln 2)/(l−1))",
    origin=f"{_PAPER}, eq. 4",
    sources=[bibliography.BOTTOU_1994],
    about="One margin for every error rate, so it is loose when errors are rare.",
    conditions=(_EQUAL_HALVES, Condition("at least 2 training points", lambda setting: setting.train_size >= 2)),
    examples=[Reference(USUAL, 0.3042452145, MPMATH)],
)
def absolute(setting: Setting) -> float:
    return setting.rate + absolute_epsilon(setting.train_size, setting.capacity.share(setting.delta, setting.pool_size))


@declare(
    "relative",
    name="Relative deviation",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    formula="r + c + √(c² + 4cr), c = (L + ln 2)/l",
    origin=f"{_PAPER}, eq. 5",
    sources=[bibliography.BOTTOU_1994],
    about="Its margin shrinks with the error rate: the closed form to use when errors are rare.",
    conditions=(_EQUAL_HALVES,),
    examples=[Reference(USUAL, 0.245286569446, MPMATH)],
)
def relative(setting: Setting) -> float:
    cost = (setting.complexity(setting.pool_size) + math.log(2)) / setting.train_size
    return setting.rate + cost + math.sqrt(cost * cost + 4 * cost * setting.rate)


@declare(
    "serfling",
    name="Serfling",
    target="test_error",
    holds_for=on_the_pool,
    formula="r + √((m/n)·((n+1)/n)·L/(2l))",
    origin="Serfling 1974",
    sources=[bibliography.SERFLING_1974],
    about="Hoeffding's inequality for drawing without replacement, for a split of any proportions.",
    examples=[Reference(USUAL | {"test_size": 250}, 0.435386136496, MPMATH)],
)
def serfling(setting: Setting) -> float:
    spread = setting.pool_size * (setting.test_size + 1) / setting.test_size**2
    return setting.rate + math.sqrt(spread * setting.complexity(setting.pool_size) / (2 * setting.train_size))


@declare(
    "bardenet-maillard",
    name="Bardenet–Maillard",
    target="test_error",
    holds_for=on_the_pool,
    formula="r + (m/n)·√(ρL/(2l)), ρ = 1 − (l−1)/m if l ≤ m/2, else (1 − l/m)(1 + 1/l)",
    origin="Bardenet, Maillard 2015",
    sources=[bibliography.BARDENET_2015],
    about="Serfling's bound, a little tighter when most of the pool is used for training.",
    examples=[Reference(USUAL | {"test_size": 250}, 0.43480992964, MPMATH)],
)
def bardenet_maillard(setting: Setting) -> float:
    if setting.train_size <= setting.test_size:
        unseen = (setting.test_size + 1) / setting.pool_size
    else:
        unseen = setting.test_size / setting.pool_size * (1 + 1 / setting.train_size)
    pool_margin = math.sqrt(unseen * setting.complexity(setting.pool_size) / (2 * setting.train_size))
    return setting.rate + setting.pool_size / setting.test_size * pool_margin
