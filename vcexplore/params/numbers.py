"""Numbers as people write them: 1e6, 10,000, 50k, 5%, 0,05, 1/3."""

import math
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any, Literal

import numpy as np

from vcexplore.params.exact import Exact

#: A number, or text such as "1e6", "10,000", "50k", "5%", "1/3" or "1e-5000".
Number = int | float | str | Decimal | Fraction | np.integer[Any] | np.floating[Any]
DecimalMark = Literal[".", ","]

_LONGEST = 4000
_SUFFIXES = {"": 0, "%": -2, "k": 3, "m": 6, "g": 9}
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[0-9.,]*[0-9][0-9.,]*)(?:e(?P<exponent>[-+]?[0-9]{1,17}))? ?(?P<suffix>[%kmg]?)"
)
_PLAIN = re.compile(r"[0-9]+|0\.[0-9]+")
_FRACTION = re.compile(r"([-+]?[0-9]+) ?/ ?(0*[1-9][0-9]*)")
_GROUP_GAP = re.compile(r"(?<=[0-9])[ '’_](?=[0-9]{3}(?![0-9]))")
_GROUPED = {mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+") for mark in ".,"}
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "})


class Ambiguous(ValueError):
    """A number such as 1,234, where nothing tells a decimal mark from a thousands separator."""


def parse_number(text: str, decimal_mark: DecimalMark | None = ".") -> Exact | None:
    """The exact value of a text, or None if it is no number.

    `decimal_mark` only decides the forms that can be read both ways.

    >>> [str(parse_number(text)) for text in ("10,000", "50k", "5%", "0,05", "1/3", "nan")]
    ['10000', '5.0E+4', '0.05', '0.05', '1/3', 'None']
    """
    if len(text) > _LONGEST:
        return None
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    text = _normalise_text(text)
    if (match := _NUMBER.fullmatch(text)) is None:
        fraction = _FRACTION.fullmatch(text)
        return Fraction(int(fraction[1]), int(fraction[2])) if fraction else None
    mark = _infer_decimal_mark(match["digits"], bool(match["exponent"])) or decimal_mark
    if mark is None and not match["digits"].isdigit():
        raise Ambiguous(text)
    whole, _, decimals = match["digits"].partition(mark or ".")
    separator = "." if mark == "," else ","
    if separator in whole and not _GROUPED[separator].fullmatch(whole):
        return None
    exponent = int(match["exponent"] or 0) + _SUFFIXES[match["suffix"]]
    try:
        return Decimal(f"{match['sign']}{whole.replace(separator, '')}.{decimals}e{exponent}")
    except InvalidOperation:
        return None


def is_number(text: str) -> bool:
    return parse_number(text) is not None


def decimal_mark_shown(text: str) -> DecimalMark | None:
    """Return the decimal mark that the text must be using, or None if the text does not tell."""
    match = _NUMBER.fullmatch(_normalise_text(text))
    return _infer_decimal_mark(match["digits"], bool(match["exponent"])) if match else None


def _normalise_text(text: str) -> str:
    return _GROUP_GAP.sub("", text.translate(_LOOKALIKES).strip().lower())


def _infer_decimal_mark(digits: str, has_exponent: bool) -> DecimalMark | None:
    if digits.isdigit():
        return None
    last: DecimalMark = "." if digits.rfind(".") > digits.rfind(",") else ","
    if digits.count(last) > 1:
        return "," if last == "." else "."
    return last if has_exponent or not _GROUPED[last].fullmatch(digits) else None


def as_exact(value: object) -> Exact | None:
    """Convert a value to a Decimal or Fraction, or return None if it is no finite number.

    A float counts as its shortest decimal, which is how it was typed.
    """
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool):
        return None
    if isinstance(value, float | np.floating):
        return Decimal(str(value)) if math.isfinite(value) else None
    if isinstance(value, str):
        return parse_number(value)
    if isinstance(value, Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
        return Decimal(number.numerator) if number.denominator == 1 and abs(number) < 10**40 else number
    return value if isinstance(value, Decimal) and value.is_finite() else None


def is_percentage(value: object) -> bool:
    return isinstance(value, str) and value.strip().endswith("%")


def echo(number: Exact) -> float | str:
    """Convert an exact input for a result: to a float if that is the same number, and otherwise to text."""
    if not isinstance(number, Decimal):
        return (
            float(number)
            if abs(number) < 1e300 and Decimal(repr(float(number))) == number
            else _format_fraction(number)
        )
    near = float(number)
    return near if Decimal(repr(near)) == number else str(number).lower()


def _format_fraction(number: Fraction) -> str:
    # Decimal writes whole numbers of any length, which int refuses beyond 4,300 digits.
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"


def written(number: Exact | float) -> str:
    """Format a number without rounding, for a sentence.

    >>> written(1001), written(9.5), written(1e12), written(1e-6), written(Decimal("1e5000"))
    ('1,001', '9.5', '1e12', '1e-6', '1e5000')
    """
    value = echo(number) if isinstance(number, Exact) else number
    if isinstance(value, str):
        return value.replace("e+", "e")
    exact = Decimal(str(value)).normalize()
    return f"{exact + 0:,f}" if -5 < exact.adjusted() < 12 else f"{exact:e}".replace("e+", "e")
