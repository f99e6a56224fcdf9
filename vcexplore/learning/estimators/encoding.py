"""From features with categories and missing values to plain numbers, by what one training set shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vcexplore.base.errors import InputError
from vcexplore.base.pickling import in_saved_models
from vcexplore.base.types import Floats
from vcexplore.core.data.dataset import MAX_CATEGORIES, MAX_DATA_CELLS, Dataset, Feature
from vcexplore.core.data.doubt import Fact
from vcexplore.machine.memory import spare_bytes

_MISSING_CODE = -1.0


@in_saved_models
@dataclass(frozen=True)
class Encoding:
    """A fitted map from features with categories and missing values to plain numbers.

    A missing number becomes the median. Each category gets an input of 0 or 1, and two share one.
    Among categories, a missing value is one more. One that the training set lacks has 0 in every input.
    """

    #: The indices of the columns of numbers, which come first, and what fills their missing values.
    numeric: list[int]
    fills: Floats
    #: For each other column, the codes that get an input.
    levels: dict[int, Floats]
    #: What is taken off each column of numbers, and what it is then divided by.
    scaling: tuple[Floats, Floats] | None = None

    @classmethod
    def fitted(cls, columns: Sequence[Feature], training: Floats, impute: bool = True) -> Self:
        """Return the encoding with the medians and categories of this training set."""
        numeric = [index for index, column in enumerate(columns) if not column.is_categorical]
        fills = _medians(training[:, numeric]) if impute else np.full(len(numeric), np.nan)
        levels = {
            index: _choose_levels(training[:, index]) for index, column in enumerate(columns) if column.is_categorical
        }
        return cls(numeric, fills, levels)

    def with_scaling(self, training: Floats) -> Self:
        """Return a copy that also scales this training set's numbers to mean 0 and variance 1."""
        numbers = self(training)[:, : len(self.numeric)]
        varying = numbers.max(axis=0) > numbers.min(axis=0)
        # In units of their size, since squares of 1e-200 would vanish.
        sizes = np.where(varying, np.abs(numbers).max(axis=0), 1.0)
        spreads = np.where(varying, sizes * (numbers / sizes).std(axis=0), np.inf)
        return replace(self, scaling=(numbers.mean(axis=0), spreads))

    def names(self, columns: Sequence[Feature]) -> list[str]:
        """Return the names of the encoded inputs. A category's joins its column's and its own, as in ward_north."""
        names = [columns[index].name for index in self.numeric]
        for index, levels in self.levels.items():
            words = dict(enumerate(columns[index].categories))
            names += [f"{columns[index].name}_{words.get(code, 'nan')}" for code in levels.tolist()]
        return names

    def __call__(self, features: Floats) -> Floats:
        if not self.levels and self.scaling is None and not np.isnan(features.min()):
            return features
        numbers = features[:, self.numeric]
        numbers = np.where(np.isnan(numbers), self.fills, numbers)
        parts = [numbers if self.scaling is None else (numbers - self.scaling[0]) / self.scaling[1]]
        parts += [_fill_missing_codes(features[:, index])[:, None] == levels for index, levels in self.levels.items()]
        return np.hstack(parts)


def most_inputs(dataset: Dataset) -> int:
    """Return the number of inputs after encoding, if a training set shows every category."""
    incomplete = set(dataset.incomplete)
    counts = [len(column.categories) + (column in incomplete) for column in dataset.categorical]
    return len(dataset.columns) + sum(min(count, MAX_CATEGORIES) - 1 for count in counts if count > 2)


def stays_within_inputs(dataset: Dataset) -> bool:
    """Return whether all trainings use the same `most_inputs` inputs.

    They do not if a median or a choice of categories is learned from the rows.
    """
    no_medians = all(column.is_categorical for column in dataset.incomplete)
    return no_medians and all(len(column.categories) < MAX_CATEGORIES for column in dataset.categorical)


def check_encoded_size(dataset: Dataset, rows: int) -> None:
    """Raise `InputError` if encoding that many rows at once would take too much memory."""
    inputs = most_inputs(dataset)
    if dataset.categorical and rows * inputs > min(MAX_DATA_CELLS, spare_bytes() / 16):
        raise InputError(
            f"`data` {dataset.name} has categories that make {inputs:,} inputs, too many for the memory with "
            f"{rows:,} rows; name the columns with the most in `drop`"
        )


def preparation_notes(datasets: Sequence[Dataset], impute: bool) -> list[Fact]:
    """Return the notes that tell the user how missing values are treated."""
    incomplete_columns = [column for dataset in datasets for column in dataset.incomplete]
    notes = []
    if not all(column.is_categorical for column in incomplete_columns):
        filled = (
            "Each missing number becomes its column's median over the training rows; --missing drop drops such rows."
        )
        notes.append(Fact(filled if impute else "The model takes missing numbers as they are."))
    if any(column.is_categorical for column in incomplete_columns):
        notes.append(Fact("A missing category counts as one more category."))
    return notes


def _fill_missing_codes(values: Floats) -> Floats:
    """Return category codes with NaN replaced by a code of its own."""
    return np.where(np.isnan(values), _MISSING_CODE, values)


def _choose_levels(values: Floats) -> Floats:
    """Return the category codes that get an input: the commonest, or just the second of two."""
    codes, counts = np.unique(_fill_missing_codes(values), return_counts=True)
    if len(codes) <= 2:
        # One category alone tells nothing, and NaN equals no code.
        return np.append(codes, np.nan)[1:2]
    return np.sort(codes[np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]])


def _medians(numbers: Floats) -> Floats:
    """Return each column's median, ignoring NaN, or 0 for a column with no value at all."""
    ordered, present = np.sort(numbers, axis=0), np.count_nonzero(~np.isnan(numbers), axis=0)
    columns = np.arange(numbers.shape[1])
    middle = (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    return np.where(present > 0, middle, 0.0)
