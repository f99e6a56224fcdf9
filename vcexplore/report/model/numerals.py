"""Numbers as text. An upper limit is rounded up and a lower limit down, so a quoted figure stays true."""

import math
import re
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from vcexplore.shared.inputs.problem import CapacityResult

Direction = Literal["up", "down", "nearest"]

_ROUNDING = {"up": ROUND_CEILING, "down": ROUND_FLOOR, "nearest": ROUND_HALF_EVEN}


def _rounding_context(digits: int, direction: Direction) -> Context:
    return Context(prec=digits, rounding=_ROUNDING[direction], Emax=MAX_EMAX, Emin=MIN_EMIN)


def number(value: float | Decimal, digits: int = 4, direction: Direction = "nearest") -> str:
    """Format a number to `digits` significant digits, without trailing zeros.

    >>> number(0.17447, 4, "up"), number(0.036, 6, "up"), number(18566.4), number(3e-9)
    ('0.1745', '0.036', '18,566', '3e-9')
    """
    exact = Decimal(str(value))
    if 0 < exact.adjusted() < 12:
        digits = max(digits, exact.adjusted() + 1)
    rounded = exact.normalize(_rounding_context(digits, direction))
    return f"{rounded + 0:,f}" if -7 < rounded.adjusted() < 12 else f"{rounded:e}".replace("e+", "e")


def fixed(value: Decimal, decimals: int, direction: Direction = "nearest") -> str:
    """Format a number to `decimals` decimals, with trailing zeros, so that a column lines up.

    >>> fixed(Decimal("1234.501"), 2, "up"), fixed(Decimal("7.2"), 2)
    ('1,234.51', '7.20')
    """
    return f"{value.quantize(Decimal(1).scaleb(-decimals), context=_rounding_context(50, direction)) + 0:,f}"


def percent(rate: float, direction: Direction = "nearest", digits: int = 4) -> str:
    """Format a share of 1 as a percentage, to `digits` significant digits."""
    return number(Decimal(str(rate)) * 100, digits, direction) + "%"


def power_of_ten(log10: float, direction: Direction = "up") -> str:
    """Format 10**log10 at any magnitude, so that no positive probability is shown as 0.

    >>> power_of_ten(-972.720294565978)
    '1.91e-973'
    """
    return number(exp10(log10), 3, direction)


def exp10(log10: float) -> Decimal:
    """Return 10**log10 as a Decimal, which cannot underflow as a float would."""
    exponent = math.floor(log10)
    # Ten digits first, so that the rounding error of the logarithm does not turn 0.05 into 0.0501.
    return Decimal(f"{10 ** (log10 - exponent):.9f}e{exponent}")


_EXPONENT_SIGN = re.compile(r"(?<=\de)\+(?=\d+$)")


def given(value: object) -> str:
    """Format an input as it was typed, without rounding."""
    if isinstance(value, int):
        return f"{value:,}"
    return number(value, 17) if isinstance(value, float) else _EXPONENT_SIGN.sub("", str(value))


def confidence(level: float | str) -> str:
    """Format 1 − level, as "95%", or as "1 − 1e-9" where a percentage would hide it."""
    if isinstance(level, float) and level >= 1e-6:
        return percent(float(1 - Fraction(str(level))), "down", 8)
    return f"1 − {given(level)}"


def plural(count: int, noun: str) -> str:
    """Format a count and its noun, such as "1 case" or "2 cases"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str]) -> str:
    """Join items with commas and a final "and".

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def capacity(result: "CapacityResult") -> str:
    """Describe the capacity that a result assumes, such as "one fixed classifier"."""
    if (family := result.capacity.family) is not None:
        return f"{family.description} (h ≤ {number(Decimal(family.vc_dim), 4, 'up')})"
    if result.vc_dim is not None:
        estimated = " (estimated)" if result.heuristic else ""
        return f"h = {given(result.vc_dim)}{estimated}, growth bound {result.growth_bound}"
    if result.tried is not None and not result.fixed_classifier:
        return f"{given(result.tried)} classifiers tried"
    return "one fixed classifier" if result.card is None else f"a count of N = {given(result.card)}"


def side(name: str) -> str:
    """Return "two-sided", "upper side" or "lower side"."""
    return "two-sided" if name == "two" else f"{name} side"


def sizes(train_size: int, test_size: int) -> str:
    """Format the training and test sizes for a caption."""
    return f"l = {train_size:,} training, n = {test_size:,} test"


def errors(count: int, size: int) -> str:
    """Format a count of errors with its rate, such as "50 (5%)"."""
    return f"{count:,} ({percent(count / size)})"


def origin(source: str) -> str:
    """Say whether a value was read from a table or computed."""
    return "read from the table" if source == "table" else "computed"
