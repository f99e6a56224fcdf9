"""The report of `fit` and `measure`."""

import math
from typing import Any

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.effective import curves
from vcexplore.core.effective.fitting import MOST_DRIFT, CurveFit
from vcexplore.features.capacity.dimension_wording import dimension_of, estimate_of, interval_of
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.single import MeasureResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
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
_LEGEND = {"linear": "linear", "vll": "Vapnik et al. (vll)"}
_MOST_POINTS = 300
_HEURISTIC = "not a proved VC dimension, so a bound computed from it is a heuristic."


def summary(result: FitResult) -> Summary:
    lines = tuple(
        Line(
            (name, dimension_of(fit), _interval_cell(result, fit), _meaning(result, name)),
            "best" if _is_trusted(result, name) else "plain",
        )
        for name, fit in _readings(result)
    )
    listing = Listing(("curve", "h", "95% interval", ""), lines, _setting(result), (1, 2))
    headline, sentence = _VERDICTS[result.status](result)
    if result.status != "ok" and result.memorises is not None:
        sentence += f" It {_memorises(result)}."
    if result.proved_vc_dim is not None:
        sentence += f" This learner's VC dimension is proved to be at most {result.proved_vc_dim:,}."
    return Summary(headline, (listing,), sentence)


def _readings(result: FitResult) -> list[tuple[str, CurveFit]]:
    """Return the readings by name, the estimate first. The count is left out where there is none."""
    names = dict.fromkeys([result.reading, *_MEANINGS])
    return [(name, result.fits[name]) for name in names if name != "counted" or result.memorises is not None]


def _is_trusted(result: FitResult, name: str) -> bool:
    return result.status == "ok" and name == result.reading


def _meaning(result: FitResult, name: str) -> str:
    """Return what a reading is, or that it was lowered to the proved h."""
    if name == result.reading:
        return f"the estimate: {_MEANINGS[name]}"
    fitted, shown = result.curves.get(name, result.fits[name]), result.fits[name]
    if shown.vc_dim is not None and shown.vc_dim != fitted.vc_dim:
        return f"the proved h, where the curve gives {dimension_of(fitted)}"
    return _MEANINGS[name]


def _interval_cell(result: FitResult, fit: CurveFit) -> str:
    """Return the interval, unless there is none or it lay wholly above the proved h."""
    return "none" if fit.low is None or fit.low == result.proved_vc_dim else interval_of(fit)


def _memorises(result: FitResult) -> str:
    labels = numerals.plural(result.memorises or 0, "random label")
    return f"can memorise about {labels}, like a class of VC dimension {dimension_of(result.fits['counted'])}"


def _estimated(result: FitResult) -> tuple[str, str]:
    estimate = estimate_of(result)
    figure = dimension_of(estimate)
    interval = f"95% interval {interval_of(estimate)}" if interval_of(estimate) else "no interval"
    if estimate.low is not None and estimate.low == result.proved_vc_dim:
        interval = "the most that is proved; the measurement was higher"
    if result.reading == "counted":
        overfits = f", and overfits like least squares with {dimension_of(result.curves['linear'])} parameters"
        return (
            f"h ≈ {figure} ({interval}), by counting",
            f"The learner {_memorises(result)} ({interval}){overfits if result.overfits_like else ''}. The count is "
            "the estimate, because the learner is exact: trained on its own answers, it gives them back. That is a "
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
        f"{overfits}, and {_memorises(result)}. The first is the estimate, because {why}. It is an equivalent linear "
        f"dimension, {_HEURISTIC}",
    )


def _saturated(result: FitResult) -> tuple[str, str]:
    return (
        f"Saturated: h is at least {result.least_vc_dim:,}, and there is no estimate",
        f"{_at_least(result)} There is no estimate, because the learner fits switched labels too well at too many of "
        "these sizes. Larger sizes may give one, unless its capacity is unlimited.",
    )


