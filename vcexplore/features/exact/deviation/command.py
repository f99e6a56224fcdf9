"""The declaration of the command `deviation`."""

from vcexplore.params.domains import Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ENCODING, JOBS, SEED, SIDE, TRAIN_SIZE, VC_DIM
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import DATA, EXAMPLES
from vcexplore.shared.parameters.learner import MODEL, PARAM, SCHEDULER

#: Every error vector meets every split, so the time grows with the square of the splits.
MOST_SPLITS = 50_000
#: The default for a learner that trains on many splits at once, and for any other.
MANY_SPLITS, FEW_SPLITS = 2000, 300

POOL = DATA.but(detail="A row for each example, and a column of labels. All the rows together are the pool.")
SPLITS = Parameter(
    "splits",
    Whole(1, MOST_SPLITS),
    label="Splits",
    help="random splits of the data to train on",
    detail="More splits reach more error vectors, and show the tails further down. If the data have no more splits "
    "than this, every one is tried.",
    unset=f"{MANY_SPLITS:,} for a built-in learner on two classes, or else {FEW_SPLITS}",
)
TRAINING_ROWS = TRAIN_SIZE.but(
    detail="Each split trains on so many rows, and tests on all the others.", unset="half the rows", example=None
)
LEARNER_VC_DIM = VC_DIM.but(
    detail="Eq. 8 and the textbook's bound need it. Linear models, stumps and trees of limited size have a proved one.",
    unset="the proved one, if there is one",
    example=None,
)
DEVIATION = Command(
    "deviation",
    position=4,
    purpose="measure the largest gap of a learner on real data, and see how close the bounds come",
    example="deviation --model stump --data sklearn:breast_cancer",
    parameters=(
        *(MODEL, PARAM, POOL, *(parameter for parameter in EXAMPLES if parameter is not DATA), ENCODING),
        *(SPLITS, TRAINING_ROWS, DELTA, CONFIDENCE, SIDE, LEARNER_VC_DIM, JOBS, SCHEDULER, SEED),
    ),
    pane="deviation",
)
