"""The area under the ROC curve: the chance that a positive case scores above a negative one, with ties as a half.

It is a mean over pairs, which are not independent. But it is also an average of means over min(positives, negatives)
disjoint pairs, so Chernoff's bound holds for it as for that many values (Hoeffding 1963, section 5).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.heldout.estimates import RateEstimate
from vcexplore.core.heldout.labels_needed import UNLUCKY_DEVIATIONS
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.divergence import kl_inverse
from vcexplore.core.numerics.level import Level


@dataclass(frozen=True, eq=False)
class Auc(RateEstimate):
    """The AUC of independent cases, from the scores of the positive ones and of the negative ones.

    >>> Auc(Tally.of(np.array([0.9, 0.4])), Tally.of(np.array([0.4, 0.1]))).observed
    0.875
    """

    positives: Tally
    negatives: Tally
    #: Whether this is 1 − the AUC: the chance that a pair is in the wrong order.
    is_opposite: bool = False
    #: The number of pairs in the right order, if it is already known.
    known_pairs: float | None = None

    @cached_property
    def ordered_pairs(self) -> float:
        """The pairs in which the positive case scores higher, and half of those that tie."""
        if self.known_pairs is not None:
            return self.known_pairs
        return float(self.positives.counts @ _count_below(self.positives, self.negatives))

    @property
    def observed(self) -> float | None:
        if not (pairs := self.positives.size * self.negatives.size):
            return None
        return min(1.0, max(0.0, (pairs - self.ordered_pairs if self.is_opposite else self.ordered_pairs) / pairs))

    @property
    def opposite(self) -> "Auc":
        return Auc(self.positives, self.negatives, not self.is_opposite, self.ordered_pairs)

    def limit(self, level: Level) -> float:
        return 1.0 if self.observed is None else kl_inverse(self.observed, -level.log / self._disjoint_pairs)

    def is_enough(self, new_labels: int, labels: int, goal: float, level: Level) -> bool:
        if self.observed is None:
            return False
        times = new_labels / labels
        unlucky = self.observed + UNLUCKY_DEVIATIONS * math.sqrt(self._variance / times)
        return unlucky < goal and kl_inverse(unlucky, -level.log / (self._disjoint_pairs * times)) <= goal

    @property
    def _disjoint_pairs(self) -> float:
        return min(self.positives.size, self.negatives.size)

    @cached_property
    def _variance(self) -> float:
        """DeLong's estimate of the variance of `observed`. It serves for planning, and no limit rests on it."""
        return sum(
            Tally(_count_below(own, other) / other.size, own.counts).variance / own.size
            for own, other in ((self.positives, self.negatives), (self.negatives, self.positives))
        )


def _count_below(scores: Tally, others: Tally) -> Floats:
    """Return, for each distinct score, how many of the others are lower. An equal one counts as a half."""
    index = np.searchsorted(others.values, scores.values)
    is_tied = np.append(others.values, np.nan)[index] == scores.values
    below: Floats = np.append(0, np.cumsum(others.counts))[index] + is_tied * np.append(others.counts, 0)[index] / 2
    return below
