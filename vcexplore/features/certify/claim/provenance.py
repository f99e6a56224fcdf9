"""What it takes to check a claim and to repeat it: its arguments, its files' checksums, and the libraries' versions."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, Any, NamedTuple

from vcexplore.features.certify.claim.result import Claim
from vcexplore.params.domains import File, OutputFile
from vcexplore.shared.command import Command
from vcexplore.store.files import user_path

_STEP_BYTES = 1 << 20
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn")


class Checksum(NamedTuple):
    """The size and the SHA-256 of a file."""

    name: str
    size: int
    sha256: str


class Provenance(NamedTuple):
    """How a claim came about."""

    command: Command
    #: The arguments that were given, and any that were drawn at random.
    arguments: Mapping[str, Any]
    inputs: tuple[Checksum, ...]
    saved_models: tuple[Checksum, ...]
    date: datetime


def hash_inputs(command: Command, given: Mapping[str, Any]) -> list[Checksum]:
    """Return the checksums of the input files. Call it just before they are read, since they may change later."""
    names = [
        os.fspath(value)
        for argument, value in given.items()
        if isinstance(value, str | os.PathLike)
        and isinstance(domain := command.by_name[argument].domain, File)
        and not isinstance(domain, OutputFile)
    ]
    return [checksum for name in names if (checksum := _hash_file(name))]


def find_provenance(command: Command, given: Mapping[str, Any], claim: Claim, inputs: Sequence[Checksum]) -> Provenance:
    """Return how a claim that has just been made came about. `inputs` are from `hash_inputs`."""
    by_name = {each.name: each for each in inputs}
    for piped in (file for file in claim.inputs if file.name not in by_name):
        with piped.open_given() as stream:
            by_name[piped.name] = _hash_stream(piped.name, stream)
    # A result repeats the path of an output only if it wrote that file.
    written = (getattr(claim, each.name, None) for each in command.parameters if isinstance(each.domain, OutputFile))
    saved = tuple(checksum for path in written if path and (checksum := _hash_file(path)))
    return Provenance(command, {**given, **claim.drawn_arguments}, tuple(by_name.values()), saved, datetime.now(UTC))


def find_versions(model: Any) -> dict[str, str]:
    """Return the versions of Python, of the libraries that compute a claim, and of those that `model` is made of."""
    import platform
    from importlib.metadata import version

    versions = {"Python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    parts = [model, *(model.get_params().values() if hasattr(model, "get_params") else ())]
    packages = {base.__module__.partition(".")[0] for part in parts for base in type(part).__mro__}
    for package in sorted(packages - {"vcexplore", "sklearn", *sys.stdlib_module_names}):
        if found := getattr(sys.modules.get(package), "__version__", None):
            versions[package] = str(found)
    return versions


def _hash_file(name: str) -> Checksum | None:
    """Return the checksum of a file as it is stored, so that sha256sum agrees, or None for a pipe."""
    with suppress(OSError):
        if name != "-" and (path := user_path(name)).is_file():
            with path.open("rb") as stream:
                return _hash_stream(name, stream)
    return None


def _hash_stream(name: str, stream: IO[bytes]) -> Checksum:
    import hashlib

    digest, size = hashlib.sha256(), 0
    while step := stream.read(_STEP_BYTES):
        digest.update(step)
        size += len(step)
    return Checksum(name, size, digest.hexdigest())
