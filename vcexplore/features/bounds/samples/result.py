"""The result of `samples`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vcexplore.core.bounds import Kind
from vcexplore.shared.inputs.bounds import BoundRow, BoundsResult
from vcexplore.shared.inputs.problem import CapacityFields


@dataclass(frozen=True, kw_only=True)
class BoundSize(BoundRow):
    """One bound's row in a `SamplesResult`."""

    #: The size that reaches the margin. None where the bound does not apply, or no allowed size is enough.
    train_size: int | None
    reason: str | None = None
    limit: float | None = None
    #: No size from here up to `train_size` − 1 reaches the margin.
    searched_from: int | None = None
    #: The least size that reaches the margin is from here to `train_size`. The two are equal unless sizes were skipped.
    least_possible: int | None = None


@dataclass(frozen=True, kw_only=True)
class SamplesResult(BoundsResult):
    """What `samples` returns. ``result["hti"]`` is that bound's row."""

    margin: float | str
    train_error_rate: float | str
    published: bool
    bounds: tuple[BoundSize, ...]

    def __getitem__(self, bound_id: str) -> BoundSize:
        return {bound.id: bound for bound in self.bounds}[bound_id]


class SamplesFields(CapacityFields):
    """The fields of `SamplesResult`, typed so that mypy checks them where they are passed on with `**`."""

    margin: float | str
    train_error_rate: float | str
    published: bool
    bound_inputs: Mapping[str, Any]
    kinds: tuple[Kind, ...]
    bounds: tuple[BoundSize, ...]
    notes: tuple[str, ...]
