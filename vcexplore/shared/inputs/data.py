"""Check the arguments that name a user's examples, and read those."""

from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.dependence import inputs_drift, subject_column
from vcexplore.core.data.doubt import Doubt
from vcexplore.core.data.repeats import distinct_rows, has_copies, row_kinds
from vcexplore.intake.readers.examples.dataset import Reading, read_dataset, read_like
from vcexplore.intake.readers.examples.holders import is_column
from vcexplore.learning.certifying.near_copies import near_copy_share
from vcexplore.learning.experiments.examples import BUNDLED, BUNDLED_PREFIX, load_bundled
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import ENCODING
from vcexplore.shared.parameters.data import DATA, DROP, KEEP, LABEL, MISSING, SHEET
from vcexplore.store.files import user_path


def read_data_options(given: Arguments) -> Reading:
    """Return the options for reading a data set: its label, the columns to drop or keep, and so on."""
    return Reading(
        label=given.read_optional(LABEL),
        drop=given.read_optional(DROP),
        keep=given.read_optional(KEEP),
        missing=given.read_optional(MISSING) or MISSING.default,
        sheet=given.read_optional(SHEET),
        encoding=given.read_optional(ENCODING),
    )


def read_data(given: Arguments, estimator: object = None) -> Dataset:
    """Return the examples that `data` names, and add the reader's notes. `estimator` is what will train on them."""
    dataset = load_training_set(given.read(DATA), read_data_options(given), estimator)
    given.notes += dataset.notes
    return dataset


def refuse_options_without_data(given: Arguments) -> None:
    """Raise an `InputError` if an option for reading `data` was given, though there are no data."""
    for parameter in (LABEL, DROP, KEEP, SHEET, MISSING):
        if given.has(parameter) and not given.has(DATA):
            raise InputError(f"`{parameter.name}` is about the columns of `data`, which is not given")


def find_bundled(data: object) -> str | None:
    """Return the name of the built-in data set that `data` asks for, or None. A file of that name comes first.

    >>> find_bundled("sklearn:iris"), find_bundled("Breast cancer"), find_bundled("digits.csv")
    ('iris', 'breast_cancer', None)
    """
    if not isinstance(data, str):
        return None
    name = data.removeprefix(BUNDLED_PREFIX).strip().lower().replace(" ", "_").replace("-", "_")
    if data.startswith(BUNDLED_PREFIX):
        return name if name in BUNDLED else data.removeprefix(BUNDLED_PREFIX)
    return name if name in BUNDLED and not user_path(data).is_file() else None


def load_training_set(data: Any, reading: Reading, estimator: Any = None) -> Dataset:
    """Return the examples in a path, a built-in data set, a pair (X, y), X with y as the label, or a data frame.

    No column that `estimator` asks for is left out on a guess.
    """
    if estimator is not None:
        from vcexplore.learning.estimators.accepted_inputs import needed_columns, reads_columns, takes_texts

        reading = reading._replace(
            needed=needed_columns(estimator), own_encoding=reads_columns(estimator), texts=takes_texts(estimator)
        )
    source, name = _open_source("data", data)
    dataset = read_dataset(source, reading, name)
    if len(dataset.classes) < 2:
        raise InputError(f"`data`: {dataset.name} has only the class {dataset.classes[0]}; at least two are needed")
    if reading.texts and [column.is_categorical for column in dataset.columns] != [True]:
        raise InputError(
            f"`model` takes one column of texts, but {dataset.name} has {listed(dataset.examples.columns)}; leave "
            "only the texts with `drop`, or pick their column with a ColumnTransformer"
        )
    return dataset


def find_dependent_rows(dataset: Dataset, kinds: Ints) -> list[Doubt]:
    """Return what the data show against the independence of their rows. `kinds` are the rows' `row_kinds`."""
    if dataset.dependence:
        return list(dataset.dependence)
    distinct, labels = distinct_rows(kinds), np.unique(dataset.labels, return_inverse=True)[1]
    remedy = "remove the copies, and do any oversampling inside the model; or mark each case's copies with --group"
    if has_copies(dataset.case_features, kinds, labels, dataset.groups):
        repeated = f"{len(kinds) - len(distinct):,} of the {len(kinds):,} rows repeat an earlier one"
        return [Doubt(f"{repeated}, which is more than chance explains", remedy)]
    if (index := subject_column(dataset.features, labels, dataset.groups)) is not None:
        shows = f"the rows come in small sets that share a value of {quoted(dataset.columns[index].name)} and a label"
        return [Doubt(shows, "if each set is one subject, name the subjects in a column, and give that as --group")]
    measured = [
        not column.is_categorical and index not in dataset.identifiers for index, column in enumerate(dataset.columns)
    ]
    numbers = dataset.features if all(measured) else dataset.features[:, measured]
    if numbers.shape[1] < 2:
        return []
    if inputs_drift(numbers, labels, dataset.groups):
        shows = "the inputs change little from each row to the next, as in a recording"
        return [Doubt(shows, "let each recording, or each long stretch of one, count once with --group")]
    if dataset.categorical:
        distinct = distinct_rows(row_kinds(numbers))
    groups = None if dataset.groups is None else dataset.groups[distinct]
    if share := near_copy_share(numbers[distinct], labels[distinct], groups):
        return [
            Doubt(f"{share:.0%} of a sample of the rows have a near copy, which is more than chance explains", remedy)
        ]
    return []


def load_other_rows(
    argument: str,
    data: Any,
    training: Dataset,
    label: Any = None,
    sheet: Any = None,
    labelled: bool = True,
    encoding: Any = None,
) -> Dataset:
    """Return test or unlabelled rows, with the columns of the training set."""
    source, name = _open_source(argument, data)
    column = label if is_column(label) else None
    return read_like(
        source, training, argument=argument, name=name, label=column, sheet=sheet, encoding=encoding, labelled=labelled
    )


def _open_source(argument: str, data: Any) -> tuple[Any, str]:
    """Return what the readers take for `data`, and what messages call it if it is no file."""
    name = find_bundled(data)
    # Only training data may be named without the prefix: a misspelt test file must not turn into other rows.
    if name is None or (argument != DATA.name and not data.startswith(BUNDLED_PREFIX)):
        return data, argument
    return load_bundled(name), BUNDLED_PREFIX + name
