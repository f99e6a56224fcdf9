"""The pane Build: from a grid to a table file, which is then the one in use."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import Progress
from vcexplore.features.tables.axes import list_axes
from vcexplore.features.tables.build.command import GRID, TABLE_OUT, TABLES_BUILD
from vcexplore.features.tables.build.pane_form import FORM, FROM_FILE, KIND, split_message, typed_grid
from vcexplore.features.tables.build.query import read_grid
from vcexplore.features.tables.info.query import TableInfo
from vcexplore.features.tables.pane_table_files import TABLE_SUFFIXES, use_table
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Summary
from vcexplore.shared.parameters.common import ENCODING, FORCE
from vcexplore.store.files import write_text
from vcexplore.store.tables.grid import Grid
from vcexplore.tui.dialogs import SaveAs
from vcexplore.tui.fields import Action
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_REMARK = "Every page reads its answers from the new table, and computes those that are not on its grid."


class _Plan(NamedTuple):
    grid: Grid
    notes: tuple[str, ...]


class BuildPane(Pane):
    ABOUT = (
        "Build a table of your own, for sizes or levels that the shipped one lacks. List the values of each axis, or "
        "name a TOML file that lists them. Esc stops the work, and a file that was there before then stays as it was."
    )
    FORM = FORM
    ACTIONS = (
        Action("run", "Build (Ctrl+R)", "Compute the table, and open it"),
        Action("export", "Save grid", "Save the grid as a TOML file"),
    )

    _out = Path("mine.h5")

    def make_views(self) -> Iterable[View]:
        yield View("grid", "Grid", "The values of each axis, as they have been understood.", Words())

    def _question(self) -> Question:
        """Return the question of `tables build`, with the typed grid as its file unless a file is named."""
        question, texts = self.question(TABLES_BUILD), self.form.texts(self.session.values)
        if texts[KIND.name] != FROM_FILE:
            question = question.but(**{GRID.name: typed_grid(texts)})
        return question.but(**{TABLE_OUT.name: str(self._out)})

    def questions(self) -> list[Question]:
        return [self._question()] if "grid" in self.answers and not self.jobs["grid"].wanted else []

    def recompute(self) -> None:
        try:
            question: Question | InputError = self._question()
        except InputError as error:
            question = error

        def plan(_: Progress) -> _Plan:
            if isinstance(question, InputError):
                raise question
            given = question.checked()
            return _Plan(*read_grid(given.get(GRID.name), given.get(ENCODING.name)))

        if not self.jobs["build"].wanted:
            self.forget("build")
        self.ask("grid", None, plan, self._show_plan)

    def _show_plan(self, plan: _Plan | None) -> None:
        listings = list_axes(plan.grid) if plan else ()
        self.query_one(Words).show(
            plan and Summary("", listings, _REMARK), plan.notes if plan else (), tables_first=True
        )

    def field_to_blame(self, job: str, error: Exception) -> str | None:
        if found := split_message(str(error)):
            return found[0]
        return GRID.name if job == "grid" and self.fields[GRID.name].display else super().field_to_blame(job, error)

    def wording(self, error: Exception) -> str:
        words = super().wording(error)
        return f"It {found[1]}" if (found := split_message(words)) else words

    def big_answer(self) -> BigAnswer | None:
        if (plan := self.answers.get("grid")) is None:
            return None
        step = f"Building {self._out}" if self.jobs["build"].wanted else "Ctrl+R builds its table"
        return BigAnswer(str(plan.grid.cells), f"A grid of {numerals.plural(plan.grid.cells, 'cell')}", (step,))

    def headline(self) -> str:
        return ""

    def action_run(self) -> None:
        if self.jobs["build"].wanted:
            self.notify("A table is being built. Esc stops it.")
        elif self._has_a_grid():
            self.app.push_screen(
                SaveAs("Build the table as", str(self._out), TABLE_SUFFIXES, self.session), self._build
            )

    def _has_a_grid(self) -> bool:
        try:
            self._question()
        except InputError:
            return False
        return "grid" in self.answers

    def _build(self, out: Path | None) -> None:
        """Start building into that file. The dialog has already confirmed that an existing file may be replaced."""
        if out is not None:
            self._out = out
            self.forget("build")
            self.ask("build", None, self._question().but(**{FORCE.name: out.exists()}).ask, self._open_built_table)
            self.refresh_messages()

    def _open_built_table(self, table: TableInfo | None) -> None:
        if table is None:
            return
        self.notify(f"Built {table.file}" + ("" if self.display else ". Open it in Tables."), markup=False)
        if self.display:
            use_table(self.session, Path(table.file))
            self.go_to("surfaces", {})

    def stopped(self, job: str) -> None:
        self.notify("Stopped. Nothing was written.")
        self.recompute()

    def action_export(self) -> None:
        if self._has_a_grid():
            text = self.answers["grid"].grid.to_toml()
            self.save_as("Save the grid", f"{self._out.stem}.toml", (".toml",), lambda path: write_text(path, text))
