"""The ways in which an answer can be given. The commands' flags and the explorer's export both read this table."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from vcexplore.params.domains import OutputFile, Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import FORCE
from vcexplore.shared.parameters.figures import SCALE_Y

if TYPE_CHECKING:
    from vcexplore.shared.result import Result

#: By the command that gave each. A command has one, and a pane may have several.
Results = Mapping[str, "Result"]


class TextFormat(NamedTuple):
    #: Its flag, without the hyphens.
    name: str
    suffix: str
    help: str
    #: "module:function". It is loaded on first use, so that --help stays quick.
    writer: str
    #: It is made from a report's rows, which some commands lack.
    needs_rows: bool = True

    @property
    def flag(self) -> Parameter[bool]:
        return Parameter(self.name, Switch(), help=self.help)

    def write(self, results: Results) -> str:
        writer: Callable[[Results], str] = resolve_name(self.writer)
        return writer(results)


TEXT_FORMATS = (
    TextFormat("json", ".json", "print JSON", "vcexplore.report.writers.export:json_of", needs_rows=False),
    TextFormat("csv", ".csv", "print CSV", "vcexplore.report.writers.export:csv_of"),
    TextFormat("latex", ".tex", "print LaTeX tables, which need booktabs", "vcexplore.report.writers.paper:latex_of"),
)

PLOT = Parameter("plot", OutputFile(), label="Plot", help="also save a figure as .svg, .png or .pdf")
EXPLORE = Parameter("explore", Switch(), help="open the explorer with these values")


def figure_flags(command: Command) -> tuple[Parameter[Any], ...]:
    return (*command.figure_options, SCALE_Y)


def output_flags(command: Command) -> dict[str, Parameter[Any]]:
    """The flags that choose how a command's answer is given. They are no arguments of its function."""
    flags: list[Parameter[Any]] = [each.flag for each in TEXT_FORMATS if command.has_rows or not each.needs_rows]
    if command.has_figure:
        flags += [PLOT, *figure_flags(command), FORCE]
    if command.pane is not None:
        flags.append(EXPLORE)
    return {flag.name: flag for flag in flags}
