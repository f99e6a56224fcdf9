"""The sources of each bound and method."""

from collections.abc import Sequence

from vcexplore.base.version import __version__
from vcexplore.core.bibliography import METHODS, Source
from vcexplore.core.bounds import BOUNDS, built_in_bounds
from vcexplore.core.heldout.losses import LOSS_BOUNDS

#: The sources of all that `cite` knows besides the bounds of `compare`.
CITED_METHODS = METHODS | {bound.id: bound.sources for bound in LOSS_BOUNDS if bound.id not in built_in_bounds()}

#: What to cite for a result that has been published nowhere else.
THIS_PACKAGE = Source(key="vcexplore", authors=(), title="vcexplore", kind="misc", venue=f"Version {__version__}")


def sources_of(name: str) -> Sequence[Source]:
    """Return the sources of a bound or a method. A user's bound that is no longer loaded has none."""
    if (bound := BOUNDS.get(name)) is None:
        return CITED_METHODS.get(name, ())
    return (THIS_PACKAGE, *bound.sources) if bound.built_in and not bound.reviewed else bound.sources
