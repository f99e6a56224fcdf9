"""The commands that work in small worlds, where the truth is known."""

from decimal import Decimal
from typing import Literal, get_args

from vcexplore.commands.bounds import LIMIT_SIDE
from vcexplore.commands.command import Command, Topic
from vcexplore.commands.confidence import CONFIDENCE, FailChance
from vcexplore.commands.shared import (
    BOUND_ID,
    CHOSEN_BOUNDS,
    DELTA,
    GROWTH_BOUND,
    PLUGIN,
    SEED,
    TEST_SIZE,
    TRAIN_SIZE,
    TRIED,
    VC_DIM,
)
from vcexplore.core.bounds.kinds import FACTS
from vcexplore.params.domains import Choice, Exactly, Free, Rate, Switch, Whole
from vcexplore.params.parameter import Parameter

WorldName = Literal["best-of", "threshold", "interval", "needles"]
ShapeName = Literal["thresholds", "intervals", "half-planes", "boxes"]

MOST_SIMULATED_SIZE = 100_000
MOST_TRIALS = 10**9

WORLD: Parameter[WorldName] = Parameter(
    "world",
    Choice(get_args(WorldName), "WORLD"),
    label="World",
    help="the made-up classifiers and data to draw from",
    detail="best-of: N classifiers that err independently at one rate. threshold, interval: every cut of that kind "
    "on a line of P points, with some labels switched. needles: for any h of P points there is a classifier that "
    "errs on just those, which is the hardest class of VC dimension h that is known here.",
    default="best-of",
)
SAMPLE_SIZE = TRAIN_SIZE.within(Whole(1, MOST_SIMULATED_SIZE)).but(
    default=1000, detail="How many training points each sample has."
)
FRESH_SIZE = TEST_SIZE.within(Whole(1, MOST_SIMULATED_SIZE)).but(
    detail="How many fresh points each sample has, for the bounds on the test error."
)
RIVALS = TRIED.within(Whole(1, 10**15)).but(
    help="number of classifiers N in the world best-of",
    detail="They are all equally good. The more there are, the better the luckiest looks.",
    unset="100",
)
ERROR_RATE = Parameter(
    "error_rate",
    Rate(),
    label="Error rate",
    help="every classifier's true risk in best-of; the share of switched labels in threshold and interval",
    unset="0.1",
)
NEEDLES = VC_DIM.within(Whole(1, 10_000)).but(
    help="VC dimension h of the world needles",
    detail="Each classifier errs on h of the points. The one that looks best errs on the h that the sample saw least.",
    unset="10",
)
POINTS = Parameter(
    "points",
    Whole(2, 200_000),
    label="Points P",
    help="number of equally likely points in threshold, interval and needles",
    detail="For needles, the default leaves about h points unseen in a sample, which is where it is hardest.",
    unset="to suit the world",
)
TRIALS = Parameter(
    "trials",
    Whole(1, MOST_TRIALS),
    label="Samples",
    help="number of samples to draw",
    detail="A failure rate's sampling error falls as one over the square root of this number.",
    default=10_000,
)
SIMULATED_DELTA = DELTA.within(FailChance(Decimal("1e-300")))
SIMULATED_BOUNDS = CHOSEN_BOUNDS.but(unset="all for a class")

SIMULATE = Command(
    "simulate",
    Topic.TEACHING,
    "draw samples where the truth is known, and count how often each bound fails",
    "simulate --world best-of -l 1000 --tried 100",
    (
        *(WORLD, SAMPLE_SIZE, FRESH_SIZE, RIVALS, ERROR_RATE, NEEDLES, POINTS, TRIALS),
        *(SIMULATED_DELTA, CONFIDENCE, GROWTH_BOUND, SIMULATED_BOUNDS, SEED, PLUGIN),
    ),
    takes_bound_inputs=True,
    withheld_inputs=FACTS,
    pane="simulate",
)

NESTED_SIZE = SAMPLE_SIZE.but(
    default=500, example=500, detail="With more points, a larger class is worth its capacity."
)
NOISE = ERROR_RATE.but(
    label="Label noise",
    help="the share of the labels that are switched",
    detail="No classifier's true risk is lower, unless it is over a half.",
    default=Decimal("0.1"),
    unset="",
)

CHECKED_BOUND = Parameter("bound", BOUND_ID, label="Bound", help="the id of the bound to check", positional=True)
CHECKED_SIDE = LIMIT_SIDE.but(help="which of its limits to check")
QUICK = Parameter("quick", Switch(), label="Quick", help="try fewer settings", default=False)

CHECK_BOUND = Command(
    "check-bound",
    Topic.BOUNDS,
    "search for a made-up world in which a bound fails more often than it promises",
    "check-bound hti-quantile",
    (CHECKED_BOUND, CHECKED_SIDE, QUICK, SEED, PLUGIN),
    takes_bound_inputs=True,
    withheld_inputs=FACTS,
    has_figure=False,
)

#: The greatest coordinates of a point, and the most points.
PLANE_WIDTH, PLANE_HEIGHT, MOST_LABELLED = 20, 10, 12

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
    Free("POINTS", "str, or sequence of (x, y, positive)"),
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
    Topic.TEACHING,
    "count the labelings of a few points in a plane that a class can reach",
    'shatter --shape half-planes --labelled "4,5+ 9,9- 16,4+ 11,1-"',
    (SHAPE, LABELLED, MARGIN, SWITCH),
    pane="shatter",
)
