"""The pane Tables: a page of the precomputed table, as numbers and as a heat map."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Label

from vcexplore.base.errors import TableError
from vcexplore.base.types import Progress
from vcexplore.core.exact.epsilon import count_at_least, nearest_count
from vcexplore.features.tables.info.query import info
from vcexplore.features.tables.pane_table_files import OpenTable, name_of, use_table
from vcexplore.features.tables.surface import report, table_page
from vcexplore.features.tables.surface.command import SURFACE
from vcexplore.features.tables.surface.query import (
    AXES,
    DEFAULT_PLANE,
    SurfaceResult,
    plane_of,
    surfaces_in,
    usual_position,
    variable_of,
)
from vcexplore.params.domains import Choice, Rate
from vcexplore.params.numbers import as_exact
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Summary
from vcexplore.shared.command import Command
from vcexplore.shared.inputs.table import chosen_table
from vcexplore.shared.result import plain
from vcexplore.store.tables.table import TableFile
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import BY_DIMENSION, CAPACITY_KIND, Action, Buttons, Spec
from vcexplore.tui.form import Form
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.cells import Cell, CellView
from vcexplore.tui.widgets.form import ChoiceField
from vcexplore.tui.widgets.heat_map import HeatMapView
from vcexplore.tui.widgets.number_table import NumberTable, Page
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_NOTHING = "nothing"
_ALL_AXES = AXES["epsilon"] + AXES["limit"]
_CAPTIONS = {"epsilon": "largest gap ε"} | {axis: SURFACE.by_name[axis].label for axis in _ALL_AXES}
_MOVING = (
    "The arrow keys, the wheel or a click move the cursor; with Shift the keys go ten cells, and Home and End go to "
    "the ends of the row. S swaps rows and columns. Enter or a double click opens the cell in Gap ε or Compare, where "
    "you can also ask what lies between the cells."
)


class _FromTheTable(Choice[str]):
    """The table decides the choices, once it is open."""

    def read(self, value: object) -> str:
        return str(value).strip().lower()


def _choice(name: str) -> Spec:
    """The names are apart from other panes', whose values are rarely on the grid."""
    parameter = SURFACE.by_name[name].within(_FromTheTable(()))
    if name in _ALL_AXES:
        parameter = parameter.but(help="the cell's place on this axis: step through the table's values, or type one")
    return Spec(parameter, "", _NOTHING, stored_as=f"surface_{name}")


class _Answer(NamedTuple):
    result: SurfaceResult
    page: Page
    about: Summary
    notes: tuple[str, ...]


