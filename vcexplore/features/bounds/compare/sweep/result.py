"""The result of `compare` with a sweep."""

from dataclasses import dataclass, replace
from typing import Any

from vcexplore.features.bounds.compare.ranking import CompareResult
from vcexplore.shared.result import Result


@dataclass(frozen=True, kw_only=True)
class SweepResult(Result):
    """What `compare` returns for a sweep."""

    #: The argument that varies.
    sweep: str
    points: tuple[CompareResult, ...]

    @property
    def values(self) -> list[Any]:
        """What varies, at each point."""
        return [point.value_of(self.sweep) for point in self.points]

    @property
    def as_ranked(self) -> "SweepResult":
        """With each point `as_ranked`."""
        return replace(self, points=tuple(point.as_ranked for point in self.points))
