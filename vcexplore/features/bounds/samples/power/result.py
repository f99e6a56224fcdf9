"""The result of `samples` with a power."""

from dataclasses import dataclass, field

from vcexplore.core.heldout.power import SizePlan
from vcexplore.features.bounds.samples.result import SamplesResult
from vcexplore.shared.result import INTERNAL


@dataclass(frozen=True, kw_only=True)
class PlannedSamples(SamplesResult):
    """What `samples` returns if it is given a `power`."""

    power: float | str
    #: From this size on, a held-out set certifies r + margin with a chance of at least `power`. None above 1e9.
    holdout_size: int | None
    #: The most errors with which a set of `holdout_size` cases certifies r + margin.
    holdout_errors: int | None
    #: The chance that such a set has at most `holdout_errors` errors.
    holdout_chance: float | None
    holdout_holds_for: str
    plan: SizePlan = field(metadata=INTERNAL, repr=False)
