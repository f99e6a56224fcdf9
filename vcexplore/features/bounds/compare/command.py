"""The declaration of the command `compare`."""

from vcexplore.core.bounds import LimitSide
from vcexplore.params.domains import Choice, Free, Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import (
    BOUND_ID,
    BOUND_SPLIT,
    CAPACITY,
    CHOSEN_BOUNDS,
    DELTA,
    PLUGIN,
    TABLES,
    TRAIN_ERRORS,
)
from vcexplore.shared.parameters.confidence import CONFIDENCE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS
from vcexplore.shared.parameters.figures import SHOW_AS

LIMIT_SIDE: Parameter[LimitSide] = Parameter(
    "side",
    Choice(("upper", "lower"), "SIDE"),
    label="Side",
    help="whether to limit the error from above or from below",
    detail="A lower limit says how bad the classifier must be. Each side may fail with chance δ, so halve δ to "
    "quote both as an interval.",
    default="upper",
)
SWEEP = Parameter(
    "sweep",
    Free("RANGE", "str, or (axis, values)", is_plain=True),
    label="Axis",
    help="vary one value, as AXIS=FROM:TO[:POINTS] or AXIS=A,B,C; the axis is l, n, h, r (the training error "
    "rate), delta, or an input such as kl or leaves",
    detail="The quantity that the curves run along, while the others stay as entered. Along l, the training "
    "error rate r stays the same.",
)
ON_TEST = Parameter(
    "on_test",
    Switch(),
    label="On test",
    help="put transductive and classical bounds on one scale, by turning each limit on the true risk into one on the "
    "error on the n test points",
    detail="A classical limit then spends 0.9δ on the true risk and 0.1δ on the luck of the test points. It assumes "
    "more than a transductive one: i.i.d. data, and a model that never saw the test points.",
    default=False,
)
ALL = Parameter(
    "all",
    Switch(),
    label="Show all bounds",
    help="show every bound, not only about five; JSON, CSV and LaTeX always have them all",
    detail="The few are the best of each kind, the best published one, the textbook's, and your own.",
    default=False,
)
FORMULA = Parameter(
    "formula",
    BOUND_ID,
    label="Formula of",
    help="show this bound's formula, and then the same with your numbers in it, term by term",
)

COMPARE = Command(
    "compare",
    position=1,
    purpose="transductive against classical bounds, side by side, and which to use",
    example="compare -l 1000 -k 5% --vc-dim 10",
    parameters=(
        *BOUND_SPLIT,
        TRAIN_ERRORS,
        DELTA,
        CONFIDENCE,
        LIMIT_SIDE,
        *CAPACITY,
        *FAMILY_PARAMETERS,
        CHOSEN_BOUNDS,
        PUBLISHED,
        ALL,
        ON_TEST,
        SWEEP,
        FORMULA,
        PLUGIN,
        TABLES,
    ),
    takes_bound_inputs=True,
    figure_options=(SHOW_AS,),
    pane="compare",
    other_pane=(ON_TEST.name, "one-scale"),
)
