"""The symbols and elementary functions that formulas are built from."""

import math
from collections.abc import Callable

from vcexplore.core.bounds.formula.expression import (
    Expression,
    Operand,
    Precedence,
    Scaled,
    Symbol,
    Term,
    as_expression,
)
from vcexplore.core.bounds.formula.notation import by_name, write
from vcexplore.core.numerics.rounding import UPWARDS

train_size = Symbol("l", "training points", lambda setting: setting.train_size)
test_size = Symbol("n", "test points", lambda setting: setting.test_size)
pool_size = Symbol("m", "points in all, l + n", lambda setting: setting.pool_size)
train_errors = Symbol("k", "training errors", lambda setting: setting.train_errors)
rate = Symbol("r", "training error rate", lambda setting: setting.rate)
vc_dim = Symbol("h", "VC dimension", lambda setting: setting.vc_dim)
delta = Symbol(
    "δ",
    "chance of failure",
    lambda setting: math.exp(setting.delta.log),
    log=lambda values: values.setting.delta.log,
    exact=lambda values: values.setting.delta.exact(),
)
e = Expression("e", "e", (), lambda values: math.e)
pi = Expression("π", r"\pi", (), lambda values: math.pi)

#: What a term that `growth` makes is about.
LABELINGS = "the most labelings of that many points"


def growth(points: Expression) -> Term:
    """Return G(points), the most labelings that the learner can give to so many points."""
    count = Expression(
        "G(#0)",
        "G(#0)",
        (points,),
        lambda values: math.exp(values.setting.capacity.log_count(points.value(values))),
        log=lambda values: values.setting.capacity.log_count(points.value(values)),
        exact=lambda values: values.setting.capacity.count(points.value(values)),
    )
    return Term(write(count, by_name, None), LABELINGS, count)


def _make_function(text: str, latex: str, compute: Callable[..., float], *operands: Operand) -> Expression:
    """Return the expression for a function of the operands. In both texts, #0 and #1 stand for those."""
    parts = tuple(map(as_expression, operands))
    return Expression(text, latex, parts, lambda values: compute(*[part.value(values) for part in parts]))


def sqrt(operand: Operand) -> Expression:
    inner = as_expression(operand)
    return Expression(
        "√#0",
        r"\sqrt{#0}",
        (inner,),
        lambda values: math.sqrt(inner.value(values)),
        precedence=Precedence.POWER,
        needs=(Precedence.ATOM,),
    )


def ln(operand: Operand) -> Expression:
    """Return the natural logarithm. That of a product or a quotient is taken factor by factor, and cannot overflow."""
    inner = as_expression(operand)
    return Expression("ln(#0)", r"\ln\left(#0\right)", (inner,), inner.log)


def log2(operand: Operand) -> Expression:
    inner = as_expression(operand)
    return Expression("log₂(#0)", r"\log_2\left(#0\right)", (inner,), lambda values: inner.log(values) / math.log(2))


def ln_one_plus(operand: Expression) -> Expression:
    """Return ln(1 + operand), which keeps its digits for a small operand."""
    return _make_function("ln(1 + #0)", r"\ln\left(1 + #0\right)", math.log1p, operand)


def exp(operand: Operand) -> Expression:
    inner = as_expression(operand)
    return Expression(
        "exp(#0)", r"\exp\left(#0\right)", (inner,), lambda values: math.exp(inner.value(values)), log=inner.value
    )


def one_minus_exp(operand: Expression) -> Expression:
    """Return 1 − exp(operand), which keeps its digits for a small operand."""
    return Expression(
        "1 − exp(#0)",
        r"1 - \exp\left(#0\right)",
        (operand,),
        lambda values: -math.expm1(operand.value(values)),
        precedence=Precedence.SUM,
    )


def erfc(operand: Operand) -> Expression:
    return _make_function("erfc(#0)", r"\mathrm{erfc}\left(#0\right)", math.erfc, operand)


def ceil(operand: Operand) -> Expression:
    return _make_function("⌈#0⌉", r"\left\lceil #0\right\rceil", math.ceil, operand)


def maximum(first: Operand, second: Operand) -> Expression:
    return _make_function("max(#0, #1)", r"\max\left(#0, #1\right)", max, first, second)


def minimum(first: Operand, second: Operand) -> Expression:
    return _make_function("min(#0, #1)", r"\min\left(#0, #1\right)", min, first, second)


def rounded_up(expression: Expression) -> Expression:
    """Return a closed form raised by more than its rounding error."""
    return Scaled(UPWARDS, expression)
