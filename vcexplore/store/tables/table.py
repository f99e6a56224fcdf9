"""Read a table file. A cell is read only when the question is exactly its own; nothing is interpolated."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import h5py
import numpy as np

from vcexplore.base.errors import TableError
from vcexplore.base.types import Bools, Ints, Side
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.epsilon import Quantile, count_at_least, nearest_count
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.params.exact import Exact
from vcexplore.store.tables.grid import Axes, parse_grid, split_sizes
from vcexplore.store.tables.layout import FORMAT_NAME, FORMAT_VERSION, VARIABLES, layout_of, stored_axes

if TYPE_CHECKING:
    from vcexplore.core.bounds import Setting

REBUILD = "build a new one with: vcexplore tables build --out FILE"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"

_Identity = tuple[int, int, int, int]


def open_table(path: Path) -> "TableFile":
    """Return the table at a path. It is cached, and parsed again whenever the file has changed."""
    try:
        return _open_table(path, _file_version(path.stat()))
    except OSError as error:
        raise _unreadable_error(path, error) from None


@lru_cache(maxsize=4)
def _open_table(path: Path, identity: _Identity) -> "TableFile":
    return TableFile(path)


def _file_version(status: os.stat_result) -> _Identity:
    """Return what tells one version of a file from another: its inode, size and times."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _unreadable_error(path: Path, error: OSError) -> TableError:
    return TableError(f"cannot read the table {path}: {error.strerror}; check the path, or {REBUILD}")


