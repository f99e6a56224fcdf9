"""The report of `fit` and `measure`."""

from typing import Any

from vcexplore.core.effective.fitting import MOST_DRIFT, CurveFit
from vcexplore.features.capacity.dimension_wording import estimate_of, format_dimension, format_interval
from vcexplore.features.capacity.fit.charts import count_chart, describe_runs, deviation_chart, residual_chart
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, outwards, rounded
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

_MEANINGS = {
    "counted": "from the random labels that it can memorise",
    "linear": "an equivalent linear dimension",
    "vll": "Vapnik, Levin and Le Cun's curve",
    "envelope": "the least h that the means allow",
}
_HEURISTIC = "not a proved VC dimension, so a bound computed from it is a heuristic."


def summary(result: FitResult) -> Summary:
    lines = tuple(
        Line(
            (name, format_dimension(fit), _interval_cell(result, fit), _describe_reading(result, name)),
            "best" if _is_trusted(result, name) else "plain",
        )
        for name, fit in _list_readings(result)
    )
    listing = Listing(("curve", "h", "95% interval", ""), lines, describe_runs(result), (1, 2))
    headline, sentence = _VERDICTS[result.status](result)
    if result.status != "ok" and result.memorises is not None:
        sentence += f" It {_describe_memorising(result)}."
    if result.proved_vc_dim is not None:
        sentence += f" This learner's VC dimension is proved to be at most {result.proved_vc_dim:,}."
    return Summary(headline, (listing,), sentence)


def _list_readings(result: FitResult) -> list[tuple[str, CurveFit]]:
    """Return the readings by name, the estimate first. The count is left out where there is none."""
    names = dict.fromkeys([result.reading, *_MEANINGS])
    return [(name, result.fits[name]) for name in names if name != "counted" or result.memorises is not None]


def _is_trusted(result: FitResult, name: str) -> bool:
    return result.status == "ok" and name == result.reading


def _describe_reading(result: FitResult, name: str) -> str:
    """Return what a reading is, or that it was lowered to the proved h."""
    if name == result.reading:
        return f"the estimate: {_MEANINGS[name]}"
    fitted, shown = result.curves.get(name, result.fits[name]), result.fits[name]
    if shown.vc_dim is not None and shown.vc_dim != fitted.vc_dim:
        return f"the proved h, where the curve gives {format_dimension(fitted)}"
    return _MEANINGS[name]


def _interval_cell(result: FitResult, fit: CurveFit) -> str:
    """Return the interval, unless there is none or it lay wholly above the proved h."""
    return "none" if fit.low is None or fit.low == result.proved_vc_dim else format_interval(fit)


def _describe_memorising(result: FitResult) -> str:
    labels = numerals.plural(result.memorises or 0, "random label")
    return f"can memorise about {labels}, like a class of VC dimension {format_dimension(result.fits['counted'])}"


def describe_overfitting(result: FitResult) -> str:
    """Return the words "overfits like least squares with … parameters", or "" where they would mean nothing.

    A function that gives up on labels that it cannot fit hardly overfits, however large its class is.
    """
    if result.overfits_like is None or (result.reading == "counted" and result.overfits_like < result.least_vc_dim):
        return ""
    fit = result.fits["linear"] if result.reading == "linear" else result.curves["linear"]
    return f"overfits like least squares with {format_dimension(fit)} parameters"


def _describe_estimate(result: FitResult) -> tuple[str, str]:
    """Return the headline and the sentence for the status ok."""
    estimate = estimate_of(result)
    figure = format_dimension(estimate)
    interval = f"95% interval {format_interval(estimate)}" if format_interval(estimate) else "no interval"
    if estimate.low is not None and estimate.low == result.proved_vc_dim:
        interval = "the most that is proved; the measurement was higher"
    memorises = "" if result.memorises is None else _describe_memorising(result)
    if result.reading == "counted":
        overfits = describe_overfitting(result)
        return (
            f"h ≈ {figure} ({interval}), by counting",
            f"The learner {memorises} ({interval}){overfits and f', and {overfits}'}. The count is the "
            "estimate, because the learner is exact: trained on its own answers, it gives them back. That is a "
            f"measurement and {_HEURISTIC}",
        )
    headline = f"h ≈ {figure} ({interval}), an equivalent linear dimension"
    overfits = f"The learner overfits like least squares with {figure} parameters ({interval})"
    if result.memorises is None:
        return headline, f"{overfits}. This is an equivalent linear dimension, {_HEURISTIC}"
    why = {
        False: "the learner is not exact: it misses labels that its class could fit",
        True: "the count does not hold at every size or setting that was run",
        None: "there are too few examples to test whether the learner is exact",
    }[result.exact]
    return (
        headline,
        f"{overfits}, and {memorises}. The first is the estimate, because {why}. It is an equivalent linear "
        f"dimension, {_HEURISTIC}",
    )


