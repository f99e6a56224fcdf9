"""What the other columns of a table show against a guarantee: repeated cases, pooled fits, rows of the training set."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from vcexplore.base.errors import listed, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.table.classes import Classes, classes_in, first_twins
from vcexplore.intake.table.columns import Column
from vcexplore.intake.table.names import Role, is_index_name, role_of
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.repeated_ids import distinct_count, even_copies, find_repeats, flag_for
from vcexplore.intake.table.table import Table

_TRAINING = re.compile(r"(?i)(train|training|trn)([\W_]?(set|data))?|in[\W_]?sample")
_HELD_OUT = re.compile(r"(?i)(test|testing|h[eo]ld[\W_]?out)([\W_]?(set|data))?|out[\W_]?of[\W_]?sample")
_TUNING = re.compile(r"(?i)(val|valid|validation|dev|eval|calibration)([\W_]?(set|data))?")
_FOLD = re.compile(r"(?i)(fold|resample|bootstrap|repeat|epoch|checkpoint)[\W_]?\d+\b.*|train/test split")
_WHOLE = re.compile(r"\d+([\s,.'’]\d{3})*([.,]0)?")
_MODEL_NAMES = ("model", "method", "classifier", "algorithm", "learner")
_FIRST_ROWS = 50
# A shorter or more regular sequence of labels can come again by design.
_LEAST_CHANGES, _MOST_STACKED = 20, 100


def doubts_in(
    table: Table,
    columns: Sequence[int],
    index_columns: Sequence[int],
    groups: Ints | None,
    classes: Collection[str],
    *,
    counted: bool,
) -> list[Doubt]:
    """Return what the `columns`, which serve no argument, show against a guarantee.

    The `index_columns` were a frame's index. If the rows are `counted`, each stands for several cases.
    """
    header = table.header or table.names
    roles = {
        index: role_of(header[index]) or (Role.IDENTIFIER if index in index_columns else None) for index in columns
    }
    start = table.start(_FIRST_ROWS)
    doubts = [doubt for index in columns if (doubt := _doubt_mixed_rows(table, start, index, roles[index], classes))]
    unused = [doubt for index in columns if (doubt := _unused_amounts(table, index, roles[index]))]
    if counted:
        return doubts + unused
    identifiers = [index for index in columns if roles[index] is Role.IDENTIFIER and not _are_folds(start, index)]
    repeats = [found for index in identifiers if (found := find_repeats(table, index, groups))]
    if not repeats and not doubts and groups is None:
        repeats = list(even_copies(table, [index for index in columns if roles[index] is None]))[:1]
    return doubts + [found.doubt(f"with --drop {flag_for(table, found.column_index)}") for found in repeats] + unused


def names_fitted_models(name: str) -> bool:
    """Return whether each value of a column with this name can stand for another fitted model."""
    return role_of(name) in (Role.FOLD, Role.SETTING) or plain_name(name) in _MODEL_NAMES


def twin_groups(table: Table, index: int) -> list[Doubt]:
    """Return a doubt if two groups differ only in letter case, since one group would then count twice."""
    if not (pair := first_twins(classes_in(table, index).names, str.casefold)):
        return []
    remedy = "spell each group in one way; if these are two, number the groups, and give that column as --group"
    return [Doubt(f"{table.column_name(index)} has the groups {pair}, which differ only in letter case", remedy)]


def repeated_labels(table: Table, columns: Sequence[int], labels: Classes, groups: Ints | None) -> list[Doubt]:
    """Return a doubt if the labels are copies of one irregular sequence: stacked, or each several times in a row.

    An identifier that differs in all rows shows that the cases do, but a row number does not.
    """
    codes = labels.codes
    if any(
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


def _overrule(table: Table, index: int, condition: str) -> str:
    """Return the clause that tells the user how to overrule a doubt about a column."""
    return f"if {condition}, overrule this with --drop {flag_for(table, index)}"


def _doubt_mixed_rows(
    table: Table, start: Table, index: int, role: Role | None, classes: Collection[str]
) -> Doubt | None:
    """Return a doubt if a column shows that the rows come from several fitted models or from the training set."""
    is_model_name = plain_name(table.names[index]) in _MODEL_NAMES
    if role is Role.SPLIT or _are_splits(start, index):
        return _doubt_split(table, index, role is Role.SPLIT)
    if role is Role.FOLD or _are_folds(start, index):
        values = classes_in(table, index).names
    elif role is Role.SETTING or is_model_name:
        codes, values = classes_in(table, index)
        sizes = np.bincount(codes[codes >= 0], minlength=1)
        is_stacked = not set(values) <= set(classes) if is_model_name else sizes.min() == sizes.max() > 1
        if not is_stacked:
            return None
    else:
        return None
    if len(values) < 2:
        return None
    return Doubt(
        f"{_describe_several_values(table, index, values)} fitted models",
        f"certify one fitted model on cases that it never saw, as with --where {flag_for(table, index, values[-1])}; "
        + _overrule(table, index, "one fitted model made every row"),
    )


def _describe_several_values(table: Table, index: int, values: list[str]) -> str:
    return f"{table.column_name(index)} has several values ({listed(values)}), so the rows seem to pool several"


def _are_splits(start: Table, index: int) -> bool:
    words = start.column(index).words if _is_text(start, index) else None
    return bool(words) and all(map(_is_split, words or ()))


def _are_folds(start: Table, index: int) -> bool:
    words = start.column(index).words if _is_text(start, index) else None
    return bool(words) and all(map(_FOLD.fullmatch, words or ()))


def _is_text(table: Table, index: int) -> bool:
    """Return whether a column starts with a word, without parsing it, which could refuse an unused column."""
    first = table.cells[index].words if isinstance(table.cells[index], Column) else np.asarray(table.cells[index][:1])
    return first is not None and len(first) > 0 and isinstance(first[0], str) and first[0].strip()[:1].isalpha()


def _is_split(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_TRAINING, _HELD_OUT, _TUNING))


def _doubt_split(table: Table, index: int, is_named_so: bool) -> Doubt | None:
    """Return a doubt if a column marks rows of the training set, or several splits."""
    values, name = classes_in(table, index).names, plain_name(table.names[index])
    if name.startswith(("is", "in", "train")) and is_named_so:
        marks = ("1", "true", "yes") if "train" in name else ("0", "false", "no")
        training = [value for value in values if value.lower() in marks]
    else:
        training = [value for value in values if _TRAINING.fullmatch(value)]
    # A train among cars is no split, and a benchmark's subsets may be its topics.
    if not any(map(_is_split, values)) and name.endswith("set"):
        return None
    if not is_named_so and not all(map(_is_split, values)):
        return None
    others = sorted(set(values) - set(training), key=lambda value: (not _HELD_OUT.fullmatch(value), value))
    if training:
        shows = f"{table.column_name(index)} marks rows of the training set ({quoted(training[0])})"
    elif len(values) > 1:
        shows = f"{_describe_several_values(table, index, values)} splits"
    else:
        return None
    choice = f", as with --where {flag_for(table, index, others[0])}" if others else ""
    return Doubt(
        shows,
        f"use only cases that had no part in training or tuning the model{choice}; "
        + _overrule(table, index, "that is true of every row"),
    )


def _unused_amounts(table: Table, index: int, role: Role | None) -> Doubt | None:
    """Return a doubt about a column of counts or weights, unless it says that every row counts once."""
    if role not in (Role.COUNT, Role.WEIGHT):
        return None
    if distinct_count(table, index) <= 1 and (role is Role.WEIGHT or table.cell(0, index) in ("1", "")):
        return None
    return Doubt(
        f"{table.column_name(index)} is named like a {'count' if role is Role.COUNT else 'weight'}, but each row was "
        "counted once",
        f"if it counts separate cases, give predictions with --count {flag_for(table, index)}; "
        + _overrule(table, index, "each row is one case of a random sample"),
    )


def may_be_counts(table: Table, index: int) -> bool:
    """Return whether most cells are whole numbers, so that one empty or mistyped cell cannot hide counts."""
    if _is_text(table, index) and role_of(table.names[index]) is not Role.COUNT:
        return False
    column = table.column(index)
    values = column.values
    if column.words is None:
        is_whole = (values >= 0) & (values == np.floor(values))
        if (np.isfinite(values) & ~is_whole).any() or (values == 1).all():
            return False
    else:
        is_whole = np.array([*(bool(_WHOLE.fullmatch(word)) for word in column.words), False])[values]
    return 2 * int(is_whole.sum()) >= table.rows
