"""What the words and the charts of a simulation share."""

from vcexplore.core.bounds import TARGETS
from vcexplore.core.bounds.setting import Quantity
from vcexplore.features.learn.simulate.result import BoundFailures, SimulateResult
from vcexplore.report.model import numerals


def group_by_target(result: SimulateResult) -> dict[Quantity, list[BoundFailures]]:
    """Return the rows that have figures, grouped by the quantity that they limit."""
    grouped: dict[Quantity, list[BoundFailures]] = {}
    for row in (result.uncorrected, *result.bounds):
        if row.failures is not None:
            grouped.setdefault(TARGETS[row.target], []).append(row)
    return grouped


def format_rate(rate: float | None) -> str:
    """Format a share as a percentage that is 100% only if it is all."""
    return "–" if rate is None else numerals.percent(rate, digits=4 if 0.9995 <= rate < 1 else 3)


def describe_capacity(result: SimulateResult) -> str:
    """Return the world's capacity, such as "N = 100"."""
    return f"h = {result.vc_dim:,}" if result.tried is None else f"N = {result.tried:,}"


def describe_setting(result: SimulateResult) -> str:
    """Return the world, the sizes and δ, for a figure or a caption."""
    return (
        f"World {result.world}, {describe_capacity(result)}, l = {result.train_size:,}, "
        f"δ = {numerals.given(result.delta)}, {numerals.plural(result.trials, 'sample')}"
    )
