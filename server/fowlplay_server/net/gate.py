"""The way in: who may open a WebSocket, and the two pages for operators."""

import asyncio
from collections import Counter
from http import HTTPStatus
from typing import Any, NamedTuple

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from fowlplay_server.net.callers import Trust
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.service import Service

_SECONDS_TO_ASK = 2  # for a socket past a limit: time enough to hear why


class _Refused(NamedTuple):
    status: HTTPStatus
    limit: str
    reason: str


class Gate:
    """Sockets are counted from the moment that they open, so silent ones count too."""

    def __init__(self, service: Service, trust: Trust) -> None:
        self.sockets: set[GatedSocket] = set()
        self.metrics = Metrics(service)
        self._service = service
        self._trust = trust
        self._from: Counter[str] = Counter()

    def opened(self, socket: "GatedSocket") -> None:
        self.sockets.add(socket)
        most = self._service.hall.limits.connections
        if len(self.sockets) > most:
            reason = f"The server is full: it takes {most} connections"
            self._turn_away(socket, _Refused(HTTPStatus.SERVICE_UNAVAILABLE, "connections", reason))
        elif not self._trust.is_proxy(socket.peer):
            self._count(socket, self._trust.caller(socket.peer))

    def closed(self, socket: "GatedSocket") -> None:
        self.sockets.discard(socket)
        if socket.address:
            self._from[socket.address] -= 1
            if not self._from[socket.address]:
                del self._from[socket.address]

    async def answer(self, socket: ServerConnection, request: Request) -> Response | None:
        """An HTTP response, or None to let the WebSocket open."""
        assert isinstance(socket, GatedSocket)
        headers = request.headers
        if "Upgrade" not in headers:
            return await self._page(socket, request.path.partition("?")[0])
        if not self._trust.allows_origin(headers.get_all("Origin"), headers.get_all("Host")):
            return socket.respond(HTTPStatus.FORBIDDEN, "That origin is not allowed here.\n")
        if not socket.address and not socket.refused:
            self._count(socket, self._trust.caller(socket.peer, headers.get_all("X-Forwarded-For")))
        if refused := socket.refused:
            self.metrics.dropped[refused.limit] += 1
            return socket.respond(refused.status, f"{refused.reason} ({refused.limit}).\n")
        return None

    def _count(self, socket: "GatedSocket", address: str) -> None:
        most = self._service.hall.limits.connections_per_address
        if self._from[address] < most:
            self._from[address] += 1
            socket.address = address
        else:
            reason = f"The server takes at most {most} connections from one address"
            limit = "connections_per_address"
            self._turn_away(socket, _Refused(HTTPStatus.TOO_MANY_REQUESTS, limit, reason))

    def _turn_away(self, socket: "GatedSocket", refused: _Refused) -> None:
        socket.refused = refused
        asyncio.get_running_loop().call_later(_SECONDS_TO_ASK, socket.transport.abort)

    async def _page(self, socket: ServerConnection, path: str) -> Response:
        if path == "/healthz":
            if trouble := await self._service.trouble():
                return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"{trouble}\n")
            return socket.respond(HTTPStatus.OK, "ok\n")
        if path == "/metrics":
            response = socket.respond(HTTPStatus.OK, self.metrics.render())
            del response.headers["Content-Type"]
            response.headers["Content-Type"] = self.metrics.content_type
            return response
        reason = "This is a Fowlplay server. Play on it with: fowlplay --server ADDRESS\n"
        return socket.respond(HTTPStatus.UPGRADE_REQUIRED, reason)


class GatedSocket(ServerConnection):
    def __init__(self, gate: Gate, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._gate = gate
        self.peer = ""
        self.address = ""  # set once it counts against that address
        self.refused: _Refused | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.peer = (transport.get_extra_info("peername") or [""])[0]  # None if already gone
        self._gate.opened(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._gate.closed(self)
