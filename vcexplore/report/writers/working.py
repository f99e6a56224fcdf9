"""Write a bound's working for the terminal, and as LaTeX."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from vcexplore.base.version import __version__
from vcexplore.report.model.working import Step, Working
from vcexplore.report.typesetting import tex
from vcexplore.report.writers.console import one_line, printable
from vcexplore.shared.citations import sources_of

# A longer symbol stands on a line of its own in a narrow window, so that its formula has the whole width.
_MOST_INDENT = 6


class WorkingText:
    """A working as a Rich renderable. `accent` is the style of the formula and of the conclusion."""

    def __init__(self, working: Working, accent: str = "bold") -> None:
        self.working, self.accent = working, accent

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        working = self.working
        yield Text(one_line(working.title), "italic")
        yield Text(printable(working.formula), self.accent)
        yield Text()
        width = max((cell_len(f"{step.symbol} = {step.lines[-1]}") for step in working.given), default=0)
        for step in working.given:
            yield Text.assemble(
                one_line(f"{step.symbol} = {step.lines[-1]}").ljust(width + 2), (one_line(step.about), "dim")
            )
        for step in working.steps:
            yield Text()
            yield from _lay_out_step(step, console, options.max_width)
        yield Text()
        yield Text(one_line(working.conclusion), self.accent)
        yield from (Text(one_line(remark), "dim") for remark in working.remarks)


def _lay_out_step(step: Step, console: Console, width: int) -> Iterator[Text]:
    """Yield a step's lines with their equals signs aligned. A line that is too long goes on below its own start."""
    if step.about:
        yield Text(one_line(step.about), "dim")
    symbol = one_line(step.symbol)
    if cell_len(symbol) > _MOST_INDENT and cell_len(symbol) + 3 + max(map(cell_len, step.lines)) > width:
        yield Text(symbol, "bold")
        symbol = ""
    indent = cell_len(symbol)
    for index, line in enumerate(step.lines):
        first, *others = Text(one_line(line)).wrap(console, max(8, width - indent - 3))
        first.stylize("bold" if index == len(step.lines) - 1 else "")
        yield Text.assemble((symbol if index == 0 else " " * indent, "bold"), " = ", first)
        yield from (Text.assemble(" " * (indent + 3), other) for other in others)


def working_as_latex(working: Working, cited: bool = True) -> str:
    """Return a working as a passage of LaTeX, which needs the package amsmath and, if `cited`, a bibliography."""
    lines = [f"% Made by vcexplore {__version__}. Needs \\usepackage{{amsmath}}."]
    citation = ""
    if cited and (keys := ",".join(source.key for source in sources_of(working.id))):
        lines.append(f"% For the references, run: vcexplore cite {working.id}")
        citation = rf"~\cite{{{keys}}}"
    lines.append(rf"\noindent\textbf{{{tex.escape(working.title)}}}{citation}:")
    lines.append(rf"\[ {working.formula_latex} \]" if working.formula_latex else f"{tex.escape(working.formula)}.")
    if working.given:
        given = (
            f"${step.latex[0]} = {step.latex[-1]}$" + (f" ({tex.escape(step.about)})" if step.about else "")
            for step in working.given
        )
        lines.append(f"Here {', '.join(given)}.")
    for step in working.steps:
        symbol, *rows = step.latex
        lines += [rf"\noindent ${symbol}$ is {tex.escape(step.about)}:"] if step.about else []
        lines += [r"\begin{align*}", f"{symbol} &= " + " \\\\\n&= ".join(rows), r"\end{align*}"]
    conclusion = tex.escape(working.conclusion)
    lines.append(conclusion if working.limit is None else rf"So \textbf{{\boldmath {conclusion}}}.")
    return "\n".join([*lines, *map(tex.prose, working.remarks)]) + "\n"
