"""The charts of `epsilon`, apart from its words so that a quick lookup does not load them."""

from dataclasses import replace

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.core.exact.epsilon import absolute_epsilon, relative_epsilon
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level
from vcexplore.features.exact.distribution_chart import distribution_chart
from vcexplore.features.exact.epsilon.query import epsilon
from vcexplore.features.exact.epsilon.result import AnyEpsilon
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Figure, Series
from vcexplore.shared.parameters.common import ETA


def epsilon_charts(result: AnyEpsilon) -> list[Figure]:
    """Return the law of the gap with ε marked, and ε against the error on the pool."""
    if np.ndim(result.epsilon):
        raise InputError("`plot` draws one ε, not an array of them")
    law = Law(result.pool_size, result.train_size, result.pool_errors)
    spread = distribution_chart(law, result.side, result.numerator + 1, ("within ε", "beyond ε"))
    setting = (
        f"{numerals.sizes(result.train_size, result.test_size)}, p = {result.pool_errors:,} pool errors, "
        f"η = {numerals.given(result.eta)}, {numerals.side(result.side)}"
    )
    return [replace(chart, setting=setting) for chart in (spread, _chart_by_pool_error(result))]


def _chart_by_pool_error(result: AnyEpsilon) -> Chart:
    size = result.train_size
    counts = np.unique(np.linspace(0, result.pool_size, 51).round().astype(np.int64))
    curve = epsilon(train_size=size, test_size=result.test_size, pool_errors=counts, eta=result.eta, side=result.side)
    series = [Series("exact ε", curve.mu, curve.epsilon, chosen=True, meaning="transductive")]
    title = "ε at each pool error (the two formulas need n = l ≥ 2)"
    if result.test_size == size >= 2:
        title, level = "ε at each pool error, below two formulas that limit it", Level.of(ETA.check(result.eta))
        absolute = [absolute_epsilon(size, level)] * counts.size
        relative = [relative_epsilon(mu, size, level) for mu in curve.mu]
        series.append(Series("absolute", curve.mu, absolute, meaning="reference"))
        series.append(Series("relative", curve.mu, relative, meaning="reference"))
    series.append(Series("yours", [result.mu], [result.epsilon], "points", chosen=True))
    return Chart(title, "pool error μ", "gap ε", tuple(series), percent=True, percent_x=True)
