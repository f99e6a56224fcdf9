"""A fitted model as its user needs it: ready for rows as their file or data frame has them."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.pickling import in_saved_models
from vcexplore.base.types import Floats
from vcexplore.core.data.cells import class_name
from vcexplore.core.data.dataset import Dataset, Feature, Layout
from vcexplore.learning.certifying.leaks import is_fitted
from vcexplore.learning.estimators.new_rows import frame_of
from vcexplore.learning.estimators.preparation import Preparer


class _AsTrained(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A first step that learns nothing, and gives the model its rows in the form that it was trained on."""

    def fit(self, rows: Any, labels: Any = None) -> Self:
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """Ignore the request, since the model takes only the form that it was trained on."""
        return self


@in_saved_models
class Columns(_AsTrained):
    """Takes the named columns of a data frame, in that order, and leaves their values alone."""

    def __init__(self, names: Sequence[Any], as_series: bool = False) -> None:
        self.names = names
        self.as_series = as_series

    def transform(self, rows: Any) -> Any:
        import pandas as pd

        if not isinstance(rows, pd.DataFrame):
            return rows if self.as_series else pd.DataFrame(rows, columns=list(self.names))
        if absent := [name for name in self.names if name not in rows.columns]:
            raise InputError(f"the rows lack the column {quoted(absent[0])}, which the model was trained on")
        return rows[self.names[0] if self.as_series else list(self.names)]


@in_saved_models
class Reader(_AsTrained):
    """Picks the columns that were used, and reads their cells as those of the training rows were read."""

    def __init__(self, columns: Sequence[Feature], layout: Layout, as_series: bool = False) -> None:
        self.columns = columns
        self.layout = layout
        self.as_series = as_series

    def __sklearn_clone__(self) -> Self:
        # scikit-learn would rebuild each named tuple as if it were a plain one.
        return type(self)(self.columns, self.layout, self.as_series)

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"Reader({len(self.columns)} columns)"

    def transform(self, rows: Any) -> Any:
        frame = frame_of(rows, self.columns, self.layout)
        return frame.iloc[:, 0] if self.as_series else frame


@in_saved_models
class FractionalClasses(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Wraps a classifier for labels such as 0.5, which scikit-learn would take for a quantity.

    `model` has the labels as text, and this wrapper takes and returns them as numbers.
    """

    def __init__(self, model: Any) -> None:
        self.model = model

    def __sklearn_is_fitted__(self) -> bool:
        return is_fitted(self.model)

    @property
    def classes_(self) -> Floats:
        """The classes as numbers, in the order of the model's scores."""
        return np.asarray(self.model.classes_, dtype=np.float64)

    def fit(self, rows: Any, labels: Any) -> Self:
        self.model.fit(rows, np.array([class_name(label) for label in labels]))
        return self

    @available_if(lambda self: hasattr(self.model, "set_output"))  # type: ignore[untyped-decorator]
    def set_output(self, *, transform: str | None = None) -> Self:
        self.model.set_output(transform=transform)
        return self

    def predict(self, rows: Any) -> Floats:
        return np.asarray(self.model.predict(rows), dtype=np.float64)

    @available_if(lambda self: hasattr(self.model, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, rows: Any) -> Any:
        return self.model.predict_proba(rows)

    @available_if(lambda self: hasattr(self.model, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, rows: Any) -> Any:
        return self.model.decision_function(rows)


def for_raw_rows(model: Any, dataset: Dataset, inputs: Any) -> Any:
    """Wrap a model that was fitted on `inputs`, so that it takes the user's rows and predicts the user's labels."""
    ready = _prepend_reader(model, dataset, inputs)
    return FractionalClasses(ready) if dataset.targets.dtype.kind == "f" else ready


def _prepend_reader(model: Any, dataset: Dataset, inputs: Any) -> Any:
    """Return the model, behind a step that selects or parses its columns if it needs one."""
    if isinstance(model, Pipeline) and isinstance(model[0], Preparer):
        return model
    has_other_columns = dataset.layout.label_place is not None or bool(dataset.examples.dropped)
    step: Reader | Columns | Preparer | None
    if hasattr(inputs, "iloc") and dataset.frame is None:
        step = Reader(dataset.columns, dataset.layout, as_series=inputs.ndim == 1)
    elif hasattr(inputs, "iloc"):
        is_needed = has_other_columns or inputs.ndim == 1
        step = Columns(list(dataset.frame.columns), as_series=inputs.ndim == 1) if is_needed else None
    elif has_other_columns or dataset.layout.has_header:
        step = Preparer(dataset.columns, dataset.layout, impute=False).fit(dataset.features[:1])
    else:
        step = None
    return model if step is None else Pipeline([("prepare", step), ("model", model)])
