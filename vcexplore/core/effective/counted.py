"""The VC dimension by counting: how often a learner fits labels that were drawn by a fair coin.

By Sauer's lemma, a class of dimension h fits a share of at most Pr{Binomial(m, ½) ≤ h} of the labelings of m points.
The labelings that it fits together with their opposites make up at most Pr{Binomial(m−1, ½) ≤ h−1}. Each share can be
solved for the least h that allows it, and the counted h is the larger of the two. So nobody has to say whether the
class holds each classifier's opposite. Thresholds, unions of intervals and half-spaces are counted without bias.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.types import MAX_POOL_SIZE, Floats

#: `search` looks for the number of points, `exactness` tests the learner there, and `count` gives the estimate.
#: A learner that memorises every size has only the stage `limit`, for its least VC dimension.
Stage = Literal["search", "exactness", "count", "limit"]
STAGES: tuple[Stage, ...] = ("search", "exactness", "count", "limit")
#: The columns of a batch in a file of runs: the fields of `Batch` and `Tally`, and the learner's proved h.
BATCH_COLUMNS = ("stage", "points", "batch", "batch_trials", "fitted", "fitted_both", "failed", "proved_vc_dim")

#: An exact learner gives back its own answers in at least this share of at least so many trials.
EXACT_SHARE, LEAST_EXACTNESS_TRIALS = 0.9, 20
_TAIL = 0.025


class Batch(NamedTuple):
    """Names a few trials that are run and saved together."""

    stage: Stage
    points: int
    number: int


class Tally(NamedTuple):
    """The outcome of some trials."""

    trials: int = 0
    #: The trials in which every label was fitted.
    fitted: int = 0
    #: Those in which the opposite labels were fitted too, or are taken to be, since they always were before.
    fitted_both: int = 0
    #: Those in which the learner raised an error. They count as not fitted.
    failed: int = 0


Trials = dict[Batch, Tally]


class Count(NamedTuple):
    """What a learner's trials show."""

    #: The counted h and the ends of its 95% interval. None if the trials give no estimate.
    estimate: tuple[float, float, float] | None = None
    #: The number of random labels that the learner fits half of the time.
    memorises: int | None = None
    #: A lower limit on the VC dimension of any learner, which is wrong with probability at most 2.5%.
    least_vc_dim: int = 0
    #: None if it was not tested.
    exact: bool | None = None
    #: False if there were no trials at all, as for deviations that were typed in.
    attempted: bool = True
    #: The trials that give this count again, as one batch for each stage and number of points.
    trials: tuple[tuple[Batch, Tally], ...] = ()


def parse_batch(cells: Mapping[str, str]) -> tuple[Batch, Tally]:
    """Return the batch that a row with `BATCH_COLUMNS` holds. Raise ValueError if no trials could give that row."""
    stage = STAGES[list[str](STAGES).index(cells["stage"])]
    points, number, trials, fitted, fitted_both, failed = (int(cells[name]) for name in BATCH_COLUMNS[1:-1])
    if not (1 <= points <= MAX_POOL_SIZE and 0 <= fitted_both <= fitted <= trials - failed <= trials <= MAX_POOL_SIZE):
        raise ValueError
    return Batch(stage, points, number), Tally(trials, fitted, fitted_both, failed)


def add_up(tallies: Iterable[Tally]) -> Tally:
    """Return the tally of all the trials together."""
    return Tally(*map(sum, zip(*tallies, strict=True)))


def shows_exact(tally: Tally) -> bool:
    """Return whether a learner gave back its own answers often enough to be called exact."""
    return tally.trials >= LEAST_EXACTNESS_TRIALS and tally.fitted >= EXACT_SHARE * tally.trials


def solve_dimension(points: int, share: float) -> float:
    """Return the real h at which Pr{Binomial(points, ½) ≤ h} equals the share. It runs from −1 to `points`.

    An interval fits 16 of the 32 labelings of 5 points:

    >>> round(solve_dimension(5, 16 / 32), 6)
    2.0
    """
    from scipy.special import betainc

    if not 0 < share < 1:
        return float(points) if share > 0 else -1.0
    # Bisection by hand, because importing scipy.optimize takes longer than a small measurement.
    low, high = -1.0, float(points)
    while high - low > 1e-12 * (points + 1):
        middle = (low + high) / 2
        low, high = (middle, high) if betainc(points - middle, middle + 1, 0.5) < share else (low, middle)
    return round((low + high) / 2, 8)


