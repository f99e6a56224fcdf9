"""What `compare --sweep` can run along, and over which values."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any, NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.core.bounds import bound_inputs
from vcexplore.features.bounds.compare.command import SWEEP
from vcexplore.params.domains import Real, Several, Whole, refusal
from vcexplore.params.exact import Exact, log_of
from vcexplore.params.parameter import Parameter
from vcexplore.shared.inputs.bounds import name_in_sentence
from vcexplore.shared.parameters.common import DELTA, LONE_TRAIN_SIZE, TEST_SIZE, TRAIN_ERROR_RATE, VC_DIM
from vcexplore.shared.parameters.families import FAMILY_SIZES

MOST_POINTS = 10_000

_DEFAULT_POINTS = 25
# An input's range runs from a value over this factor to the value times it.
_REACH = 10
_SHORT = Context(prec=3, Emax=MAX_EMAX, Emin=MIN_EMIN)


class SweepAxis(NamedTuple):
    parameter: Parameter[Any]
    #: For a sentence or a figure.
    words: str
    default_range: str
    #: Other names that it may be given by, the usual one first.
    aliases: tuple[str, ...] = ()


_OF_EVERY_QUESTION = (
    SweepAxis(LONE_TRAIN_SIZE, "training size l", "100:1e6", ("l",)),
    SweepAxis(TEST_SIZE, "test size n", "100:1e6", ("n",)),
    SweepAxis(VC_DIM, "VC dimension h", "1:1000", ("h",)),
    SweepAxis(TRAIN_ERROR_RATE, "training error r", "0:0.5:26", ("r", "k", "train_error", "train_errors")),
    SweepAxis(DELTA, "fail chance δ", "1e-6:0.5", ("delta", "δ")),
)


def axes() -> dict[str, SweepAxis]:
    """Return the axes by name. Each size of a family is one, and so is each input of a bound that is a number."""
    numbers = [given for given in (*FAMILY_SIZES, *bound_inputs().values()) if isinstance(given.domain, Whole | Real)]
    derived = (
        SweepAxis(given, name_in_sentence(given), range_around(given, given.example or given.default))
        for given in numbers
    )
    return {axis.parameter.name: axis for axis in (*_OF_EVERY_QUESTION, *derived)}


def range_around(parameter: Parameter[Any], value: float | str | None) -> str:
    """Return a range FROM:TO around a value of an input, within its domain."""
    domain = parameter.domain
    assert isinstance(domain, Whole | Real)
    centre = domain.read(value)
    ends = sorted((centre / _REACH, centre * _REACH)) if centre else (0, _REACH**2)
    low, high = (min(max(end, domain.least), domain.most) for end in ends)
    return f"{math.ceil(low)}:{math.ceil(high)}" if isinstance(domain, Whole) else f"{low:.15g}:{high:.15g}"


def parse_sweep(sweep: object) -> tuple[str, list[Exact]]:
    """Return the axis and its values, from text such as "l=100:1e6:25" or a pair such as ("vc_dim", [1, 2, 5])."""
    known = axes()
    names = ", ".join((*axis.aliases, name.replace("_", "-"))[0] for name, axis in known.items())
    form = f"AXIS=FROM:TO[:POINTS] or AXIS=A,B,C, where AXIS is one of {names}"
    if isinstance(sweep, str):
        name, _, given = sweep.partition("=")
    elif isinstance(sweep, tuple | list) and len(sweep) == 2:
        name, given = sweep
    else:
        raise refusal("sweep", sweep, form)
    name = str(name).strip().lower().replace("-", "_")
    axis = known.get(name) or next((axis for axis in known.values() if name in axis.aliases), None)
    if axis is None:
        raise refusal("sweep", sweep, form)
    parameter = axis.parameter
    if isinstance(given, str) and not given.strip():
        given = axis.default_range
    if not (isinstance(given, str) and ":" in given):
        items = Several(SWEEP.domain, MOST_POINTS).check("sweep", given)
        return parameter.name, [_check_value(parameter, item) for item in items]
    parts = given.split(":")
    if len(parts) > 3:
        raise refusal("sweep", sweep, form)
    points = Whole(2, MOST_POINTS, "its points").check("sweep", parts[2]) if parts[2:] else _DEFAULT_POINTS
    return parameter.name, _spread_values(
        parameter, _check_value(parameter, parts[0]), _check_value(parameter, parts[1]), points
    )


def _check_value(parameter: Parameter[Any], given: object) -> Exact:
    try:
        value: Exact | float = parameter.check(given)
    except InputError as error:
        raise InputError(f"`sweep`: {error}") from None
    return value if isinstance(value, Exact) else Decimal(str(value))


def _spread_values(parameter: Parameter[Any], first: Exact, last: Exact, points: int) -> list[Exact]:
    """Return values from `first` to `last`: evenly for a rate or a range that reaches 0, and else geometrically."""
    shares = [step / (points - 1) for step in range(1, points - 1)]
    low, high = sorted((first, last))
    is_whole = isinstance(parameter.domain, Whole) or parameter is VC_DIM
    if parameter is TRAIN_ERROR_RATE or low <= 0:
        inner = [Decimal(f"{float(first) * (1 - share) + float(last) * share:.12g}") for share in shares]
    else:
        logs = [log_of(first) * (1 - share) + log_of(last) * share for share in shares]
        inner = [Decimal(math.exp(log)) if is_whole else Decimal(log).exp(_SHORT) for log in logs]
    if is_whole:
        inner = [Decimal(round(value)) for value in inner]
    return list(dict.fromkeys([first, *(value for value in inner if low < value < high), last]))
