"""Parse the flags that take NAME=VALUE."""

import re
from collections.abc import Iterable, Mapping

from vcexplore.params.domains import Domain


class Pairs(Domain[tuple[tuple[str, str], ...]]):
    """Names with a value each, as text, a list of texts or a dict. A value may itself hold an equals sign.

    >>> Pairs("NAME=VALUE", ",").read(["a=1, b = c=2", "a=x,y"])
    (('a', '1'), ('b', 'c=2'), ('a', 'x,y'))
    """

    types = "str, list or dict"
    range = ""

    def __init__(self, metavar: str, separators: str) -> None:
        self.metavar, self.separators = metavar, separators

    @property
    def wanted(self) -> str:
        return self.metavar

    def read(self, value: object) -> tuple[tuple[str, str], ...] | None:
        pairs = split_pairs(value, self.separators)
        return None if pairs is None else tuple((str(name), str(item)) for name, item in pairs)


def split_pairs(value: object, separators: str) -> list[tuple[object, object]] | None:
    """Return the (name, value) pairs of a mapping or of texts, or None if a text is not NAME=VALUE.

    >>> split_pairs({"site": [1, 2]}, ";"), split_pairs("a=1; b=2;", ";"), split_pairs("split!=train", ";")
    ([('site', 1), ('site', 2)], [('a', '1'), ('b', '2')], None)
    """
    if isinstance(value, Mapping):
        return [(name, item) for name, items in value.items() for item in several(items)]
    # A separator counts only before another NAME=, or at the end, so that a value may hold one.
    between = re.compile(rf"[{separators}](?=[^{separators}]*=)")
    texts = (str(text).strip(f"{separators} ") for text in several(value))
    pairs: list[tuple[object, object]] = []
    for name, _, item in (part.partition("=") for text in texts for part in between.split(text)):
        if not (name.strip() and item.strip()) or name.endswith(("!", "<", ">")):
            return None
        pairs.append((name.strip(), item.strip()))
    return pairs


def several(values: object) -> list[object]:
    """Return the values as a list. A string or a scalar becomes a list of one."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
