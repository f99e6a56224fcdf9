"""A few lines of text that change often."""

from rich.text import Text
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from vcexplore.tui.widgets.views import IdleWhileHidden


class Caption(Static, IdleWhileHidden):
    """Plain text that can be replaced cheaply."""

    def __init__(self, text: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(text, id=id, classes=classes, markup=False)
        self._held = 0

    def say(self, text: Text | str) -> None:
        """Replace the text. The screen is laid out again only if the height changes, since that is slow."""
        if text == self.content:
            return
        width, height = self.size
        needed = Content(str(text)).get_height(self.styles.get_rules(), width) if width else None
        # A sentence that is about a line long would otherwise make all below it jump at each key.
        holds = bool(text) and needed == height - 1
        if holds or needed != height:
            self._held = height if holds else 0
        self.update(text, layout=not (holds or needed == height) or self.styles.is_auto_width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        needed = super().get_content_height(container, viewport, width)
        return self._held if self._held == needed + 1 else needed
