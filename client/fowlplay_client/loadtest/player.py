"""One connection of a load test.

It does not use the client library, which hides the drops and refusals that are to be counted here,
and spends more CPU on an update than the server does.
"""

import asyncio
import errno
import os
import re
import secrets
import ssl
from collections.abc import Callable
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from fowlplay_client.loadtest.stats import Failure, Stats
from fowlplay_protocol import PROTOCOL_VERSION, codec, tokens
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.replies import Proof
from fowlplay_protocol.text import printable

TIMEOUT_SECONDS = 10
NO_DESCRIPTORS = "out of file descriptors"
_NO_ANSWER = f"no answer in {TIMEOUT_SECONDS} s"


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
    nonce: str = ""
    proof: str = ""
    code: str = ""
    limit: str | None = None


class Refused(Failure):
    """The server refused a request, so nothing has changed."""


_decode = msgspec.msgpack.Decoder(Message).decode


async def open_socket(url: str, tls: ssl.SSLContext | None) -> ClientConnection:
    try:
        return await connect(
            url,
            ssl=tls,
            proxy=None,
            compression=None,
            max_size=codec.MAX_SERVER_MESSAGE,
            max_queue=256,
            open_timeout=TIMEOUT_SECONDS,
            ping_interval=3,  # as real clients do: it is part of their load
            ping_timeout=None,
            close_timeout=1,
        )
    except InvalidStatus as refused:
        body = bytes(refused.response.body).decode(errors="replace")
        raise Failure(f"HTTP {refused.response.status_code}", _limit_in(body)) from None
    except TimeoutError:
        raise Failure(_NO_ANSWER) from None
    except (OSError, EOFError, WebSocketException) as error:
        number = None if isinstance(error, ssl.SSLError) else getattr(error, "errno", None)
        if number in (errno.EMFILE, errno.ENFILE):
            raise Failure(NO_DESCRIPTORS) from None
        cause = os.strerror(number).lower() if number else "the handshake failed"
        raise Failure(f"cannot connect: {cause}") from None


class Player:
    """A player or spectator. It reads only while it waits for a message, and raises `Failure`."""

    def __init__(self, url: str, tls: ssl.SSLContext | None, stats: Stats) -> None:
        self._url, self._tls, self._stats = url, tls, stats
        self._socket: ClientConnection | None = None
        self._token: str | None = None
        self._last_id = 0

    async def connect(self) -> None:
        """Connects, or reconnects as the same player."""
        await self.close()
        self._socket = await open_socket(self._url, self._tls)
        name = f"ld{secrets.token_hex(3)}"  # as short as a server's limit on names can be
        sealed = await self._challenge(self._token) if self._token else None
        hello = {"protocol": PROTOCOL_VERSION, "name": name, "bot": True, "sealed": sealed}
        self._token = (await self.request("hello", **hello)).token or self._token

    async def _challenge(self, token: str) -> str:
        challenge = tokens.challenge_for(token)
        answer = await self.request("challenge", **msgspec.structs.asdict(challenge))
        try:
            return tokens.seal(token, challenge, Proof(answer.nonce, answer.proof))
        except Refusal as refusal:
            raise Refused(refusal.code) from None

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def request(self, kind: str, **fields: Any) -> Message:
        """Sends a request and returns its reply. It counts a rate limit and tries again."""
        deadline = asyncio.get_running_loop().time() + TIMEOUT_SECONDS
        while True:
            self._last_id += 1
            request = codec.encode({"type": kind, "id": self._last_id, **fields})
            reply = await self._read_until(
                lambda message: message.id == self._last_id, deadline, request
            )
            if reply.type == "ok":
                return reply
            refused = Refused(printable(reply.code[:40]), printable((reply.limit or "")[:40]))
            out_of_time = asyncio.get_running_loop().time() + 1 > deadline
            if refused.limit != "messages_per_second" or out_of_time:
                raise refused
            self._stats.count(refused)
            await asyncio.sleep(0.1)

    async def await_update(self, room: str, seq: int, deadline: float) -> Position:
        def is_wanted(message: Message) -> bool:
            return message.seq == seq and message.type == "update" and message.room == room

        return (await self._read_until(is_wanted, deadline)).state

    async def _read_until(
        self, wanted: Callable[[Message], bool], deadline: float, request: bytes = b""
    ) -> Message:
        if self._socket is None:
            raise Failure("connection lost")
        try:
            async with asyncio.timeout_at(deadline):
                if request:
                    await self._socket.send(request)
                while not wanted(message := _decode(await self._socket.recv(decode=False))):
                    pass
        except TimeoutError:
            raise Failure(_NO_ANSWER) from None
        except ConnectionClosed as closed:
            if not closed.rcvd:
                raise Failure("connection lost") from None
            raise Failure(
                f"closed with {closed.rcvd.code}", _limit_in(closed.rcvd.reason)
            ) from None
        except msgspec.DecodeError:
            raise Failure("unreadable message") from None
        return message


def _limit_in(sentence: str) -> str | None:
    """Returns the name of the limit, which the server puts in brackets at the end of a refusal."""
    found = re.search(r"\(([a-z_]{1,40})\)\.?\s*$", sentence)
    return found[1] if found else None
