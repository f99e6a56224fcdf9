"""From cells to a column of numbers or of words. Files and data frames both pass through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vcexplore.core.data.cells import ERROR_VALUES, GAPS, MISSING, bare_number, class_name, class_order, plain_number
from vcexplore.errors import InputError, quoted
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import Ambiguous, DecimalMark, decimal_mark_shown, is_number, parse_number
from vcexplore.types import Bools, Floats, Ints

#: Floats hold every whole number up to this.
EXACT_WHOLES = 2**53

_INFINITIES = frozenset(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity"))
_PLAIN = re.compile(r"[^/$€£¥₹]*[\d.,]")
_MOST_COUNTED = 2**16


@dataclass(frozen=True)
class Column:
    #: Numbers, with NaN where one is missing. For text, each row's place in `words`, or −1 where it is missing.
    values: NDArray[Any]
    #: None for a column of numbers.
    words: Sequence[str] | None = None
    #: How its cells were taken, where that is not plain.
    remark: str = ""
    #: Whether the file or frame itself says that these are categories.
    declared: bool = False
    #: That of its own numbers, where they were text.
    decimal_mark: DecimalMark | None = None

    @cached_property
    def missing(self) -> Bools:
        return np.asarray(np.isnan(self.values) if self.words is None else self.values < 0)

    def classes(self) -> tuple[Ints, list[str]]:
        """Each row's place among the distinct values, −1 where it is missing, and those values as sorted text."""
        spellings: Sequence[object]
        if self.words is None and (wholes := _small_wholes(self.values)) is not None:
            distinct = np.flatnonzero(np.bincount(wholes))
            places = np.zeros(distinct[-1] + 1, dtype=np.int64)
            places[distinct] = np.arange(len(distinct))
            return places[wholes], list(map(str, distinct.tolist()))
        if self.words is None:
            distinct = np.unique(self.values[~self.missing])
            spellings, codes = distinct.tolist(), np.where(self.missing, -1, np.searchsorted(distinct, self.values))
        else:
            spellings, codes = self.words, self.values
        names = [class_name(spelling) for spelling in spellings]
        ordered = sorted(set(names), key=class_order)
        return renumbered(codes, names, ordered), ordered

    def take(self, rows: Bools | Ints) -> "Column":
        if self.words is None:
            return Column(self.values[rows])
        codes = self.values[rows]
        left = [self.words[code] for code in np.unique(codes[codes >= 0]).tolist()]
        return Column(renumbered(codes, self.words, left), left, declared=self.declared)


def _small_wholes(values: NDArray[Any]) -> Ints | None:
    """Most classes are counted from 0 or 1, and can be told apart without sorting."""
    if not (len(values) and values.min() >= 0 and values.max() < _MOST_COUNTED):
        return None
    wholes = values.astype(np.int64)
    return wholes if np.array_equal(wholes, values) else None


def renumbered(codes: NDArray[Any], words: Sequence[str], new_words: Sequence[str]) -> Ints:
    """Places in `words` as places in `new_words`. A word that is not there becomes −1, and −1 stays."""
    place = {word: at for at, word in enumerate(new_words)}
    return np.take(np.array([*(place.get(word, -1) for word in words), -1], dtype=np.int64), codes)


def column_of(
    cells: Any, decimal_mark: DecimalMark | None, error: Callable[[int, str], InputError], literal: bool = False
) -> Column:
    """`cells` is a NumPy array or a pandas series. If `literal`, only an empty cell is missing among words."""
    if isinstance(cells, Column):
        return cells
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
        return Column(cells)
    codes, words = _distinct(cells)
    numeric = all(is_numeric(word) or word.lower() in MISSING for word in words)
    if numeric and not _only_look_numeric(words) and not (literal and "NA" in words):
        return _numbers(codes, words, decimal_mark, error)
    remark = ""
    gaps = {word for word in words if word.lower() in GAPS}
    if literal:
        gaps = set(filter(_is_void, gaps))
    elif "NA" in gaps and _are_codes([word for word in words if word not in gaps]):
        gaps.remove("NA")
        remark = "has codes in capitals, so NA was taken as one of them, and not as missing"
    kept = [word for word in dict.fromkeys(words) if word not in gaps]
    return Column(codes if len(kept) == len(words) else renumbered(codes, words, kept), kept, remark)


