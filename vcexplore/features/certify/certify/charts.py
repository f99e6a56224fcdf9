"""The limits as intervals on one axis, and the cost of trying more models as a curve."""

import math
from collections.abc import Sequence

import numpy as np

from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.scored import TableCertificate
from vcexplore.params.exact import log_of
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series

_POINTS = 25
_LEAST_DECADES, _MOST_DECADES_ON_LOG_AXIS = 6, 30
_MOST_MODELS = 12


def format_setting(result: CertifyResult) -> str:
    """Return what a chart or a table of this certificate holds fixed."""
    cases = numerals.plural(result.holdout_size, "held-out case")
    search = f", {statement.tried(result)} models tried" if result.was_searched else ""
    return f"{cases}{search}, confidence {numerals.confidence(result.delta)}"


def limit_intervals(result: CertifyResult, name: str = "true error rate", least: float = 0) -> list[Interval]:
    """Return the certificate's own limits. Each is one-sided, so it starts at the `least` that the risk can be."""
    observed = result.observed_risk
    intervals = [Interval(name, least, result.risk_limit, observed, "best", "classical")]
    if result.future_errors is not None and result.future_size is not None:
        most = result.future_errors / result.future_size
        intervals.append(Interval(f"next {result.future_size:,}", 0, most, observed, meaning="transductive"))
    return intervals


def other_model_intervals(result: TableCertificate, least: float = 0) -> list[Interval]:
    """Return the limits of the best models after the chosen one."""
    return [
        Interval(each.name, least, each.risk_limit, each.observed_risk, meaning="classical")
        for each in result.models[1:_MOST_MODELS]
    ]


def limits_chart(result: CertifyResult, intervals: Sequence[Interval], *, percent: bool = True) -> IntervalChart:
    """Return the chart of these limits, beside the error of guessing and any required limit."""
    widest = max(each.high or 0 for each in intervals)
    # Guessing that is far worse would squeeze the limits into a corner.
    if (guess := result.commonest_class) is not None and guess.error_rate < 2 * widest:
        intervals = [*intervals, Interval(f"always {guess.label}", value=guess.error_rate, meaning="reference")]
    return IntervalChart(
        "Held-out results and their limits",
        "error rate" if percent else "mean loss",
        tuple(intervals),
        interval_label="up to the limit",
        value_label="held out",
        percent=percent,
        borders=tuple(
            each.required for each in result.requirements if each.what in ("error", "loss") and each.slice is None
        ),
        setting=format_setting(result),
    )


def search_chart(result: CertifyResult, *, percent: bool = True, observed: str = "held out") -> Chart:
    """Return the chart of the limit for the same held-out result, had it been the best of more models."""
    own_decades = log_of(result.terms.models) / math.log(10)
    decades = np.linspace(0, max(_LEAST_DECADES, math.ceil(1.2 * own_decades)), _POINTS)
    log_delta = result.terms.uncorrected_level.log
    limits = np.array([result.limit_at(Level(log_delta - count * math.log(10))) for count in decades])
    log_x = bool(decades[-1] <= _MOST_DECADES_ON_LOG_AXIS)
    x, own_x = (10**decades, 10**own_decades) if log_x else (decades, own_decades)
    series = (
        Series("limit", x, limits, chosen=True, meaning="classical"),
        Series(observed, x[[0, -1]], [result.observed_risk] * 2, meaning="measured"),
        Series("yours", [own_x], [result.risk_limit], "points", chosen=True),
    )
    return Chart(
        "The cost of trying more models",
        "models tried" if log_x else "log10 of the models tried",
        "error rate" if percent else "mean loss",
        series,
        log_x=log_x,
        percent=percent,
        setting=format_setting(result),
    )