def _describe_saturated(result: FitResult) -> tuple[str, str]:
    return (
        f"Saturated: h is at least {result.least_vc_dim:,}, and there is no estimate",
        f"{_describe_least(result)} There is no estimate, because the learner fits switched labels too well at "
        "too many of these sizes. Larger sizes may give one, unless its capacity is unlimited.",
    )


def _describe_drifting(result: FitResult) -> tuple[str, str]:
    headline = f"Drifting: h is at least {result.least_vc_dim:,}, and no one h fits every size"
    if result.vc_dim is None or result.drift is None:
        return (
            headline,
            f"{_describe_least(result)} There is no estimate, because the fitted curve gives less than that. The "
            "learner shows more capacity at some sizes than at others, so no one h describes it.",
        )
    change = f"{_describe_least(result)} The h from each size alone changes like l^{result.drift:.2f}"
    linear = format_dimension(result.fits["linear"])
    average = f"The equivalent linear dimension {linear} is only an average over these sizes."
    if abs(result.drift) - 2 * (result.drift_error or 0) < MOST_DRIFT:
        return (
            f"Drifting, perhaps by chance: h is at least {result.least_vc_dim:,}; measure more runs or more sizes",
            f"{change}, but that power has a standard error of {result.drift_error:.2f}, so it takes more runs or a "
            f"wider range of sizes to tell whether one h fits. {average}",
        )
    return (
        headline,
        f"{change}, so the learner's capacity depends on the amount of data and no one h describes it. {average}",
    )


def _describe_least(result: FitResult) -> str:
    """Return a sentence on the least VC dimension, and on which evidence sets it."""
    if result.least_vc_dim > (result.fits["envelope"].vc_dim or 0):
        return (
            "To memorise as many random labels as this one, a learner needs a VC dimension of at least "
            f"{result.least_vc_dim:,} (with 95% confidence)."
        )
    noise = format_interval(result.fits["envelope"])
    interval = f" (95% interval {noise})" if noise else ""
    return f"To reach these means, a learner needs a VC dimension of at least {result.least_vc_dim:,}{interval}."


#: The headline and the sentence for each status.
_VERDICTS = {"ok": _describe_estimate, "saturated": _describe_saturated, "drifting": _describe_drifting}


def rows(result: FitResult) -> list[dict[str, Any]]:
    return with_scalars(result, ({"curve": name} | plain(fit) for name, fit in _list_readings(result)))


def tables(result: FitResult) -> list[ValueTable]:
    fits = tuple(
        Row(
            (name, rounded(fit.vc_dim), outwards(fit.low, fit.high)),
            _is_trusted(result, name),
            _describe_reading(result, name),
        )
        for name, fit in _list_readings(result)
    )
    sizes = tuple(
        Row((size.train_size, size.runs, rounded(size.mean), rounded(size.standard_error, digits=2)))
        for size in result.sizes
    )
    caption = f"{describe_runs(result)}. {summary(result).sentence}"
    return [
        ValueTable(caption, ("curve", "h", "95% interval"), fits, cited=("effective-dimension",)),
        ValueTable(
            "The deviations that the curves were fitted to.", ("half size l", "runs", "mean", "standard error"), sizes
        ),
    ]


def charts(result: FitResult) -> list[Figure]:
    """Return the curves, their residuals and the count. The picture of the estimate comes first."""
    curves: list[Figure] = [deviation_chart(result), residual_chart(result)]
    if result.memorises is None:
        return curves
    return [count_chart(result), *curves] if result.reading == "counted" else [*curves, count_chart(result)]
