"""The result of `samples` with a power."""

from dataclasses import dataclass, field

from vcexplore.core.heldout.power import SizePlan
from vcexplore.features.bounds.samples.result import SamplesResult
from vcexplore.shared.result import INTERNAL


@dataclass(frozen=True, kw_only=True)
class PlannedSamples(SamplesResult):
    """What `samples` returns if it is given a `power`."""

    power: float | str
    #: From this size on, a held-out set certifies r + margin with at least that chance. None if it is over 1e9.
    holdout_size: int | None
    #: The most errors with which a set of that size does so, and the chance of no more.
    holdout_errors: int | None
    holdout_chance: float | None
    holdout_holds_for: str
    plan: SizePlan = field(metadata=INTERNAL, repr=False)
