"""The declaration of the command `growth`."""

from decimal import Decimal

from vcexplore.base.types import TRAININGS
from vcexplore.params.domains import Choice, Probability, Several, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ETA, JOBS, SEED, SIDE, VC_DIM
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.learner import LEARNER, SCHEDULER

MAX_COUNTED_POOL = 4096
#: The largest pool whose splits are sampled. Beyond it, only an exact learner can be counted.
MAX_SAMPLED_POOL = 256
POOL_SIZES = Parameter(
    "pool_sizes",
    Several(Whole(2, MAX_COUNTED_POOL), 64),
    label="Pool sizes m",
    help="pool sizes to count at",
    detail="The learner is trained on every split of each pool into halves. A pool of 20 has 184,756 splits; "
    "larger ones are counted point by point if the learner is exact, and otherwise sampled, up to 256 points.",
    unset="8,12,16,20, or for an exact learner up to a pool that shows its degree",
)
TRAINING = Parameter(
    "training",
    Choice(TRAININGS, "KIND"),
    label="Training",
    help="train on one half of the pool (ordinary), or on all of it with the other half's labels switched (flip)",
    detail="Switching the labels drives the errors on the two halves as far apart as the learner can.",
    default="flip",
)
REPEATS = Parameter(
    "repeats",
    Whole(1, 1000),
    label="Pools",
    help="pools of each size to average over",
    detail="More pools narrow the interval of the degree.",
    unset="8, or 3 for scikit-learn models",
)
SPLITS = Parameter(
    "splits",
    Whole(1, 50_000_000),
    label="Most splits",
    help="splits to try for each pool",
    detail="A pool with more splits than this has them sampled, and its count may then be too low. Leave it out to "
    "have an exact learner counted point by point.",
    unset="200,000, or 1,000 for scikit-learn models",
)
#: The union bound η·Card is reported as a float.
UNION_ETA = ETA.within(Probability(Decimal("1e-300")))
GROWTH = Command(
    "growth",
    position=4,
    purpose="count the patterns of errors that a learner reaches as the pool grows, and find its VC dimension",
    example="growth --model interval",
    parameters=(
        *(*LEARNER, POOL_SIZES, TRAINING, REPEATS, SPLITS),
        *(UNION_ETA, DELTA, CONFIDENCE, SIDE, VC_DIM, JOBS, SCHEDULER, SEED),
    ),
    pane="capacity",
)
