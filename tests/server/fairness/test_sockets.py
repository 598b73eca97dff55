"""Shares and lag on real sockets."""

import asyncio

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from fowlplay_server.clock import UNREAD_SECONDS
from fowlplay_server.net import connection, frames
from tests.node.wire import PING, PONG, UPGRADE, Server, eventually, frame, request


@pytest.fixture
def server(tmp_path, caplog):
    server = Server("asyncio-ws", tmp_path, connections_per_address=12, lag_ms=300)
    with server.left_clean(caplog):
        yield server
    server.stop()


def hello(server, token=None):
    peer = server.peer()
    peer.send(UPGRADE)
    if (status := peer.status()) != 101:
        return peer, status
    peer.send(request("hello", 1, protocol=1, name="Eve", token=token))
    return peer, peer.message()["token"]


def test_one_players_many_connections_give_way_to_a_classmate(server):
    _, token = hello(server)
    hoard = [hello(server, token)[0] for _ in range(11)]
    assert isinstance(hello(server)[1], str) and isinstance(hello(server)[1], str)
    eventually(lambda: len(server.service.sessions) == 12)
    assert hello(server)[1] == 429  # ten are no hoard
    hoard[0].send(request("info", 2))
    assert hoard[0].message()["type"] == "ok"


@pytest.mark.parametrize(("delay", "given_back"), [(0.2, 0.2), (4, 0.3)])
def test_a_seated_players_round_trip_is_measured_up_to_a_bound(server, delay, given_back):
    peer, now = server.peer().greet(), [server.service.manager.clock.now()]
    (socket,) = server.listener._connections
    server.service.manager.clock.now = lambda: now[0]
    peer.send(request("create", 1, game="duel"))
    (ping, payload), (_, snapshot) = peer.frame(), peer.frame()
    assert (ping, msgpack.unpackb(snapshot)["seat"]) == (PING, 0)

    peer.send(frame(PONG, b"mine") + request("info", 2))
    peer.message()
    now[0] += delay
    assert socket.lag() == UNREAD_SECONDS
    peer.send(frame(PONG, payload))
    eventually(lambda: socket.lag() == pytest.approx(given_back + UNREAD_SECONDS))


def test_a_large_read_is_parsed_a_slice_in_each_pass_of_the_loop(server, monkeypatch):
    peer, sizes, parse = server.peer().greet(), [0], connection.Connection.parse

    def counting(self, data):
        sizes[-1] += len(data)
        asyncio.get_running_loop().call_soon(sizes.append, 0)
        parse(self, data)

    monkeypatch.setattr(connection.Connection, "parse", counting)
    peer.send(frame(PONG, b"") * 5000 + request("info", 7))
    assert peer.message()["id"] == 7
    assert sum(sizes) > 30_000 and max(sizes) <= 1024


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_a_message_is_framed_as_websockets_would(size):
    message = bytes(size)
    assert frames.plain(message, False) == Frame(Opcode.BINARY, message).serialize(mask=False)
