"""The declaration of the command `interval`."""

from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import CAPACITY, DELTA, SIDE, SPLIT, TRAIN_ERRORS
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS

INTERVAL = Command(
    "interval",
    position=1,
    purpose="the range of test errors to expect, given your training errors",
    example="interval -l 1000 -k 50 --vc-dim 10",
    parameters=(*SPLIT, TRAIN_ERRORS, SIDE, DELTA, CONFIDENCE, *CAPACITY, *FAMILY_PARAMETERS),
    pane="interval",
)
