"""Columns which show that the rows should not all count once: weights, and counts that were not used."""

import math

import numpy as np

from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.table.names import Role, role_of, says_result, says_score, says_weight
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.repeated_ids import flag_for, sample_values
from vcexplore.intake.table.table import Table

# People's weights have a standard deviation of about a fifth of their mean.
_MOST_BODY_SPREAD, _LEAST_BODY_WEIGHT = 0.35, 2
_FEW_VALUES = 10
# The squares of larger numbers would overflow.
_GREATEST = 1e100


def doubt_weights(table: Table, start: Table, index: int, labels: Ints, losses: Floats | None) -> Doubt | None:
    """Return a doubt about a column of counts or weights. `start` has the table's first rows."""
    if not (evidence := _find_evidence(table, start, index, labels, losses)):
        return None
    flag = flag_for(table, index)
    return Doubt(
        f"{table.column_name(index)} {evidence}, but each row was counted once",
        f"if it counts separate cases, give predictions with --count {flag}; if each row is one case of a random "
        f"sample, overrule this with --drop {flag}",
    )


def _find_evidence(table: Table, start: Table, index: int, labels: Ints, losses: Floats | None) -> str | None:
    """Return a phrase on how a column shows that it holds counts or weights, or None if it does not."""
    name = table.names[index]
    role = role_of(name)
    if role is Role.COUNT:
        return "is named like a count" if set(table.spelled(index).words or ()) - {"1", "1.0"} else None
    if role not in (None, Role.WEIGHT) or says_result(name) or says_score(name):
        return None
    values = None if start.try_numbers(index) is None else table.try_numbers(index)
    if values is None:
        return "is named like a weight" if role and len(sample_values(table, index)) > 1 else None
    is_present = ~np.isnan(values)
    values, labels = values[is_present], labels[is_present]
    if not len(values) or not 0 <= values.min() < values.max() < _GREATEST:
        return None
    # Beside h, w is a width.
    if says_weight(name) and not (name.lower() == "w" and "h" in map(str.lower, table.names)):
        is_certain = role is not None and plain_name(name) not in ("weight", "wt")
        return "is named like a weight" if is_certain or not _are_body_weights(values) else None
    if values.min() == 0:
        return None
    is_whole = bool((values == np.floor(values)).all())
    if not is_whole and any(math.isclose(values.sum(), total, rel_tol=1e-8) for total in (1, len(values))):
        return "averages or adds up to 1, as weights do"
    if _weighs_classes(values, labels, is_whole):
        return "has one value for each class, as the weights of a resampled set do"
    if is_whole and losses is not None and _counts_hide_errors(values, losses[is_present]):
        return "is mostly 1 and far larger on the errors, as a count of merged rows can be"
    return None


def _are_body_weights(values: Floats) -> bool:
    """Return whether the values look like measurements: many, of about one size, and not scaled to a mean of 1."""
    is_narrow = values.mean() > _LEAST_BODY_WEIGHT and values.std() < _MOST_BODY_SPREAD * values.mean()
    return bool(is_narrow) and len(np.unique(values)) > _FEW_VALUES


def _weighs_classes(values: Floats, labels: Ints, is_whole: bool) -> bool:
    """Return whether each class has one value, and these are far apart without merely numbering the classes."""
    classes = int(labels.max()) + 1
    if classes > (2 if is_whole else _FEW_VALUES) or values.max() <= max(1, 2 * values.min()):
        return False
    of_class = np.zeros(classes)
    of_class[labels] = values
    return bool((of_class[labels] == values).all())


def _counts_hide_errors(counts: Floats, losses: Floats) -> bool:
    """Return whether whole numbers are mostly 1, and would double the mean loss if they were counts.

    A column such as the rank of the true class does that too, but it is 1 on no error.
    """
    is_one = counts == 1
    is_doubled = counts @ losses > 2 * counts.sum() * losses.mean() > 0
    return 2 * is_one.sum() > len(counts) and bool(is_doubled and losses[is_one].any())
