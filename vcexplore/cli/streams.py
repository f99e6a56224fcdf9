"""Keep the program's output apart from what a learner prints, be it from C or from a worker process."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import IO, Any


def use_utf8() -> None:
    """Switch the output to UTF-8, since Latin-1 and ASCII lack Greek letters and borders."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def flush_or_drop(text: str = "") -> None:
    """Print any text, and flush. What cannot be written now is dropped, or Python would complain of it at exit."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _redirect_to_devnull(sys.stdout)
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from None  # that is how Windows reports a closed pipe
        raise


def print_to_stderr(line: str) -> None:
    """Print a line on standard error. A failure is ignored, since the answer is still worth giving."""
    try:
        print(line, file=sys.stderr, flush=True)
    except OSError:
        _redirect_to_devnull(sys.stderr)


def _redirect_to_devnull(stream: IO[Any]) -> None:
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def reserve_standard_output() -> None:
    """Send all that is written to descriptor 1 to standard error, so that only `sys.stdout` reaches standard output."""
    _fill_closed_streams()
    if _can_divert():
        _move_to_own_descriptor("stdout")
        os.dup2(2, 1)


def reserve_terminal() -> None:
    """Drop what is written to descriptors 1 and 2, so that only `sys.stdout` and `sys.stderr` reach the terminal."""
    if _can_divert():
        _move_to_own_descriptor("stdout")
        _move_to_own_descriptor("stderr")
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)


def _fill_closed_streams() -> None:
    """Open the null device for each stream that the shell closed, or the next file opened would take its descriptor."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # The system hands out the lowest free descriptor, which in this order is the stream's own.
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            _replace_stream(name, os.fdopen(descriptor, mode, encoding="utf-8", closefd=False))


def _can_divert() -> bool:
    """Return whether the streams can be moved: not on Windows, which uses the standard handles, nor if captured."""
    return os.name == "posix" and (sys.stdout, sys.stderr) == (sys.__stdout__, sys.__stderr__)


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
    _replace_stream(name, moved)


def _replace_stream(name: str, stream: IO[Any]) -> None:
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)
