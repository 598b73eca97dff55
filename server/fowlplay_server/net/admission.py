"""Decides who may open a WebSocket: the limits on connections, and the allowed origins."""

from collections import Counter
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.open_files import ThrottledWarning, room_for_connections
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Session
from fowlplay_server.net.trust import Trust

_HOARD = 10  # connections of one player, past which one may be closed for a newcomer


class _Refused(NamedTuple):
    status: HTTPStatus
    limit: str
    reason: str


@dataclass(slots=True, eq=False)
class Ticket:
    """What `Admission` knows of one socket."""

    peer: str
    address: str = ""  # set once it counts against that address
    refused: _Refused | None = None
    session: Session | None = None


class Admission:
    """Counts the sockets, from the moment that they open, so that silent ones count too."""

    def __init__(self, service: Service, trust: Trust) -> None:
        self.service = service
        self.metrics = Metrics(service)
        self._trust = trust
        self._sockets = 0
        self._from: dict[str, dict[Ticket, None]] = {}  # by address, the oldest first
        self._room = room_for_connections()
        self._out_of_files = ThrottledWarning(
            "refusing connections: the limit on open files leaves room for only %d."
            " Raise it with `ulimit -n`, or LimitNOFILE under systemd"
        )

    def arrive(self, peer: str) -> Ticket:
        self._sockets += 1
        ticket, most = Ticket(peer), self.service.manager.limits.connections
        if self._sockets > most:
            reason = f"The server is full: it takes {most} connections"
            ticket.refused = _Refused(HTTPStatus.SERVICE_UNAVAILABLE, "connections", reason)
        elif self._sockets > self._room:
            self._out_of_files.log(self._room)
            reason = f"The server is full: its system allows it {self._room} connections"
            ticket.refused = _Refused(HTTPStatus.SERVICE_UNAVAILABLE, "open_files", reason)
        elif not self._trust.is_proxy(peer):
            self._count(ticket, self._trust.caller(peer))
        return ticket

    def depart(self, ticket: Ticket) -> None:
        self._sockets -= 1
        ticket.session = None
        self.stop_counting(ticket)

    def stop_counting(self, ticket: Ticket) -> None:
        """Frees a socket's place at its address. Sixty phones need hundreds to load the page."""
        if ticket in (tickets := self._from.get(ticket.address, {})):
            del tickets[ticket]
            if not tickets:
                del self._from[ticket.address]

    def refuse_host(self, request: Request, http: ServerProtocol) -> Response | None:
        """Returns the refusal for a browser that calls the server by a name that is not its own."""
        headers = request.headers
        # A browser sends its Origin with every handshake, and no script can set a Sec- header.
        may_be_program = "Sec-WebSocket-Key" in headers or request.path == "/healthz"
        is_program = may_be_program and "Origin" not in headers
        if is_program or self._trust.allows_host(headers.get_all("Host")):
            return None
        advice = "Open this game by the IP address in its host's link, and not by this name.\n"
        return http.reject(HTTPStatus.FORBIDDEN, advice)

    def upgrade(self, ticket: Ticket, request: Request, http: ServerProtocol) -> Response:
        """Returns the response to a WebSocket handshake."""
        headers = request.headers
        if not self._trust.allows_origin(headers.get_all("Origin"), headers.get_all("Host")):
            return http.reject(HTTPStatus.FORBIDDEN, "That origin is not allowed here.\n")
        if ticket.refused and ticket.refused.limit == "connections_per_address":
            ticket.refused = None  # there may be a place by now
        if not ticket.address and not ticket.refused:
            self._count(ticket, self.address_of(ticket, request))
        if refused := ticket.refused:
            self.metrics.dropped[refused.limit] += 1
            return http.reject(refused.status, f"{refused.reason} ({refused.limit}).\n")
        return http.accept(request)

    def address_of(self, ticket: Ticket, request: Request) -> str:
        return self._trust.caller(ticket.peer, request.headers.get_all("X-Forwarded-For"))

    def _count(self, ticket: Ticket, address: str) -> None:
        most = self.service.manager.limits.connections_per_address
        tickets = self._from.setdefault(address, {})
        if len(tickets) < most or self._close_a_hoarders(tickets):
            tickets[ticket], ticket.address = None, address
        else:
            reason = f"The server takes at most {most} connections from one address"
            limit = "connections_per_address"
            ticket.refused = _Refused(HTTPStatus.TOO_MANY_REQUESTS, limit, reason)

    def _close_a_hoarders(self, tickets: dict[Ticket, None]) -> bool:
        """Closes the newest connection of a player who has many, so that a classmate gets in."""
        sessions = {t: t.session for t in tickets if t.session and t.session.greeted}
        held = Counter(session.player.id for session in sessions.values())
        for ticket, session in reversed(sessions.items()):
            if held[session.player.id] > _HOARD:
                del tickets[ticket]
                self.metrics.dropped["connections_per_address"] += 1
                session.socket.disconnect()
                return True
        return False
