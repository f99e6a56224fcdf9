"""What the other columns of a table show against a guarantee: repeated cases, pooled fits, splits and weights."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import listed, quoted
from vcexplore.base.types import Floats, Ints
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.readers.heldout.splits import doubt_split
from vcexplore.intake.readers.heldout.weights import doubt_weights
from vcexplore.intake.table.classes import Classes, classes_in, find_class, first_twins, rough_spelling
from vcexplore.intake.table.names import Role, is_index_name, role_of
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.repeated_ids import doubt_stems, find_copies, find_repeats, flag_for, sample_values
from vcexplore.intake.table.table import Table

_FOLD = re.compile(r"(?i)(fold|resample|bootstrap|repeat|epoch|checkpoint)[\W_]?\d+\b.*|train/test split")
_PADDING_TOKENS = ("[PAD]", "<pad>", "<PAD>")
_MODEL_NAMES = ("model", "method", "classifier", "algorithm", "learner")
_FIRST_ROWS, _NAMED_ROWS = 50, 1000
# A shorter or more regular sequence of labels can come again by design.
_LEAST_CHANGES, _MOST_STACKED = 20, 100


class Outcomes(NamedTuple):
    """The labels, and how the first model did on each row."""

    #: Without labels, there are no names and every code is 0.
    labels: Classes
    #: For predictions, 1 for an error and otherwise 0. None if there is only a score.
    losses: Floats | None
    predicted: Ints | None = None


def doubts_in(
    table: Table, columns: Sequence[int], keys: Collection[int], groups: Ints | None, seen: Outcomes, *, counted: bool
) -> list[Doubt]:
    """Return what the `columns`, which serve no argument, show against a guarantee.

    The `keys` identify the rows whatever their names. If the rows are `counted`, each stands for several cases.
    """
    header, labels, start = table.header or table.names, seen.labels.codes, table.start(_NAMED_ROWS)
    roles = {index: role_of(header[index]) or (Role.IDENTIFIER if index in keys else None) for index in columns}
    doubts = [doubt for index in columns if (doubt := _doubt_mixed_rows(table, index, roles[index], seen))]
    weights = [doubt for index in columns if (doubt := doubt_weights(table, start, index, labels, seen.losses))]
    if counted:
        return doubts + weights
    # The column id of tidymodels names the fold.
    identifiers = [index for index in columns if roles[index] is Role.IDENTIFIER and not _names_folds(start, index)]
    unnamed = [index for index in columns if roles[index] is None]
    repeats = [found for index in identifiers if (found := find_repeats(table, index, groups))]
    if not repeats and not doubts and groups is None:
        repeats = [found for index in unnamed if (found := find_copies(table, index, labels, seen.predicted))][:1]
    doubts += [found.doubt(f"with --drop {flag_for(table, found.column_index)}") for found in repeats] + weights
    if not doubts and groups is None:
        doubts = [doubt for index in identifiers + unnamed if (doubt := doubt_stems(start, index, labels))][:1]
    return doubts or repeated_labels(table, [*columns, *keys], seen.labels, groups)


def names_fitted_models(name: str) -> bool:
    """Return whether each value of a column with this name can stand for another fitted model."""
    return role_of(name) in (Role.FOLD, Role.SETTING) or plain_name(name) in _MODEL_NAMES


def twin_groups(table: Table, index: int) -> list[Doubt]:
    """Return a doubt if two groups differ only in letter case, since one group would then count twice."""
    if not (pair := first_twins(classes_in(table, index).names, str.casefold)):
        return []
    remedy = "spell each group in one way; if these are two, number the groups, and give that column as --group"
    return [Doubt(f"{table.column_name(index)} has the groups {pair}, which differ only in letter case", remedy)]


def doubt_twin_classes(gated: Sequence[object], classes: list[str], spellings: list[str], remedy: str) -> list[Doubt]:
    """Return a doubt for each of the `spellings` that looks like a class of a requirement, but is not that class."""
    names = [classes[code] for typed in gated if (code := find_class(typed, classes)) is not None]
    return [
        Doubt(f"the class {quoted(name)} of a requirement is also spelled {quoted(twin)}", remedy)
        for name in dict.fromkeys(names)
        for twin in dict.fromkeys(spellings)
        if twin != name and rough_spelling(twin) == rough_spelling(name)
    ]


def repeated_labels(table: Table, columns: Sequence[int], labels: Classes, groups: Ints | None) -> list[Doubt]:
    """Return a doubt if the labels are copies of one irregular sequence: stacked, or each several times in a row.

    An identifier that differs in all rows shows that the cases do, but a row number does not.
    """
    codes = labels.codes
    if len(labels.names) < 2 or any(
        role_of(table.names[index]) is Role.IDENTIFIER and not is_index_name(table.names[index]) for index in columns
    ):
        return []
    for copies in range(min(_MOST_STACKED, len(codes) // _LEAST_CHANGES), 1, -1):
        for shape, axis in (((copies, -1), 0), ((-1, copies), 1)) if len(codes) % copies == 0 else ():
            runs = np.moveaxis(codes.reshape(shape), axis, 0)
            if not ((runs[:, :_FIRST_ROWS] == runs[0, :_FIRST_ROWS]).all() and (runs == runs[0]).all()):
                continue
            is_grouped = groups is not None and not np.diff(groups.reshape(shape), axis=axis).any()
            if is_irregular(runs[0], len(labels.names)) and not is_grouped:
                shows = f"the labels are {copies} copies of the same {runs.shape[1]:,}, so the rows repeat their cases"
                return [Doubt(shows, "keep one row for each case, or give a column that names the cases as --group")]
    return []


def is_irregular(codes: Ints, classes: int) -> bool:
    """Return whether labels change often and come in no cycle, so that no other cases would have the same ones."""
    start = codes[:1000].astype(np.int32).tobytes()
    has_cycle = start.find(start[: len(start) // 8 * 4], 4) >= 0
    return int(np.count_nonzero(np.diff(codes))) >= max(_LEAST_CHANGES, 2 * classes) and not has_cycle


def _names_folds(table: Table, index: int) -> bool:
    sample = sample_values(table, index)
    return bool(sample) and all(map(_FOLD.fullmatch, sample))


def _doubt_mixed_rows(table: Table, index: int, role: Role | None, seen: Outcomes) -> Doubt | None:
    """Return a doubt if a column shows rows of padding, of several fitted models, or of the training set."""
    sample, overrule = sample_values(table, index), f"overrule this with --drop {flag_for(table, index)}"
    if token := next((value for value in sample if value in _PADDING_TOKENS), None):
        remedy = f"remove those rows, and give each token's sequence as --group; if they are cases, {overrule}"
        return Doubt(f"{table.column_name(index)} has {quoted(token)}, so some rows are padding", remedy)
    is_model_name = plain_name(table.names[index]) in _MODEL_NAMES
    if role is Role.FOLD or (sample and all(map(_FOLD.fullmatch, sample))):
        values = classes_in(table, index).names
    elif role is Role.SETTING or is_model_name:
        codes, values = classes_in(table, index)
        sizes = np.bincount(codes[codes >= 0], minlength=1)
        is_stacked = not set(values) <= set(seen.labels.names) if is_model_name else sizes.min() == sizes.max() > 1
        if not is_stacked:
            return None
    else:
        return doubt_split(table, index, sample, seen.labels.codes, seen.losses)
    if len(values) < 2:
        return None
    return Doubt(
        f"{table.column_name(index)} has several values ({listed(values)}), so the rows seem to pool several fitted "
        "models",
        f"certify one fitted model on cases that it never saw, as with --where {flag_for(table, index, values[-1])}; "
        f"if one fitted model made every row, {overrule}",
    )
