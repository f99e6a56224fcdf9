"""Labelled examples from a file, a data frame or arrays."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vcexplore.core.data.dataset import Dataset, Feature, Layout
from vcexplore.core.data.doubt import Doubt
from vcexplore.errors import InputError, listed, quoted
from vcexplore.intake.readers.examples import doubts
from vcexplore.intake.readers.examples.features import Wishes, chosen_columns, feature_of, matrix_of, note_categories
from vcexplore.intake.readers.examples.holders import is_column, open_examples
from vcexplore.intake.readers.examples.ignored_labels import KeptLabels, keep_labelled_rows
from vcexplore.intake.readers.examples.matching import label_like, places_like, widened
from vcexplore.intake.readers.heldout.arrays import table_of_arrays
from vcexplore.intake.readers.heldout.cases import check_roles, groups_in
from vcexplore.intake.readers.heldout.doubts import twin_groups
from vcexplore.intake.table.labels import Labels, label_column, labels_in, note_odd_classes, refuse_a_summary
from vcexplore.intake.table.table import Table
from vcexplore.types import Bools, Ints, Missing


class Reading(NamedTuple):
    """What the user says about the data. Columns are names, or numbers from 1."""

    #: A column, or the labels themselves.
    label: Any = None
    drop: Any = None
    keep: Any = None
    missing: Missing = "impute"
    sheet: object = None
    encoding: str | None = None
    #: The names of the columns that the user's model asks for; None if it asks by position, so that none may go.
    needed: Collection[str] | None = ()
    #: Whether that model gets text as it is, and not as categories; and whether it takes one text for each row.
    own_encoding: bool = False
    texts: bool = False
    #: A column, or the groups themselves.
    group: Any = None
    #: Whether the rows are for a certificate. A row without a label is then refused, unless `ignore_label` names it.
    certifies: bool = False
    ignore_label: Any = None
    #: Whether that model is already fitted. It then takes just the columns that it needs, if it names them.
    is_fitted: bool = False


def read_dataset(data: Any, reading: Reading, name: str = "data") -> Dataset:
    """Return the examples in a file or in memory. `name` is what messages call data that are no file."""
    table, apart, first_index = open_examples(name, data, reading.label, reading.sheet, reading.encoding)
    label_at = None if apart else label_column(table, reading.label)
    group_at = table.find("group", reading.group) if reading.group is not None and is_column(reading.group) else None
    check_roles(table, label=[label_at], group=[group_at])
    if reading.certifies:
        kept = keep_labelled_rows(apart or table, label_at or 0, reading.ignore_label)
    else:
        kept = KeptLabels(np.ones(table.rows, dtype=np.bool_), labels_in(apart or table, label_at or 0), None, [])
    group, groups, group_doubts = _groups(table, group_at, reading.group, kept.rows)
    labels, table = kept.labels, table if kept.rows.all() else table.take(kept.rows)
    refuse_a_summary(table, labels.codes)

    candidates = [at for at in range(table.width) if at != label_at]
    wishes = _wishes(table, reading, label_at, group_at)
    is_named = reading.is_fitted and reading.needed and set(reading.needed) <= set(table.names)
    offered = [at for at in candidates if at in wishes.needed or not is_named]
    chosen, identifiers = chosen_columns(table, offered, wishes)
    rows = _usable_rows(table, chosen, labels, reading.missing)
    place = {at: place for place, at in enumerate(candidates)}
    features = [feature_of(table, at, place[at], rows) for at in chosen]
    if not reading.own_encoding:
        note_categories(table, chosen, features)
    note_odd_classes(labels, rows)
    names = tuple(table.names[at] for at in candidates)
    label = None if label_at is None else table.names[label_at]
    layout = Layout(names, table.header is not None, label, label_at, first_index)
    source_rows = np.flatnonzero(kept.rows)[rows]
    dataset = replace(
        _dataset(table, chosen, features, labels, rows, layout, reading.missing),
        group=group,
        groups=None if groups is None else np.unique(groups[rows], return_inverse=True)[1],
        identifiers=tuple(position for position, at in enumerate(chosen) if at in identifiers),
        dropped_rows=len(kept.rows) - len(source_rows),
        source_rows=None if len(source_rows) == len(kept.rows) else source_rows,
        dependence=tuple(doubts.repeated_identifiers(table, {*wishes.keep, *_present(label_at)}, groups)),
    )
    if not reading.certifies:
        return dataset

    decided = {*wishes.keep, *wishes.drop, *_present(label_at, group_at)}
    restrictions = [kept.restriction, None if rows.all() else "that have no missing value"]
    return replace(
        dataset,
        subset=f"the cases {' and '.join(filter(None, restrictions))}" if any(restrictions) else None,
        dependence=(
            *dataset.dependence,
            *doubts.streaks_in_time(table, candidates, labels.codes, groups),
            *doubts.doubts_of_index(table, labels.codes, groups),
        ),
        doubts=(
            *kept.doubts,
            *group_doubts,
            *doubts.unused_counts(table, dataset, chosen, decided),
            *doubts.leaked_labels(table, dataset, chosen, wishes.keep),
            *(doubts.mixed_splits(table, decided) if reading.is_fitted else ()),
        ),
    )


def read_like(
    data: Any,
    training: Dataset,
    *,
    argument: str,
    name: str,
    label: Any,
    sheet: object,
    encoding: object,
    labelled: bool,
) -> Dataset:
    """Other rows with the columns of `training`, about which nothing is guessed again.

    `argument` gave them. `label` counts only if the training set's labels came apart from its features.
    """
    layout = training.layout
    table, apart, _ = open_examples(name, data, label, sheet, encoding, layout, labelled)
    label_at = None if apart else label_like(table, layout, label, argument, labelled)
    labels = labels_in(apart or table, label_at or 0, training.classes) if labelled else None
    chosen = places_like(table, training, label_at, argument)
    rows = _usable_rows(table, chosen, labels, training.missing)
    features = [widened(table, at, feature) for at, feature in zip(chosen, training.columns, strict=True)]
    dataset = _dataset(table, chosen, features, labels, rows, layout, training.missing)
    if unknown := [other for other in dataset.classes if other not in training.classes]:
        raise InputError(
            f"`{argument}` has the class {quoted(unknown[0])}, which `data` lacks; it has {listed(training.classes)}"
        )
    return dataset


def _groups(table: Table, at: int | None, given: Any, rows: Bools) -> tuple[str | None, Ints | None, list[Doubt]]:
    """Return the name of the groups, the group of each of those rows, and any doubt about their spelling."""
    if given is None:
        return None, None, []
    source = table
    if at is None:
        source, at = replace(table_of_arrays({"group": given})[0], notes=table.notes), 0
        if (source.rows, source.width) != (table.rows, 1):
            raise InputError(f"`group` must name a column, or hold one value for each of the {table.rows:,} rows")
    source = source if rows.all() else source.take(rows)
    return source.names[at], groups_in(source, at), twin_groups(source, at)


def _present(*indices: int | None) -> list[int]:
    return [index for index in indices if index is not None]


def _wishes(table: Table, reading: Reading, label_at: int | None, group_at: int | None) -> Wishes:
    drop, keep = table.find_all("drop", reading.drop), table.find_all("keep", reading.keep)
    for argument, places in (("drop", drop), ("keep", keep)):
        if label_at is not None and label_at in places:
            raise InputError(f"`{argument}` names {table.column_name(label_at)}, which holds the labels")
    if both := [at for at in drop if at in keep]:
        raise InputError(f"`drop` and `keep` both name {table.column_name(both[0])}")
    needed = {at for at, name in enumerate(table.names) if reading.needed is None or name in reading.needed}
    # A fitted model that does not name its columns gets X whole, or every column of a table but these two.
    is_input = group_at in needed and not (reading.is_fitted and reading.needed is None and label_at is not None)
    if group_at is not None and group_at not in keep and not is_input:
        drop.append(group_at)
    return Wishes(set(drop), set(keep), needed, reading.texts)


def _usable_rows(table: Table, chosen: Sequence[int], labels: Labels | None, missing: Missing) -> Bools:
    rows = np.ones(table.rows, dtype=np.bool_)
    if labels is not None and (unlabelled := labels.codes < 0).any():
        table.notes.append(f"{table.name}: {_rows_were(table, unlabelled)} left out, because the label is missing.")
        rows &= ~unlabelled
    gaps = {at: gap for at in chosen if (gap := table.column(at).missing).any() and (gap & rows).any()}
    if not gaps:
        return rows
    counts = listed([f"{table.names[at]} ({int((gap & rows).sum()):,})" for at, gap in gaps.items()])
    incomplete: Bools = rows & np.logical_or.reduce(list(gaps.values()))
    if missing == "impute":
        table.notes.append(f"{table.name}: values are missing in {counts}, on {table.where_all(incomplete)}.")
        return rows
    if not (rows & ~incomplete).any():
        raise InputError(f"`missing` drop leaves no row of {table.name}, which lacks values in {counts}")
    table.notes.append(
        f"{table.name}: {_rows_were(table, incomplete)} left out, because values are missing in {counts}."
    )
    return rows & ~incomplete


def _rows_were(table: Table, rows: Bools) -> str:
    count, where = int(rows.sum()), table.where_all(rows)
    return f"1 row ({where}) was" if count == 1 else f"{count:,} rows ({where}) were"


def _dataset(
    table: Table,
    chosen: list[int],
    features: list[Feature],
    labels: Labels | None,
    rows: Bools,
    layout: Layout,
    missing: Missing,
) -> Dataset:
    return Dataset(
        name=table.name,
        features=matrix_of(table, chosen, features, rows),
        columns=tuple(features),
        labels=labels.texts(rows) if labels else np.array([], dtype=np.str_),
        targets=labels.targets(rows) if labels else np.array([]),
        layout=layout,
        frame=None if table.frame is None else table.frame.iloc[rows, chosen],
        missing=missing,
        dropped_rows=table.rows - int(rows.sum()),
        inputs=(table.file,) if table.file else (),
        notes=tuple(dict.fromkeys(table.notes)),
    )
