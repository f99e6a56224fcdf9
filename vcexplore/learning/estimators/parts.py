"""The one walk through an estimator: its steps, grids and splitters, and what the code in it refers to."""

import dis
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

#: What these packages' own classes and functions do is settled by their names.
KNOWN_PACKAGES = ("builtins", "numpy", "scipy", "sklearn", "vcexplore")
_SIMPLE = (bool, int, float, str, bytes)


class Found(NamedTuple):
    """A value that `walk` has reached, and where it was held."""

    value: Any
    #: The estimator that has the value as a parameter. None for anything else, such as an item of a list.
    owner: Any = None
    #: The name of the parameter or the variable that holds it.
    name: str = ""


def is_estimator(value: Any) -> bool:
    """Return whether a value is an estimator instance, which has `get_params`."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def parts_of(value: Any) -> Iterator[Any]:
    """Yield every estimator within, however deep, and outer ones first."""
    return (found.value for found in walk(value) if is_estimator(found.value))


def walk(root: Any, *, closed: tuple[type, ...] = (), through_code: bool = False) -> Iterator[Found]:
    """Yield every value within `root`, depth first in the order of the parameters, but not inside `closed` classes.

    `through_code` adds what a copy of the estimator would share with it, or would carry along unchanged: whatever
    its functions capture, are bound to, or read from the user's modules.
    """
    waiting, opened = [Found(root)], {}
    while waiting:
        yield (found := waiting.pop())
        if isinstance(value := found.value, closed) or id(value) in opened:
            continue
        # The value is kept, so that no other takes its id.
        opened[id(value)] = value
        inner = [*_contents_of(found), *(_references_of(found) if through_code else ())]
        waiting += [each for each in reversed(inner) if type(each.value) not in _SIMPLE]


def _contents_of(found: Found) -> Iterator[Found]:
    """Yield an estimator's parameters, or a container's items."""
    value = found.value
    if is_estimator(value) and callable(value.get_params):
        yield from (Found(item, value, name) for name, item in value.get_params(deep=False).items())
    elif isinstance(value, Mapping | list | tuple | set | frozenset):
        yield from (Found(item, name=found.name) for item in (value.values() if isinstance(value, Mapping) else value))


def _references_of(found: Found) -> Iterator[Found]:
    """Yield what a function, method, class or user's object refers to."""
    value = found.value
    if isinstance(value, MethodType):
        yield from (Found(value.__self__, name=found.name), Found(value.__func__))
    elif isinstance(value, partial):
        yield from (Found(value.func), Found(value.args, name="an argument of partial"))
        yield from _found_by_name(value.keywords)
    elif isinstance(value, FunctionType):
        yield from _found_by_name(captured_by(value))
        yield Found([value.__defaults__, value.__kwdefaults__], name=f"a default of {value.__name__}")
        if not is_installed(value.__globals__.get("__name__", "")):
            yield from _found_by_name(_globals_read_by(value))
    elif isinstance(value, type):
        for kind in value.__mro__:
            if not is_installed(kind.__module__):
                yield from _found_by_name({name: getattr(item, "__func__", item) for name, item in vars(kind).items()})
    elif not isinstance(value, ModuleType):
        is_users = not is_installed(type(value).__module__)
        if is_users:
            yield Found(type(value))
        if is_users or callable(value):
            yield from _found_by_name(getattr(value, "__dict__", {}))


def _found_by_name(values: Mapping[str, Any]) -> Iterator[Found]:
    return (Found(value, name=name) for name, value in values.items())


def _globals_read_by(function: FunctionType) -> dict[str, Any]:
    """Return the globals that a function reads, and the attributes that it names of any user's module among them."""
    codes, found = list(nested_code_objects(function.__code__)), {}
    for step in (step for code in codes for step in dis.get_instructions(code)):
        if step.opname == "LOAD_GLOBAL" and step.argval in function.__globals__:
            found[step.argval] = value = function.__globals__[step.argval]
            if isinstance(value, ModuleType) and not is_installed(value.__name__):
                names = (name for code in codes for name in code.co_names if name in vars(value))
                found |= {f"{step.argval}.{name}": vars(value)[name] for name in names}
    return found


def nested_code_objects(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object and all those nested in it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from nested_code_objects(inner)


def captured_by(function: Any) -> dict[str, Any]:
    """Return the variables of a function's closure, by name."""
    captured = {}
    for name, cell in zip(function.__code__.co_freevars, getattr(function, "__closure__", None) or (), strict=False):
        with suppress(ValueError):  # a variable that has no value yet
            captured[name] = cell.cell_contents
    return captured


def is_installed(module: str) -> bool:
    """Return whether a module belongs to Python or an installed package, and is not the user's own."""
    package = module.partition(".")[0]
    if package in KNOWN_PACKAGES or package in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or package == "__main__":
        return False
    path = Path(file)
    return path.is_relative_to(sysconfig.get_path("stdlib")) or bool({"site-packages", "dist-packages"} & {*path.parts})
