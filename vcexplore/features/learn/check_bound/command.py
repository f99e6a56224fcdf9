"""The declaration of the command `check-bound`."""

from vcexplore.core.bounds.kinds import FACTS
from vcexplore.features.bounds.compare.command import LIMIT_SIDE
from vcexplore.params.domains import Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import BOUND_ID, PLUGIN, SEED

CHECKED_BOUND = Parameter("bound", BOUND_ID, label="Bound", help="the id of the bound to check", positional=True)
CHECKED_SIDE = LIMIT_SIDE.but(help="which of its limits to check")
QUICK = Parameter("quick", Switch(), label="Quick", help="try fewer settings", default=False)

CHECK_BOUND = Command(
    "check-bound",
    position=3,
    purpose="search for a made-up world in which a bound fails more often than it promises",
    example="check-bound hti-quantile",
    parameters=(CHECKED_BOUND, CHECKED_SIDE, QUICK, SEED, PLUGIN),
    takes_bound_inputs=True,
    withheld_inputs=FACTS,
    has_figure=False,
)
