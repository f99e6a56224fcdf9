"""Expressions: formulas that can be both computed and written out.

A built-in bound is one expression, built with Python's own operators. Its limit, its printed formula and its working
with a user's numbers all come from that expression, so they cannot disagree.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum
from fractions import Fraction
from typing import Any

from vcexplore.core.bounds.setting import Setting
from vcexplore.core.numerics.level import Level

Evaluator = Callable[["Values"], Any]


class Precedence(IntEnum):
    """How tightly an expression holds together. It gets brackets where a tighter one is needed."""

    STATEMENT = 0
    SUM = 1
    QUOTIENT = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Values:
    """One setting, and the values of the named terms that have been computed in it."""

    def __init__(self, setting: Setting, fixed: Mapping["Term", float] | None = None) -> None:
        self.setting = setting
        self.known: dict[Term, Any] = dict(fixed or {})
        self.known_logs: dict[Term, float] = {}


class Expression:
    """An operation on other expressions.

    `text` and `latex` say how it is written, with #0, #1, … for its operands, and `needs` gives the precedence that
    each operand must have to go without brackets. Counts and levels can lie far outside the range of a float, so beside
    its `value` an expression has a `log`, and for settling ties it may have an `exact` value.
    """

    def __init__(
        self,
        text: str,
        latex: str,
        operands: tuple["Expression", ...],
        value: Evaluator,
        *,
        log: Evaluator | None = None,
        exact: Callable[[Values], Fraction | None] = lambda values: None,
        precedence: Precedence = Precedence.ATOM,
        needs: tuple[Precedence, ...] = (),
    ) -> None:
        self.text, self.latex, self.operands = text, latex, operands
        self.value, self.exact = value, exact
        self.log: Evaluator = log or (lambda values: math.log(value(values)))
        self.precedence, self.needs = precedence, needs

    def __call__(self, setting: Setting, **inputs: object) -> float:
        """Return the value in a setting, as a bound's function does. The setting holds the `inputs` too."""
        return float(self.value(Values(setting)))

    def level(self, values: Values) -> Level:
        """Return the value as a probability that may lie below the smallest float."""
        known: list[Fraction | None] = []

        def exact() -> Fraction | None:
            if not known:
                known.append(self.exact(values))
            return known[0]

        return Level(self.log(values), exact)

    def shown(self, values: Values | None) -> "Expression":
        """Return the expression that is written for this one, in one setting or, for None, in general."""
        return self

    def walk(self, values: Values | None) -> Iterator["Expression"]:
        """Yield all the parts that are written, each after those that it is made of."""
        shown = self.shown(values)
        for operand in shown.operands:
            yield from operand.walk(values)
        yield shown

    def __add__(self, other: "Operand") -> "Expression":
        left, right = self, as_expression(other)
        return Expression(
            "#0 + #1",
            "#0 + #1",
            (left, right),
            lambda values: left.value(values) + right.value(values),
            precedence=Precedence.SUM,
            needs=(Precedence.SUM, Precedence.SUM),
        )

    def __sub__(self, other: "Operand") -> "Expression":
        left, right = self, as_expression(other)
        return Expression(
            "#0 − #1",
            "#0 - #1",
            (left, right),
            lambda values: left.value(values) - right.value(values),
            precedence=Precedence.SUM,
            needs=(Precedence.SUM, Precedence.QUOTIENT),
        )

    def __neg__(self) -> "Expression":
        needs = (Precedence.QUOTIENT,)
        return Expression(
            "−#0", "-#0", (self,), lambda values: -self.value(values), precedence=Precedence.SUM, needs=needs
        )

    def __mul__(self, other: "Operand") -> "Expression":
        left, right = self, as_expression(other)

        def exact(values: Values) -> Fraction | None:
            first = left.exact(values)
            return None if first is None or (second := right.exact(values)) is None else first * second

        return Expression(
            "#0·#1",
            r"#0 \cdot #1",
            (left, right),
            lambda values: left.value(values) * right.value(values),
            log=lambda values: left.log(values) + right.log(values),
            exact=exact,
            precedence=Precedence.PRODUCT,
            needs=(Precedence.PRODUCT, Precedence.PRODUCT),
        )

    def __truediv__(self, other: "Operand") -> "Expression":
        top, bottom = self, as_expression(other)

        def exact(values: Values) -> Fraction | None:
            divisor = bottom.exact(values)
            return None if divisor is None or (dividend := top.exact(values)) is None else dividend / divisor

        return Expression(
            "#0/#1",
            r"\frac{#0}{#1}",
            (top, bottom),
            lambda values: top.value(values) / bottom.value(values),
            log=lambda values: top.log(values) - bottom.log(values),
            exact=exact,
            precedence=Precedence.QUOTIENT,
            needs=(Precedence.PRODUCT, Precedence.POWER),
        )

    def __pow__(self, other: "Operand") -> "Expression":
        base, exponent = self, as_expression(other)
        return Expression(
            "#0²" if exponent.text == "2" else "#0^#1",
            "#0^{#1}",
            (base, exponent),
            lambda values: base.value(values) ** exponent.value(values),
            log=lambda values: exponent.value(values) * base.log(values),
            precedence=Precedence.POWER,
            needs=(Precedence.ATOM, Precedence.ATOM),
        )

    def __radd__(self, other: float) -> "Expression":
        return as_expression(other) + self

    def __rsub__(self, other: float) -> "Expression":
        return as_expression(other) - self

    def __rmul__(self, other: float) -> "Expression":
        return as_expression(other) * self

    def __rtruediv__(self, other: float) -> "Expression":
        return as_expression(other) / self


