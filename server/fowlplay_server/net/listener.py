"""Opens and closes a server's ports."""

import asyncio
import errno
import os
import socket
from contextlib import suppress
from functools import partial
from ssl import SSLContext

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode

from fowlplay_protocol import codec
from fowlplay_server.net.callers import Trust
from fowlplay_server.net.connection import converse
from fowlplay_server.net.gate import Gate, GatedSocket
from fowlplay_server.net.service import Service

_GOODBYE_SECONDS = 2


class CannotListen(Exception):
    pass


class Listener:
    def __init__(self, service: Service, trust: Trust, tls: SSLContext | None = None) -> None:
        self._service = service
        self._gate = Gate(service, trust)
        self._tls = tls
        self._ports: dict[int, Server] = {}

    async def open(self, host: str | None, port: int) -> int:
        """Listens on `host`, or on every address if that is None. Returns the real port."""
        limits, sock = self._service.hall.limits, _bind(host, port)
        port = int(sock.getsockname()[1])
        self._ports[port] = await serve(
            self._converse,
            sock=sock,
            ssl=self._tls,
            backlog=4096,
            create_connection=partial(GatedSocket, self._gate),  # type: ignore[arg-type]
            process_request=self._gate.answer,
            server_header=None,
            compression=None,  # messages are small, and it costs several times the memory
            max_size=limits.message_bytes,
            # Out of reach, or a full buffer would hold up the very ping that finds a dead reader.
            write_limit=limits.buffered_bytes + 2 * codec.MAX_SERVER_MESSAGE,
            open_timeout=limits.hello_seconds,
            ping_interval=10,
            ping_timeout=10,
            close_timeout=1,
        )
        return port

    def close_port(self, port: int) -> None:
        """Those who are already connected stay."""
        self._ports.pop(port).close(close_connections=False)

    async def shut_down(self) -> None:
        """Stops the clocks, tells everybody, and lets requests in hand finish."""
        for port in list(self._ports):
            self.close_port(port)
        await self._service.hall.steward.stop()
        for session in self._service.sessions:
            session.send(codec.encode_notice("shutdown", message="The server is stopping."))
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await asyncio.gather(*(s.close(CloseCode.GOING_AWAY) for s in self._gate.sockets))
        for straggler in list(self._gate.sockets):
            straggler.transport.abort()
        while self._service.sessions:
            await asyncio.sleep(0.01)

    async def _converse(self, connection: ServerConnection) -> None:
        assert isinstance(connection, GatedSocket)
        await converse(self._service, self._gate.metrics, connection, connection.address)


def _bind(host: str | None, port: int) -> socket.socket:
    """One socket, so that port 0 gives one port even for a name with two addresses."""
    try:
        if host in (None, "::") and socket.has_dualstack_ipv6():
            return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
        found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise CannotListen(f"Cannot listen on {host}: that host name is not known.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            reason = f"Port {port} is already in use: pick another with --port."
        else:
            cause = os.strerror(error.errno or 0).lower()
            reason = f"Cannot listen on {host or 'the network'}, port {port}: {cause}."
        raise CannotListen(reason) from None
