"""The declaration of the command `shatter`."""

from decimal import Decimal
from typing import Literal, get_args

from vcexplore.params.domains import Choice, Exactly, Free, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.report.model.plane import MOST_LABELLED, PLANE_HEIGHT, PLANE_WIDTH
from vcexplore.shared.command import Command

ShapeName = Literal["thresholds", "intervals", "half-planes", "boxes"]

SHAPE: Parameter[ShapeName] = Parameter(
    "shape",
    Choice(get_args(ShapeName), "SHAPE"),
    label="Classifiers",
    help="the class of classifiers",
    detail="A threshold is positive to the right of an upright line, an interval between two, a half-plane on one "
    "side of any line, and a box inside an upright rectangle. Their VC dimensions are 1, 2, 3 and 4.",
    default="half-planes",
)
LABELLED = Parameter(
    "labelled",
    Free("POINTS", "str, or sequence of (x, y, positive)", is_plain=True),
    label="Points",
    help=f'up to {MOST_LABELLED} points with their labels, such as "4,5- 16,4+"; '
    f"x is from 0 to {PLANE_WIDTH} and y from 0 to {PLANE_HEIGHT}",
    detail="You can also place them in the plane, by keys or mouse.",
    example="4,5- 9,9- 16,4+ 11,1- 6,2- 14,8+",
)


class _Distance(Exactly):
    metavar = "M"

    def __init__(self) -> None:
        least, most = Decimal("1e-100"), Decimal("1e100")
        super().__init__("0, or a distance from 1e-100 to 1e100", lambda size: size == 0 or least <= size <= most)

    def step(self, value: Decimal, direction: int, percentage: bool) -> Decimal:
        return value + direction * Decimal("0.5")


MARGIN = Parameter(
    "margin",
    _Distance(),
    label="Margin M",
    help="for half-planes: count only the lines that keep at least this far from every point",
    detail="The line must run down the middle of an empty band of width 2M. The wider the band is against the circle "
    "around the points, the fewer labelings are left. 0 shows the band and the circle, and rules nothing out.",
    unset="none",
)
SWITCH = Parameter(
    "switch",
    Whole(1, 10**9),
    label="Switching run",
    help="switch the labels of a random half of the points and fit them; each number gives another such run",
    detail="This is how an effective VC dimension is measured. The richer the class, the better it fits labels of "
    "which half are wrong, and the nearer the deviation comes to 1.",
    unset="none",
    metavar="RUN",
)

SHATTER = Command(
    "shatter",
    position=2,
    purpose="count the labelings of a few points in a plane that a class can reach",
    example='shatter --shape half-planes --labelled "4,5+ 9,9- 16,4+ 11,1-"',
    parameters=(SHAPE, LABELLED, MARGIN, SWITCH),
    pane="shatter",
)
