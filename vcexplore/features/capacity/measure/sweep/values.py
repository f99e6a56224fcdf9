"""The values of a sweep, and the learner at each."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.features.capacity.measure.command import SWEEP
from vcexplore.learning.learners.built_in import BUILT_IN, learner_of
from vcexplore.learning.learners.learner import Learner
from vcexplore.learning.learners.params import settings_of
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.learner import MODEL, PARAM

MOST_VALUES = 100

#: "alpha=1,10", ("alpha", [1, 10]) or {"alpha": [1, 10]}.
Sweep = str | tuple[str, Iterable[Any]] | Mapping[str, Iterable[Any]]


class Setting(NamedTuple):
    """One value of the parameter, and the learner that has it."""

    #: As JSON holds it.
    value: Any
    #: It differs from every other value's.
    text: str
    learner: Learner


class Variation(NamedTuple):
    """A model, the parameter that is varied, and its values."""

    #: With the parameters that stay fixed.
    model: str
    parameter: str
    #: In the order given.
    settings: list[Setting]


def read_variation(given: Arguments) -> Variation:
    """Return the parameter that `sweep` varies, and the learner at each of its values."""
    name, values = _parse_sweep(given.unchecked(SWEEP))
    model, fixed = given.read_optional(MODEL), settings_of(given.read_optional(PARAM))
    if name in fixed:
        raise InputError(f"`sweep` varies {name}, so `param` must not set it too")
    if not 1 <= len(values) <= MOST_VALUES:
        raise InputError(f"`sweep` must have from 1 to {MOST_VALUES} values, not {len(values):,}")
    settings: list[Setting] = []
    for number, value in enumerate(values, start=1):
        text = _format_value(value)
        if text in (setting.text for setting in settings):
            if _fits_json(value):
                raise InputError(f"`sweep` has the value {quoted(text)} twice")
            text = f"{text} ({number})"
        learner = _make_learner(model, fixed, name, value)
        settings.append(Setting(value if _fits_json(value) else text, text, learner))
    # A built-in learner's name may change with its parameter: ridge without a penalty is least-squares.
    kind = model if isinstance(model, str) and model in BUILT_IN else settings[0].learner.name.split()[0]
    return Variation(
        " ".join([kind, *(f"{key}={_format_value(value)}" for key, value in fixed.items())]), name, settings
    )


def _make_learner(model: Any, fixed: dict[str, Any], name: str, value: Any) -> Learner:
    """Return the learner with the parameter set to this value. An error in that value is blamed on `sweep`."""
    try:
        return learner_of(model, fixed | {name: value})
    except InputError as error:
        if "param" not in error.arguments:
            raise
        if fixed:
            # This raises if the fault is among those.
            learner_of(model, fixed)
        raise _blame_sweep(error) from None


def _blame_sweep(error: InputError) -> InputError:
    """Return the same error, naming `sweep` wherever it named `param`."""
    return InputError(error.spelled(lambda name: "`sweep`" if name == "param" else f"`{name}`"))


def _parse_sweep(sweep: object) -> tuple[str, list[Any]]:
    """Return the parameter's name and its values, from any of the forms of `Sweep`."""
    if isinstance(sweep, Mapping) and len(sweep) == 1:
        (sweep,) = sweep.items()
    match sweep:
        case str() if "=" in sweep:
            name, _, text = sweep.partition("=")
            return name.strip(), _parse_values(name.strip(), text)
        case (str(name), str(text)):
            return name, _parse_values(name, text)
        case (str(name), Iterable() as values):
            return name, [value.item() if isinstance(value, np.generic) else value for value in values]
    raise InputError(f"`sweep` must be one parameter and its values, such as alpha=1,10,100, not {quoted(sweep)}")


def _parse_values(name: str, text: str) -> list[Any]:
    """Return the values in a text such as "1,10,100", each read as `param` would read it."""
    parts = [part.strip() for part in _split_at_commas(text)]
    if not (name and all(parts)) or any(re.match(r"[^'\"]*[=;]", part) for part in parts):
        raise InputError(
            f"`sweep` must be one parameter and its values, such as alpha=1,10,100, not {quoted(f'{name}={text}')}"
        )
    if grouped := next((part for part in parts if re.fullmatch(r"0\d+", part)), None):
        raise InputError(f"`sweep` has the value {grouped}: its commas separate the values, so write 1,000 as 1000")
    try:
        return [settings_of(f"{name}={part}")[name] for part in parts]
    except InputError as error:
        raise _blame_sweep(error) from None


def _split_at_commas(text: str) -> Iterator[str]:
    """Yield the parts of a text between its commas. A comma within brackets belongs to its value.

    >>> list(_split_at_commas("4,(8,8),{0: 1, 1: 5}"))
    ['4', '(8,8)', '{0: 1, 1: 5}']
    """
    depth = start = 0
    for index, letter in enumerate(text):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth:
            yield text[start:index]
            start = index + 1
    yield text[start:]


def _fits_json(value: Any) -> bool:
    """Return whether strict JSON can hold the value."""
    if isinstance(value, tuple | list):
        return all(map(_fits_json, value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, bool | int | str | None)


def _format_value(value: Any) -> str:
    """Return a value as tables and the file of runs write it.

    >>> [_format_value(value) for value in (1, 1.0, 1e6, 2.5e-5, "rbf", (8, 8), None)]
    ['1', '1.0', '1e6', '2.5e-5', 'rbf', '(8, 8)', 'None']
    """
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e3:
        return np.format_float_scientific(value, trim="-", exp_digits=1).replace("e+", "e")
    text = value if isinstance(value, str) else getattr(value, "__name__", None) or repr(value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(text.split()))
