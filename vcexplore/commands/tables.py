"""The commands on precomputed tables."""

from typing import Any

from vcexplore.commands.command import Command, Topic
from vcexplore.commands.confidence import CONFIDENCE
from vcexplore.commands.exact import MU
from vcexplore.commands.shared import (
    DELTA,
    ENCODING,
    ETA,
    JOBS,
    POOL_SIZE,
    SEED,
    SIDE,
    TABLES,
    TRAIN_ERROR_RATE,
    TRAIN_SIZE,
    VC_DIM,
)
from vcexplore.core.bounds import tabled_bounds
from vcexplore.params.domains import Choice, File, Free, OutputFile, Rate, Switch, Whole
from vcexplore.params.parameter import Parameter

SHOW = Parameter(
    "show",
    Choice(lambda: ["epsilon", *tabled_bounds()], "WHAT"),
    label="Show",
    help="epsilon, or a bound's id",
    detail="What the cells hold: the exact ε, or one bound's limit. In a bound's table, h = 0 is one "
    "classifier fixed before the data.",
    default="epsilon",
)
OVER = Parameter(
    "over",
    Choice(tabled_bounds, "ID"),
    label="Divided by",
    help="divide by this bound's limit",
    detail="Shows the ratio of two limits: above 1, the bound that you divide by is the tighter.",
)
ACROSS = Parameter("x", Free("AXIS"), label="Columns", help="the axis that runs across")
UPWARDS = Parameter("y", Free("AXIS"), label="Rows", help="the axis of the rows, which runs upwards in a heat map")
TRAIN_SHARE = Parameter(
    "train_share", Rate(), label="Train share", help="l as a share of the pool", detail="l divided by m."
)
TABLE_FILE = Parameter("file", File(), label="Table", help="the table", unset="the one in use", positional=True)
GRID = Parameter("grid", File(), label="Grid", help="a TOML grid", unset="the grid of the shipped table")
TABLE_OUT = Parameter("out", OutputFile("a table"), label="Write to", help="the table file to write")
FORCE = Parameter("force", Switch(), label="Force", help="replace an existing file without asking", default=False)
SAMPLE = Parameter("sample", Whole(1, 10**12), label="Sample", help="cells to recompute", default=2000)


def _held(axis: Parameter[Any]) -> Parameter[Any]:
    """An axis that is not drawn takes only the values of the table's grid."""
    on_grid = Free(axis.placeholder, axis.domain.types, axis.domain.suggestions)
    return axis.within(on_grid).but(
        help=f"{axis.label}: the value of the grid at which to hold this axis", default=None
    )


_AXES = (POOL_SIZE, TRAIN_SHARE, MU, ETA, SIDE, TRAIN_SIZE, VC_DIM, TRAIN_ERROR_RATE, DELTA)

SURFACE = Command(
    "surface",
    Topic.TABLES,
    "the exact gap ε, a bound or a ratio of bounds, over two axes of a precomputed table",
    "surface --show vc-original --over hti-quantile --x train_size --y vc_dim",
    (SHOW, OVER, ACROSS, UPWARDS, *map(_held, _AXES), CONFIDENCE, TABLES),
    pane="surfaces",
)
TABLES_INFO = Command(
    "tables info",
    Topic.TABLES,
    "describe a precomputed table",
    "tables info",
    (TABLE_FILE, TABLES),
    has_rows=False,
    has_figure=False,
    group_purpose="build, describe and check precomputed tables",
)
TABLES_BUILD = TABLES_INFO._replace(
    name="tables build",
    purpose="precompute a table from a grid",
    example="tables build --grid mine.toml --out mine.h5",
    parameters=(GRID, TABLE_OUT, JOBS, FORCE, ENCODING),
)
TABLES_VERIFY = TABLES_INFO._replace(
    name="tables verify",
    purpose="check a table's checksums and recompute a sample of it",
    example="tables verify mine.h5",
    parameters=(TABLE_FILE, SAMPLE, SEED, TABLES),
)
