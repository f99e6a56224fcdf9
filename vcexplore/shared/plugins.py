"""Users' own bounds: from the decorator, from a file that they name, and from packages that they installed."""

import os
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

from vcexplore.base.errors import InputError, VcexploreError, quoted
from vcexplore.core.bibliography import Source
from vcexplore.core.bounds import BOUNDS, TARGETS, Setting, Target, bound_inputs, built_in_bounds
from vcexplore.core.bounds.base import UNSTATED_SCOPE, Formula
from vcexplore.core.bounds.formula.expression import Symbol
from vcexplore.core.bounds.registry import register
from vcexplore.params.domains import Choice, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.citations import CITED_METHODS
from vcexplore.shared.parameters.common import PLUGIN
from vcexplore.store.files import user_path

ENTRY_POINT_GROUP = "vcexplore.bounds"

Decorated = TypeVar("Decorated", bound=Formula)
Plugins = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_ID = re.compile(r"[a-z0-9][a-z0-9_.+-]{0,39}")
_INPUT_NAME = re.compile(r"[a-z][a-z0-9_]*")
# These mean something else where a bound's id is asked for.
_RESERVED_IDS = ("tightest", "epsilon", *CITED_METHODS)

#: For each file that has run: its content then, and the ids that it declared.
_loaded: dict[Path, tuple[bytes, list[str]]] = {}


def bound(
    id: str,
    *,
    target: Target = "true_risk",
    inputs: Sequence[Parameter[Any] | str] = (),
    holds_for: str | Callable[[Setting], str] = UNSTATED_SCOPE,
    name: str = "",
    formula: str = "",
    origin: str = "your own",
    about: str = "",
    sources: Sequence[Source] = (),
    sides: int = 1,
    reviewed: bool = False,
    caveat: str | None = None,
    replace: bool = False,
) -> Callable[[Decorated], Decorated]:
    """Declare the decorated function as a bound of your own.

    The function gets a `Setting`, and returns an upper limit on the target that holds with probability at least
    1−δ, or None where it does not apply. The bound then stands beside the built-in ones, marked as yours. If it
    raises or returns NaN, only its own row is lost.

    Parameters
    ----------
    id : str
        Up to 40 small letters, digits and hyphens. It must not be taken.
    target : str
        What it limits, such as "true_risk" or "test_error".
    inputs : sequence of Parameter or str
        Its own inputs. Each becomes a flag and a field, and reaches the function as a keyword argument. If
        vcexplore uses its name too, the flag gets the id in front: --my-bound-margin.
        A name stands for another bound's input: "kl" makes yours a PAC-Bayes bound, and "compression_size" a
        compression bound, to which "stable" may be added.
    holds_for : str or callable
        Completes "This holds for …". In text, {name} stands for the value of that input.
    name : str
        For legends; the id unless given.
    formula, origin, about : str
        For the explorer's description. Unless they are given, `formula` is read from the function, and `about` is
        its docstring.
    sources : sequence of Source
        What `cite` gives for it.
    sides : int
        2 if the same margin also holds downwards.
    reviewed : bool
        Whether its theorem is published.
    caveat : str
        A warning that must travel with the number.
    replace : bool
        Let it take the place of an earlier bound of your own, as when a notebook's cell runs again.

    Returns
    -------
    callable
        A decorator, which returns the function unchanged.

    References
    ----------
    Abu-Mostafa, Magdon-Ismail, Lin (2012), Learning From Data, has the bound of the example.

    Examples
    --------
    >>> import math, vcexplore
    >>> @vcexplore.bound("my-bound", target="true_risk")
    ... def my_bound(at):
    ...     return at.rate + math.sqrt(8 * (at.complexity(2 * at.train_size) + math.log(4)) / at.train_size)
    >>> round(vcexplore.compare(train_size=1000, train_errors=50, vc_dim=10)["my-bound"].limit, 4)
    0.7726
    """
    _check_id(id, replace)
    checked_target, checked_sides = Choice(TARGETS).check("target", target), Whole(1, 2).check("sides", sides)
    declared = [_check_input(given, id) for given in inputs]
    own_inputs = tuple(_rename_if_taken(given, id) for given in declared)
    renamed = {outer.name: own.name for outer, own in zip(own_inputs, declared, strict=True) if outer is not own}
    if not all(isinstance(source, Source) for source in sources):
        raise InputError(f"the sources of {id} must be a list of vcexplore.Source")
    texts = {"name": name, "formula": formula, "origin": origin, "about": about, "caveat": caveat or ""}
    for argument, text in (texts if callable(holds_for) else texts | {"holds_for": holds_for}).items():
        if not isinstance(text, str):
            raise InputError(f"the {argument} of {id} must be text, not {quoted(text)}")

    def add(compute: Decorated) -> Decorated:
        _check_id(id, replace)
        from vcexplore.core.bounds.formula.transcript import transcribe

        symbols = {own.name: _as_symbol(own.name, outer) for outer, own in zip(own_inputs, declared, strict=True)}
        register(
            compute,
            id,
            target=checked_target,
            name=name or id,
            holds_for=holds_for,
            stated_formula=formula,
            transcript=transcribe(compute, symbols),
            origin=origin,
            about=about or (compute.__doc__ or "A bound of your own.").strip().partition("\n")[0],
            examples=(),
            sources=tuple(sources),
            sides=checked_sides,
            inputs=own_inputs,
            declared_names=renamed,
            reviewed=bool(reviewed),
            caveat=caveat,
            built_in=False,
        )
        return compute

    return add