class TableFile:
    """A table's grid and axes, and access to its cells. The file is open only during a read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Taken from the open file, since on Windows its path can give other times.
        self._identity: _Identity | None = None
        self._slab = lru_cache(maxsize=32)(self._read_slab)
        self._splits = lru_cache(maxsize=32)(self._index_splits)
        self._errors = lru_cache(maxsize=128)(self._index_errors)
        with self._open_file() as file:
            if "format" not in file.attrs or _decode_attribute(file.attrs["format"]) != FORMAT_NAME:
                raise TableError(f"{path} is an HDF5 file but not a vcexplore table; {REBUILD}")
            self.format_version = int(file.attrs["format_version"])
            if self.format_version > FORMAT_VERSION:
                raise TableError(
                    f"{path} has table format {self.format_version}, newer than this vcexplore's "
                    f"{FORMAT_VERSION}; upgrade vcexplore, or {REBUILD}"
                )
            self.grid = parse_grid(_decode_attribute(file.attrs["grid"]), "its grid")
            self.revisions: dict[str, int] = json.loads(_decode_attribute(file.attrs["bound_revisions"]))
            layout = layout_of(self.grid, tuple(self.revisions))
            #: The values of each axis and the axes of each variable, by their names in the file.
            self.axes, self.variables = layout.axes, layout.variables
            self._check_against_grid(file)
        self._indices = {
            (variable, axis): {value: index for index, value in enumerate(values)}
            for variable in ("epsilon", "limit")
            for axis, values in self.axes_of(variable).items()
        }

    def _check_against_grid(self, file: h5py.File) -> None:
        """Raise `ValueError` if the variables or axes differ from the grid, which has no checksum if it is long."""
        if list(self.variables) != [name for name in VARIABLES if name in file]:
            raise ValueError("the variables do not match the grid")
        for name, axes in self.variables.items():
            if file[name].shape != tuple(len(self.axes[axis]) for axis in axes):
                raise ValueError(f"{name} does not match the grid")
        for name, values in stored_axes(self.axes, self.format_version).items():
            if not np.array_equal(file[name][()], values):
                raise ValueError(f"{name} does not match the grid")

    def axes_of(self, variable: str) -> Axes:
        """Return the axes of "epsilon" or of "limit" by their names in the grid; none if the table lacks it."""
        return self.grid.epsilon if variable == "epsilon" else self.grid.surfaces

    def index_of(self, variable: str, axis: str, value: object) -> int | None:
        """Return the index of a value on an axis of "epsilon" or of "limit", or None if it is not there."""
        return self._indices.get((variable, axis), {}).get(value)

    def is_current(self, bound_id: str) -> bool:
        """Return whether the stored limits of a bound come from its current formula."""
        # A lookup of ε never loads the bounds.
        from vcexplore.core.bounds import BOUNDS

        bound = BOUNDS.get(bound_id)
        return bound is not None and bound.is_tabled and self.revisions.get(bound_id) == bound.revision

    def epsilon(self, law: Law, eta: Exact, side: Side) -> Quantile | None:
        """Return the stored ε, or None if the question is not on the grid."""
        size = law.train_size if self.grid.size_axis == "train_size" else law.pool_size
        if (slab := self._splits(size).get((law.pool_size, law.train_size))) is None:
            return None
        mu_index = self._errors(law.pool_size).get(law.pool_errors)
        cell = mu_index, self.index_of("epsilon", "eta", eta), self.index_of("epsilon", "side", side)
        if None in cell:
            return None
        numerators, exact = self._slab(("numerator", "exact"), *slab)
        return Quantile(int(numerators[cell]), bool(exact[cell]))

    def sizes_on_grid(self, pool: Ints, train: Ints) -> set[int]:
        """Return those of the pool sizes, or in a grid by training size of the training sizes, that the grid has."""
        sizes = train if self.grid.size_axis == "train_size" else pool
        return set(sizes.ravel().tolist()) & self._indices.get(("epsilon", self.grid.size_axis), {}).keys()

    def epsilons(
        self, pool: Ints, train: Ints, errors: Ints, levels: Sequence[Exact], level_index: Ints, side: Side
    ) -> tuple[Ints, Bools, Bools]:
        """Look up arrays of one shape. Return the numerators, a mask of the exact ones, and a mask of those found."""
        numerators = np.zeros(pool.shape, dtype=np.int64)
        exact, found = np.ones(pool.shape, dtype=np.bool_), np.zeros(pool.shape, dtype=np.bool_)
        side_index = self.index_of("epsilon", "side", side)
        if side_index is None:
            return numerators, exact, found
        eta_index = np.array([self._indices["epsilon", "eta"].get(each, -1) for each in levels], np.int64)[level_index]
        sizes = train if self.grid.size_axis == "train_size" else pool
        for size in self.sizes_on_grid(pool, train):
            of_size = np.flatnonzero((sizes == size) & (eta_index >= 0))
            pools, trains = pool.flat[of_size], train.flat[of_size]
            for (pool_size, train_size), slab in self._splits(size).items():
                of_split = of_size[(pools == pool_size) & (trains == train_size)]
                if not of_split.size:
                    continue
                counts, mu_indices = np.array(list(self._errors(pool_size).items())).T
                cells = of_split[np.isin(errors.flat[of_split], counts)]
                where = mu_indices[counts.searchsorted(errors.flat[cells])], eta_index.flat[cells], side_index
                stored_numerators, stored_exact = self._slab(("numerator", "exact"), *slab)
                numerators.flat[cells], exact.flat[cells] = stored_numerators[where], stored_exact[where]
                found.flat[cells] = True
        return numerators, exact, found

    def limits(self, setting: "Setting", delta: Exact) -> dict[str, float | None]:
        """Return the stored limits for a setting, by bound; none if the setting is not on the grid.

        A bound is left out if it has been revised since, or if the setting gives it an input of its own.
        """
        from vcexplore.core.bounds import BOUNDS

        capacity, size = setting.capacity, setting.train_size
        plain = replace(capacity, estimated=False) == Capacity(capacity.vc_dim or None)
        size_index, dimension_index = (
            self.index_of("limit", "train_size", size),
            self.index_of("limit", "vc_dim", capacity.vc_dim or 0),
        )
        delta_index = self.index_of("limit", "delta", delta)
        if setting.side != "upper" or "class" not in setting.kinds or setting.not_kept < size:
            return {}
        if not plain or setting.test_size != size or None in (size_index, dimension_index, delta_index):
            return {}
        counts = [count_at_least(rate, size) for rate in self.axes["train_error_rate"]]
        if setting.train_errors not in counts:
            return {}
        (slab,) = self._slab(("limit",), size_index, dimension_index)
        stored = zip(self.axes["bound"], slab[counts.index(setting.train_errors), delta_index].tolist(), strict=True)
        limits = {
            name: None if np.isnan(limit) else limit
            for name, limit in stored
            if self.is_current(name) and not any(given.name in setting.inputs for given in BOUNDS[name].inputs)
        }
        twins = {name: bound.same_as(setting) for name, bound in BOUNDS.items() if bound.same_as}
        return limits | {name: limits[twin] for name, twin in twins.items() if twin in limits}

    def read(self, name: str, where: Any = ()) -> np.ndarray:
        """Return part of a variable or an axis, checked against its checksums."""
        with self._open_file() as file:
            return np.asarray(file[name][where])

    def _read_slab(self, names: tuple[str, ...], first: int, second: int) -> list[np.ndarray]:
        with self._open_file() as file:
            return [file[name][first, second] for name in names]

    def _index_splits(self, size: int) -> dict[tuple[int, int], tuple[int, int]]:
        """Return the first two indices of each (pool size, training size) that the grid has for one of its sizes."""
        size_index = self.index_of("epsilon", self.grid.size_axis, size)
        if size_index is None:
            return {}
        shares = enumerate(self.axes["train_share"])
        return {split_sizes(self.grid.size_axis, size, share): (size_index, index) for index, share in shares}

    def _index_errors(self, pool_size: int) -> dict[int, int]:
        """Return the index on the axis μ of each count of errors that the grid has for a pool."""
        return {nearest_count(rate, pool_size): index for index, rate in enumerate(self.axes["mu"])}

    @contextmanager
    def _open_file(self) -> Iterator[h5py.File]:
        """Open the file for one read. A Python file object takes no HDF5 lock, so nobody is ever blocked."""
        try:
            raw = self.path.open("rb")
        except OSError as error:
            raise _unreadable_error(self.path, error) from None
        with raw:
            identity = _file_version(os.fstat(raw.fileno()))
            self._identity = self._identity or identity
            if identity != self._identity:
                raise TableError(f"{self.path} was replaced while it was being read; ask again")
            if raw.read(len(_HDF5_SIGNATURE)) != _HDF5_SIGNATURE:
                raise TableError(f"{self.path} is not a vcexplore table, or is damaged; {REBUILD}")
            try:
                with h5py.File(raw, "r") as file:
                    yield file
            except TableError:
                raise
            except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError):
                raise TableError(f"the table {self.path} is damaged; {REBUILD}") from None


def _decode_attribute(attribute: object) -> str:
    return attribute.decode(errors="replace") if isinstance(attribute, bytes) else str(attribute)
