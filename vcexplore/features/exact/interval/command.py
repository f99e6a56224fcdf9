"""The declaration of the command `interval`."""

from vcexplore.shared.command import Command, Topic
from vcexplore.shared.parameters.common import CAPACITY, DELTA, SIDE, SPLIT, TRAIN_ERRORS
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS

INTERVAL = Command(
    "interval",
    Topic.EXACT,
    "the range of test errors to expect, given your training errors",
    "interval -l 1000 -k 50 --vc-dim 10",
    (*SPLIT, TRAIN_ERRORS, SIDE, DELTA, CONFIDENCE, *CAPACITY, *FAMILY_PARAMETERS),
    pane="interval",
)
