"""The declaration of the command `epsilon`."""

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.params.domains import File, Rate, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import ENCODING, ETA, SIDE, SPLIT, TABLES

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
#: In Python, each of these may be an array. In a batch, each may be a column.
NUMERIC = (*SPLIT, MU, POOL_ERRORS, ETA)
EPSILON = Command(
    "epsilon",
    position=3,
    purpose="how far apart training and test error can be, exactly, for one classifier",
    example="epsilon -l 500 --mu 0.1",
    parameters=(*NUMERIC, SIDE, BATCH, TABLES, ENCODING),
    pane="epsilon",
)
