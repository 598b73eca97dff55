"""Sends requests and matches their replies, over a WebSocket that is reopened when it breaks."""

import asyncio
import itertools
import random
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from fowlplay_client.library.invite import server_url
from fowlplay_client.library.websocket import TIMEOUT_SECONDS, Unreachable, open_websocket
from fowlplay_protocol import PROTOCOL_VERSION, codec, tokens
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Proof, Welcome
from fowlplay_protocol.requests import Hello, Request
from fowlplay_protocol.text import harmless, is_harmless, printable

T = TypeVar("T")
Message = dict[str, Any]
Server = str | Callable[[], Awaitable[str]]
"""A URL, or a function that is called for one before each attempt to connect."""

_GIVE_UP_SECONDS = 900
_ABOUT_CODE = {"bot", "breed", "fault", "outputs"}  # replies' fields that keep their lines and tabs


@dataclass
class _PendingRequest:
    data: bytes
    read: Callable[[Message], Any]
    future: asyncio.Future[Any]
    in_doubt: bool = False  # it was sent on a socket that broke, so it may have taken effect


class Connection:
    """One player's connection to a server, which outlives any one socket.

    A request that has no reply yet is sent again after a reconnect. That is safe because the
    server recognises a repeat: a turn by its ply, and a new room by its key.
    """

    welcome: Welcome
    ahead: float  # the seconds by which the server's date is ahead of this machine's

    def __init__(
        self,
        server: Server,
        ca_file: Path | str | None,
        on_push: Callable[[Message], None],
        on_change: Callable[[], None],
    ) -> None:
        self.failure: Exception | None = None  # why the connection has ended for good
        self._server = server
        self._ca_file = ca_file
        self._on_push = on_push
        self._on_change = on_change
        self._socket: ClientConnection | None = None
        self._ids = itertools.count(1)
        self._pending: dict[int, _PendingRequest] = {}

    @property
    def connected(self) -> bool:
        return self._socket is not None

    async def open(self, name: str, token: str | None, bot: bool, code: str | None = None) -> None:
        self._socket = await self._handshake(name, token, bot, code)
        self._task = asyncio.create_task(self._run(self._socket))

    async def close(self) -> None:
        socket = self._socket
        self._task.cancel()
        self._fail(Unreachable("The connection has been closed."))
        if socket:
            await socket.close()

    async def request(self, request: Request, shape: type[T]) -> T:
        """Sends a request and returns its reply as a `shape`, or raises `Refusal`."""
        return await self.request_with(request, lambda reply: codec.read_reply(reply, shape))

    async def request_with(self, request: Request, read: Callable[[Message], T]) -> T:
        """Sends a request and calls `read` on its reply, before any later message is handled."""
        in_doubt = False
        while True:
            if self.failure:
                raise self.failure
            id = next(self._ids)
            future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            self._pending[id] = pending = _PendingRequest(_encode(id, request), read, future)
            try:
                if self._socket:
                    with suppress(ConnectionClosed):
                        await self._socket.send(pending.data)
                return await future
            except Refusal as refusal:
                in_doubt |= pending.in_doubt
                if refusal.limit == "messages_per_second":
                    pause = random.uniform(0.05, 0.2)
                elif in_doubt and refusal.code == Code.UNAVAILABLE:
                    pause = random.uniform(0.5, 1)  # this copy did nothing, but the first may have
                else:
                    raise
            finally:
                del self._pending[id]
            await asyncio.sleep(pause)

    async def _handshake(
        self, name: str, token: str | None, bot: bool = False, code: str | None = None
    ) -> ClientConnection:
        url = server_url(self._server) if isinstance(self._server, str) else await self._server()
        socket = await open_websocket(url, self._ca_file)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                sealed = await _challenge(socket, token) if token else None
                hello = Hello(PROTOCOL_VERSION, name, bot=bot, sealed=sealed)
                if code is not None:
                    hello = Hello(PROTOCOL_VERSION, name, secrets.token_urlsafe(32), code=code)
                welcome = await _ask(socket, hello, Welcome)
            self.welcome = replace(welcome, token=token or welcome.token)
            self.ahead = welcome.date - time.time()
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed | TimeoutError):
                raise Unreachable(f"Cannot reach {url}: it did not answer our hello.") from None
            raise
        return socket

    async def _run(self, socket: ClientConnection) -> None:
        tries = 0
        try:
            while True:
                opened_at = time.monotonic()
                await self._read_until_closed(socket)
                self._socket = None
                for pending in self._pending.values():
                    pending.in_doubt = True
                self._on_change()
                # A server that accepts and then drops us gets the same growing pauses.
                socket, tries = await self._reconnect(
                    0 if time.monotonic() - opened_at > 2 else tries
                )
                self._socket = socket
                unanswered = list(self._pending.values())
                self._on_change()
                with suppress(ConnectionClosed):
                    for pending in unanswered:
                        await socket.send(pending.data)
        except Exception as error:
            socket.transport.abort()
            self._fail(error)

    async def _read_until_closed(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            async for data in socket:
                self._receive(_decode(data))
        if socket.close_code == CloseCode.MESSAGE_TOO_BIG and self._pending:
            # Sending it again would only break the next connection too.
            largest = max(self._pending.values(), key=lambda pending: len(pending.data)).future
            if not largest.done():
                reason = "That is too large a message for this server."
                largest.set_exception(Refusal(Code.LIMIT_REACHED, reason, "message_bytes"))

    def _receive(self, message: Message) -> None:
        if message.get("type") not in ("ok", "error"):
            self._on_push(message)
            return
        pending = self._pending.get(codec.request_id(message) or 0)
        if pending is None or pending.future.done():
            return
        try:
            if message["type"] == "error":
                raise _refusal(message)
            pending.future.set_result(pending.read(message))
        except Refusal as refusal:
            pending.future.set_exception(refusal)

    async def _reconnect(self, tries: int) -> tuple[ClientConnection, int]:
        give_up_at = time.monotonic() + _GIVE_UP_SECONDS
        while True:
            # The jitter spreads out a whole server's clients after its restart.
            await asyncio.sleep(random.uniform(0.3, 1) * min(4, 0.2 * 2 ** min(tries, 5)))
            tries += 1
            try:
                return await self._handshake(self.welcome.name, self.welcome.token), tries
            except Unreachable:
                if time.monotonic() > give_up_at:
                    raise
            except Refusal as refusal:
                if refusal.code == Code.BAD_TOKEN:
                    reason = (
                        "The server no longer knows you. It is back with new data and that game is"
                        " gone, or its operator has replaced your key."
                    )
                    raise Refusal(Code.BAD_TOKEN, reason) from None
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
                    raise

    def _fail(self, error: Exception) -> None:
        self._socket, self.failure = None, self.failure or error
        for pending in self._pending.values():
            if not pending.future.done():
                pending.future.set_exception(self.failure)
        self._on_change()


async def _challenge(socket: ClientConnection, token: str) -> str:
    """Has the server show that it knows the token, and returns the token sealed for it."""
    challenge = tokens.challenge_for(token)
    try:
        return tokens.seal(token, challenge, await _ask(socket, challenge, Proof))
    except Refusal as refusal:
        if refusal.code != Code.BAD_MESSAGE:
            raise
        reason = "That server cannot show that it knows you: it needs Fowlplay 0.2 or newer."
        raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason) from None


