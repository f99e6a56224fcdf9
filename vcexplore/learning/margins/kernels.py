"""The kernels that `select` chooses among, and whether their matrices fit in memory."""

import math
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Floats
from vcexplore.machine.memory import spare_bytes

_ROWS_PER_STEP = 64


class PolynomialKernel(NamedTuple):
    """The kernel (x·y/d + coef0)^degree."""

    degree: int
    coef0: float

    @property
    def name(self) -> str:
        return str(self.degree)

    @property
    def ignores_origin(self) -> bool:
        """Whether moving all points alike leaves the machine as it is. Centring them then saves digits."""
        return self.degree == 1

    def dimension(self, inputs: int) -> float:
        """Return the feature space's dimension, without the constant feature, which the bias covers."""
        if self.coef0:
            return math.comb(inputs + self.degree, self.degree) - 1
        return math.comb(inputs + self.degree - 1, self.degree)

    def matrix(self, first: Floats, second: Floats) -> Floats:
        """Return the kernel's value for each row of `first` and each row of `second`."""
        kernel: Floats = (first / first.shape[1]) @ second.T
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(kernel), _ROWS_PER_STEP):
                rows = kernel[start : start + _ROWS_PER_STEP]
                rows += self.coef0
                base = rows.copy()
                # Repeated products are many times quicker than NumPy's general power.
                for _ in range(self.degree - 1):
                    rows *= base
                if not np.abs(rows).max() < 1e250:
                    raise InputError(
                        f"`degrees`: degree {self.degree} overflows on these features; scale them to about ±1"
                    )
        return kernel


class RadialKernel(NamedTuple):
    """The kernel exp(−γ·|x − y|²)."""

    gamma: float

    @property
    def name(self) -> str:
        return f"rbf {self.gamma:g}"

    @property
    def ignores_origin(self) -> bool:
        return True

    def dimension(self, inputs: int) -> float:
        return math.inf

    def matrix(self, first: Floats, second: Floats) -> Floats:
        """Return the kernel's value for each row of `first` and each row of `second`."""
        kernel: Floats = (2 * first) @ second.T
        kernel -= (first**2).sum(axis=1)[:, None]
        kernel -= (second**2).sum(axis=1)
        np.minimum(kernel, 0.0, out=kernel)
        kernel *= self.gamma
        np.exp(kernel, out=kernel)
        return kernel


Kernel = PolynomialKernel | RadialKernel


def most_rows() -> int:
    """Return the most rows whose kernel matrix fits in memory. Only one matrix is held at a time."""
    return math.isqrt(int(spare_bytes()) // 8)


def check_memory(rows: int, name: str) -> None:
    """Raise `InputError` if the kernel matrix of that many rows would not fit in memory."""
    if rows > (most := most_rows()):
        raise InputError(
            f"`data` {name} has {rows:,} rows, whose kernel matrix needs {8 * rows**2 / 1e9:,.1f} GB; "
            f"the {8 * most**2 / 1e9:,.1f} GB that can be spared hold at most {most:,} rows"
        )
