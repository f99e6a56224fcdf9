"""Any text, a user's included, as matplotlib can set it."""

import textwrap
from typing import Any

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties

_OWN_FAMILY = "DejaVu Sans"
# These map characters to other shapes than theirs: TeX's symbol fonts, and the placeholders of Last Resort.
_MISLEADING = ("cm", "Last Resort", "LastResort", ".LastResort", "STIXNonUnicode")
_MOST_NAMED = 8


class Lettering:
    """Finds a font for each character of one figure, and remembers those that have none."""

    def __init__(self) -> None:
        self._families = [_OWN_FAMILY]
        self._known = _list_code_points(_OWN_FAMILY)
        self._missing: list[str] = []

    @property
    def style(self) -> dict[str, Any]:
        """The properties for text that `lines` has returned. A dollar sign is no mathematics."""
        return {"parse_math": False, "fontfamily": list(self._families)}

    @property
    def notes(self) -> tuple[str, ...]:
        """A note on the characters that no font has, if there were any."""
        if not self._missing:
            return ()
        named = " ".join(self._missing[:_MOST_NAMED] + (["…"] if len(self._missing) > _MOST_NAMED else []))
        return (f"matplotlib knows no font that has {named}, so the figure shows code points instead",)

    def lines(self, text: str, width: int, most: int = 6) -> str:
        """The text in at most `most` lines of `width` characters. If it is longer, its middle gives way."""
        drawable = "".join(map(self._drawable, " ".join(text.split())))
        # A symbol stays on the line of its value.
        lines = textwrap.wrap(drawable.replace(" = ", "\0=\0"), width)
        if len(lines) > most:
            lines = [*lines[: most - 1], "…" + drawable[-width + 1 :]]
        return "\n".join(lines).replace("\0", " ")

    def _drawable(self, character: str) -> str:
        """Return the character if some font can draw it, and otherwise a replacement such as [U+4E2D]."""
        if not character.isprintable():
            return "\ufffd"
        if ord(character) in self._known or (character not in self._missing and self._add_font_for(character)):
            return character
        return f"[U+{ord(character):04X}]"

    def _add_font_for(self, character: str) -> bool:
        upright = (font for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400))
        for family in sorted({font.name for font in upright if not font.name.startswith(_MISLEADING)}):
            if _font_has_character(family, character):
                self._families.append(family)
                self._known |= _list_code_points(family)
                return True
        self._missing.append(character)
        return False


def _font_has_character(family: str, character: str) -> bool:
    try:
        return bool(font_manager.get_font(_find_font_file(family)).get_char_index(ord(character)))
    except (OSError, RuntimeError, ValueError):
        # The list of fonts is a cache, and may name one that has gone.
        return False


def _list_code_points(family: str) -> set[int]:
    return set(font_manager.get_font(_find_font_file(family)).get_charmap())


def _find_font_file(family: str) -> str:
    return font_manager.findfont(FontProperties(family=[family]), fallback_to_default=False)
