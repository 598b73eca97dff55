"""Time, as one replaceable object, so that tests never sleep."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now(self) -> float:
        """Seconds that only go forward. They mean nothing after a restart: never store them."""
        return time.monotonic()

    def date(self) -> float:
        """Seconds since 1970, for what is stored."""
        return time.time()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)
