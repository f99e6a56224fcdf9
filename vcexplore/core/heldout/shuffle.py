"""The one shuffle behind every split and tie-break.

A permutation drawn from the seed alone is not independent of the data: nearly everyone keeps the default seed, so every
sorted file of one length would meet the same lopsided split. Here the rows are put in a canonical order, and the
permutation is drawn from a SHA-256 of their values and the seed. The order in which they came then has no effect.
"""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.types import Floats, Ints

_HASHED_AT_ONCE = 1 << 20


def shuffled_rows(*columns: NDArray[Any], seed: int) -> Ints:
    """The places of the rows, in a random order. Each argument is a column or a matrix, of numbers or of text.

    Text counts by its rank among its column's values. Codes for categories must not depend on the order of the rows.
    """
    table = _table_of(columns)
    order = np.argsort(_whole_rows(table))
    return _generator(table, seed, order).permutation(order)


def renumbered_groups(groups: Ints, *columns: NDArray[Any], seed: int) -> Ints:
    """Each row's group, numbered anew at random. Only what the rows of a group hold counts, and not its old number."""
    table = _table_of(columns)
    kinds = np.unique(_whole_rows(table), return_inverse=True)[1]
    generator = _generator(table, seed, np.argsort(kinds))
    # A sum of random marks, one for each kind of row, tells a group's rows whatever their order.
    marks = generator.integers(2**64, size=int(kinds.max()) + 1, dtype=np.uint64)
    contents = np.zeros(int(groups.max()) + 1, dtype=np.uint64)
    np.add.at(contents, groups, marks[kinds])
    order = np.argsort(contents)
    numbers = np.empty_like(order)
    numbers[order] = _generator((contents[order] >> 40).astype(np.float64), seed).permutation(len(order))
    renumbered: Ints = numbers[groups]
    return renumbered


def _table_of(columns: tuple[NDArray[Any], ...]) -> Floats:
    """Big-endian, so that the bytes of a row sort as its numbers do, with one spelling of 0 and one of NaN."""
    numbers = [each if each.dtype.kind in "biuf" else np.unique(each, return_inverse=True)[1] for each in columns]
    blocks = [each.reshape(len(each), -1) for each in numbers]
    table = np.empty((len(blocks[0]), sum(block.shape[1] for block in blocks)), dtype=">f8")
    np.concatenate(blocks, axis=1, out=table)
    table += 0.0
    table[np.isnan(table)] = np.nan
    return table


def _whole_rows(table: Floats) -> NDArray[np.void]:
    return table.view(f"V{table.itemsize * table.shape[1]}").ravel()


def _generator(rows: Floats, seed: int, order: Ints | None = None) -> np.random.Generator:
    """Values are hashed in single precision, since formats differ in the last digits that they keep."""
    digest = hashlib.sha256(f"{seed} {rows.shape}".encode())
    step = max(1, _HASHED_AT_ONCE * len(rows) // max(1, rows.size))
    with np.errstate(over="ignore"):
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            digest.update(rows[part if order is None else order[part]].astype("<f4").tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest(), "big"))
