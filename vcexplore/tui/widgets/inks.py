"""The colours of the meanings, for widgets that draw their own cells."""

from rich.style import Style
from textual.color import Color
from textual.widget import Widget

from vcexplore.report.model.palette import Meaning, colour_of


def ink_of(widget: Widget, meaning: Meaning, strength: float = 1.0) -> Style:
    """Return a style with the meaning's colour for text. A strength below 1 fades it into the widget's background."""
    colour = Color.parse(colour_of(meaning, on_dark=widget.app.current_theme.dark))
    return Style(color=widget.background_colors[1].blend(colour, strength).rich_color)
