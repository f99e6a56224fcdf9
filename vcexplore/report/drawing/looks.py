"""The colour, dashes and marker of each curve. Dashes and marker alone tell curves apart, so grey loses nothing."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vcexplore.core.bounds import BOUNDS, built_in_bounds
from vcexplore.report.model.chart import Series
from vcexplore.report.model.palette import colours_of

# The two lengths share no factor, so no pair of dashes and marker comes twice in a round.
_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.5), (5, 1.3, 1, 1.3), (1, 1.3), (8, 2))
_MARKERS = "os^DvPX<>"
_ROUND = len(_DASHES) * len(_MARKERS)


class Look(NamedTuple):
    #: The lengths of ink and gap in turn; none for a solid line.
    dashes: tuple[float, ...]
    marker: str
    hollow: bool = False
    colour: str = ""


def looks_of(series: Sequence[Series]) -> Iterator[Look]:
    """Yield the look of each curve of one chart. Its colour follows from its meaning alone."""
    colours = colours_of([each.stands_for for each in series], on_dark=False)
    for index, (each, colour) in enumerate(zip(series, colours, strict=True)):
        yield (_numbered_look(index) if each.bound is None else bound_look(each.bound))._replace(colour=colour)


def _numbered_look(index: int, hollow: bool = False) -> Look:
    return Look(_DASHES[index % len(_DASHES)], _MARKERS[index % len(_MARKERS)], hollow)


def bound_look(bound_id: str) -> Look:
    """Return a bound's dashes and marker, which are the same in every figure. A user's bound has a hollow marker."""
    built_in = list(built_in_bounds())
    if bound_id in built_in:
        return _numbered_look(built_in.index(bound_id))
    return _numbered_look(_number_user_bounds(sorted({bound_id, *BOUNDS}.difference(built_in)))[bound_id], hollow=True)


def _number_user_bounds(bound_ids: list[str]) -> dict[str, int]:
    """Return the index of each user's bound's look, from a hash of its id and not from the order of loading."""
    indices: dict[str, int] = {}
    for bound_id in bound_ids:
        index = zlib.crc32(bound_id.encode()) % _ROUND
        while index in indices.values():
            index += 1
        indices[bound_id] = index
    return indices
