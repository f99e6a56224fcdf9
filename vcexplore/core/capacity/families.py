"""Families of models whose growth G(x) is known, so that a user need not know h."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from vcexplore.base.types import MAX_VC_DIM
from vcexplore.core.capacity.sauer import MOST_EXACT_DIMENSION, log_sauer, sauer_sum
from vcexplore.core.numerics.search import first_true_near
from vcexplore.core.numerics.stirling import log_choose

_LOG_2 = math.log(2)


@dataclass(frozen=True)
class ModelFamily(ABC):
    """A class of classifiers on d real inputs. Its fields are the arguments that describe it."""

    name: ClassVar[str]
    inputs: int

    @property
    @abstractmethod
    def vc_dim(self) -> int:
        """An upper limit on the VC dimension, for the bounds that are stated in h and not in G."""

    @property
    @abstractmethod
    def description(self) -> str:
        """Describe the family in a plural noun phrase, with the number of classes that the count holds for."""

    @abstractmethod
    def count(self, points: int) -> int | None:
        """G(points) exactly, or None if it is too long to write out."""

    @abstractmethod
    def log_count(self, points: int) -> float:
        """ln G(points)."""

    @property
    def _on_inputs(self) -> str:
        return "on 1 input" if self.inputs == 1 else f"on {self.inputs:,} inputs"


@dataclass(frozen=True)
class Linear(ModelFamily):
    """Hyperplanes with an intercept: G(x) = 2·Σ_{i<h} C(x−1,i) with h = d+1 (Cover 1965).

    >>> Linear(inputs=2).count(4)
    14
    """

    name = "linear"

    @property
    def vc_dim(self) -> int:
        return self.inputs + 1

    @property
    def description(self) -> str:
        return f"linear classifiers of two classes {self._on_inputs}"

    def count(self, points: int) -> int | None:
        if min(points, self.vc_dim) > MOST_EXACT_DIMENSION:
            return None
        return 2 * sauer_sum(points - 1, self.vc_dim - 1)

    def log_count(self, points: int) -> float:
        # Every sample is then shattered, so the sum, which is slow at such sizes, could gain nothing.
        if self.vc_dim > 2 * MAX_VC_DIM:
            return points * _LOG_2
        return _LOG_2 + log_sauer(points - 1, self.vc_dim - 1)


@dataclass(frozen=True)
class Polynomial(Linear):
    """Signs of polynomials of degree at most p: hyperplanes on their h = C(d+p,p) monomials."""

    name = "polynomial"
    degree: int

    @cached_property
    def vc_dim(self) -> int:
        return math.comb(self.inputs + self.degree, self.degree)

    @property
    def description(self) -> str:
        return f"polynomial classifiers of two classes and degree at most {self.degree:,} {self._on_inputs}"


@dataclass(frozen=True)
class Stump(ModelFamily):
    """One cut on one input: G(x) = 2 + Σ_{0<i<x} min(2d, C(x,i)) (Leboeuf, LeBlanc, Marchand 2020).

    >>> Stump(inputs=10).vc_dim
    6
    """

    name = "stump"

    @cached_property
    def vc_dim(self) -> int:
        """Return the most points that stumps can shatter.

        To shatter h points, some cut must single out each half of them, and an input has two such cuts.
        """
        return first_true_near(lambda size: math.comb(size, size // 2) > 2 * self.inputs, 1, MAX_VC_DIM) - 1

    @property
    def description(self) -> str:
        return f"decision stumps of two classes {self._on_inputs}"

    def count(self, points: int) -> int:
        most = 2 * self.inputs
        total = 2 + most * (points - 1)
        # Only the binomials at the two ends can fall short of 2d.
        for size in range(1, points // 2 + 1):
            shortfall = most - math.comb(points, size)
            if shortfall <= 0:
                break
            total -= shortfall if 2 * size == points else 2 * shortfall
        return total

    def log_count(self, points: int) -> float:
        return math.log(self.count(points))


@dataclass(frozen=True)
class Tree(ModelFamily):
    """Binary trees with at most K leaves and Y classes: G(x) = min(Catalan(K−1)·(d·x)^(K−1)·Y^K, Y^x).

    The three factors count the shapes, the cuts at the K−1 inner nodes, and the labels of the leaves. One of each
    input's x cuts sends all points one way, which covers the smaller trees.
    """

    name = "tree"
    leaves: int
    classes: int = 2

    @cached_property
    def vc_dim(self) -> int:
        # The logarithm is concave in x, and is at least x·ln 2 at x = 1, so there is one crossing.
        return most_shattered(self._log_trees)

    @property
    def description(self) -> str:
        leaves = "1 leaf" if self.leaves == 1 else f"at most {self.leaves:,} leaves"
        classes = "two" if self.classes == 2 else f"{self.classes:,}"
        return f"decision trees with {leaves} and {classes} classes {self._on_inputs}"

    def count(self, points: int) -> int | None:
        if self.leaves > MOST_EXACT_DIMENSION:
            return None
        nodes = self.leaves - 1
        shapes = math.comb(2 * nodes, nodes) // self.leaves
        trees: int = shapes * (self.inputs * points) ** nodes * self.classes**self.leaves
        return trees if points >= trees.bit_length() else min(trees, self.classes**points)

    def log_count(self, points: int) -> float:
        return min(self._log_trees(points), points * math.log(self.classes))

    def _log_trees(self, points: int) -> float:
        """Return ln of the number of tree shapes, times the choices of cuts and of the leaves' classes."""
        nodes = self.leaves - 1
        log_shapes = log_choose(2 * nodes, nodes) - math.log(self.leaves)
        return log_shapes + nodes * math.log(self.inputs * points) + self.leaves * math.log(self.classes)


FAMILIES: dict[str, type[ModelFamily]] = {family.name: family for family in (Linear, Polynomial, Stump, Tree)}


def most_shattered(log_count: Callable[[int], float]) -> int:
    """The greatest x with G(x) ≥ 2^x, for a G that crosses 2^x once.

    A tie, which rounding could tip either way, counts as reached.
    """

    def falls_short(points: int) -> bool:
        return log_count(points) < points * _LOG_2 * (1 - 1e-14)

    return first_true_near(falls_short, 1, 10**18) - 1
