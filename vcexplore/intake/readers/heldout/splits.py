"""Columns and names which show that some of the rows were used to train the model."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

import numpy as np

from vcexplore.base.errors import listed, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.table.classes import classes_in
from vcexplore.intake.table.names import Role, role_of, says_prediction, says_truth, split_words
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.repeated_ids import factorize_column, flag_for
from vcexplore.intake.table.table import Table

_SUFFIX = r"([\W_]?(set|data))?"
_TRAINING = re.compile(rf"(?i)(train|training|trn){_SUFFIX}|in[\W_]?sample")
_HELD_OUT = re.compile(rf"(?i)(test|testing|h[eo]ld[\W_]?out){_SUFFIX}|out[\W_]?of[\W_]?(sample|time)|oo[st]")
_TUNING = re.compile(rf"(?i)(val|valid|validation|dev|eval|calibration){_SUFFIX}")
# These have other meanings too, so they count only where the model also does better on the rows that they mark.
_HINT = re.compile(r"\b(train(ing|ed)?|trn|fit(ted)?|dev(elopment)?|build|seen|h[eo]ld ?out|oo[st]|split)\b|^test$")
_MOST_WORDS_IN_A_MARK = 3
# In standard errors, how much better the model must do on rows with such a hint, and on rows without one.
_HINTED_LEAD, _UNHINTED_LEAD = 2, 4
# Without a hint, the rows must also look memorised: the others have this many times their mean loss.
_MEMORISED = 25


def doubt_split(table: Table, index: int, sample: list[str], labels: Ints, losses: Floats | None) -> Doubt | None:
    """Return a doubt if a column marks rows of the training set, or several splits.

    `sample` has some of its distinct values, and `losses` a model's loss on each row.
    Without labels, `labels` is 0 everywhere.
    """
    if (doubt := doubt_listed_split(table, index, sample)) or losses is None:
        return doubt
    for rows, is_hinted in _find_likely_training_rows(table, index, sample, labels):
        inside, outside = losses[rows], losses[~rows]
        if not (len(inside) and len(outside)):
            continue
        gap, noise = outside.mean() - inside.mean(), losses.std() * np.sqrt(1 / len(inside) + 1 / len(outside))
        # A column that is 1 for just the errors is a result, and no split.
        is_memorised = 0 <= _MEMORISED * inside.mean() <= outside.mean() and outside.min() < outside.max()
        if gap > _HINTED_LEAD * noise if is_hinted else (is_memorised and gap > _UNHINTED_LEAD * noise):
            first, other = (table.cell(int(row), index) for row in (rows.argmax(), rows.argmin()))
            shows = (
                f"{table.column_name(index)} seems to mark rows of the training set, such as {quoted(first)}, on "
                "which the model does better than on the others"
            )
            return _build_doubt(table, index, shows, other if len(sample) == 2 else None)
    return None


def doubt_names(table: Table, columns: Iterable[int]) -> list[Doubt]:
    """Return a doubt if the file, its sheet or one of these columns is named for training rows, as y_train is."""
    file, remedy = table.file, "certify one fitted model on cases that it never saw; if these are such cases, rename"
    if file and file.sheet and _TRAINING.fullmatch(file.sheet):
        return [
            Doubt(f"the sheet {quoted(file.sheet)} is named for the training rows", f"{remedy} it, or give --sheet")
        ]
    names = [("column", table.names[index], table.names[index]) for index in columns]
    names += [("file", file.name, PurePath(file.name).stem)] if file else []
    for kind, shown, name in names:
        rest, count = re.subn(r"\b(train(ing)?|oof|out of fold)\b", "", split_words(name))
        is_mixed = any(_HELD_OUT.fullmatch(word) or _TUNING.fullmatch(word) for word in rest.split())
        if count and not is_mixed and (says_prediction(rest) or says_truth(rest) or rest.strip() == "loss"):
            shows = f"the {kind} {quoted(shown)} is named for the training rows or for cross-validation"
            return [Doubt(shows, f"{remedy} the {kind}")]
    return []


def _find_likely_training_rows(
    table: Table, index: int, sample: list[str], labels: Ints
) -> Iterator[tuple[Bools, bool]]:
    """Yield each set of rows that a column may mark as the training set, and whether a word hints at that."""
    if 0 < sum(map(_hints_at_training, sample)) < len(sample):
        codes, values = factorize_column(table, index)
        yield np.array([*(_hints_at_training(str(value)) for value in values), False])[codes], True
    if len(sample) != 2:
        return
    codes, _ = factorize_column(table, index)
    first = codes == codes[0]
    size = int(np.count_nonzero(first))
    if _HINT.search(split_words(table.names[index])):
        yield from ((first, True), (~first, True))
    elif 2 * size > table.rows and first[:size].all() and np.isin(labels[size:], labels[:size]).all():
        # A training set is the larger part, stands first, and has every class.
        yield first, False


def _hints_at_training(value: str) -> bool:
    """Return whether a value such as fit or data/train/7.jpg, but no sentence, has a word for the training set."""
    found = _HINT.search(split_words(value)) if len(value.split()) <= _MOST_WORDS_IN_A_MARK else None
    return found is not None and not _HELD_OUT.fullmatch(found[0])


def doubt_listed_split(table: Table, index: int, sample: list[str]) -> Doubt | None:
    """Return a doubt if a column's name or words show that it lists splits, other than one that is held out."""
    name, is_named_so = plain_name(table.names[index]), role_of(table.names[index]) is Role.SPLIT
    splits = [value for value in sample if any(words.fullmatch(value) for words in (_TRAINING, _HELD_OUT, _TUNING))]
    # A train among cars is no split, and a benchmark's subsets may be its topics.
    is_listed = bool(splits) and len(splits) >= min(2, len(sample)) and len(sample) <= 2 * len(splits)
    if not is_listed and not (is_named_so and (splits or not name.endswith("set"))):
        return None
    values = classes_in(table, index).names
    if name.startswith(("is", "in", "train", "hold", "held")) and is_named_so:
        marks = ("1", "true", "yes") if "train" in name else ("0", "false", "no")
        training = [value for value in values if value.lower() in marks]
    else:
        training = [value for value in values if _TRAINING.fullmatch(value)]
    others = sorted(set(values) - set(training), key=lambda value: (not _HELD_OUT.fullmatch(value), value))
    if training:
        shows = f"{table.column_name(index)} marks rows of the training set ({quoted(training[0])})"
    elif len(values) > 1:
        shows = (
            f"{table.column_name(index)} has several values ({listed(values)}), so the rows seem to pool several splits"
        )
    else:
        return None
    return _build_doubt(table, index, shows, others[0] if others else None)


def _build_doubt(table: Table, index: int, shows: str, held_out: str | None) -> Doubt:
    choice = f", as with --where {flag_for(table, index, held_out)}" if held_out else ""
    return Doubt(
        shows,
        f"use only cases that had no part in training or tuning the model{choice}; if that is true of every row, "
        f"overrule this with --drop {flag_for(table, index)}",
    )
