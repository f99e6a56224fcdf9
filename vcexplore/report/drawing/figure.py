"""Charts as SVG, PNG or PDF files for a paper. Needs the extra `plot`, which is loaded only to draw."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from vcexplore.base.errors import InputError, VcexploreError, quoted
from vcexplore.report.model.chart import Figure
from vcexplore.store.files import replacing

if TYPE_CHECKING:
    from vcexplore.report.drawing.page import Page

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")


def check_figure_path(path: Path) -> None:
    """Fail before the work, not after it."""
    if path.suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"`plot` must end in .svg, .png or .pdf, not {quoted(path.name)}")
    if not path.parent.is_dir():
        raise InputError(f"`plot` must be in a folder that exists, not in {path.parent}")
    _check_matplotlib()


def draw_figure(charts: Sequence[Figure]) -> "Page":
    """The charts as the panels of one `matplotlib.figure.Figure`, which pyplot knows nothing of."""
    _check_matplotlib()
    if not charts:
        raise VcexploreError("there is nothing to draw")
    from vcexplore.report.drawing.page import draw_page

    return draw_page(charts)


def save_figure(charts: Sequence[Figure], path: Path) -> tuple[str, ...]:
    """Write the charts in the format that the path's ending names, and return any notes for the user."""
    check_figure_path(path)
    page = draw_figure(charts)
    with replacing(path) as temporary:
        page.savefig(temporary, format=path.suffix[1:].lower())
    return page.notes


def _check_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise VcexploreError('figures need matplotlib: install the extra "plot", or run: pip install matplotlib')
