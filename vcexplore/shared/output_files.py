"""The one rule on replacing files, which the command line, the library and the explorer apply before any work.

An input is never replaced. Any other file is replaced only with consent, unless its seal proves that it is the same
command's own unedited output.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.params.domains import File, OutputFile
from vcexplore.params.parameter import Parameter
from vcexplore.store.files import is_read_only, user_path
from vcexplore.store.seal import is_sealed

Parameters = Mapping[str, Parameter[Any]]


def check_files(command: str, parameters: Parameters, arguments: Mapping[str, Any]) -> None:
    """Raise an `InputError` if an output may not be replaced. Nobody is asked, so only `force` gives consent."""
    refuse_protected_files(parameters, arguments)
    if not arguments.get("force"):
        for name, problem in files_in_the_way(command, parameters, arguments):
            raise needs_force(name, problem)


def refuse_protected_files(parameters: Parameters, arguments: Mapping[str, Any]) -> None:
    """Refuse an output that not even `force` allows."""
    files = list(_named_files(parameters, arguments))
    for name, domain, path in reversed(files):
        if isinstance(domain, OutputFile):
            others = [(f"also `{other}`", other_path) for other, _, other_path in files if other != name]
            if role := protected_role(path, others):
                raise InputError(f"`{name}` would overwrite {path}, which is {role}; choose another name")


def protected_role(path: Path, in_use: Iterable[tuple[str, Path]]) -> str | None:
    """Return what the file is, if it may never be replaced. `in_use` pairs such words with a path."""
    for role, other in in_use:
        if _are_one_file(path, other):
            return role
    try:
        status = path.stat()
    except OSError:
        return None
    for role, stream_status in _standard_streams():
        if status.st_ino and os.path.samestat(status, stream_status):
            return role
    # Which modules a model or a plug-in imports is known only once it has run.
    if ".py" in (path.suffix.lower(), path.resolve().suffix.lower()):
        return "Python code that a model or a plug-in may import"
    return None


def files_in_the_way(command: str, parameters: Parameters, arguments: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the name of each output that needs consent, with the reason in words."""
    for name, domain, path in _named_files(parameters, arguments):
        if isinstance(domain, OutputFile) and not domain.appends:
            reason = None
            with suppress(OSError):  # writing it will say what is wrong with the path
                reason = _reason_to_ask(path, command, name, domain.kind)
            if reason:
                yield name, f"{path} {reason}"


def needs_force(name: str, problem: str) -> InputError:
    """Return the error for an output that exists and may not be replaced without consent."""
    return InputError(f"`{name}` {problem}; choose another name, or add `force` to replace it")


def _reason_to_ask(path: Path, command: str, argument: str, kind: str) -> str | None:
    """Return why replacing the file needs consent, or None if it does not."""
    if not path.is_file():
        return None
    if is_read_only(path):
        return "is read-only"
    if not path.stat().st_size or (os.access(path, os.R_OK) and is_sealed(path, command, argument)):
        return None
    return f"exists and is not {kind} as this command left it" if kind else "exists"


def _standard_streams() -> Iterator[tuple[str, os.stat_result]]:
    """Yield the files that the shell has attached. The program may have moved a stream to another descriptor."""
    streams = {
        "standard input": (sys.stdin, 0),
        "standard output": (sys.__stdout__, 1),
        "standard error": (sys.__stderr__, 2),
    }
    for name, (stream, usual_descriptor) in streams.items():
        with suppress(OSError):
            yield f"also {name}", os.fstat(usual_descriptor)
        with suppress(OSError, ValueError):
            if stream is not None:
                yield f"also {name}", os.fstat(stream.fileno())


def _named_files(parameters: Parameters, arguments: Mapping[str, Any]) -> Iterator[tuple[str, File, Path]]:
    """Yield (argument, domain, path) for each file that the arguments name."""
    for name, parameter in parameters.items():
        if isinstance(parameter.domain, File):
            given = arguments.get(name)
            for path in given if parameter.repeatable and isinstance(given, list | tuple) else [given]:
                if isinstance(path, str | os.PathLike) and "\0" not in str(path):
                    yield name, parameter.domain, user_path(path)


def _are_one_file(first: Path, second: Path) -> bool:
    """Compare two paths, also through a link, or in another letter case where the system ignores that."""
    try:
        return first.samefile(second)
    except OSError:
        return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))
