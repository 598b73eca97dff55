"""Work that no request waits for: one-off tasks, and work that repeats."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

from fowlplay_server.clock import Clock, Timer
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_running: set[asyncio.Task[None]] = set()  # the event loop keeps only weak references to tasks


def spawn(work: Coroutine[None, None, None]) -> asyncio.Task[None]:
    """Starts a task that nobody has to await. Tasks begin in the order in which they are made."""
    _running.add(task := asyncio.create_task(work))
    task.add_done_callback(_running.discard)
    return task


class Periodic:
    """Runs `work` again and again, `seconds` apart, and never twice at once.

    It pauses when `only_while` is false after a run, until it is next started or hurried. A
    `StorageError` is not logged: the next run tries again, and may come many times a second.
    """

    def __init__(
        self,
        clock: Clock,
        seconds: float,
        work: Callable[[], Awaitable[None]],
        only_while: Callable[[], object] = lambda: True,
    ) -> None:
        self._clock, self._seconds, self._work, self._only_while = clock, seconds, work, only_while
        self._timer: Timer | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_due = self._stopped = False

    def start(self) -> None:
        """Makes sure that a run comes within the interval."""
        if not (self._timer or self._task or self._stopped):
            self._timer = self._clock.call_at(self._clock.now() + self._seconds, self.hurry)

    def hurry(self) -> None:
        """Starts a run now, or as soon as the one under way has ended."""
        self._is_due = True
        if self._timer:
            self._timer.cancel()
        self._timer, self._task = None, self._task or spawn(self._run())

    async def stop(self) -> None:
        """Waits for the run that is under way, and allows no more."""
        self._stopped = True
        if self._task:
            await self._task

    async def _run(self) -> None:
        while self._is_due and not self._stopped:
            self._is_due = False
            try:
                await self._work()
            except StorageError:
                pass
            except Exception:
                log.exception("periodic work failed")
        self._task = None
        if self._only_while():
            self.start()
