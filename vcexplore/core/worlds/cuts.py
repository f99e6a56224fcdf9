"""Thresholds and intervals on P equally likely points of a line, whose labels are switched at a known rate."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.worlds.world import World


@dataclass(frozen=True)
class _CutWorld(World):
    """A world whose classifiers each call one run of points positive. All of them are watched."""

    points: int
    error_rate: float

    @property
    @abstractmethod
    def _truth(self) -> tuple[int, int]:
        """The start and the end of the points that are positive before any label is switched."""

    @abstractmethod
    def _spans(self) -> tuple[Ints, Ints]:
        """The start and the end of every classifier."""

    @cached_property
    def _truth_first(self) -> tuple[Ints, Ints]:
        """The starts and ends of all classifiers, with the true one first."""
        starts, ends = self._spans()
        order = np.argsort((starts != self._truth[0]) | (ends != self._truth[1]), kind="stable")
        return starts[order], ends[order]

    @cached_property
    def _label_chances(self) -> Floats:
        """The chance of each point with a negative label, and of each with a positive one."""
        positive = np.full(self.points, self.error_rate)
        positive[slice(*self._truth)] = 1 - self.error_rate
        return np.stack([(1 - positive) / self.points, positive / self.points])

    @cached_property
    def risks(self) -> Floats:
        (starts, ends), (start, end) = self._truth_first, self._truth
        shared = np.maximum(0, np.minimum(ends, end) - np.maximum(starts, start))
        differing = (ends - starts) + (end - start) - 2 * shared
        return np.asarray(self.error_rate + (1 - 2 * self.error_rate) * differing / self.points)

    def training_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        seen = random.multinomial(size, self._label_chances.ravel(), samples)
        negatives, positives = seen[:, : self.points], seen[:, self.points :]
        # Calling a point positive adds its negatives to the errors, and takes its positives off.
        cost = np.pad((negatives - positives).cumsum(axis=1), ((0, 0), (1, 0)))
        starts, ends = self._truth_first
        return np.asarray(positives.sum(axis=1, keepdims=True) + cost[:, ends] - cost[:, starts])

    def test_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        return self.training_errors(random, size, samples)

    def _describe(self, shape: str) -> str:
        noise = f"{100 * self.error_rate:.4g}% of the labels are switched"
        return f"the classifiers are the {shape} on {self.points:,} equally likely points of a line, and {noise}"


class ThresholdWorld(_CutWorld):
    name = "threshold"

    @property
    def description(self) -> str:
        return self._describe("thresholds")

    @property
    def capacity(self) -> tuple[int, None]:
        return 1, None

    @property
    def _truth(self) -> tuple[int, int]:
        return self.points // 2, self.points

    def _spans(self) -> tuple[Ints, Ints]:
        return np.arange(self.points + 1), np.full(self.points + 1, self.points)


class IntervalWorld(_CutWorld):
    name = "interval"

    @property
    def description(self) -> str:
        return self._describe("intervals")

    @property
    def capacity(self) -> tuple[int, None]:
        return 2, None

    @property
    def _truth(self) -> tuple[int, int]:
        return self.points // 4, self.points - self.points // 4

    def _spans(self) -> tuple[Ints, Ints]:
        starts, ends = np.triu_indices(self.points + 1, k=1)
        return np.append(starts, 0), np.append(ends, 0)
