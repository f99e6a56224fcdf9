"""A column for each class, with its probability or its score. The prediction is the class that has the highest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.readers.heldout.categories import require_present
from vcexplore.intake.table.classes import Classes
from vcexplore.intake.table.table import Table

_LEAST_ONE_HOT_ROWS = 10
# Probabilities are often saved with two decimals.
_ROUNDING = 0.05
_UNNAMED = "probabilities"


class ClassScores(NamedTuple):
    """The columns in which one model gives each class a probability or a score."""

    name: str
    #: One for each class, in the order of the classes.
    columns: list[int]
    #: Columns that are named alike, and so may be for classes that no case has.
    further: list[int]
    #: The columns are only numbered, and their order is taken to be that of the sorted classes.
    by_order: bool


def class_scores_in(start: Table, names: Mapping[int, str], classes: Sequence[str]) -> list[ClassScores]:
    """Return the sets with a column for each class, such as p_cat and p_dog. `start` has the first rows."""
    names = {index: name for index, name in names.items() if start.column(index).words is None}
    found: list[ClassScores] = []
    numberings = [[str(position + first) for position in range(len(classes))] for first in (0, 1)]
    fractional = {index for index in names if _has_fractions(start, [index])}
    for tokens in (classes, *numberings) if len(names) > 1 else ():
        for name, columns, further in _find_column_sets(names, tokens, fractional):
            further = [index for index in further if index in names]
            by_order = tokens is not classes
            if names.keys() >= set(columns) and not (by_order and further) and _are_scores(start, columns, further):
                found.append(ClassScores(name or _UNNAMED, columns, further, by_order))
                names = {index: name for index, name in names.items() if index not in {*columns, *further}}
    return found


def _find_column_sets(
    names: Mapping[int, str], tokens: Sequence[str], fractional: set[int]
) -> Iterator[tuple[str, list[int], list[int]]]:
    """Yield each set named prefix + token + suffix: its name, its columns, and `fractional` ones named alike."""
    # R writes a dot for whatever is no letter or digit.
    loose = len(set(map(_normalise_name, tokens))) == len(tokens)
    key = _normalise_name if loose else str
    columns, tokens = {key(name): index for index, name in names.items()}, list(map(key, tokens))
    others = {name: index for name, index in columns.items() if index in fractional}
    anchor = max(tokens, key=len)
    ends = {
        (name[:start], name[start + len(anchor) :]): names[index][:start] + names[index][start + len(anchor) :]
        for name, index in columns.items()
        if (start := name.rfind(anchor)) >= 0
    }
    for (before, after), name in sorted(ends.items(), key=lambda item: len(item[1])):
        if all(before + token + after in columns for token in tokens):
            own = [columns[before + token + after] for token in tokens]
            alike = {index for name, index in others.items() if name.startswith(before) and name.endswith(after)}
            yield name.strip(" ._-:()[]"), own, sorted(alike.difference(own))


def _normalise_name(name: str) -> str:
    return re.sub(r"\W", "_", name.lower())


def _are_scores(start: Table, columns: list[int], further: list[int]) -> bool:
    """Return whether columns are one model's class scores, and not the outputs of several models."""
    scores = _stack_columns(start, [*columns, *further])
    scores = scores[~np.isnan(scores).any(axis=1)]
    if scores.shape[1] < 2 or not len(scores):
        return False
    if not _has_fractions(start, [*columns, *further]):
        return len(scores) >= _LEAST_ONE_HOT_ROWS and _sum_to_one(scores)
    return scores.shape[1] > 2 or _sum_to_one(scores) or not _are_shares(scores)


def predict_likeliest(table: Table, scores: ClassScores, labels: Classes) -> Ints:
    """Return the index of each row's highest-scoring class, or the number of classes if no label has it."""
    columns, classes = scores.columns, labels.names
    for index in (*columns, *scores.further):
        if table.column(index).words is not None:
            raise table.error(
                row := table.first_word(index), index, f"{quoted(table.cell(row, index))} is not a number"
            )
    for index in columns:
        require_present(table, index, table.column(index).missing, "the probability is missing", "fill it in")
    shown = listed([table.names[index] for index in columns])
    values = _stack_columns(table, columns)
    # Where no other class could have the most of what is left, the further columns do not matter.
    if scores.further and not _sum_to_one(values):
        columns = [*columns, *scores.further]
        values = np.nan_to_num(_stack_columns(table, columns), nan=-np.inf)
        if scores.name == _UNNAMED and table.header and not _sum_to_one(values) and not _are_numbered(table, columns):
            raise InputError(
                f"{table.name}: {listed([table.names[index] for index in scores.further])} may be classes that no "
                f"case has, beside {shown}, or something else; leave out with `drop` the columns that are no classes"
            )
    # A tie goes to the first column, as it does in NumPy.
    order = np.argsort(columns)
    predicted: Ints = np.minimum(order[values[:, order].argmax(axis=1)], len(classes))
    remark = (
        f"each prediction is the class with the highest value in {listed([table.names[index] for index in columns])}"
    )
    if scores.by_order:
        _check_order(table, shown, labels, predicted)
        remark += f", taken to be {listed(classes)} in that order"
    if ties := int(np.count_nonzero((values == values.max(axis=1, keepdims=True)).sum(axis=1) > 1)):
        remark += f"; in {ties:,} of {table.rows:,} rows there is a tie, and the first was taken"
    table.notes.append(Fact(f"{table.name}: {remark}."))
    return predicted


def _check_order(table: Table, shown: str, labels: Classes, predicted: Ints) -> None:
    """Refuse numbered columns if another order than the sorted classes, scikit-learn's, fits the labels better."""
    from scipy.optimize import linear_sum_assignment

    count = len(labels.names)
    pairs = np.bincount(labels.codes.astype(np.int64) * count + predicted, minlength=count**2).reshape(count, count)
    if pairs[linear_sum_assignment(pairs, maximize=True)].sum() > pairs.trace():
        raise InputError(
            f"{table.name}: nothing says which class each of the columns {shown} is for, and they do not seem to be "
            f"{listed(labels.names)} in that order; name each column by its class, or give the labels as the "
            "columns' places, counted from 0"
        )


def is_one_hot(start: Table, columns: list[int]) -> bool:
    """Return whether the columns hold shares that add up to 1 in each row, as a one-hot encoding does."""
    is_numeric = all(start.column(index).words is None for index in columns)
    return is_numeric and start.rows >= _LEAST_ONE_HOT_ROWS and _sum_to_one(_stack_columns(start, columns))


def _are_numbered(table: Table, columns: list[int]) -> bool:
    return all(table.names[index].isdecimal() for index in columns)


def _stack_columns(table: Table, columns: list[int]) -> Floats:
    return np.array([table.column(index).values for index in columns], dtype=np.float64).T


def _has_fractions(table: Table, columns: list[int]) -> bool:
    return any((values > np.floor(values)).any() for values in (table.column(index).values for index in columns))


def _are_shares(scores: Floats) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def _sum_to_one(scores: Floats) -> bool:
    """Return whether each row adds up to 1, so nearly that the remainder could not be the highest score."""
    left = 1 - scores.sum(axis=1)
    return _are_shares(scores) and bool(((np.abs(left) <= _ROUNDING) & (left < scores.max(axis=1))).all())
