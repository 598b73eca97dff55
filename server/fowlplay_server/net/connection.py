"""One client's socket: feeds its `Session`, and ends if the client is mute, deaf or flooding."""

import asyncio
import logging

from websockets.frames import CloseCode
from websockets.http11 import Request

from fowlplay_server.net.handlers import answer
from fowlplay_server.net.errands import FAIR_SHARE, Errands
from fowlplay_server.net.admission import Admission, Ticket
from fowlplay_server.net.rate_limits import TokenBucket
from fowlplay_server.net.session import Session
from fowlplay_server.net.websocket import WebSocket

log = logging.getLogger(__name__)

_FLOOD = 10  # times the message rate and burst, past which even refusals cost too much
_PING_SECONDS = 2
_SECONDS_TO_ASK = 2  # for a socket past a limit: time enough to hear why
_MOST_UNANSWERED = 32  # messages, past which no more are read


class Connection(WebSocket):
    __slots__ = (
        "_deadline",
        "_errands",
        "_everybody",
        "_gate",
        "_in_a_row",
        "_limits",
        "_patience",
        "_session",
        "_ticket",
        "_turned_out",
    )

    def __init__(self, gate: Admission, everybody: set["Connection"]) -> None:
        self._gate, self._everybody = gate, everybody
        self._limits = gate.service.manager.limits
        self._session: Session | None = None
        self._errands = Errands()
        self._in_a_row = 0  # messages from one read
        self._turned_out = False
        super().__init__(self._limits.message_bytes)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._everybody.add(self)
        peer = (transport.get_extra_info("peername") or [""])[0]  # None if it has already gone
        self._ticket: Ticket = self._gate.arrive(peer)
        seconds = _SECONDS_TO_ASK if self._ticket.refused else self._limits.hello_seconds
        self._deadline = asyncio.get_running_loop().call_later(seconds, self.transport.abort)

    def on_request(self, request: Request) -> None:
        self._errands.add(self._greet(request))

    async def _greet(self, request: Request) -> None:
        gate = self._gate
        response = await gate.answer(self._ticket, request, self.protocol)
        if request.method == "HEAD":
            response.body = b""
        if not self.respond(response):
            return
        limits = self._limits
        self._session = Session(gate.service, self._ticket.address, self)
        gate.service.sessions.add(self._session)
        self._patience = TokenBucket(
            _FLOOD * limits.message_burst,
            _FLOOD * limits.messages_per_second,
            gate.service.manager.clock.now(),
        )
        self._deadline.cancel()
        self._deadline = asyncio.get_running_loop().call_later(limits.hello_seconds, self._no_hello)

    def _no_hello(self) -> None:
        if self._session and not self._session.greeted:
            self._turn_out("hello_seconds", "No hello in time")

    def on_message(self, message: bytes | str) -> None:
        session = self._session
        if session is None or not self._is_borne(session):
            return
        self._in_a_row += 1
        if self._in_a_row == FAIR_SHARE:  # the rest queue up behind this, and so take turns
            self._errands.add(asyncio.sleep(0))
        self._errands.add(answer(session, message))
        if len(self._errands) > _MOST_UNANSWERED and self.transport.is_reading():
            self.transport.pause_reading()
            self._errands.add(self._read_on())

    def on_other_frame(self) -> None:
        if self._session:
            self._is_borne(self._session)

    def _is_borne(self, session: Session) -> bool:
        if not self._turned_out and not self._patience.spend(session.manager.clock.now()):
            self._turn_out("messages_per_second", "Far too many messages")
        return not self._turned_out

    async def _read_on(self) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()

    def data_received(self, data: bytes) -> None:
        self._in_a_row = 0
        if not self._drop_if_behind():  # pongs fill a buffer too
            super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._deadline.cancel()
        self._everybody.discard(self)
        self._gate.depart(self._ticket)
        if (sent := self.protocol.close_sent) and sent.code == CloseCode.MESSAGE_TOO_BIG:
            self._note_limit("message_bytes")
        if session := self._session:
            self._session = None
            self._errands.add(session.close())  # after the requests that it has already sent

    # A session's `Line`

    def send(self, message: bytes) -> None:
        if not self._drop_if_behind():
            super().send(message)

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

    def _turn_out(self, limit: str, reason: str) -> None:
        self._turned_out = True
        self._note_limit(limit)
        self.close(CloseCode.POLICY_VIOLATION, f"{reason} ({limit})")

    def _note_limit(self, limit: str) -> None:
        self._gate.metrics.dropped[limit] += 1
        log.warning("dropped a connection from %s: past the limit %s", self._ticket.address, limit)
