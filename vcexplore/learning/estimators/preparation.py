"""An estimator that takes a data set's rows as the user has them, and prepares them inside each training."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline

from vcexplore.base.pickling import in_saved_models
from vcexplore.base.types import Floats
from vcexplore.core.data.dataset import Dataset, Feature, Layout
from vcexplore.core.data.doubt import Fact
from vcexplore.learning.estimators.accepted_inputs import (
    indexes_like_arrays,
    prepares_itself,
    takes_categories,
    takes_missing_values,
    takes_texts,
)
from vcexplore.learning.estimators.encoding import Encoding, check_encoded_size, preparation_notes
from vcexplore.learning.estimators.new_rows import features_of


class Prepared(NamedTuple):
    """An estimator, the rows in the form that it takes, and notes for the user on how they are prepared."""

    #: Unfitted: the user's estimator, after a `Preparer` if it needs one.
    estimator: Any
    #: For each data set, an array or a data frame that `estimator` takes. Pick from it with `take_rows`.
    rows: list[Any]
    notes: list[Fact]


def prepare_estimator(estimator: Any, training: Dataset, *others: Dataset) -> Prepared:
    """Return the estimator, behind a `Preparer` if it needs one, and each data set's rows in the form that it takes.

    `others` are further rows with the same columns, which it will be asked about.
    """
    datasets = [training, *others]
    is_declared = {column.kind for column in training.categorical} == {"category"}
    if prepares_itself(estimator, training) or (
        is_declared and takes_categories(estimator, raw_rows(estimator, training), training.labels)
    ):
        rows = [raw_rows(estimator, dataset) for dataset in datasets]
        if not training.categorical and hasattr(rows[0], "iloc") and indexes_like_arrays(estimator, rows[0]):
            rows = [dataset.features for dataset in datasets]
        return Prepared(estimator, rows, [])
    impute = not takes_missing_values(estimator)
    notes = preparation_notes(datasets, impute)
    needs_imputing = impute and any(dataset.incomplete for dataset in datasets)
    if not (training.categorical or needs_imputing or training.examples.dropped):
        return Prepared(estimator, [dataset.features for dataset in datasets], notes)
    check_encoded_size(training, max(len(dataset.features) for dataset in datasets))
    steps = [("prepare", Preparer(training.columns, training.layout, impute)), ("model", estimator)]
    return Prepared(Pipeline(steps), [_build_frame(dataset) for dataset in datasets], notes)


def raw_rows(estimator: Any, dataset: Dataset) -> Any:
    """Return the rows unencoded: the user's frame, the one that pandas would read, or an array for unnamed numbers.

    An estimator that takes texts gets their series.
    """
    if dataset.frame is None and not (dataset.layout.has_header or dataset.categorical):
        return dataset.features
    frame = _build_frame(dataset) if dataset.frame is None else dataset.frame
    return frame.iloc[:, 0] if takes_texts(estimator) else frame


@in_saved_models
class Preparer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Picks the columns that were used, by name or else by position, and encodes them as `Encoding` does."""

    def __init__(self, columns: Sequence[Feature], layout: Layout, impute: bool) -> None:
        self.columns = columns
        self.layout = layout
        self.impute = impute

    def __sklearn_clone__(self) -> Self:
        # scikit-learn would rebuild each named tuple as if it were a plain one.
        return type(self)(self.columns, self.layout, self.impute)

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"Preparer({len(self.columns)} columns, impute={self.impute})"

    def fit(self, rows: Any, labels: Any = None) -> Self:
        self.encoding_ = Encoding.fitted(self.columns, features_of(rows, self.columns, self.layout), self.impute)
        return self

    def transform(self, rows: Any) -> Floats:
        return self.encoding_(features_of(rows, self.columns, self.layout))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.encoding_.names(self.columns), dtype=object)


def _build_frame(dataset: Dataset) -> Any:
    """Rebuild the data frame that pandas would have read for a data set."""
    import pandas as pd

    series = {}
    for index, (column, values) in enumerate(zip(dataset.columns, dataset.features.T, strict=True)):
        cells: Any = values
        if column.is_categorical:
            cells = pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(np.int64), column.categories)
            cells = cells if column.kind == "category" else np.asarray(cells, dtype=object)
        elif (values == np.round(values)).all() and np.abs(values).max() < 2**53:
            cells = values.astype(np.bool_ if column.kind == "truth" else np.int64)
        series[column.name if dataset.layout.has_header else index] = cells
    return pd.DataFrame(series)