def spellings_of(cells: Any) -> Column:
    """Every cell as a word, even if it spells a number or a gap. Only an empty one is missing."""
    if isinstance(cells, Column):
        return cells
    codes, words = _distinct(cells)
    kept = [word for word in dict.fromkeys(words) if not _is_void(word)]
    return Column(codes if len(kept) == len(words) else renumbered(codes, words, kept), kept)


def to_float(number: Exact) -> float:
    return float(number if isinstance(number, Decimal) else Decimal(number.numerator) / number.denominator)


def is_numeric(text: str) -> bool:
    return plain_number(text) is not None or is_number(bare_number(text)) or text.lower() in _INFINITIES


def _is_void(word: str) -> bool:
    """Return whether a cell is empty or a spreadsheet's error value, which no flag can make a class."""
    return not word or word.lower() in ERROR_VALUES


def _only_look_numeric(words: list[str]) -> bool:
    """A blood pressure of 120/80 and a genotype of 2/2 are no fractions, and 4G is not four billion."""
    odd = [word.lower() for word in words if ("/" in word or word[-1:].isalpha()) and is_number(word)]
    pairs = [word.partition("/")[::2] for word in odd if "/" in word]
    if any(abs(float(above)) >= float(below) for above, below in pairs if plain_number(above) and plain_number(below)):
        return True
    suffixes = {word[-1] for word in odd if "/" not in word}
    return bool(suffixes) and "k" not in suffixes


def _distinct(cells: Any) -> tuple[NDArray[Any], list[str]]:
    import pandas as pd

    try:
        is_coded = hasattr(cells, "cat")
        codes, values = (cells.cat.codes.to_numpy(), cells.cat.categories) if is_coded else pd.factorize(cells)
    except (TypeError, NotImplementedError):
        # Lists and the like cannot be hashed.
        codes, values = pd.factorize(np.array([str(cell) for cell in cells], dtype=object))
    words = [value.decode(errors="replace") if isinstance(value, bytes) else str(value) for value in values.tolist()]
    return codes, [word.strip() for word in words]


def _are_codes(words: list[str]) -> bool:
    """Such as EU and AS, beside which NA is North America or Namibia; but not M and F, nor YES and NO."""
    telling = any(len(word) == 2 or word in ("EMEA", "APAC") for word in words if word not in ("NO", "OK"))
    return telling and all(len(word) > 1 and word.isalpha() and word.isupper() for word in words)


def _numbers(
    codes: NDArray[Any], words: list[str], file_mark: DecimalMark | None, error: Callable[[int, str], InputError]
) -> Column:
    present = [word for word in words if word.lower() not in MISSING]
    if present and len(present) == len(words) and codes.min() >= 0 and all(map(_is_long_whole, present)):
        wholes = np.array([int(word) for word in words])
        if wholes.max() > EXACT_WHOLES:
            return Column(wholes[codes])
    mark = _decimal_mark(present, file_mark)
    values: Floats = np.full(len(words) + 1, np.nan)
    remark = ""
    for at, word in enumerate(words):
        if word.lower() in MISSING:
            continue
        if (number := plain_number(word)) is not None and (mark == "." or "." not in word):
            values[at] = number
            continue
        try:
            exact = parse_number(bare_number(word), mark)
        except Ambiguous:
            problem = f"{word} could have decimals or thousands; write it without a thousands separator"
            raise error(int((codes == at).argmax()), problem) from None
        values[at] = float(word) if exact is None else to_float(exact)
        if not remark and exact is not None and not _PLAIN.fullmatch(word):
            remark = f"has values such as {quoted(word)}, which was read as {values[at]:g}"
    return Column(values[codes], remark=remark, decimal_mark=mark)


def _is_long_whole(word: str) -> bool:
    return word.isdecimal() and len(word) < 20 and int(word) < 2**63


def _decimal_mark(words: list[str], file_mark: DecimalMark | None) -> DecimalMark | None:
    """What the column's own numbers show, and failing that the file's."""
    if file_mark == "." and not any("," in word for word in words):
        return "."
    shown = {mark for mark in map(decimal_mark_shown, map(bare_number, words)) if mark}
    if not shown:
        return file_mark
    return shown.pop() if len(shown) == 1 else None
