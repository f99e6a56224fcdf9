"""The declaration of the command `curve`."""

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.params.domains import File, Real, Several, Switch, Whole
from vcexplore.params.pairs import Pairs
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import DELTA, ENCODING, ESTIMATED, JOBS, SEED, VC_DIM
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import EXAMPLES, GROUP, WHERE
from vcexplore.shared.parameters.learner import MODEL, PARAM, SCHEDULER

CURVE_FILE = Parameter(
    "file",
    File("path, rows or data frame"),
    label="Curve file",
    help="a curve that was measured elsewhere, with the columns size,train_error,test_error; - is standard input",
    detail="Any sizes will do, if there are three or more and the smallest is at most an eighth of the largest. "
    "Accuracies may stand in place of errors.",
    positional=True,
)
CURVE_COLUMNS = Parameter(
    "columns",
    Pairs("ROLE=NAME,…", ",;"),
    label="Columns",
    help="the file's own names for size, train_error or train_accuracy, test_error or test_accuracy, and repeat",
    detail="For example size=n,train_accuracy=train_mean,test_accuracy=val_mean. Rows that differ in a repeat are "
    "averaged. A file without training errors is read once its test column is named here.",
    unset="the usual names",
    repeatable=True,
)
CURVE_WHERE = WHERE.within(Pairs("COLUMN=VALUE", ";")).but(
    help="use only the rows of one curve, such as model=forest; may be repeated",
    detail="In the explorer, put semicolons between several.",
)
CASES = Parameter(
    "cases",
    Whole(1, MAX_POOL_SIZE),
    label="Test cases",
    help="number of cases on which the file's test errors were counted",
    detail="The fewer they are, the wider the range of the forecast.",
    unset="the largest size",
)
TIMES = Parameter(
    "times",
    Several(Real(1, 1000), 20),
    label="Times the rows",
    help="forecast the error at these multiples of the largest size",
    detail="The forecast was tested up to 8 times.",
    default=(2, 4, 8),
)
CURVE_SIZES = Parameter(
    "sizes",
    Several(Whole(1, MAX_POOL_SIZE), 100),
    label="Sizes",
    help="numbers of rows to train on",
    unset="four fifths of the rows, and up to six halvings of that",
)
CURVE_REPEATS = Parameter(
    "repeats",
    Whole(1, 100),
    label="Repeats",
    help="how often the five-fold cross-validation is repeated",
    detail="More repeats give a smoother curve.",
    unset="1, or up to 5 for fewer than 2,500 rows",
)
CURVE_GROUP = GROUP.but(
    detail="A group is never divided between training and testing, since its other rows would make the test too easy."
)
CURVE_VC_DIM = VC_DIM.but(
    help="also draw the bounds at this VC dimension over the measured gap",
    detail="Give one that you proved, or one that measure found. That of a linear model or a stump on two classes is "
    "drawn without being asked for.",
    example=None,
)
MEASURE_H = Parameter(
    "measure_h",
    Switch(),
    label="Measure h too",
    help="also measure the effective VC dimension, and draw the bounds at it over the measured gap",
    detail="The paper conjectures that bounds come closer to the real gap at the effective dimension than at the "
    "proved one. They are then no guarantee.",
    default=False,
)

CURVE = Command(
    "curve",
    position=3,
    purpose="measure how the error falls with more rows, and forecast what more data would buy",
    example="curve --model logistic --data sklearn:digits",
    parameters=(
        *(MODEL, PARAM, *EXAMPLES, CURVE_GROUP, CURVE_SIZES, CURVE_REPEATS),
        *(CURVE_FILE, CURVE_COLUMNS, CURVE_WHERE, CASES, TIMES),
        *(CURVE_VC_DIM, ESTIMATED, MEASURE_H, DELTA, CONFIDENCE),
        *(JOBS, SCHEDULER, SEED, ENCODING),
    ),
    pane="curve",
)
