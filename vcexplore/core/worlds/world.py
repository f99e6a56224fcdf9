"""A world that samples can be drawn from."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vcexplore.base.types import Floats, Ints


@dataclass(frozen=True)
class Samples:
    """Error counts, with a row for each sample and a column for each classifier that is watched."""

    train_errors: Ints
    test_errors: Ints | None

    def __len__(self) -> int:
        return len(self.train_errors)

    def __getitem__(self, rows: slice) -> "Samples":
        return Samples(self.train_errors[rows], None if self.test_errors is None else self.test_errors[rows])


class World(ABC):
    """A class of classifiers and a law of the data, under which every classifier's true risk is known."""

    name: ClassVar[str]

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def capacity(self) -> tuple[int | None, int | None]:
        """What a bound is told: the VC dimension, or else the number of classifiers."""

    @property
    @abstractmethod
    def risks(self) -> Floats:
        """The true risk of each watched classifier. The first of them is fixed before the data."""

    @property
    def log_classifiers(self) -> float:
        """The logarithm of the size of the class, watched or not."""
        return math.log(len(self.risks))

    @property
    def width(self) -> int:
        """About how many numbers it takes to draw one sample."""
        return len(self.risks)

    @property
    def draws_in_order(self) -> bool:
        """Whether a seed gives the same samples however many are drawn at a time."""
        return False

    @abstractmethod
    def training_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints: ...

    @abstractmethod
    def test_errors(self, random: np.random.Generator, size: int, samples: int) -> Ints:
        """Draw the errors of the watched classifiers on fresh points, with a row for each sample."""
