"""The report of `curve`."""

import math
from typing import Any

from vcexplore.features.capacity.curve.result import CurveResult, Forecast, GapLimits, MeasuredErrors
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series, meaning_of_bound
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.report.model.table import Row, ValueTable, outwards, share
from vcexplore.report.writers.export import with_scalars
from vcexplore.shared.result import plain

_TIMES_IN_WORDS = {2.0: "twice", 3.0: "three times", 4.0: "four times", 8.0: "eight times", 10.0: "ten times"}
_LEADING_TIMES = 4
# In points. The forecast cannot tell a smaller gain from none.
_LEAST_GAIN = 0.05
_KINDS = {"vc-original": "classical", "hypergeometric": "transductive"}
_HEURISTIC = (
    "The forecast is a heuristic, and no guarantee: it continues the curve as a power law, for more rows of the same "
    "kind."
)
_RANGE = "In trials, its range held the real error about 80% of the time."
_RISING = (
    "The measured test error rises at its end, and the forecast never does, so trust it less. No range is given, since "
    "none proved reliable on such curves. Measure with more repeats, or look for a setting that fails on more rows."
)


def summary(result: CurveResult) -> Summary:
    leading = leading_forecast(result)
    forecasts = tuple(
        Line(_forecast_cells(ahead), "best" if ahead is leading else "plain") for ahead in result.forecasts
    )
    measured = tuple(
        Line((f"{point.size:,}", _format_rate(point.train_error), _format_rate(point.test_error)))
        for point in result.measured
    )
    doubt = "; the measured curve rises" if result.rising else ""
    headline = f"{describe_rows(leading).capitalize()}: {describe_gain(leading)} (a heuristic{doubt})"
    listings = [
        Listing(("rows", "gain", "test error", "80% range"), forecasts, headline, (0, 1, 2, 3)),
        Listing(
            ("rows", "training error", "test error"), measured, f"Measured: {_describe_setting(result)}", (0, 1, 2)
        ),
    ]
    sentences = [_HEURISTIC, _RISING if result.rising else _RANGE]
    if result.gap_limits:
        listings.append(_gap_listing(result))
        sentences.append(_explain_bounds(result))
    return Summary(headline, tuple(listings), " ".join(sentences))


def _forecast_cells(ahead: Forecast) -> tuple[str, ...]:
    size = f"{ahead.size:,} ({numerals.number(ahead.times)}×)"
    return size, f"{format_gain(ahead)} pt", _format_rate(ahead.error), _format_range(ahead)


def leading_forecast(result: CurveResult) -> Forecast:
    """Return the forecast that is stated first: the one nearest to four times the rows."""
    return min(result.forecasts, key=lambda ahead: abs(math.log(ahead.times / _LEADING_TIMES)))


def describe_rows(ahead: Forecast) -> str:
    """Return words such as "twice the rows"."""
    return f"{_TIMES_IN_WORDS.get(ahead.times, f'{numerals.number(ahead.times)} times')} the rows"


def describe_gain(ahead: Forecast) -> str:
    """Return how much lower the error is forecast to be, in words."""
    if (figure := format_gain(ahead)) == "0":
        return "about the same"
    return f"about {figure} point{'' if figure == '1' else 's'} lower"


def format_gain(ahead: Forecast) -> str:
    """Return the gain in points, with no more digits than the forecast can bear."""
    points = 100 * ahead.gain
    return "0" if points < _LEAST_GAIN else numerals.number(round(points) if points >= 2.5 else round(points, 1))


def _format_rate(rate: float | None, direction: numerals.Direction = "nearest") -> str:
    return "–" if rate is None else numerals.percent(rate, direction, 3)


def _format_range(ahead: Forecast) -> str:
    if ahead.range is None:
        return "–"
    low, high = ahead.range
    return f"{_format_rate(low, 'down')} to {_format_rate(high, 'up')}"


def _describe_setting(result: CurveResult) -> str:
    """Return where the curve came from."""
    if result.model is None:
        subset = f" where {' and '.join(result.where)}" if result.where else ""
        return f"{result.file or 'the rows given'}{subset}, {result.cases:,} test cases"
    folds = f"{result.repeats} × {result.folds} folds" if result.repeats != 1 else f"{result.folds} folds"
    return f"{result.model} on {result.data}, {folds}{' of whole groups' if result.group else ''}"


def _gap(point: MeasuredErrors) -> float:
    """Return the test error minus the training error, or NaN if the latter is not known."""
    return math.nan if point.train_error is None else point.test_error - point.train_error


