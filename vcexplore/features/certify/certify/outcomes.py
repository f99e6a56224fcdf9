"""What one model did on the held-out cases, overall and on each class, by the way in which the cases were drawn."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TypedDict

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Floats, Ints, Progress, no_progress
from vcexplore.core.data.slices import Slices
from vcexplore.core.heldout import error_rate
from vcexplore.core.heldout.auc import Auc
from vcexplore.core.heldout.estimates import (
    CountedRate,
    Estimate,
    MeanLoss,
    RateEstimate,
    RiskInUse,
    ShareInUse,
    WeightedRate,
    mean_intervals,
)
from vcexplore.core.heldout.groups import group_means
from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.core.heldout.prevalence import Stratum
from vcexplore.core.heldout.sample import Sample
from vcexplore.core.numerics.level import Level
from vcexplore.features.certify.certify.bound_ids import BINOMIAL, IN_USE, PAIRS, SEQUENTIAL
from vcexplore.features.certify.certify.records import ClassLimits, CommonestClass
from vcexplore.shared.result import Records

#: With shares in use, each interval of precision is a search over all the classes.
MOST_CLASSES_WITH_PRECISION = 12

_Intervals = list[tuple[float, float]]


class OutcomeFields(TypedDict):
    """The fields that every kind of `Outcomes` has."""

    classes: Sequence[str]
    labels: Ints
    predicted: Ints
    counts: Ints | None
    baseline: Ints | None
    slices: Slices | None
    score: str | None
    scores_for: Callable[[int], Floats] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes(ABC):
    """One model's predictions beside the labels. Each way to draw the cases has a subclass."""

    classes: Sequence[str]
    #: Indices into `classes`. A prediction that is no label has the index after the last.
    labels: Ints
    predicted: Ints
    #: The cases that each row stands for, if not one.
    counts: Ints | None = None
    #: For a gate: the baseline's predictions, and the slices.
    baseline: Ints | None = None
    slices: Slices | None = None
    #: For the AUC: the name of the scores, and each row's score for the class with a given index.
    score: str | None = None
    scores_for: Callable[[int], Floats] | None = None

    @cached_property
    def sample(self) -> Sample:
        """How the rows were drawn and sliced."""
        return Sample(counts=self.counts).sliced(self.slices)

    def bound_of(self, estimate: Estimate) -> str:
        """Return the id of the bound that limits one of these estimates."""
        if isinstance(estimate, CountedRate | WeightedRate):
            return SEQUENTIAL if self.sample.sequential else BINOMIAL
        return {MeanLoss: GAFFKE.id, Auc: PAIRS, RiskInUse: IN_USE, ShareInUse: IN_USE}[type(estimate)]

    def aucs(self, index: int) -> list[RateEstimate]:
        """Return the AUC of one class against all the others, overall and in each slice."""
        assert self.scores_for is not None
        return self.sample.aucs(self.scores_for(index), self.labels == index)

    @cached_property
    def baseline_wrong(self) -> Bools:
        """A mask of the rows that the baseline gets wrong."""
        assert self.baseline is not None
        return np.not_equal(self.labels, self.baseline)

    @property
    @abstractmethod
    def error(self) -> Estimate:
        """The estimate of the error rate."""

    @abstractmethod
    def recall(self, index: int) -> RateEstimate:
        """Return the estimate of the recall of the class with that index."""

    @abstractmethod
    def precision(self, index: int) -> RateEstimate:
        """Return the estimate of the precision of the class with that index."""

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
        """The number of cases of each class."""
        return self._count_by_class(self.labels, slice(None))

    @cached_property
    def missed(self) -> list[int]:
        """The number of cases of each class that were taken for another."""
        return self._count_by_class(self.labels, self.wrong)

    @cached_property
    def false_alarms(self) -> list[int]:
        """For each class, the number of cases of other classes that were taken for it."""
        return self._count_by_class(self.predicted, self.wrong)

    @property
    def shares(self) -> Sequence[float]:
        """The weight of each class in the error rate, in any unit."""
        return self.cases

    @property
    def commonest_class(self) -> CommonestClass | None:
        return CommonestClass.among(self.classes, self.shares) if self.classes else None

    def class_limits(self, level: Level, progress: Progress = no_progress) -> Records[ClassLimits]:
        """Return the intervals on each class's recall and precision."""
        indices = range(len(self.classes))
        recalls, precisions = [self.recall(index) for index in indices], [self.precision(index) for index in indices]
        intervals = self._intervals([*recalls, *precisions], level, progress)
        return Records(
            ClassLimits(
                label=self.classes[index],
                cases=self.cases[index],
                predicted=self.cases[index] - self.missed[index] + self.false_alarms[index],
                correct=self.cases[index] - self.missed[index],
                recall=intervals[index],
                precision=intervals[len(indices) + index],
                observed_recall=recalls[index].observed,
                observed_precision=precisions[index].observed,
            )
            for index in indices
        )

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        """Return each rate's two-sided interval, computing those of equal rates once."""
        interval, found = cache(lambda rate: rate.interval(level)), []
        for done, rate in enumerate(rates):
            progress(done, len(rates))
            found.append(interval(rate))
        return found

    def _count_by_class(self, codes: Ints, rows: Bools | slice) -> list[int]:
        weights, count = None if self.counts is None else self.counts[rows], len(self.classes)
        return [int(cases) for cases in np.bincount(codes[rows], weights, count)[:count].tolist()]


