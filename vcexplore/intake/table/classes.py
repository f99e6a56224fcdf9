"""The one rule for when two labels are the same class.

Labels are compared letter for letter. Only two spellings are certain enough to be undone: in a column of nothing but
numbers, 1, 1.0 and +1 are one class; and in a column of nothing but truths, so are true, True and TRUE.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.base.errors import InputError, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import ALWAYS_MISSING, MISSING, TRUTHS, class_order, plain_number
from vcexplore.intake.table.columns import Column, renumber_codes
from vcexplore.intake.table.table import Table

_WHOLE = re.compile(r"([-+]?)(0|[1-9][0-9]*)(?:[.,]0+)?")
# As `numpy.savetxt` writes every number.
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]{6,}e[-+][0-9]{2}")


class Classes(NamedTuple):
    """A column as class names and a code for each row, as `pandas.factorize` gives them."""

    #: Each row's index in `names`, or −1 where its cell is missing.
    codes: Ints
    #: Numbers in their order, and then words.
    names: list[str]


def _column_as_written(table: Table, index: int) -> Column:
    """Return a column as text, or as numbers if the source itself stores numbers."""
    cells = table.cells[index]
    if table.find_texts is not None or not isinstance(cells, np.ndarray) or cells.dtype.kind not in "iuf":
        return table.spelled(index)
    if cells.dtype.kind == "f" and (rounded := np.abs(cells) >= 2.0 ** (np.finfo(cells.dtype).nmant + 1)).any():
        row = int(rounded.argmax())
        raise table.error(
            row,
            index,
            f"{cells[row]:.17g} is too large for a float to tell it from its neighbours; save the column as whole "
            "numbers or as text",
        )
    return Column(cells)


def classes_in(table: Table, index: int, known: Sequence[str] | None = None, *, literal: bool = False) -> Classes:
    """Return the classes in a column. `known` has those of the labels that it is to be compared with.

    If `literal`, words such as NA and ? are classes, and only an empty cell is missing.
    """
    column = _column_as_written(table, index)
    if column.words is None:
        codes, words = column.classes()
        names = dict(zip(words, words, strict=True))
    else:
        codes, words = column.values, list(column.words)
        present = [word for word in words if word.lower() not in MISSING]
        respelled = _choose_spelling(present if known is None else known, table.decimal_mark == ",")
        missing_words = (
            set()
            if literal
            else _missing_words(table, index, column, MISSING if respelled is not _as_text else ALWAYS_MISSING)
        )
        names = {word: respelled(word) for word in words if word not in missing_words or word in (known or ())}
    if known is not None:
        names = _respell_as_known(table, index, names, known)
    ordered = sorted(set(names.values()), key=class_order)
    if ordered != words:
        codes = renumber_codes(codes, [names.get(word, "") for word in words], ordered)
    return Classes(codes, ordered)


def find_class(typed: object, names: Sequence[str]) -> int | None:
    """Return the index in `names` of the class that a user means by a value, or None.

    >>> find_class(1.0, ["0", "1"]), find_class("true", ["False", "True"]), find_class("3.10", ["3.1", "3.9.2"])
    (1, 1, None)
    """
    text = str(typed).strip()
    present = [name for name in names if name.lower() not in MISSING]
    name = text if text in names else _choose_spelling(present, False)(text)
    return names.index(name) if name in names else None


def lookalikes(names: Sequence[str]) -> str | None:
    """Return the first two names that look alike, such as a and A or 3.1 and 3.10, as a phrase, or None."""
    return first_twins(names, rough_spelling)


def first_twins(names: Sequence[str], key: Callable[[str], object]) -> str | None:
    """Return the first two names that have the same key, as a message shows them."""
    first_spelling: dict[object, str] = {}
    for name in names:
        if (other := first_spelling.setdefault(key(name), name)) != name:
            return f"{quoted(other)} and {quoted(name)}"
    return None


def rough_spelling(name: str) -> float | str:
    """Return a name's value if it is a number, and otherwise its letters without case, blanks or dots."""
    number = plain_number(name)
    if number is not None and abs(number) < 2**53:
        return number
    return re.sub(r"[\s_.]+", "", unicodedata.normalize("NFKC", name).casefold())


def _choose_spelling(labels: Collection[str], decimal_comma: bool) -> Callable[[str], str]:
    """Return the function that gives a cell its class name, for labels that are booleans, numbers or text."""
    if all(label.lower() in TRUTHS for label in labels):
        return lambda word: word.title() if word.lower() in TRUTHS else _as_text(word)
    mark = "," if decimal_comma else "."
    if all(plain_number(label.replace(mark, ".")) is not None for label in labels):
        return lambda word: _as_number(word, mark)
    return _as_text


def _as_text(word: str) -> str:
    """Return a word in Unicode's composed form, so that é is one letter however it is stored."""
    return word if word.isascii() else unicodedata.normalize("NFC", word)


def _as_number(word: str, mark: str) -> str:
    """Return a number's standard spelling, such as 1 for +1.0. `mark` is the decimal mark."""
    number = word.replace(mark, ".")
    if "," in number or plain_number(number) is None:
        return _as_text(word)
    if _SCIENTIFIC.fullmatch(number):
        number = repr(float(number))
    if whole := _WHOLE.fullmatch(number):
        return "-" * (whole[1] == "-" and whole[2] != "0") + whole[2]
    return number


def _missing_words(table: Table, index: int, column: Column, spellings: Collection[str]) -> set[str]:
    """Return the column's words that mark a missing value. NA may be a code, such as Namibia's."""
    words = column.words or ()
    missing_words = {word for word in words if word.lower() in spellings}
    if "NA" in missing_words and spellings is ALWAYS_MISSING and "NA" in (table.column(index).words or ()):
        missing_words.remove("NA")
    return missing_words


def _respell_as_known(table: Table, index: int, names: dict[str, str], known: Sequence[str]) -> dict[str, str]:
    """Respell numbers as the `known` classes do, such as 7 as 07, or refuse if they may be different classes."""
    own = set(names.values())
    unseen = {plain_number(name): name for name in set(known) - own}
    twins = {name: unseen[number] for name in own.difference(known) if (number := _exact_value(name)) in unseen}
    if not twins:
        return names
    name, label = min(twins.items())
    if not (_are_distinct_numbers(own) and _are_distinct_numbers(known) and (_is_padded(own) or _is_padded(known))):
        raise InputError(
            f"{table.name}, {table.column_name(index)}: it has {name} and never {label}, which the labels have. They "
            "may be one class or two: spell them alike, or if they differ, put a letter before every code"
        )
    table.note(index, f"writes its numbers in another way than the labels, so {name} was taken as {label}")
    return {word: twins.get(name, name) for word, name in names.items()}


def _exact_value(name: str) -> float:
    """Return a name's number, or NaN if it is no number or too large for a float to hold exactly."""
    number = plain_number(name)
    return number if number is not None and abs(number) < 2**53 else float("nan")


def _are_distinct_numbers(names: Collection[str]) -> bool:
    return len({plain_number(name) for name in names} - {None}) == len(names)


def _is_padded(names: Collection[str]) -> bool:
    """Return whether all numbers have one width, as 007 and 042, or 0.50 and 0.25. Beside those, 1.00 is 1."""
    fractions = [name for name in names if "." in name]
    widths = {len(name.partition(".")[2]) for name in fractions} or set(map(len, names))
    return len(names) > 1 and len(widths) == 1
