"""A lock for each key, which exists only while somebody holds it."""

import asyncio
from collections.abc import Hashable


class Turnstiles:
    """Each lets its callers through one at a time, in the order they came."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, list[asyncio.Future[None]]] = {}

    def held(self) -> list[Hashable]:
        return list(self._queues)

    def pass_if_free(self, key: Hashable) -> bool:
        if key in self._queues:
            return False
        self._queues[key] = []
        return True

    async def pass_through(self, key: Hashable) -> None:
        if self.pass_if_free(key):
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
