"""The domain of flags that take NAME=VALUE."""

import re
from collections.abc import Mapping

from vcexplore.params.domains import Domain


class Pairs(Domain[tuple[tuple[str, str], ...]]):
    """Names with a value each, as text, a list of texts or a dict. A value may itself hold an equals sign.

    >>> Pairs("NAME=VALUE", ",").read(["a=1, b = c=2", "a=x,y"])
    (('a', '1'), ('b', 'c=2'), ('a', 'x,y'))
    """

    types = "str, list or dict"
    range = ""

    def __init__(self, metavar: str, separators: str) -> None:
        self.metavar = metavar
        self._between = re.compile(f"[{separators}](?=[^{separators}]*=)")

    @property
    def wanted(self) -> str:
        return self.metavar

    def read(self, value: object) -> tuple[tuple[str, str], ...] | None:
        if isinstance(value, Mapping):
            return tuple((str(name), str(item)) for name, items in value.items() for item in _as_list(items))
        parts = [part.partition("=") for text in _as_list(value) for part in self._between.split(str(text))]
        pairs = tuple((name.strip(), item.strip()) for name, _, item in parts)
        return pairs if all(name and item for name, item in pairs) else None


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]
