"""What each colour means, for the terminal and for matplotlib alike."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle, product
from typing import Literal

import numpy as np

#: "yours" is the user's own bound, setting or choice. "reference" is a level or a baseline to read the others against.
Meaning = Literal["transductive", "classical", "measured", "yours", "reference"]

#: On a light and on a dark ground. These are Okabe and Ito's hues, which people who confuse red and green can tell
#: apart. Green and purple are darkened on a light ground, where they would be too faint for text.
_COLOURS: dict[Meaning, tuple[str, str]] = {
    "transductive": ("#0072B2", "#56B4E9"),
    "classical": ("#BD5200", "#E69F00"),
    "measured": ("#00805D", "#1FB88C"),
    "yours": ("#B04A86", "#CC79A7"),
    "reference": ("#6B7180", "#8B93A5"),
}
#: For series with none of these meanings.
_PLAIN = (("#000000", "#5B3FC4", "#7A6A00", "#7B4A3A"), ("#EEEEEE", "#F0E442", "#B9A7FF", "#C9A88F"))
# Those that a terminal with only 256 colours can show.
_OF_256 = np.array(list(product((0, 95, 135, 175, 215, 255), repeat=3)))
_BRIGHTNESS = _OF_256 @ (0.299, 0.587, 0.114)


def colour_of(meaning: Meaning, *, on_dark: bool) -> str:
    """Return the one colour that stands for this meaning."""
    return _COLOURS[meaning][on_dark]


def colours_of(meanings: Sequence[Meaning | None], *, on_dark: bool) -> list[str]:
    """Return a colour for each series of a chart. One without a meaning gets a colour that no meaning has."""
    plain = cycle(_plain_colours(meanings.count(None), on_dark))
    return [next(plain) if meaning is None else colour_of(meaning, on_dark=on_dark) for meaning in meanings]


@cache
def _plain_colours(least: int, on_dark: bool) -> tuple[str, ...]:
    """Return at least so many colours for series that have no meaning.

    After the first few, each is the readable colour furthest from all that are in use.
    """
    picked = [*(pair[on_dark] for pair in _COLOURS.values()), *_PLAIN[on_dark]]
    readable = _OF_256[_BRIGHTNESS > 115 if on_dark else _BRIGHTNESS < 140]
    while len(picked) < min(len(_COLOURS) + least, len(readable)):
        taken = np.array([list(bytes.fromhex(colour[1:])) for colour in picked])
        nearest = np.linalg.norm(readable[:, None] - taken, axis=2).min(axis=1)
        picked.append(f"#{bytes(readable[nearest.argmax()].tolist()).hex()}")
    return tuple(picked[len(_COLOURS) :])
