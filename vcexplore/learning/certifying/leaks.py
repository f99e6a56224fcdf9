"""Find the ways by which a fresh copy of a model could still know the rows that are to judge it."""

from collections.abc import Iterator
from typing import Any

from sklearn.frozen import FrozenEstimator

from vcexplore.base.errors import InputError
from vcexplore.core.data.doubt import Doubt
from vcexplore.learning.estimators.functions import FunctionClassifier
from vcexplore.learning.estimators.parts import is_estimator, parts_of, walk

#: By these methods PyTorch's and Keras's networks give their weights.
_WEIGHTS = ("state_dict", "get_weights")


def is_fitted(estimator: Any) -> bool:
    """Return whether any part has an attribute that ends in an underscore, as scikit-learn's fitted ones do."""
    return any(_fitted_attributes(part) for part in parts_of(estimator))


def refuse_fitted_parts(copy: Any) -> None:
    """Raise `InputError` if a fresh copy still holds a fitted part: frozen, or referred to by its functions."""
    for part, _, name in walk(copy, through_code=True):
        if isinstance(part, FrozenEstimator) or (is_estimator(part) and _has_been_fitted(part)):
            kind = type(part.estimator if isinstance(part, FrozenEstimator) else part).__name__
            raise InputError(
                f"`model` holds a {kind} that was fitted beforehand{f' (in {name})' if name else ''}, and may have "
                "seen these rows. Give every part unfitted; or fit the whole model yourself, and give it with rows "
                "that no part of it has seen"
            )


def doubts_of_functions(estimator: Any, rows: int) -> Iterator[Doubt]:
    """Yield a doubt if a training function uses a network or data from outside its arguments.

    `rows` is the number of rows in the data.
    """
    functions = [part for part in parts_of(estimator) if isinstance(part, FunctionClassifier)]
    for value, _, name in walk(functions, through_code=True):
        if not isinstance(value, type) and any(hasattr(value, method) for method in _WEIGHTS):
            yield Doubt(
                f"the training function uses the {type(value).__name__} in {name}, which was made outside it and "
                "keeps what it has learnt from any rows",
                "make it inside the function, and load any pretrained weights there",
            )
            return
        if isinstance(shape := getattr(value, "shape", None), tuple) and shape[:1] == (rows,):
            yield Doubt(
                f"the training function reads {name} from outside, which has {rows:,} rows as the data do",
                "let it use only its own arguments; what is not the data, make or load inside it",
            )
            return


def _has_been_fitted(part: Any) -> bool:
    """Return whether a part has fitted attributes that a new instance lacks. Some set a few at once."""
    if not _fitted_attributes(part):
        return False
    try:
        return bool(_fitted_attributes(part) - _fitted_attributes(type(part)(**part.get_params(deep=False))))
    except Exception:
        return True


def _fitted_attributes(part: Any) -> set[str]:
    """Return the names of the public attributes that end in an underscore."""
    return {name for name in getattr(part, "__dict__", ()) if name.endswith("_") and not name.startswith("_")}
