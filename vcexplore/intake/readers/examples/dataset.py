"""Labelled examples from a file, a data frame or arrays."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Missing
from vcexplore.core.data.dataset import Dataset, Feature, Layout
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.readers.examples import doubts
from vcexplore.intake.readers.examples.features import Wishes, chosen_columns, feature_of, matrix_of, note_categories
from vcexplore.intake.readers.examples.holders import open_examples
from vcexplore.intake.readers.examples.ignored_labels import KeptLabels, keep_labelled_rows
from vcexplore.intake.readers.examples.matching import add_new_categories, match_feature_columns, match_label_column
from vcexplore.intake.readers.examples.side_columns import add_baseline, add_slices, find_column, read_groups
from vcexplore.intake.readers.heldout.arrays import refuse_other_orders
from vcexplore.intake.table.labels import Labels, label_column, labels_in, note_odd_classes, refuse_a_summary
from vcexplore.intake.table.table import Table


class Reading(NamedTuple):
    """The user's options for reading a data set. Columns are names, or numbers from 1."""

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
    #: For a gate: the slices, and the baseline's predictions. Each is a column, or the values themselves.
    by: Any = None
    baseline: Any = None


def read_dataset(data: Any, reading: Reading, name: str = "data") -> Dataset:
    """Return the examples in a file or in memory. `name` is what messages call data that are no file."""
    table, apart, first_index = open_examples(name, data, reading.label, reading.sheet, reading.encoding)
    label_index = None if apart else label_column(table, reading.label)
    group_index = find_column(table, "group", reading.group, label_index)
    baseline_index = find_column(table, "baseline", reading.baseline, label_index)
    whole_table = table
    if reading.certifies:
        inputs, label = data if isinstance(data, tuple) and len(data) == 2 else (data, reading.label)
        beside = {"label": label, "group": reading.group, "by": reading.by, "baseline": reading.baseline}
        refuse_other_orders([("data", inputs), *beside.items()])
        kept = keep_labelled_rows(apart or table, label_index or 0, reading.ignore_label)
    else:
        kept = KeptLabels(np.ones(table.rows, dtype=np.bool_), labels_in(apart or table, label_index or 0), None, [])
    group, groups, group_doubts = read_groups(table, reading.group, kept.rows)
    labels, table = kept.labels, table if kept.rows.all() else table.take(kept.rows)
    refuse_a_summary(table, labels.codes)

    candidates = [index for index in range(table.width) if index != label_index]
    wishes = _resolve_wishes(table, reading, label_index, _without_none(group_index, baseline_index))
    is_named = reading.is_fitted and reading.needed and set(reading.needed) <= set(table.names)
    offered = [index for index in candidates if index in wishes.needed or not is_named]
    chosen, identifiers = chosen_columns(table, offered, wishes)
    rows = _usable_rows(table, chosen, labels, reading.missing)
    position_of = {index: position_of for position_of, index in enumerate(candidates)}
    features = [feature_of(table, index, position_of[index], rows) for index in chosen]
    if not reading.own_encoding:
        note_categories(table, chosen, features)
    note_odd_classes(labels, rows)
    names = tuple(table.names[index] for index in candidates)
    label = None if label_index is None else table.names[label_index]
    layout = Layout(names, table.header is not None, label, label_index, first_index)
    source_rows = np.flatnonzero(kept.rows)[rows]
    dataset = replace(
        _build_dataset(table, chosen, features, labels, rows, layout, reading.missing),
        group=group,
        groups=None if groups is None else np.unique(groups[rows], return_inverse=True)[1],
        identifiers=tuple(position for position, index in enumerate(chosen) if index in identifiers),
        dropped_rows=len(kept.rows) - len(source_rows),
        source_rows=None if len(source_rows) == len(kept.rows) else source_rows,
        dependence=tuple(doubts.repeated_identifiers(table, {*wishes.keep, *_without_none(label_index)}, groups)),
    )
    if not reading.certifies:
        return dataset

    decided = {*wishes.keep, *wishes.drop, *_without_none(label_index, group_index)}
    used = kept.rows.copy()
    used[kept.rows] = rows
    roles = {label_index: "label", baseline_index: "baseline"}
    dataset = add_slices(dataset, whole_table, reading.by, used, roles, wishes)
    dataset = add_baseline(dataset, whole_table, reading.baseline, used, reading.ignore_label)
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
            *dataset.doubts,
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
    """Read further rows, such as a test set, with the columns and categories of `training`.

    `argument` gave them. `label` counts only if the training set's labels came apart from its features.
    """
    layout = training.layout
    table, apart, _ = open_examples(name, data, label, sheet, encoding, layout, labelled)
    label_index = None if apart else match_label_column(table, layout, label, argument, labelled)
    labels = labels_in(apart or table, label_index or 0, training.classes) if labelled else None
    chosen = match_feature_columns(table, training, label_index, argument)
    rows = _usable_rows(table, chosen, labels, training.missing)
    features = [
        add_new_categories(table, index, feature) for index, feature in zip(chosen, training.columns, strict=True)
    ]
    dataset = _build_dataset(table, chosen, features, labels, rows, layout, training.missing)
    if unknown := [other for other in dataset.classes if other not in training.classes]:
        raise InputError(
            f"`{argument}` has the class {quoted(unknown[0])}, which `data` lacks; it has {listed(training.classes)}"
        )
    return dataset


