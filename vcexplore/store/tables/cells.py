"""What each cell of a table means. Building and verifying both compute cells through this module."""

from decimal import Decimal

import numpy as np

from vcexplore.base.types import Floats
from vcexplore.core.bounds import Setting, tabled_bounds
from vcexplore.core.capacity.growth import Capacity
from vcexplore.core.exact.epsilon import count_at_least, nearest_count
from vcexplore.core.exact.epsilon_many import quantiles
from vcexplore.core.exact.hypergeometric import Law
from vcexplore.core.numerics.level import Level
from vcexplore.store.tables.grid import Axes, Grid, split_sizes

#: The part of a table that is computed at once: a section's name, and an index on each of its first two axes.
Slab = tuple[str, int, int]


def law_of(size_axis: str, size: int, train_share: Decimal, mu: Decimal) -> Law:
    """Return the pool, its split and its errors at a cell of ε."""
    pool, train = split_sizes(size_axis, size, train_share)
    return Law(pool, train, nearest_count(mu, pool))


def setting_of(train_size: int, vc_dim: int, train_error_rate: Decimal, delta: Decimal) -> Setting:
    """Return a cell's setting: n = l, Sauer's growth bound, default ghost sizes. A dimension of 0 is one classifier."""
    train_errors = count_at_least(train_error_rate, train_size)
    return Setting(train_size, train_size, train_errors, Capacity(vc_dim or None), Level.of(delta))


def slabs(grid: Grid) -> list[Slab]:
    """Return all the slabs of a grid, in the order in which they are written."""
    return [
        (section, first, second)
        for section, axes in (("epsilon", grid.epsilon), ("surfaces", grid.surfaces))
        if axes
        for first, second in np.ndindex(*[len(values) for values in axes.values()][:2])
    ]


def compute_slab(grid: Grid, slab: Slab) -> tuple[Slab, dict[str, np.ndarray]]:
    """Compute a slab, and return it with its part of each variable."""
    section, first, second = slab
    if section == "epsilon":
        return slab, _epsilon_slab(grid, first, second)
    return slab, {"limit": _limit_slab(grid.surfaces, first, second)}


def _epsilon_slab(grid: Grid, size_index: int, share_index: int) -> dict[str, np.ndarray]:
    axes = grid.epsilon
    size, share = axes[grid.size_axis][size_index], axes["train_share"][share_index]
    laws = np.array([law_of(grid.size_axis, size, share, mu) for mu in axes["mu"]])
    levels = [Level.of(eta) for eta in axes["eta"]]
    pool, train, errors = laws.T[:, :, None]
    sides = [quantiles(pool, train, errors, levels, np.arange(len(levels)), side) for side in axes["side"]]
    numerator, exact = (np.stack(parts, axis=-1) for parts in zip(*sides, strict=True))
    return {"epsilon": numerator / (train * (pool - train))[0], "numerator": numerator, "exact": exact}


def _limit_slab(axes: Axes, size_index: int, dimension_index: int) -> Floats:
    train_size, vc_dim = axes["train_size"][size_index], axes["vc_dim"][dimension_index]
    settings = [
        [setting_of(train_size, vc_dim, rate, delta) for delta in axes["delta"]] for rate in axes["train_error_rate"]
    ]
    limits = [[[bound.limit(setting) for bound in tabled_bounds().values()] for setting in row] for row in settings]
    return np.array(limits, dtype=np.float64)
