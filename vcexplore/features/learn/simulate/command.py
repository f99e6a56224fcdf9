"""The declaration of the command `simulate`."""

from decimal import Decimal
from typing import Literal, get_args

from vcexplore.core.bounds.kinds import FACTS
from vcexplore.params.domains import Choice, Rate, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import (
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
from vcexplore.shared.parameters.confidence import CONFIDENCE, FailChance

WorldName = Literal["best-of", "threshold", "interval", "needles"]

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
    position=1,
    purpose="draw samples where the truth is known, and count how often each bound fails",
    example="simulate --world best-of -l 1000 --tried 100",
    parameters=(
        *(WORLD, SAMPLE_SIZE, FRESH_SIZE, RIVALS, ERROR_RATE, NEEDLES, POINTS, TRIALS),
        *(SIMULATED_DELTA, CONFIDENCE, GROWTH_BOUND, SIMULATED_BOUNDS, SEED, PLUGIN),
    ),
    takes_bound_inputs=True,
    withheld_inputs=FACTS,
    pane="simulate",
)
