"""A plane in which points are placed, labelled and moved, by keys or mouse."""

from collections.abc import Iterable
from itertools import groupby
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip

from vcexplore.core.capacity.shattering import Point
from vcexplore.features.learn.shatter.pane_plane_cells import PARTS, Cell, Grid, cells_of, key_to
from vcexplore.features.learn.shatter.query import LabelledPoint
from vcexplore.report.model.pictures import Mark, PlanePicture
from vcexplore.report.model.plane import MOST_LABELLED, PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.tui.widgets.drawn import Drawn

_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_HINTS = (
    "Space or click: place, switch",
    "X: remove",
    "Shift+arrows or drag: move",
    "N: next labeling",
    "I: impossible",
    "M: margin",
    "S: switch half",
)
_RIGHT_BUTTON = 3


class Plane(Drawn, can_focus=True):
    """Every point lies at the middle of a character, so the shading agrees with the labels exactly."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"plane--{part}" for part in (*PARTS, "hint")}
    DEFAULT_CSS = """
    Plane { height: 1fr; }
    Plane > .plane--grid { color: $foreground 30%; }
    Plane > .plane--shade { color: $success 55%; }
    Plane > .plane--band { color: $warning 70%; }
    Plane > .plane--ring { color: $foreground; text-style: bold; }
    Plane > .plane--positive { color: $text-success; text-style: bold reverse; }
    Plane > .plane--negative { color: $text-primary; text-style: bold reverse; }
    Plane > .plane--flag { color: $text-error; text-style: bold; }
    Plane > .plane--circle { color: $text-warning; text-style: bold; }
    Plane > .plane--cursor { color: $foreground; text-style: bold; }
    Plane > .plane--hint { color: $foreground 75%; }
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

    def _at(self, place: Point) -> LabelledPoint | None:
        return next((point for point in self.points if point[:2] == place), None)

    def _replace(self, old: LabelledPoint, new: LabelledPoint) -> None:
        self.edit([new if point == old else point for point in self.points])

    def action_move(self, across: int, up: int) -> None:
        self.cursor = _inside(self.cursor[0] + across, self.cursor[1] + up)
        self.refresh()

    def action_carry(self, across: int, up: int) -> None:
        """The point under the cursor goes with it, unless another is in the way."""
        point, goal = self._at(self.cursor), _inside(self.cursor[0] + across, self.cursor[1] + up)
        if point is not None:
            if self._at(goal):
                return
            self._replace(point, LabelledPoint(*goal, point.positive))
        self.action_move(across, up)

    def action_switch(self) -> None:
        point = self._at(self.cursor)
        self.action_label(point is None or not point.positive)

    def action_label(self, positive: bool) -> None:
        labelled = LabelledPoint(*self.cursor, positive)
        if point := self._at(self.cursor):
            self._replace(point, labelled)
        elif len(self.points) < MOST_LABELLED:
            self.edit([*self.points, labelled])
        else:
            self.notify(f"The plane holds {MOST_LABELLED} points. X removes one.", severity="warning")

    def action_remove(self) -> None:
        self.edit([point for point in self.points if point[:2] != self.cursor])

    def relabel(self, mask: int) -> None:
        self.edit([point._replace(positive=bool(mask >> place & 1)) for place, point in enumerate(self.points)])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        place = self.grid.place_at(event.x, event.y)
        if place != _inside(*place):
            return
        self.cursor = place
        if event.button == _RIGHT_BUTTON:
            self.action_remove()
        else:
            self._pressed = place
            self.capture_mouse()
        self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        x, y = _inside(*self.grid.place_at(event.x, event.y))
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
        cells = cells_of(picture, grid, self.cursor if self.has_focus else None)
        hints = _HINTS if self.has_focus else ("Click in the plane, or Tab to it.",)
        squeezed = ["Squeezed: Ctrl+L widens"] if grid.is_squeezed else []
        for entries in (key_to(picture), [*squeezed, *hints]):
            cells += [[Cell(line, "hint")] for line in _flowed(entries, width)]
        lines = [Strip(self._segments(row)) for row in cells[rows.start : rows.stop]]
        lines += [Strip([])] * (len(rows) - len(lines))
        return [line.adjust_cell_length(width, plain) for line in lines]

    def _segments(self, cells: list[Cell]) -> list[Segment]:
        runs = groupby(cells, key=lambda cell: cell.part)
        return [Segment("".join(cell.glyph for cell in run), self.style_of(f"plane--{part}")) for part, run in runs]


def _flowed(entries: Iterable[str], width: int) -> list[str]:
    """It breaks between entries, never within one."""
    lines: list[str] = []
    for entry in entries:
        if not lines or len(lines[-1]) + len(entry) > width:
            lines.append("")
        lines[-1] += f"{entry}  "
    return lines


def _inside(x: int, y: int) -> Point:
    return min(max(x, 0), PLANE_WIDTH), min(max(y, 0), PLANE_HEIGHT)
