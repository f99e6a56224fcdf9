"""Labelled examples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vcexplore.core.types import Floats

#: The most numbers that a data set may hold once it is dense: 2 GB.
MAX_DATA_CELLS = 250_000_000


@dataclass(frozen=True)
class Dataset:
    name: str
    features: Floats
    #: As text, so that 1, 1.0 and "1" are one class.
    labels: NDArray[np.str_]
    #: None if the columns have no names.
    feature_names: tuple[str, ...] | None = None
    #: Whether columns beyond the last are zeros left unwritten, as in LIBSVM files.
    sparse: bool = False
    #: The index of the first column in such a file: 0 or 1.
    first_index: int = 1
    notes: tuple[str, ...] = ()

    @cached_property
    def classes(self) -> list[str]:
        """In order, with numbers by length first so that 2 comes before 10."""
        return sorted(np.unique(self.labels).tolist(), key=lambda label: (len(label) * label.isdigit(), label))
