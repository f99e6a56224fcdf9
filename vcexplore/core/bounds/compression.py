"""Bounds for a model that is rebuilt from s of its training points, and errs on k of the others."""

import math

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.formula.expression import Expression, Symbol, Term
from vcexplore.core.bounds.formula.inversions import (
    greatest_binomial_rate,
    solution,
)
from vcexplore.core.bounds.formula.symbols import (
    delta,
    pool_size,
    test_size,
    train_errors,
    train_size,
)
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, STABLE
from vcexplore.core.bounds.references import SEPARATE_PROGRAM, TENTH
from vcexplore.core.bounds.registry import register
from vcexplore.core.bounds.scopes import any_scheme, stable_scheme
from vcexplore.core.limits.compression import stable_risk_limit, stable_test_errors
from vcexplore.core.numerics.stirling import log_choose

_IS_STABLE = Condition(STABLE.flag, lambda setting: bool(setting.inputs.get(STABLE.name)))
_FITS = Condition("at least s + k training points", lambda setting: 0 <= setting.train_errors <= setting.not_kept)
_KEEPS_TEN = TENTH | {"compression_size": 10}

_size = Symbol("s", "points kept", lambda setting: setting.inputs[COMPRESSION_SIZE.name])
_kept = Term("c", "the points kept and the errors", _size + train_errors)
_subsets: Expression = Expression(
    "C(#0, #1)",
    r"\binom{#0}{#1}",
    (train_size, _size),
    lambda values: math.exp(_subsets.log(values)),
    log=lambda values: log_choose(train_size.value(values), _size.value(values)),
)

register(
    greatest_binomial_rate(
        train_errors,
        train_size - _size,
        Term("η", "the share of δ for each set of points kept", delta / (train_size * _subsets)),
    ),
    "compression",
    name="Compression",
    target="true_risk",
    holds_for=any_scheme,
    origin="Floyd, Warmuth 1995; Langford 2005",
    sources=[bibliography.FLOYD_1995, bibliography.LANGFORD_2005],
    about="Takes the points that were not kept as a held-out set, and pays for every choice of those that were.",
    inputs=[COMPRESSION_SIZE],
    conditions=(_FITS,),
    examples=[Reference(_KEEPS_TEN, 0.2375597265, SEPARATE_PROGRAM)],
)

register(
    solution(
        "the q with (#2/#0)·Σ_{#1≤i<#0} [C(i, #1)/C(#0, #1)]·(1 − q)^(i − #0) = 1",
        r"q : \frac{#2}{#0} \sum_{i=#1}^{#0-1} \frac{\binom{i}{#1}}{\binom{#0}{#1}} (1-q)^{i-#0} = 1",
        (train_size, _kept, delta),
        lambda values: stable_risk_limit(train_size.value(values), _kept.value(values), values.setting.delta),
    ),
    "campi-garatti",
    name="Campi–Garatti",
    target="true_risk",
    holds_for=stable_scheme,
    origin="Campi, Garatti 2023, one-sided",
    sources=[bibliography.CAMPI_2023],
    about="For a stable scheme a point kept costs only as much as an error, with no factor of ln l.",
    inputs=[COMPRESSION_SIZE, STABLE],
    conditions=(_IS_STABLE, _FITS),
    examples=[Reference(_KEEPS_TEN | {"stable": True}, 0.1429269984, SEPARATE_PROGRAM)],
)


_stable_errors = solution(
    "the greatest j with (#2/#0)·Σ_{#1≤i<#0} [C(i, #1)/C(#0, #1)]·C(#3 − i, #0 − i)/C(#3 − i − j, #0 − i) < 1",
    r"\max\left\{j : \frac{#2}{#0} \sum_{i=#1}^{#0-1} \frac{\binom{i}{#1}}{\binom{#0}{#1}} "
    r"\frac{\binom{#3-i}{#0-i}}{\binom{#3-i-j}{#0-i}} < 1\right\}",
    (train_size, _kept, delta, pool_size),
    lambda values: stable_test_errors(
        train_size.value(values), test_size.value(values), _kept.value(values), values.setting.delta
    ),
)
register(
    Term("j", "the most test errors", _stable_errors) / test_size,
    "stable-hypergeometric",
    name="Stable hypergeometric",
    target="test_error",
    holds_for=stable_scheme,
    origin="this project's counterpart of campi-garatti for a random split",
    sources=[bibliography.CAMPI_2023],
    about="The limit for a stable scheme on a given test set; it assumes only that the split is random.",
    inputs=[COMPRESSION_SIZE, STABLE],
    conditions=(_IS_STABLE, _FITS),
    reviewed=False,
    examples=[Reference(_KEEPS_TEN | {"stable": True, "test_size": 500}, 0.168, SEPARATE_PROGRAM)],
)
