"""Training and cross-validated errors of a learner, on all the rows or on fewer. Each fit prepares its own rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.types import Bools, Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.learning.certifying.classifiers import classifier_of
from vcexplore.learning.certifying.trainer import Trainer
from vcexplore.learning.estimators.preparation import prepare_estimator
from vcexplore.learning.learners.learner import Learner

FOLDS = 5


class Fit(NamedTuple):
    """One training. The seed and these numbers settle its rows, whatever the learner."""

    repeat: int
    fold: int
    #: How many rows to train on. None for all that lie outside the fold.
    size: int | None = None


class FitErrors(NamedTuple):
    """The numbers of errors and of rows in one fit's training part and test fold."""

    fit: Fit
    train_errors: int
    train_size: int
    test_errors: int
    test_size: int


@dataclass(frozen=True)
class Validation:
    """Cross-validates a learner on a data set, keeping all its classes."""

    trainer: Trainer
    #: Each row's group, which no fold divides.
    groups: Ints | None

    @classmethod
    def of(cls, learner: Learner, dataset: Dataset, seed: int, notes: list[str]) -> "Validation":
        """Set up cross-validation. Refuse data with fewer rows or groups than folds."""
        units = len(dataset.features) if dataset.groups is None else int(dataset.groups.max()) + 1
        if units < FOLDS:
            kind = "rows" if dataset.groups is None else "groups"
            raise InputError(f"`data` {dataset.name} has {units} {kind}, and cross-validation needs at least {FOLDS}")
        return cls(build_trainer(learner, dataset, seed, notes), dataset.groups)

    def largest_size(self, repeats: int = 1) -> int:
        """Return the most rows that every fit can train on."""
        fullest = max(np.bincount(self._assign_folds(repeat)[1]).max() for repeat in range(repeats))
        return len(self.trainer.labels) - int(fullest)

    def errors(self, fit: Fit) -> FitErrors:
        """Run one fit, and count its errors on its training rows and its test fold."""
        order, folds = self._assign_folds(fit.repeat)
        training, testing = order[folds[order] != fit.fold][: fit.size], np.flatnonzero(folds == fit.fold)
        wrong = find_errors(self.trainer, training, [training, testing])
        return FitErrors(fit, int(wrong[0].sum()), len(training), int(wrong[1].sum()), len(testing))

    def _assign_folds(self, repeat: int) -> tuple[Ints, Ints]:
        """Return a random order of the rows, and each row's fold.

        A smaller training set is the start of a larger one.
        """
        rng = np.random.default_rng([self.trainer.seed, repeat])
        if self.groups is not None:
            return _assign_folds_by_group(self.groups, rng)
        return _assign_folds_by_class(np.unique(self.trainer.labels, return_inverse=True)[1], rng)


def build_trainer(learner: Learner, dataset: Dataset, seed: int, notes: list[str]) -> Trainer:
    """Return a trainer of the learner on the data set's own classes."""
    # scikit-learn takes labels such as 0.5 for a quantity to regress on.
    labels = dataset.labels if dataset.targets.dtype.kind == "f" else dataset.targets
    estimator, (rows,), remarks = prepare_estimator(classifier_of(learner, np.unique(labels)), dataset)
    notes += [remark for remark in remarks if remark not in notes]
    return Trainer(estimator, rows, labels, seed, learner.name, dataset.groups)


def find_errors(trainer: Trainer, training: Ints, parts: Sequence[Ints]) -> list[Bools]:
    """Train on the rows `training`, and return which rows of each part the classifier gets wrong."""
    labels = trainer.labels
    if len(np.unique(labels[training])) == 1:
        # Many classifiers refuse to be taught one class alone.
        return [labels[rows] != labels[training[0]] for rows in parts]
    with trainer.working(f"on {len(training):,} rows"):
        model = trainer.fit(training)
        return [trainer.wrong(model, rows) for rows in parts]


def list_fits(repeats: int = 1, sizes: Sequence[int | None] = (None,)) -> list[Fit]:
    """Return one `Fit` for each size, repeat and fold."""
    return [Fit(repeat, fold, size) for size in sizes for repeat in range(repeats) for fold in range(FOLDS)]


def error_rates(found: Iterable[FitErrors]) -> tuple[float, float]:
    """Return the training error and the cross-validated error of these fits together."""
    train_errors, train_size, test_errors, test_size = np.sum([each[1:] for each in found], axis=0).tolist()
    return train_errors / train_size, test_errors / test_size


def _assign_folds_by_class(classes: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Return a row order and each row's fold, stratified so that every fold and prefix has the classes' shares."""
    rows, sizes = len(classes), np.bincount(classes)
    rank = np.argsort(np.lexsort((rng.random(rows), classes)))
    within_class = rank - (np.cumsum(sizes) - sizes)[classes]
    return np.argsort((within_class + rng.random(rows)) / sizes[classes]), rank % FOLDS


def _assign_folds_by_group(groups: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Return a row order and each row's fold, both of which keep each group together.

    More rows then means more groups, as it does when more data are gathered.
    """
    sizes = np.bincount(groups)
    rank = rng.permutation(len(sizes))
    # Dealing from the largest down keeps the folds about equal.
    folds = np.argsort(np.lexsort((rank, -sizes))) % FOLDS
    return np.lexsort((rng.random(len(groups)), rng.permutation(len(sizes))[groups])), folds[groups]
