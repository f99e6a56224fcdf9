"""A result in words and short tables, before any styling."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Brief:
    """What a terminal shows between the headline and the end of one screen, for a summary that is longer than that."""

    listings: tuple[Listing, ...]
    #: What must be true for the answer to hold, a line each. They take the place of the sentence.
    conditions: tuple[str, ...] = ()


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
    brief: Brief | None = None


def facts(*pairs: tuple[str, str], best: int = 0) -> Listing:
    """Return a listing of (name, value) pairs, with the pair at index `best` emphasised as the answer."""
    return Listing((), tuple(Line(pair, "best" if index == best else "plain") for index, pair in enumerate(pairs)))
