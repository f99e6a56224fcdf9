"""Tell learners apart, so that the runs of one are never resumed by another.

A learner's outline is its classes and parameters. Its fingerprint also takes in what an outline misses: the user's
own code, the defaults, closures and globals that the code reads, and the state of other objects.
"""

import copyreg
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from vcexplore.learning.estimators.parts import (
    KNOWN_PACKAGES,
    captured_by,
    is_estimator,
    is_installed,
    nested_code_objects,
)

_SIMPLE = (type(None), type(...), bool, int, float, complex, str, bytes)
_MOST_VALUES = 1_000_000


class Fingerprint(NamedTuple):
    """A digest of the code and state that a learner depends on, beyond its classes and parameters."""

    #: Empty where the outline says everything.
    digest: str
    #: Something that the learner depends on and that cannot be read, in words.
    unreadable: str | None = None


def outline(value: Any, within: tuple[int, ...] = ()) -> str:
    """Return a value's classes and parameters as text, without memory addresses.

    Files of runs hold a digest of this text, so it must not change.
    """
    if id(value) in within:
        return "..."
    within = (*within, id(value))
    if is_estimator(value):
        return f"{_full_name(type(value))}{outline(value.get_params(deep=False), within)}"
    if isinstance(value, Mapping):
        return outline(sorted(value.items(), key=lambda item: str(item[0])), within)
    if isinstance(value, list | tuple):
        return f"({', '.join(outline(item, within) for item in value)})"
    if isinstance(value, set | frozenset) and any(isinstance(item, str) for item in value):
        # Their order differs from process to process.
        return outline(sorted(value, key=repr), within)
    if isinstance(value, np.ndarray | np.random.RandomState):
        return _hash_value(value)
    if code := getattr(value, "__code__", None):
        captured = [item for item in captured_by(value).values() if item is not value]
        return outline([value.__qualname__, code.co_code, code.co_names, code.co_consts, captured], within)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))


def fingerprint_of(value: Any, *, always: bool = False) -> Fingerprint:
    """Return a value's fingerprint. With `always`, it has a digest even where the outline says everything."""
    reader = _Reader()
    try:
        text = reader.read(value, "a parameter")
    except (RecursionError, _TooManyValues):
        return Fingerprint("0", "more values than can be compared")
    except Exception as error:
        # Reading calls the user's own get_params and __getattr__, which may raise anything.
        return Fingerprint("0", f"an object that raised {type(error).__name__} when it was read")
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    return Fingerprint(digest if always or reader.beyond_outline else "", reader.unreadable)


class _TooManyValues(Exception):
    """Raised when a learner refers to more values than can be compared."""

    pass


