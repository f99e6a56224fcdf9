"""How much tighter one of this project's bounds is than `hti` in its published form."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import product
from statistics import median

import numpy as np

import vcexplore

from .measuring import Row


def margin_ratios(
    bound: str, sizes: Iterable[int], vc_dims: Iterable[int], percents: Iterable[int], *, delta: float, below: float
) -> list[float]:
    """Return a bound's margins over those of `hti` at its best ghost size, where `hti` is under `below`."""
    ratios = []
    for size, vc_dim, percent in product(sizes, vc_dims, percents):
        ask = partial(vcexplore.compare, train_size=size, train_errors=f"{percent}%", vc_dim=vc_dim, delta=delta)
        published = min(
            ask(bounds="hti", growth_bound="exponential", ghost_size=ghost)["hti"].margin or math.inf
            for ghost in np.geomspace(size, 16 * size, 60).round().astype(int)
        )
        if published + percent / 100 < below:
            ratios.append((ask(bounds=bound)[bound].margin or math.inf) / published)
    return ratios


def gain(bound: str, ratios: list[float], goal: float, grid: str = "") -> Row:
    settings = ", ".join(filter(None, (grid, f"{len(ratios)} settings")))
    work = f"margin of `{bound}` over that of `hti` (`exponential`, best of 60 ghost sizes), {settings}"
    found = f"median {median(ratios):.3f}, most {max(ratios):.3f}"
    return work, found, f"≤ {goal:.2f}, < 1", median(ratios) <= goal and max(ratios) < 1
