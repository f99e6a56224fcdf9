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
    """Return the rows' indices in a random order. Each argument is a column or a matrix, of numbers or of text.

    Text counts by its rank among its column's values. Codes for categories must not depend on the order of the rows.
    """
    table = _stack_columns(columns)
    order = np.argsort(_rows_as_bytes(table))
    return _seed_generator(table, seed, order).permutation(order)


def renumbered_groups(groups: Ints, *columns: NDArray[Any], seed: int) -> Ints:
    """Return each row's group, numbered anew at random. Only a group's rows count, and not its old number."""
    table = _stack_columns(columns)
    kinds = np.unique(_rows_as_bytes(table), return_inverse=True)[1]
    generator = _seed_generator(table, seed, np.argsort(kinds))
    # A sum of random marks, one for each kind of row, tells a group's rows whatever their order.
    marks = generator.integers(2**64, size=int(kinds.max()) + 1, dtype=np.uint64)
    contents = np.zeros(int(groups.max()) + 1, dtype=np.uint64)
    np.add.at(contents, groups, marks[kinds])
    order = np.argsort(contents)
    numbers = np.empty_like(order)
    numbers[order] = _seed_generator((contents[order] >> 40).astype(np.float64), seed).permutation(len(order))
    renumbered: Ints = numbers[groups]
    return renumbered


def _stack_columns(columns: tuple[NDArray[Any], ...]) -> Floats:
    """Return the columns as one big-endian matrix, whose rows sort as bytes, with one spelling of 0 and of NaN."""
    numbers = [each if each.dtype.kind in "biuf" else np.unique(each, return_inverse=True)[1] for each in columns]
    blocks = [each.reshape(len(each), -1) for each in numbers]
    table = np.empty((len(blocks[0]), sum(block.shape[1] for block in blocks)), dtype=">f8")
    np.concatenate(blocks, axis=1, out=table)
    table += 0.0
    table[np.isnan(table)] = np.nan
    return table


def _rows_as_bytes(table: Floats) -> NDArray[np.void]:
    return table.view(f"V{table.itemsize * table.shape[1]}").ravel()


def _seed_generator(rows: Floats, seed: int, order: Ints | None = None) -> np.random.Generator:
    """Return a generator seeded by a hash of the rows, in single precision, since formats keep different digits."""
    digest = hashlib.sha256(f"{seed} {rows.shape}".encode())
    step = max(1, _HASHED_AT_ONCE * len(rows) // max(1, rows.size))
    with np.errstate(over="ignore"):
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            digest.update(rows[part if order is None else order[part]].astype("<f4").tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest(), "big"))