def half_fitted_size(points: int, share: float) -> int:
    """Return the number of points at which half the labelings are fitted, given the share at another number."""
    return max(1, round(2 * solve_dimension(points, share) + 1))


def count_dimension(trials: Mapping[Batch, Tally]) -> Count:
    """Return the counted h. It rests only on trials that were made after their number of points was chosen."""
    return _solve_count(trials)._replace(trials=_merge_batches(trials))


def expected_shares(points: Floats, vc_dim: float, both: bool) -> Floats:
    """Return the most of the labelings that a class of that dimension fits, or with `both`, fits with their opposites.

    >>> expected_shares(np.array([3.0, 4.0, 6.0]), 3, both=True).tolist()
    [1.0, 0.875, 0.5]
    """
    from scipy.special import betainc

    return np.where(points > vc_dim, betainc(np.maximum(points - vc_dim, 1e-9), vc_dim + (not both), 0.5), 1.0)


def _merge_batches(trials: Mapping[Batch, Tally]) -> tuple[tuple[Batch, Tally], ...]:
    """Return one batch for each number of points in the search, and one for each other stage's largest group."""
    searched = sorted(_group_by_points(trials, "search").items())
    merged = [(Batch("search", points, 0), add_up(tallies)) for points, tallies in searched]
    for stage in STAGES[1:]:
        if group := _largest_group(trials, stage):
            merged.append((Batch(stage, group[0], 0), group[1]))
    return tuple(merged)


def _solve_count(trials: Mapping[Batch, Tally]) -> Count:
    """Return the counted h and its interval, from the largest group of trials."""
    exactness = _largest_group(trials, "exactness")
    exact = None if exactness is None else shows_exact(exactness[1])
    counted = _largest_group(trials, "count")
    if (group := counted or _largest_group(trials, "limit")) is None:
        return Count(exact=exact, attempted=bool(trials))
    points, tally = group
    shares, both_shares = (_share_with_interval(fitted, tally.trials) for fitted in (tally.fitted, tally.fitted_both))
    least = max(0, math.ceil(solve_dimension(points, shares[1])))
    if counted is None or tally.failed or tally.fitted in (0, tally.trials):
        return Count(least_vc_dim=least, exact=exact)
    vc_dim, low, high = (
        max(solve_dimension(points, share), solve_dimension(points - 1, both_share) + 1)
        for share, both_share in zip(shares, both_shares, strict=True)
    )
    return Count((vc_dim, low, high), half_fitted_size(points, shares[0]), least, exact)


def _largest_group(trials: Mapping[Batch, Tally], stage: Stage) -> tuple[int, Tally] | None:
    """Return a stage's number of points and its tally.

    A measurement that was resumed with other sizes may have tried several. The one with the most batches is taken,
    so that the choice does not depend on how the trials came out.
    """
    groups = _group_by_points(trials, stage)
    if not groups:
        return None
    points = max(groups, key=lambda points: (len(groups[points]), points))
    return points, add_up(groups[points])


def _group_by_points(trials: Mapping[Batch, Tally], stage: Stage) -> dict[int, list[Tally]]:
    groups: dict[int, list[Tally]] = {}
    for batch, tally in trials.items():
        if batch.stage == stage:
            groups.setdefault(batch.points, []).append(tally)
    return groups


def _share_with_interval(successes: int, trials: int) -> tuple[float, float, float]:
    """Return the share of successes, and the ends of its 95% Clopper–Pearson interval."""
    from scipy.special import betaincinv

    failures = trials - successes
    low = float(betaincinv(successes, failures + 1, _TAIL)) if successes else 0.0
    high = float(betaincinv(successes + 1, failures, 1 - _TAIL)) if failures else 1.0
    return successes / max(trials, 1), low, high
