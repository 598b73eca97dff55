"""One WebSocket: feeds its `Session`, and ends it if the other side is mute, deaf or flooding."""

import asyncio
import itertools
import logging

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from fowlplay_server.net.answers import answer
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.rates import Allowance
from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Line, Session

log = logging.getLogger(__name__)

_FLOOD = 10  # times the message rate and burst, past which even refusals cost too much
_PING_SECONDS = 2
_FAIR_SHARE = 8  # messages, after which other connections get their turn


async def converse(
    service: Service, metrics: Metrics, connection: ServerConnection, address: str
) -> None:
    limits, clock, transport = service.hall.limits, service.hall.clock, connection.transport

    def note_limit(limit: str) -> None:
        metrics.dropped[limit] += 1
        log.warning("dropped a connection from %s: past the limit %s", address, limit)

    def send(message: bytes) -> None:
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > limits.buffered_bytes:
            note_limit("buffered_bytes")
            transport.abort()  # close() would wait for it to read
        else:
            broadcast([connection], message)  # unlike send(), this never waits

    async def hang_up(limit: str, reason: str) -> None:
        note_limit(limit)
        await connection.close(CloseCode.POLICY_VIOLATION, f"{reason} ({limit})")

    async def answers() -> bool:
        try:
            await asyncio.wait_for(await connection.ping(), _PING_SECONDS)
        except (ConnectionClosed, TimeoutError):
            return False
        return True

    session = Session(service, address, Line(send, transport.abort, answers))
    patience = Allowance(
        _FLOOD * limits.message_burst, _FLOOD * limits.messages_per_second, clock.now()
    )
    hello_by = asyncio.get_running_loop().time() + limits.hello_seconds
    try:
        for count in itertools.count(1):
            if session.greeted:
                message = await connection.recv()
            else:
                async with asyncio.timeout_at(hello_by):
                    message = await connection.recv()
            if not patience.spend(clock.now()):
                await hang_up("messages_per_second", "Far too many messages")
                break
            await answer(session, message)
            if count % _FAIR_SHARE == 0:
                await asyncio.sleep(0)  # recv() does not yield while messages are queued
    except TimeoutError:
        await hang_up("hello_seconds", "No hello in time")
    except ConnectionClosed as closed:
        if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
            note_limit("message_bytes")
    finally:
        await session.close()
