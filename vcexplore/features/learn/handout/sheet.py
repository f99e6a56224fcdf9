"""What a handout holds, whichever language it is written in."""

from typing import NamedTuple

from vcexplore.report.model.markdown import Block
from vcexplore.report.model.working import Working


class Section(NamedTuple):
    """One step of a lesson, on paper."""

    title: str
    #: The step's text, which stands above its figure.
    text: list[Block]
    #: The path of the figure, as the sheet names it.
    figure: str | None
    #: For a view that is no figure, such as a table: its rows, as the terminal shows them.
    rows: tuple[str, ...]
    #: For the view Formula: what those rows say, for a writer that can set mathematics.
    working: Working | None
    #: The page's answer in words, with what it assumes.
    caption: str
    #: What to try, to watch and to answer.
    tasks: list[Block]
    #: Whether to leave room for the reader's answer.
    has_open_question: bool


class Sheet(NamedTuple):
    """A lesson on paper."""

    title: str
    #: What stands between the title and the first step.
    preface: list[Block]
    sections: list[Section]
