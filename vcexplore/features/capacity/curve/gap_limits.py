"""The paper's conjecture: the bounds at a proved and at a measured VC dimension, beside the measured gap."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core.effective.forecast import CurvePoint
from vcexplore.features.bounds.compare.query import compare
from vcexplore.features.capacity.curve.result import GapLimits
from vcexplore.params.exact import Exact

#: The classical bound of the textbooks, and the paper's exact one for as many test as training points.
DRAWN = ("vc-original", "hypergeometric")


class Dimension(NamedTuple):
    """A VC dimension, and where it came from."""

    value: float
    origin: Literal["proved", "given", "measured"]


def compute_gap_limits(
    curve: Sequence[CurvePoint], dimensions: Sequence[Dimension], delta: Exact
) -> tuple[GapLimits, ...]:
    """Return the margins of each drawn bound at each dimension, along the curve."""
    limits = []
    for vc_dim, origin in dimensions:
        margins = zip(*(_compute_margins(point, vc_dim, delta) for point in curve), strict=True)
        limits += [
            GapLimits(id=bound, vc_dim=vc_dim, vc_dim_is=origin, margins=own)
            for bound, own in zip(DRAWN, margins, strict=True)
        ]
    return tuple(limits)


def _compute_margins(point: CurvePoint, vc_dim: float, delta: Exact) -> list[float | None]:
    """Return how far above the training error each drawn bound lies at one point, or None where it has no value."""
    if math.isnan(point.train_error) or 2 * point.size > MAX_POOL_SIZE:
        return [None] * len(DRAWN)
    errors = round(point.train_error * point.size)
    compared = compare(train_size=point.size, train_errors=errors, vc_dim=vc_dim, delta=delta, bounds=DRAWN)
    return [compared[bound].margin for bound in DRAWN]
