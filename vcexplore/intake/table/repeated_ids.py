"""Identifiers that repeat, and so show that the rows are not independent cases."""

import re
import shlex
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import ALWAYS_MISSING
from vcexplore.core.data.doubt import Doubt
from vcexplore.intake.table.columns import Column, factorize_values
from vcexplore.intake.table.names import names_cases
from vcexplore.intake.table.table import Table

# Fewer values than this are categories sooner than identifiers.
_LEAST_IDS = 10
# So many values do not all occur equally often by chance. A design may see to it, but its cells are then larger.
_LEAST_EVEN_VALUES, _MOST_COPIES = 30, 10
# A random sample repeats a few of its cases too.
_MOST_DISTINCT, _LEAST_REPEATED_ERRORS = 0.8, 3
_LEAST_CLUSTERS, _CHANCE = 20, 1e-6
_SAMPLE_ROWS = 200
# A numbered name, a separator, and the number of a part.
_PART = re.compile(r"(\S{0,200}\d[^\s\d]{0,20}?)[-_./#][A-Za-z]*[-_]?\d+(\.[A-Za-z]\w*)?")


class Repeats(NamedTuple):
    """A column whose values repeat, with a phrase that says how."""

    table: Table
    column_index: int
    evidence: str

    def doubt(self, overruling: str) -> Doubt:
        """Return the doubt that these repeats raise. `overruling` completes "overrule this …"."""
        column = self.table.column_name(self.column_index)
        return Doubt(
            f"{column} repeats ({self.evidence}), so the rows seem not to be independent cases",
            "keep one row for each case, or let those that belong together count once with --group "
            f"{flag_for(self.table, self.column_index)}; if every row is a separate case, overrule this {overruling}",
        )


def flag_for(table: Table, index: int, value: str | None = None) -> str:
    """Return COLUMN, or COLUMN=VALUE, quoted as the value of a flag in a shell."""
    name = table.names[index] if table.names[index].isprintable() and "," not in table.names[index] else str(index + 1)
    return shlex.quote(name if value is None else f"{name}={value if len(value) <= 40 else 'VALUE'}")


def find_repeats(table: Table, index: int, groups: Ints | None) -> Repeats | None:
    """Return the identifier that repeats most in a column, or None. Repeats within one group do not count."""
    values = _raw_values(table, index)
    if _are_surely_distinct(values):
        return None
    codes, distinct = factorize_values(values)
    if len(distinct) == table.rows:
        return None
    sizes = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    for position in np.flatnonzero(sizes > 1)[:_LEAST_IDS].tolist():
        sizes[position] *= str(distinct[position]).strip().lower() not in ALWAYS_MISSING
    if not (sizes > 1).any():
        return None
    # One value tells no rows apart, and a few sites may each have many of the groups.
    is_category = len(distinct) < (2 if groups is None else _LEAST_IDS)
    if is_category and not names_cases(table.header[index] if table.header else ""):
        return None
    if groups is not None:
        group_of = np.zeros(len(distinct), dtype=np.int64)
        group_of[codes[codes >= 0]] = groups[codes >= 0]
        sizes *= np.bincount(codes[(codes >= 0) & (group_of[codes] != groups)], minlength=len(sizes)) > 0
        if not (sizes > 1).any():
            return None
    worst = int(sizes.argmax())
    value, across = quoted(str(distinct[worst]).removesuffix(".0")), "" if groups is None else ", in several groups"
    return Repeats(table, index, f"{value} occurs {sizes[worst]:,} times{across}")


def find_copies(table: Table, index: int, labels: Ints, predicted: Ints | None) -> Repeats | None:
    """Return how a column of any name shows that rows are copies or parts of one case, or None if it does not.

    Without labels, `labels` is 0 everywhere.
    """
    values = _raw_values(table, index)
    if _are_surely_distinct(values):
        return None
    codes, distinct = factorize_values(values)
    if len(distinct) < _LEAST_CLUSTERS or codes.min() < 0:
        return None
    count, sizes = len(distinct), np.bincount(codes)
    if count >= _LEAST_EVEN_VALUES and 1 < sizes.min() == sizes.max() <= _MOST_COPIES:
        return Repeats(table, index, f"each of its {count:,} values occurs {sizes[0]} times")
    # Rows that were sorted by a rounded score stand together too, so numbers must be whole.
    is_name = values.dtype.kind != "f" or bool((distinct == np.floor(distinct)).all())
    if is_name and (np.diff(codes) >= 0).all() and _are_clusters(codes, labels):
        return Repeats(table, index, f"each of its {count:,} values has a run of rows with one label")
    # Where only right and wrong are known, a number may be what decided between them.
    if predicted is None or (not labels.any() and values.dtype.kind in "iuf"):
        return None
    # Separate cases that merely share a value would sometimes differ in their label or prediction.
    outcomes = labels.astype(np.int64) * (int(predicted.max()) + 1) + predicted
    repeated_errors = np.count_nonzero(np.bincount(codes[labels != predicted]) > 1)
    is_telling = (
        _LEAST_EVEN_VALUES <= count <= _MOST_DISTINCT * table.rows and repeated_errors >= _LEAST_REPEATED_ERRORS
    )
    if is_telling and _split_finely(codes, outcomes):
        return Repeats(table, index, f"it has {count:,} values in {table.rows:,} rows, each with one outcome")
    return None