def _as_symbol(name: str, parameter: Parameter[Any]) -> Symbol:
    """Return the symbol that stands for an input in a formula."""
    return Symbol(name, parameter.help, lambda setting: setting.inputs.get(parameter.name, parameter.default))


def _check_id(bound_id: object, replace: bool) -> None:
    if not isinstance(bound_id, str):
        raise InputError('a bound needs an id, as in @vcexplore.bound("my-bound", target="true_risk")')
    if not _ID.fullmatch(bound_id):
        raise InputError(f"a bound's id must be up to 40 small letters, digits and hyphens, not {quoted(bound_id)}")
    earlier = BOUNDS.get(bound_id)
    if bound_id in _RESERVED_IDS or (earlier is not None and earlier.built_in):
        raise InputError(f"the id {bound_id} is taken by vcexplore itself; choose another")
    if earlier is not None and not replace:
        raise InputError(f"the id {bound_id} is taken by another bound of yours; choose another, or add replace=True")


def _check_input(parameter: object, bound_id: str) -> Parameter[Any]:
    if isinstance(parameter, str) and parameter in bound_inputs():
        return bound_inputs()[parameter]
    if not isinstance(parameter, Parameter) or not _INPUT_NAME.fullmatch(parameter.name):
        raise InputError(
            f"each input of {bound_id} must be a vcexplore.Parameter with a name such as radius, "
            f"or one of the names {', '.join(bound_inputs())}"
        )
    return parameter


def _rename_if_taken(parameter: Parameter[Any], bound_id: str) -> Parameter[Any]:
    """Return the input, with the bound's id before its name if vcexplore uses that name itself."""
    if bound_inputs().get(parameter.name) is parameter:
        return parameter
    commands = (command.parameters for command in all_commands().values() if command.takes_bound_inputs)
    built_in = chain(*commands, *(other.inputs for other in built_in_bounds().values()))
    if any(given.name == parameter.name for given in built_in):
        parameter = parameter.but(name=f"{re.sub(r'[.+-]', '_', bound_id)}_{parameter.name}", short_flag=None)
    for other in BOUNDS.values():
        if other.id != bound_id and any(given.name == parameter.name for given in other.inputs):
            raise InputError(
                f"the input {parameter.name} of {bound_id} has the name of another parameter; choose another name, "
                f'or write inputs=["{parameter.name}"] to share it with {other.id}'
            )
    return parameter


def read_plugins(given: Arguments) -> None:
    """Load the installed plug-ins and those that `plugin` names. Call it before reading an argument about bounds."""
    given.notes += load_plugins(cast("Plugins | None", given.unchecked(PLUGIN)))


def load_plugins(files: Plugins | None = None) -> list[str]:
    """Declare the bounds of the installed packages and of the files named. Return a note for each package that fails.

    Like an import, this lasts for the rest of the process. A file runs again only when it has changed.
    """
    notes = list(_load_installed())
    named = files if isinstance(files, Iterable) and not isinstance(files, str) else [] if files is None else [files]
    for file in named:
        _load_file(user_path(file))
    return notes


@cache
def _load_installed() -> tuple[str, ...]:
    from importlib.metadata import entry_points

    notes = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        if failure := _declare_all_or_none(entry.load):
            notes.append(
                f"The installed plug-in {entry.name} ({entry.value}) was skipped: {_describe_failure(failure)}."
            )
    return tuple(notes)


def _load_file(path: Path) -> None:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"`plugin` {path} must be a Python file")
        content, resolved = path.read_bytes(), path.resolve()
    except OSError as error:
        raise InputError(f"`plugin` {path} cannot be read: {error.strerror}") from None
    if resolved in _loaded:
        earlier_content, earlier_ids = _loaded[resolved]
        if earlier_content == content and BOUNDS.keys() >= set(earlier_ids):
            return
        _withdraw(_loaded.pop(resolved)[1])
    before = set(BOUNDS)
    if failure := _declare_all_or_none(lambda: _run(path)):
        raise InputError(f"`plugin` {path}{_describe_line(failure, path)}: {_describe_failure(failure)}") from failure
    declared = [name for name in BOUNDS if name not in before]
    if not declared:
        raise InputError(f'`plugin` {path} declares no bound; put @vcexplore.bound("my-bound") before a function')
    _loaded[resolved] = content, declared


def _run(path: Path) -> None:
    """Run a plug-in file. It can import the modules beside it, which come last so that they hide no package."""
    folder = str(path.resolve().parent)
    sys.path.append(folder)
    try:
        runpy.run_path(str(path), run_name="vcexplore_plugin")
    finally:
        if sys.path[-1:] == [folder]:
            sys.path.pop()


def _declare_all_or_none(load: Callable[[], object]) -> BaseException | None:
    """Call `load`. If it fails, withdraw the bounds that it declared and return the exception."""
    before = dict(BOUNDS)
    try:
        load()
    except (Exception, SystemExit) as failure:
        _withdraw(BOUNDS.keys() - before.keys())
        BOUNDS.update(before)
        return failure
    return None


def _withdraw(ids: Iterable[str]) -> None:
    for bound_id in ids:
        BOUNDS.pop(bound_id, None)


def _describe_line(failure: BaseException, path: Path) -> str:
    lines = [line for frame, line in traceback.walk_tb(failure.__traceback__) if frame.f_code.co_filename == str(path)]
    if isinstance(failure, SyntaxError) and failure.filename == str(path) and failure.lineno:
        lines.append(failure.lineno)
    return f", line {lines[-1]}" if lines else ""


def _describe_failure(failure: BaseException) -> str:
    if isinstance(failure, VcexploreError):
        return str(failure)
    return f"{type(failure).__name__}: {failure.msg if isinstance(failure, SyntaxError) else failure}"
