"""A `Log` that keeps only the latest updates, in memory, for a room that is never stored."""

from collections import deque
from math import inf

from fowlplay_server.storage.store import LogEntry, limit_bytes


class MemoryLog:
    def __init__(self, keep: int = 40) -> None:
        self._entries: deque[LogEntry] = deque(maxlen=keep)

    async def append(self, entry: LogEntry) -> None:
        self._entries.append(entry)

    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]:
        messages = [entry.message for entry in self._entries if entry.room.seq > after]
        return limit_bytes(messages[:limit], max_bytes)
