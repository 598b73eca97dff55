"""One WebSocket on `websockets`' Sans-I/O layer, which does the handshake and all the parsing.

Its asyncio layer would keep two tasks a connection, and buffer each message that it sends.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from websockets.extensions.permessage_deflate import (
    PerMessageDeflate,
    ServerPerMessageDeflateFactory,
)
from websockets.frames import CloseCode, Frame, Opcode
from websockets.headers import parse_extension
from websockets.http11 import Request, Response
from websockets.protocol import Protocol, Side, State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from fowlplay_protocol import JSON_SUBPROTOCOL
from fowlplay_server.net import frames
from fowlplay_server.net.keep_alive import KeepAlive

_CLOSE_SECONDS = 1
_NO_SETTINGS: dict[str, int] = {}

_OPEN, _BINARY = State.OPEN, Opcode.BINARY
_EXTENSIONS = [ServerPerMessageDeflateFactory(client_no_context_takeover=True)]


def _break_cycles(protocol: Protocol) -> None:
    """Lets a used protocol be freed at once, by dropping all that could refer back to it."""
    vars(protocol).clear()


class _Handshake(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        return Subprotocol(JSON_SUBPROTOCOL) if JSON_SUBPROTOCOL in subprotocols else None


def answer_handshake(request: Request) -> Response:
    """Returns the response that opens a WebSocket, or that says what is wrong with the request."""
    handshake = _Handshake(extensions=_EXTENSIONS)
    response = handshake.accept(request)
    if error := handshake.handshake_exc:
        error.__traceback__ = None  # whose frames refer back to it
    _break_cycles(handshake)
    return response


class WebSocket(asyncio.Protocol):
    """The server's end of a WebSocket. A subclass implements the methods that start with `on_`."""

    __slots__ = (
        "_compressed", "_ending", "_group", "_held", "_keep_alive", "_parts", "_pong", "_quiet",
        "protocol", "speaks_json", "transport",
    )  # fmt: skip

    def __init__(self, most_bytes: int, keep_alive: KeepAlive) -> None:
        self.protocol = Protocol(Side.SERVER, state=_OPEN, max_size=most_bytes)
        self.speaks_json = False  # what it is sent is msgpack all the same, until it is framed
        self._compressed: bytes | None = None  # the last such message, if it takes compression
        self._ending: asyncio.TimerHandle | None = None  # set once either side closes
        self._parts: tuple[Opcode, bytearray] | None = None  # of a fragmented message
        self._held = b""
        self._keep_alive, self._quiet = keep_alive, 0
        self._pong: asyncio.Future[bool] | None = None

    def __del__(self) -> None:
        _break_cycles(self.protocol)  # not at `connection_lost`, when bytes may be left to parse

    def take_over(self, transport: asyncio.Transport, handshake: Response) -> None:
        """Becomes the protocol of a socket whose request has been accepted with this response."""
        self.speaks_json = "Sec-WebSocket-Protocol" in handshake.headers
        if agreed := handshake.headers.get("Sec-WebSocket-Extensions"):
            # This one only reads. Unlike the agreed one, it keeps no compressor of 256 KB.
            self.protocol.extensions = [PerMessageDeflate(True, True, 15, 15, _NO_SETTINGS)]
            terms = dict(parse_extension(agreed)[0][1])
            has_whole_window = terms.get("server_max_window_bits", "15") == "15"
            if has_whole_window and "server_no_context_takeover" not in terms:
                self._compressed = b""
        transport.set_protocol(self)
        self.connection_made(transport)

    def on_message(self, message: bytes | str) -> None:
        raise NotImplementedError

    def on_data(self, data: bytes) -> None:
        """Has to `parse` these bytes of frames, now or later."""
        raise NotImplementedError

    def on_frame(self, frame: Frame) -> None:
        """Is called first for every frame, even a ping, which needs no answer but is not free."""

    def send(self, message: bytes) -> None:
        """Sends without waiting. A subclass has to limit the buffer, in `pause_writing`."""
        self.hold(message, is_shared=True)
        self.flush()

    def hold(self, message: bytes, is_shared: bool = False) -> int:
        """Sends it with the next message or at `flush`, to save a packet. Returns its size.

        A message that others get too is kept for the next to refer to. A reply is not, since each
        connection would then keep its own.
        """
        if self._compressed is None or len(message) < frames.LEAST_COMPRESSED_BYTES:
            frame = frames.plain(message, self.speaks_json)
        else:
            frame, text = frames.compressed(message, self.speaks_json, self._compressed)
            self._compressed = text if is_shared else b""
        self._held += frame
        return len(frame)

    def hold_ping(self, payload: bytes) -> None:
        self._held += frames.ping(payload)

    def flush(self) -> None:
        if self._held and not self._ending and not self.transport.is_closing():
            self.transport.write(self._held)
        self._held = b""

    def close(self, code: CloseCode, reason: str = "") -> None:
        if self.protocol.state is _OPEN:
            self.protocol.send_close(code, reason)
            self._write_out()

    async def answers(self, seconds: float) -> bool:
        """Pings it, and says whether anything at all came back in time."""
        if self.protocol.state is not _OPEN:
            return False
        self._pong = pong = self._pong or asyncio.get_running_loop().create_future()
        self._ping()
        await asyncio.wait([pong], timeout=seconds)
        return pong.done()

    def check_alive(self) -> None:
        self._quiet += 1
        if self.protocol.state is _OPEN and self._quiet == 2:
            self._ping()
        elif self.protocol.state is _OPEN and self.fell_silent():
            self.transport.abort()

    def fell_silent(self) -> bool:
        return self._quiet > 2

    # asyncio.Protocol

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._group = self._keep_alive.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._group.discard(self)
        if self._ending:
            self._ending.cancel()

    def eof_received(self) -> bool:
        """Returns False to close the transport, once the peer has read what is left.

        The parser is not told, because it would then refuse the bytes that still wait for it.
        """
        self._abort_soon()
        return False

    def data_received(self, data: bytes) -> None:
        self._quiet = 0
        if self._pong:
            self._pong.set_result(True)
            self._pong = None
        self.on_data(data)

    def parse(self, data: bytes) -> None:
        protocol = self.protocol
        protocol.receive_data(data)
        for event in protocol.events_received():
            assert isinstance(event, Frame)
            self.on_frame(event)
            if event.fin and event.opcode is _BINARY:
                self.on_message(bytes(event.data))
            elif event.opcode <= _BINARY and not self._assemble(event):
                break
        if answers := protocol.data_to_send():  # pongs, and the closing handshake
            self._write_out(answers)

    def sent_close_code(self) -> int | None:
        """Returns the code with which this end closed, if it did. This ends the parsing."""
        if self.protocol.state is _OPEN:
            return None
        self.protocol.receive_eof()
        sent = self.protocol.close_exc.sent if self.protocol.state is State.CLOSED else None
        return sent.code if sent else None

    def _assemble(self, frame: Frame) -> bool:
        """Takes text, or a part of a message. Returns False if that ends the connection."""
        opcode, data = self._parts = self._parts or (frame.opcode, bytearray())
        data += frame.data
        if frame.fin:
            self._parts = None
            try:
                message = bytes(data) if opcode is _BINARY else data.decode()
            except UnicodeDecodeError:
                self.protocol.fail(CloseCode.INVALID_DATA, "That text is not UTF-8.")
                return False
            self.on_message(message)
        return True

    def _ping(self) -> None:
        self.protocol.send_ping(b"")
        self._write_out()

    def _write_out(self, taken: list[bytes] | None = None) -> None:
        transport = self.transport
        for data in taken or self.protocol.data_to_send():
            if transport.is_closing():
                break
            if data:
                transport.write(data)
            elif transport.can_write_eof():  # so that it can still read what was sent
                with suppress(OSError):  # it has already gone
                    transport.write_eof()
            else:
                transport.close()
        if self.protocol.close_expected():
            self._abort_soon()

    def _abort_soon(self) -> None:
        """Aborts a second after the first call, so that a peer cannot put it off by pinging."""
        if not self._ending:
            self._group.discard(self)
            loop = asyncio.get_running_loop()
            self._ending = loop.call_later(_CLOSE_SECONDS, self.transport.abort)
