"""One client's socket. It queues the client's requests, and enforces the limits on a socket."""

import asyncio
import logging

from websockets.frames import CloseCode
from websockets.http11 import Request

from fowlplay_server.background import spawn
from fowlplay_server.net.admission import Admission, Ticket
from fowlplay_server.net.pages import page
from fowlplay_server.net.rate_limits import TokenBucket
from fowlplay_server.net.request_queue import RequestQueue
from fowlplay_server.net.websocket import WebSocket

log = logging.getLogger(__name__)

_FLOOD = 10  # times the message rate and burst, past which even refusals cost too much
_PING_SECONDS = 2
_SECONDS_TO_ASK = 2  # for a socket past a limit: time enough to hear why
_MOST_UNANSWERED = 32  # messages, past which no more are read


class Connection(WebSocket):
    """A WebSocket that is closed if its client says no hello, does not read, or floods."""

    __slots__ = ("_admission", "_all", "_deadline", "_flood", "_limits", "_requests", "_ticket")

    def __init__(self, admission: Admission, all_connections: set["Connection"]) -> None:
        self._admission, self._all = admission, all_connections
        self._limits = admission.service.manager.limits
        self._requests: RequestQueue | None = None  # while messages are taken
        super().__init__(self._limits.message_bytes)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._all.add(self)
        peer = (transport.get_extra_info("peername") or [""])[0]  # None if it has already gone
        self._ticket: Ticket = self._admission.arrive(peer)
        seconds = _SECONDS_TO_ASK if self._ticket.refused else self._limits.hello_seconds
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.transport.abort)

    def on_request(self, request: Request) -> None:
        # An offer of any other protocol is ignored. `curl --http2` offers h2c.
        if not any("websocket" in offer.lower() for offer in request.headers.get_all("Upgrade")):
            spawn(self._send_page(request))
        elif self.respond(request, self._admission.upgrade(self._ticket, request, self.protocol)):
            self._open_session()

    async def _send_page(self, request: Request) -> None:
        path, admission = request.path.partition("?")[0], self._admission
        self.respond(request, await page(path, self.protocol, admission.service, admission.metrics))

    def _open_session(self) -> None:
        service, limits = self._admission.service, self._limits
        self._requests = RequestQueue(service, self._ticket.address, self, self._resume_reading)
        self._flood = TokenBucket(
            _FLOOD * limits.message_burst,
            _FLOOD * limits.messages_per_second,
            service.manager.clock.now(),
        )
        self._deadline.cancel()
        self._deadline = asyncio.get_running_loop().call_later(limits.hello_seconds, self._no_hello)

    def _no_hello(self) -> None:
        if self._requests is not None and not self._requests.session.greeted:
            self._close_for("hello_seconds", "No hello in time")

    def on_frame(self) -> None:
        if self._requests is not None and not self._flood.spend(
            self._requests.session.manager.clock.now()
        ):
            self._close_for("messages_per_second", "Far too many messages")

    def on_message(self, message: bytes | str) -> None:
        if self._requests is not None:
            self._requests.add(message)
            if len(self._requests) > _MOST_UNANSWERED and self.transport.is_reading():
                self.transport.pause_reading()

    def _resume_reading(self) -> None:
        if not (self.transport.is_reading() or self.transport.is_closing()):
            self.transport.resume_reading()

    def data_received(self, data: bytes) -> None:
        if not self._drop_if_behind():  # pongs fill a buffer too
            super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._deadline.cancel()
        self._all.discard(self)
        self._admission.depart(self._ticket)
        if (sent := self.protocol.close_sent) and sent.code == CloseCode.MESSAGE_TOO_BIG:
            self._note_limit("message_bytes")
        self._end_session()

    def _end_session(self) -> None:
        if self._requests is not None:
            self._requests.add(None)
            self._requests = None

    # A session's `Socket`

    def send(self, message: bytes) -> None:
        if not self._drop_if_behind():
            super().send(message)

    def flush(self) -> None:
        if not self._drop_if_behind():
            super().flush()

    def disconnect(self) -> None:
        self.transport.abort()

    def space(self) -> int:
        return self._limits.buffered_bytes - self.transport.get_write_buffer_size()

    async def ping(self) -> bool:
        return await self.answers(_PING_SECONDS)

    def _drop_if_behind(self) -> bool:
        transport = self.transport
        if transport.get_write_buffer_size() <= self._limits.buffered_bytes:
            return False
        if not transport.is_closing():
            self._note_limit("buffered_bytes")
            transport.abort()  # close() would wait for it to read
        return True

    def _close_for(self, limit: str, reason: str) -> None:
        self._end_session()
        self._note_limit(limit)
        self.close(CloseCode.POLICY_VIOLATION, f"{reason} ({limit})")

    def _note_limit(self, limit: str) -> None:
        self._admission.metrics.dropped[limit] += 1
        log.warning("dropped a connection from %s: past the limit %s", self._ticket.address, limit)
