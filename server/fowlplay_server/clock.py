"""Time, as one replaceable object, so that tests never sleep."""

import asyncio
import time
from collections.abc import Callable
from math import inf
from typing import Protocol

_BEAT_SECONDS = 0.02
LATE_SECONDS = 0.04
"""The most time that passes on a `Clock` while its event loop is held up."""
UNREAD_SECONDS = 2 * LATE_SECONDS
"""The most time that passes while a message is unread, which can span two passes of the loop."""


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """A clock that stands still while the event loop is behind, so that no player pays for that.

    It runs at most `LATE_SECONDS` past its last beat, which is a timer on the loop. A server that
    is overloaded, frozen or asleep misses its beats.
    """

    def __init__(self, read: Callable[[], float] = time.monotonic) -> None:
        self._read = read
        self._runs_until = inf
        self._stood = 0.0

    def start(self) -> None:
        self.beat()
        asyncio.get_running_loop().call_later(_BEAT_SECONDS, self.start)

    def beat(self) -> None:
        reading = self._read()
        self._stood += max(0, reading - self._runs_until)
        self._runs_until = reading + LATE_SECONDS

    def now(self) -> float:
        """Returns seconds that only go forward. They mean nothing after a restart."""
        reading = self._read()
        return (reading if reading < self._runs_until else self._runs_until) - self._stood

    def stood(self) -> float:
        """Returns for how many seconds it has stood still, in all."""
        return self._read() - self.now()

    cpu = staticmethod(time.thread_time)
    """Returns the seconds for which the event loop has been busy."""

    date: Callable[[], float] = staticmethod(time.time)
    """Returns seconds since 1970, for what is stored. A cluster's node takes PostgreSQL's."""

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        """Sets a timer. After a stall, it can fire early."""
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)

    async def sleep(self, seconds: float) -> None:
        woken = asyncio.Event()
        self.call_at(self.now() + seconds, woken.set)
        await woken.wait()
