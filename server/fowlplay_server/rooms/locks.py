"""A lock for each key, which takes memory only while somebody holds it."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class KeyedLock:
    """Lets the callers for each key through one at a time, in the order that they came."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, list[asyncio.Future[None]]] = {}

    def held(self) -> list[Hashable]:
        return list(self._queues)

    @asynccontextmanager
    async def hold(self, key: Hashable) -> AsyncIterator[None]:
        await self.acquire(key)
        try:
            yield
        finally:
            self.release(key)

    async def acquire(self, key: Hashable) -> None:
        if key not in self._queues:
            self._queues[key] = []
            return
        self._queues[key].append(turn := asyncio.get_running_loop().create_future())
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # its turn had just come
                self.release(key)
            raise

    def release(self, key: Hashable) -> None:
        queue = self._queues[key]
        while queue:
            if not (turn := queue.pop(0)).cancelled():
                turn.set_result(None)
                return
        del self._queues[key]
