"""The WebSocket end: accepts connections and feeds each one's `Session`."""

import asyncio
import errno
import logging
import os
import socket

from websockets.asyncio.server import Server, ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from fowlplay_server.net.service import Service
from fowlplay_server.net.session import Session

log = logging.getLogger(__name__)


class CannotListen(Exception):
    pass


async def listen(service: Service, host: str | None, port: int) -> Server:
    """Listens on `host`, or on every address of both IP versions if that is None."""
    try:
        sock = _bind(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(
                f"Port {port} is already in use: pick another with --port."
            ) from None
        reason = (
            error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        )
        raise CannotListen(
            f"Cannot listen on {host or 'the network'}, port {port}: {reason}."
        ) from None
    return await serve(
        lambda connection: _converse(service, connection),
        sock=sock,
        backlog=4096,
        compression=None,  # messages are small, and it costs several times the memory
        max_size=service.hall.limits.message_bytes,
        ping_interval=10,
        ping_timeout=10,
        close_timeout=1,
        server_header=None,
    )


def port_of(server: Server) -> int:
    port: int = next(iter(server.sockets)).getsockname()[1]
    return port


def _bind(host: str | None, port: int) -> socket.socket:
    """One socket, so that port 0 gives one port even for a name with two addresses."""
    if host in (None, "::") and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return socket.create_server(address, family=family)


async def _converse(service: Service, connection: ServerConnection) -> None:
    limits, transport = service.hall.limits, connection.transport

    def send(message: bytes) -> None:
        # Nothing in `websockets` drops a reader that has stopped reading, not even close().
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > limits.buffered_bytes:
            log.warning("dropped a slow reader (limit buffered_bytes)")
            transport.abort()
        else:
            broadcast([connection], message)  # unlike send(), it never waits

    session = Session(service, connection.remote_address[0], send)
    try:
        async with asyncio.timeout(limits.hello_seconds):
            while not session.greeted:
                await session.receive(await connection.recv())
        async for message in connection:
            await session.receive(message)
    except TimeoutError:
        await connection.close(CloseCode.POLICY_VIOLATION, "No hello in time (hello_seconds).")
    except ConnectionClosed:
        pass
    finally:
        await session.close()
