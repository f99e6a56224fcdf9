"""Find a training set's columns in another table: by name where both have names, and otherwise by position."""

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.core.data.cells import ALWAYS_MISSING
from vcexplore.core.data.dataset import Dataset, Feature, Layout
from vcexplore.core.data.doubt import Fact
from vcexplore.intake.table.labels import label_column
from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import Table


def match_label_column(table: Table, layout: Layout, label: object, argument: str, labelled: bool) -> int | None:
    """Return the index of the column that matches the training set's labels, or None if unlabelled rows lack it."""
    if layout.label is None:
        return label_column(table, label) if labelled else None
    found: int | None
    if table.header and layout.has_header:
        found = _find_by_name(table, layout.label)
    else:
        found = layout.label_place if table.width == len(layout.names) + 1 else None
    if found is None and labelled:
        if table.header and layout.has_header:
            raise InputError(f"`{argument}` must have the column {quoted(layout.label)}, with the labels")
        raise InputError(f"`{argument}` must have {len(layout.names)} features, as `data` has, not {table.width - 1}")
    return found


def match_feature_columns(table: Table, training: Dataset, label_index: int | None, argument: str) -> list[int]:
    """Return the index in `table` of each of the training set's features."""
    layout, others = training.layout, [index for index in range(table.width) if index != label_index]
    if not (table.header and layout.has_header):
        if len(others) == len(layout.names):
            return [others[column.place] for column in training.columns]
        if len(others) == len(training.columns):
            return others
        raise InputError(f"`{argument}` must have {len(layout.names)} features, as `data` has, not {len(others)}")
    exact = {name: index for index, name in enumerate(table.names)}
    indices = []
    for column in training.columns:
        if (index := exact[column.name] if column.name in exact else _find_by_name(table, column.name)) is None:
            raise InputError(f"`{argument}` must have the columns of `data`, but it lacks {quoted(column.name)}")
        indices.append(index)
    unused = set(others).difference(indices)
    if extra := [table.names[index] for index in sorted(unused) if table.names[index] not in layout.names]:
        table.notes.append(Fact(f"{table.name}: left out, since {training.name} has no such column: {listed(extra)}."))
    return indices


def add_new_categories(table: Table, index: int, feature: Feature) -> Feature:
    """Return the training set's feature, with the categories that only this table has added at the end."""
    if not feature.is_categorical:
        return feature
    known = set(feature.categories)
    _, names = table.column(index, literal="NA" in known).classes()
    if new := [name for name in names if name not in known and name.lower() not in ALWAYS_MISSING]:
        table.note(index, f"has categories that the training set lacks: {listed(new)}")
    return feature._replace(categories=(*feature.categories, *new))


def _find_by_name(table: Table, name: str) -> int | None:
    """Return the index of the column with that name, or of the only one that is spelled nearly so, or None."""
    if name in table.names:
        return table.names.index(name)
    alike = [index for index, other in enumerate(table.names) if plain_name(other) == plain_name(name) != ""]
    return alike[0] if len(alike) == 1 else None
