"""A light WebSocket client. It skips all but a few fields, so that load costs little CPU."""

import asyncio
import itertools
import struct
import time
from collections import deque
from typing import Any

from msgspec import Raw, Struct, msgpack

_BINARY, _CLOSE, _PING, _PONG = 2, 8, 9, 10
_HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_names, _addresses = itertools.count(), itertools.count()


class State(Struct):
    phase: str
    ply: int = 0
    turn: int | None = None
    clocks: list[float] | None = None
    cats: Any = None
    safe: Any = None
    stage: str | None = None
    round: int | None = None
    keeper: int | None = None
    steps: int = 0
    standings: list[Raw] = []
    starts: Any = None
    wave: int | None = None


class LogEntry(Struct):
    seq: int = 0
    rank: int = 0


class Message(Struct):
    type: str
    code: str = ""
    message: str = ""
    kind: str = ""
    room: str | None = None
    state: State | None = None
    player: str = ""
    token: str = ""
    text: str = ""
    action: Any = None
    next: Any = None
    more: bool = False
    updates: list[LogEntry] = []
    ratings: list[LogEntry] = []


_decode = msgpack.Decoder(Message).decode


class Refused(Exception):
    """The server refused a request or a handshake, or closed the connection."""

    def __init__(self, code, message=""):
        super().__init__(f"{code}: {message}" if message else code)
        self.code = code


def new_address():
    """Returns a loopback address that this process has not used."""
    high, low = divmod(next(_addresses), 250)
    return f"127.1.{high}.{low + 1}"


async def connect(port, address=None, token=None, kind=None):
    """Returns a client that has said hello, as a new player unless it has a token."""
    address = address or new_address()
    _, client = await asyncio.get_running_loop().create_connection(
        kind or Client, "127.0.0.1", port, local_addr=(address, 0)
    )
    try:
        await client.handshake(port)
        hello = await client.ask("hello", protocol=1, name=f"Hen {next(_names)}", token=token)
    except BaseException:
        client.close()
        raise
    client.player, client.token = hello.player, hello.token
    return client


class Client(asyncio.Protocol):
    def __init__(self):
        self.states = {}  # the latest of each room
        self.updated_at = 0.0
        self.update_bytes = 0
        self.on_notice = lambda notice: None
        self.is_closed = False
        self._buffer = bytearray()
        self._is_open = False
        self._replies = deque()
        self._changes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._transport.abort()

    async def handshake(self, port):
        self._transport.write(_HANDSHAKE % port)
        await self._reply()

    async def ask(self, type, **fields):
        self._send(_BINARY, msgpack.encode({"type": type, "id": 0, **fields}))
        reply = await self._reply()
        if reply.type == "error":
            raise Refused(reply.code, reply.message)
        return reply

    async def until(self, room, condition):
        """Waits until the room's state meets the condition, and returns that state."""
        while not condition(self.states[room]):
            if self.is_closed:
                raise Refused("closed")
            self._changes[room] = asyncio.get_running_loop().create_future()
            await self._changes[room]
        return self.states[room]

    def connection_made(self, transport):
        self._transport = transport

    def connection_lost(self, error):
        self.is_closed = True
        for future in (*self._replies, *self._changes.values()):
            _resolve(future, None)

    def data_received(self, data):
        buffer = self._buffer
        buffer += data
        if not self._is_open:
            if (end := buffer.find(b"\r\n\r\n")) < 0:
                return
            self._is_open = True
            status = buffer[9:12].decode()
            _resolve(self._replies.popleft(), status == "101" or Refused(f"HTTP {status}"))
            del buffer[: end + 4]
            if status != "101":
                self.close()
                return
        while len(buffer) >= 2:
            start = {126: 4, 127: 10}.get(buffer[1], 2)
            end = start + (int.from_bytes(buffer[2:start]) if start > 2 else buffer[1])
            if len(buffer) < end:
                return
            self._receive(buffer[0] & 15, buffer[start:end])
            del buffer[:end]

    async def _reply(self):
        reply = None
        if not self.is_closed:
            self._replies.append(future := asyncio.get_running_loop().create_future())
            reply = await future
        if reply is None or isinstance(reply, Refused):
            raise reply or Refused("closed")
        return reply

    def _send(self, opcode, payload):
        """Sends a frame whose mask is zero, which leaves the payload as it is."""
        size = len(payload)
        length = bytes([128 | size]) if size < 126 else struct.pack("!BH", 128 | 126, size)
        if not self._transport.is_closing():
            self._transport.write(bytes([128 | opcode]) + length + bytes(4) + payload)

    def _receive(self, opcode, payload):
        if opcode == _PING:
            self._send(_PONG, payload)
        elif opcode == _CLOSE:
            self.close()
        elif opcode == _BINARY:
            message = _decode(payload)
            if message.state:
                self.states[message.room], self.updated_at = message.state, time.monotonic()
                if change := self._changes.pop(message.room, None):
                    _resolve(change, None)
            if message.type == "update":
                self.update_bytes += len(payload)
            elif message.type == "notice":
                self.on_notice(message)
            else:
                _resolve(self._replies.popleft(), message)


def _resolve(future, result):
    if not future.done():
        future.set_result(result)
