"""Retries statements that need rows which another session has locked.

A node's rooms share one connection, so a statement that waited for a lock would stop them all.
Instead the statement fails almost at once, and its caller waits without a connection and retries.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from fowlplay_server.storage.store import StorageError

T = TypeVar("T")

# PostgreSQL has to end a statement before the node gives up on it. A session whose client has gone
# carries on with its statement, and keeps its locks meanwhile.
TIMEOUTS = {"lock_timeout": "5ms", "statement_timeout": "4s"}

WAIT_SECONDS = 4
"""How long a statement is retried. It outlasts the locks of a node that has frozen."""

_FIRST_PAUSE_SECONDS = 0.01
_LONGEST_PAUSE_SECONDS = 0.25


class Locked(StorageError):
    """Another session holds a lock that was needed. Nothing has changed."""

    def __str__(self) -> str:
        return "another PostgreSQL session holds a lock that it needs"


async def retry_while_locked(
    attempt: Callable[[], Awaitable[T]], seconds: float | None = None
) -> T:
    """Repeats `attempt` while it raises `Locked`, for `seconds` or else `WAIT_SECONDS`."""
    give_up_at = time.monotonic() + (seconds or WAIT_SECONDS)
    pause = _FIRST_PAUSE_SECONDS
    while True:
        try:
            return await attempt()
        except Locked:
            if time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
