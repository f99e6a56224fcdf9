"""Compression schemes that use all the freedom that they have: which points to keep, and how many."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.worlds.best_of import Rivals, rivals
from vcexplore.core.worlds.chances import log_binomial, log_of_chance, log_poisson
from vcexplore.core.worlds.claim import TRUTH_SLACK, Claim, Finding, Lead, LimitAt, most_allowed

LOTTERY = "lottery"
LUCKY_STOP = "lucky-stop"

# The stable scheme gives up after this many points.
_LONGEST_WALK = 40


def lottery_leads(claim: Claim, sizes: Sequence[int], limit_at: LimitAt) -> Iterator[Lead]:
    """Yield a lead in which each set of training points names its own classifier, and all err independently.

    The scheme keeps any set whose classifier breaks the limit. That is `best-of` among C(l,s), for each size s at once.
    """
    hardest: list[Rivals] = []
    for size in sizes:
        found = rivals(replace(claim, compression_size=size), math.comb(claim.train_size, size), limit_at)
        if (best := max(found, key=Rivals.log_promise, default=None)) is not None:
            hardest.append(best)
    if not hardest:
        return
    kept = ", ".join(str(contenders.claim.compression_size) for contenders in hardest)
    description = (
        f"every set of s training points, for s = {kept}, names a classifier that errs independently of the rest, "
        "and the scheme keeps the luckiest set"
    )

    def follow() -> Finding:
        return Finding(
            LOTTERY, description, claim, _log_any_of([contenders.log_failure(limit_at) for contenders in hardest])
        )

    yield Lead(claim, _log_any_of([contenders.log_promise() for contenders in hardest]), follow)


def _log_any_of(log_chances: list[float]) -> float:
    """Return ln Pr{at least one of these independent events}."""
    chance = 0.0
    for log_chance in log_chances:
        chance += (1 - chance) * math.exp(log_chance)
    return log_of_chance(chance)


def lucky_stop_leads(claim: Claim, most_kept: int, limit_at: LimitAt) -> Iterator[Lead]:
    """Yield a lead for a stable scheme on a line, where the model errs on everything left of a threshold.

    The threshold moves right from one training point to the next, and stops as soon as the truth passes the limit. The
    last `most_kept` points that it reached are the compression set, and the earlier ones are its training errors.
    Points to the right of it play no part, so the scheme is stable.
    """
    limits = []
    for reached in range(1, min(claim.train_size, _LONGEST_WALK) + 1):
        kept = min(reached, most_kept)
        limits.append(limit_at(replace(claim, compression_size=kept), reached - kept))
    if min(limits) >= 1:
        return
    description = (
        "a threshold moves along a line from one training point to the next, and stops when the truth passes the "
        f"limit; it keeps {'the last point' if most_kept == 1 else f'up to {most_kept} points'} and errs on the rest"
    )
    finding = Finding(LUCKY_STOP, description, claim, log_ever_late(limits, claim.train_size, claim.test_size))
    yield Lead(claim, finding.log_failure, lambda: finding)


def log_ever_late(limits: Sequence[float], train_size: int, test_size: int | None) -> float:
    """Return ln Pr{for some c, the share of the line or test set left of the c-th training point passes limit c}."""
    # Those shares rise with c, so a limit is passed whenever a later and lower one is.
    lowest = np.minimum.accumulate(np.array(limits)[::-1])[::-1]
    if test_size is None:
        deadlines = [train_size * max(0.0, limit + TRUTH_SLACK) for limit in lowest if limit + TRUTH_SLACK < 1]
        return _log_missed_deadline(deadlines, train_size, train_size, log_poisson)
    too_many = [most_allowed(limit, test_size) + 1 for limit in lowest]
    positions = [earlier + errors for earlier, errors in enumerate(too_many) if errors <= test_size]
    pool = train_size + test_size
    return _log_missed_deadline(
        positions, pool, train_size, lambda counts, span: log_binomial(counts, int(span), train_size / pool)
    )


def _log_missed_deadline(
    deadlines: Sequence[float], end: float, arrivals: int, log_law: Callable[[Ints, float], Floats]
) -> float:
    """ln Pr{for some c, fewer than c points have arrived by the c-th deadline}, given the number that arrive in all.

    Without that condition, arrivals in separate spans are independent, and `log_law` gives their number in one span.
    """
    counts = np.arange(len(deadlines) + 1)
    on_time = np.where(counts == 0, 1.0, 0.0)
    log_all = log_law(np.array([arrivals]), end)[0]
    missed = now = 0.0
    for arrived, deadline in enumerate(deadlines):
        on_time = np.convolve(on_time, np.exp(log_law(counts, deadline - now)))[: counts.size]
        log_rest = log_law(np.array([arrivals - arrived]), end - deadline)[0]
        missed += on_time[arrived] * math.exp(log_rest - log_all)
        on_time[arrived], now = 0.0, deadline
    return log_of_chance(missed)
