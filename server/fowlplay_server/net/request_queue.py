"""Runs one connection's requests, one at a time and in the order that they came."""

import asyncio
from collections.abc import Callable

from fowlplay_server.background import spawn
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.audience import Socket

_IN_A_ROW = 8  # requests, after which other connections get their turn


class RequestQueue:
    """A session and its unanswered messages. It has a task only while there are any.

    A task for the whole life of each connection would take more memory than its socket.
    """

    __slots__ = ("_on_empty", "_pending", "_service", "session")

    def __init__(
        self, service: Service, address: str, socket: Socket, on_empty: Callable[[], None]
    ) -> None:
        self._service, self._on_empty = service, on_empty
        self._pending: list[tuple[bytes | str | None, float]] = []  # with when each came
        self.session = Session(service.context, address, socket)
        service.sessions.add(self.session)

    def __len__(self) -> int:
        return len(self._pending)

    def add(self, message: bytes | str | None, came_at: float) -> int:
        """Queues a message, and returns how many wait. None ends the session after the others."""
        self._pending.append((message, came_at))
        if len(self._pending) == 1:
            self.session.waiting_since = came_at
            spawn(self._run())
        return len(self._pending)

    async def _run(self) -> None:
        service, session, pending, done = self._service, self.session, self._pending, 0
        while pending:
            message, session.waiting_since = pending[0]
            if message is None:
                await service.close_session(session)
                return
            await service.dispatcher.answer(session, message)
            if (done := done + 1) % _IN_A_ROW == 0:
                await asyncio.sleep(0)
            del pending[0]
        session.waiting_since = None
        self._on_empty()
