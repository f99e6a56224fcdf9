"""The declaration of the command `surface`."""

from typing import Any

from vcexplore.core.bounds import tabled_bounds
from vcexplore.features.exact.epsilon.command import MU
from vcexplore.params.domains import Choice, Free, Rate
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import (
    DELTA,
    ETA,
    POOL_SIZE,
    SIDE,
    TABLES,
    TRAIN_ERROR_RATE,
    TRAIN_SIZE,
    VC_DIM,
)
from vcexplore.shared.parameters.confidence import CONFIDENCE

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
COLUMNS = Parameter("x", Free("AXIS"), label="Columns", help="the axis that runs across")
ROWS = Parameter("y", Free("AXIS"), label="Rows", help="the axis that runs down")
TRAIN_SHARE = Parameter(
    "train_share", Rate(), label="Train share", help="l as a share of the pool", detail="l divided by m."
)


def _fixed_axis(axis: Parameter[Any]) -> Parameter[Any]:
    """Return the parameter that holds an axis fixed. It takes only the values of the table's grid."""
    on_grid = Free(axis.placeholder, axis.domain.types, axis.domain.suggestions)
    return axis.within(on_grid).but(
        help=f"{axis.label}: the value of the grid at which to hold this axis", default=None
    )


AXIS_PARAMETERS = (POOL_SIZE, TRAIN_SHARE, MU, ETA, SIDE, TRAIN_SIZE, VC_DIM, TRAIN_ERROR_RATE, DELTA)

SURFACE = Command(
    "surface",
    position=1,
    purpose="the exact gap ε, a bound or a ratio of bounds, over two axes of a precomputed table",
    example="surface --show vc-original --over hti-quantile --x train_size --y vc_dim",
    parameters=(SHOW, OVER, COLUMNS, ROWS, *map(_fixed_axis, AXIS_PARAMETERS), CONFIDENCE, TABLES),
    pane="surfaces",
)
