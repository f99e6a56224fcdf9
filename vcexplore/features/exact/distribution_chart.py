"""The law of the deviation as a chart, with its tails marked."""

import math

import numpy as np

from vcexplore.base.types import Side
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.report.model.chart import Chart, Series

_MOST_BARS = 160
# Tails further out than this many standard deviations are invisible on a plain scale.
_VISIBLE = 3.5


def distribution_chart(law: Law, side: Side, tail_from: int, labels: tuple[str, str]) -> Chart:
    """Return the law of the gap D, with the tail D·l·n ≥ `tail_from` marked. `labels` name the rest and the tail."""
    pool, train, errors = law
    mean, spread, edge = errors * train / pool, math.sqrt(law.variance), abs(tail_from) / pool
    reach = max(4 * spread, 1.25 * edge) + 1
    ends = max(law.least, math.floor(mean - reach)), min(law.most, math.ceil(mean + reach))
    counts = np.unique(np.linspace(*ends, _MOST_BARS).round().astype(np.int64)).tolist()
    signed = np.array([law.deviation(count) for count in counts])
    logs = np.array([law.log_pmf(count) for count in counts])
    in_tail = {"two": np.abs(signed), "upper": signed, "lower": -signed}[side] >= tail_from
    deep = edge > _VISIBLE * spread + 1
    x, y = signed / (train * (pool - train)), logs / math.log(10) if deep else np.exp(logs)
    series = (
        Series(labels[0], x[~in_tail], y[~in_tail], "line" if deep else "bars", meaning="reference"),
        Series(labels[1], x[in_tail], y[in_tail], "points" if deep else "bars", meaning="transductive"),
    )
    y_label = "log10 probability" if deep else "probability"
    borders = tuple((x[1:] + x[:-1])[in_tail[1:] != in_tail[:-1]] / 2)
    title = "The deviation over random splits"
    return Chart(title, "test − training error", y_label, series, borders=borders, percent_x=True)
