"""Check a table: every checksum, and a sample of its cells against the engine."""

import math
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import VcexploreError
from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import BOUNDS
from vcexplore.core.exact.epsilon import quantile
from vcexplore.core.numerics.level import Level
from vcexplore.store.tables.cells import law_of, setting_of, slabs
from vcexplore.store.tables.grid import split_sizes
from vcexplore.store.tables.table import REBUILD, TableFile

# Limits are floats, and maths libraries differ in their last digits.
_LIMIT_TOLERANCE = 1e-10


class WrongTable(VcexploreError):
    """The file reads well, but holds a value that the engine does not give."""


class Verified(NamedTuple):
    cells_read: int
    cells_recomputed: int


def verify_table(table: TableFile, sample: int, seed: int, progress: Progress = no_progress) -> Verified:
    """Read every cell, and recompute at least `sample` of them, spread evenly over the slabs."""
    rng = np.random.default_rng(seed)
    parts = slabs(table.grid)
    per_slab = math.ceil(sample / len(parts))
    read = recomputed = 0
    for done, (section, first, second) in enumerate(parts):
        progress(done, len(parts))
        stored = table.read("numerator" if section == "epsilon" else "limit", (first, second))
        if section == "epsilon":
            _check_ratios(table, first, second, stored)
        for flat in rng.choice(stored.size, min(per_slab, stored.size), replace=False):
            within = tuple(map(int, np.unravel_index(flat, stored.shape)))
            check = _check_numerator if section == "epsilon" else _check_limit
            recomputed += check(table, (first, second, *within), stored[within].item())
        read += stored.size
    return Verified(read, recomputed)


def _check_ratios(table: TableFile, size_index: int, share_index: int, numerators: np.ndarray) -> None:
    """Raise `WrongTable` unless a slab's ε is its numerator divided by l·n."""
    table.read("exact", (size_index, share_index))
    axes, size_axis = table.grid.epsilon, table.grid.size_axis
    pool, train = split_sizes(size_axis, axes[size_axis][size_index], axes["train_share"][share_index])
    if not np.array_equal(table.read("epsilon", (size_index, share_index)), numerators / (train * (pool - train))):
        raise _wrong_table_error(table, f"epsilon is not numerator/(l·n) at m = {pool}, l = {train}")


def _check_numerator(table: TableFile, cell: tuple[int, ...], stored: int) -> bool:
    """Recompute one cell of ε, and raise `WrongTable` if it differs. Return True: the cell was checked."""
    size, share, mu, eta, side = (axis[index] for axis, index in zip(table.grid.epsilon.values(), cell, strict=True))
    law = law_of(table.grid.size_axis, size, share, mu)
    computed = quantile(law, Level.of(eta), side).numerator
    if computed != stored:
        where = f"m = {law.pool_size}, l = {law.train_size}, μ = {mu}, η = {eta}, side {side}"
        raise _wrong_table_error(table, f"at {where} it holds the numerator {stored}, but the engine gives {computed}")
    return True


def _check_limit(table: TableFile, cell: tuple[int, ...], stored: float) -> bool:
    """Recompute one limit, and raise `WrongTable` if it differs. Return False if its bound has since been revised."""
    bound_id = table.axes["bound"][cell[-1]]
    if not table.is_current(bound_id):
        return False
    size, vc_dim, rate, delta = (axis[index] for axis, index in zip(table.grid.surfaces.values(), cell, strict=False))
    computed = BOUNDS[bound_id].limit(setting_of(size, vc_dim, rate, delta))
    if not (math.isnan(stored) if computed is None else math.isclose(stored, computed, rel_tol=_LIMIT_TOLERANCE)):
        where = f"l = {size}, h = {vc_dim}, r = {rate}, δ = {delta}"
        raise _wrong_table_error(table, f"for {bound_id} at {where} it holds {stored}, but the engine gives {computed}")
    return True


def _wrong_table_error(table: TableFile, problem: str) -> WrongTable:
    return WrongTable(f"the table {table.path} is wrong: {problem}; {REBUILD}")
