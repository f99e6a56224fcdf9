"""From cells to a column of numbers or of words. Files and data frames both pass through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.cells import (
    ALWAYS_MISSING,
    ERROR_VALUES,
    MISSING,
    bare_number,
    class_name,
    class_order,
    plain_number,
)
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Ambiguous, DecimalMark, decimal_mark_shown, is_number, parse_number

#: Floats hold every whole number up to this.
EXACT_WHOLES = 2**53

_INFINITIES = frozenset(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity"))
_PLAIN = re.compile(r"[^/$€£¥₹]*[\d.,]")
_MOST_COUNTED = 2**16


@dataclass(frozen=True)
class Column:
    """A column of numbers, or of words coded as in a pandas Categorical."""

    #: Numbers, with NaN where one is missing. For text, each row's index in `words`, or −1 where it is missing.
    values: NDArray[Any]
    #: None for a column of numbers.
    words: Sequence[str] | None = None
    #: A note on how its cells were read, if they are not plain.
    remark: str = ""
    #: Whether the file or frame itself says that these are categories.
    declared: bool = False
    #: The decimal mark of its numbers, where they were text.
    decimal_mark: DecimalMark | None = None

    @cached_property
    def missing(self) -> Bools:
        return np.asarray(np.isnan(self.values) if self.words is None else self.values < 0)

    def classes(self) -> tuple[Ints, list[str]]:
        """Return each row's code, which is −1 for a missing value, and the sorted distinct values as text."""
        spellings: Sequence[object]
        if self.words is None and (wholes := _cast_small_integers(self.values)) is not None:
            distinct = np.flatnonzero(np.bincount(wholes))
            positions = np.zeros(distinct[-1] + 1, dtype=np.int64)
            positions[distinct] = np.arange(len(distinct))
            return positions[wholes], list(map(str, distinct.tolist()))
        if self.words is None:
            distinct = np.unique(self.values[~self.missing])
            spellings, codes = distinct.tolist(), np.where(self.missing, -1, np.searchsorted(distinct, self.values))
        else:
            spellings, codes = self.words, self.values
        names = [class_name(spelling) for spelling in spellings]
        ordered = sorted(set(names), key=class_order)
        return renumber_codes(codes, names, ordered), ordered

    def take(self, rows: Bools | Ints) -> "Column":
        if self.words is None:
            return Column(self.values[rows])
        codes = self.values[rows]
        left = [self.words[code] for code in np.unique(codes[codes >= 0]).tolist()]
        return Column(renumber_codes(codes, self.words, left), left, declared=self.declared)


def _cast_small_integers(values: NDArray[Any]) -> Ints | None:
    """Return the values as integers if all are small and not negative, since those can be counted without sorting."""
    if not (len(values) and values.min() >= 0 and values.max() < _MOST_COUNTED):
        return None
    wholes = values.astype(np.int64)
    return wholes if np.array_equal(wholes, values) else None


def renumber_codes(codes: NDArray[Any], words: Sequence[str], new_words: Sequence[str]) -> Ints:
    """Turn indices into `words` into indices into `new_words`. A word that is not there becomes −1, and −1 stays."""
    position = {word: index for index, word in enumerate(new_words)}
    return np.take(np.array([*(position.get(word, -1) for word in words), -1], dtype=np.int64), codes)


def column_of(
    cells: Any, decimal_mark: DecimalMark | None, error: Callable[[int, str], InputError], literal: bool = False
) -> Column:
    """Return an array or a series as a column of numbers, if all its cells are numbers, and otherwise of words.

    If `literal`, words such as NA are values. `error` makes the error about a row.
    """
    if isinstance(cells, Column):
        return cells
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
        return Column(cells)
    codes, words = _factorize(cells)
    numeric = all(is_numeric(word) or word.lower() in MISSING for word in words)
    if numeric and not _only_look_numeric(words) and not (literal and "NA" in words):
        return _parse_numbers(codes, words, decimal_mark, error)
    remark = ""
    missing = {word for word in words if word.lower() in ALWAYS_MISSING}
    if literal:
        missing = set(filter(_is_void, missing))
    elif "NA" in missing and _are_codes([word for word in words if word not in missing]):
        missing.remove("NA")
        remark = "has codes in capitals, so NA was taken as one of them, and not as missing"
    kept = [word for word in dict.fromkeys(words) if word not in missing]
    return Column(codes if len(kept) == len(words) else renumber_codes(codes, words, kept), kept, remark)


