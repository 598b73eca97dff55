"""Accepting connections, and the plain HTTP that monitors and load balancers send."""

import asyncio
import errno
import os
import socket
from contextlib import ExitStack

import pytest

from tests.node.wire import KINDS, UPGRADE, Server, eventually


@pytest.fixture(scope="module", params=KINDS)
def running(request, tmp_path_factory):
    server = Server(request.param, tmp_path_factory.mktemp("data"))
    yield server
    server.stop()


@pytest.fixture
def server(running, caplog):
    with running.left_clean(caplog):
        yield running


def ask(server, request):
    """Returns the head and the body of the answer."""
    peer = server.peer()
    peer.send(request)
    head, _, body = peer.file.read().partition(b"\r\n\r\n")
    return head, body


def test_an_offer_of_http2_is_ignored(server):
    head, body = ask(
        server,
        b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade, HTTP2-Settings\r\n"
        b"Upgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n\r\n",
    )

    assert (head.split()[1], body) == (b"200", b"ok\n")


def test_the_upgrade_header_may_be_in_any_case(server):
    peer = server.peer()

    peer.send(UPGRADE.replace(b"websocket", b"WebSocket"))

    assert peer.status() == 101


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        (b"HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", b"200"),
        (b"HEAD /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n", b"200"),
        (b"HEAD /other HTTP/1.1\r\nHost: localhost\r\n\r\n", b"404"),
        (UPGRADE.replace(b"GET", b"HEAD"), b"405"),
    ],
    ids=["health", "metrics", "other", "upgrade"],
)
def test_head_gets_the_length_of_the_body_and_no_body(server, request_, status):
    head, body = ask(server, request_)

    assert (head.split()[1], body) == (status, b"")
    assert int(head.partition(b"Content-Length: ")[2].split()[0]) > 0


def test_small_messages_are_not_held_back_to_fill_a_packet(server):
    server.peer().greet()

    (connection,) = server.listener._connections
    accepted = connection.transport.get_extra_info("socket")
    assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_client_that_fails_the_tls_handshake_leaves_nothing_behind(server):
    with socket.create_connection(("127.0.0.1", server.port)) as stranger:
        stranger.sendall(b"neither TLS nor HTTP\r\n\r\n")
        stranger.recv(1000)

    eventually(lambda: not server.listener._arriving)
    server.peer().greet()


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.EINVAL, "The specified network name is no longer available"),
        OSError(errno.EMFILE, os.strerror(errno.EMFILE)),
    ],
    ids=["a reset on Windows", "no file left"],
)
def test_the_port_outlives_failed_accepts_which_are_logged_once(
    error, tmp_path, monkeypatch, caplog
):
    server, errors = Server("asyncio-ws", tmp_path), [error] * 3
    accept = socket.socket.accept

    def fail_at_first(sock):
        if errors:
            raise errors.pop()
        return accept(sock)

    monkeypatch.setattr(socket.socket, "accept", fail_at_first)
    with server.left_clean(caplog):
        server.peer().greet()
    server.stop()

    assert not errors
    assert caplog.text.count(error.strerror) == 1


def test_a_crowd_is_accepted_in_a_few_passes_of_the_loop(server):
    async def count_passes():
        address = "127.0.0.1", server.port
        with ExitStack() as sockets:
            for _ in range(160):  # while the loop stands still
                sockets.enter_context(socket.create_connection(address))
            for passes in range(100):
                if len(server.listener._arriving) + len(server.listener._connections) >= 160:
                    return passes
                await asyncio.sleep(0)
        return 100

    assert server.run(count_passes()) < 16  # a pass for each 16, and a few to start
