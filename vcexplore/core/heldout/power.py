"""How large a held-out set must be for its limit to reach a goal, when the errors on it are still to be drawn.

A set *passes* if its Clopper–Pearson limit is at most the goal. The chance of that is saw-toothed in the size:
it jumps whenever one more error is allowed, and falls in between.
"""

import math
from dataclasses import dataclass
from functools import cache

from vcexplore.base.types import MAX_POOL_SIZE, Progress, no_progress
from vcexplore.core.heldout.binomial import SAFETY, log_at_most
from vcexplore.core.heldout.labels_needed import binomial_points
from vcexplore.core.numerics.divergence import kl
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true_around, first_true_near


@dataclass(frozen=True)
class SizePlan:
    """A true error rate, and the goal that its limit is to reach."""

    #: The model's true error rate.
    rate: float
    #: What the limit must not exceed; it lies between `rate` and 1.
    goal: float
    #: δ/N.
    level: Level

    def passes(self, errors: int, size: int) -> bool:
        """Return whether so many errors on a set of that size give a limit within the goal."""
        # Limits are rounded up, so the goal is lowered by as much: a set that passes here is certified too.
        goal = self.goal * (1 - 2 * SAFETY * (1 - self.goal))
        return log_at_most(errors, size, goal) <= self.level.log

    def most_errors(self, size: int) -> int:
        """Return the most errors with which a set of that size passes; −1 if it never does."""
        guess = size * self.goal - math.sqrt(-self.level.log * size * self.goal * (1 - self.goal))
        return first_true_around(lambda errors: not self.passes(errors, size), int(guess), 0, size) - 1

    def chance(self, size: int) -> float:
        """Return the probability that a set of that size passes."""
        return math.exp(log_at_most(self.most_errors(size), size, self.rate))


def holdout_size(plan: SizePlan, power: float, progress: Progress = no_progress) -> int | None:
    """Return the least size from which on every set passes with probability `power` or more; None if too large.

    The search starts where all larger sizes are proved to do, and walks down over whole stretches of sizes. If k errors
    or fewer are likely enough at one size, they are so at every smaller one, down to the least at which k still passes.
    """
    if plan.chance(MAX_POOL_SIZE) < power:
        return None
    log_power = math.log(power)
    size = _safe_size(plan, power)
    errors, stride = int(size * plan.rate), 0
    while size > 0:
        progress(0, 0)
        errors = _likely_errors(plan, size, log_power, guess=errors - int(stride * plan.rate))
        least = _least_passing_size(plan, errors, size, guess=size + 1 - stride)
        if least > size:
            break
        size, stride = least - 1, size + 1 - least
    return size + 1 if size < MAX_POOL_SIZE else None


def size_for_share(plan: SizePlan, share: float, power: float, cases: int) -> tuple[int, float] | None:
    """Return the size of a random set whose cases of one class pass with probability `power`, and that probability.

    The class has that `share`, so the number of its cases is random too. `cases` is about how many it needs. One case
    fewer in the set falls short of `power`. None if the size is too large.
    """
    chance_among = cache(plan.chance)

    def chance(size: int) -> float:
        # This sums over every likely number of cases, up to 40,000 of them.
        return math.fsum(weight * chance_among(count) for count, weight in binomial_points(size, share, 100))

    size = first_true_around(lambda size: chance(size) >= power, round(cases / share), 1, MAX_POOL_SIZE + 1)
    return (size, chance(size)) if size <= MAX_POOL_SIZE else None


def _likely_errors(plan: SizePlan, size: int, log_power: float, guess: int) -> int:
    """Return the least count of errors that is not exceeded with probability `power`."""
    return first_true_around(lambda errors: log_at_most(errors, size, plan.rate) >= log_power, guess, 0, size)


def _least_passing_size(plan: SizePlan, errors: int, most: int, guess: int) -> int:
    return first_true_around(lambda size: plan.passes(errors, size), guess, 1, most + 1)


def _safe_size(plan: SizePlan, power: float) -> int:
    """Return a size from which on the chance is proved never to fall below `power`."""

    # The best randomised test never loses power as the size grows, and it is ahead of ours by at most the
    # probability of the likeliest count, which never rises.
    def clears_the_teeth(size: int) -> bool:
        mode = int((size + 1) * plan.rate)
        likeliest = math.exp(log_at_most(mode, size, plan.rate)) - math.exp(log_at_most(mode - 1, size, plan.rate))
        return plan.chance(size) >= power + 1.001 * likeliest

    return first_true_near(clears_the_teeth, 1, _chernoff_size(plan, power))


def _chernoff_size(plan: SizePlan, power: float) -> int:
    """Return a size from which on an error midway between the rate and the goal passes, and is likely enough."""
    middle = (plan.rate + plan.goal) / 2
    to_pass = -plan.level.log / kl(middle, plan.goal)
    to_be_likely = -math.log1p(-power) / kl(middle, plan.rate) if plan.rate else 0.0
    return math.ceil(1.01 * max(to_pass, to_be_likely))
