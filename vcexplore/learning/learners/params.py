"""A learner's parameters, from NAME=VALUE as people type it."""

import ast
import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from vcexplore.base.errors import InputError, quoted

Params = Mapping[str, Any] | Iterable[str] | str | None

_SUFFIXES = {"k": Fraction(10**3), "M": Fraction(10**6), "%": Fraction(1, 100)}
_WORDS = {"true": True, "false": False, "none": None}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def settings_of(params: Params) -> dict[str, Any]:
    """Return the parameters as a dict, parsing any NAME=VALUE texts.

    >>> settings_of(["C=1/4", "tol=2^-3", "max_iter=10k", "kernel=rbf", "layers=100,100"])
    {'C': 0.25, 'tol': 0.125, 'max_iter': 10000, 'kernel': 'rbf', 'layers': (100, 100)}
    """
    if params is None or isinstance(params, Mapping):
        return dict(params or {})
    settings = {}
    for item in params if isinstance(params, Iterable) and not isinstance(params, str) else [params]:
        key, equals, text = (part.strip() for part in str(item).partition("="))
        if not (key and equals and text) or key in settings:
            raise InputError(f"`param` must be NAME=VALUE, with each name once, not {quoted(item)}")
        try:
            settings[key] = _parse_value(text)
        except ArithmeticError:
            raise InputError(f"`param` {key} must be a number that can be worked out, not {quoted(text)}") from None
    return settings


def _parse_value(text: str) -> Any:
    """Parse text as a number or a Python literal, or else return it unchanged."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if (number := _parse_number(text.replace("−", "-").replace("∞", "inf"))) is not None:
        return number
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def _parse_number(text: str) -> float | None:
    """Parse text as a number, or return None. 1,000 is a number, but 100,100 is a pair, as for layer sizes."""
    if re.fullmatch(r"[1-9]\d{0,2}(,0\d\d){1,9}", text):
        return int(text.replace(",", ""))
    if re.fullmatch(r"[-+]?\d{1,30}", text):
        return int(text)
    if re.fullmatch(rf"{_NUMBER}|[-+]?(inf|infinity|nan)", text, re.IGNORECASE):
        return float(text)
    if short := re.fullmatch(r"([-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15}))([kM%])", text):
        number = Fraction(short[1]) * _SUFFIXES[short[2]]
        return int(number) if number.denominator == 1 and short[2] != "%" else float(number)
    if ratio := re.fullmatch(rf"({_NUMBER})\s*/\s*({_NUMBER})", text):
        return float(ratio[1]) / float(ratio[2])
    if power := re.fullmatch(rf"(\d+\.?\d*)\s*(?:\^|\*\*)\s*({_NUMBER})", text):
        return math.pow(float(power[1]), float(power[2]))
    return None
