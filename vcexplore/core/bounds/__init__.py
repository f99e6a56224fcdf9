"""Every bound, by its id. To add one, declare it in the module of its family."""

from importlib import import_module

from vcexplore.core.bounds.base import OWN, Bound, Description, Outcome
from vcexplore.core.bounds.kinds import KINDS, Kind
from vcexplore.core.bounds.registry import BOUNDS, bound_inputs, built_in_bounds, tabled_bounds
from vcexplore.core.bounds.setting import TARGETS, Approach, LimitSide, Setting, Target

# Loading a module declares its bounds, and this is the order in which they are listed.
for _family in ("transductive", "ghost_sample", "classical", "finite", "compression", "pac_bayes"):
    import_module(f"{__name__}.{_family}")

__all__ = [
    "BOUNDS",
    "KINDS",
    "OWN",
    "TARGETS",
    "Approach",
    "Bound",
    "Description",
    "Kind",
    "LimitSide",
    "Outcome",
    "Setting",
    "Target",
    "bound_inputs",
    "built_in_bounds",
    "tabled_bounds",
]
