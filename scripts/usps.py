"""The US Postal Service digits (Le Cun et al. 1989; Hull 1994), from an HDF5 file that the user has."""

from pathlib import Path

import h5py
import numpy as np

DEGREES = (1, 2, 3, 4, 5, 6, 7)


def read_usps(path: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the training set and the test set, with the pixels scaled from [0,1] to [−1,1]."""
    with h5py.File(path, "r", locking=False) as file:
        return [(2 * file[part]["data"][:].astype(float) - 1, file[part]["target"][:]) for part in ("train", "test")]
