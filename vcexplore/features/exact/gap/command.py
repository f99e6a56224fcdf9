"""The declaration of the command `gap`."""

from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import CAPACITY, DELTA, SIDE, SPLIT, TRAIN_ERRORS
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS

TEST_ERRORS = Parameter(
    "test_errors",
    TRAIN_ERRORS.domain,
    label="Test errors j",
    help="errors on the test points",
    detail="If you have already tested, enter the result to learn how surprising its distance from the training "
    "error is, and how much capacity a learner needs to show such a gap.",
)
GAP = Command(
    "gap",
    position=2,
    purpose="how probable an observed gap is, and the least capacity that explains it",
    example="gap -l 1000 -k 50 --test-errors 90",
    parameters=(*SPLIT, TRAIN_ERRORS, TEST_ERRORS, SIDE, DELTA, CONFIDENCE, *CAPACITY, *FAMILY_PARAMETERS),
    pane="interval",
)
