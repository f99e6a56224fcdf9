"""Save what a pane shows, in the format that the file's ending names."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vcexplore.report.drawing.figure import FIGURE_SUFFIXES, save_figure
from vcexplore.report.finding import report_of
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.working import Working
from vcexplore.report.writers.outputs import TEXT_FORMATS
from vcexplore.report.writers.working import working_as_latex
from vcexplore.shared.result import Result
from vcexplore.store.files import write_text

EXPORT_SUFFIXES = (*sorted(each.suffix for each in TEXT_FORMATS), *FIGURE_SUFFIXES)


class Export(NamedTuple):
    """What Ctrl+S saves from a pane."""

    #: Each result, by the name of its command.
    results: dict[str, Result]
    #: The charts on show. Without any, a figure is what `--plot` draws for the first result.
    figures: Sequence[Figure] = ()
    #: The formula on show. LaTeX then holds it in place of the results' tables.
    working: Working | None = None


def drop_missing(**results: Result | None) -> dict[str, Result]:
    """Return the results that are not None, by name."""
    return {name: result for name, result in results.items() if result is not None}


def export(content: Export, path: Path) -> None:
    """Write the results or their figures to a file, in the format of its suffix."""
    if path.suffix.lower() == ".tex" and content.working is not None:
        write_text(path, working_as_latex(content.working))
    elif text_format := next((each for each in TEXT_FORMATS if each.suffix == path.suffix.lower()), None):
        write_text(path, text_format.write(content.results))
    else:
        save_figure(_figures_of(content), path)


def export_slide(content: Export, title: str, path: Path) -> None:
    """Write the figures as a 16:9 slide with that title."""
    save_figure(_figures_of(content), path, slide_title=title)


def _figures_of(content: Export) -> Sequence[Figure]:
    """Return the figures on show, or else those of the first result's report."""
    first = next(iter(content.results.values()))
    return content.figures or report_of(first).charts(first)
