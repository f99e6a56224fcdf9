"""What one model did on the held-out cases, overall and on each class, by the way in which the cases were drawn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from vcexplore.base.types import Bools, Ints, Progress, no_progress
from vcexplore.core.heldout import error_rate
from vcexplore.core.heldout.estimates import (
    CountedRate,
    Estimate,
    MeanLoss,
    RateEstimate,
    RiskInUse,
    ShareInUse,
    mean_intervals,
)
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.prevalence import Stratum
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.result import CommonestClass

#: With shares in use, each interval of precision is a search over all the classes.
MOST_CLASSES_WITH_PRECISION = 12

_Intervals = list[tuple[float, float]]


@dataclass(frozen=True, kw_only=True)
class ClassLimits:
    """The chosen model on one class. Each interval holds with confidence 1 − δ on its own."""

    label: str
    #: The cases that have this label, that are predicted to have it, and both.
    cases: int
    predicted: int
    correct: int
    #: (low, high). It is (0, 1) where there is no case to go by.
    recall: tuple[float, float]
    precision: tuple[float, float]
    observed_recall: float | None
    observed_precision: float | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes(ABC):
    classes: Sequence[str]
    #: Places in `classes`. A prediction that is no label has the place after the last.
    labels: Ints
    predicted: Ints
    #: The cases that each row stands for, if not one.
    counts: Ints | None = None

    @property
    @abstractmethod
    def error(self) -> Estimate: ...

    @abstractmethod
    def recall(self, at: int) -> RateEstimate: ...

    @abstractmethod
    def precision(self, at: int) -> RateEstimate: ...

    @cached_property
    def wrong(self) -> Bools:
        return np.not_equal(self.labels, self.predicted)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong) if self.counts is None else self.counts[self.wrong].sum())

    @property
    def size(self) -> int:
        return len(self.labels) if self.counts is None else int(self.counts.sum())

    @cached_property
    def cases(self) -> list[int]:
        return self._by_class(self.labels, slice(None))

    @cached_property
    def missed(self) -> list[int]:
        return self._by_class(self.labels, self.wrong)

    @cached_property
    def misplaced(self) -> list[int]:
        """The cases of other classes that were taken for each."""
        return self._by_class(self.predicted, self.wrong)

    @property
    def shares(self) -> Sequence[float]:
        """The weight of each class in the error rate, in any unit."""
        return self.cases

    @property
    def commonest_class(self) -> CommonestClass | None:
        return CommonestClass.among(self.classes, self.shares) if self.classes else None

    def class_limits(self, level: Level, progress: Progress = no_progress) -> tuple[ClassLimits, ...]:
        places = range(len(self.classes))
        recalls, precisions = [self.recall(at) for at in places], [self.precision(at) for at in places]
        intervals = self._intervals([*recalls, *precisions], level, progress)
        return tuple(
            ClassLimits(
                label=self.classes[at],
                cases=self.cases[at],
                predicted=self.cases[at] - self.missed[at] + self.misplaced[at],
                correct=self.cases[at] - self.missed[at],
                recall=intervals[at],
                precision=intervals[len(places) + at],
                observed_recall=recalls[at].observed,
                observed_precision=precisions[at].observed,
            )
            for at in places
        )

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        interval, found = cache(lambda rate: rate.interval(level)), []
        for done, rate in enumerate(rates):
            progress(done, len(rates))
            found.append(interval(rate))
        return found

    def _by_class(self, places: Ints, rows: Bools | slice) -> list[int]:
        weights, count = None if self.counts is None else self.counts[rows], len(self.classes)
        return [int(cases) for cases in np.bincount(places[rows], weights, count)[:count].tolist()]


@dataclass(frozen=True, eq=False, kw_only=True)
class RandomOutcomes(Outcomes):
    """The cases were drawn independently. So, given their number, were those of a class and those taken for it."""

    sequential: bool = False

    @cached_property
    def error(self) -> CountedRate:
        return CountedRate(self.errors, self.size, self.sequential)

    def recall(self, at: int) -> CountedRate:
        return CountedRate(self.cases[at] - self.missed[at], self.cases[at], self.sequential)

    def precision(self, at: int) -> CountedRate:
        correct = self.cases[at] - self.missed[at]
        return CountedRate(correct, correct + self.misplaced[at], self.sequential)

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        if self.sequential:
            return super()._intervals(rates, level, progress)
        counted = [rate for rate in rates if isinstance(rate, CountedRate)]
        return error_rate.rate_intervals([rate.count for rate in counted], [rate.size for rate in counted], level)


@dataclass(frozen=True, eq=False, kw_only=True)
class StratifiedOutcomes(Outcomes):
    """The cases of each class were drawn independently, in numbers that say nothing of its share in use."""

    in_use: Sequence[float]

    @property
    def shares(self) -> Sequence[float]:
        return self.in_use

    @cached_property
    def error(self) -> RiskInUse:
        return RiskInUse(self._strata(self.missed))

    def recall(self, at: int) -> CountedRate:
        return CountedRate(self.cases[at] - self.missed[at], self.cases[at])

    def precision(self, at: int) -> ShareInUse:
        flagged = self._by_class(self.labels, self.predicted == at)
        return ShareInUse(self._strata(flagged, [at]), self._strata(flagged, set(range(len(flagged))) - {at}))

    def _strata(self, counts: list[int], places: Sequence[int] | set[int] | None = None) -> tuple[Stratum, ...]:
        chosen = range(len(counts)) if places is None else sorted(places)
        return tuple(Stratum(counts[at], self.cases[at], self.in_use[at]) for at in chosen if self.in_use[at])

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        count = len(self.classes)
        if count <= MOST_CLASSES_WITH_PRECISION:
            return super()._intervals(rates, level, progress)
        return super()._intervals(rates[:count], level, progress) + [(0.0, 1.0)] * count


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedOutcomes(Outcomes):
    """The groups were drawn independently. Each rate is the mean over the groups that have a row for it."""

    #: Each row's group, as any number from 0 up.
    groups: Ints

    @property
    def shares(self) -> Sequence[float]:
        sizes = np.bincount(self.groups)
        # Summed in the order of the sizes, so that the order of the rows cannot move the last digit.
        order = np.argsort(sizes[self.groups])
        weights = np.bincount(self.labels[order], 1 / sizes[self.groups[order]], len(self.classes))
        return [float(weight) for weight in weights]

    @cached_property
    def error(self) -> MeanLoss:
        return MeanLoss.of(group_means(self.wrong, self.groups))

    def recall(self, at: int) -> MeanLoss:
        return self._right_among(self._rows_by_label[at])

    def precision(self, at: int) -> MeanLoss:
        return self._right_among(self._rows_by_prediction[at])

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        return mean_intervals([rate for rate in rates if isinstance(rate, MeanLoss)], level, progress)

    @cached_property
    def _rows_by_label(self) -> list[Ints]:
        return self._rows_by(self.labels)

    @cached_property
    def _rows_by_prediction(self) -> list[Ints]:
        return self._rows_by(self.predicted)

    def _rows_by(self, places: Ints) -> list[Ints]:
        return np.split(np.argsort(places, kind="stable"), np.cumsum(self._by_class(places, slice(None))))

    def _right_among(self, rows: Ints) -> MeanLoss:
        groups = np.unique(self.groups[rows], return_inverse=True)[1]
        return MeanLoss.of(group_means(~self.wrong[rows], groups))
