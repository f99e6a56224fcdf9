"""A base for widgets that draw every cell themselves, and do so at each key press."""

from rich.style import Style
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip

from vcexplore.tui.widgets.views import IdleWhileHidden


class Drawn(IdleWhileHidden):
    """A widget that draws its own lines. It has no border or padding, so it skips Textual's slow decoration."""

    ALLOW_SELECT = False
    _known_styles: dict[str, Style] | None = None
    _background: Color | None = None

    def lines(self, rows: range, width: int) -> list[Strip]:
        """Return those rows of the widget, each `width` cells wide."""
        raise NotImplementedError

    def style_of(self, component: str = "") -> Style:
        """Return the widget's style, or a component's, from a cache. Textual recomputes them after each refresh."""
        if self._known_styles is None:
            self._known_styles = {name: self.get_component_rich_style(name) for name in self.COMPONENT_CLASSES}
            self._known_styles[""] = self.rich_style
        return self._known_styles[component]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._known_styles = self._background = None

    def render_line(self, y: int) -> Strip:
        return self.lines(range(y, y + 1), self.outer_size.width)[0]

    def render_lines(self, crop: Region) -> list[Strip]:
        width = self.outer_size.width
        lines = self.lines(crop.line_range, width)
        self._background = self._background or self.background_colors[1]
        for line_filter in self.get_line_filters():
            lines = [line.apply_filter(line_filter, self._background) for line in lines]
        return lines if crop.width == width else [line.crop(crop.x, crop.right) for line in lines]
