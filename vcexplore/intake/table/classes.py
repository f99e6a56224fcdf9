"""The one rule for when two labels are the same class.

Labels are compared letter for letter. Only two spellings are certain enough to be undone: in a column of nothing but
numbers, 1, 1.0 and +1 are one class; and in a column of nothing but truths, so are true, True and TRUE.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from vcexplore.core.data.cells import GAPS, MISSING, TRUTHS, class_order, plain_number
from vcexplore.errors import InputError, quoted
from vcexplore.intake.table.columns import Column, renumbered
from vcexplore.intake.table.table import Table
from vcexplore.types import Ints

_WHOLE = re.compile(r"([-+]?)(0|[1-9][0-9]*)(?:[.,]0+)?")
# As `numpy.savetxt` writes every number.
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]{6,}e[-+][0-9]{2}")


class Classes(NamedTuple):
    #: Each row's place in `names`, or −1 where its cell is missing.
    codes: Ints
    #: Numbers in their order, and then words.
    names: list[str]


def _written(table: Table, at: int) -> Column:
    """Words, unless the source itself holds numbers."""
    cells = table.cells[at]
    if table.find_texts is not None or not isinstance(cells, np.ndarray) or cells.dtype.kind not in "iuf":
        return table.spelled(at)
    if cells.dtype.kind == "f" and (rounded := np.abs(cells) >= 2.0 ** (np.finfo(cells.dtype).nmant + 1)).any():
        row = int(rounded.argmax())
        raise table.error(
            row,
            at,
            f"{cells[row]:.17g} is too large for a float to tell it from its neighbours; save the column as whole "
            "numbers or as text",
        )
    return Column(cells)


def classes_in(table: Table, at: int, known: Sequence[str] | None = None, *, literal: bool = False) -> Classes:
    """The classes in a column. `known` has those of the labels that it is to be compared with.

    If `literal`, words such as NA and ? are classes, and only an empty cell is missing.
    """
    column = _written(table, at)
    if column.words is None:
        codes, words = column.classes()
        names = dict(zip(words, words, strict=True))
    else:
        codes, words = column.values, list(column.words)
        present = [word for word in words if word.lower() not in MISSING]
        respelled = _respelling(present if known is None else known, table.decimal_mark == ",")
        gaps = set() if literal else _gaps(table, at, column, MISSING if respelled is not _as_text else GAPS)
        names = {word: respelled(word) for word in words if word not in gaps or word in (known or ())}
    if known is not None:
        names = _as_known(table, at, names, known)
    ordered = sorted(set(names.values()), key=class_order)
    if ordered != words:
        codes = renumbered(codes, [names.get(word, "") for word in words], ordered)
    return Classes(codes, ordered)


def place_of(typed: object, names: Sequence[str]) -> int | None:
    """The class that a user means by a value, if there is one.

    >>> place_of(1.0, ["0", "1"]), place_of("true", ["False", "True"]), place_of("3.10", ["3.1", "3.9.2"])
    (1, 1, None)
    """
    text = str(typed).strip()
    present = [name for name in names if name.lower() not in MISSING]
    name = text if text in names else _respelling(present, False)(text)
    return names.index(name) if name in names else None


def lookalikes(names: Sequence[str]) -> str | None:
    """Return the first two such as a and A, or 3.1 and 3.10. They may be meant to differ, so they are kept apart."""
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


def _respelling(labels: Collection[str], decimal_comma: bool) -> Callable[[str], str]:
    if all(label.lower() in TRUTHS for label in labels):
        return lambda word: word.title() if word.lower() in TRUTHS else _as_text(word)
    mark = "," if decimal_comma else "."
    if all(plain_number(label.replace(mark, ".")) is not None for label in labels):
        return lambda word: _as_number(word, mark)
    return _as_text


def _as_text(word: str) -> str:
    """An é is the same letter whether it is stored as one character or as two."""
    return word if word.isascii() else unicodedata.normalize("NFC", word)


def _as_number(word: str, mark: str) -> str:
    number = word.replace(mark, ".")
    if "," in number or plain_number(number) is None:
        return _as_text(word)
    if _SCIENTIFIC.fullmatch(number):
        number = repr(float(number))
    if whole := _WHOLE.fullmatch(number):
        return "-" * (whole[1] == "-" and whole[2] != "0") + whole[2]
    return number


def _gaps(table: Table, at: int, column: Column, spellings: Collection[str]) -> set[str]:
    """Whether NA is a gap or a code such as Namibia's is judged as in any other column."""
    words = column.words or ()
    gaps = {word for word in words if word.lower() in spellings}
    if "NA" in gaps and spellings is GAPS and "NA" in (table.column(at).words or ()):
        gaps.remove("NA")
    return gaps


def _as_known(table: Table, at: int, names: dict[str, str], known: Sequence[str]) -> dict[str, str]:
    """Two programs may write one class in two ways, as 07 and 7. That is undone only where it plainly happened."""
    own = set(names.values())
    unseen = {plain_number(name): name for name in set(known) - own}
    twins = {name: unseen[number] for name in own.difference(known) if (number := _value(name)) in unseen}
    if not twins:
        return names
    name, label = min(twins.items())
    if not (_are_distinct_numbers(own) and _are_distinct_numbers(known) and (_is_padded(own) or _is_padded(known))):
        raise InputError(
            f"{table.name}, {table.column_name(at)}: it has {name} and never {label}, which the labels have. They "
            "may be one class or two: spell them alike, or if they differ, put a letter before every code"
        )
    table.note(at, f"writes its numbers in another way than the labels, so {name} was taken as {label}")
    return {word: twins.get(name, name) for word, name in names.items()}


def _value(name: str) -> float:
    """NaN, which equals nothing, unless a float holds it exactly enough to tell it from its neighbours."""
    number = plain_number(name)
    return number if number is not None and abs(number) < 2**53 else float("nan")


def _are_distinct_numbers(names: Collection[str]) -> bool:
    return len({plain_number(name) for name in names} - {None}) == len(names)


def _is_padded(names: Collection[str]) -> bool:
    """Whether all have one width, as 007 and 042 have, or 0.50 and 0.25. Beside those, 1.00 has become 1 already."""
    fractions = [name for name in names if "." in name]
    widths = {len(name.partition(".")[2]) for name in fractions} or set(map(len, names))
    return len(names) > 1 and len(widths) == 1
