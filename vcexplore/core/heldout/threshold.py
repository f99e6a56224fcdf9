"""A cut-off on a score, chosen and certified on the same held-out cases."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vcexplore.base.types import Bools, Floats
from vcexplore.core.heldout.error_rate import risk_limit
from vcexplore.core.heldout.estimates import CountedRate
from vcexplore.core.numerics.budget import Budget
from vcexplore.core.numerics.level import Level
from vcexplore.core.numerics.search import first_true

#: Each candidate accepts this many times the cases of the one before.
_RANK_STEP = 1.25


class Cutoff(NamedTuple):
    """A cut-off on the score, with the errors that it makes and their limit."""

    #: It is −∞ where every case is accepted.
    value: float
    #: The cases that the rate is about, and the errors among them.
    cases: int
    errors: int
    #: An upper limit on the true rate of those errors, and the level that was left for it.
    limit: float
    level: Level


@dataclass(frozen=True)
class RateAtCutoff(CountedRate):
    """The errors among the cases that one of several candidate cut-offs accepts."""

    candidates: int = 1

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        """Return whether a set of that size would probably show the goal at a cut-off like this one.

        Allow for a larger set having more candidates to share the level, and a nearest one that is stricter.
        """
        added = math.log(new_labels / labels, _RANK_STEP)
        lower = Level(level.log - math.log1p(added / self.candidates))
        usable = new_labels if self.size == labels else int(new_labels / _RANK_STEP)
        return super().is_enough(usable, labels, goal, lower)


def candidate_cutoffs(scores: Floats, wrong: Bools, most_error: float, level: Level) -> list[Cutoff]:
    """Return cut-offs whose limits hold together. Each accepts the scores *strictly above* it, and the last all.

    The ranks depend on the number of cases alone. Given the score at a rank, the cases above it are a random sample
    of all that score higher. This is Learn then Test (Angelopoulos et al. 2021) on a grid of ranks.
    """
    rising, rising_wrong = np.sort(scores), np.sort(scores[wrong])
    values = [*(float(rising[-1 - rank]) for rank in _candidate_ranks(len(scores), most_error, level)), -math.inf]
    each, candidates = Budget(level).each_of(len(values)), []
    for value in values:
        cases, errors = (len(some) - int(np.searchsorted(some, value, side="right")) for some in (rising, rising_wrong))
        candidates.append(Cutoff(value, cases, errors, risk_limit(errors, cases, each), each))
    return candidates


def widest_passing(candidates: list[Cutoff], most_error: float) -> Cutoff | None:
    """Return the cut-off that accepts the most cases, among those whose limit meets the target."""
    return next((cutoff for cutoff in reversed(candidates) if cutoff.limit <= most_error), None)


def allowed_misses(size: int, most_missed: float, level: Level) -> int:
    """Return how many of a class's cases a cut-off for its recall may miss; −1 if they are too few for any.

    It is a tolerance limit: this is settled by their number alone, so the search costs nothing.
    """
    return first_true(lambda missed: risk_limit(missed, size, level) > most_missed, 0, size) - 1


def cutoff_missing(rising_scores: Floats, allowed: int, level: Level) -> Cutoff:
    """Return the cut-off that misses `allowed` of a class's sorted scores. It flags those *at or above* it.

    With tied scores, fewer than allowed are missed, but the limit stays the one that was settled.
    """
    value, size = float(rising_scores[allowed]), len(rising_scores)
    return Cutoff(value, size, int(np.searchsorted(rising_scores, value)), risk_limit(allowed, size, level), level)


def _candidate_ranks(size: int, most_error: float, level: Level) -> list[int]:
    """Return the candidates' ranks: the fewest cases that could pass, and then each a quarter more than the last."""
    if not 0 < most_error < 1:
        return []
    ranks, rank = [], math.ceil(min(size, level.log / math.log1p(-most_error)))
    while 0 < rank < size:
        ranks.append(rank)
        rank = math.ceil(_RANK_STEP * rank)
    return ranks
