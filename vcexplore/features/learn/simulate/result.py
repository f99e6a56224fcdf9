"""What `simulate` returns."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vcexplore.base.types import Floats, Ints
from vcexplore.core.capacity.growth import GrowthBound
from vcexplore.core.heldout.binomial import log_at_most_at_odds
from vcexplore.features.learn.simulate.command import WorldName
from vcexplore.shared.inputs.bounds import BoundRow
from vcexplore.shared.result import INTERNAL, SPREAD, Result

# The explorer asks after every frame and about every bound, so chance must be ruled out firmly.
_LOG_BEYOND_CHANCE = math.log(1e-6)


@dataclass(frozen=True, kw_only=True)
class BoundFailures(BoundRow):
    """How one bound fared in a `SimulateResult`. Its figures are None if it never applied."""

    #: The number of samples on which some classifier's real error exceeded its limit. None if the bound never applied.
    failures: int | None = None
    failure_rate: float | None = None
    #: A 95% Clopper–Pearson interval on `failure_rate`.
    failure_interval: tuple[float, float] | None = None
    #: Whether a valid bound would fail this often in fewer than one simulation in a million.
    fails_too_often: bool = False
    #: The number of samples on which the bound gave the chosen classifier a limit. `mean_limit` is over those.
    answers: int = 0
    mean_limit: float | None = None
    #: The least share of its margin with which it would have failed on at most δ of the samples.
    needed_share: float | None = None
    #: The mean limit with only `needed_share` of the margin.
    least_limit: float | None = None
    reason: str | None = None


class Histogram(NamedTuple):
    """How many samples had each gap."""

    #: True risk minus training error.
    gaps: Floats
    counts: Ints


class LatestSample(NamedTuple):
    """The errors of the watched classifiers on the latest sample. The first of them is the fixed one."""

    train_errors: Ints
    risks: Floats
    chosen: int
    uncorrected_limit: float
    #: Whether those are all the classifiers of the world.
    is_whole_class: bool


@dataclass(frozen=True, kw_only=True)
class SimulateResult(Result):
    """What `simulate` returns. ``result["hti"]`` is that bound's row."""

    world: WorldName
    description: str
    train_size: int
    test_size: int
    tried: int | None
    error_rate: float | None
    vc_dim: int | None
    points: int | None
    trials: int
    delta: float | str
    growth_bound: GrowthBound
    seed: int
    bound_inputs: dict[str, Any] = field(metadata=SPREAD)
    #: The mean training error of the chosen classifier, which is the one with the fewest training errors.
    mean_train_error: float
    mean_true_risk: float
    #: The failure rate of the Clopper–Pearson limit at δ, used for every classifier as if it alone had been fixed.
    uncorrected_failure_rate: float
    uncorrected: BoundFailures
    #: How often the uncorrected limit fails for the chosen classifier.
    chosen_failure_rate: float
    #: How often the uncorrected limit fails for a classifier that really was fixed.
    fixed_failure_rate: float
    bounds: tuple[BoundFailures, ...]
    #: For each bound that never applied, the reason. Empty if bounds were named.
    not_applied: dict[str, str]
    chosen_gaps: Histogram = field(metadata=INTERNAL, repr=False, compare=False)
    #: Those of them that broke the uncorrected limit.
    breaking_gaps: Histogram = field(metadata=INTERNAL, repr=False, compare=False)
    fixed_gaps: Histogram = field(metadata=INTERNAL, repr=False, compare=False)
    latest: LatestSample = field(metadata=INTERNAL, repr=False, compare=False)

    def __getitem__(self, bound_id: str) -> BoundFailures:
        return {bound.id: bound for bound in self.bounds}[bound_id]


def is_beyond_chance(failures: int, trials: int, delta: float) -> bool:
    """Return whether a bound that fails with probability δ would almost never fail so often."""
    if failures <= delta * trials:
        return False
    return log_at_most_at_odds(trials - failures, trials, math.log1p(-delta) - math.log(delta)) < _LOG_BEYOND_CHANCE
