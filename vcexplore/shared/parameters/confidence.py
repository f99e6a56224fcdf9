"""`confidence`, which every command takes in place of `delta`."""

from collections.abc import Mapping
from decimal import Context, Decimal
from typing import Any

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import SMALLEST_LEVEL
from vcexplore.params.domains import Exactly, Probability, Rate, refusal
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import as_exact, echo, is_percentage, written
from vcexplore.params.parameter import Parameter, only_one

_HALF = Decimal("0.5")


class FailChance(Probability):
    """The values of δ. One above a half is nearly always a confidence that was typed in the wrong place."""

    def __init__(self, least: Decimal = SMALLEST_LEVEL) -> None:
        probability = Probability(least)
        Exactly.__init__(
            self,
            f"a probability from {written(least)} to 0.5",
            lambda chance: chance <= _HALF and probability.read(chance) is not None,
        )

    def check(self, name: str, value: object) -> Exact:
        return _check_with_suggestion(self, name, value)


class _Confidence(Rate):
    def __init__(self) -> None:
        super().__init__("a rate from 50% to below 100%", lambda rate: _HALF <= rate < 1)

    def check(self, name: str, value: object) -> Exact:
        return _check_with_suggestion(self, name, value)


def _check_with_suggestion(domain: Exactly, name: str, value: object) -> Exact:
    """Return the value, or refuse it and say which argument and spelling were probably meant."""
    if (checked := domain.read(value)) is not None:
        return checked
    error, number = refusal(name, value, domain.wanted), as_exact(value)
    if number is None or not 1e-9 < number < 100:
        raise error
    percent = number if number >= 1 and not is_percentage(value) else 100 * number
    if percent >= 100 or (name == "confidence" and number == 1):
        raise error
    meant = "confidence" if percent >= 50 else "delta"
    raise InputError(f"{error.args[0]}; you probably mean `{meant}` {quoted(written(percent) + '%')}")


CONFIDENCE = Parameter(
    "confidence",
    _Confidence(),
    label="Confidence",
    help="in place of δ, the confidence 1 − δ, such as 99%",
    unset="1 − δ",
)


def replace_confidence(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments with `confidence` turned into exactly the `delta` that it stands for.

    >>> replace_confidence({"confidence": "99%", "seed": 1})
    {'seed': 1, 'delta': '0.01'}
    """
    others = dict(arguments)
    if (given := others.pop(CONFIDENCE.name, None)) is None:
        return others
    only_one(delta=others.get("delta"), confidence=given)
    confidence = CONFIDENCE.check(given)
    if isinstance(confidence, Decimal):
        # The usual context would round to 28 digits.
        delta: Exact = Context(prec=len(confidence.as_tuple().digits)).subtract(1, confidence)
    else:
        delta = 1 - confidence
    return others | {"delta": str(echo(delta))}
