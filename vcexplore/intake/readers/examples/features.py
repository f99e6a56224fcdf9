"""Which columns of a table are features, and what each holds."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats
from vcexplore.core.data.cells import LOST_TO_PANDAS, TRUTHS
from vcexplore.core.data.dataset import MAX_CATEGORIES, MAX_DATA_CELLS, Feature
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.limits import check_spare
from vcexplore.intake.table.classes import lookalikes
from vcexplore.intake.table.columns import Column, is_numeric
from vcexplore.intake.table.identifiers import Suspicion, suspect_identifier
from vcexplore.intake.table.table import Table

# Squares of larger values would overflow.
_LARGEST = 1e100
_FEW_WORDS = 10
_CELLS_PER_STEP = 1 << 17
_SAMPLE_WORDS = 200
_MIXED = Suspicion("has many words among its numbers (write NA where one is missing)", certain=True)
_FREE_TEXT = Suspicion("has text that hardly repeats", certain=True)


class Wishes(NamedTuple):
    """The indices of the columns that the user or the model asks to drop or keep, which overrule any guess."""

    drop: Collection[int]
    keep: Collection[int]
    #: Those that the user's model asks for.
    needed: Collection[int]
    #: Whether that model takes whole texts, and nothing else.
    texts: bool = False


def chosen_columns(table: Table, candidates: Sequence[int], wishes: Wishes) -> tuple[list[int], set[int]]:
    """Return the candidates that are features, and those that look like identifiers. Each guess gets a note."""
    offered = [index for index in candidates if index not in wishes.drop]
    # A lone column of 1, 2, 3 and so on is what there is to learn from.
    is_lone = len(candidates) == 1 and table.column(candidates[0]).words is None and table.header is None
    doubts = {
        index: doubt
        for index in offered
        if not is_lone and index not in wishes.keep and (doubt := _suspect_column(table, index))
    }
    if len(candidates) == 1 and table.column(candidates[0]).words is None:
        doubts = {
            index: doubt._replace(certain=bool(table.column(index).missing.all())) for index, doubt in doubts.items()
        }
    # Such text is just what a vectoriser is for.
    asked_for = offered if wishes.texts else wishes.needed
    doubts = {index: doubt for index, doubt in doubts.items() if not (doubt is _FREE_TEXT and index in asked_for)}
    left_out = {index for index, doubt in doubts.items() if doubt.certain and index not in wishes.needed}
    if len(left_out) == len(offered):
        why = [f"{table.column_name(index)} {doubts[index].reason}" for index in offered[:3]]
        advice = f": {'; '.join(why)}; `keep` overrules that" if why else ""
        raise InputError(f"{table.name}, {table.where(0)}: there is no column of features{advice}")
    if dropped := [table.names[index] for index in candidates if index in wishes.drop]:
        table.notes.append(Fact(f"{table.name}: left out as asked: {listed(dropped)}."))
    for reason in dict.fromkeys(doubt.reason for doubt in doubts.values()):
        alike = [index for index, doubt in doubts.items() if doubt.reason == reason]
        _note_columns(
            table, [index for index in alike if index in left_out], f"{reason}, so it was left out; --keep {{}} uses it"
        )
        _note_columns(
            table,
            [index for index in alike if index not in left_out],
            f"{reason}; it was used, and --drop {{}} leaves it out",
        )
    chosen = [index for index in offered if index not in left_out]
    for index in chosen:
        if index not in wishes.keep and index not in wishes.needed:
            _refuse_stray_word(table, index)
    kept = [
        index
        for index in chosen
        if index in wishes.keep and table.column(index).words is None and suspect_identifier(table, index)
    ]
    return chosen, {*kept, *(index for index, doubt in doubts.items() if doubt not in (_MIXED, _FREE_TEXT))}


def feature_of(table: Table, index: int, position: int, rows: Bools) -> Feature:
    """Describe a column as a feature. `position` is its index among the columns other than the labels."""
    column = table.column(index)
    if column.words is None:
        return Feature(table.names[index], position, decimal_mark=column.decimal_mark or table.decimal_mark)
    if is_truth(column):
        return Feature(table.names[index], position, "truth")
    _, categories = column.take(rows).classes()
    kind: Literal["category", "text"] = "category" if column.declared else "text"
    lost = tuple(word for word in LOST_TO_PANDAS if table.find_lines and word in categories)
    gap_means = lost[0] if len(lost) == 1 and not column.missing.any() else None
    return Feature(table.names[index], position, kind, tuple(categories), lost=lost, gap_means=gap_means)


def is_truth(column: Column) -> bool:
    """Return whether a column holds only the words true and false."""
    return column.words is not None and not column.declared and all(word.lower() in TRUTHS for word in column.words)


def numbers_or_truths(table: Table, index: int) -> Floats:
    """Return a column of finite numbers, or of True and False as 1 and 0, and refuse anything else."""
    return (
        _encode_column(table, index, Feature(table.names[index], index))
        if is_truth(table.column(index))
        else table.numbers(index)
    )


def matrix_of(table: Table, indices: Sequence[int], features: Sequence[Feature], rows: Bools) -> Floats:
    """Return those rows and columns as a matrix of floats, as `Dataset.features` holds them."""
    count = int(rows.sum())
    if count * len(indices) > MAX_DATA_CELLS:
        raise InputError(f"{table.name} has {count * len(indices):,} values; the most is {MAX_DATA_CELLS:,}")
    check_spare(table.name, 8 * count * len(indices))
    columns = [_encode_column(table, index, feature) for index, feature in zip(indices, features, strict=True)]
    matrix, filled = np.empty((count, len(indices))), 0
    # A block of rows stays in the cache while its columns are filled.
    step = max(2048, _CELLS_PER_STEP // len(indices))
    for start in range(0, table.rows, step):
        block = np.array([values[start : start + step] for values in columns], dtype=np.float64).T
        block = block[rows[start : start + step]]
        matrix[filled : filled + len(block)] = block
        filled += len(block)
        if (too_large := np.abs(block) > _LARGEST).any():
            row, column = np.argwhere(too_large)[0]
            problem = f"must be a number of at most 1e100 in size, not {block[row, column]}"
            raise table.error(int(np.flatnonzero(rows)[filled - len(block) + row]), indices[column], problem)
    return matrix


def note_categories(table: Table, indices: Sequence[int], features: Sequence[Feature]) -> None:
    """Add notes on the columns that were taken as categories, and on anything odd in them."""
    sized = [f"{feature.name} ({len(feature.categories):,})" for feature in features if feature.is_categorical]
    if sized:
        table.notes.append(
            Fact(f"{table.name}: taken as categories (with the number of categories in brackets): {listed(sized)}.")
        )
    for index, feature in zip(indices, features, strict=True):
        if pair := lookalikes(feature.categories):
            table.note(index, f"has {pair}, which look alike but count as two categories")
        if len(feature.categories) > MAX_CATEGORIES:
            table.note(index, f"has so many categories that only its {MAX_CATEGORIES} commonest get an input each")
        elif feature.kind == "text" and 2 * sum(map(is_numeric, feature.categories)) >= len(feature.categories) > 0:
            row = table.first_word(index)
            word = f"{quoted(table.cell(row, index))} on {table.where(row)}"
            table.note(index, f"has {word}, so its numbers are categories too")


def _encode_column(table: Table, index: int, feature: Feature) -> np.ndarray:
    """Return a column as numbers: categories as their codes, booleans as 1 and 0, missing values as NaN."""
    if feature.is_categorical:
        codes, names = table.column(index, literal="NA" in feature.categories).classes()
        code_of = {name: code for code, name in enumerate(feature.categories)}
        return np.take([*(code_of.get(name, np.nan) for name in names), np.nan], codes)
    column = table.column(index)
    if column.words is None:
        return column.values
    if not is_truth(column):
        row = table.first_word(index)
        raise table.error(row, index, f"{quoted(table.cell(row, index))} is not a number")
    return np.take([*(TRUTHS[word.lower()] for word in column.words), np.nan], column.values)


def _suspect_column(table: Table, index: int) -> Suspicion | None:
    """Return why a column may be no feature (it is empty, an identifier or free text), or None."""
    column = table.column(index)
    if column.missing.all():
        return Suspicion("has no values", certain=True)
    suspicion = suspect_identifier(table, index)
    if column.words is None or (suspicion and suspicion.certain) or _has_stray_words(column):
        return suspicion
    present, distinct = int((~column.missing).sum()), len(column.words)
    if distinct > max(_FEW_WORDS, present / 2) or distinct == table.rows > _FEW_WORDS / 2:
        is_measured = 2 * sum(map(is_numeric, column.words[:_SAMPLE_WORDS])) > min(distinct, _SAMPLE_WORDS)
        return _MIXED if is_measured else _FREE_TEXT
    return suspicion


def _has_stray_words(column: Column) -> bool:
    """Return whether a column is measurements but for a few words. Codes (207a) and levels (5more) are not."""
    if column.words is None or column.declared or not any(map(is_numeric, column.words[:_FEW_WORDS])):
        return False
    numeric = np.array([is_numeric(word) for word in column.words])
    numbers = [word for word, is_number in zip(column.words, numeric, strict=True) if is_number]
    measured = len(numbers) > _FEW_WORDS or not all(number.lstrip("-").isdigit() for number in numbers)
    codes = [word for word in set(column.words).difference(numbers) if word.isalnum() and not word.isalpha()]
    if len(codes) > 1 and all(map(str.isdigit, numbers)):
        return False
    cells = numeric[column.values[~column.missing]]
    return measured and 0 < int((~cells).sum()) <= max(1, len(cells) / 10)


def _refuse_stray_word(table: Table, index: int) -> None:
    if _has_stray_words(table.column(index)):
        row = table.first_word(index)
        raise table.error(
            row,
            index,
            f"{quoted(table.cell(row, index))} is not a number; mend it, or write NA if it is missing, or name the "
            "column in `drop`, or in `keep` to take it as categories",
        )


def _note_columns(table: Table, indices: list[int], remark: str) -> None:
    """Add a note for each column, or one for all if they are many. `remark` has {} for the column's name."""
    if len(indices) > 5:
        names = listed([table.names[index] for index in indices])
        table.notes.append(Fact(f"{table.name}: each of the {len(indices):,} columns {names} {remark.format('NAME')}."))
        return
    for index in indices:
        name = table.names[index]
        table.note(index, remark.format(name if name.replace("_", "").isalnum() else index + 1))
