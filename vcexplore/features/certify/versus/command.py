"""The command that compares models on the same held-out cases."""

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.features.certify import gate_parameters
from vcexplore.features.certify.certify.command import CLAIM_DELTA, HOLDOUT_SIZE, LOSS, LOSS_RANGE, MODELS_TRIED
from vcexplore.features.certify.file_parameters import HELD_OUT_FILE, PREDICTION, PREDICTION_READING
from vcexplore.features.certify.gate_parameters import REPORT
from vcexplore.params.domains import Exactly, Free, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import ENCODING, FORCE
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import DROP, GROUP, LABEL, SHEET, WHERE

ONLY_FIRST = Parameter(
    "only_first",
    Whole(0, MAX_POOL_SIZE),
    label="Only 1st wrong",
    help="held-out cases that only the first model gets wrong",
    detail="Cases on which both models are right, or both wrong, do not tell them apart.",
    example=25,
)
ONLY_SECOND = ONLY_FIRST.but(
    name="only_second",
    label="Only 2nd wrong",
    help="held-out cases that only the second model gets wrong",
    example=10,
)
COMPARED_TRIED = MODELS_TRIED.within(Whole(1, 10**6)).but(
    help="number of models that these were picked from, by their held-out scores",
    detail="Among many models, some pair will look different by chance. Every pair of them then counts as a test.",
    unset="2, or those in the file",
)

UNCHECKED = DROP.but(
    help="columns to leave out, so that they are neither models nor grounds for doubt",
    detail="It overrules a wrong guess about a column, and a note says that it was used.",
    unset="none",
)
BASELINE = Parameter(
    "baseline",
    Free("COLUMN", "str or int"),
    label="Baseline",
    help="the model in production, with which alone each other is compared; with counts, first or second",
    detail="200 models are then 200 tests, and not 20,100, so smaller differences show. Models tried then counts the "
    "others. Name it before you see the results.",
    unset="every pair is compared",
)
MAX_REGRESSION = gate_parameters.MAX_REGRESSION.but(
    help="exit with 3 unless each model's true error rate, or expected loss, is shown to exceed the baseline's by at "
    "most this"
)
#: In the units of a loss, it may be any number.
MAX_ANY_REGRESSION = MAX_REGRESSION.within(
    Exactly("a number, such as 0.01 or 1%", lambda most: -1e100 <= most <= 1e100)
).but(
    detail="For error rates, 1% is one percentage point; for a loss, it is in the loss's units. With 0 a model must be "
    "shown to be no worse. Set it before you see the results.",
    metavar="X",
)
LOSSES = LOSS.but(label="Loss columns", help="compare the means of these columns, in place of error rates, such as a,b")

VERSUS = Command(
    "versus",
    position=2,
    purpose="whether one model is better than another, from the same held-out cases",
    example="versus --only-first 25 --only-second 10 --holdout-size 1000",
    parameters=(
        *(ONLY_FIRST, ONLY_SECOND, HOLDOUT_SIZE, COMPARED_TRIED, CLAIM_DELTA, CONFIDENCE),
        *(HELD_OUT_FILE, LABEL, PREDICTION, GROUP, WHERE, *PREDICTION_READING),
        *(UNCHECKED, SHEET, ENCODING),
        *(LOSSES, LOSS_RANGE),
        *(BASELINE, MAX_ANY_REGRESSION, REPORT, FORCE),
    ),
    pane="certify",
)
