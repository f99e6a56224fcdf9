"""The entry point: from arguments to an exit code."""

import gc
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from typing import NoReturn

from vcexplore.base.errors import InputError, UnclearColumns, VcexploreError
from vcexplore.cli import signals
from vcexplore.cli.streams import flush_or_drop, print_to_stderr, reserve_standard_output, use_utf8
from vcexplore.machine.parallel import has_background_work

FAILURE, BAD_INPUT, NOT_SHOWN, CLOSED_PIPE = 1, 2, 3, 141


def program() -> NoReturn:
    """Run `main` as a process of its own, with the interpreter tuned for a short life, and exit."""
    # Loading modules makes many objects and no garbage, so collecting during or after it only costs time.
    gc.set_threshold(100_000)
    # Otherwise OpenBLAS's idle threads spin, and compete with the start-up for the cores.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # The explorer draws only after a change. At Textual's 60 frames a second, an answer would wait for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "1000")
    signals.unwind_on_signals()
    reserve_standard_output()
    code = main()
    if has_background_work():
        # The usual exit unloads libraries under a fit that is still in compiled code, which then crashes.
        # `main` has flushed the output, and worker processes end with their parent.
        os._exit(code)
    gc.freeze()
    sys.exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    use_utf8()
    words = sys.argv[1:] if argv is None else argv
    try:
        try:
            return _run(words)
        finally:
            flush_or_drop()
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):
            _print_safely(f"note: {note}")
        return signals.exit_code(interrupt)
    except BrokenPipeError:
        return CLOSED_PIPE
    except VcexploreError as error:
        _print_error(error.spelled(lambda name: _as_flag(name, words)))
        for arguments in error.suggestions if isinstance(error, UnclearColumns) else ():
            flags = {_as_flag(name, words): value for name, value in arguments.items()}
            _print_safely("  " + shlex.join(["vcexplore", *_with_flags(words, flags)]))
        return BAD_INPUT if isinstance(error, InputError) else FAILURE
    except Exception as error:
        if os.environ.get("VCEXPLORE_DEBUG"):
            raise
        hint = "" if isinstance(error, OSError | MemoryError) else " (VCEXPLORE_DEBUG=1 shows where)"
        _print_error(f"{type(error).__name__}: {error}{hint}")
        return FAILURE


def _with_flags(words: Sequence[str], flags: Mapping[str, str]) -> list[str]:
    """Return a command line with these flags at its end, in place of any earlier use of them."""
    kept = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in flags and word.partition("=")[0] not in flags
    ]
    for flag, value in flags.items():
        kept += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return kept


def _run(words: Sequence[str]) -> int:
    """Parse a command line and carry it out. Return the exit code, or raise."""
    # Loaded only now, so that the tuning and the signal handlers of `program` cover it.
    from vcexplore.cli.parser import PROGRAM_FLAGS, build_parser, find_named_commands, find_named_plugins

    named, plugins = find_named_commands(words), find_named_plugins(words)
    # The explorer loads the installed ones when a pane first needs them.
    if plugins or (words and not named) or any(command.takes_bound_inputs for command in named):
        from vcexplore.shared.plugins import load_plugins

        with redirect_stdout(sys.stderr):
            load_plugins(plugins)
    given = vars(build_parser(only=named[0] if named and named[0].name == words[0] else None).parse_args(words))
    if plugins:
        given["plugin"] = plugins
    if "shell" in given:
        from vcexplore.cli.completion import completion_script

        print(completion_script(given["shell"]))
        return 0
    command = given.pop("command", None)
    if command is not None and "explore" not in given:
        for flag in PROGRAM_FLAGS:
            if flag.name in given and flag.name not in command.by_name:
                raise InputError(f"`{flag.name}` has no effect on {command.name}")
    if command is None or "explore" in given:
        from vcexplore.cli.explore import explore

        return explore(command, given)
    from vcexplore.cli.answer import answer

    with signals.exit_if_signal_is_unhandled():
        unmet = answer(command, given)
    if unmet:
        _print_safely(f"vcexplore: {' '.join(unmet.split())}")
    return NOT_SHOWN if unmet else 0


def _as_flag(name: str, words: Sequence[str]) -> str:
    """Return an argument's name as the command in `words` spells it, since a flag of one is positional in another."""
    from vcexplore.cli.parser import find_named_commands
    from vcexplore.report.writers.outputs import output_flags
    from vcexplore.shared.catalog import all_commands, all_parameters

    parameters = all_parameters()
    for command in all_commands().values():
        parameters |= output_flags(command)
    for command in find_named_commands(words):
        parameters |= command.by_name
    return parameters[name].flag if name in parameters else name


def _print_error(message: str) -> None:
    _print_safely(f"vcexplore: error: {message}")


def _print_safely(line: str) -> None:
    """Print a line on standard error, without the characters that a terminal would obey."""
    from vcexplore.report.writers.console import printable

    print_to_stderr(printable(line))
