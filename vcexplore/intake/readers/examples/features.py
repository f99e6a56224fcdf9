"""Which columns of a table are features, and what each holds."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import numpy as np

from vcexplore.core.data.cells import LOST_TO_PANDAS, TRUTHS
from vcexplore.core.data.dataset import MAX_CATEGORIES, MAX_DATA_CELLS, Feature
from vcexplore.errors import InputError, listed, quoted
from vcexplore.intake.limits import check_spare
from vcexplore.intake.table.classes import lookalikes
from vcexplore.intake.table.columns import Column, is_numeric
from vcexplore.intake.table.identifiers import Suspicion, identifier
from vcexplore.intake.table.table import Table
from vcexplore.types import Bools, Floats

# Squares of larger values would overflow.
_LARGEST = 1e100
_FEW_WORDS = 10
_CELLS_PER_STEP = 1 << 17
_TELLING_WORDS = 200
_MIXED = Suspicion("has many words among its numbers (write NA where one is missing)", certain=True)
_FREE_TEXT = Suspicion("has text that hardly repeats", certain=True)


class Wishes(NamedTuple):
    """What overrules a guess. Columns are given by their places."""

    drop: Collection[int]
    keep: Collection[int]
    #: Those that the user's model asks for.
    needed: Collection[int]
    #: Whether that model takes whole texts, and nothing else.
    texts: bool = False


def chosen_columns(table: Table, candidates: Sequence[int], wishes: Wishes) -> tuple[list[int], set[int]]:
    """Return the candidates that are features, and those that look like identifiers. Each guess gets a note."""
    offered = [at for at in candidates if at not in wishes.drop]
    # A lone column of 1, 2, 3 and so on is what there is to learn from.
    is_lone = len(candidates) == 1 and table.column(candidates[0]).words is None and table.header is None
    doubts = {at: doubt for at in offered if not is_lone and at not in wishes.keep and (doubt := _doubt(table, at))}
    if len(candidates) == 1 and table.column(candidates[0]).words is None:
        doubts = {at: doubt._replace(certain=bool(table.column(at).missing.all())) for at, doubt in doubts.items()}
    # Such text is just what a vectoriser is for.
    asked_for = offered if wishes.texts else wishes.needed
    doubts = {at: doubt for at, doubt in doubts.items() if not (doubt is _FREE_TEXT and at in asked_for)}
    left_out = {at for at, doubt in doubts.items() if doubt.certain and at not in wishes.needed}
    if len(left_out) == len(offered):
        why = [f"{table.column_name(at)} {doubts[at].reason}" for at in offered[:3]]
        advice = f": {'; '.join(why)}; `keep` overrules that" if why else ""
        raise InputError(f"{table.name}, {table.where(0)}: there is no column of features{advice}")
    if dropped := [table.names[at] for at in candidates if at in wishes.drop]:
        table.notes.append(f"{table.name}: left out as asked: {listed(dropped)}.")
    for reason in dict.fromkeys(doubt.reason for doubt in doubts.values()):
        alike = [at for at, doubt in doubts.items() if doubt.reason == reason]
        _note(table, [at for at in alike if at in left_out], f"{reason}, so it was left out; --keep {{}} uses it")
        _note(
            table, [at for at in alike if at not in left_out], f"{reason}; it was used, and --drop {{}} leaves it out"
        )
    chosen = [at for at in offered if at not in left_out]
    for at in chosen:
        if at not in wishes.keep and at not in wishes.needed:
            _refuse_stray_word(table, at)
    kept = [at for at in chosen if at in wishes.keep and table.column(at).words is None and identifier(table, at)]
    return chosen, {*kept, *(at for at, doubt in doubts.items() if doubt not in (_MIXED, _FREE_TEXT))}


def feature_of(table: Table, at: int, place: int, rows: Bools) -> Feature:
    column = table.column(at)
    if column.words is None:
        return Feature(table.names[at], place, decimal_mark=column.decimal_mark or table.decimal_mark)
    if is_truth(column):
        return Feature(table.names[at], place, "truth")
    _, categories = column.take(rows).classes()
    kind: Literal["category", "text"] = "category" if column.declared else "text"
    lost = tuple(word for word in LOST_TO_PANDAS if table.find_lines and word in categories)
    gap_means = lost[0] if len(lost) == 1 and not column.missing.any() else None
    return Feature(table.names[at], place, kind, tuple(categories), lost=lost, gap_means=gap_means)


def is_truth(column: Column) -> bool:
    return column.words is not None and not column.declared and all(word.lower() in TRUTHS for word in column.words)


def numbers_or_truths(table: Table, at: int) -> Floats:
    """A column that must be finite numbers, or else True and False, which are 1 and 0."""
    return _values(table, at, Feature(table.names[at], at)) if is_truth(table.column(at)) else table.numbers(at)


def matrix_of(table: Table, places: Sequence[int], features: Sequence[Feature], rows: Bools) -> Floats:
    """Those columns of those rows, as `Dataset.features` holds them."""
    count = int(rows.sum())
    if count * len(places) > MAX_DATA_CELLS:
        raise InputError(f"{table.name} has {count * len(places):,} values; the most is {MAX_DATA_CELLS:,}")
    check_spare(table.name, 8 * count * len(places))
    columns = [_values(table, at, feature) for at, feature in zip(places, features, strict=True)]
    matrix, filled = np.empty((count, len(places))), 0
    # A block of rows stays in the cache while its columns are filled.
    step = max(2048, _CELLS_PER_STEP // len(places))
    for start in range(0, table.rows, step):
        block = np.array([values[start : start + step] for values in columns], dtype=np.float64).T
        block = block[rows[start : start + step]]
        matrix[filled : filled + len(block)] = block
        filled += len(block)
        if (too_large := np.abs(block) > _LARGEST).any():
            row, column = np.argwhere(too_large)[0]
            problem = f"must be a number of at most 1e100 in size, not {block[row, column]}"
            raise table.error(int(np.flatnonzero(rows)[filled - len(block) + row]), places[column], problem)
    return matrix


def note_categories(table: Table, places: Sequence[int], features: Sequence[Feature]) -> None:
    sized = [f"{feature.name} ({len(feature.categories):,})" for feature in features if feature.is_categorical]
    if sized:
        table.notes.append(
            f"{table.name}: taken as categories (with the number of categories in brackets): {listed(sized)}."
        )
    for at, feature in zip(places, features, strict=True):
        if pair := lookalikes(feature.categories):
            table.note(at, f"has {pair}, which look alike but count as two categories")
        if len(feature.categories) > MAX_CATEGORIES:
            table.note(at, f"has so many categories that only its {MAX_CATEGORIES} commonest get an input each")
        elif feature.kind == "text" and 2 * sum(map(is_numeric, feature.categories)) >= len(feature.categories) > 0:
            row = table.first_word(at)
            word = f"{quoted(table.cell(row, at))} on {table.where(row)}"
            table.note(at, f"has {word}, so its numbers are categories too")


def _values(table: Table, at: int, feature: Feature) -> np.ndarray:
    if feature.is_categorical:
        codes, names = table.column(at, literal="NA" in feature.categories).classes()
        place = {name: code for code, name in enumerate(feature.categories)}
        return np.take([*(place.get(name, np.nan) for name in names), np.nan], codes)
    column = table.column(at)
    if column.words is None:
        return column.values
    if not is_truth(column):
        row = table.first_word(at)
        raise table.error(row, at, f"{quoted(table.cell(row, at))} is not a number")
    return np.take([*(TRUTHS[word.lower()] for word in column.words), np.nan], column.values)


def _doubt(table: Table, at: int) -> Suspicion | None:
    column = table.column(at)
    if column.missing.all():
        return Suspicion("has no values", certain=True)
    suspicion = identifier(table, at)
    if column.words is None or (suspicion and suspicion.certain) or _has_stray_words(column):
        return suspicion
    present, distinct = int((~column.missing).sum()), len(column.words)
    if distinct > max(_FEW_WORDS, present / 2) or distinct == table.rows > _FEW_WORDS / 2:
        is_measured = 2 * sum(map(is_numeric, column.words[:_TELLING_WORDS])) > min(distinct, _TELLING_WORDS)
        return _MIXED if is_measured else _FREE_TEXT
    return suspicion


def _has_stray_words(column: Column) -> bool:
    """Whether it has measurements, but for a few cells. Not so 2, 3, 4 beside `5more`, nor codes such as 207a."""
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


def _refuse_stray_word(table: Table, at: int) -> None:
    if _has_stray_words(table.column(at)):
        row = table.first_word(at)
        raise table.error(
            row,
            at,
            f"{quoted(table.cell(row, at))} is not a number; mend it, or write NA if it is missing, or name the "
            "column in `drop`, or in `keep` to take it as categories",
        )


def _note(table: Table, places: list[int], remark: str) -> None:
    """`remark` has {} where the column's name goes. Many columns share one note."""
    if len(places) > 5:
        names = listed([table.names[at] for at in places])
        table.notes.append(f"{table.name}: each of the {len(places):,} columns {names} {remark.format('NAME')}.")
        return
    for at in places:
        name = table.names[at]
        table.note(at, remark.format(name if name.replace("_", "").isalnum() else at + 1))
