"""Drive the explorer by keys, and read its screen as text."""

from contextlib import asynccontextmanager

from textual.worker import WorkerCancelled

from vcexplore.tui.app import Explorer


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def settle(self):
        """Wait for the workers, and for those that their answers start."""
        await self.pilot.pause()
        while any(not worker.is_finished for worker in self.app.workers):
            try:
                await self.app.workers.wait_for_complete()
            except WorkerCancelled:
                continue  # the palette replaces its searches
            finally:
                await self.pilot.pause()
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def tab_to(self, control):
        for _ in range(40):
            focused = self.app.focused
            if focused is not None and control in (focused.id, type(focused).__name__):
                return
            await self.pilot.press("tab")
        raise AssertionError(f"Tab never reaches {control}")

    async def enter(self, field, text):
        await self.tab_to(field)
        await self.pilot.press("end", "ctrl+u", *text)
        await self.settle()

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def headline(self):
        return str(self.app.pane.query_one("#headline").content)

    def problem(self, field):
        return str(self.app.pane.fields[field].query_one(".problem").content)

    def text(self, field):
        return self.app.pane.fields[field].text


@asynccontextmanager
async def explorer(*arguments, size=(80, 24), **options):
    async with Explorer(*arguments, **options).run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
