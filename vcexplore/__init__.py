"""Exact confidence intervals, VC bounds and the effective VC dimension.

Each command of the `vcexplore` program is a function here, with the long flags as its keyword arguments.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vcexplore.errors import Cancelled, InputError, LearnerError, TableError, VcexploreError
from vcexplore.version import __version__

if TYPE_CHECKING:
    from vcexplore.queries.compare import compare
    from vcexplore.queries.epsilon import epsilon
    from vcexplore.queries.fit import fit
    from vcexplore.queries.gap import gap
    from vcexplore.queries.growth import growth
    from vcexplore.queries.interval import interval
    from vcexplore.queries.measure import measure
    from vcexplore.queries.samples import samples
    from vcexplore.queries.select import select
    from vcexplore.queries.surface import surface
    from vcexplore.queries.tables import tables

__all__ = [
    "Cancelled",
    "InputError",
    "LearnerError",
    "TableError",
    "VcexploreError",
    "__version__",
    "compare",
    "epsilon",
    "fit",
    "gap",
    "growth",
    "interval",
    "measure",
    "samples",
    "select",
    "surface",
    "tables",
]


def __getattr__(name: str) -> Any:
    """Load each question on first use, so that a quick one never pays for the others."""
    if name not in __all__:
        raise AttributeError(f"module 'vcexplore' has no attribute {name!r}")
    globals()[name] = question = getattr(import_module(f"vcexplore.queries.{name}"), name)
    return question


def __dir__() -> list[str]:
    return __all__
