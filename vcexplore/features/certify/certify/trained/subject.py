"""The estimator and the data that `certify` is to train on."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed
from vcexplore.base.types import Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.core.data.repeats import distinct_rows, is_beyond_chance, row_kinds
from vcexplore.core.heldout.shuffle import renumbered_groups, shuffled_rows
from vcexplore.features.certify.certify.trained.doubts import doubts_of_data
from vcexplore.features.certify.certify.trained.question import TrainingQuestion
from vcexplore.learning.certifying.classifiers import classifier_of, describe_estimator
from vcexplore.learning.certifying.finished_model import for_raw_rows
from vcexplore.learning.certifying.leaks import doubts_of_functions, is_fitted
from vcexplore.learning.certifying.proofs import InputKinds, Proof, proof_for
from vcexplore.learning.certifying.trainer import Trainer
from vcexplore.learning.estimators.preparation import prepare_estimator
from vcexplore.learning.learners.built_in import BUILT_IN, learner_of
from vcexplore.shared.inputs.data import load_other_rows, load_training_set

# With fewer distinct rows, many users hold the same data, and a hash of them would give all the same split.
_LEAST_HASHED_ROWS = 32


@dataclass(frozen=True)
class Subject:
    #: Any groups are numbered at random.
    dataset: Dataset
    #: The rows in a random order, with the groups, if there are any, whole and by their numbers.
    order: Ints
    #: As the user gave it, without the encoder and the imputer that `trainer` may have put before it.
    classifier: Any
    trainer: Trainer
    #: Rows that the trainer's models take, or None.
    unlabelled: Any
    cases: InputKinds
    #: For each row, the place of the first with the same inputs.
    kinds: Ints
    has_fresh_seed: bool
    doubts: tuple[Doubt, ...]
    notes: tuple[Fact, ...]

    @classmethod
    def of(cls, question: TrainingQuestion, is_split: bool) -> "Subject":
        """Read the question's learner and data, and return them ready for training.

        `is_split` tells whether a method that is asked for depends on the order of the rows.
        """
        model, data, unlabelled = question.model, question.data, question.unlabelled
        learner, reading = learner_of(model, question.param), question.reading
        if data is None:
            raise InputError("`data` is needed: the labelled rows to train and certify `model` on")
        given = getattr(learner, "estimator", None)
        dataset = load_training_set(data, reading, given)
        kinds = row_kinds(dataset.case_features)
        is_fresh = question.seed is None and is_split and _has_few_distinct_rows(dataset, kinds)
        seed = secrets.randbelow(2**32) if is_fresh else question.seed or 0
        dataset, order = _shuffle_rows(dataset, seed)
        only = BUILT_IN[model].inputs if isinstance(model, str) and model in BUILT_IN else None
        if only is not None and (len(dataset.columns) != only or dataset.categorical):
            raise InputError(f"`data` must have {only} input, a number, for {model}; stump takes any inputs")
        others = []
        if unlabelled is not None:
            others.append(load_other_rows("unlabelled", unlabelled, dataset, labelled=False, encoding=reading.encoding))
        # scikit-learn takes labels such as 0.5 for a quantity to regress on.
        labels = dataset.labels if dataset.targets.dtype.kind == "f" else dataset.targets
        classifier = classifier_of(learner, np.unique(labels))
        estimator, (rows, *unlabelled_rows), notes = prepare_estimator(classifier, dataset, *others)
        if is_fitted(model):
            notes.append(
                Fact(
                    "A part of the model was already fitted. A copy with its settings was trained afresh, and is "
                    "what is certified."
                )
            )
        if is_fresh:
            notes.append(
                Fact(f"With under {_LEAST_HASHED_ROWS} distinct rows, the seed was drawn afresh: --seed {seed}.")
            )
        gaps = any(not column.is_categorical for each in (dataset, *others) for column in each.incomplete)
        categories = len(dataset.categorical)
        name = learner.name if isinstance(model, str) or given is None else describe_estimator(given)
        doubts = [*doubts_of_data(dataset, kinds, question), *doubts_of_functions(classifier, len(order))]
        doubts += [doubt for cases in others if (doubt := _doubt_repeated_cases(dataset, cases, notes))]
        return cls(
            dataset=dataset,
            order=order,
            classifier=classifier,
            trainer=Trainer(estimator, rows, labels, seed, name, dataset.groups),
            unlabelled=next(iter(unlabelled_rows), None),
            cases=InputKinds(len(dataset.columns) - categories, categories, gaps, len(dataset.classes)),
            kinds=kinds,
            has_fresh_seed=is_fresh,
            doubts=tuple(doubts),
            notes=(
                *dataset.notes,
                *(note for each in others for note in each.notes),
                *notes,
                *_note_lost_categories(dataset),
            ),
        )

    def class_indices(self, answers: np.ndarray) -> Ints:
        """Return the index among the data's classes of each label, as the model spells it."""
        targets, first = np.unique(self.trainer.labels, return_index=True)
        names = dict(zip(targets.tolist(), self.dataset.labels[first].tolist(), strict=True))
        indices = {name: index for index, name in enumerate(self.dataset.classes)}
        return np.array([indices[names[answer]] for answer in answers.tolist()])

    def proof(self) -> Proof:
        return proof_for(self.classifier, self.cases)

    def handed_over(self, model: Any) -> Any:
        return for_raw_rows(model, self.dataset, self.trainer.inputs)


def _has_few_distinct_rows(dataset: Dataset, kinds: Ints) -> bool:
    if len(distinct_rows(kinds)) >= _LEAST_HASHED_ROWS:
        return False
    return len(set(zip(kinds.tolist(), dataset.labels.tolist(), strict=True))) < _LEAST_HASHED_ROWS


def _shuffle_rows(dataset: Dataset, seed: int) -> tuple[Dataset, Ints]:
    """Return the data set with any groups renumbered at random, and a random order of its rows.

    It is not stratified, and the order in which the rows came has no part in it.
    """
    values = (dataset.comparable, dataset.labels)
    if dataset.groups is None:
        return dataset, shuffled_rows(*values, seed=seed)
    groups = renumbered_groups(dataset.groups, *values, seed=seed)
    order = shuffled_rows(*values, groups, seed=seed)
    return replace(dataset, groups=groups), order[np.argsort(groups[order], kind="stable")]


def _note_lost_categories(dataset: Dataset) -> list[Fact]:
    """Return a note for each column with categories that pandas would read as missing values."""
    return [
        Fact(
            f"{dataset.name}: pandas takes {listed(column.lost)} in {column.name} for missing, and the model "
            "does not. Read the rows that you give it with keep_default_na=False."
        )
        for column in dataset.columns
        if column.lost and column.gap_means is None
    ]


def _doubt_repeated_cases(dataset: Dataset, cases: Dataset, notes: list[Fact]) -> Doubt | None:
    """Return a doubt if unlabelled cases repeat labelled rows: the refitted model's limit holds only for new ones."""
    both, labelled = np.concatenate([dataset.features, cases.features]), len(dataset.features)
    kinds = row_kinds(both)
    own = kinds[labelled:]
    known = own[own < labelled]
    shows = f"in {len(known):,} of the {len(own):,} unlabelled cases, the inputs are those of a labelled row"
    is_same = np.array_equal(np.sort(own), np.sort(kinds[:labelled]))
    if is_same or is_beyond_chance(len(np.unique(known)), len(np.unique(own)), labelled * len(own), both, kinds):
        return Doubt(shows, "leave those cases out of --unlabelled; without that flag, the other limits stand")
    if len(known) > len(own) / 2:
        notes.append(Fact(f"As chance explains, {shows}."))
    return None
