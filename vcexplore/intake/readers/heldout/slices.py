"""The columns that a gate adds to a table: the slices in which it must hold, and the baseline's predictions."""

from collections.abc import Sequence

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import plain_number
from vcexplore.core.data.doubt import Doubt
from vcexplore.core.data.slices import Slices
from vcexplore.intake.table.classes import classes_in, lookalikes, rough_spelling
from vcexplore.intake.table.names import is_truth_name, says_prediction, says_result, says_score
from vcexplore.intake.table.repeated_ids import flag_for
from vcexplore.intake.table.table import Table

MAX_SLICES = 1000
# With fewer errors to be expected of guessing, a good model too may fail to show that it does better.
_LEAST_ERRORS_BY_CHANCE = 50
_YES_OR_NO = ("true", "false", "yes", "no", "y", "n")
_WHY_NO_OUTCOME = "a slice is a kind of case, known before its label or any prediction; gate a class by its recall"


def refuse_outcome_slices(table: Table, index: int, role: str | None, overruled_by: str | None) -> None:
    """Refuse to slice by labels, predictions or scores: by the column's `role`, or else by its name.

    `overruled_by` is the argument that can say that the name misleads, or None if it has said so.
    """
    refusal, name = f"`by` cannot slice by {table.column_name(index)}", table.names[index]
    if role is not None:
        raise InputError(f"{refusal}, which serves as `{role}`: {_WHY_NO_OUTCOME}")
    if overruled_by and (is_truth_name(name) or says_prediction(name) or says_score(name) or says_result(name)):
        raise InputError(
            f"{refusal}, which is named like labels, predictions or scores: {_WHY_NO_OUTCOME}. If it is a property of "
            f"the cases, also name it in `{overruled_by}`"
        )


def refuse_class_slices(slices: Slices, classes: Sequence[str], outcomes: Sequence[Ints], overruled_by: str) -> None:
    """Refuse slices that are the classes: as words, or as a copy of one of the `outcomes`, which index `classes`.

    Numbers and truths alone tell nothing, since a property of the cases is often coded as the labels are.
    """
    if len(slices.names) < 2 or not set(slices.names) <= set(classes):
        return
    as_classes = np.array([classes.index(name) for name in slices.names])[slices.codes]
    are_words = not any(plain_number(name) is not None or name.lower() in _YES_OR_NO for name in slices.names)
    if are_words or any(np.array_equal(as_classes, codes) for codes in outcomes):
        raise InputError(
            f"`by` cannot slice by {quoted(slices.column)}, which holds labels or predictions: {_WHY_NO_OUTCOME}. If "
            f"it is a property of the cases, also name its column in `{overruled_by}`"
        )


def read_slices(table: Table, index: int) -> Slices:
    """Return a column as slices, and refuse empty cells and too many values. A word such as NA is a slice."""
    # The first rows spare naming a million different numbers.
    for rows in (table.start(4 * MAX_SLICES), table):
        codes, names = classes_in(rows, index, literal=True)
        if len(names) > MAX_SLICES:
            raise InputError(
                f"`by` must make at most {MAX_SLICES:,} slices, and {table.column_name(index)} of {table.name} has "
                "more distinct values; put them into a few bands"
            )
    if (is_missing := codes < 0).any():
        count = int(is_missing.sum())
        raise table.error(
            int(is_missing.argmax()),
            index,
            f"the slice is missing{f', here and in {count - 1:,} more' if count > 1 else ''}; such rows would escape "
            "the gate, so fill them in, if need be with a slice such as other",
        )
    # Values that were given by themselves have only the name of their argument.
    column = "segment" if table.names[index] == "by" else table.names[index]
    return Slices(column, names, np.asarray(codes, dtype=np.int64))


def doubt_twin_slices(table: Table, index: int, slices: Slices, overruled_by: str | None) -> list[Doubt]:
    """Return a doubt if two slices look alike, since one slice may then have been judged as two."""
    if overruled_by is None or not (pair := lookalikes(slices.names)):
        return []
    remedy = (
        f"spell each slice in one way; if these are two, overrule this with --{overruled_by} {flag_for(table, index)}"
    )
    return [Doubt(f"{table.column_name(index)} has the slices {pair}, which look alike", remedy)]


def doubt_baseline_spelling(table: Table, index: int, classes: Sequence[str], predicted: Ints) -> list[Doubt]:
    """Return a doubt if the baseline seems to spell a class in its own way. Its errors would flatter the model."""
    is_predicted = np.bincount(predicted, minlength=len(classes) + 1) > 0
    if not is_predicted[-1]:
        return []
    strangers = sorted(set(classes_in(table, index, classes).names).difference(classes))
    if is_predicted.all() and set(map(rough_spelling, classes)).isdisjoint(map(rough_spelling, strangers)):
        return []
    return [
        Doubt(
            f"the baseline {quoted(table.names[index])} predicts {listed(strangers)}, which may be a class of the "
            "labels in another spelling",
            "spell its classes as the labels are; if those are errors, overrule this with --ignore-label none",
        )
    ]


def doubt_guessing_baseline(name: str, labels: Ints, predicted: Ints, counts: Ints | None = None) -> list[Doubt]:
    """Return a doubt if a baseline is right no more often than in a random order of the rows.

    Such is a column that was sorted apart from the labels, or whose classes were swapped, and any model keeps up with
    it. A baseline that always predicts one class has no order to get wrong.
    """
    weights = np.ones(len(labels)) if counts is None else counts
    size, classes = weights.sum(), int(max(labels.max(), predicted.max())) + 1
    true, guessed = (np.bincount(codes, weights, classes) / size for codes in (labels, predicted))
    by_chance = true @ guessed
    if np.count_nonzero(guessed) < 2 or size * (1 - by_chance) < _LEAST_ERRORS_BY_CHANCE:
        return []
    # The variance of one case's agreement if labels and predictions are independent, as for Cohen's kappa.
    variance = by_chance + by_chance**2 - (true * guessed) @ (true + guessed)
    lead = weights[labels == predicted].sum() / size - by_chance
    if np.count_nonzero(true) < 2 or lead > 3 * np.sqrt(max(0.0, variance) / size):
        return []
    return [
        Doubt(
            f"the baseline {quoted(name)} is right no more often than by chance, as if its rows or its classes were "
            "in another order than the labels'",
            "match it to the labels; if it does only guess, require an error or a recall in place of comparing with it",
        )
    ]
