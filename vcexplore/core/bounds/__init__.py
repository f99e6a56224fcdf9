"""Every bound, by its id. To add one, declare it in the module of its family."""

from vcexplore.core.bounds import classical, finite, ghost_sample, transductive
from vcexplore.core.bounds.base import TARGETS, Bound, Setting, Target

BOUNDS: dict[str, Bound] = {
    bound.id: bound for module in (transductive, ghost_sample, classical, finite) for bound in module.FAMILY
}

__all__ = ["BOUNDS", "TARGETS", "Bound", "Setting", "Target"]
