"""Work that is done every so often, and sooner when there is reason to."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)


class Rounds:
    def __init__(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        self._seconds, self._work = seconds, work
        self._is_due = asyncio.Event()
        self._stopped = False

    def start(self) -> None:
        self._task = asyncio.create_task(self._run())

    def hurry(self) -> None:
        self._is_due.set()

    async def stop(self) -> None:
        """A round that is under way is finished."""
        self._stopped = True
        self.hurry()
        await self._task

    async def _run(self) -> None:
        while not self._stopped:
            self._is_due.clear()
            try:
                await self._work()
            except StorageError:  # the node's own trouble is logged once, by its membership
                pass
            except Exception:
                log.exception("a round of work failed")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_due.wait(), self._seconds)
