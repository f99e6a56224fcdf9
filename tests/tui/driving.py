"""Drive the explorer, and read its screen as text.

Set fields with `fill`, and keep `press` and `type` for tests that are about keys.
"""

from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Offset, Size
from textual.keys import _character_to_key

from vcexplore.tui.app import Explorer
from vcexplore.tui.idle import drawn, settled
from vcexplore.tui.internals import lines_of
from vcexplore.tui.widgets.bar import Bar
from vcexplore.tui.widgets.form_panel import FormPanel


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def settle(self):
        await settled(self.app)

    async def send(self, *keys, draw=True):
        """Press the keys in one burst, without waiting for the work that they start."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
        await (drawn(self.app) if draw else self.app.input_handled())

    async def press(self, *keys):
        for key in keys:
            await self.send(key)
            await self.settle()

    async def type(self, text):
        await self.send(*text)
        await self.settle()

    async def fill(self, **texts):
        """As if the user had edited those fields."""
        for name, text in texts.items():
            self.app.pane.fields[name].edit(text)
        await self.settle()

    async def focus(self, control):
        """By its id or the name of its class. It must be one that Tab reaches, if need be under More."""
        if field := self.app.pane.fields.get(control):
            self.app.pane.query_one(FormPanel).reveal(field)
            await self.settle()
        reached = [part for part in self.app.screen.focus_chain if control in (part.id, type(part).__name__)]
        assert reached, f"Tab never reaches {control}"
        self.app.screen.set_focus(reached[0])
        await self.settle()

    async def resize(self, *size):
        self.app._driver._size = size = Size(*size)
        self.app.post_message(events.Resize(size, size))
        await self.settle()
        # Later versions of Textual put a resize off for a moment.
        getattr(self.app, "_check_resize", lambda: None)()
        await self.settle()

    async def click_on(self, title):
        """A label in the bar of panes, of views or of keys."""
        for bar in self.app.screen.query(Bar):
            for item, place in bar.positions(bar.size.width).items():
                if item.title == title and bar.region:
                    await self.pilot.click(bar, offset=Offset(*place) + bar.gutter.top_left)
                    return await self.settle()
        raise AssertionError(f"no bar shows {title}")

    @property
    def lines(self):
        return [strip.text for strip in lines_of(self.app.screen)]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def headline(self):
        """The words beside the large digits, and those below them."""
        return "\n".join(filter(None, (str(part.content) for part in self.app.pane.query("#claim, #headline"))))

    def problem(self, field):
        return self.app.pane.fields[field].problem

    def text(self, field):
        return self.app.pane.fields[field].text


@asynccontextmanager
async def driven(app, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


def explorer(*arguments, size=(80, 24), **options):
    return driven(Explorer(*arguments, **options), size)
