"""A measured h as the big answer of a page."""

from vcexplore.features.capacity.dimension_wording import estimate_of, format_dimension, format_interval
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.tui.widgets.answer import BigAnswer

NOT_PROVED = "measured, not proved"


def dimension_answer(result: FitResult) -> BigAnswer:
    """Return the estimate with its interval; or the least h, if the runs support no one estimate."""
    estimate = estimate_of(result)
    figure = format_dimension(estimate)
    if result.status == "ok":
        interval = f"95% interval {format_interval(estimate)}" if format_interval(estimate) else "no interval"
        if estimate.low is not None and estimate.low == result.proved_vc_dim:
            interval = "the most that is proved"
        return BigAnswer(figure.replace(",", ""), f"Effective h ≈ {figure}", (interval, NOT_PROVED), "measured")
    if result.status == "saturated":
        details = ("saturated: it memorises", "too much for an estimate")
    else:
        details = ("drifting: no one h fits", "every size" if estimate.vc_dim is None else f"on average, {figure}")
    return BigAnswer(f"{result.least_vc_dim}+", f"h is at least {result.least_vc_dim:,}", details, "measured")
