"""Several measurements as one result, so that they can be shown and exported together."""

from collections.abc import Mapping
from dataclasses import dataclass

from vcexplore.features.capacity.fit.result import FitResult
from vcexplore.shared.result import Result


@dataclass(frozen=True, kw_only=True)
class SideBySide(Result):
    """The measurements that the page Fit has kept."""

    #: By name, in the order in which they were made.
    measurements: Mapping[str, FitResult]
