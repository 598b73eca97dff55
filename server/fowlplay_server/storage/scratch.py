"""A log that keeps a little in memory and nothing on disk, for the public island."""

from collections import deque

from fowlplay_server.storage.store import Entry


class ScratchLog:
    def __init__(self, keep: int = 40) -> None:
        self._entries: deque[Entry] = deque(maxlen=keep)

    async def append(self, entry: Entry) -> None:
        self._entries.append(entry)

    async def updates(self, code: str, after: int, most: int) -> list[bytes]:
        return [entry.message for entry in self._entries if entry.room.seq > after][:most]
