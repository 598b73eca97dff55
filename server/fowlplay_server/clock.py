"""Time, as one replaceable object, so that tests never sleep."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

_BEAT_SECONDS = 0.5
_STALL_SECONDS = 2


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """A clock that stands still while the process does, so a frozen server charges nobody."""

    def __init__(self, read: Callable[[], float] = time.monotonic) -> None:
        self._read = read
        self._last_read = read()
        self._stalled = 0.0

    def beat(self) -> None:
        """Keeps reading the time, so that a long gap between readings can only be a stall."""
        self.now()
        asyncio.get_running_loop().call_later(_BEAT_SECONDS, self.beat)

    def now(self) -> float:
        """Returns seconds that only go forward. They mean nothing after a restart."""
        reading = self._read()
        if reading - self._last_read > _STALL_SECONDS:
            self._stalled += reading - self._last_read
        self._last_read = reading
        return reading - self._stalled

    def date(self) -> float:
        """Returns seconds since 1970, for what is stored."""
        return time.time()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        """Sets a timer. After a stall, it can fire early."""
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)
