"""A real listener inside the test's process, on either event loop, and a socket to misbehave on."""

import asyncio
import logging
import socket
import ssl
import struct
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import msgpack
import pytest
import trustme

from fowlplay_server.commands.startup import open_service
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import Listener
from fowlplay_server.net.trust import Trust

PATIENCE = 10  # only a failing test ever waits this long
KINDS = ["uvloop-ws", "uvloop-wss", "asyncio-ws", "asyncio-wss"]
TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@cache
def authority():
    return trustme.CA()


def frame(opcode, data=b""):
    """Masked with zeros, which leave the data as it is."""
    assert len(data) < 126
    return bytes([0x80 | opcode, 0x80 | len(data), 0, 0, 0, 0]) + data


def request(type, id, **fields):
    return frame(BINARY, msgpack.packb({"type": type, "id": id, **fields}))


HELLO = request("hello", 0, protocol=1, name="Raw")


def eventually(is_so):
    give_up_at = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < give_up_at
        time.sleep(0.005)


class Peer:
    """Shares no code with `websockets`."""

    def __init__(self, server):
        self._server = server
        self.socket = socket.socket()
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.connect(("127.0.0.1", server.port))
        if server.secure:
            trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            authority().configure_trust(trusting)
            self.socket = trusting.wrap_socket(self.socket, server_hostname="127.0.0.1")
        self.file = self.socket.makefile("rb")
        self.send = self.socket.sendall

    def status(self):
        line = self.file.readline()
        assert line.startswith(b"HTTP/1.1 ")
        while self.file.readline().strip():
            pass
        return int(line.split()[1])

    def greet(self):
        self.send(UPGRADE)
        assert self.status() == 101
        self.send(HELLO)
        assert self.message()["type"] == "ok"
        self._server.run(asyncio.sleep(0))  # so that its counts are up to date
        return self

    def frame(self):
        first, size = self.file.read(2)
        if size == 126:
            (size,) = struct.unpack("!H", self.file.read(2))
        return first & 15, self.file.read(size)

    def message(self):
        opcode, data = self.frame()
        assert opcode == BINARY
        return msgpack.unpackb(data)

    def half_close(self):
        socket.socket.shutdown(self.socket, socket.SHUT_WR)  # beneath any TLS

    def close(self):
        self.file.close()
        self.socket.close()


class Server:
    def __init__(self, kind, folder, **limits):
        loop, scheme = kind.split("-")
        self.secure = scheme == "wss"
        self.loop = pytest.importorskip(loop).new_event_loop()
        self.faults = []
        self.loop.set_exception_handler(lambda _, fault: self.faults.append(fault))
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        self._peers = []
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if self.secure else None
        if tls:
            authority().issue_cert("127.0.0.1").configure_cert(tls)
        self._opening = open_service(folder, replace(Limits().lifted(), **limits), "normal")
        self.service = self.run(self._opening.__aenter__())
        self.listener = Listener(self.service, Trust([], []), tls)
        self.port = self.run(self.listener.open("127.0.0.1", 0))
        self.url = f"{scheme}://127.0.0.1:{self.port}"
        # Sockets inherit this. Left alone, the system would buffer megabytes for a deaf peer.
        listening, _ = self.listener._ports[self.port]
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 32_768)

    def start(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def run(self, work):
        return self.start(work).result(PATIENCE)

    def peer(self):
        self._peers.append(Peer(self))
        return self._peers[-1]

    def metric(self, name):
        peer = self.peer()
        peer.send(b"GET /metrics HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert peer.status() == 200
        lines = peer.file.read().decode().splitlines()
        peer.close()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))

    def is_empty(self):
        return not (self.listener._arriving or self.listener._connections or self.service.sessions)

    @contextmanager
    def left_clean(self, caplog):
        """Whatever happens inside, nothing may leak and nothing may raise."""
        try:
            yield self
        finally:
            while self._peers:
                self._peers.pop().close()
        eventually(self.is_empty)
        faults, self.faults[:] = self.faults[:], []
        assert not faults
        assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]

    def stop(self):
        self.run(self.listener.shut_down())
        self.run(self._opening.__aexit__(None, None, None))
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join(PATIENCE)
        self.loop.close()
