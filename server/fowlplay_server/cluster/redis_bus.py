"""Carries bytes between nodes, on one Redis channel for each. They come in order, or not at all.

All that one pass of the event loop has for a node goes in one envelope, which is one PUBLISH.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import inf

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, NoPermissionError, RedisError

from fowlplay_server.cluster.envelopes import Seals
from fowlplay_server.storage.postgres.connection import (
    IDLE_TIMEOUT_SECONDS,
    PASSWORD_HINT,
    describe_error,
)
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_ECHO_SECONDS = 0.5
_RETRY_SECONDS = 0.2
_RIGHTS = "&fowlplay:* +subscribe +publish +select"


def _cause(error: Exception) -> str:
    if isinstance(error, AuthenticationError):
        return "its password is missing or wrong, as in redis://:password@host"
    if isinstance(error, NoPermissionError):
        return f"its user lacks rights. Grant them with: ACL SETUSER <user> {_RIGHTS}"
    return describe_error(error)


def channel(node: int) -> str:
    return f"fowlplay:{node}"


class RedisBus:
    def __init__(self, url: str, node: int, secret: bytes) -> None:
        self.on_message: Callable[[int, bytes], None] = lambda sender, message: None
        self.on_break: Callable[[int], None] = lambda node: None
        """Is called on both nodes, before the next message, when some between them were lost."""
        self.is_connected = False
        self.messages_sent = 0
        self._url, self._node = url, node
        self._outbox: dict[int, list[bytes]] = {}
        self._has_output = asyncio.Event()
        self._seals = Seals(secret, node)
        self._received: Counter[int] = Counter()
        self._echoed_at = -inf
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @property
    def works(self) -> bool:
        """Whether it has lately heard from itself. A short break does not count against it."""
        return time.monotonic() - self._echoed_at < IDLE_TIMEOUT_SECONDS

    async def open(self) -> None:
        """Connects, or raises `StorageError`. After that it reconnects for ever."""
        self._task = asyncio.create_task(self._reconnect_for_ever())
        await self._opened

    async def close(self) -> None:
        """Closes the connection, once the outbox has had a moment to empty."""
        for _ in range(20):
            await asyncio.sleep(0.01)
            if not self._outbox:
                break
        while not self._task.done():  # the driver can swallow a cancellation
            self._task.cancel()
            await asyncio.wait([self._task], timeout=0.1)

    def send(self, node: int, message: bytes) -> None:
        if self.is_connected:
            self._outbox.setdefault(node, []).append(message)
            self._has_output.set()
            self.messages_sent += 1

    async def _reconnect_for_ever(self) -> None:
        while True:
            try:
                await self._stay_connected()
            except Exception as error:
                why = _cause(error.exceptions[0] if isinstance(error, ExceptionGroup) else error)
                if not self._opened.done():
                    self._opened.set_exception(StorageError(f"Cannot reach Redis: {why}."))
                    return
                if self.is_connected:
                    log.warning("the connection to Redis was lost: %s", why)
            self.is_connected = False
            self._outbox.clear()
            self._seals.skip_numbers()
            self._received.clear()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _stay_connected(self) -> None:
        try:  # no retries by the driver, which could send an envelope twice
            redis = Redis.from_url(self._url, retry=Retry(NoBackoff(), 0), socket_timeout=None)
        except ValueError:  # its own words could quote the password
            raise ValueError(
                f"that is not a URL like redis://:password@host. {PASSWORD_HINT}"
            ) from None
        inbox = redis.pubsub()
        try:
            async with (
                asyncio.timeout(IDLE_TIMEOUT_SECONDS) as silence,
                asyncio.TaskGroup() as tasks,
            ):
                await inbox.subscribe(channel(self._node))
                await inbox.get_message(timeout=None)  # that it has subscribed
                tasks.create_task(self._write(redis))
                tasks.create_task(self._send_echoes())
                await self._read(inbox, silence)
        finally:
            with suppress(RedisError, OSError):
                async with asyncio.timeout(1):
                    await inbox.aclose()
                    await redis.aclose()

    async def _send_echoes(self) -> None:
        while True:
            self._outbox.setdefault(self._node, [])
            self._has_output.set()
            await asyncio.sleep(_ECHO_SECONDS)

    async def _write(self, redis: Redis) -> None:
        while True:
            await self._has_output.wait()
            self._has_output.clear()
            outbox, self._outbox = self._outbox, {}
            envelopes = redis.pipeline(transaction=False)
            for node, messages in outbox.items():
                envelopes.publish(channel(node), self._seals.seal(node, messages))
            await envelopes.execute()

    async def _read(self, inbox: PubSub, silence: asyncio.Timeout) -> None:
        has_warned = False
        async for message in inbox.listen():
            if (envelope := self._seals.open(message["data"])) is None:
                if not has_warned:
                    log.warning("forged or repeated messages come from Redis, and are ignored")
                has_warned = True
                continue
            if envelope.sender == self._node:
                silence.reschedule(asyncio.get_running_loop().time() + IDLE_TIMEOUT_SECONDS)
                if not self._opened.done():
                    self._opened.set_result(None)
                elif not self.is_connected:
                    log.info("connected to Redis again")
                self._echoed_at, self.is_connected = time.monotonic(), True
            elif envelope.number != self._received[envelope.sender] + 1:
                self.on_break(envelope.sender)
            self._received[envelope.sender] = envelope.number
            for message in envelope.messages:
                self.on_message(envelope.sender, message)
        raise ConnectionError("the subscription ended")
