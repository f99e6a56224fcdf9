"""The pictures of a measured h: the count of random labelings, and the curves through the deviations."""

import math
from collections import defaultdict

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.effective import curves
from vcexplore.core.effective.counted import Tally, add_up, expected_shares, solve_dimension
from vcexplore.features.capacity.dimension_wording import format_dimension
from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.features.capacity.measure.single import MeasureResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Series
from vcexplore.report.model.palette import Meaning

_MOST_POINTS = 300
_CURVE_POINTS = 48
_MEANINGS: dict[str, Meaning] = {"linear": "measured", "vll": "reference"}
_MEAN_LABEL = "mean ± 2 s.e."


def describe_runs(result: FitResult) -> str:
    """Return what was measured and its status, as the title of a table or a chart."""
    runs = numerals.plural(sum(size.runs for size in result.sizes), "run")
    setting = f"{runs} at {numerals.plural(len(result.sizes), 'size')}: status {result.status}"
    return f"{result.model} on {result.data}, {setting}" if isinstance(result, MeasureResult) else setting


def estimate_chart(result: FitResult) -> Chart:
    """Return the one picture that the answer comes from."""
    if result.reading == "counted":
        return count_chart(result)
    return deviation_chart(result, every_curve=result.curves["linear"].vc_dim is None)


def count_chart(result: FitResult) -> Chart:
    """Return the share of random labelings that were fitted against the points, and the curve of the counted h."""
    by_points: dict[int, list[Tally]] = defaultdict(list)
    for batch, tally in result.trials:
        if batch.stage in ("search", "count") and not tally.failed:
            by_points[batch.points].append(tally)
    tallies = [add_up(group) for group in by_points.values()]
    shares = [tally.fitted / tally.trials for tally in tallies]
    errors = [math.sqrt(share * (1 - share) / tally.trials) for share, tally in zip(shares, tallies, strict=True)]

    batch, tally = next(group for group in result.trials if group[0].stage == "count")
    vc_dim = result.fits["counted"].vc_dim or 0.0
    # The counted h is the larger of two solutions, and the curve is that of the larger.
    with_opposites = solve_dimension(batch.points - 1, tally.fitted_both / tally.trials) + 1
    both = with_opposites > solve_dimension(batch.points, tally.fitted / tally.trials)
    reach = 4 * math.sqrt(batch.points)
    smooth = np.linspace(max(1, min(batch.points - reach, *by_points)), max(batch.points + reach, *by_points), 96)
    label = f"h = {format_dimension(result.fits['counted'])}"
    series = (
        Series(label, smooth, expected_shares(smooth, vc_dim, both), chosen=True, meaning="measured"),
        Series("trials ± 1 s.e.", list(by_points), shares, "points", errors),
    )
    title = "The random labelings that the learner can fit"
    return Chart(title, "points m", "labelings fitted", series, percent=True, setting=describe_runs(result))


def deviation_chart(result: FitResult, every_curve: bool = True) -> Chart:
    """Return the mean deviation at each size, with the linear curve alone or with all three."""
    sizes, means, errors = _measured_points(result)
    smooth = np.geomspace(max(1.0, sizes[0] / 1.2), sizes[-1] * 1.2, _CURVE_POINTS)
    series = []
    for name, heights in _fitted_curves(result, smooth).items():
        if every_curve or name == "linear":
            label = f"{name}, h = {format_dimension(result.curves[name])}" if every_curve else "fitted"
            series.append(Series(label, smooth, heights, chosen=name == "linear", meaning=_MEANINGS[name]))
    if every_curve:
        whole = np.unique(smooth[::4].round().astype(np.int64)).tolist()
        least = int(result.curves["envelope"].vc_dim or 0)
        envelope = [curves.envelope(size, least) for size in whole]
        series.append(Series(f"envelope, h = {least:,}", whole, envelope, meaning="transductive"))
    series.append(Series(_MEAN_LABEL, sizes, means, "points", errors))
    title = f"Mean deviation and the fitted {'curves' if every_curve else 'curve'}"
    return Chart(title, "half size l", "deviation", tuple(series), log_x=True, setting=describe_runs(result))


def residual_chart(result: FitResult) -> Chart:
    """Return each mean deviation minus each fitted curve."""
    sizes, means, errors = _measured_points(result)
    series = [
        Series(name, sizes, means - heights, "points", errors, meaning=_MEANINGS[name])
        # The linear curve comes last, so that its points lie on top.
        for name, heights in reversed(_fitted_curves(result, sizes).items())
    ]
    series.append(Series("zero", [max(1.0, sizes[0] / 1.2), sizes[-1] * 1.2], [0.0, 0.0], meaning="reference"))
    return Chart("Residuals", "half size l", "mean − curve", tuple(series), log_x=True, setting=describe_runs(result))


def _measured_points(result: FitResult) -> tuple[Floats, Floats, Floats]:
    """Return the sizes to draw, their mean deviations, and two standard errors of each."""
    shown = result.sizes[:: math.ceil(len(result.sizes) / _MOST_POINTS)]
    sizes, means, errors = np.array([(size.train_size, size.mean, 2 * (size.standard_error or 0)) for size in shown]).T
    return sizes, means, errors


def _fitted_curves(result: FitResult, sizes: Floats) -> dict[str, Floats]:
    """Return the heights at these sizes of each curve that has an h."""
    shapes = (("linear", curves.linear, 1.0), ("vll", curves.vll, result.scale))
    return {
        name: scale * curve(sizes, vc_dim)
        for name, curve, scale in shapes
        if (vc_dim := result.curves[name].vc_dim) is not None
    }
