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
    method: CountMethod
    #: The mean number of error vectors (Card Δ), which may be too low if sampled, and is an estimate if sequential.
    #: None above 1e304.
    card: float | None
    log10_card: float
    #: The count of each pool. Empty for a sequential count, which tries no splits.
    cards: tuple[int, ...] = ()
    exhaustive: bool = False
    splits: int = 0
    #: The Good–Turing estimate of the share of splits whose error vector was never seen.
    unseen_share: float | None = None
    #: The limit on the count by each growth bound. Empty unless h is known.
    growth_limits: dict[str, float | None]
    #: The largest ε over all error rates, at the level δ/`card` (the paper's eq. 9).
    epsilon_from_card: float
    #: The largest ε at the level δ/G(m), where G is Sauer's sum at `vc_dim`.
    epsilon_from_vc_dim: float | None
    #: The share of splits on which any error vector exceeds its ε at the level η.
    union_probability: float | None = None
    #: η·`card`, which is the union bound on `union_probability`.
    union_bound: float | None = None
    #: The share of splits on which any error vector exceeds its ε at the level δ/`card`. Its union bound is δ.
    union_probability_at_delta: float | None = None
    #: Whether the union probabilities were counted over every split.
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
    examples: Examples | None = None
    inputs: int
    training: Training
    eta: float | str
    delta: float | str
    side: Side
    seed: int
    repeats: int
    #: The h behind `growth_limits`: the one given, or else a proved upper limit.
    vc_dim: float | None
    #: Whether the learner gives back its own answers, as a count point by point needs. None if that was not tested.
    exact: bool | None = None
    #: For an exact learner: the h from the random labels that it can memorise, as `measure` counts it.
    counted_vc_dim: float | None = None
    #: The larger of `counted_vc_dim` and the h that `degree` shows, as a whole number. It is never above a proved h.
    estimated_vc_dim: int | None = None
    #: A 95% lower limit on the VC dimension, from the trials behind `counted_vc_dim`.
    least_vc_dim: int | None = None
    #: The slope of ln E[Card Δ] on ln m; for a sequential count, over the last two doublings. None if unsupported.
    degree: float | None
    #: With `degree_high`, a 95% interval over the choice of pools. None unless pools of one size differed in count.
    degree_low: float | None
    degree_high: float | None
    #: Why there is no degree, in words.
    no_degree: str | None
    #: Whether the count is still near the number of splits or of labelings, so that the degree is not the learner's.
    saturated: bool
    pools: tuple[PoolCount, ...]
    #: The count at the sizes on the way to the largest pool. Empty unless a pool was counted point by point.
    curve: tuple[GrowthPoint, ...] = ()
