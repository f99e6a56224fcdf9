"""What the report of `shatter` says about margins. They are rounded down, so each is reached as it is printed."""

from fractions import Fraction

import numpy as np

from vcexplore.features.learn.shatter.query import ShatterResult
from vcexplore.report.model import numerals
from vcexplore.report.model.chart import Chart, Series
from vcexplore.report.model.summary import Line, Listing

MORAL = (
    "R is the radius of the smallest circle around the points. Within it, lines with a margin of M shatter at most "
    "h = min(⌈R²/M²⌉, 2) + 1 points. The 2 is the dimension of the plane; in the many dimensions of a kernel, R²/M² "
    "is the limit that remains."
)
_MOST_LINES = 10


def _format_margin(margin: float) -> str:
    return numerals.number(margin, 3, "down")


def describe_fit(result: ShatterResult) -> str | None:
    """Return a line on the widest margin, or None if no band parts the labels."""
    if result.widest_margin is None:
        return None
    verdict = "A half-plane fits" if result.fits else "Too narrow"
    return f"{verdict}: the widest margin is {_format_margin(result.widest_margin)}"


def describe_ratio(result: ShatterResult) -> str:
    """Return a line on the radius R, the ratio R²/M², and the limit that it puts on h."""
    assert result.radius is not None
    circle = f"Radius R = {numerals.number(result.radius, 3)}"
    if result.squared_ratio is not None:
        limit = result.margin_vc_dim
        effect = f"; the plane caps h at {limit}" if limit == result.vc_dim else f", so h ≤ {limit}"
        return f"{circle}: R²/M² = {numerals.number(result.squared_ratio, 3, 'up')}{effect}"
    if result.widest_margin is None:
        return circle
    return f"{circle}: R²/M² = {numerals.number((result.radius / result.widest_margin) ** 2, 3)} at the widest"


def listings(result: ShatterResult) -> list[Listing]:
    """Return a table of the labelings that are reached at up to ten margins, if there is one."""
    steps, radius = result.by_margin, result.radius
    if not steps or radius is None:
        return []
    indices = np.unique(np.linspace(0, len(steps) - 1, _MOST_LINES).round().astype(int))
    lines = []
    for margin in dict.fromkeys(_format_margin(steps[index].margin) for index in indices):
        reached = next(step.reachable for step in steps if step.margin >= float(margin))
        lines.append(Line((margin, numerals.number((radius / float(margin)) ** 2, 3), f"{reached:,}")))
    some = f" ({len(lines)} of its {len(steps)} steps)" if len(lines) < len(steps) else ""
    lines.append(Line((f"over {numerals.number(steps[-1].margin, 3, 'up')}", "", "2")))
    return [Listing(("margin M", "R²/M²", "reached"), tuple(lines), f"The fall with the margin{some}", (0, 1, 2))]


def chart(result: ShatterResult) -> Chart:
    """Return the number of reachable labelings as a staircase over the margin."""
    edges = [0.0, *(step.margin for step in result.by_margin)]
    edges.append(1.15 * edges[-1] or 1.0)
    counts = [*(step.reachable for step in result.by_margin), 2]
    series = [Series("reached", np.repeat(edges, 2)[1:-1], np.repeat(counts, 2), meaning="measured")]
    if result.margin is not None and (margin := float(Fraction(result.margin))) <= 2 * edges[-1]:
        series.append(Series("your margin", [margin], [result.reachable], "points", chosen=True))
    return Chart("The wider the margin, the fewer labelings", "margin M", "labelings", tuple(series))
