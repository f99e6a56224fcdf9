"""What an estimator can be given: named columns, text, missing values."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils import get_tags

from vcexplore.core.data.dataset import Dataset
from vcexplore.learning.estimators.parts import parts_of
from vcexplore.learning.estimators.training import repeatable, trained_copy

_COLUMN_READERS = (ColumnTransformer, FunctionTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)
_TRIED_ROWS = 30


def prepares_itself(estimator: Any, dataset: Dataset) -> bool:
    """Return whether an estimator handles this data set's raw columns itself, so that they need no encoding."""
    declared = bool(dataset.categorical) and all(column.kind == "category" for column in dataset.categorical)
    by_type = any(getattr(part, "categorical_features", None) is not None for part in parts_of(estimator))
    return reads_columns(estimator) or (declared and by_type)


def takes_categories(estimator: Any, frame: Any, labels: np.ndarray) -> bool:
    """Return whether an estimator from outside scikit-learn, such as LightGBM's, trains on a frame with categories.

    No tag tells that, so a copy is tried on a few rows.
    """
    while hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        estimator = estimator.estimator
    if not _is_foreign(estimator):
        return False
    codes = np.unique(labels, return_inverse=True)[1]
    rows = np.concatenate([np.flatnonzero(codes == code)[:_TRIED_ROWS] for code in range(codes.max() + 1)])
    try:
        with repeatable(0):
            trained_copy(estimator, frame.iloc[rows], codes[rows], 0).predict(frame.iloc[rows])
    except Exception:
        return False
    return True


def reads_columns(estimator: Any) -> bool:
    """Return whether an estimator takes raw columns of any type, as one with a ColumnTransformer does."""
    parts = list(parts_of(estimator))
    if takes_texts(estimator) or any(
        not isinstance(getattr(part, "categorical_features", None), str | None) for part in parts
    ):
        return True
    is_pipeline = any(isinstance(part, Pipeline) for part in parts)
    return is_pipeline and any(isinstance(part, _COLUMN_READERS) or _is_foreign(part) for part in parts)


def takes_texts(estimator: Any) -> bool:
    """Return whether an estimator begins with a vectoriser, which takes one text for each row and no table."""
    if isinstance(estimator, Pipeline):
        return takes_texts(next((step for _, step in estimator.steps if step not in (None, "passthrough")), None))
    if isinstance(estimator, FeatureUnion):
        return any(takes_texts(part) for _, part in estimator.transformer_list)
    if (inner := getattr(estimator, "estimator", getattr(estimator, "regressor", None))) is not None:
        return takes_texts(inner)
    return isinstance(estimator, CountVectorizer | HashingVectorizer)


def takes_missing_values(estimator: Any) -> bool:
    """Return whether an estimator accepts missing values, at least as far as an imputer of its own."""
    if isinstance(estimator, Pipeline):
        for _, step in estimator.steps:
            if step not in (None, "passthrough") and not takes_missing_values(step):
                return False
            if type(step).__module__.startswith("sklearn.impute."):
                break
        return True
    if isinstance(estimator, FeatureUnion):
        return all(isinstance(part, str) or takes_missing_values(part) for _, part in estimator.transformer_list)
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        return takes_missing_values(estimator.estimator)
    with suppress(AttributeError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return bool(get_tags(estimator).input_tags.allow_nan)
    return False


def indexes_like_arrays(estimator: Any, frame: Any) -> bool:
    """Return whether an estimator begins with a function such as X[:, :2], which fails on a data frame."""
    from pandas.errors import InvalidIndexError

    first = next((part for part in parts_of(estimator) if isinstance(part, _COLUMN_READERS)), None)
    if not isinstance(first, FunctionTransformer):
        return False
    try:
        clone(first).fit_transform(frame.iloc[:2].copy())
    except Exception as error:
        return isinstance(error, InvalidIndexError)
    return False


def needed_columns(estimator: Any) -> set[str] | None:
    """Return the strings in an estimator that may name columns.

    Return None if it picks columns by position, so that none may be left out.
    """
    names: set[str] = set()
    for part in parts_of(estimator):
        if isinstance(part, ColumnTransformer):
            choices = [columns for _, _, columns in part.transformers]
        else:
            choices = [getattr(part, "categorical_features", None)]
        if any(isinstance(item, Integral | np.bool_ | slice) for item in _flatten(choices)):
            return None
        if isinstance(part, FunctionTransformer):
            choices += [getattr(getattr(part.func, "__code__", None), "co_consts", None), part.kw_args]
        elif _is_foreign(part):
            choices.append(part.get_params(deep=False))
        names.update(item for item in _flatten(choices) if isinstance(item, str))
    return names


def _flatten(value: Any) -> Iterator[Any]:
    """Yield the scalars in nested lists, mappings and one-dimensional arrays."""
    if isinstance(value, Mapping):
        value = list(value.values())
    elif getattr(value, "ndim", 0) == 1 and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        for item in value:
            yield from _flatten(item)
    else:
        yield value


def _is_foreign(part: Any) -> bool:
    """Return whether a part's class comes from outside scikit-learn and this package."""
    return type(part).__module__.partition(".")[0] not in ("sklearn", "vcexplore")
