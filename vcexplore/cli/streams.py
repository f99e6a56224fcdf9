"""Keep the program's output apart from what a learner prints, be it from C or from a worker process."""

import io
import os
import sys
from pathlib import Path


def use_utf8() -> None:
    """Greek letters and borders do not exist in Latin-1 or ASCII."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def flush_or_drop() -> None:
    """What cannot be written now is dropped, or Python would complain of it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def reserve_standard_output() -> None:
    """From here on only `sys.stdout` reaches standard output. The rest goes to standard error."""
    if _can_divert():
        _move_to_own_descriptor("stdout")
        os.dup2(2, 1)


def reserve_terminal() -> None:
    """From here on only `sys.stdout` and `sys.stderr` reach the terminal. The rest is dropped."""
    if _can_divert():
        _move_to_own_descriptor("stdout")
        _move_to_own_descriptor("stderr")
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)


def _can_divert() -> bool:
    """Not on Windows, whose console calls go by the standard handles; nor if a stream is closed or captured."""
    streams = sys.stdout, sys.stderr
    return os.name == "posix" and None not in streams and streams == (sys.__stdout__, sys.__stderr__)


def _move_to_own_descriptor(name: str) -> None:
    stream = getattr(sys, name)
    if stream.fileno() > 2:
        return
    stream.flush()
    moved = os.fdopen(
        os.dup(stream.fileno()),
        "w",
        buffering=1 if name == "stderr" else -1,
        encoding=stream.encoding,
        errors=stream.errors,
        closefd=False,
    )
    setattr(sys, name, moved)
    setattr(sys, f"__{name}__", moved)