def _without_none(*indices: int | None) -> list[int]:
    return [index for index in indices if index is not None]


def _resolve_wishes(table: Table, reading: Reading, label_index: int | None, no_inputs: list[int]) -> Wishes:
    """Return the indices of the columns to drop, to keep and that the model needs, and refuse contradictions.

    The columns `no_inputs` serve another argument, and are dropped unless they are kept or needed.
    """
    drop, keep = table.find_all("drop", reading.drop), table.find_all("keep", reading.keep)
    for argument, indices in (("drop", drop), ("keep", keep)):
        if label_index is not None and label_index in indices:
            raise InputError(f"`{argument}` names {table.column_name(label_index)}, which holds the labels")
    if both := [index for index in drop if index in keep]:
        raise InputError(f"`drop` and `keep` both name {table.column_name(both[0])}")
    needed = {index for index, name in enumerate(table.names) if reading.needed is None or name in reading.needed}
    # A fitted model that does not name its columns gets X whole, or every column of a table but these and the labels.
    takes_the_rest = reading.is_fitted and reading.needed is None and label_index is not None
    drop += [index for index in no_inputs if index not in keep and (takes_the_rest or index not in needed)]
    return Wishes(set(drop), set(keep), needed, reading.texts)


def _usable_rows(table: Table, chosen: Sequence[int], labels: Labels | None, missing: Missing) -> Bools:
    """Return a mask of the rows that have a label and, unless values are imputed, no missing value."""
    rows = np.ones(table.rows, dtype=np.bool_)
    if labels is not None and (unlabelled := labels.codes < 0).any():
        table.notes.append(
            Fact(f"{table.name}: {_rows_were(table, unlabelled)} left out, because the label is missing.")
        )
        rows &= ~unlabelled
    missing_masks = {
        index: mask for index in chosen if (mask := table.column(index).missing).any() and (mask & rows).any()
    }
    if not missing_masks:
        return rows
    counts = listed([f"{table.names[index]} ({int((mask & rows).sum()):,})" for index, mask in missing_masks.items()])
    incomplete: Bools = rows & np.logical_or.reduce(list(missing_masks.values()))
    if missing == "impute":
        table.notes.append(Fact(f"{table.name}: values are missing in {counts}, on {table.where_all(incomplete)}."))
        return rows
    if not (rows & ~incomplete).any():
        raise InputError(f"`missing` drop leaves no row of {table.name}, which lacks values in {counts}")
    table.notes.append(
        Fact(f"{table.name}: {_rows_were(table, incomplete)} left out, because values are missing in {counts}.")
    )
    return rows & ~incomplete


def _rows_were(table: Table, rows: Bools) -> str:
    """Return the start of a note on those rows, such as "2 rows (lines 4 and 7) were"."""
    count, where = int(rows.sum()), table.where_all(rows)
    return f"1 row ({where}) was" if count == 1 else f"{count:,} rows ({where}) were"


def _build_dataset(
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
