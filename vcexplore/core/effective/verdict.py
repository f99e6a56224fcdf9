"""Join the two readings of h, the fitted curves and the count, into one answer."""

import math
from typing import Literal, NamedTuple

from vcexplore.core.effective.counted import Count
from vcexplore.core.effective.fitting import MOST_DRIFT, CurveFit, Fit, Status

Reading = Literal["counted", "linear"]


class Verdict(NamedTuple):
    status: Status
    #: The three curves and the count, none of them above the proved h.
    fits: dict[str, CurveFit]
    least_vc_dim: int


def choose_reading(fit: Fit, count: Count) -> Reading:
    """Return "counted" if the learner is exact, and its runs on more points do not contradict the count.

    A learner whose capacity grows with the data, such as a tree with a least leaf size, can be exact on a few points.
    """
    if not count.exact or count.estimate is None:
        return "linear"
    envelope = fit.fits["envelope"]
    needed = envelope.vc_dim if envelope.low is None else envelope.low
    needs_more = (needed or 0) > math.ceil(count.estimate[2])
    grows = fit.drift is not None and fit.drift - 2 * (fit.drift_error or 0) > MOST_DRIFT
    return "linear" if needs_more or grows else "counted"


def reach_verdict(fit: Fit, count: Count, reading: Reading, proved_vc_dim: int | None) -> Verdict:
    """Return the status, every reading and the least VC dimension, when that reading is the estimate."""
    most = math.inf if proved_vc_dim is None else proved_vc_dim
    least = int(min(max(fit.least_vc_dim, count.least_vc_dim), most))
    fits = fit.fits | ({"counted": CurveFit(*count.estimate or ())} if count.attempted else {})
    status = "ok" if reading == "counted" else fit.status
    linear = fits["linear"].vc_dim
    if reading == "linear" and linear is not None and math.ceil(linear) < least:
        # The learner has memorised more than a class of that dimension could.
        status, fits = "drifting", fits | {"linear": CurveFit(), "vll": CurveFit()}
    return Verdict(status, {name: _cap_fit(each, most) for name, each in fits.items()}, least)


def _cap_fit(fit: CurveFit, most: float) -> CurveFit:
    """Return the fit with none of its three numbers above `most`."""
    values = (fit.vc_dim, fit.low, fit.high)
    return CurveFit(*(float(most) if value is not None and value > most else value for value in values))
