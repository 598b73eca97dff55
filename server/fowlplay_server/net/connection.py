"""One client's socket. It queues the client's requests, and enforces the limits on a socket."""

import asyncio
import logging

from websockets.frames import CloseCode, Frame, Opcode

from fowlplay_protocol import codec
from fowlplay_server.background import spawn
from fowlplay_server.fairness.bucket import Bucket
from fowlplay_server.net.admission import Admission, Ticket
from fowlplay_server.net.keep_alive import KeepAlive
from fowlplay_server.net.paced_socket import PacedSocket
from fowlplay_server.net.request_queue import RequestQueue

log = logging.getLogger(__name__)

_FLOOD = 10  # times the message rate and burst, past which even refusals cost too much
_PING_SECONDS = 2
_SLICE_BYTES = 1024  # parsed in one pass of the event loop
_CONNECTION_US = 400  # the price of accepting a socket and reading its HTTP request
_FRAME_US = 60  # and of reading a frame and answering it
_MOST_UNANSWERED = 32  # messages, past which no more are read


class Connection(PacedSocket):
    """A WebSocket that is closed if its client says no hello, does not read, or floods."""

    __slots__ = (
        "_admission", "_all", "_came_at", "_deadline", "_flood", "_requests", "_ticket",
        "_unparsed",
    )  # fmt: skip

    def __init__(
        self,
        admission: Admission,
        keep_alive: KeepAlive,
        all_connections: set["Connection"],
        ticket: Ticket,
    ) -> None:
        self._admission, self._all, self._ticket = admission, all_connections, ticket
        self._requests: RequestQueue | None = None  # while messages are taken
        self._deadline: asyncio.TimerHandle | None = None  # until it has said hello
        self._unparsed: bytearray | None = None  # what waits for the client's share of the CPU
        self._came_at = 0.0  # when the bytes that are being parsed were read
        manager = admission.service.manager
        super().__init__(manager.limits, manager.clock, keep_alive)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._all.add(self)
        service, limits = self._admission.service, self._limits
        self.transport.set_write_buffer_limits(limits.buffered_bytes)
        self._requests = RequestQueue(service, self._ticket.address, self, self._on_answered)
        self._ticket.session = self._requests.session
        if self.speaks_json:
            self._requests.session.decode = codec.decode_json
        self._ticket.session.payer.charge_cpu(_CONNECTION_US, 0, self._clock.now())
        self._flood = Bucket(
            "messages_per_second",
            _FLOOD * limits.message_burst,
            _FLOOD * limits.messages_per_second,
        )
        self._deadline = asyncio.get_running_loop().call_later(limits.hello_seconds, self._no_hello)

    def _on_answered(self) -> None:
        if self._deadline and self._requests is not None and self._requests.session.greeted:
            self._drop_deadline()  # a timer takes a twentieth of a connection's memory
        if not self.transport.is_reading():
            self._resume_reading()

    def _drop_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None

    def _no_hello(self) -> None:
        if self._requests is not None and not self._requests.session.greeted:
            self._close_for("hello_seconds", "No hello in time")

    def on_data(self, data: bytes) -> None:
        if self._unparsed is not None:
            self._unparsed += data
            return
        self._came_at = self._clock.now()
        if self._requests is None:  # only the closing handshake is left
            self.parse(data[:_SLICE_BYTES])
        elif len(data) > _SLICE_BYTES or not self._requests.session.payer.has_cpu(self._came_at):
            self._unparsed = bytearray(data)
            if self.transport.is_reading():
                self.transport.pause_reading()
            spawn(self._parse_in_slices(self._unparsed, self._requests))
        else:
            self.parse(data)

    async def _parse_in_slices(self, data: bytearray, requests: RequestQueue) -> None:
        """Parses as the client's share allows. One read can hold tens of thousands of frames."""
        session = requests.session
        session.waiting_since = session.waiting_since or self._came_at
        while data and self._requests is requests:
            await session.payer.wait_for_shares()
            self.parse(bytes(data[:_SLICE_BYTES]))
            del data[:_SLICE_BYTES]
            await asyncio.sleep(0)
        self._unparsed = None
        if not requests:
            session.waiting_since = None
        if self not in self._all:
            self._finish()
        self._resume_reading()

    def on_frame(self, frame: Frame) -> None:
        if self._requests is not None:
            self._requests.session.payer.charge_cpu(_FRAME_US, len(frame.data), self._came_at)
            if not self._flood.spend(self._came_at):
                self._close_for(self._flood.limit, "Far too many messages")
        if frame.opcode is Opcode.PONG:
            self.on_pong(bytes(frame.data), self._came_at)

    def on_message(self, message: bytes | str) -> None:
        if self._requests is not None:
            unanswered = self._requests.add(message, self._came_at)
            if unanswered > _MOST_UNANSWERED and self.transport.is_reading():
                self.transport.pause_reading()

    def _resume_reading(self) -> None:
        if self.transport.is_reading() or self.transport.is_closing():
            return
        if self._unparsed is None and len(self._requests or ()) <= _MOST_UNANSWERED:
            self.transport.resume_reading()

    def pause_writing(self) -> None:
        """Drops a client that has fallen `buffered_bytes` behind. Pongs fill a buffer too."""
        self._note_limit("buffered_bytes")
        self.transport.abort()  # close() would wait for it to read

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._drop_deadline()
        self._all.discard(self)
        self._admission.depart(self._ticket)
        if self._unparsed is None:  # otherwise what it has sent is parsed first
            self._finish()

    def _finish(self) -> None:
        if self.sent_close_code() == CloseCode.MESSAGE_TOO_BIG:
            self._note_limit("message_bytes")
        self._end_session()

    def _end_session(self) -> None:
        if self._requests is not None:
            self._requests.add(None, self._clock.now())
            self._requests = None

    # A session's `Socket`

    def disconnect(self) -> None:
        self.transport.abort()

    def space(self) -> int:
        space = self._limits.buffered_bytes - self.transport.get_write_buffer_size()
        return min(space, codec.MAX_SERVER_MESSAGE) if self.speaks_json else space  # JSON is longer

    async def ping(self) -> bool:
        return await self.answers(_PING_SECONDS)

    def _close_for(self, limit: str, reason: str) -> None:
        self._end_session()
        self._note_limit(limit)
        self.close(CloseCode.POLICY_VIOLATION, f"{reason} ({limit})")

    def _note_limit(self, limit: str) -> None:
        self._admission.metrics.dropped[limit] += 1
        log.warning("dropped a connection from %s: past the limit %s", self._ticket.address, limit)