def _drifting(result: FitResult) -> tuple[str, str]:
    headline = f"Drifting: h is at least {result.least_vc_dim:,}, and no one h fits every size"
    if result.vc_dim is None or result.drift is None:
        return (
            headline,
            f"{_at_least(result)} There is no estimate, because the fitted curve gives less than that. The learner "
            "shows more capacity at some sizes than at others, so no one h describes it.",
        )
    change = f"{_at_least(result)} The h from each size alone changes like l^{result.drift:.2f}"
    average = (
        f"The equivalent linear dimension {dimension_of(result.fits['linear'])} is only an average over these sizes."
    )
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


def _at_least(result: FitResult) -> str:
    if result.least_vc_dim > (result.fits["envelope"].vc_dim or 0):
        return (
            "To memorise as many random labels as this one, a learner needs a VC dimension of at least "
            f"{result.least_vc_dim:,} (with 95% confidence)."
        )
    noise = interval_of(result.fits["envelope"])
    interval = f" (95% interval {noise})" if noise else ""
    return f"To reach these means, a learner needs a VC dimension of at least {result.least_vc_dim:,}{interval}."


#: The headline and the sentence for each status.
_VERDICTS = {"ok": _estimated, "saturated": _saturated, "drifting": _drifting}


def _setting(result: FitResult) -> str:
    runs = numerals.plural(sum(size.runs for size in result.sizes), "run")
    setting = f"{runs} at {numerals.plural(len(result.sizes), 'size')}: status {result.status}"
    return f"{result.model} on {result.data}, {setting}" if isinstance(result, MeasureResult) else setting


def rows(result: FitResult) -> list[dict[str, Any]]:
    return with_scalars(result, ({"curve": name} | plain(fit) for name, fit in _readings(result)))


def tables(result: FitResult) -> list[ValueTable]:
    fits = tuple(
        Row((name, rounded(fit.vc_dim), outwards(fit.low, fit.high)), _is_trusted(result, name), _meaning(result, name))
        for name, fit in _readings(result)
    )
    sizes = tuple(
        Row((size.train_size, size.runs, rounded(size.mean), rounded(size.standard_error, digits=2)))
        for size in result.sizes
    )
    caption = f"{_setting(result)}. {summary(result).sentence}"
    return [
        ValueTable(caption, ("curve", "h", "95% interval"), fits, cited=("effective-dimension",)),
        ValueTable(
            "The deviations that the curves were fitted to.", ("half size l", "runs", "mean", "standard error"), sizes
        ),
    ]


def charts(result: FitResult) -> list[Figure]:
    shown = result.sizes[:: math.ceil(len(result.sizes) / _MOST_POINTS)]
    sizes, means = np.array([(size.train_size, size.mean) for size in shown]).T
    errors = np.array([2 * (size.standard_error or 0.0) for size in shown])
    smooth = np.geomspace(max(1.0, sizes[0] / 1.2), sizes[-1] * 1.2, 48)
    fitted = [
        Series(f"{_LEGEND[name]}, h = {dimension_of(result.curves[name])}", smooth, y)
        for name, y in _curves(result, smooth)
    ]
    whole = np.unique(smooth[::4].round().astype(np.int64)).tolist()
    least = int(result.curves["envelope"].vc_dim or 0)
    envelope = [curves.envelope(size, least) for size in whole]
    fitted.append(Series(f"envelope, h = {least:,}", whole, envelope))
    measured = Series("mean ± 2 s.e.", sizes, means, "points", errors)
    residuals = [Series(_LEGEND[name], sizes, means - y, "points", errors) for name, y in _curves(result, sizes)]
    residuals.append(Series("zero", smooth[[0, -1]], [0.0, 0.0]))
    return [
        Chart(
            "Mean deviation and the fitted curves",
            "half size l",
            "deviation",
            (*fitted, measured),
            log_x=True,
            setting=_setting(result),
        ),
        Chart("Residuals", "half size l", "mean − curve", tuple(residuals), log_x=True, setting=_setting(result)),
    ]


def _curves(result: FitResult, sizes: Floats) -> list[tuple[str, Floats]]:
    shapes = (("linear", curves.linear, 1.0), ("vll", curves.vll, result.scale))
    return [
        (name, scale * curve(sizes, vc_dim))
        for name, curve, scale in shapes
        if (vc_dim := result.curves[name].vc_dim) is not None
    ]
