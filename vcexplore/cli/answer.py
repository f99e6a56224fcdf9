"""Run one command, and print its result."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from vcexplore.base.errors import InputError, VcexploreError
from vcexplore.cli.parser import answer_flags
from vcexplore.cli.progress import show_progress
from vcexplore.cli.streams import flush_or_drop, print_to_stderr
from vcexplore.report.writers.console import as_words, one_line
from vcexplore.report.writers.outputs import TEXT_FORMATS, figure_flags
from vcexplore.shared.command import Command
from vcexplore.shared.output_files import Parameters, files_in_the_way, needs_force, refuse_protected_files
from vcexplore.shared.result import Result
from vcexplore.store.files import user_path


def answer(command: Command, given: dict[str, Any]) -> str | None:
    """Run a command and print its result. Return the words for any requirement that is not shown."""
    flags = answer_flags(command)
    outputs = {name: given.pop(name) for name in flags if name in given}
    formats = {each.name: each for each in TEXT_FORMATS}
    chosen = [name for name in formats if name in outputs]
    if len(chosen) > 1:
        raise InputError(f"`{chosen[1]}` contradicts `{chosen[0]}`; give only one of them")
    for name in given:
        if excluded := outputs.keys() & command.by_name[name].excludes:
            raise InputError(f"`{min(excluded)}` cannot be used with `{name}`")
    shape = {flag.name: flag.check(outputs[flag.name]) for flag in figure_flags(command) if flag.name in outputs}
    if shape and "plot" not in outputs:
        raise InputError(f"`{min(shape)}` shapes a figure, so it needs `plot`")
    plot = _check_figure_path(outputs["plot"]) if "plot" in outputs else None
    if _ask_to_replace_files(command.name, command.by_name | flags, given | outputs) and "force" in command.by_name:
        given["force"] = True

    with redirect_stdout(sys.stderr), show_progress(command.name) as progress:
        if "progress" in command.callbacks:
            given["progress"] = progress
        result: Result = command.function(**given)
    for note in result.notes:
        print_to_stderr(f"note: {one_line(note)}")
    printed_as = chosen[0] if chosen else result.PRINTED_AS
    flush_or_drop(_format_words(result) if printed_as is None else formats[printed_as].write({command.name: result}))
    if plot is not None:
        from vcexplore.report.drawing.figure import save_figure
        from vcexplore.report.writers.paper import charts_of

        with redirect_stdout(sys.stderr), show_progress("plot"):
            remarks = save_figure(charts_of(result, **shape), plot)
        for note in (*remarks, f"saved {plot}"):
            print_to_stderr(f"note: {one_line(note)}")
    if result.shortfall:
        raise VcexploreError(result.shortfall)
    return result.unmet


def _format_words(result: Result) -> str:
    """Return a result in words, laid out for standard output."""
    from rich.console import Console

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    # In a pipe, a sentence on one line can be searched for.
    return as_words(result, console, wrap=console.is_terminal)


def _check_figure_path(given: str) -> Path:
    from vcexplore.report.drawing.figure import check_figure_path

    path = user_path(given)
    check_figure_path(path)
    return path


def _ask_to_replace_files(command: str, parameters: Parameters, arguments: dict[str, Any]) -> bool:
    """Ask about each file that is in the way, and return whether the user has allowed any to be replaced."""
    refuse_protected_files(parameters, arguments)
    if "force" in arguments:
        return True
    in_the_way = list(files_in_the_way(command, parameters, arguments))
    for name, problem in in_the_way:
        if not _confirm(f"{one_line(problem)}. Replace it? [y/N] "):
            raise needs_force(name, problem)
    return bool(in_the_way)


def _confirm(question: str) -> bool:
    """Ask a yes-or-no question on the terminal. Without one, the answer is no."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
