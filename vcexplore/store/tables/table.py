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
from vcexplore.store.tables.grid import Axes, parse_grid
from vcexplore.store.tables.layout import FORMAT_NAME, FORMAT_VERSION, VARIABLES, stored_axes

if TYPE_CHECKING:
    from vcexplore.core.bounds import Setting

REBUILD = "build a new one with: vcexplore tables build --out FILE"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"

_Identity = tuple[int, int, int, int]


def open_table(path: Path) -> "TableFile":
    """The table now at that path. It is parsed again whenever the file has changed."""
    try:
        return _open_table(path, _identity(path.stat()))
    except OSError as error:
        raise _unreadable(path, error) from None


@lru_cache(maxsize=4)
def _open_table(path: Path, identity: _Identity) -> "TableFile":
    return TableFile(path)


def _identity(status: os.stat_result) -> _Identity:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _unreadable(path: Path, error: OSError) -> TableError:
    return TableError(f"cannot read the table {path}: {error.strerror}; check the path, or {REBUILD}")


class TableFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Taken from the open file, since on Windows its path can give other times.
        self._identity: _Identity | None = None
        self._slab = lru_cache(maxsize=32)(self._read_slab)
        self._errors_at = lru_cache(maxsize=32)(self._index_errors)
        with self._file() as file:
            if "format" not in file.attrs or _text(file.attrs["format"]) != FORMAT_NAME:
                raise TableError(f"{path} is an HDF5 file but not a vcexplore table; {REBUILD}")
            self.format_version = int(file.attrs["format_version"])
            if self.format_version > FORMAT_VERSION:
                raise TableError(
                    f"{path} has table format {self.format_version}, newer than this vcexplore's "
                    f"{FORMAT_VERSION}; upgrade vcexplore, or {REBUILD}"
                )
            self.grid = parse_grid(_text(file.attrs["grid"]), "its grid")
            self.revisions: dict[str, int] = json.loads(_text(file.attrs["bound_revisions"]))
            bounds = {"bound": tuple(self.revisions)} if self.grid.surfaces else {}
            self.axes: Axes = self.grid.epsilon | self.grid.surfaces | bounds
            self.variables = [name for name, variable in VARIABLES.items() if variable.axes[0] in self.axes]
            self._check_against_grid(file)
        self._positions = {name: {value: at for at, value in enumerate(values)} for name, values in self.axes.items()}

    def _check_against_grid(self, file: h5py.File) -> None:
        """A long grid has no checksum of its own. The axes have one, and repeat each of its values exactly."""
        if self.variables != [name for name in VARIABLES if name in file]:
            raise ValueError("the variables do not match the grid")
        for name in self.variables:
            if file[name].shape != tuple(len(self.axes[axis]) for axis in VARIABLES[name].axes):
                raise ValueError(f"{name} does not match the grid")
        for name, values in stored_axes(self.axes, self.format_version).items():
            if not np.array_equal(file[name][()], values):
                raise ValueError(f"{name} does not match the grid")

    def position(self, axis: str, value: object) -> int | None:
        return self._positions.get(axis, {}).get(value)

    def is_current(self, bound_id: str) -> bool:
        """Whether the stored values of a bound are those of today's formula."""
        # A lookup of ε never loads the bounds.
        from vcexplore.core.bounds import BOUNDS

        bound = BOUNDS.get(bound_id)
        return bound is not None and bound.is_tabled and self.revisions.get(bound_id) == bound.revision

    def epsilon(self, law: Law, eta: Exact, side: Side) -> Quantile | None:
        """None if the question is off the grid."""
        pool_at = self.position("pool_size", law.pool_size)
        if pool_at is None:
            return None
        shares, errors = self._errors_at(law.pool_size)
        share_at = shares.get(law.train_size)
        cell = errors.get(law.pool_errors), self.position("eta", eta), self.position("side", side)
        if share_at is None or None in cell:
            return None
        numerators, exact = self._slab(("numerator", "exact"), pool_at, share_at)
        return Quantile(int(numerators[cell]), bool(exact[cell]))

    def epsilons(
        self, pool: Ints, train: Ints, errors: Ints, levels: Sequence[Exact], level_index: Ints, side: Side
    ) -> tuple[Ints, Bools, Bools]:
        """For arrays of one shape: the numerators, which are exact, and which are on the grid at all."""
        numerators = np.zeros(pool.shape, dtype=np.int64)
        exact, found = np.ones(pool.shape, dtype=np.bool_), np.zeros(pool.shape, dtype=np.bool_)
        side_at = self.position("side", side)
        if side_at is None:
            return numerators, exact, found
        eta_at = np.array([self._positions["eta"].get(level, -1) for level in levels], np.int64)[level_index]
        for pool_size in np.intersect1d(pool, self.axes["pool_size"]).tolist():
            shares, mu_positions = self._errors_at(pool_size)
            counts, mu_at = np.array(list(mu_positions.items())).T
            in_pool = (pool == pool_size) & (eta_at >= 0) & np.isin(errors, counts)
            for train_size in shares.keys() & set(train[in_pool].tolist()):
                cells = in_pool & (train == train_size)
                where = mu_at[counts.searchsorted(errors[cells])], eta_at[cells], side_at
                slab = self._slab(("numerator", "exact"), self.position("pool_size", pool_size), shares[train_size])
                numerators[cells], exact[cells], found[cells] = slab[0][where], slab[1][where], True
        return numerators, exact, found

    def limits(self, setting: "Setting", delta: Exact) -> dict[str, float | None]:
        """The stored limits of the current bounds, bar those given an input of their own; none off the grid."""
        from vcexplore.core.bounds import BOUNDS

        capacity, size = setting.capacity, setting.train_size
        plain = replace(capacity, estimated=False) == Capacity(capacity.vc_dim or None)
        size_at, dimension_at = (
            self.position("train_size", size),
            self.position("vc_dim", capacity.vc_dim or 0),
        )
        delta_at = self.position("delta", delta)
        if setting.side != "upper" or "class" not in setting.kinds or setting.not_kept < size:
            return {}
        if not plain or setting.test_size != size or None in (size_at, dimension_at, delta_at):
            return {}
        counts = [count_at_least(rate, size) for rate in self.axes["train_error_rate"]]
        if setting.train_errors not in counts:
            return {}
        (slab,) = self._slab(("limit",), size_at, dimension_at)
        stored = zip(self.axes["bound"], slab[counts.index(setting.train_errors), delta_at].tolist(), strict=True)
        limits = {
            name: None if np.isnan(limit) else limit
            for name, limit in stored
            if self.is_current(name) and not any(given.name in setting.inputs for given in BOUNDS[name].inputs)
        }
        twins = {name: bound.same_as(setting) for name, bound in BOUNDS.items() if bound.same_as}
        return limits | {name: limits[twin] for name, twin in twins.items() if twin in limits}

    def read(self, name: str, where: Any = ()) -> np.ndarray:
        """Part of a variable or an axis, checked against its checksums."""
        with self._file() as file:
            return np.asarray(file[name][where])

    def _read_slab(self, names: tuple[str, ...], first: int, second: int) -> list[np.ndarray]:
        with self._file() as file:
            return [file[name][first, second] for name in names]

    def _index_errors(self, pool_size: int) -> list[dict[int, int]]:
        """For one pool: the position of each training size, and of each count of errors."""
        return [
            {nearest_count(rate, pool_size): at for at, rate in enumerate(self.axes[axis])}
            for axis in ("train_share", "mu")
        ]

    @contextmanager
    def _file(self) -> Iterator[h5py.File]:
        """Open the file for one read. A Python file object takes no HDF5 lock, so nobody is ever blocked."""
        try:
            raw = self.path.open("rb")
        except OSError as error:
            raise _unreadable(self.path, error) from None
        with raw:
            identity = _identity(os.fstat(raw.fileno()))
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


def _text(attribute: object) -> str:
    return attribute.decode(errors="replace") if isinstance(attribute, bytes) else str(attribute)
