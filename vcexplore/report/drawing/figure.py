"""Charts as SVG, PNG or PDF files for a paper. Needs the extra `plot`, which is loaded only to draw."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from vcexplore.base.errors import InputError, VcexploreError, quoted
from vcexplore.report.model.chart import Figure
from vcexplore.store.files import replace_atomically

if TYPE_CHECKING:
    from vcexplore.report.drawing.page import Page

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")


def check_figure_path(path: Path) -> None:
    """Refuse a path that no figure can be saved to, so that the work is not done in vain."""
    if path.suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"`plot` must end in .svg, .png or .pdf, not {quoted(path.name)}")
    if not path.parent.is_dir():
        raise InputError(f"`plot` must be in a folder that exists, not in {path.parent}")
    check_matplotlib()


def draw_figure(charts: Sequence[Figure], slide_title: str | None = None) -> "Page":
    """Return the charts as one `matplotlib.figure.Figure`: for a paper, or with a `slide_title` as a 16:9 slide."""
    check_matplotlib()
    if not charts:
        raise VcexploreError("there is nothing to draw")
    from vcexplore.report.drawing.page import draw_page
    from vcexplore.report.drawing.slide import draw_slide

    return draw_page(charts) if slide_title is None else draw_slide(charts, slide_title)


def save_figure(charts: Sequence[Figure], path: Path, slide_title: str | None = None) -> tuple[str, ...]:
    """Write the charts in the format that the path's ending names, and return any notes for the user."""
    check_figure_path(path)
    page = draw_figure(charts, slide_title)
    with replace_atomically(path) as temporary:
        page.savefig(temporary, format=path.suffix[1:].lower())
    return page.notes


def check_matplotlib() -> None:
    """Raise an error that says how to install matplotlib, if it is missing."""
    if find_spec("matplotlib") is None:
        raise VcexploreError('figures need matplotlib: install the extra "plot", or run: pip install matplotlib')
