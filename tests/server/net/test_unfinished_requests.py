"""Sockets that never finish their TLS handshake or their request, or never read the answer."""

import asyncio
import socket
import time
import tracemalloc
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_network

import pytest

from fowlplay_server.net import admission, http_connection
from fowlplay_server.net.http import MOST_HEAD_BYTES
from fowlplay_server.net.trust import Trust
from fowlplay_server.net.web_files import web_files
from tests.node.wire import KINDS, PATIENCE, UPGRADE, Server, eventually

pytestmark = pytest.mark.long

START = b"GET / HTTP/1.1\r\nHost: barn\r\nCookie: "


@pytest.fixture
def serving(tmp_path, caplog):
    @contextmanager
    def serving(kind, **limits):
        server = Server(kind, tmp_path, **limits)
        with ExitStack() as stack:
            stack.callback(server.stop)
            stack.enter_context(server.left_clean(caplog))

            def stall(data=b""):
                """Opens a socket beneath any TLS."""
                address = "127.0.0.1", server.port
                sock = stack.enter_context(socket.create_connection(address, PATIENCE))
                sock.sendall(data)
                return sock

            yield server, stall

    return serving


def is_closed(sock):
    sock.setblocking(False)
    try:
        return sock.recv(1) == b""
    except BlockingIOError:
        return False
    except ConnectionError:
        return True


@pytest.mark.parametrize("kind", KINDS)
def test_stalled_sockets_take_no_places_and_the_oldest_give_way(serving, monkeypatch, kind):
    monkeypatch.setattr(admission, "_SPARE_REQUESTS", 3)
    with serving(kind, connections=2, connections_per_address=2) as (server, stall):
        stalled = [stall() for _ in range(12)]

        server.peer().greet()
        server.peer().greet()

        eventually(lambda: [*map(is_closed, stalled)] == [True] * 8 + [False] * 4)
        assert server.metric('fowlplay_dropped_total{limit="http_requests"}') == 8


def test_requests_through_a_trusted_proxy_give_way_only_to_their_own_address(serving, monkeypatch):
    monkeypatch.setattr(admission, "_SPARE_REQUESTS", 0)
    asked, gate = [], asyncio.Event()
    monkeypatch.setattr(
        http_connection.Payer, "wait_for_shares", lambda payer: asked.append(payer) or gate.wait()
    )
    with serving("asyncio-ws", connections_per_address=2) as (server, stall):
        server.listener._trust = Trust([ip_network("127.0.0.1")])

        waiting = []
        for host in 1, 2, 2, 2, 3:
            waiting.append(stall(START + b"\r\nX-Forwarded-For: 192.0.2.%d\r\n\r\n" % host))
            eventually(lambda: len(asked) == len(waiting))

        eventually(lambda: [*map(is_closed, waiting)] == [False, True, False, False, False])
        server.loop.call_soon_threadsafe(gate.set)


def test_a_refused_socket_takes_no_place(serving):
    with serving("asyncio-ws", connections=2, connections_per_address=1) as (server, _):
        server.peer().greet()

        for _ in range(5):  # and none of them closes
            (peer := server.peer()).send(UPGRADE)
            assert peer.status() == 429  # and never 503


def test_a_full_server_closes_old_requests_for_new_ones(serving, monkeypatch):
    with serving("asyncio-ws", connections=3) as (server, stall):
        stalled = [stall(START) for _ in range(4)]
        eventually(lambda: len(server.listener._admission._requests) == 4)
        assert not any(map(is_closed, stalled))  # they may just have come at once
        monkeypatch.setattr(admission, "_SECONDS_TO_ASK", -1)

        server.peer().greet()

        eventually(lambda: [*map(is_closed, stalled)] == [True, False, False, False])


@pytest.mark.parametrize("kind", KINDS)
def test_a_handshake_a_request_and_a_reader_all_have_a_deadline(serving, monkeypatch, kind):
    monkeypatch.setattr(web_files()["/"], "body", bytes(2_000_000))
    with serving(kind, hello_seconds=0.2) as (server, stall):
        silent = stall()
        server.peer().send(START)
        (deaf := server.peer()).send(START + b"\r\n\r\n")

        assert (deaf.status(), silent.recv(1)) == (200, b"")
        eventually(server.is_empty)


@pytest.mark.parametrize("kind", KINDS)
def test_a_slow_reader_gets_the_whole_page(serving, monkeypatch, kind):
    monkeypatch.setattr(web_files()["/"], "body", bytes(500_000))
    monkeypatch.setattr(http_connection, "_LINGER_SECONDS", 0)
    with serving(kind) as (server, _):
        (peer := server.peer()).send(START + b"\r\n\r\n")
        assert peer.status() == 200
        time.sleep(0.02)

        assert len(peer.file.read()) == 500_000


@pytest.mark.parametrize("kind", KINDS)
def test_one_that_goes_on_sending_after_its_refusal_is_cut_off(serving, monkeypatch, kind):
    if not kind.endswith("wss"):  # TLS throws away what comes after its close, unseen, until then
        monkeypatch.setattr(http_connection, "_LINGER_SECONDS", 60)
    with serving(kind, hello_seconds=60) as (server, _):
        peer = server.peer()

        with suppress(OSError):
            peer.send(START + b"c" * 1_000_000)

        eventually(server.is_empty)


def test_the_largest_unfinished_requests_hold_under_10_mb_for_300(serving):
    with serving("asyncio-ws") as (server, stall):
        tracemalloc.start()
        try:
            for _ in range(60):
                stall(START.ljust(MOST_HEAD_BYTES - 1, b"c"))
            server.peer().greet()  # by when they have been read
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()

    assert MOST_HEAD_BYTES < held / 60 < 10_000_000 / 300