@dataclass(frozen=True, eq=False, kw_only=True)
class RandomOutcomes(Outcomes):
    """The cases were drawn independently. So, given their number, were those of a class and those taken for it."""

    sequential: bool = False

    @cached_property
    def sample(self) -> Sample:
        return replace(super().sample, sequential=self.sequential)

    @cached_property
    def error(self) -> CountedRate:
        return CountedRate(self.errors, self.size, self.sequential)

    def recall(self, index: int) -> CountedRate:
        return CountedRate(self.cases[index] - self.missed[index], self.cases[index], self.sequential)

    def precision(self, index: int) -> CountedRate:
        correct = self.cases[index] - self.missed[index]
        return CountedRate(correct, correct + self.false_alarms[index], self.sequential)

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        if self.sequential:
            return super()._intervals(rates, level, progress)
        counted = [rate for rate in rates if isinstance(rate, CountedRate)]
        return error_rate.rate_intervals([rate.count for rate in counted], [rate.size for rate in counted], level)


@dataclass(frozen=True, eq=False, kw_only=True)
class StratifiedOutcomes(Outcomes):
    """The cases of each class were drawn independently, in numbers that say nothing of its share in use."""

    in_use: Sequence[float]

    def aucs(self, index: int) -> list[RateEstimate]:
        if len(self.classes) > 2:
            raise InputError(
                "`min_auc` cannot be used with `prevalence` for more than two classes: the AUC against the other "
                "classes depends on their shares, and no limit is proved for that"
            )
        return super().aucs(index)

    @property
    def shares(self) -> Sequence[float]:
        return self.in_use

    @cached_property
    def error(self) -> RiskInUse:
        return RiskInUse(self._strata(self.missed))

    def recall(self, index: int) -> CountedRate:
        return CountedRate(self.cases[index] - self.missed[index], self.cases[index])

    def precision(self, index: int) -> ShareInUse:
        flagged = self._count_by_class(self.labels, self.predicted == index)
        return ShareInUse(self._strata(flagged, [index]), self._strata(flagged, set(range(len(flagged))) - {index}))

    def _strata(self, counts: list[int], indices: Sequence[int] | set[int] | None = None) -> tuple[Stratum, ...]:
        """Return a stratum with these counts for each class that occurs in use, of all or of those `indices`."""
        chosen = range(len(counts)) if indices is None else sorted(indices)
        return tuple(
            Stratum(counts[index], self.cases[index], self.in_use[index]) for index in chosen if self.in_use[index]
        )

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

    @cached_property
    def sample(self) -> Sample:
        return replace(super().sample, groups=self.groups)

    @property
    def shares(self) -> Sequence[float]:
        sizes = np.bincount(self.groups)
        # Summed in the order of the sizes, so that the order of the rows cannot move the last digit.
        order = np.argsort(sizes[self.groups])
        weights = np.bincount(self.labels[order], 1 / sizes[self.groups[order]], len(self.classes))
        return [float(weight) for weight in weights]

    @cached_property
    def error(self) -> MeanLoss:
        """The estimate of a group's mean error rate, in which each group counts once."""
        return MeanLoss.of(group_means(self.wrong, self.groups))

    def recall(self, index: int) -> MeanLoss:
        return self._right_among(self._rows_by_label[index])

    def precision(self, index: int) -> MeanLoss:
        return self._right_among(self._rows_by_prediction[index])

    def _intervals(self, rates: list[RateEstimate], level: Level, progress: Progress) -> _Intervals:
        return mean_intervals([rate for rate in rates if isinstance(rate, MeanLoss)], level, progress)

    @cached_property
    def _rows_by_label(self) -> list[Ints]:
        return self._split_rows(self.labels)

    @cached_property
    def _rows_by_prediction(self) -> list[Ints]:
        return self._split_rows(self.predicted)

    def _split_rows(self, codes: Ints) -> list[Ints]:
        return np.split(np.argsort(codes, kind="stable"), np.cumsum(self._count_by_class(codes, slice(None))))

    def _right_among(self, rows: Ints) -> MeanLoss:
        """Return the estimate of a group's mean share of right answers among these rows."""
        groups = np.unique(self.groups[rows], return_inverse=True)[1]
        return MeanLoss.of(group_means(~self.wrong[rows], groups))
