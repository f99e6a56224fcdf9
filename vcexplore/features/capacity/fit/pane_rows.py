"""The rows of the page Fit: its example, and a measurement written as rows."""

from collections.abc import Iterable

from vcexplore.core.effective.counted import BATCH_COLUMNS
from vcexplore.features.capacity.fit.command import RUNS_FILE
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.tui.fields import Spec

_HEADER = "l,deviation"
# Least squares on 25 Gaussian inputs, whose h is 26:
#   vcexplore measure --model least-squares --inputs 25 --sizes 25,50,100,200,400,800 --runs 40
EXAMPLE = """\
l,deviation,runs,sd
25,0.7040,40,0.124
50,0.4630,40,0.093
100,0.2813,40,0.065
200,0.2041,40,0.040
400,0.1439,40,0.029
800,0.1028,40,0.020
"""
_MEASUREMENTS = RUNS_FILE.but(
    label="Or your own runs",
    help="a row for each run: l and the deviation",
    detail="In one run you draw 2l examples, switch the labels of a random half, and train on all of them. The "
    "deviation is the error on the switched half minus the error on the other, against the true labels. l is "
    "the size of each half. A row may also be a mean, with the columns runs and sd. An ordinary gap between "
    "test and training error is not this quantity; take that to Interval.",
)
ROWS = Spec(_MEASUREMENTS, EXAMPLE, _HEADER, stored_as="deviation_rows", rows=True)


def format_rows(runs: Iterable[tuple[int, float]], result: FitResult | None = None) -> str:
    """Return runs as the field's rows. The trials of a finished result come first, so that its count is kept."""
    trials = result.trials if result else ()
    proved = result.proved_vc_dim if result and result.proved_vc_dim else ""
    rows = [
        (_HEADER, *(BATCH_COLUMNS if trials else ())),
        *(("", "", *batch, *tally, proved) for batch, tally in trials),
        *sorted(runs),
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
