"""Labelled examples."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.pickling import in_saved_models
from vcexplore.base.types import Floats, Ints, Missing
from vcexplore.core.data.cells import class_order
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.core.data.slices import Slices
from vcexplore.params.numbers import DecimalMark

#: The most numbers that a data set may hold once it is dense: 2 GB.
MAX_DATA_CELLS = 250_000_000
#: The most categories of one column that get an input each.
MAX_CATEGORIES = 100


@in_saved_models
class Feature(NamedTuple):
    """One column that is used."""

    #: Its own name, or else its number from 1.
    name: str
    #: Its index among all the columns of its source but the labels, from 0.
    place: int
    #: "category" where the source itself declares the categories, and "text" where they are merely words.
    kind: Literal["number", "truth", "text", "category"] = "number"
    #: What the codes in a column of text or categories stand for.
    categories: tuple[str, ...] = ()
    #: How its source wrote numbers, for further rows that come as text.
    decimal_mark: DecimalMark | None = "."
    #: Those of a file's categories that `pandas.read_csv` would take for missing.
    lost: tuple[str, ...] = ()
    #: The one of them that a missing value in further rows must be, since the file had no missing value here.
    gap_means: str | None = None

    @property
    def is_categorical(self) -> bool:
        return self.kind in ("text", "category")


@in_saved_models
class Layout(NamedTuple):
    """How the source was laid out, so that other rows of the same kind can be matched to it."""

    #: The names of all its columns but the labels.
    names: tuple[str, ...]
    has_header: bool
    #: The name and the index of the column of labels, if they came in one.
    label: str | None = None
    label_place: int | None = None
    #: In a LIBSVM file, the index of the first column: 0 or 1.
    first_index: int | None = None


@dataclass(frozen=True, kw_only=True)
class Examples:
    """What was used of a data set."""

    rows: int
    #: The columns that were used, by name, or by number from 1 where they have no names.
    columns: tuple[str, ...]
    dropped: tuple[str, ...]
    classes: tuple[str, ...]
    label: str | None
    categorical: tuple[str, ...]
    #: The columns that have missing values.
    incomplete: tuple[str, ...]
    dropped_rows: int


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Examples as a learner gets them: a matrix of features, their labels, and how they were read."""

    name: str
    #: A row for each example. NaN is a missing value, and a category is its index in its column's `categories`.
    features: Floats
    columns: tuple[Feature, ...]
    #: As text, so that 1, 1.0 and "1" are one class. Empty for unlabelled rows.
    labels: NDArray[np.str_]
    #: The same labels in the type that the user knows them by.
    targets: NDArray[Any]
    layout: Layout
    #: The user's own data frame, cut down to these rows and columns, if they came as one.
    frame: Any = None
    missing: Missing = "impute"
    dropped_rows: int = 0
    #: The name of the column of groups, and each row's group, numbered consecutively from 0.
    group: str | None = None
    groups: Ints | None = None
    #: For a gate: each row's slice; and the name of the baseline's column, with its prediction for each row, as an
    #: index into `classes`, or the index after the last.
    slices: Slices | None = None
    baseline: str | None = None
    baseline_predictions: Ints | None = None
    #: What its columns show against the independence of its rows, and against a guarantee in any other way.
    dependence: tuple[Doubt, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    #: The indices of those `columns` that look like identifiers.
    identifiers: tuple[int, ...] = ()
    #: If rows were left out: the indices of the others in the source, and a phrase for the cases that they stand for.
    source_rows: Ints | None = None
    subset: str | None = None
    #: The file that was read, if any, for a report.
    inputs: tuple[Any, ...] = ()
    notes: tuple[Fact, ...] = ()

    @cached_property
    def classes(self) -> list[str]:
        """Return the distinct labels, sorted: numbers by their value, and then words."""
        return sorted(np.unique(self.labels).tolist(), key=class_order)

    @property
    def comparable(self) -> Floats:
        """Return `features` with each category coded by the rank of its name, which no file format changes."""
        recoded = self.features.copy() if self.categorical else self.features
        for index, column in enumerate(self.columns):
            if column.is_categorical:
                ranks, present = np.argsort(np.argsort(column.categories)), ~np.isnan(recoded[:, index])
                recoded[present, index] = ranks[recoded[present, index].astype(np.intp)]
        return recoded

    @property
    def case_features(self) -> Floats:
        """Return `features` without the identifiers, which would make the copies of a case look different."""
        is_usable = 0 < len(self.identifiers) < len(self.columns)
        return np.delete(self.features, self.identifiers, axis=1) if is_usable else self.features

    @cached_property
    def incomplete(self) -> tuple[Feature, ...]:
        """Return the columns that have missing values."""
        is_incomplete = np.isnan(self.features.min(axis=0))
        return tuple(column for column, has_missing in zip(self.columns, is_incomplete, strict=True) if has_missing)

    @property
    def categorical(self) -> tuple[Feature, ...]:
        return tuple(column for column in self.columns if column.is_categorical)

    @property
    def is_plain(self) -> bool:
        """Return whether `features` can go to any learner as they are."""
        return not self.categorical and not self.incomplete

    @property
    def examples(self) -> Examples:
        """Return a summary of the rows and columns that were used, for a report."""
        used = {column.place for column in self.columns}
        return Examples(
            rows=len(self.features),
            columns=tuple(column.name for column in self.columns),
            dropped=tuple(name for position, name in enumerate(self.layout.names) if position not in used),
            classes=tuple(self.classes),
            label=self.layout.label,
            categorical=tuple(column.name for column in self.categorical),
            incomplete=tuple(column.name for column in self.incomplete),
            dropped_rows=self.dropped_rows,
        )


def take_rows(rows: Any, chosen: Any) -> Any:
    """Return the chosen rows of an array or a data frame, by position."""
    return rows.iloc[chosen] if hasattr(rows, "iloc") else rows[chosen]
