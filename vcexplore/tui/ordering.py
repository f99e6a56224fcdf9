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

#: These may move the focus or change a value. Others, such as the pointer's moves, only keep their order.
_STATE_CHANGING = (events.Key, events.Paste, events.MouseUp)
#: After this long the next key goes ahead, so that a stuck widget cannot block the keyboard.
_PATIENCE_SECONDS = 5.0


class OrderedApp(App[None]):
    """An app that takes one piece of input at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._held: asyncio.Queue[events.Event] = asyncio.Queue()
        self._dispatcher: asyncio.Task[None] | None = None

    async def ready_for_input(self) -> None:
        """Wait for whatever decides where the next key goes, such as a pane that is being opened."""

    async def input_handled(self) -> None:
        """Wait until all the input so far has taken effect."""
        await wait_for_queues([self])
        await self._held.join()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self._held.put_nowait(event)
            if self._dispatcher is None or self._dispatcher.done():
                self._dispatcher = asyncio.create_task(self._dispatch_held_events())
        else:
            await super().on_event(event)

    async def _dispatch_held_events(self) -> None:
        """Pass the held events to Textual one by one, each after the one before has taken effect."""
        while not self._held.empty():
            event = self._held.get_nowait()
            try:
                await self.ready_for_input()
                route = self._bubbling_path()
                self.call_later(super().on_event, event)
                if isinstance(event, _STATE_CHANGING):
                    await wait_for_queues([self, *route])
                    await self._wait_for_focus_to_settle()
            finally:
                self._held.task_done()

    async def _wait_for_focus_to_settle(self) -> None:
        """Wait until the focus stops moving: an action may post messages of its own, or open or close a dialog."""
        route: list[MessagePump] = []
        while route != (route := self._bubbling_path()):
            await wait_for_queues(route)

    def _bubbling_path(self) -> list[MessagePump]:
        """Return the focused widget and its ancestors, through which a key bubbles."""
        if not self.screen_stack:
            return []
        return list((self.focused or self.screen).ancestors_with_self)


async def wait_for_queues(pumps: Iterable[MessagePump]) -> None:
    """Wait until each widget in turn has handled the messages in its queue, or has closed."""
    reached: asyncio.Future[None]

    # One callback serves all the widgets, because Textual inspects the signature of each new one, which is slow.
    def resolve() -> None:
        if not reached.done():
            reached.set_result(None)

    for pump in pumps:
        reached = asyncio.get_running_loop().create_future()
        if pump.post_message(events.Callback(resolve)):
            # An app has no task of its own.
            closed = [pump.task] if pump.is_running and not isinstance(pump, App) else []
            await asyncio.wait([reached, *closed], timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
