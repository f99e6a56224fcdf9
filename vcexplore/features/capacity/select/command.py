"""The declaration of the command `select`."""

from vcexplore.core.bounds import BOUNDS
from vcexplore.params.domains import Choice, Exactly, File, Real, Several, Switch, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import BOUND_SPLIT, DELTA, ENCODING, ESTIMATED, GROWTH_BOUND, JOBS, PLUGIN, SEED
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.data import DATA, EXAMPLES, SHEET

#: Up to this many rows, cross-validation runs unless it is switched off.
SMALL_DATA = 2000
USUAL_FOLDS = 5
USUAL_DEGREES = (1, 2, 3, 4, 5)
USUAL_COEF0 = 1


def folds_up_to(rows: int) -> Exactly:
    """Return the domain of `folds` for data with so many rows."""
    wanted = f"0, for none, or a whole number from 2 to {rows:,}"
    return Exactly(wanted, lambda folds: 0 <= folds <= rows and folds == int(folds) != 1)


CANDIDATES = Parameter(
    "candidates",
    File("path, rows or data frame"),
    label="Open file",
    help="classes to choose among: a table with the columns name,vc_dim,train_errors",
    detail="Type its path; it then takes the place of the rows above.",
)
BOUND = Parameter(
    "bound",
    Choice(lambda: ["tightest", *(name for name, bound in BOUNDS.items() if bound.kind == "class")], "ID"),
    label="Bound",
    help="the bound that gives the limits",
    detail="The default is chosen from the sizes and dimensions alone, never from your errors.",
    unset="the tightest built-in one on the true risk",
)
DEGREES = Parameter(
    "degrees",
    Several(Whole(1, 50), 50),
    label="Degrees",
    help="degrees of the kernel (x·y/d + coef0)^degree",
    detail="A higher degree can draw more winding boundaries. d is the number of features.",
    unset=",".join(map(str, USUAL_DEGREES)),
)
GAMMAS = Parameter(
    "gammas",
    Several(Real(1e-12, 1e12), 50),
    label="RBF γ",
    help="values of γ for the kernel exp(-γ·|x-y|²)",
    detail="A larger γ makes each example's influence more local.",
)
COEF0 = Parameter(
    "coef0",
    Real(0, 1e6),
    label="coef0",
    help="the constant in the polynomial kernel",
    detail="0 leaves out the lower degrees.",
    unset=str(USUAL_COEF0),
    metavar="C",
)
STANDARDISE = Parameter(
    "standardise",
    Switch(),
    label="Standardise",
    help="give each column of numbers the mean 0 and the variance 1, computed from the training rows alone",
    detail="Otherwise the columns with the widest spread decide the margin.",
    default=False,
)
TEST_DATA = Parameter(
    "test_data",
    DATA.domain,
    label="Test data",
    help="held-out examples, for the real error",
    detail="They play no part in the choice.",
)
TEST_SHEET = SHEET.but(name="test_sheet", label="Test sheet", help="the sheet or the file that holds the test data")
FOLDS = Parameter(
    "folds",
    Exactly("0, for none, or a whole number from 2", lambda folds: 0 <= folds == int(folds) != 1),
    label="Folds",
    help="folds of cross-validation",
    detail="Cross-validation estimates each kernel's real error, as a check on the score.",
    unset=f"{USUAL_FOLDS} up to {SMALL_DATA:,} rows, else 0",
)

FOR_KERNELS = (*EXAMPLES, DEGREES, GAMMAS, COEF0, STANDARDISE, TEST_DATA, TEST_SHEET, FOLDS)

SELECT = Command(
    "select",
    position=5,
    purpose="choose a class by its bound, or a kernel by its margin",
    example="select --data sklearn:digits --degrees 1,2,3",
    parameters=(
        CANDIDATES,
        ESTIMATED,
        *BOUND_SPLIT,
        *FOR_KERNELS,
        ENCODING,
        BOUND,
        DELTA,
        CONFIDENCE,
        GROWTH_BOUND,
        PLUGIN,
        JOBS,
        SEED,
    ),
    pane="select",
)
