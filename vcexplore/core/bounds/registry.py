"""The bounds that are known, and what follows from them."""

from collections.abc import Callable
from typing import Any, ParamSpec

from vcexplore.core.bounds.base import Bound
from vcexplore.params.parameter import Parameter

Fields = ParamSpec("Fields")

#: By id, in the order of their declarations: the built-in ones, and then the user's own.
BOUNDS: dict[str, Bound] = {}


def _make_registrar(make: Callable[Fields, Bound]) -> Callable[Fields, None]:
    """Return a function that takes the arguments of `make`, and adds the bound to `BOUNDS`."""

    def add(*positional: Fields.args, **named: Fields.kwargs) -> None:
        bound = make(*positional, **named)
        BOUNDS[bound.id] = bound

    return add


#: Declares a bound. Its arguments are the fields of `Bound`.
register = _make_registrar(Bound)


def built_in_bounds() -> dict[str, Bound]:
    """Return the bounds that come with the package, by id."""
    return {name: bound for name, bound in BOUNDS.items() if bound.built_in}


def tabled_bounds() -> dict[str, Bound]:
    """Return the bounds that stored tables hold, by id."""
    return {name: bound for name, bound in BOUNDS.items() if bound.is_tabled}


def bound_inputs() -> dict[str, Parameter[Any]]:
    """Return the bounds' own inputs, by name. Bounds that share a name share the parameter."""
    return {parameter.name: parameter for bound in BOUNDS.values() for parameter in bound.inputs}
