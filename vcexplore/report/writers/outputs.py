"""The ways in which an answer can be given. The commands' flags and the explorer's export both read this table."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vcexplore.params.domains import OutputFile, Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import FORCE
from vcexplore.shared.parameters.figures import SCALE_Y
from vcexplore.shared.result import Results


class TextFormat(NamedTuple):
    #: Its flag, without the hyphens.
    name: str
    suffix: str
    help: str
    write: Callable[[Results], str]
    #: It is made from a report's rows, which some commands lack.
    needs_rows: bool = True

    @property
    def flag(self) -> Parameter[bool]:
        return Parameter(self.name, Switch(), help=self.help)


# Each writer is loaded on first use, so that --help stays quick.
def _write_json(results: Results) -> str:
    from vcexplore.report.writers.export import write_json

    return write_json(results)


def _write_csv(results: Results) -> str:
    from vcexplore.report.writers.export import write_csv

    return write_csv(results)


def _write_latex(results: Results) -> str:
    from vcexplore.report.writers.paper import write_latex

    return write_latex(results)


TEXT_FORMATS = (
    TextFormat("json", ".json", "print JSON", _write_json, needs_rows=False),
    TextFormat("csv", ".csv", "print CSV", _write_csv),
    TextFormat("latex", ".tex", "print LaTeX tables, which need booktabs", _write_latex),
)

PLOT = Parameter("plot", OutputFile(), label="Plot", help="also save a figure as .svg, .png or .pdf")
EXPLORE = Parameter("explore", Switch(), help="open the explorer with these values")


def figure_flags(command: Command) -> tuple[Parameter[Any], ...]:
    """Return the flags that shape a command's figure."""
    return (*command.figure_options, SCALE_Y)


def output_flags(command: Command) -> dict[str, Parameter[Any]]:
    """Return the flags that choose a command's output, by name. They are no arguments of its function."""
    flags: list[Parameter[Any]] = [each.flag for each in TEXT_FORMATS if command.has_rows or not each.needs_rows]
    if command.has_figure:
        flags += [PLOT, *figure_flags(command), FORCE]
    if command.pane is not None:
        flags.append(EXPLORE)
    return {flag.name: flag for flag in flags}
