"""The values of a sweep, and the learner at each."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.learning.learners.built_in import BUILT_IN, Params, learner_of
from vcexplore.learning.learners.learner import Learner
from vcexplore.learning.learners.params import settings_of

MOST_VALUES = 100

#: "alpha=1,10", ("alpha", [1, 10]) or {"alpha": [1, 10]}.
Sweep = str | tuple[str, Iterable[Any]] | Mapping[str, Iterable[Any]]


class Setting(NamedTuple):
    #: As JSON holds it.
    value: Any
    #: It differs from every other value's.
    text: str
    learner: Learner


class Variation(NamedTuple):
    #: With the parameters that stay fixed.
    model: str
    parameter: str
    #: In the order given.
    settings: list[Setting]


def variation_of(model: Any, param: Params, sweep: Sweep) -> Variation:
    name, values = _named_values(sweep)
    fixed = settings_of(param)
    if name in fixed:
        raise InputError(f"`sweep` varies {name}, so `param` must not set it too")
    if not 1 <= len(values) <= MOST_VALUES:
        raise InputError(f"`sweep` must have from 1 to {MOST_VALUES} values, not {len(values):,}")
    settings: list[Setting] = []
    for place, value in enumerate(values, start=1):
        text = _text_of(value)
        if text in (setting.text for setting in settings):
            if _is_literal(value):
                raise InputError(f"`sweep` has the value {quoted(text)} twice")
            text = f"{text} ({place})"
        learner = _learner_at(model, fixed, name, value)
        settings.append(Setting(value if _is_literal(value) else text, text, learner))
    # A built-in learner's name may change with its parameter: ridge without a penalty is least-squares.
    kind = model if isinstance(model, str) and model in BUILT_IN else settings[0].learner.name.split()[0]
    return Variation(" ".join([kind, *(f"{key}={_text_of(value)}" for key, value in fixed.items())]), name, settings)


def _learner_at(model: Any, fixed: dict[str, Any], name: str, value: Any) -> Learner:
    try:
        return learner_of(model, fixed | {name: value})
    except InputError as error:
        if "param" not in error.arguments:
            raise
        if fixed:
            # This raises if the fault is among those.
            learner_of(model, fixed)
        raise _blaming_the_sweep(error) from None


def _blaming_the_sweep(error: InputError) -> InputError:
    return InputError(error.spelled(lambda name: "`sweep`" if name == "param" else f"`{name}`"))


def _named_values(sweep: object) -> tuple[str, list[Any]]:
    if isinstance(sweep, Mapping) and len(sweep) == 1:
        (sweep,) = sweep.items()
    match sweep:
        case str() if "=" in sweep:
            name, _, text = sweep.partition("=")
            return name.strip(), _typed_values(name.strip(), text)
        case (str(name), str(text)):
            return name, _typed_values(name, text)
        case (str(name), Iterable() as values):
            return name, [value.item() if isinstance(value, np.generic) else value for value in values]
    raise InputError(f"`sweep` must be one parameter and its values, such as alpha=1,10,100, not {quoted(sweep)}")


def _typed_values(name: str, text: str) -> list[Any]:
    parts = [part.strip() for part in _between_commas(text)]
    if not (name and all(parts)) or any(re.match(r"[^'\"]*[=;]", part) for part in parts):
        raise InputError(
            f"`sweep` must be one parameter and its values, such as alpha=1,10,100, not {quoted(f'{name}={text}')}"
        )
    if grouped := next((part for part in parts if re.fullmatch(r"0\d+", part)), None):
        raise InputError(f"`sweep` has the value {grouped}: its commas separate the values, so write 1,000 as 1000")
    try:
        return [settings_of(f"{name}={part}")[name] for part in parts]
    except InputError as error:
        raise _blaming_the_sweep(error) from None


def _between_commas(text: str) -> Iterator[str]:
    """A comma within brackets belongs to its value.

    >>> list(_between_commas("4,(8,8),{0: 1, 1: 5}"))
    ['4', '(8,8)', '{0: 1, 1: 5}']
    """
    depth = start = 0
    for at, letter in enumerate(text):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]


def _is_literal(value: Any) -> bool:
    """Whether strict JSON can hold it."""
    if isinstance(value, tuple | list):
        return all(map(_is_literal, value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, bool | int | str | None)


def _text_of(value: Any) -> str:
    """
    >>> [_text_of(value) for value in (1, 1.0, 1e6, 2.5e-5, "rbf", (8, 8), None)]
    ['1', '1.0', '1e6', '2.5e-5', 'rbf', '(8, 8)', 'None']
    """
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e3:
        return np.format_float_scientific(value, trim="-", exp_digits=1).replace("e+", "e")
    text = value if isinstance(value, str) else getattr(value, "__name__", None) or repr(value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(text.split()))
