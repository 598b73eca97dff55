"""Requests and replies over a connection that is opened again whenever it breaks."""

import asyncio
import itertools
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from fowlplay_client.library.dial import PATIENCE_SECONDS, Unreachable, dial
from fowlplay_protocol import PROTOCOL_VERSION, codec
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Welcome
from fowlplay_protocol.requests import Hello, Request
from fowlplay_protocol.text import harmless

T = TypeVar("T")
Message = dict[str, Any]

_GIVE_UP_SECONDS = 900


@dataclass
class _Asked:
    data: bytes
    read: Callable[[Message], Any]
    answer: asyncio.Future[Any]
    in_doubt: bool = False  # it was sent on a connection that broke, so it may have been done


class Link:
    """A request with no reply yet is sent again after a reconnect. That is safe because the
    server knows a repeat: a turn by its ply, a new room by its key."""

    welcome: Welcome

    def __init__(
        self,
        locate: Callable[[], Awaitable[str]],
        ca_file: Path | str | None,
        on_push: Callable[[Message], None],
        on_change: Callable[[], None],
    ) -> None:
        self.failure: Exception | None = None
        """Why the link has ended for good."""
        self._locate = locate
        self._ca_file = ca_file
        self._on_push = on_push
        self._on_change = on_change
        self._socket: ClientConnection | None = None
        self._ids = itertools.count(1)
        self._asked: dict[int, _Asked] = {}

    @property
    def connected(self) -> bool:
        return self._socket is not None

    async def open(self, name: str, token: str | None, bot: bool) -> None:
        self._socket = await self._greet(name, token, bot)
        self._keeper = asyncio.create_task(self._keep_up(self._socket))

    async def close(self) -> None:
        socket = self._socket
        self._keeper.cancel()
        self._fail(Unreachable("The connection has been closed."))
        if socket:
            await socket.close()

    async def ask(self, request: Request, read: Callable[[Message], T]) -> T:
        """`read` gets the `ok` before any later message is handled."""
        in_doubt = False
        while True:
            if self.failure:
                raise self.failure
            id = next(self._ids)
            answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            self._asked[id] = asked = _Asked(_encode(id, request), read, answer)
            try:
                if self._socket:
                    with suppress(ConnectionClosed):
                        await self._socket.send(asked.data)
                return await answer
            except Refusal as refusal:
                in_doubt |= asked.in_doubt
                if refusal.limit == "messages_per_second":
                    pause = random.uniform(0.05, 0.2)
                elif in_doubt and refusal.code == Code.UNAVAILABLE:
                    pause = random.uniform(0.5, 1)  # this copy did nothing, but the first may have
                else:
                    raise
            finally:
                del self._asked[id]
            await asyncio.sleep(pause)

    async def _greet(self, name: str, token: str | None, bot: bool = False) -> ClientConnection:
        hello = _encode(0, Hello(PROTOCOL_VERSION, name, token, bot))
        url = await self._locate()
        socket = await dial(url, self._ca_file)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await socket.send(hello)
                while (reply := _decode(await socket.recv())).get("type") not in ("ok", "error"):
                    pass
            if reply["type"] == "error":
                raise _refusal(reply)
            self.welcome = codec.read(reply, Welcome)
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed | TimeoutError):
                raise Unreachable(f"Cannot reach {url}: it did not answer our hello.") from None
            raise
        return socket

    async def _keep_up(self, socket: ClientConnection) -> None:
        tries = 0
        try:
            while True:
                opened_at = time.monotonic()
                await self._listen(socket)
                self._socket = None
                for asked in self._asked.values():
                    asked.in_doubt = True
                self._on_change()
                # A server that accepts and then drops us gets the same growing pauses.
                socket, tries = await self._reopen(0 if time.monotonic() - opened_at > 2 else tries)
                self._socket = socket
                unanswered = list(self._asked.values())
                self._on_change()
                with suppress(ConnectionClosed):
                    for asked in unanswered:
                        await socket.send(asked.data)
        except Exception as error:
            socket.transport.abort()
            self._fail(error)

    async def _listen(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            async for data in socket:
                self._receive(_decode(data))
        if socket.close_code == CloseCode.MESSAGE_TOO_BIG and self._asked:
            # Sending it again would only break the next connection too.
            culprit = max(self._asked.values(), key=lambda asked: len(asked.data)).answer
            if not culprit.done():
                reason = "That is too large a message for this server."
                culprit.set_exception(Refusal(Code.LIMIT_REACHED, reason, "message_bytes"))

    def _receive(self, message: Message) -> None:
        if message.get("type") not in ("ok", "error"):
            self._on_push(message)
            return
        asked = self._asked.get(codec.request_id(message) or 0)
        if asked is None or asked.answer.done():
            return
        try:
            if message["type"] == "error":
                raise _refusal(message)
            asked.answer.set_result(asked.read(message))
        except Refusal as refusal:
            asked.answer.set_exception(refusal)

    async def _reopen(self, tries: int) -> tuple[ClientConnection, int]:
        give_up_at = time.monotonic() + _GIVE_UP_SECONDS
        while True:
            # The jitter spreads out a whole server's clients after its restart.
            await asyncio.sleep(random.uniform(0.3, 1) * min(4, 0.2 * 2 ** min(tries, 5)))
            tries += 1
            try:
                return await self._greet(self.welcome.name, self.welcome.token), tries
            except Unreachable:
                if time.monotonic() > give_up_at:
                    raise
            except Refusal as refusal:
                if refusal.code == Code.BAD_TOKEN:
                    reason = "The server is back, but with new data: that game is gone."
                    raise Refusal(Code.BAD_TOKEN, reason) from None
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
                    raise

    def _fail(self, error: Exception) -> None:
        self._socket, self.failure = None, self.failure or error
        for asked in self._asked.values():
            if not asked.answer.done():
                asked.answer.set_exception(self.failure)
        self._on_change()


def _encode(id: int, request: Request) -> bytes:
    try:
        return codec.encode_request(id, request)
    except OverflowError:
        raise Refusal(Code.BAD_MESSAGE, "That number is far too large.") from None
    except UnicodeError:
        raise Refusal(Code.BAD_MESSAGE, "That text is not valid Unicode.") from None


def _decode(data: bytes | str) -> Message:
    """Any server can be named in an invite, so all its text is made harmless here, once."""
    try:
        message: Message = harmless(codec.decode(data))
    except (Refusal, RecursionError):
        raise Unreachable("What answers at that address is not a Fowlplay server.") from None
    return message


def _refusal(error: Message) -> Refusal:
    return Refusal(str(error.get("code")), str(error.get("message")), error.get("limit"))
