"""`report`: one page about a claim, with what it takes to check its inputs and to repeat it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Any, TypeVar

from vcexplore.base.errors import InputError
from vcexplore.features.certify.claim.markdown import as_markdown
from vcexplore.features.certify.claim.result import Checksum, Claim, Provenance
from vcexplore.features.certify.gate_parameters import REPORT
from vcexplore.params.domains import File, OutputFile
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import FORCE
from vcexplore.store.files import replacing, user_path
from vcexplore.store.seal import append_seal

Answer = TypeVar("Answer", bound=Claim)

_STEP_BYTES = 1 << 20


def audited(command: Command, arguments: Arguments, answer: Callable[[], Answer]) -> Answer:
    """The command's answer, and its report if one is asked for. A path that will not do is refused before any work."""
    # `force` has already served in the command's check of its output files.
    path, _ = arguments.read_optional(REPORT), arguments.read(FORCE)
    if path is None:
        # What can open a file again cannot be pickled.
        return replace(answer(), inputs=())
    if path in ("", "-"):
        raise InputError("`report` must be the path of a file, such as report.md")
    given = arguments.changed(command.parameters)
    with replacing(user_path(path)) as temporary:
        on_disk = [_on_disk(name) for name in _input_paths(command, given)]
        claim = answer()
        hashed = {each.name: each for each in on_disk if each is not None}
        for piped in (file for file in claim.inputs if file.name not in hashed):
            with piped.open_given() as stream:
                hashed[piped.name] = _hashed(piped.name, stream)
        provenance = Provenance(command, {**given, **claim.drawn_arguments}, tuple(hashed.values()), datetime.now(UTC))
        temporary.write_text(as_markdown(claim, provenance), encoding="utf-8", newline="")
        append_seal(temporary, command.name, "report")
    return replace(claim, inputs=(), report=os.fspath(path))


def _input_paths(command: Command, given: Mapping[str, Any]) -> Iterator[str]:
    for argument, value in given.items():
        domain = command.by_name[argument].domain
        if isinstance(value, str | os.PathLike) and isinstance(domain, File) and not isinstance(domain, OutputFile):
            yield os.fspath(value)


def _on_disk(name: str) -> Checksum | None:
    """The bytes as they lie there, packed or not, so that sha256sum agrees. A pipe is left to its reader."""
    with suppress(OSError):
        if name != "-" and (path := user_path(name)).is_file():
            with path.open("rb") as stream:
                return _hashed(name, stream)
    return None


def _hashed(name: str, stream: IO[bytes]) -> Checksum:
    import hashlib

    digest, size = hashlib.sha256(), 0
    while step := stream.read(_STEP_BYTES):
        digest.update(step)
        size += len(step)
    return Checksum(name, size, digest.hexdigest())