async def _ask(socket: ClientConnection, request: Request, shape: type[T]) -> T:
    """Sends a request of the handshake, when no other is in flight, and returns its reply."""
    await socket.send(_encode(0, request))
    while (reply := _decode(await socket.recv())).get("type") not in ("ok", "error"):
        pass
    if reply["type"] == "error":
        raise _refusal(reply)
    return codec.read(reply, shape)


def _encode(id: int, request: Request) -> bytes:
    try:
        return codec.encode_request(id, request)
    except OverflowError:
        raise Refusal(Code.BAD_MESSAGE, "That number is far too large.") from None
    except UnicodeError:
        raise Refusal(Code.BAD_MESSAGE, "That text is not valid Unicode.") from None


def _decode(data: bytes | str) -> Message:
    """Decodes a message and makes all its text harmless, since an invite can name any server."""
    try:
        if is_harmless(sent := codec.decode(data)):
            return sent
        message: Message = harmless(sent)
    except (Refusal, RecursionError):
        raise Unreachable("What answers at that address is not a Fowlplay server.") from None
    if message.get("type") == "ok" and isinstance(text := sent.get("text"), str):
        # A page of an export keeps its line ends and its byte order mark.
        message["text"] = re.sub("(?:(?!\r\n)[^\n\ufeff])+", lambda s: harmless(s[0]), text)
    for field in _ABOUT_CODE & sent.keys():
        message[field] = harmless(sent[field], _printable_lines)
    return message


def _printable_lines(text: str) -> str:
    return re.sub("[^\n\t]+", lambda run: printable(run[0]), text)


def _refusal(error: Message) -> Refusal:
    return Refusal(str(error.get("code")), str(error.get("message")), error.get("limit"))
