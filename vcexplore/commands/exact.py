"""The commands on the exact law of a random split."""

from vcexplore.commands.command import Command, Topic
from vcexplore.commands.confidence import CONFIDENCE
from vcexplore.commands.families import FAMILY_PARAMETERS
from vcexplore.commands.shared import CAPACITY, DELTA, ENCODING, ETA, SIDE, SPLIT, TABLES, TRAIN_ERRORS
from vcexplore.params.domains import File, Rate, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.types import MAX_POOL_SIZE

TEST_ERRORS = Parameter(
    "test_errors",
    TRAIN_ERRORS.domain,
    label="Test errors j",
    help="errors on the test points",
    detail="If you have already tested, enter the result to learn how surprising its distance from the training "
    "error is, and how much capacity a learner needs to show such a gap.",
)
MU = Parameter(
    "mu",
    Rate(),
    label="Pool error μ",
    help="one classifier's error rate on the whole pool, μ",
    detail="The share of all m examples that one classifier gets wrong. A random split spreads those errors over "
    "both parts, and ε says how unevenly. μ is moved to the nearest multiple of 1/m.",
    example=0.1,
)
POOL_ERRORS = Parameter(
    "pool_errors",
    Whole(0, MAX_POOL_SIZE),
    label="Pool errors p",
    help="its errors on the whole pool, p, in place of μ",
    short_flag="-p",
)
BATCH = Parameter(
    "batch",
    File(),
    label="Batch",
    help="answer each row of a CSV file (m,l,p,eta,side); - is standard input",
    excludes=("plot",),
)

INTERVAL = Command(
    "interval",
    Topic.EXACT,
    "the range of test errors to expect, given your training errors",
    "interval -l 1000 -k 50 --vc-dim 10",
    (*SPLIT, TRAIN_ERRORS, SIDE, DELTA, CONFIDENCE, *CAPACITY, *FAMILY_PARAMETERS),
    pane="interval",
)
GAP = Command(
    "gap",
    Topic.EXACT,
    "how probable an observed gap is, and the least capacity that explains it",
    "gap -l 1000 -k 50 --test-errors 90",
    (*SPLIT, TRAIN_ERRORS, TEST_ERRORS, SIDE, DELTA, CONFIDENCE, *CAPACITY, *FAMILY_PARAMETERS),
    pane="interval",
)
EPSILON = Command(
    "epsilon",
    Topic.EXACT,
    "how far apart training and test error can be, exactly, for one classifier",
    "epsilon -l 500 --mu 0.1",
    (*SPLIT, MU, POOL_ERRORS, ETA, SIDE, BATCH, TABLES, ENCODING),
    pane="epsilon",
)
