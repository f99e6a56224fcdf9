"""Containers, and other widgets that seldom change, which cost next to nothing to draw again.

At each key, Textual asks every widget behind or near a changed one for its lines. It then works out their colours,
borders and padding anew, even though it has the lines in a cache.
"""

from typing import Self

from textual.containers import Horizontal, Vertical
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget


class CachedLines(Widget):
    """A base for widgets whose lines change only with their size, their style or a call of `refresh`."""

    _cached_for: tuple[Region, Size] | None = None
    _cached_lines: list[Strip]

    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        self._cached_for = None
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._cached_for = None

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._cached_for != (crop, self.outer_size):
            self._cached_lines = super().render_lines(crop)
            self._cached_for = crop, self.outer_size
        return self._cached_lines


class Column(Vertical, CachedLines):
    """Widgets one above the other."""


class Row(Horizontal, CachedLines):
    """Widgets side by side."""