def doubt_stems(start: Table, index: int, labels: Ints) -> Doubt | None:
    """Return a doubt if names such as scan12_slice3.png come in families that share their label.

    `start` has a table's first rows, and `labels` those of the whole table.
    """
    names = list(_raw_values(start, index)) if _PART.fullmatch(str(np.asarray(_raw_values(start, index))[0])) else []
    stems = [match[1] if (match := _PART.fullmatch(str(name))) else str(name) for name in names]
    if not stems or not _are_clusters(factorize_values(np.array(stems, dtype=object))[0], labels[: start.rows]):
        return None
    return Doubt(
        f"the names in {start.column_name(index)} come in families, such as {quoted(stems[0])}, that each have one "
        "label, so the rows seem to be parts or variants of fewer cases",
        "add a column with each row's family, and give it as --group; if every row is a separate case, overrule this "
        f"with --drop {flag_for(start, index)}",
    )


def sample_values(table: Table, index: int) -> list[str]:
    """Return the distinct values, as text, in rows that are spread evenly over a column. Missing ones are left out."""
    values = _raw_values(table, index)
    spread = getattr(values, "iloc", values)[:: max(1, table.rows // _SAMPLE_ROWS)]
    return [str(value).strip() for value in factorize_values(spread)[1].tolist()]


def factorize_column(table: Table, index: int) -> tuple[Ints, Any]:
    """Return `pandas.factorize` of a column's cells, without parsing them."""
    return factorize_values(_raw_values(table, index))


def _are_clusters(codes: Ints, labels: Ints) -> bool:
    """Return whether most rows fall into many sets that each have one label, far beyond chance."""
    sets = int(codes.max()) + 1
    same_by_chance = float(((np.bincount(labels) / len(labels)) ** 2).sum())
    is_telling = _LEAST_CLUSTERS <= sets <= len(codes) / 2 and same_by_chance ** (len(codes) - sets) < _CHANCE
    return is_telling and _split_finely(codes, labels)


def _split_finely(codes: Ints, outcomes: Ints) -> bool:
    """Return whether the rows of each code share one outcome, although there are far more codes than outcomes."""
    outcome_of = np.zeros(int(codes.max()) + 1, dtype=np.int64)
    outcome_of[codes] = outcomes
    return len(outcome_of) > 2 * len(np.unique(outcome_of)) and np.array_equal(outcome_of[codes], outcomes)


def _are_surely_distinct(values: Any) -> bool:
    """Return True only if no value repeats. Sorting numbers is several times quicker than `pandas.factorize`."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        keys = values
    elif getattr(values.dtype, "storage", "").startswith("pyarrow") and values.dtype == "string":
        keys = np.concatenate([_hash_texts(chunk) for chunk in values.array.__arrow_array__().chunks if len(chunk)])
    else:
        return False
    ordered = np.sort(keys)
    return not (ordered[1:] == ordered[:-1]).any()


def _hash_texts(texts: Any) -> NDArray[np.uint64]:
    """Return a hash of the last 32 bytes of each text in an Arrow array. Equal texts get equal hashes."""
    texts = texts.cast("large_string")
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
    padded = bytes(32) + (b"" if data is None else data[bounds[0] : bounds[-1]].to_pybytes())
    # Element i is the eight bytes from byte i on, as one number.
    words = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))
    lengths, ends = np.diff(bounds), bounds[1:] - bounds[0] + 32
    hashes = np.zeros(len(texts), dtype=np.uint64)
    for back in range(8, min(32, int(lengths.max()) + 7) + 1, 8):
        word = words[ends - back]
        if back > lengths.min():
            # Drop the bytes that belong to the text before.
            word >>= (8 * np.clip(back - lengths, 0, 8)).astype(np.uint64)
        hashes += (word ^ (word >> np.uint64(29))) * np.uint64(pow(0x9E3779B97F4A7C15, back // 8, 2**64))
    return hashes


def _raw_values(table: Table, index: int) -> Any:
    """Return a column's cells without parsing them, which is far quicker for a million names."""
    cells = table.cells[index]
    if not isinstance(cells, Column):
        return cells
    return cells.values if cells.words is None else np.array([*cells.words, None], dtype=object)[cells.values]
