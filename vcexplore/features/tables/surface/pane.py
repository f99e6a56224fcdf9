"""The pane Look up: two axes of the precomputed table, as numbers and as a heat map."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from textual.binding import Binding, BindingType

from vcexplore.base.errors import TableError
from vcexplore.base.types import Progress
from vcexplore.core.bounds import BOUNDS
from vcexplore.core.exact.epsilon import count_at_least
from vcexplore.features.tables.axes import LABELS, SYMBOLS, list_axes
from vcexplore.features.tables.info.query import describe_table
from vcexplore.features.tables.pane_table_files import OpenTable, name_of, use_table
from vcexplore.features.tables.surface import report
from vcexplore.features.tables.surface.command import SURFACE
from vcexplore.features.tables.surface.pane_cells import cell_formatter, describe_cell, format_heading, split_at
from vcexplore.features.tables.surface.query import SurfaceResult, plane_of, surfaces_in, usual_index, variable_of
from vcexplore.params.domains import Choice, Rate
from vcexplore.params.numbers import as_exact
from vcexplore.params.parameter import Parameter
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure, HeatMap
from vcexplore.report.model.summary import Summary
from vcexplore.shared.command import Command
from vcexplore.shared.inputs.table import open_chosen_table
from vcexplore.shared.result import plain
from vcexplore.store.tables.table import TableFile
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import MORE, Action, Buttons, Spec
from vcexplore.tui.form import Form
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.cells import CellView
from vcexplore.tui.widgets.form import ChoiceField, Field
from vcexplore.tui.widgets.heat_map import HeatMapView
from vcexplore.tui.widgets.number_table import NumberTable, Page
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_OF_EPSILON, _OF_BOUNDS = "ε", "Bound surfaces"
_KIND = Parameter(
    "surface_kind",
    Choice((_OF_EPSILON, _OF_BOUNDS)),
    label="Table of",
    help="what to look up",
    detail="ε is the exact gap between the test and the training error of one fixed classifier. A bound surface is "
    "one bound's limit for a learner, by training size, VC dimension, training error and confidence.",
    example=_OF_EPSILON,
)
_USUAL_BOUND = "hti"
_NOTHING = "nothing"
_MOVING = (
    "The arrow keys, the wheel or a click move the cursor; with Shift the keys go ten cells, and Home and End go to "
    "the ends of the row. S swaps rows and columns. Enter or a double click opens the cell in Gap ε or Compare, where "
    "you can also ask what lies between the cells."
)


class _FromTheTable(Choice[str]):
    """A choice whose options are known only once the table is open."""

    def read(self, value: object) -> str:
        return str(value).strip().lower()


def _choice_field(name: str, label: str | None = None) -> Spec:
    """Return a parameter's field. It is stored apart from other panes' fields, whose values are rarely on the grid."""
    parameter = SURFACE.by_name[name].within(_FromTheTable(()))
    if name in LABELS:
        parameter = parameter.but(help="the cell's value on this axis: step through the table's values, or type one")
    return Spec(parameter.but(label=label or parameter.label), "", _NOTHING, stored_as=f"surface_{name}")


class _Answer(NamedTuple):
    result: SurfaceResult
    page: Page
    heat_map: HeatMap
    details: Summary
    notes: tuple[str, ...]


class SurfacesPane(Pane):
    ABOUT = (
        "Bottou, Cortes and Vapnik's ε(μ, l, m, η), worked out in advance like a book of statistical tables. A pool "
        "of m examples, on a share μ of which one classifier errs, is split at random into l for training and the "
        "rest for testing. The two error rates then differ by more than ε with chance at most η. The table also has "
        "each bound's limit, with n = l and Sauer's growth bound, and can divide one bound by another."
    )
    FORM = (
        _KIND,
        _choice_field("show", "Bound that is shown"),
        *(_choice_field(axis) for axis in LABELS if axis != "side"),
        Buttons("open_cell", "open_table"),
        MORE,
        _choice_field("over", "Divided by the bound"),
        *map(_choice_field, ("side", "x", "y")),
        Buttons("swap"),
    )
    ACTIONS = (
        Action("open_cell", "Open cell", "Open the cell under the cursor in Gap ε or Compare"),
        Action("open_table", "Other table…", "Open another table file, for every page to look its answers up in"),
        Action("swap", "Swap axes", "Swap the table's rows and columns"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "swap", show=False)]

    @classmethod
    def opening(cls, command: Command, given: Mapping[str, Any]) -> dict[str, str]:
        """Return the fields' texts for `--explore`, from the command's result: only the table knows the choices."""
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
        yield View("about", "Details", "What the numbers are, and all that the table's file holds.", Words())

    def activate(self, focus: str | None = None) -> None:
        """Open with the focus on the table, so that the arrow keys move through it."""
        super().activate(focus)
        if focus is None:
            self.views.focus_current()

    def _field(self, name: str) -> ChoiceField:
        return cast(ChoiceField, self.fields[f"surface_{name}"])

    def _offer(self, name: str, choices: Iterable[str], usual: str, captions: Mapping[str, str]) -> str:
        """Give a field its choices, and return the one selected: the stored one if it is among them, else `usual`."""
        field, choices = self._field(name), tuple(choices)
        stored = self.session.values.get(field.spec.name, "")
        field.offer(choices, next((x for x in (stored, stored.replace("-", "_")) if x in choices), usual), captions)
        field.usual_text = usual
        return field.text

    def _offer_axis(self, table: TableFile, variable: str, axis: str) -> str:
        """Give an axis's field the table's values, and return the one selected."""
        field = self._field(axis)
        captions, usual = _list_values(table, variable, axis)
        stored = self.session.values.get(field.spec.name, "")
        index = table.index_of(variable, axis, stored if axis == "side" else as_exact(stored))
        choices = tuple(captions)
        field.offer(choices, choices[usual if index is None else index], captions)
        field.usual_text = choices[usual]
        return field.text

    def _offer_kinds(self, table: TableFile, bounds: list[str]) -> str:
        """Offer what the table holds as the first choice, and return the one selected."""
        kinds = tuple(kind for kind, held in ((_OF_EPSILON, table.grid.epsilon), (_OF_BOUNDS, bounds)) if held)
        # Lessons, stored settings and `--explore` may name only what is shown.
        show = self.session.values.get("surface_show", "")
        wanted = _OF_EPSILON if show == "epsilon" else _OF_BOUNDS if show else self.session.values.get(_KIND.name)
        kinds = kinds or (_OF_EPSILON,)
        self._field("kind").offer(kinds, wanted if wanted is not None and wanted in kinds else kinds[0], {})
        return self._field("kind").text

    def _read_form(self, table: TableFile) -> dict[str, Any]:
        """Update the fields' choices from the table, and return the arguments of `surface` that they give."""
        bounds = [name for name in surfaces_in(table) if name != "epsilon"]
        show, over = "epsilon", _NOTHING
        if self._offer_kinds(table, bounds) == _OF_BOUNDS:
            names = {name: f"{BOUNDS[name].name} ({name})" for name in bounds}
            show = self._offer("show", bounds, _USUAL_BOUND if _USUAL_BOUND in bounds else bounds[0], names)
            over = self._offer("over", [_NOTHING, *bounds], _NOTHING, names)
        variable = variable_of(show)
        axes = table.axes_of(variable)
        for name in ("show", "over", *LABELS):
            self._field(name).set_shown(name in axes if name in LABELS else show != "epsilon")
        if not axes:
            return {}
        x = self._offer("x", axes, plane_of(table, variable, None, None)[0], LABELS)
        y = self._offer("y", (axis for axis in axes if axis != x), plane_of(table, variable, x, None)[1], LABELS)
        cell = {axis: self._offer_axis(table, variable, axis) for axis in axes}
        held = {axis: value for axis, value in cell.items() if axis not in (x, y)}
        return {"show": show, "over": "" if over == _NOTHING else over, "x": x, "y": y, **held}

    def _table(self) -> TableFile | None:
        """Return the table in use, or None if it cannot be read. The question then fails with the reason."""
        try:
            return open_chosen_table(self.session.tables)
        except TableError:
            return None

    def questions(self) -> list[Question]:
        given = self._read_form(table) if (table := self._table()) else {}
        return [Question(SURFACE, given | {"tables": self.session.tables})]

    def on_field_edited(self, event: Field.Edited) -> None:
        """Let a new first choice overrule what was shown. `Pane`'s own handler runs after this one."""
        if event.field.spec.name == _KIND.name:
            self.session.values.pop("surface_show", None)

    def recompute(self) -> None:
        (question,) = self.questions()
        self._panel.show_what_counts()

        def work(progress: Progress) -> _Answer:
            return _make_answer(question.ask(progress), open_chosen_table(question.arguments["tables"]))

        # A file that has been built again is another table.
        self.ask("map", (question, self._table()), work, self._show)
        if not self.working:
            self._move_cursor_to_fields()
            self.refresh_messages()

    def _show(self, answer: _Answer | None) -> None:
        self.query_one(NumberTable).show(answer.page if answer else None)
        self.query_one(HeatMapView).show(answer.heat_map if answer else None)
        self.query_one(Words).show(answer.details if answer else None, answer.notes if answer else ())
        self._move_cursor_to_fields()

    def _surface(self) -> SurfaceResult | None:
        return cast(SurfaceResult | None, self.result("map"))

    def _move_cursor_to_fields(self) -> None:
        """Put both views' cursors on the cell that the fields of the two drawn axes name."""
        if result := self._surface():
            for view in self.views.walk_children(CellView):
                view.move_cursor((self._field(result.x).position, self._field(result.y).position))

    def on_cell_view_moved(self, event: CellView.Moved) -> None:
        if (result := self._surface()) and not self.working:
            column, row = event.cell
            self.fill(**{result.x: str(result.x_values[column]), result.y: str(result.y_values[row])})
            self._move_cursor_to_fields()
            self.refresh_messages()

    def _describe_cell(self) -> tuple[BigAnswer | None, str]:
        """Return the big answer and the headline for the cell under the cursor."""
        if (answer := self.answers.get("map")) is None:
            return None, ""
        cursor = self.query_one(NumberTable).cursor
        return describe_cell(answer.result, *cursor, answer.page.entry(*cursor)[0])

    def big_answer(self) -> BigAnswer | None:
        return self._describe_cell()[0]

    def headline(self) -> str:
        return self._describe_cell()[1]

    def action_swap(self) -> None:
        if self._table():
            self.session.values |= {"surface_x": self._field("y").text, "surface_y": self._field("x").text}
            self.recompute()

    def action_open_table(self) -> None:
        def use(path: Path | None) -> None:
            if path is not None:
                use_table(self.session, path)
                self.activate()

        self.app.push_screen(OpenTable(), use)

    def on_cell_view_opened(self) -> None:
        self.action_open_cell()

    def action_open_cell(self) -> None:
        if (result := self._surface()) is None:
            return
        cell = result.cell(*self.query_one(NumberTable).cursor)
        if result.show == "epsilon":
            pool, train = split_at(cell)
            pane, values = "epsilon", {axis: cell[axis] for axis in ("mu", "eta", "side")}
            values |= {"train_size": train, "test_size": pool - train}
        else:
            errors = count_at_least(Rate().check("rate", cell["train_error_rate"]), cell["train_size"])
            pane, values = "compare", {axis: cell[axis] for axis in ("train_size", "delta")}
            values |= {"test_size": "", "train_errors": errors, "vc_dim": cell["vc_dim"] or "", "side": "upper"}
        self.go_to(pane, {name: str(value) for name, value in values.items()}, from_examples=True)

    def charts_on_show(self) -> list[Figure]:
        heat_map = self.query_one(HeatMapView).heat
        return [heat_map] if heat_map and self.views.is_shown("map") else []

    def exported(self) -> Export:
        return Export(drop_missing(surface=self._surface()))

    def export_name(self) -> str:
        return "table.csv"


@lru_cache(maxsize=16)
def _list_values(table: TableFile, variable: str, axis: str) -> tuple[dict[str, str], int]:
    """Return the caption of each value of an axis, by the value's text, and the index of the usual one."""
    captions = {str(value): numerals.given(value) for value in plain(table.axes_of(variable)[axis])}
    return captions, usual_index(table, variable, axis)


def _make_answer(result: SurfaceResult, table: TableFile) -> _Answer:
    """Return what the three views show of a result."""
    format_cell, widest = cell_formatter(result)
    page = Page(
        LABELS[result.x],
        SYMBOLS[result.y],
        [format_heading(value) for value in result.x_values],
        [format_heading(value) for value in result.y_values],
        lambda column, row: format_cell(result.values[row][column]),
        widest,
        name_of(table.path),
    )
    file = describe_table(table)
    sentences = " ".join((report.meaning(result), *report.list_cautions(result), *result.notes))
    details = Summary("", list_axes(table.grid), f"{sentences}\n{file.file} has {numerals.plural(file.cells, 'cell')}.")
    return _Answer(result, page, report.heat_map(result), details, file.notes)
