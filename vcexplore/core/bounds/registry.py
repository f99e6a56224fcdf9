"""The bounds that are known, and what follows from them."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from vcexplore.core.bounds.base import Bound, Formula
from vcexplore.params.parameter import Parameter

Fields = ParamSpec("Fields")
Decorated = TypeVar("Decorated", bound=Formula)

#: By id, in the order of their declarations: the built-in ones, and then the user's own.
BOUNDS: dict[str, Bound] = {}


def _make_decorator(
    make: Callable[Concatenate[Formula, Fields], Bound],
) -> Callable[Fields, Callable[[Decorated], Decorated]]:
    """Return a decorator factory that takes the arguments of `make`, and registers the bound in `BOUNDS`."""

    def declare(*positional: Fields.args, **named: Fields.kwargs) -> Callable[[Decorated], Decorated]:
        def add(compute: Decorated) -> Decorated:
            bound = make(compute, *positional, **named)
            BOUNDS[bound.id] = bound
            return compute

        return add

    return declare


#: Decorates a formula. Its arguments are the fields of `Bound`, from `id` on.
declare = _make_decorator(Bound)


def built_in_bounds() -> dict[str, Bound]:
    return {name: bound for name, bound in BOUNDS.items() if bound.built_in}


def tabled_bounds() -> dict[str, Bound]:
    """Return the bounds that stored tables hold, by id."""
    return {name: bound for name, bound in BOUNDS.items() if bound.is_tabled}


def bound_inputs() -> dict[str, Parameter[Any]]:
    """Return the bounds' own inputs, by name. Bounds that share a name share the parameter."""
    return {parameter.name: parameter for bound in BOUNDS.values() for parameter in bound.inputs}
