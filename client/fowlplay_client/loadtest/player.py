"""One connection of a load test.

Not the client library: that hides the drops and refusals which are to be counted here, and spends
more on an update than the server does.
"""

import asyncio
import errno
import os
import re
import secrets
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from fowlplay_client.loadtest.tally import Tally, Trouble
from fowlplay_protocol import PROTOCOL_VERSION, codec
from fowlplay_protocol.text import printable

PATIENCE_SECONDS = 10
NO_DESCRIPTORS = "out of file descriptors"
_SILENCE = f"no answer in {PATIENCE_SECONDS} s"


class Position(msgspec.Struct):
    phase: str = ""
    ply: int = 0
    turn: int = 0
    legal: list[msgspec.Raw] = []


class Message(msgspec.Struct):
    """The few fields that are needed, of any message. The rest are skipped unread."""

    type: str
    id: int | None = None
    room: str = ""
    seq: int = 0
    state: Position = msgspec.field(default_factory=Position)
    token: str | None = None
    code: str = ""
    limit: str | None = None


class Refused(Trouble):
    """The server said no, so nothing has changed."""


_decode = msgspec.msgpack.Decoder(Message).decode


class Target:
    def __init__(self, url: str, ca_file: Path | None) -> None:
        self._url = url
        self._tls = ssl.create_default_context(cafile=ca_file) if url.startswith("wss:") else None

    async def dial(self) -> ClientConnection:
        try:
            return await connect(
                self._url,
                ssl=self._tls,
                proxy=None,
                compression=None,
                max_size=codec.MAX_SERVER_MESSAGE,
                max_queue=256,
                open_timeout=PATIENCE_SECONDS,
                ping_interval=3,  # as real clients do: it is part of their load
                ping_timeout=None,
                close_timeout=1,
            )
        except InvalidStatus as refused:
            said = bytes(refused.response.body).decode(errors="replace")
            raise Trouble(f"HTTP {refused.response.status_code}", _limit_in(said)) from None
        except TimeoutError:
            raise Trouble(_SILENCE) from None
        except (OSError, EOFError, WebSocketException) as error:
            number = None if isinstance(error, ssl.SSLError) else getattr(error, "errno", None)
            if number in (errno.EMFILE, errno.ENFILE):
                raise Trouble(NO_DESCRIPTORS) from None
            cause = os.strerror(number).lower() if number else "the handshake failed"
            raise Trouble(f"cannot connect: {cause}") from None


class Player:
    """Reads only when it is waiting for something. Its methods fail with `Trouble`."""

    def __init__(self, target: Target, tally: Tally) -> None:
        self._target, self._tally = target, tally
        self._socket: ClientConnection | None = None
        self._token: str | None = None
        self._asked = 0

    async def connect(self) -> None:
        """A second time, it comes back as the same player."""
        await self.close()
        self._socket = await self._target.dial()
        name = f"ld{secrets.token_hex(3)}"  # as short as a server's limit on names can be
        hello = {"protocol": PROTOCOL_VERSION, "name": name, "bot": True, "token": self._token}
        self._token = (await self.ask("hello", **hello)).token

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def ask(self, kind: str, **fields: Any) -> Message:
        """Counts a refusal for going too fast, and then tries again."""
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        while True:
            self._asked += 1
            request = codec.encode({"type": kind, "id": self._asked, **fields})
            reply = await self._until(lambda message: message.id == self._asked, deadline, request)
            if reply.type == "ok":
                return reply
            refused = Refused(printable(reply.code[:40]), printable((reply.limit or "")[:40]))
            if refused.limit != "messages_per_second":
                raise refused
            if asyncio.get_running_loop().time() + 1 > deadline:
                raise refused
            self._tally.count(refused)
            await asyncio.sleep(0.1)

    async def update(self, room: str, seq: int, deadline: float) -> Position:
        def is_it(message: Message) -> bool:
            return message.seq == seq and message.type == "update" and message.room == room

        return (await self._until(is_it, deadline)).state

    async def _until(
        self, wanted: Callable[[Message], bool], deadline: float, request: bytes = b""
    ) -> Message:
        if self._socket is None:
            raise Trouble("connection lost")
        try:
            async with asyncio.timeout_at(deadline):
                if request:
                    await self._socket.send(request)
                while not wanted(message := _decode(await self._socket.recv(decode=False))):
                    pass
        except TimeoutError:
            raise Trouble(_SILENCE) from None
        except ConnectionClosed as closed:
            if not closed.rcvd:
                raise Trouble("connection lost") from None
            raise Trouble(
                f"closed with {closed.rcvd.code}", _limit_in(closed.rcvd.reason)
            ) from None
        except msgspec.DecodeError:
            raise Trouble("unreadable message") from None
        return message


def _limit_in(sentence: str) -> str | None:
    """The server ends such a sentence with the limit's name, in brackets."""
    found = re.search(r"\(([a-z_]{1,40})\)\.?\s*$", sentence)
    return found[1] if found else None
