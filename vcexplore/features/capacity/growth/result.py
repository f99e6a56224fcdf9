"""What `growth` returns."""

from dataclasses import dataclass
from typing import Literal

from vcexplore.base.types import Side, Training
from vcexplore.core.data.dataset import Examples
from vcexplore.shared.result import Result

CountMethod = Literal["exhaustive", "sampled", "sequential"]


@dataclass(frozen=True, kw_only=True)
class PoolCount:
    """The pools of one size in a `GrowthResult`."""

    pool_size: int
    train_size: int
    #: Whether every split was tried, or a sample of them, or the labelings were counted point by point.
    method: CountMethod
    #: Card Δ, averaged over the pools: a lower count if sampled, and an estimate if sequential. None past 1e304.
    card: float | None
    log10_card: float
    #: The count of each pool. Empty for a sequential count, which tries no splits.
    cards: tuple[int, ...] = ()
    exhaustive: bool = False
    splits: int = 0
    #: Good–Turing: the share of splits whose error vector was never seen.
    unseen_share: float | None = None
    #: The four limits of eq. 7 on the count; empty unless h is known.
    growth_limits: dict[str, float | None]
    #: The largest ε over μ at level δ/Card (eq. 9), and at level δ/G(m) with Sauer's sum.
    epsilon_from_card: float
    epsilon_from_vc_dim: float | None
    #: The share of splits on which any vector exceeds its ε at level η, and the union bound η·Card on it.
    union_probability: float | None = None
    union_bound: float | None = None
    #: The same share at level δ/Card, where the union bound is δ.
    union_probability_at_delta: float | None = None
    #: Whether those shares are over every split.
    union_exhaustive: bool = False


@dataclass(frozen=True)
class GrowthPoint:
    """The sequential count at one size on the way to the largest pool."""

    pool_size: int
    log10_card: float
    #: The logarithm of Sauer's sum, if h is known.
    log10_sauer: float | None


@dataclass(frozen=True, kw_only=True)
class GrowthResult(Result):
    """What `growth` returns."""

    model: str
    data: str
    #: What was used of the data. None for Gaussian inputs.
    examples: Examples | None = None
    inputs: int
    training: Training
    eta: float | str
    delta: float | str
    side: Side
    seed: int
    #: Pools of each size.
    repeats: int
    #: The h behind `growth_limits`: the one given, or else a proved upper limit.
    vc_dim: float | None
    #: Whether the learner gives back its own answers, as a count point by point needs. None if that was not tested.
    exact: bool | None = None
    #: For an exact learner: the h from the random labels that it can memorise, as `measure` counts it.
    counted_vc_dim: float | None = None
    #: The larger of that and the h that the degree shows, as a whole number. It is never above a proved h.
    estimated_vc_dim: int | None = None
    #: A 95% lower limit on the VC dimension of any learner, from those same trials.
    least_vc_dim: int | None = None
    #: The slope of ln E[Card Δ] on ln m; for a sequential count, over the last two doublings. None if unsupported.
    degree: float | None
    #: Its 95% interval over the choice of pools. None unless the pools of some size gave different counts.
    degree_low: float | None
    degree_high: float | None
    #: Why there is no degree, in words.
    no_degree: str | None
    #: Whether the count is still near the number of splits or of labelings, so that the degree is not the learner's.
    saturated: bool
    pools: tuple[PoolCount, ...]
    #: Empty unless some pool was counted sequentially.
    curve: tuple[GrowthPoint, ...] = ()