class SurfacesPane(Pane):
    ABOUT = (
        "Bottou, Cortes and Vapnik's ε(μ, l, m, η), worked out in advance like a book of statistical tables. A pool "
        "of m examples, on a share μ of which one classifier errs, is split at random into l for training and the "
        "rest for testing. The two error rates then differ by more than ε with chance at most η. The table also has "
        "each bound's limit, with n = l and Sauer's growth bound, and can divide one bound by another."
    )
    FORM = (
        "Table",
        Buttons("open_table", "build_table"),
        "The page",
        *map(_choice, ("show", "over", "x", "y")),
        "The cell",
        *map(_choice, _ALL_AXES),
        Buttons("open_cell", "swap"),
    )
    ACTIONS = (
        Action("open_table", "Open…", "Open another table file, for every pane to look its answers up in"),
        Action("build_table", "Build…", "Build a table from a grid of your own"),
        Action("open_cell", "Open cell", "Open the cell under the cursor in Gap ε or Compare"),
        Action("swap", "Swap axes", "Swap the table's rows and columns"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "swap", show=False)]

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Only the table knows the choices, so the command itself refuses what is not among them."""
        result = command.function(**given)
        asked = {"show": result.show, "over": result.over or "", "x": result.x, "y": result.y, **result.fixed}
        return {spec.name: str(asked.get(spec.parameter.name, "")) for spec in Form(cls.items()).specs.values()}

    def make_views(self) -> Iterable[View]:
        yield View(
            "numbers",
            "Numbers",
            f"{_MOVING} ε and the limits are rounded up. A limit of ≥100% says nothing, and – marks a cell where the "
            "bound does not apply. Ctrl+L gives the table the whole window, and Ctrl+S saves all of this page.",
            NumberTable(),
            needs_headline=True,
        )
        yield View(
            "map",
            "Heat map",
            f"The same page in colours, with the cursor as an X. {_MOVING} A blank cell is one where the bound does "
            "not apply.",
            HeatMapView(),
            needs_headline=True,
        )
        yield View("about", "About", "What the numbers are, and all that the table's file holds.", Words())

    def activate(self, focus: str | None = None) -> None:
        """The arrow keys move through the table at once."""
        super().activate(focus)
        if focus is None:
            self.views.focus_current()

    def _field(self, name: str) -> ChoiceField:
        return cast(ChoiceField, self.fields[f"surface_{name}"])

    def _offer(self, name: str, choices: Iterable[str], usual: str, shown: bool = True) -> str:
        """Offer the choices, keeping the wanted one if it is among them."""
        field, choices = self._field(name), tuple(choices)
        field.set_shown(shown)
        if shown:
            wanted = self.session.values.get(field.spec.name, "")
            field.offer(
                choices, next((x for x in (wanted, wanted.replace("-", "_")) if x in choices), usual), _CAPTIONS
            )
        return field.text if shown else ""

    def _offer_axis(self, table: TableFile, axis: str) -> str:
        field, captions = self._field(axis), _captions(table, axis)
        wanted = self.session.values.get(field.spec.name, "")
        at = table.position(axis, wanted if axis == "side" else as_exact(wanted))
        choices = tuple(captions)
        field.offer(choices, choices[usual_position(table, axis) if at is None else at], captions)
        return field.text

    def _arguments(self, table: TableFile) -> dict[str, Any]:
        """Bring the form in line with the table and with what is shown, and read it."""
        shows = surfaces_in(table) or ["epsilon"]
        show = self._offer("show", shows, shows[0])
        variable = variable_of(show)
        over = self._offer("over", [_NOTHING, *(x for x in shows if x != "epsilon")], _NOTHING, variable == "limit")
        x = self._offer("x", AXES[variable], DEFAULT_PLANE[variable][0])
        _, usual_y = plane_of(variable, x, None)
        y = self._offer("y", (axis for axis in AXES[variable] if axis != x), usual_y)
        axes = [axis for axis in AXES[variable] if axis in table.axes]
        for axis in _ALL_AXES:
            self._field(axis).set_shown(axis in axes)
        cell = {axis: self._offer_axis(table, axis) for axis in axes}
        held = {axis: value for axis, value in cell.items() if axis not in (x, y)}
        return {"show": show, "over": "" if over == _NOTHING else over, "x": x, "y": y, **held}

    def _table(self) -> TableFile | None:
        """None if it cannot be read. Asking then raises the same error, where it is shown."""
        try:
            return chosen_table(self.session.tables)
        except TableError:
            return None

    def questions(self) -> list[Question]:
        given = self._arguments(table) if (table := self._table()) else {}
        return [Question("surface", given | {"tables": self.session.tables})]

    def recompute(self) -> None:
        (question,), table = self.questions(), self._table()
        name = name_of(table.path) if table else "cannot be read"
        self.query(Label).first().update(Text(f"Table: {name}", no_wrap=True), layout=False)

        def work(progress: Progress) -> _Answer:
            result, path = question.ask(progress), question.arguments["tables"]
            file, words = info(tables=path), report.summary(result)
            sentences = (report.meaning(result), *words.asides, *result.notes)
            contents = f"{file.file} has {numerals.plural(file.cells, 'cell')}."
            about = Summary("", table_page.grid_listings(chosen_table(path).grid), f"{' '.join(sentences)}\n{contents}")
            return _Answer(result, _page_of(result, name), about, file.notes)

        # A file that has been built again is another table.
        self.ask("map", (question, table), work, self._show)
        if not self.working:
            self._follow_the_fields()

    def _show(self, answer: _Answer | None) -> None:
        self.query_one(NumberTable).show(answer.page if answer else None)
        self.query_one(HeatMapView).show(report.heat_map(answer.result) if answer else None)
        self.query_one(Words).show(answer.about if answer else None, answer.notes if answer else ())
        self._follow_the_fields()

    def _surface(self) -> SurfaceResult | None:
        return cast(SurfaceResult | None, self.result("map"))

    def _follow_the_fields(self) -> None:
        """The fields of the two axes on show say where the cursor is."""
        if result := self._surface():
            for view in self.query(CellView):
                view.place((self._field(result.x).position, self._field(result.y).position))
            self.refresh_messages()

    def on_cell_view_moved(self, event: CellView.Moved) -> None:
        if (result := self._surface()) and not self.working:
            column, row = event.cell
            self.fill(**{result.x: str(result.x_values[column]), result.y: str(result.y_values[row])})
            self._follow_the_fields()

    def _cursor(self) -> Cell:
        return self.query_one(NumberTable).cursor

    def headline(self) -> str | Text:
        if (result := self._surface()) is None:
            return ""
        value, place, meaning = table_page.reading(result, *self._cursor())
        return Text.assemble((value, "bold"), f" at {place}\n{meaning}")

    def action_swap(self) -> None:
        if self._table():
            self.session.values |= {"surface_x": self._field("y").text, "surface_y": self._field("x").text}
            self.recompute()

    def action_open_table(self) -> None:
        def chosen(path: Path | None) -> None:
            if path is not None:
                use_table(self.session, path)
                self.activate()

        self.app.push_screen(OpenTable(), chosen)

    def action_build_table(self) -> None:
        self.go_to("build", {})

    def on_cell_view_opened(self) -> None:
        self.action_open_cell()

    def action_open_cell(self) -> None:
        if (result := self._surface()) is None:
            return
        cell = {axis: str(value) for axis, value in result.cell(*self._cursor()).items()}
        if result.show == "epsilon":
            pool = int(cell.pop("pool_size"))
            train = nearest_count(Rate().check("train_share", cell.pop("train_share")), pool)
            self.go_to("epsilon", cell | {"train_size": str(train), "test_size": str(pool - train)})
            return
        errors = count_at_least(Rate().check("rate", cell.pop("train_error_rate")), int(cell["train_size"]))
        plain_setting = {
            "test_size": "",
            CAPACITY_KIND.name: BY_DIMENSION,
            "ghost_size": "",
            "growth_bound": "sauer",
            "estimated": "proved",
            "side": "upper",
        }
        dimension = "" if cell["vc_dim"] == "0" else cell["vc_dim"]
        self.go_to("compare", cell | plain_setting | {"train_errors": str(errors), "vc_dim": dimension})

    def exported(self) -> Export:
        return Export(present(surface=self._surface()))

    def export_name(self) -> str:
        return "table.csv"


@lru_cache(maxsize=16)
def _captions(table: TableFile, axis: str) -> dict[str, str]:
    return {str(value): numerals.given(value) for value in plain(table.axes[axis])}


def _page_of(result: SurfaceResult, source: str) -> Page:
    write, widest = table_page.cell_writer(result)
    return Page(
        f"{table_page.title(result)} by {_CAPTIONS[result.x][0].lower()}{_CAPTIONS[result.x][1:]}",
        report.SYMBOLS[result.y],
        [table_page.heading(value) for value in result.x_values],
        [table_page.heading(value) for value in result.y_values],
        lambda column, row: write(result.values[row][column]),
        widest,
        source,
    )
