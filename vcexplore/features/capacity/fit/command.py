"""The declaration of the command `fit`."""

from vcexplore.base.types import MAX_VC_DIM
from vcexplore.params.domains import File, Real
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import ENCODING, SEED

LEAST_SCALE, MOST_SCALE = 0.01, 100


RUNS_FILE = Parameter(
    "file",
    File("path, rows or data frame"),
    label="Open file",
    help="a table with the columns l,deviation, where l is the size of each half; - is standard input",
    detail="Type its path. Commas, semicolons, tabs or spaces may separate the columns.",
    positional=True,
)
SCALE = Parameter(
    "scale",
    Real(LEAST_SCALE, MOST_SCALE),
    label="Scale s",
    help="scaling factor of vll, the curve of Vapnik, Levin and Le Cun",
    detail="The vll curve is multiplied by s. It cannot be fitted together with h, so give it, or calibrate it "
    "on a learner whose h you know. The linear curve has no such factor.",
    unset="1",
    metavar="S",
)
CALIBRATE = Parameter(
    "calibrate",
    RUNS_FILE.domain,
    label="Calibrate on",
    help="runs of a learner of known h, to find the scaling factor",
    detail="A file of runs made in the same way with a learner whose dimension you know.",
)
KNOWN_VC_DIM = Parameter(
    "known_vc_dim",
    Real(1, MAX_VC_DIM),
    label="its known h",
    help="the VC dimension of the learner whose runs are used to calibrate",
    metavar="H",
)

SCALING = (SCALE, CALIBRATE, KNOWN_VC_DIM)
FIT = Command(
    "fit",
    position=2,
    purpose="estimate the effective VC dimension from saved runs, such as those of measure",
    example="fit runs.csv",
    parameters=(RUNS_FILE, ENCODING, *SCALING, SEED),
    pane="effective",
)
