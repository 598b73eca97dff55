"""Opens and closes a server's ports."""

import asyncio
import errno
import os
import socket
from functools import partial
from itertools import count
from ssl import SSLContext

from websockets.frames import CloseCode

from fowlplay_protocol import codec
from fowlplay_server.net.admission import Admission
from fowlplay_server.net.connection import Connection
from fowlplay_server.net.http_connection import HttpConnection
from fowlplay_server.net.keep_alive import KeepAlive
from fowlplay_server.net.open_files import ThrottledWarning
from fowlplay_server.net.service import Service
from fowlplay_server.net.trust import Trust

_RETRY_SECONDS = 0.01
_BACKLOG = 4096
_ACCEPTS_AT_ONCE = 16


class CannotListen(Exception):
    pass


class Listener:
    """Accepts the connections of one `Service`, on any number of ports."""

    def __init__(self, service: Service, trust: Trust, tls: SSLContext | None = None) -> None:
        self._service = service
        self._admission = Admission(service)
        self._trust = trust
        self.trusts: dict[int, Trust] = {}  # for the ports that have one of their own
        self._tls = tls
        self._ports: dict[int, tuple[socket.socket, asyncio.Task[None]]] = {}
        self._arriving: set[asyncio.Task[None]] = set()  # one for each `HttpConnection`
        self._cannot_accept = ThrottledWarning("could not accept a connection: %s")
        self._connections: set[Connection] = set()
        self._websocket = partial(Connection, self._admission, KeepAlive(), self._connections)

    async def open(self, host: str | None, port: int) -> int:
        """Listens on `host`, or on every address if that is None. Returns the real port."""
        sock = _bind(host, port)
        port = int(sock.getsockname()[1])
        sock.setblocking(False)
        self._ports[port] = sock, asyncio.create_task(self._accept(sock, port))
        return port

    async def _accept(self, listening: socket.socket, port: int) -> None:
        """Accepts connections until it is cancelled, and carries on after any that fails.

        `loop.create_server` does not. On Windows it closes the port for good if a client resets
        while it is being accepted (CPython issue 93821). When files run out, uvloop's hangs up on
        everybody who is waiting and reports nothing. Here they wait until a file is free.
        """
        loop = asyncio.get_running_loop()
        while True:
            try:
                self._serve(port, *await loop.sock_accept(listening))
                # A wait takes three passes of the loop, too long for a busy server to keep up.
                for accepted in count(1):
                    self._serve(port, *listening.accept())
                    if accepted % _ACCEPTS_AT_ONCE == 0:
                        await asyncio.sleep(0)
            except BlockingIOError:
                pass
            except OSError as error:
                self._cannot_accept.log(error)
                self._admission.make_room()
                await asyncio.sleep(_RETRY_SECONDS)

    def _serve(self, port: int, sock: socket.socket, peer: tuple[str, int]) -> None:
        connection = HttpConnection(self._admission, self._websocket)
        serving = connection.serve(sock, peer[0], self.trusts.get(port, self._trust), self._tls)
        self._arriving.add(task := asyncio.create_task(serving))
        task.add_done_callback(self._arriving.discard)

    async def close_port(self, port: int) -> None:
        """Stops listening on a port. Those who are already connected stay."""
        sock, accepting = self._ports.pop(port)
        with sock:
            accepting.cancel()
            await asyncio.wait([accepting])
        self.trusts.pop(port, None)

    def browsers_ports(self) -> set[int]:
        """Returns the ports at which web pages have a WebSocket open."""
        names = (c.transport.get_extra_info("sockname") for c in self._connections if c.speaks_json)
        return {name[1] for name in names if name}

    async def shut_down(self) -> None:
        """Stops the clocks, tells everybody, and lets requests in hand finish."""
        for port in list(self._ports):
            await self.close_port(port)
        for task in self._arriving:
            task.cancel()
        await self._service.stop()
        notice = codec.encode_notice("shutdown", message="The server is stopping.")
        while self._connections or self._service.sessions:  # a close takes a second at most
            for connection in list(self._connections):
                connection.send(notice)
                connection.close(CloseCode.GOING_AWAY)
            await asyncio.sleep(0.05)


def _bind(host: str | None, port: int) -> socket.socket:
    """Returns one listening socket, so that port 0 gives one port even for two addresses."""
    try:
        if host in (None, "::") and socket.has_dualstack_ipv6():
            return socket.create_server(
                ("::", port), family=socket.AF_INET6, backlog=_BACKLOG, dualstack_ipv6=True
            )
        found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except (socket.gaierror, UnicodeError):
        raise CannotListen(f"Cannot listen on {host}: that host name is not known.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            reason = f"Port {port} is already in use: pick another with --port."
        else:
            cause = os.strerror(error.errno or 0).lower()
            reason = f"Cannot listen on {host or 'the network'}, port {port}: {cause}."
        raise CannotListen(reason) from None
