"""The choices that shape a figure. They are flags beside --plot, and arguments of a result's `plot`."""

from typing import Literal, get_args

from vcexplore.params.domains import Choice
from vcexplore.params.parameter import Parameter

Scale = Literal["linear", "log"]
ShownAs = Literal["limit", "margin", "ratio"]

SCALE_Y: Parameter[Scale] = Parameter(
    "scale_y",
    Choice(get_args(Scale), "SCALE"),
    label="Vertical scale",
    help="scale of the figure's values, which is usually its vertical axis",
    unset="what suits the figure",
)
SHOW_AS: Parameter[ShownAs] = Parameter(
    "show_as",
    Choice(get_args(ShownAs), "WHAT"),
    label="Show as",
    help="draw each limit, its margin above the training error, or the ratio of that margin to the tightest",
    detail="At large sizes every good limit lies close to the training error. The margin on a log axis, or its "
    "ratio to the tightest margin, still tells the bounds apart.",
    default="limit",
)
