"""Answer `handout`: write a lesson as a sheet, with the figures that its steps show."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.paths import PathLike
from vcexplore.base.types import Progress, no_progress
from vcexplore.features.learn.handout.command import ANSWERS, FIGURES, HANDOUT, LATEX, PRINTED_LESSON
from vcexplore.features.learn.handout.latex import write_latex
from vcexplore.features.learn.handout.markdown import write_markdown
from vcexplore.features.learn.handout.rehearsal import rehearse
from vcexplore.features.learn.handout.sheet import Section, Sheet
from vcexplore.params.domains import OutputFile
from vcexplore.report.drawing.figure import check_matplotlib, draw_figure
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.markdown import Block, Span
from vcexplore.report.model.numerals import plural
from vcexplore.report.writers.console import one_line
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.output_files import check_files
from vcexplore.shared.parameters.common import FORCE, PLUGIN
from vcexplore.shared.plugins import Plugins, read_plugins
from vcexplore.shared.result import Result
from vcexplore.store.files import replace_atomically, user_path
from vcexplore.store.seal import append_seal
from vcexplore.tui.lessons.lesson import Lesson
from vcexplore.tui.lessons.reading import open_lesson

#: The files in the folder, to which the rule on replacing files applies.
_FIGURE_FILES = FIGURES.within(OutputFile("a figure")).but(repeatable=True)
# TeX reads these as commands even in the name of a file.
_NOT_IN_A_TEX_PATH = '\\{}%#^~"'


@dataclass(frozen=True, kw_only=True)
class HandoutQuestion:
    """The checked arguments of `handout`."""

    name: str
    lesson: Lesson
    answers: bool
    latex: bool
    #: For each step, where its figure goes, if it has one.
    figure_paths: tuple[Path, ...]
    notes: tuple[str, ...]

    @property
    def file_name(self) -> str:
        """The lesson's name as a shell takes it, without the folders, which a reader does not have."""
        return shlex.quote(one_line(Path(self.name).name))

    @classmethod
    def read(cls, given: Arguments) -> "HandoutQuestion":
        read_plugins(given)
        if not isinstance(name := given.unchecked(PRINTED_LESSON), str | os.PathLike):
            raise InputError(f"`{PRINTED_LESSON.name}` is needed: {PRINTED_LESSON.help}")
        lesson, latex = open_lesson(name), given.read(LATEX)
        folder = _read_folder(given, Path(name).stem, latex)
        numbers = range(1, len(lesson.steps) + 1)
        paths = tuple(folder / f"step-{number:02}.{'pdf' if latex else 'svg'}" for number in numbers)
        files = {
            PRINTED_LESSON.name: name,
            PLUGIN.name: given.unchecked(PLUGIN),
            FIGURES.name: [path for path, step in zip(paths, lesson.steps, strict=True) if step.scene],
            FORCE.name: given.read(FORCE),
        }
        check_files(HANDOUT.name, HANDOUT.by_name | {FIGURES.name: _FIGURE_FILES}, files)
        return cls(
            name=str(name),
            lesson=lesson,
            answers=given.read(ANSWERS),
            latex=latex,
            figure_paths=paths,
            notes=tuple(given.notes),
        )


@dataclass(frozen=True, kw_only=True)
class HandoutResult(Result):
    """What `handout` returns."""

    lesson: str
    title: str
    steps: int
    answers: bool
    latex: bool
    #: The files that were written, as the sheet names them.
    figures: tuple[str, ...]
    text: str


@HANDOUT.documents
def handout(
    lesson: PathLike | None = None,
    *,
    answers: bool = False,
    latex: bool = False,
    figures: PathLike | None = None,
    force: bool = False,
    plugin: Plugins | None = None,
    progress: Progress = no_progress,
) -> HandoutResult:
    """Write a lesson as a sheet in Markdown or LaTeX, and save the figure of each step in a folder.

    The explorer goes through the lesson without a terminal, so the figures are the ones that the steps show. Figures
    need the extra 'plot'.

    Returns
    -------
    HandoutResult
        `text` is the sheet, and `figures` lists the files that were written.

    References
    ----------
    docs/learn/lessons.md says how to write a lesson.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lesson = Path(folder, "week-3.toml")
    ...     _ = lesson.write_text("format = 3\\nstep = [{title = 'Luck', text = 'A learner can fit by luck.'}]")
    ...     "A learner can fit by luck." in handout(lesson).text
    True
    """
    return make_handout(HandoutQuestion.read(Arguments(locals())), progress)


def make_handout(question: HandoutQuestion, progress: Progress) -> HandoutResult:
    """Go through the lesson, save its figures, and return the sheet."""
    steps, notes = question.lesson.steps, list(question.notes)
    if any(step.scene for step in steps):
        check_matplotlib()
    # The first half of the progress is the rehearsal, and the second the drawing.
    all_shown = rehearse(question.lesson, lambda done, total: progress(done, 2 * total))
    sections: list[Section] = []
    for step, shown, path in zip(steps, all_shown, question.figure_paths, strict=True):
        progress(len(steps) + len(sections), 2 * len(steps))
        if shown.figures:
            notes += _save_sealed_figure(list(shown.figures), path)
        sections.append(
            Section(
                title=step.title,
                text=step.text_blocks(),
                figure=path.as_posix() if shown.figures else None,
                rows=shown.rows,
                working=shown.working,
                caption=shown.caption if step.scene and step.scene.shows_answer else "",
                tasks=[block for task in step.tasks(question.answers) for block in task],
                has_open_question=bool(step.question) and not (question.answers and step.answer),
            )
        )
    how_to_try = Span("To try the steps yourself, run "), Span(f"vcexplore --lesson {question.file_name}", code=True)
    preface = [Block("paragraph", (how_to_try,))] if any(step.scene for step in steps) else []
    sheet = Sheet(question.lesson.title, preface, sections)
    figures = tuple(section.figure for section in sections if section.figure)
    if figures:
        notes.append(f"saved {plural(len(figures), 'figure')} in {question.figure_paths[0].parent}")
    return HandoutResult(
        lesson=question.name,
        title=sheet.title,
        steps=len(steps),
        answers=question.answers,
        latex=question.latex,
        figures=figures,
        text=write_latex(sheet) if question.latex else write_markdown(sheet),
        notes=tuple(dict.fromkeys(notes)),
    )


def _read_folder(given: Arguments, lesson_name: str, latex: bool) -> Path:
    """Return the folder for the figures, which exists or can be made."""
    named = given.read_optional(FIGURES)
    folder = user_path(f"{lesson_name}-figures" if named is None else named)
    if not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
        raise InputError(f"`figures` must be a folder, or a new name in one, not {quoted(str(folder))}")
    if latex and any(letter in _NOT_IN_A_TEX_PATH or not letter.isprintable() for letter in folder.as_posix()):
        raise InputError(
            f"LaTeX cannot name the folder {quoted(str(folder))}; give `figures` one without {_NOT_IN_A_TEX_PATH}"
        )
    return folder


def _save_sealed_figure(charts: list[Figure], path: Path) -> tuple[str, ...]:
    """Save the charts with a seal, so that a later handout may replace them, and return any notes for the user."""
    page = draw_figure(charts)
    path.parent.mkdir(exist_ok=True)
    with replace_atomically(path) as temporary:
        page.savefig(temporary, format=path.suffix[1:])
        append_seal(temporary, HANDOUT.name, FIGURES.name)
    return page.notes
