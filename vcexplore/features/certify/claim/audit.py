"""Write the page that `report` asks for."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from vcexplore.base.errors import InputError
from vcexplore.features.certify.claim.markdown import as_markdown
from vcexplore.features.certify.claim.provenance import Provenance, find_provenance, hash_inputs
from vcexplore.features.certify.claim.result import Claim
from vcexplore.features.certify.gate_parameters import REPORT
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.command import Command
from vcexplore.shared.output_files import check_files
from vcexplore.shared.parameters.common import FORCE
from vcexplore.store.files import replace_atomically, user_path
from vcexplore.store.seal import append_seal

Answer = TypeVar("Answer", bound=Claim)


def answer_and_report(command: Command, arguments: Arguments, answer: Callable[[], Answer]) -> Answer:
    """Return the command's answer, and write its report if one is asked for. A bad path is refused before any work."""
    path, force = arguments.read_optional(REPORT), arguments.read(FORCE)
    if path is None:
        # The inputs can open their files again, and so cannot be pickled.
        return replace(answer(), inputs=())
    if path in ("", "-"):
        raise InputError("`report` must be the path of a file, such as report.md")
    given = arguments.changed(command.parameters)
    with replace_atomically(user_path(path)) as temporary:
        inputs = hash_inputs(command, given)
        claim = answer()
        write_report(temporary, claim, find_provenance(command, given, claim, inputs))
        # The command checked the path before it started, but a file may have been made or edited since.
        check_files(command.name, command.by_name, {REPORT.name: path, FORCE.name: force})
    return replace(claim, inputs=(), report=os.fspath(path))


def write_report(path: Path, claim: Claim, provenance: Provenance) -> None:
    """Write a claim's page in Markdown, sealed so that a later run can tell whether it was edited."""
    path.write_text(as_markdown(claim, provenance), encoding="utf-8", newline="")
    append_seal(path, provenance.command.name, REPORT.name)
