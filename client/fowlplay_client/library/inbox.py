"""A queue for what the server pushes, which stays small even if the program never reads it."""

import asyncio
from collections import deque
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")


class Inbox(Generic[T]):
    """Gives items in the order of arrival, and keeps only the newest `most` of each kind.

    Kinds are counted apart, so that a flood of chat cannot push out a game's updates.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._kinds: dict[type, deque[tuple[int, T]]] = {}
        self._arrivals = count()
        self._arrived = asyncio.Event()
        self._is_awaited = False

    def __len__(self) -> int:
        return sum(map(len, self._kinds.values()))

    def put(self, item: T) -> None:
        if type(item) not in self._kinds:
            self._kinds[type(item)] = deque(maxlen=self._most)
        self._kinds[type(item)].append((next(self._arrivals), item))
        self._arrived.set()

    def drop(self, kind: type) -> None:
        self._kinds.pop(kind, None)

    async def get(self) -> T:
        if self._is_awaited:
            raise RuntimeError("Two loops are reading the same news, so each would miss some.")
        self._is_awaited = True
        try:
            while not self:
                self._arrived.clear()
                await self._arrived.wait()
        finally:
            self._is_awaited = False
        return min(filter(None, self._kinds.values()), key=lambda items: items[0][0]).popleft()[1]
