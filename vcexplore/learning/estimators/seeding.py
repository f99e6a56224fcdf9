"""Give each random part of an estimator a seed of its own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from vcexplore.learning.estimators.parts import is_estimator, walk


def copy_with_seeds(estimator: Any, seed: int) -> Any:
    """Return an unfitted copy in which every `random_state` that was left unset is set. Those that were set stay.

    Parts that shared a seed would draw alike: four random projections would be one. The first part takes `seed`
    itself, and the others take seeds drawn from it.
    """
    copy = clone(estimator)
    for number, (part, name) in enumerate(list(unset_seeds(copy))):
        own = seed if number == 0 else int(np.random.default_rng([seed, number]).integers(2**31))
        if hasattr(part, "set_params"):
            part.set_params(**{name: own})
        else:
            setattr(part, name, own)
    return copy


def unset_seeds(part: Any) -> Iterator[tuple[Any, str]]:
    """Yield each unset seed's owner and name, however deep: in steps, in grids, and in splitters such as KFold."""
    for value, owner, name in walk(part, closed=(FrozenEstimator,)):
        if value is None and owner is not None and name.endswith("random_state"):
            yield owner, name
        elif is_splitter(value) and getattr(value, "random_state", 0) is None and getattr(value, "shuffle", True):
            yield value, "random_state"


def is_splitter(value: Any) -> bool:
    """Return whether a value is a cross-validation splitter, such as KFold."""
    return hasattr(value, "split") and not (isinstance(value, type) or is_estimator(value))