def spellings_of(cells: Any) -> Column:
    """Return every cell as a word, even a number or NA. Only an empty cell or an error value is missing."""
    if isinstance(cells, Column):
        return cells
    codes, words = _factorize(cells)
    kept = [word for word in dict.fromkeys(words) if not _is_void(word)]
    return Column(codes if len(kept) == len(words) else renumber_codes(codes, words, kept), kept)


def to_float(number: Exact) -> float:
    return float(number if isinstance(number, Decimal) else Decimal(number.numerator) / number.denominator)


def is_numeric(text: str) -> bool:
    """Return whether a text is a number in any accepted spelling, such as 1,5 or $3 or 12%."""
    return plain_number(text) is not None or is_number(bare_number(text)) or text.lower() in _INFINITIES


def _is_void(word: str) -> bool:
    """Return whether a cell is empty or a spreadsheet's error value, which no flag can make a class."""
    return not word or word.lower() in ERROR_VALUES


def _only_look_numeric(words: list[str]) -> bool:
    """Return whether the words are codes that only parse as numbers, as the blood pressure 120/80 and 4G do."""
    odd = [word.lower() for word in words if ("/" in word or word[-1:].isalpha()) and is_number(word)]
    pairs = [word.partition("/")[::2] for word in odd if "/" in word]
    if any(abs(float(above)) >= float(below) for above, below in pairs if plain_number(above) and plain_number(below)):
        return True
    suffixes = {word[-1] for word in odd if "/" not in word}
    return bool(suffixes) and "k" not in suffixes


def _factorize(cells: Any) -> tuple[NDArray[Any], list[str]]:
    """Return each cell's code, which is −1 for a missing value, and the distinct cells as stripped text."""
    codes, values = (
        (cells.cat.codes.to_numpy(), cells.cat.categories) if hasattr(cells, "cat") else factorize_values(cells)
    )
    words = [value.decode(errors="replace") if isinstance(value, bytes) else str(value) for value in values.tolist()]
    return codes, [word.strip() for word in words]


def _are_codes(words: list[str]) -> bool:
    """Return whether the words are codes such as EU and AS, beside which NA is a region. YES and NO are not."""
    telling = any(len(word) == 2 or word in ("EMEA", "APAC") for word in words if word not in ("NO", "OK"))
    return telling and all(len(word) > 1 and word.isalpha() and word.isupper() for word in words)


def _parse_numbers(
    codes: NDArray[Any], words: list[str], file_mark: DecimalMark | None, error: Callable[[int, str], InputError]
) -> Column:
    """Return a column of numbers, given the distinct words and the code of each row."""
    present = [word for word in words if word.lower() not in MISSING]
    if present and len(present) == len(words) and codes.min() >= 0 and all(map(_is_long_whole, present)):
        wholes = np.array([int(word) for word in words])
        if wholes.max() > EXACT_WHOLES:
            return Column(wholes[codes])
    mark = _find_decimal_mark(present, file_mark)
    values: Floats = np.full(len(words) + 1, np.nan)
    remark = ""
    for index, word in enumerate(words):
        if word.lower() in MISSING:
            continue
        if (number := plain_number(word)) is not None and (mark == "." or "." not in word):
            values[index] = number
            continue
        try:
            exact = parse_number(bare_number(word), mark)
        except Ambiguous:
            problem = f"{word} could have decimals or thousands; write it without a thousands separator"
            raise error(int((codes == index).argmax()), problem) from None
        values[index] = float(word) if exact is None else to_float(exact)
        if not remark and exact is not None and not _PLAIN.fullmatch(word):
            remark = f"has values such as {quoted(word)}, which was read as {values[index]:g}"
    return Column(values[codes], remark=remark, decimal_mark=mark)


def _is_long_whole(word: str) -> bool:
    return word.isdecimal() and len(word) < 20 and int(word) < 2**63


def _find_decimal_mark(words: list[str], file_mark: DecimalMark | None) -> DecimalMark | None:
    """Return the mark that the column's own numbers show, or else the file's. Return None if they show both."""
    if file_mark == "." and not any("," in word for word in words):
        return "."
    shown = {mark for mark in map(decimal_mark_shown, map(bare_number, words)) if mark}
    if not shown:
        return file_mark
    return shown.pop() if len(shown) == 1 else None


def factorize_values(values: Any) -> tuple[Ints, Any]:
    """Return `pandas.factorize` of the values, comparing them as text if they cannot be hashed."""
    import pandas as pd

    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):
        # Lists and the like cannot be hashed.
        codes, distinct = pd.factorize(np.array([str(value) for value in values], dtype=object))
    return codes, distinct
