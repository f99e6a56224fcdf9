"""All that the project takes from Textual beyond its public interface, which has no way to do these things.

Only tests and screenshots call these, so a new version of Textual that changes them cannot break the explorer.
tests/tui/test_internals.py keeps such uses to this file.
"""

from textual.screen import Screen
from textual.strip import Strip


def draw_now(screen: Screen[object]) -> None:
    """Draw the screen at once. Textual would wait for its next frame, up to a sixtieth of a second."""
    screen._on_timer_update()


def has_more_to_draw(screen: Screen[object]) -> bool:
    """Return whether a layout, a repaint or an animation is pending."""
    outdated = screen._layout_required or screen._scroll_required or screen._repaint_required
    return bool(outdated or screen._dirty_widgets or screen._callbacks or screen.app.animator._animations)


def lines_of(screen: Screen[object]) -> list[Strip]:
    """Return the lines that the terminal shows."""
    return screen._compositor.render_strips()
