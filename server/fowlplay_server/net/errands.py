"""Runs a connection's coroutines one after another, and starts each at once."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)

Errand = Coroutine[Any, None, None]

FAIR_SHARE = 8  # errands in a row, after which other connections get their turn


class Errands:
    """A task would take one pass of the event loop to start, and more memory than the socket.

    An errand has no task, so it cannot be cancelled or use `asyncio.timeout`.
    """

    __slots__ = ("_queue",)

    def __init__(self) -> None:
        self._queue: list[Errand] = []  # the first is under way

    def __len__(self) -> int:
        return len(self._queue)

    def add(self, errand: Errand) -> None:
        self._queue.append(errand)
        if len(self._queue) == 1:
            self._advance()

    def _advance(self, _: object = None) -> None:
        queue = self._queue
        for _ in range(FAIR_SHARE):
            try:
                awaited = queue[0].send(None)
            except StopIteration:
                pass
            except (Exception, asyncio.CancelledError):
                log.exception("an errand failed")  # the rest go on: the last closes the session
            else:
                if awaited is None:  # `asyncio.sleep(0)`
                    break
                awaited._asyncio_future_blocking = False  # as a task does, for its next waiter
                awaited.add_done_callback(self._advance)
                return
            del queue[0]
            if not queue:
                return
        asyncio.get_running_loop().call_soon(self._advance)
