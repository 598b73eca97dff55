"""Decides who may hold a socket: the limits on connections, and the allowed hosts and origins."""

import asyncio
import time
from collections import Counter, OrderedDict
from dataclasses import dataclass
from http import HTTPStatus

from websockets.http11 import Request, Response

from fowlplay_server.net.http import text
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.open_files import ThrottledWarning, room_for_connections
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Session
from fowlplay_server.net.trust import Trust

_HOARD = 10  # connections of one player, past which one may be closed for a newcomer
_SPARE_REQUESTS = 200  # beyond an address's connections: sixty browsers open six sockets each
_SECONDS_TO_ASK = 2  # on a full server


@dataclass(slots=True, eq=False)
class Ticket:
    """What `Admission` knows of one socket."""

    peer: str
    trust: Trust  # of the port at which it has arrived
    address: str = ""  # as limits count it. Behind a trusted proxy, the request has to tell
    session: Session | None = None


class Admission:
    """Counts the WebSockets, and apart from them the sockets that are still HTTP requests.

    A request takes nobody's place, however slow it is. Where there are too many, the oldest is
    closed and not the newest, so that one who stalls them cannot shut out their classmates.
    """

    def __init__(self, service: Service) -> None:
        self.service, self.limits = service, service.manager.limits
        self.metrics = Metrics(service)
        self._websockets = 0
        # Each of these has the oldest first.
        self._from: dict[str, dict[Ticket, None]] = {}  # the WebSockets, by address
        self._requests: OrderedDict[Ticket, tuple[float, asyncio.Task[object]]] = OrderedDict()
        self._requests_from: dict[str, dict[Ticket, None]] = {}
        self._room = room_for_connections()
        self._out_of_files = ThrottledWarning(
            "refusing connections: the limit on open files leaves room for only %d."
            " Raise it with `ulimit -n`, or LimitNOFILE under systemd"
        )

    # HTTP requests

    def arrive(self, peer: str, trust: Trust, serving: asyncio.Task[object]) -> Ticket:
        """Counts a socket that has just been accepted. Its task is cancelled to close it."""
        ticket = Ticket(peer, trust)
        self._requests[ticket] = time.monotonic(), serving
        if not trust.is_proxy(peer):
            self._count_request(ticket, trust.caller(peer))
        self.make_room()
        return ticket

    def identify(self, ticket: Ticket, request: Request) -> None:
        """Counts a trusted proxy's request against the address that it has come from."""
        if not ticket.address:
            forwarded_for = request.headers.get_all("X-Forwarded-For")
            self._count_request(ticket, ticket.trust.caller(ticket.peer, forwarded_for))

    def _count_request(self, ticket: Ticket, address: str) -> None:
        tickets = self._requests_from.setdefault(address, {})
        tickets[ticket], ticket.address = None, address
        if len(tickets) > self.limits.connections_per_address + _SPARE_REQUESTS:
            self._close_request(next(iter(tickets)))

    def make_room(self) -> None:
        """Closes the oldest request if the server is full of sockets, and it has had its chance."""
        most = min(self.limits.connections, self._room)
        if self._requests and self._websockets + len(self._requests) > most:
            ticket, (arrived_at, _) = next(iter(self._requests.items()))
            if time.monotonic() - arrived_at > _SECONDS_TO_ASK:
                self._close_request(ticket)

    def end_request(self, ticket: Ticket) -> None:
        self._requests.pop(ticket, None)
        _remove(ticket, self._requests_from)

    def _close_request(self, ticket: Ticket) -> None:
        self._requests[ticket][1].cancel()
        self.end_request(ticket)
        self.metrics.dropped["http_requests"] += 1

    def refuse_host(self, ticket: Ticket, request: Request) -> Response | None:
        """Returns the refusal for a browser that calls the server by a name that is not its own."""
        headers = request.headers
        # A browser sends its Origin with every handshake, and no script can set a Sec- header.
        may_be_program = "Sec-WebSocket-Key" in headers or request.path in ("/healthz", "/metrics")
        is_program = may_be_program and "Origin" not in headers
        if is_program or ticket.trust.allows_host(headers.get_all("Host")):
            return None
        advice = "Open this game by the IP address in its host's link, and not by this name."
        return text(HTTPStatus.FORBIDDEN, advice)

    # WebSockets

    def admit(self, ticket: Ticket, request: Request) -> Response | None:
        """Gives a place to a WebSocket until it departs, or returns its refusal."""
        headers, address = request.headers, ticket.address
        if not ticket.trust.allows_origin(headers.get_all("Origin"), headers.get_all("Host")):
            return text(HTTPStatus.FORBIDDEN, "That origin is not allowed here.")
        if ticket.trust.hides_caller(ticket.peer, headers):
            self.service.note_proxy(address)
        if self._websockets >= (most := self.limits.connections):
            reason = f"The server is full: it takes {most} connections"
            return self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "connections", reason)
        if self._websockets >= self._room:
            self._out_of_files.log(self._room)
            reason = f"The server is full: its system allows it {self._room} connections"
            return self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "open_files", reason)
        tickets, most = self._from.setdefault(address, {}), self.limits.connections_per_address
        if len(tickets) >= most and not self._close_a_hoarders(tickets):
            reason = f"The server takes at most {most} connections from one address"
            return self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "connections_per_address", reason)
        self._websockets += 1
        tickets[ticket] = None
        return None

    def depart(self, ticket: Ticket) -> None:
        self._websockets -= 1
        ticket.session = None
        _remove(ticket, self._from)

    def _refuse(self, status: HTTPStatus, limit: str, reason: str) -> Response:
        self.metrics.dropped[limit] += 1
        return text(status, f"{reason} ({limit}).")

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


def _remove(ticket: Ticket, by_address: dict[str, dict[Ticket, None]]) -> None:
    if ticket in (tickets := by_address.get(ticket.address, {})):
        del tickets[ticket]
        if not tickets:
            del by_address[ticket.address]
