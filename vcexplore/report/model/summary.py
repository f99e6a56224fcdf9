"""A result in words and short tables, before any styling."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Emphasis = Literal["plain", "best", "faint"]


class Line(NamedTuple):
    """One row of a `Listing`."""

    cells: tuple[str, ...]
    emphasis: Emphasis = "plain"


@dataclass(frozen=True)
class Listing:
    """A short table of text in a summary."""

    #: Empty for a list of names and values.
    columns: tuple[str, ...]
    lines: tuple[Line, ...]
    title: str = ""
    #: The columns that hold numbers.
    right_aligned: tuple[int, ...] = ()
    #: Where lines were left out to keep it short: what makes the listing that has them all.
    whole: "Callable[[], Listing] | None" = field(default=None, compare=False)

    def in_full(self) -> "Listing":
        """Return the listing with any lines that were left out to keep it short."""
        return self if self.whole is None else self.whole()


@dataclass(frozen=True)
class Summary:
    """A result in words: a headline, short tables and a closing sentence."""

    #: The answer in a line or two, for where space is short.
    headline: str
    listings: tuple[Listing, ...]
    #: What the numbers mean.
    sentence: str
    #: Lines of less weight, between the tables and the sentence.
    asides: tuple[str, ...] = ()


def facts(*pairs: tuple[str, str], best: int = 0) -> Listing:
    """Return a listing of (name, value) pairs, with the pair at index `best` emphasised as the answer."""
    return Listing((), tuple(Line(pair, "best" if index == best else "plain") for index, pair in enumerate(pairs)))
