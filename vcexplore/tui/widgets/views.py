"""The results of a pane: one view at a time, which grows with the window, over a row of their names."""

from typing import Self

from textual.app import ComposeResult
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget

from vcexplore.tui.widgets.bar import Bar, Item
from vcexplore.tui.widgets.containers import Column


class View(Column):
    """One picture or text."""

    def __init__(self, name: str, title: str, help_text: str, *children: Widget, needs_headline: bool = False) -> None:
        super().__init__(*children, id=f"view-{name}")
        self.key = name
        self.title = title
        self.help_text = help_text
        #: Whether the pane's headline stays when the view is enlarged.
        self.needs_headline = needs_headline


class IdleWhileHidden(Widget):
    """A base for widgets that change at each key, and put off their refresh while their view is hidden.

    Refreshing a hidden widget makes Textual lay out the whole screen again.
    """

    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        view = next((ancestor for ancestor in self.ancestors if isinstance(ancestor, View)), None)
        if view is None or view.has_class("-current") or recompose:
            super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)
        return self


class Views(Column):
    """A pane's views, of which one is shown, and the row of their names."""

    class Changed(Message):
        """Another view is on show now."""

    def __init__(self, *views: View) -> None:
        super().__init__()
        self.views = {view.key: view for view in views}
        self.current = views[0]
        self.current.add_class("-current")
        self._bar = Bar([Item(view.key, view.title) for view in views], self.current.key)

    def compose(self) -> ComposeResult:
        yield from self.views.values()
        if len(self.views) > 1:
            yield self._bar

    def on_mount(self) -> None:
        self.post_message(self.Changed())

    def is_shown(self, key: str) -> bool:
        return self.views[key] is self.current

    @property
    def enlarged(self) -> bool:
        return self.screen.has_class("-enlarged")

    def select(self, key: str) -> None:
        """Show the view with that key."""
        if self.views[key] is self.current:
            return
        had_focus = self.current.has_focus_within
        self.current.remove_class("-current")
        self.current = self.views[key].add_class("-current")
        for widget in self.current.walk_children(IdleWhileHidden):
            widget.refresh(layout=True)
        self._bar.mark(key)
        self.post_message(self.Changed())
        if had_focus or self.enlarged:
            self.focus_current()

    def focus_current(self) -> None:
        """Focus the first widget of the current view that can take the focus."""
        self.screen.set_focus(next((part for part in self.current.query("*") if part.can_focus), None))

    def select_next(self) -> None:
        keys = list(self.views)
        self.select(keys[(keys.index(self.current.key) + 1) % len(keys)])

    def on_bar_picked(self, event: Bar.Picked) -> None:
        event.stop()
        self.select(event.name)
