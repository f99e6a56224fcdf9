"""A column for each class, with its probability or its score. The prediction is the class that has the highest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.errors import InputError, listed, quoted
from vcexplore.intake.readers.heldout.cases import require_present
from vcexplore.intake.table.classes import Classes
from vcexplore.intake.table.table import Table
from vcexplore.types import Floats, Ints

_LEAST_ONE_HOT_ROWS = 10
# Probabilities are often saved with two decimals.
_ROUNDING = 0.05
_UNNAMED = "probabilities"


class ClassScores(NamedTuple):
    """One model's columns."""

    name: str
    #: One for each class, in the order of the classes.
    columns: list[int]
    #: Columns that are named alike, and so may be for classes that no case has.
    further: list[int]
    #: The columns are only numbered, and their order is taken to be that of the sorted classes.
    by_order: bool


def class_scores_in(start: Table, names: Mapping[int, str], classes: Sequence[str]) -> list[ClassScores]:
    """The sets among these named columns, such as p_cat and p_dog, or 0, 1 and 2. `start` has the first rows."""
    names = {at: name for at, name in names.items() if start.column(at).words is None}
    found: list[ClassScores] = []
    numberings = [[str(place + first) for place in range(len(classes))] for first in (0, 1)]
    fractional = {at for at in names if _has_fractions(start, [at])}
    for tokens in (classes, *numberings) if len(names) > 1 else ():
        for name, columns, further in _sets(names, tokens, fractional):
            further = [at for at in further if at in names]
            by_order = tokens is not classes
            if names.keys() >= set(columns) and not (by_order and further) and _are_scores(start, columns, further):
                found.append(ClassScores(name or _UNNAMED, columns, further, by_order))
                names = {at: name for at, name in names.items() if at not in {*columns, *further}}
    return found


def _sets(
    names: Mapping[int, str], tokens: Sequence[str], fractional: set[int]
) -> Iterator[tuple[str, list[int], list[int]]]:
    """Yield the columns whose names are the tokens between the same two ends, and the `fractional` with those ends."""
    # R writes a dot for whatever is no letter or digit.
    loose = len(set(map(_loosely, tokens))) == len(tokens)
    key = _loosely if loose else str
    columns, tokens = {key(name): at for at, name in names.items()}, list(map(key, tokens))
    others = {name: at for name, at in columns.items() if at in fractional}
    anchor = max(tokens, key=len)
    ends = {
        (name[:start], name[start + len(anchor) :]): names[at][:start] + names[at][start + len(anchor) :]
        for name, at in columns.items()
        if (start := name.rfind(anchor)) >= 0
    }
    for (before, after), name in sorted(ends.items(), key=lambda item: len(item[1])):
        if all(before + token + after in columns for token in tokens):
            own = [columns[before + token + after] for token in tokens]
            alike = {at for name, at in others.items() if name.startswith(before) and name.endswith(after)}
            yield name.strip(" ._-:()[]"), own, sorted(alike.difference(own))


def _loosely(name: str) -> str:
    return re.sub(r"\W", "_", name.lower())


def _are_scores(start: Table, columns: list[int], further: list[int]) -> bool:
    """And not the classes that model_0 and model_1 predict, or the probabilities that two models give one class."""
    scores = _matrix(start, [*columns, *further])
    scores = scores[~np.isnan(scores).any(axis=1)]
    if scores.shape[1] < 2 or not len(scores):
        return False
    if not _has_fractions(start, [*columns, *further]):
        return len(scores) >= _LEAST_ONE_HOT_ROWS and _add_up(scores)
    return scores.shape[1] > 2 or _add_up(scores) or not _are_shares(scores)


def likeliest(table: Table, scores: ClassScores, labels: Classes) -> Ints:
    """Each row's class. One that no case has gets the place after the last."""
    columns, classes = scores.columns, labels.names
    for at in (*columns, *scores.further):
        if table.column(at).words is not None:
            raise table.error(row := table.first_word(at), at, f"{quoted(table.cell(row, at))} is not a number")
    for at in columns:
        require_present(table, at, table.column(at).missing, "the probability is missing", "fill it in")
    shown = listed([table.names[at] for at in columns])
    values = _matrix(table, columns)
    # Where no other class could have the most of what is left, the further columns do not matter.
    if scores.further and not _add_up(values):
        columns = [*columns, *scores.further]
        values = np.nan_to_num(_matrix(table, columns), nan=-np.inf)
        if scores.name == _UNNAMED and table.header and not _add_up(values) and not _are_numbered(table, columns):
            raise InputError(
                f"{table.name}: {listed([table.names[at] for at in scores.further])} may be classes that no case has, "
                f"beside {shown}, or something else; leave out with `drop` the columns that are no classes"
            )
    # A tie goes to the first column, as it does in NumPy.
    order = np.argsort(columns)
    predicted: Ints = np.minimum(order[values[:, order].argmax(axis=1)], len(classes))
    remark = f"each prediction is the class with the highest value in {listed([table.names[at] for at in columns])}"
    if scores.by_order:
        _check_order(table, shown, labels, predicted)
        remark += f", taken to be {listed(classes)} in that order"
    if ties := int(np.count_nonzero((values == values.max(axis=1, keepdims=True)).sum(axis=1) > 1)):
        remark += f"; in {ties:,} of {table.rows:,} rows there is a tie, and the first was taken"
    table.notes.append(f"{table.name}: {remark}.")
    return predicted


def _check_order(table: Table, shown: str, labels: Classes, predicted: Ints) -> None:
    """scikit-learn sorts its classes and other tools do not, so that order stands only if no other fits better."""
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
    is_numeric = all(start.column(at).words is None for at in columns)
    return is_numeric and start.rows >= _LEAST_ONE_HOT_ROWS and _add_up(_matrix(start, columns))


def _are_numbered(table: Table, columns: list[int]) -> bool:
    return all(table.names[at].isdecimal() for at in columns)


def _matrix(table: Table, columns: list[int]) -> Floats:
    return np.array([table.column(at).values for at in columns], dtype=np.float64).T


def _has_fractions(table: Table, columns: list[int]) -> bool:
    return any((values > np.floor(values)).any() for values in (table.column(at).values for at in columns))


def _are_shares(scores: Floats) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def _add_up(scores: Floats) -> bool:
    """To 1, so nearly that what is left could not be the highest."""
    left = 1 - scores.sum(axis=1)
    return _are_shares(scores) and bool(((np.abs(left) <= _ROUNDING) & (left < scores.max(axis=1))).all())
