"""Recognise a model that is already fitted, and give it rows as its user has them."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from vcexplore.base.errors import InputError, quoted
from vcexplore.core.data.dataset import Dataset
from vcexplore.learning.estimators.accepted_inputs import takes_texts
from vcexplore.learning.estimators.loading import load_model
from vcexplore.learning.estimators.parts import is_estimator
from vcexplore.learning.estimators.preparation import raw_rows


def find_fitted_model(model: Any) -> Any:
    """Return the fitted model that `model` is or names, or None if it is something to train."""
    if isinstance(model, str):
        model = load_model(model) if "." in model or ":" in model else None
    return model if is_ready_to_predict(model) else None


def is_ready_to_predict(model: Any) -> bool:
    """Return whether a model cannot be trained here, or holds anything that an unfitted copy of it lacks.

    Not every estimator follows scikit-learn's rule that such attributes end in an underscore.
    """
    if isinstance(model, type) or not hasattr(model, "predict"):
        return False
    if isinstance(model, FrozenEstimator) or not (is_estimator(model) and hasattr(model, "fit")):
        return True
    if isinstance(model, Pipeline):
        return is_ready_to_predict(model.steps[-1][1])
    try:
        fresh, settings = vars(clone(model)), model.get_params(deep=False)
    except Exception:
        return any(name.endswith("_") for name in getattr(model, "__dict__", ()))
    state = {name: value for name, value in vars(model).items() if name not in settings}
    return any(name not in fresh or _differs(value, fresh[name]) for name, value in state.items())


def _differs(value: Any, fresh: Any) -> bool:
    """Return whether an attribute's value differs from that in an unfitted copy."""
    if type(value) is not type(fresh):
        return True
    if isinstance(value, list | dict | set):
        return len(value) != len(fresh)
    if isinstance(value, np.ndarray | int | float):
        return not np.array_equal(value, fresh, equal_nan=np.asarray(value).dtype.kind == "f")
    return is_ready_to_predict(value) and not is_ready_to_predict(fresh)


def column_names(model: Any) -> list[str] | None:
    """Return the names of the columns that a model was fitted on, if it knows them."""
    names = getattr(model, "feature_names_in_", None)
    # LightGBM makes up such names for an array.
    return None if names is None or list(names[:1]) == ["Column_0"] else [str(name) for name in names]


def rows_for(model: Any, dataset: Dataset, given: Any) -> Any:
    """Return the rows of `dataset` for a fitted model. `given` is the user's X, if the labels came apart."""
    names = column_names(model)
    if given is not None and not dataset.examples.dropped and (names is None or len(names) == len(dataset.columns)):
        return given if dataset.source_rows is None else select_rows(given, dataset.source_rows)
    if dataset.frame is None and names is None and hasattr(model, "n_features_in_") and not dataset.categorical:
        return dataset.features
    rows = raw_rows(model, dataset)
    if names is None or takes_texts(model) or not dataset.layout.has_header:
        return rows
    own = {str(name).strip(): name for name in rows.columns}
    if absent := [name for name in names if name.strip() not in own]:
        raise InputError(f"`data` must have the column {quoted(absent[0])}, which `model` was fitted on")
    return rows[[own[name.strip()] for name in names]].set_axis(names, axis=1)


def select_rows(rows: Any, chosen: np.ndarray) -> Any:
    """Return a copy of some rows, in the same kind of container."""
    if isinstance(rows, list | tuple):
        return [rows[index] for index in chosen.tolist()]
    if isinstance(rows, dict):
        return {name: select_rows(column, chosen) for name, column in rows.items()}
    if hasattr(rows, "tocsr"):
        return rows.tocsr()[chosen]
    return rows.take(chosen) if hasattr(rows, "iloc") or hasattr(rows, "to_pydict") else rows[chosen]