def _gap_listing(result: CurveResult) -> Listing:
    last = result.measured[-1]
    lines = [Line(("measured", "", _format_rate(_gap(last))))]
    lines += [
        Line(
            (
                f"{_KINDS[limits.id]} ({limits.id})",
                _describe_dimension(limits),
                _format_margin(limits.margins[-1], last),
            )
        )
        for limits in result.gap_limits
    ]
    title = f"Test minus training error at {last.size:,} rows, and what the bounds allow at δ = {result.delta}"
    return Listing(("gap", "at", ""), tuple(lines), title, (2,))


def _format_margin(margin: float | None, point: MeasuredErrors) -> str:
    return "vacuous" if margin is not None and _is_vacuous(margin, point) else _format_rate(margin, "up")


def _is_vacuous(margin: float, point: MeasuredErrors) -> bool:
    # The bound was asked at a whole number of training errors.
    return margin + (point.train_error or 0) >= 1 - 1 / point.size


def _describe_dimension(limits: GapLimits) -> str:
    return f"{limits.vc_dim_is} h = {numerals.number(limits.vc_dim, 3)}"


def _explain_bounds(result: CurveResult) -> str:
    sentence = "The bounds are taken at the mean training error, to show how loose they are, and certify no model."
    if any(limits.vc_dim_is == "measured" for limits in result.gap_limits):
        sentence += " That they still hold at a measured h is the paper's conjecture."
    return sentence


def rows(result: CurveResult) -> list[dict[str, Any]]:
    measured = [
        {"kind": "measured"}
        | plain(point)
        | {f"{limits.id}_margin_at_{limits.vc_dim_is}_h": limits.margins[index] for limits in result.gap_limits}
        for index, point in enumerate(result.measured)
    ]
    forecasts = [
        {"kind": "forecast", "size": ahead.size, "test_error": ahead.error, "gain": ahead.gain}
        | dict(zip(("low", "high"), ahead.range or (None, None), strict=True))
        for ahead in result.forecasts
    ]
    blank = dict.fromkeys(measured[0] | forecasts[0])
    return with_scalars(result, (blank | row for row in measured + forecasts))


def tables(result: CurveResult) -> list[ValueTable]:
    measured = [Row((point.size, share(point.train_error), share(point.test_error), None)) for point in result.measured]
    forecasts = [
        Row(
            (ahead.size, None, share(ahead.error), outwards(*ahead.range, "%") if ahead.range else None),
            ahead is leading_forecast(result),
        )
        for ahead in result.forecasts
    ]
    caption = f"{_describe_setting(result)}. The sizes above {result.measured[-1].size:,} are forecast. {_HEURISTIC} "
    caption += _RISING if result.rising else _RANGE
    return [ValueTable(caption, ("rows", "training error", "test error", "80% range"), (*measured, *forecasts))]


def charts(result: CurveResult) -> list[Figure]:
    return [_curve_chart(result), _gap_chart(result)] if result.gap_limits else [_curve_chart(result)]


def _curve_chart(result: CurveResult) -> Chart:
    sizes, last, ahead = [point.size for point in result.measured], result.measured[-1], result.forecasts
    training = [math.nan if point.train_error is None else point.train_error for point in result.measured]
    onwards = [last.size, *(each.size for each in ahead)], [last.test_error, *(each.error for each in ahead)]
    series = [Series("test error", sizes, [point.test_error for point in result.measured], meaning="measured")]
    if last.train_error is not None:
        series.append(Series("training", sizes, training, meaning="reference"))
    series.append(Series("forecast", *onwards, chosen=True, meaning="yours"))
    if ranges := [each.range for each in ahead if each.range]:
        lows, highs = zip(*ranges, strict=True)
        ends = [*onwards[0][1:], *onwards[0]], [*lows, math.nan, *highs]
        series.append(Series("80% range", *ends, meaning="reference"))
    title = "The learning curve, and a heuristic forecast"
    return Chart(
        title, "training rows", "error", tuple(series), log_x=True, percent=True, setting=_describe_setting(result)
    )


def _gap_chart(result: CurveResult) -> Chart:
    sizes = [point.size for point in result.measured]
    bounds = [
        Series(
            f"{_KINDS[limits.id]}, {_describe_dimension(limits)}",
            sizes,
            [margin or math.nan for margin in limits.margins],
            meaning=meaning_of_bound(limits.id),
        )
        for limits in result.gap_limits
    ]
    gaps = [gap if gap > 0 else math.nan for gap in map(_gap, result.measured)]
    positive = ", where positive" if any(gap <= 0 for gap in map(_gap, result.measured)) else ""
    measured = Series(f"measured gap{positive}", sizes, gaps, "points")
    return Chart(
        "The gap, and what the bounds allow",
        "training rows",
        "test − training error",
        (*bounds, measured),
        log_x=True,
        log_y=True,
        percent=True,
        setting=f"{_describe_setting(result)}, δ = {result.delta}",
    )
