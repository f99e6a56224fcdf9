"""Bounds on the error on the n test points of a random split."""

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.formula.expression import Either, Term
from vcexplore.core.bounds.formula.inversions import (
    least_pool_errors,
    solution,
)
from vcexplore.core.bounds.formula.symbols import (
    delta,
    growth,
    ln,
    pool_size,
    rate,
    sqrt,
    test_size,
    train_errors,
    train_size,
)
from vcexplore.core.bounds.references import (
    BRUTE_FORCE,
    MPMATH,
    USUAL,
)
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import on_the_pool
from vcexplore.core.exact.interval import most_test_errors
from vcexplore.core.exact.ties import Judge

_PAPER = "Bottou, Cortes, Vapnik 1994"
_EQUAL_HALVES = Condition("as many test as training points", lambda setting: setting.test_size == setting.train_size)

#: What a term that `least_pool_errors` defines is about.
POOL_ERRORS = "the fewest errors on the pool that k rules out"

_labelings = growth(pool_size)
_share = Term("η", "each labeling's share of δ", delta / _labelings)
pool_cost = Term("L", "the cost of the class", ln(_labelings / delta))

hypergeometric = (
    Term("p", POOL_ERRORS, least_pool_errors(train_errors, train_size, _share, pool_size)) - 1 - train_errors
) / test_size
register(
    hypergeometric,
    "hypergeometric",
    name="Hypergeometric",
    target="test_error",
    holds_for=on_the_pool,
    origin=f"{bibliography.DERBEKO_2004.short}, after Vapnik 1982; the one-sided form of {_PAPER}, eq. 3 and 6",
    sources=[bibliography.DERBEKO_2004, bibliography.BOTTOU_1994],
    about="Inverts the exact law of a random split: the tightest published limit here on the test error of a class.",
    examples=[Reference({"train_size": 243, "test_size": 133, "train_errors": 19, "vc_dim": 3}, 42 / 133, BRUTE_FORCE)],
)


_two_sided_errors = solution(
    "the greatest j with |j/#1 − #2/#0| ≤ ε((#2 + j)/#3, #0, #3, #4)",
    r"\max\left\{j : \left|\frac{j}{#1} - \frac{#2}{#0}\right| \leq "
    r"\varepsilon\left(\frac{#2 + j}{#3}, #0, #3, #4\right)\right\}",
    (train_size, test_size, train_errors, pool_size, _share),
    lambda values: most_test_errors(
        train_size.value(values),
        test_size.value(values),
        train_errors.value(values),
        Judge(_share.level(values)),
        two_sided=True,
    ),
)
register(
    Term("j", "the most test errors within the exact gap ε", _two_sided_errors) / test_size,
    "hypergeometric-two-sided",
    name="Hypergeometric, two-sided",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    origin=f"{_PAPER}, eq. 3 and 6",
    sources=[bibliography.BOTTOU_1994],
    about="The top of the paper's exact interval, whose lower end holds at the same time.",
    examples=[
        Reference({"train_size": 200, "test_size": 181, "train_errors": 17, "vc_dim": 10}, 92 / 181, BRUTE_FORCE)
    ],
)

register(
    rate + sqrt(ln(2 / _share) / (train_size - 1)),
    "absolute",
    name="Absolute deviation",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    origin=f"{_PAPER}, eq. 4",
    sources=[bibliography.BOTTOU_1994],
    about="One margin for every error rate, so it is loose when errors are rare.",
    conditions=(_EQUAL_HALVES, Condition("at least 2 training points", lambda setting: setting.train_size >= 2)),
    examples=[Reference(USUAL, 0.3042452145, MPMATH)],
)


_cost = Term("c", "the cost of the class, per point", ln(2 / _share) / train_size)
register(
    rate + _cost + sqrt(_cost**2 + 4 * _cost * rate),
    "relative",
    name="Relative deviation",
    target="test_error",
    holds_for=on_the_pool,
    sides=2,
    origin=f"{_PAPER}, eq. 5",
    sources=[bibliography.BOTTOU_1994],
    about="Its margin shrinks with the error rate: the closed form to use when errors are rare.",
    conditions=(_EQUAL_HALVES,),
    examples=[Reference(USUAL, 0.245286569446, MPMATH)],
)

register(
    rate + sqrt(pool_size / test_size * ((test_size + 1) / test_size) * (pool_cost / (2 * train_size))),
    "serfling",
    name="Serfling",
    target="test_error",
    holds_for=on_the_pool,
    origin="Serfling 1974",
    sources=[bibliography.SERFLING_1974],
    about="Hoeffding's inequality for drawing without replacement, for a split of any proportions.",
    examples=[Reference(USUAL | {"test_size": 250}, 0.435386136496, MPMATH)],
)


_unseen = Either(
    (test_size + 1) / pool_size,
    lambda values: values.setting.train_size <= values.setting.test_size,
    test_size / pool_size * (1 + 1 / train_size),
    "l ≤ n",
)
register(
    rate
    + pool_size
    / test_size
    * sqrt(Term("ρ", "the gain from drawing without replacement", _unseen) * pool_cost / (2 * train_size)),
    "bardenet-maillard",
    name="Bardenet–Maillard",
    target="test_error",
    holds_for=on_the_pool,
    origin="Bardenet, Maillard 2015",
    sources=[bibliography.BARDENET_2015],
    about="Serfling's bound, a little tighter when most of the pool is used for training.",
    examples=[Reference(USUAL | {"test_size": 250}, 0.43480992964, MPMATH)],
)
