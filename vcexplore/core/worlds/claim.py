"""What a bound is told about a world, and what a world can answer about the bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from vcexplore.core.capacity.families import ModelFamily

#: The truth must pass a limit by this much to count against it, so that rounding never makes a failure.
TRUTH_SLACK = 1e-12
# Likewise a failure probability must pass δ by this share of δ, which forgives a root that was found to nine digits.
_LOG_SLACK = 1e-4


@dataclass(frozen=True)
class Claim:
    """All that a bound is told, but for the training errors. It then claims to fail with probability at most δ."""

    train_size: int
    delta: float
    #: The size of the test set whose error is limited, or None where the true risk is.
    test_size: int | None = None
    vc_dim: int | None = None
    tried: int | None = None
    family: ModelFamily | None = None
    compression_size: int | None = None
    stable: bool = False
    kl: float | None = None
    #: Values of the bound's own free constants, which mean nothing to a world.
    constants: tuple[tuple[str, object], ...] = ()

    @property
    def counted(self) -> int:
        """The training points on which errors are counted."""
        return self.train_size - (self.compression_size or 0)


#: The upper limit at a number of training errors. It is infinite where the bound says nothing.
LimitAt = Callable[[Claim, int], float]


@dataclass(frozen=True)
class Finding:
    """How often a bound fails in one world."""

    world: str
    description: str
    claim: Claim
    #: The bound fails with at least this probability: for certain, or with high confidence if it was sampled.
    log_failure: float
    #: The samples on which it failed and the samples drawn, or None if the probability was computed.
    sampled: tuple[int, int] | None = None

    @property
    def refutes(self) -> bool:
        """Whether the bound fails here with a probability above δ."""
        return exceeds_delta(self.log_failure, self.claim)


@dataclass(frozen=True)
class Lead:
    """A world that may refute a bound: `log_promise` estimates ln Pr{failure}, and `follow` computes it."""

    claim: Claim
    log_promise: float
    follow: Callable[[], Finding]


def exceeds_delta(log_failure: float, claim: Claim) -> bool:
    """Whether a failure probability exceeds the claim's δ by more than rounding could explain."""
    return log_failure > math.log(claim.delta) + _LOG_SLACK


def most_allowed(limit: float, test_size: int) -> int:
    """The most test errors that stay within a limit: −1 if none does, and at most the size."""
    return max(-1, math.floor(min(max(limit + TRUTH_SLACK, -1.0), 1.0) * test_size))
