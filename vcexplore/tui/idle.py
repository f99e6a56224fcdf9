"""Wait until an explorer without a terminal has nothing left to do: for tests and pictures."""

import asyncio
from contextlib import suppress

from textual.worker import WorkerCancelled

from vcexplore.tui.internals import draw_now, has_more_to_draw
from vcexplore.tui.ordering import OrderedApp, wait_for_queues


async def drawn(app: OrderedApp) -> None:
    """Wait until every key and message has been handled and the screen is up to date. Jobs may still be running."""
    await app.input_handled()
    await app.ready_for_input()
    for _ in range(50):  # a pane that animates is never at rest
        if not app.screen_stack:
            return
        await app.animator.wait_until_complete()
        screen = app.screen
        draw_now(screen)
        pumps = [*reversed(screen.walk_children(with_self=True)), app]
        await wait_for_queues(pump for pump in pumps if pump.message_queue_size or pump in (screen, app))
        await asyncio.sleep(0)
        if not has_more_to_draw(screen) and not any(pump.message_queue_size for pump in pumps):
            return


async def settled(app: OrderedApp) -> None:
    """Wait until the screen is up to date and every job has finished, including jobs that other jobs start."""
    await drawn(app)
    while any(not worker.is_finished for worker in app.workers):
        with suppress(WorkerCancelled):  # the palette replaces its searches
            await app.workers.wait_for_complete()
        await drawn(app)
