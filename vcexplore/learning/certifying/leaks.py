"""Find the ways by which a fresh copy of a model could still know the rows that are to judge it."""

from collections.abc import Iterator
from typing import Any

from sklearn.frozen import FrozenEstimator

from vcexplore.core.data.doubt import Doubt
from vcexplore.errors import InputError
from vcexplore.learning.estimators.functions import FunctionClassifier
from vcexplore.learning.estimators.parts import is_estimator, parts_of, walk

#: By these methods PyTorch's and Keras's networks give their weights.
_WEIGHTS = ("state_dict", "get_weights")


def is_fitted(estimator: Any) -> bool:
    """By scikit-learn's convention, fitting leaves attributes whose names end in an underscore."""
    return any(_learnt(part) for part in parts_of(estimator))


def refuse_fitted_parts(copy: Any) -> None:
    """What is still fitted in a fresh copy: frozen parts, and those that its functions refer to."""
    for part, _, name in walk(copy, through_code=True):
        if isinstance(part, FrozenEstimator) or (is_estimator(part) and _has_learnt_more_than_new(part)):
            kind = type(part.estimator if isinstance(part, FrozenEstimator) else part).__name__
            raise InputError(
                f"`model` holds a {kind} that was fitted beforehand{f' (in {name})' if name else ''}, and may have "
                "seen these rows. Give every part unfitted; or fit the whole model yourself, and give it with rows "
                "that no part of it has seen"
            )


def doubts_of_functions(estimator: Any, rows: int) -> Iterator[Doubt]:
    """A training function must learn from its arguments alone. `rows` is the number that the data have."""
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


def _has_learnt_more_than_new(part: Any) -> bool:
    """Some estimators set such attributes as soon as they are made."""
    if not _learnt(part):
        return False
    try:
        return bool(_learnt(part) - _learnt(type(part)(**part.get_params(deep=False))))
    except Exception:
        return True


def _learnt(part: Any) -> set[str]:
    return {name for name in getattr(part, "__dict__", ()) if name.endswith("_") and not name.startswith("_")}
