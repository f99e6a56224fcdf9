"""One classifier and one data set: fit it on some rows, and ask it about others."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object

from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.dataset import take_rows
from vcexplore.learning.certifying.batches import answers_each_row_alone
from vcexplore.learning.estimators.blame import blame_learner
from vcexplore.learning.estimators.parts import walk
from vcexplore.learning.estimators.seeding import copy_with_seeds, is_splitter
from vcexplore.learning.estimators.training import SignClassifier, predicted_labels, repeatable


class Trainer:
    """Fits copies of one classifier to chosen rows of one data set, and predicts other rows.

    A fit sees only the rows that it is given, and is a fixed function of them, their order and the seed.
    """

    def __init__(
        self, classifier: Any, inputs: Any, labels: np.ndarray, seed: int, name: str = "", groups: Ints | None = None
    ) -> None:
        self.name = name or type(classifier).__name__
        #: Unfitted, with every scaler, encoder and imputer inside it.
        self.classifier = copy_with_seeds(classifier, seed)
        #: An array or a data frame.
        self.inputs = inputs
        self.labels = labels
        self.classes = np.unique(labels)
        self.seed = seed
        #: Each row's group, if a splitter within the classifier asks for that.
        self._groups = groups if groups is not None and _splits_by_groups(classifier) else None

    @contextmanager
    def working(self, where: str) -> Iterator[None]:
        """Make fits and predictions repeatable, and turn a failure into a `LearnerError` that says `where`.

        Fit and predict only inside this context.
        """
        with blame_learner(self.name, where), repeatable(self.seed):
            yield

    def rows(self, chosen: Ints) -> Any:
        """Return a copy of the chosen rows, since an estimator may be told to work in place."""
        return take_rows(self.inputs, chosen)

    def fit(self, chosen: Ints) -> Any:
        """Return a copy of the classifier, fitted to the chosen rows."""
        # Several times quicker than `clone`, which matters over hundreds of small fits.
        model = deepcopy(self.classifier)
        if self._groups is None:
            model.fit(self.rows(chosen), self.labels[chosen])
        else:
            argument = _groups_argument(model)
            with config_context(enable_metadata_routing=argument is None):
                model.fit(self.rows(chosen), self.labels[chosen], **{argument or "groups": self._groups[chosen]})
        return model

    def answers(self, model: Any, inputs: Any) -> np.ndarray:
        """Return the model's predicted labels, after checking that each is one of the classes."""
        return predicted_labels(model, inputs, self.classes)

    def wrong(self, model: Any, chosen: Ints) -> Bools:
        """Return a mask of the chosen rows that the model misclassifies."""
        return np.asarray(self.answers(model, self.rows(chosen)) != self.labels[chosen])

    def answers_each_row_alone(self, model: Any, chosen: Ints) -> bool:
        """Return whether the model's prediction for a row is the same in other batches."""

        def predict(rows: Ints) -> np.ndarray:
            return self.answers(model, self.rows(rows))

        return answers_each_row_alone(predict, chosen, predict(chosen))


def _splits_by_groups(classifier: Any) -> bool:
    """Return whether the classifier holds a splitter that needs groups, such as GroupKFold."""
    splitters = (found.value for found in walk(classifier) if is_splitter(found.value))
    return any(get_routing_for_object(splitter).consumes("split", ["groups"]) for splitter in splitters)


def _groups_argument(classifier: Any) -> str | None:
    """Return the argument of `fit` that takes the groups to the one search that needs them, if there is just one.

    Anything else needs metadata routing, which some estimators, such as AdaBoost, do not support.
    """
    if isinstance(classifier, Pipeline):
        *steps, (name, last) = classifier.steps
        inner = None if _splits_by_groups(steps) else _groups_argument(last)
        return inner and f"{name}__{inner}"
    if isinstance(classifier, SignClassifier):
        return "groups" if _groups_argument(classifier.regressor) == "groups" else None
    if isinstance(classifier, BaseSearchCV):
        others = [value for name, value in classifier.get_params(deep=False).items() if name != "cv"]
        return None if _splits_by_groups(others) else "groups"
    return None