class _Reader:
    """Serialises a value and all that it refers to as text, which is the same in every process."""

    def __init__(self) -> None:
        self.beyond_outline = False
        self.unreadable: str | None = None
        self._count = 0
        self._open: list[int] = []
        self._definitions: dict[int, str] = {}

    def read(self, value: Any, where: str) -> str:
        """Return the text for a value. `where` says where it was found, for the message if it cannot be read."""
        self._count += 1
        if self._count > _MOST_VALUES:
            raise _TooManyValues
        if type(value) in _SIMPLE:
            return hex(value) if type(value) is int else repr(value)
        if id(value) in self._definitions:
            return self._definitions[id(value)]
        if id(value) in self._open:
            return f"<{len(self._open) - self._open.index(id(value))} up>"
        self._open.append(id(value))
        text = self._read_compound(value, where)
        self._open.pop()
        if isinstance(value, type | FunctionType):
            text = self._definitions[id(value)] = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        return text

    def _read_all(self, values: Iterable[Any], where: str) -> str:
        return f"({','.join(self.read(value, where) for value in values)})"

    def _read_compound(self, value: Any, where: str) -> str:
        if type(value) in (list, tuple):
            return self._read_all(value, where)
        if type(value) is dict:
            return self._read_all(value.items(), where)
        if isinstance(value, set | frozenset):
            return str(sorted(self.read(item, where) for item in value))
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            return _hash_value(value)
        if isinstance(value, np.ufunc):
            return value.__name__
        if isinstance(value, type):
            return self._read_class(value)
        if isinstance(value, FunctionType):
            return self._read_function(value)
        if is_estimator(value):
            return self._read_estimator(value, where)
        if _is_plain_splitter(value):
            return repr(value)
        self.beyond_outline = True
        if isinstance(value, CodeType):
            return self._read_all([value.co_code, value.co_consts, value.co_names], where)
        if isinstance(value, MethodType):
            return self._read_all([value.__func__, value.__self__], where)
        if isinstance(value, BuiltinFunctionType):
            return self._read_all([value.__name__, value.__self__], where)
        if isinstance(value, staticmethod | classmethod):
            return self.read(value.__func__, where)
        if isinstance(value, property):
            return self.read(value.fget, where)
        if isinstance(value, ModuleType) and is_installed(value.__name__):
            return value.__name__
        return self._read_state(value, where)

    def _read_estimator(self, estimator: Any, where: str) -> str:
        """Return the text for an estimator, with its fitted state if it has any, as a frozen step does."""
        params = estimator.get_params(deep=False)
        state = getattr(estimator, "__dict__", {})
        if any(name.endswith("_") and not name.startswith("_") for name in state.keys() - params.keys()):
            self.beyond_outline = True
            return self._read_state(estimator, where)
        return self._read_all([type(estimator), params], where)

    def _read_state(self, value: Any, where: str) -> str:
        """Return the text for what pickle would keep of an object."""
        try:
            reduce: Any = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            self.unreadable = self.unreadable or f"{where} (a {type(value).__name__})"
            return _full_name(type(value))
        if isinstance(reduced, str):
            # Known by its name alone, as a cached function is.
            return self._read_all([reduced, getattr(value, "__wrapped__", None)], where)
        parts = [list(part) if isinstance(part, Iterator) else part for part in reduced]
        if type(value).__module__.startswith("scipy.stats"):
            parts = list(map(_without_generator, parts))
        return self._read_all(parts, where)

    def _read_class(self, kind: type) -> str:
        self._note_module(kind.__module__)
        if is_installed(kind.__module__):
            return _full_name(kind)
        members = [
            name + self.read(member, f"{kind.__name__}.{name}")
            for name, member in sorted(vars(kind).items())
            if not _is_bookkeeping(name, member)
        ]
        return f"{kind.__qualname__}{members}{self._read_all(kind.__bases__, kind.__name__)}"

    def _read_function(self, function: FunctionType) -> str:
        module, name = function.__globals__.get("__name__", ""), function.__name__
        self._note_module(module)
        names = sorted({name for code in nested_code_objects(function.__code__) for name in code.co_names})
        found = {f"the variable {key} of {name}": value for key, value in captured_by(function).items()}
        if is_installed(module):
            # A library's decorator may wrap the user's function.
            wrapped = getattr(function, "__wrapped__", None)
            return self._read_all([module, function.__qualname__, wrapped or list(found.values())], name)
        found |= {f"the global {key}": function.__globals__[key] for key in names if key in function.__globals__}
        found[f"a default of {name}"] = function.__defaults__, function.__kwdefaults__
        read = [self.read(_used_part(value, names), where) for where, value in found.items()]
        return f"{self.read(function.__code__, name)}{read}"

    def _note_module(self, module: str) -> None:
        """Record that the outline is not enough, if the module is outside the known packages."""
        if module.partition(".")[0] not in KNOWN_PACKAGES:
            self.beyond_outline = True


def _is_plain_splitter(value: Any) -> bool:
    """Return whether a value is a scikit-learn splitter whose repr says everything, such as KFold."""
    own = type(value).__module__.startswith("sklearn.model_selection") and hasattr(value, "split")
    return own and all(type(item) in _SIMPLE for item in vars(value).values())


def _without_generator(state: Any) -> Any:
    """Return a SciPy distribution's state without NumPy's global generator, which differs between processes."""
    return {key: item for key, item in state.items() if key != "_random_state"} if type(state) is dict else state


def _used_part(value: Any, names: list[str]) -> Any:
    """Return the value itself or, for a user's module, only its attributes among `names`."""
    if isinstance(value, ModuleType) and not is_installed(value.__name__):
        return {name: vars(value)[name] for name in names if name in vars(value)}
    return value


def _is_bookkeeping(name: str, member: Any) -> bool:
    """Return whether Python or scikit-learn added this member to a class by itself."""
    if name.startswith("__") and name.endswith("__"):
        return not isinstance(member, FunctionType)
    return name == "_abc_impl" or type(member).__name__ in ("member_descriptor", "RequestMethod")


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _hash_value(value: Any) -> str:
    import joblib

    return str(joblib.hash(value))
