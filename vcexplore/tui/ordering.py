"""Keep keys, pastes and clicks in the order in which they were made.

Textual hands a key to the focused widget's queue and goes on to the next at once. A letter takes effect there, but a
bound key such as Tab or Backspace only after it has bubbled through every ancestor's queue to the app's, and by then
later letters have overtaken it. So each event is held back here until the one before it has taken effect.
"""

import asyncio
from collections.abc import Iterable

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

#: These may move the focus or change a value. Others, such as the pointer's moves, only keep their place in the line.
_DECISIVE = (events.Key, events.Paste, events.MouseUp)
#: A widget that never answers must not take the keyboard with it.
_PATIENCE_SECONDS = 5.0


class OrderedApp(App[None]):
    """An app that takes one piece of input at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._held: asyncio.Queue[events.Event] = asyncio.Queue()
        self._feeder: asyncio.Task[None] | None = None

    async def ready_for_input(self) -> None:
        """Wait for whatever decides where the next key goes, such as a pane that is being opened."""

    async def input_handled(self) -> None:
        """Wait until all the input so far has taken effect."""
        await caught_up([self])
        await self._held.join()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._held.put_nowait(event)
            if self._feeder is None or self._feeder.done():
                self._feeder = asyncio.create_task(self._feed())
        else:
            await super().on_event(event)

    async def _feed(self) -> None:
        while not self._held.empty():
            event = self._held.get_nowait()
            try:
                await self.ready_for_input()
                route = self._route()
                self.call_later(super().on_event, event)
                if isinstance(event, _DECISIVE):
                    await caught_up([self, *route])
                    await self._consequences()
            finally:
                self._held.task_done()

    async def _consequences(self) -> None:
        """Follow the focus until it rests: an action may post messages of its own, or open or close a dialog."""
        route: list[MessagePump] = []
        while route != (route := self._route()):
            await caught_up(route)

    def _route(self) -> list[MessagePump]:
        """The queues through which a key bubbles."""
        if not self.screen_stack:
            return []
        return list((self.focused or self.screen).ancestors_with_self)


async def caught_up(pumps: Iterable[MessagePump]) -> None:
    """Wait for each in turn to handle the messages that it holds, or to close."""
    for pump in pumps:
        reached: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if pump.call_later(_mark, reached):
            # An app has no task of its own.
            closed = [pump.task] if pump.is_running and not isinstance(pump, App) else []
            await asyncio.wait([reached, *closed], timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)


def _mark(reached: "asyncio.Future[None]") -> None:
    """Textual reads each callback's signature, which is slow for a built-in method."""
    reached.set_result(None)