Operand = Expression | float


def as_expression(operand: Operand) -> Expression:
    """Return an expression as it is, and a number from 0 up as a constant."""
    if isinstance(operand, Expression):
        return operand
    written = f"{operand:.15g}"
    return Expression(written, written, (), lambda values: operand, exact=lambda values: Fraction(written))


class Symbol(Expression):
    """A number that the setting gives, such as l. `about` says in a few words what it is."""

    def __init__(
        self,
        name: str,
        about: str,
        read: Callable[[Setting], float],
        *,
        log: Evaluator | None = None,
        exact: Callable[[Values], Fraction | None] = lambda values: None,
    ) -> None:
        super().__init__(name, name, (), lambda values: read(values.setting), log=log, exact=exact)
        self.about = about


class Term(Expression):
    """A part of a formula that has a name, and so a step of its own in the working. It is computed only once."""

    def __init__(self, name: str, about: str, definition: Expression) -> None:
        def value(values: Values) -> Any:
            if self not in values.known:
                values.known[self] = definition.value(values)
            return values.known[self]

        def log(values: Values) -> float:
            if self not in values.known_logs:
                values.known_logs[self] = definition.log(values)
            return values.known_logs[self]

        super().__init__(name, name, (definition,), value, log=log, exact=definition.exact)
        self.about, self.definition = about, definition


class Either(Expression):
    """`first` where `test` holds, and `second` elsewhere. The working shows only the one that is used.

    `condition` is the test in words. Without it, the general formula shows `first` alone.
    """

    def __init__(self, first: Expression, test: Callable[[Values], bool], second: Operand, condition: str = "") -> None:
        self._first, self._test, self._second = first, test, as_expression(second)
        self._condition = condition
        super().__init__(
            f"#0 if {condition}, else #1",
            "",
            (first, self._second),
            lambda values: self._choose(values).value(values),
            log=lambda values: self._choose(values).log(values),
            precedence=Precedence.STATEMENT,
        )

    def _choose(self, values: Values) -> Expression:
        return self._first if self._test(values) else self._second

    def shown(self, values: Values | None) -> Expression:
        if values is not None:
            return self._choose(values).shown(values)
        return self if self._condition else self._first.shown(None)


class Scaled(Expression):
    """An expression times a factor that only outweighs rounding errors, and so is not written."""

    def __init__(self, factor: float, expression: Expression) -> None:
        super().__init__("", "", (expression,), lambda values: factor * expression.value(values))

    def shown(self, values: Values | None) -> Expression:
        return self.operands[0].shown(values)
