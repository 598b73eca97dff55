"""Opens and closes a server's ports."""

import asyncio
import errno
import os
import socket
from functools import partial
from ssl import SSLContext

from websockets.frames import CloseCode

from fowlplay_protocol import codec
from fowlplay_server.net.callers import Trust
from fowlplay_server.net.connection import Connection
from fowlplay_server.net.gate import Gate
from fowlplay_server.net.service import Service


class CannotListen(Exception):
    pass


class Listener:
    def __init__(self, service: Service, trust: Trust, tls: SSLContext | None = None) -> None:
        self._service = service
        self._gate = Gate(service, trust)
        self._tls = tls
        self._ports: dict[int, asyncio.Server] = {}
        self._connections: set[Connection] = set()

    async def open(self, host: str | None, port: int) -> int:
        """Listens on `host`, or on every address if that is None. Returns the real port."""
        sock = _bind(host, port)
        port = int(sock.getsockname()[1])
        self._ports[port] = await asyncio.get_running_loop().create_server(
            partial(Connection, self._gate, self._connections),
            sock=sock,
            backlog=4096,
            ssl=self._tls,
            ssl_handshake_timeout=self._service.hall.limits.hello_seconds if self._tls else None,
        )
        return port

    def close_port(self, port: int) -> None:
        """Those who are already connected stay."""
        self._ports.pop(port).close()

    async def shut_down(self) -> None:
        """Stops the clocks, tells everybody, and lets requests in hand finish."""
        for port in list(self._ports):
            self.close_port(port)
        await self._service.stop()
        notice = codec.encode_notice("shutdown", message="The server is stopping.")
        while self._connections or self._service.sessions:  # a close takes a second at most
            for connection in list(self._connections):
                connection.send(notice)
                connection.close(CloseCode.GOING_AWAY)
            await asyncio.sleep(0.05)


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
