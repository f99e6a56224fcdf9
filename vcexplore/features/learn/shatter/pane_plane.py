"""A plane in which points are placed, labelled and moved, by keys or mouse."""

from collections.abc import Iterable
from itertools import groupby
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip

from vcexplore.core.capacity.shattering import Point
from vcexplore.features.learn.shatter.pane_plane_cells import Cell, Grid, Part, draw_cells, legend_entries
from vcexplore.features.learn.shatter.points import LabelledPoint
from vcexplore.report.model.pictures import NEGATIVE_MEANING, POSITIVE_MEANING, RULED_OUT_MEANING, Mark, PlanePicture
from vcexplore.report.model.plane import MOST_LABELLED, PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.tui.widgets.drawn import Drawn
from vcexplore.tui.widgets.inks import ink_of

_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
#: The first few, as far as there is room. The help lists them all.
_HINTS = (
    "Space: place, switch",
    "N: next",
    "I: impossible",
    "X: remove",
    "Shift+arrows: move",
    "M: margin",
    "S: switch half",
)
_RIGHT_BUTTON = 3


class Plane(Drawn, can_focus=True):
    """The editable plane. Every point lies at the middle of a character, so the shading agrees with the labels."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"plane--grid", "plane--hint"}
    DEFAULT_CSS = """
    Plane { height: 1fr; }
    Plane > .plane--grid { color: $foreground 30%; }
    Plane > .plane--hint { color: $foreground 65%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"move{step}", show=False) for key, step in _STEPS.items()),
        *(Binding(f"shift+{key}", f"carry{step}", show=False) for key, step in _STEPS.items()),
        Binding("space,enter", "switch", show=False),
        Binding("plus,equals_sign", "label(True)", show=False),
        Binding("minus", "label(False)", show=False),
        Binding("x,X,delete,backspace", "remove", show=False),
    ]

    class Edited(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="plane")
        self.points: list[LabelledPoint] = []
        self.cursor: Point = PLANE_WIDTH // 2, PLANE_HEIGHT // 2
        self.picture: PlanePicture | None = None
        #: Where the mouse went down, until it is dragged elsewhere.
        self._pressed: Point | None = None

    def show(self, picture: PlanePicture | None) -> None:
        self.picture = picture
        self.refresh()

    def edit(self, points: list[LabelledPoint]) -> None:
        self.points = points
        self.post_message(self.Edited())

    def _point_at(self, position: Point) -> LabelledPoint | None:
        return next((point for point in self.points if point[:2] == position), None)

    def _replace(self, old: LabelledPoint, new: LabelledPoint) -> None:
        self.edit([new if point == old else point for point in self.points])

    def action_move(self, across: int, up: int) -> None:
        self.cursor = _clip_to_plane(self.cursor[0] + across, self.cursor[1] + up)
        self.refresh()

    def action_carry(self, across: int, up: int) -> None:
        """Move the cursor with the point under it, unless another point is in the way."""
        point, goal = self._point_at(self.cursor), _clip_to_plane(self.cursor[0] + across, self.cursor[1] + up)
        if point is not None:
            if self._point_at(goal):
                return
            self._replace(point, LabelledPoint(*goal, point.positive))
        self.action_move(across, up)

    def action_switch(self) -> None:
        point = self._point_at(self.cursor)
        self.action_label(point is None or not point.positive)

    def action_label(self, positive: bool) -> None:
        labelled = LabelledPoint(*self.cursor, positive)
        if point := self._point_at(self.cursor):
            self._replace(point, labelled)
        elif len(self.points) < MOST_LABELLED:
            self.edit([*self.points, labelled])
        else:
            self.notify(f"The plane holds {MOST_LABELLED} points. X removes one.", severity="warning")

    def action_remove(self) -> None:
        self.edit([point for point in self.points if point[:2] != self.cursor])

    def relabel(self, mask: int) -> None:
        """Give the points a labeling, in which bit i is set if point i is positive."""
        self.edit([point._replace(positive=bool(mask >> index & 1)) for index, point in enumerate(self.points)])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        position = self.grid.position_at(event.x, event.y)
        if position != _clip_to_plane(*position):
            return
        self.cursor = position
        if event.button == _RIGHT_BUTTON:
            self.action_remove()
        else:
            self._pressed = position
            self.capture_mouse()
        self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        x, y = _clip_to_plane(*self.grid.position_at(event.x, event.y))
        if self.app.mouse_captured is self and (x, y) != self.cursor:
            self._pressed = None
            self.action_carry(x - self.cursor[0], y - self.cursor[1])

    def on_mouse_up(self) -> None:
        self.release_mouse()
        if self._pressed is not None:
            self._pressed = None
            self.action_switch()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    @property
    def grid(self) -> Grid:
        return Grid.within(*self.outer_size)

    def lines(self, rows: range, width: int) -> list[Strip]:
        grid, plain = self.grid, self.style_of()
        picture = self.picture or PlanePicture("", tuple(Mark(*point) for point in self.points))
        cells = draw_cells(picture, grid, self.cursor if self.has_focus else None)
        hints = _HINTS if self.has_focus else ("Click in the plane, or Tab to it.",)
        squeezed = ["Squeezed: Ctrl+L widens"] if grid.is_squeezed else []
        for entries in (legend_entries(picture), [*squeezed, *hints]):
            cells += [[Cell(line, "hint")] for line in _wrap_entries(entries, width)]
        styles = self._styles()
        lines = [Strip(_join_cells(row, styles)) for row in cells[rows.start : rows.stop]]
        lines += [Strip([])] * (len(rows) - len(lines))
        return [line.adjust_cell_length(width, plain) for line in lines]

    def _styles(self) -> dict[Part, Style]:
        plain, bold, point = self.style_of(), self.style_of() + Style(bold=True), Style(reverse=True)
        return {
            "grid": self.style_of("plane--grid"),
            "hint": self.style_of("plane--hint"),
            "cursor": bold,
            "shade": plain + ink_of(self, POSITIVE_MEANING, 0.6),
            "band": plain + ink_of(self, RULED_OUT_MEANING, 0.6),
            "ring": bold + ink_of(self, "reference"),
            "positive": bold + ink_of(self, POSITIVE_MEANING) + point,
            "negative": bold + ink_of(self, NEGATIVE_MEANING) + point,
            "flag": bold + ink_of(self, RULED_OUT_MEANING),
            "circle": bold + ink_of(self, "yours"),
        }


def _join_cells(cells: list[Cell], styles: dict[Part, Style]) -> list[Segment]:
    runs = groupby(cells, key=lambda cell: cell.part)
    return [Segment("".join(cell.glyph for cell in run), styles[part]) for part, run in runs]


def _wrap_entries(entries: Iterable[str], width: int) -> list[str]:
    """Join the entries into lines of that width, without breaking any."""
    lines: list[str] = []
    for entry in entries:
        if not lines or len(lines[-1]) + len(entry) > width:
            lines.append("")
        lines[-1] += f"{entry}  "
    return lines


def _clip_to_plane(x: int, y: int) -> Point:
    return min(max(x, 0), PLANE_WIDTH), min(max(y, 0), PLANE_HEIGHT)
