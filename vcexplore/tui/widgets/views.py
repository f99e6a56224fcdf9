"""The results of a pane: one view at a time on a small screen, and all at once on a large one."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Tab, Tabs


class View(Vertical):
    def __init__(self, name: str, title: str, help_text: str, *children: Widget) -> None:
        super().__init__(*children, id=f"view-{name}")
        self.key = name
        self.title = title
        self.help_text = help_text
        self.border_title = title


class Views(Vertical):
    class Changed(Message):
        """Other views may be on show now."""

    def __init__(self, *views: View) -> None:
        super().__init__()
        self.views = {view.key: view for view in views}
        self.current = views[0]
        self.current.add_class("-current")

    def compose(self) -> ComposeResult:
        if len(self.views) > 1:
            tabs = Tabs(*(Tab(view.title, id=f"to-{key}") for key, view in self.views.items()))
            tabs.can_focus = False
            yield tabs
        yield Container(*self.views.values(), classes="deck")

    def is_shown(self, key: str) -> bool:
        return self.views[key] is self.current or self.screen.has_class("-wide", "-tall")

    def on_resize(self) -> None:
        self.post_message(self.Changed())

    def select(self, key: str) -> None:
        if self.views[key] is self.current:
            return
        had_focus = self.current.has_focus_within
        self.current.remove_class("-current")
        self.current = self.views[key].add_class("-current")
        with self.prevent(Tabs.TabActivated):
            self.query_one(Tabs).active = f"to-{key}"
        self.post_message(self.Changed())
        if had_focus and not self.current.has_focus_within:
            self.screen.set_focus(next((part for part in self.current.query("*") if part.can_focus), None))

    def select_next(self) -> None:
        keys = list(self.views)
        self.select(keys[(keys.index(self.current.key) + 1) % len(keys)])

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        event.stop()
        self.select(event.tabs.active.removeprefix("to-"))

    def on_descendant_focus(self) -> None:
        for key, view in self.views.items():
            if view.has_focus_within:
                self.select(key)

    def on_click(self, event: events.Click) -> None:
        for key, view in self.views.items():
            if event.widget is not None and view in event.widget.ancestors_with_self:
                self.select(key)
