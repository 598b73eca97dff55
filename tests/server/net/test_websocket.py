"""The transport against peers that misbehave. tests/node has it against one that behaves."""

import asyncio
import time
from contextlib import closing, suppress

import pytest

from fowlplay_server.net import keep_alive, websocket
from tests.node.wire import (
    CLOSE,
    HELLO,
    KINDS,
    PING,
    PONG,
    TEXT,
    UPGRADE,
    Server,
    eventually,
    frame,
    request,
)

BUFFERED = 400_000


@pytest.fixture(scope="module", params=KINDS)
def running(request, tmp_path_factory):
    server = Server(request.param, tmp_path_factory.mktemp("data"), buffered_bytes=BUFFERED)
    yield server
    server.stop()


@pytest.fixture
def server(running, caplog, monkeypatch):
    monkeypatch.setattr(websocket, "_CLOSE_SECONDS", 0.05)
    with running.left_clean(caplog):
        yield running


def fall_behind(server, peer, by):
    """Asks, and reads nothing, until the server holds that many bytes for it."""
    (connection,) = server.listener._connections
    while connection.transport.get_write_buffer_size() < by:
        answered = server.service.dispatcher.replies["ok"] + 20
        peer.send(request("info", 1) * 20)
        eventually(lambda answered=answered: server.service.dispatcher.replies["ok"] >= answered)


def test_bytes_may_arrive_one_at_a_time(server):
    peer = server.peer()
    for byte in UPGRADE + HELLO:
        peer.send(bytes([byte]))
        time.sleep(0.0001)  # lets the server's thread read it

    assert peer.status() == 101
    assert peer.message()["type"] == "ok"


@pytest.mark.parametrize("early", [3, 9, 1000])
def test_frames_that_come_with_the_handshake_are_answered_after_it(server, early):
    peer, frames = server.peer(), frame(PING, b"!") + HELLO

    peer.send(UPGRADE + frames[:early])
    assert peer.status() == 101
    peer.send(frames[early:])

    answers = dict([peer.frame(), peer.frame()])
    assert answers.pop(PONG) == b"!"
    assert b"token" in answers.popitem()[1]


def test_garbage_instead_of_a_handshake_is_refused_and_hung_up_on(server):
    for garbage in (b"\x00\xff\r\n\r\n", b"\n" * 20, HELLO + b"\r\n\r\n"):
        peer = server.peer()
        peer.send(garbage)
        assert peer.file.read().startswith(b"HTTP/1.1 400 ")

    eventually(server.is_empty)  # though none of them has closed its own end


@pytest.mark.parametrize(
    ("bad", "code"), [(b"\x82\x01x", 1002), (frame(3), 1002), (frame(TEXT, b"\xff"), 1007)]
)
def test_a_broken_frame_ends_the_connection_with_its_code(server, bad, code):
    peer = server.peer().greet()

    peer.send(bad + request("info", 1))

    opcode, data = peer.frame()
    assert (opcode, int.from_bytes(data[:2])) == (CLOSE, code)
    assert peer.file.read() == b""


def test_a_peer_that_leaves_before_its_answer_raises_nothing(server):
    for asking in (
        UPGRADE,
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ):
        with closing(server.peer()) as peer:
            peer.send(asking)

    assert server.metric("fowlplay_failed_commits_total") == 0


def test_a_probe_that_half_closes_still_gets_its_page(server):
    if server.secure:
        pytest.skip("asyncio has no half-closed TLS")
    server.service._probed_at -= 60  # so that the answer has to wait for a commit
    peer = server.peer()

    peer.send(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
    peer.half_close()

    assert (peer.status(), peer.file.read()) == (200, b"ok\n")


def test_a_peer_that_half_closes_and_never_reads_is_let_go(server, monkeypatch):
    if server.secure:  # uvloop's TLS keeps the news to itself, which leaves it to the silence
        monkeypatch.setattr(keep_alive, "QUIET_SECONDS", 0.15)
    peer = server.peer().greet()
    fall_behind(server, peer, by=1)

    peer.half_close()

    eventually(server.is_empty)


def test_a_reader_that_stops_is_dropped_and_counted(server):
    name = 'fowlplay_dropped_total{limit="buffered_bytes"}'
    before, peer = server.metric(name), server.peer().greet()

    with suppress(OSError):
        peer.send(request("info", 1) * 600)

    eventually(server.is_empty)
    assert (server.metric(name), server.metric("fowlplay_connections")) == (before + 1, 0)


def test_a_reader_that_falls_behind_within_the_limit_misses_nothing(server):
    peer, before = server.peer().greet(), server.service.dispatcher.replies["ok"]
    fall_behind(server, peer, by=BUFFERED // 4)

    asked = server.service.dispatcher.replies["ok"] - before
    assert all(peer.message()["breeds"] for _ in range(asked))


def test_reading_stops_while_requests_pile_up_and_goes_on_afterwards(server):
    peer, held = server.peer().greet(), server.service.context.queue._lock
    (connection,) = server.listener._connections
    server.run(held.acquire())

    peer.send(b"".join(request("unqueue", id) for id in range(100)))
    eventually(lambda: not connection.transport.is_reading())
    peer.send(b"".join(request("unqueue", id) for id in range(100, 200)))
    server.run(asyncio.sleep(0.01))
    assert len(connection._requests) < 110
    server.loop.call_soon_threadsafe(held.release)

    assert [peer.message()["id"] for _ in range(200)] == list(range(200))


def test_requests_that_came_before_a_disconnect_are_still_carried_out(server):
    before, peer = server.metric("fowlplay_updates_total"), server.peer().greet()

    peer.send(b"".join(request("create", id, game="duel") for id in range(40)))
    peer.close()

    eventually(server.is_empty)
    assert server.metric("fowlplay_updates_total") == before + 40
    assert server.metric("fowlplay_connections") == 0


def test_requests_that_wait_to_be_parsed_are_carried_out_after_the_end_of_input(server):
    peer, before = server.peer().greet(), server.service.dispatcher.replies["ok"]
    (connection,) = server.listener._connections

    async def read_both_at_once():  # as TLS does, when its closing alert follows the data
        connection.data_received(request("unqueue", 1) * 200)
        assert not connection.eof_received()
        connection.transport.close()

    server.run(read_both_at_once())
    peer.close()

    eventually(server.is_empty)
    assert server.service.dispatcher.replies["ok"] == before + 200


def test_a_burst_of_requests_lets_the_event_loop_turn(server):
    peer, replies, seen = server.peer().greet(), server.service.dispatcher.replies, []
    last = replies["bad_message"] + 200

    def look():
        seen.append(replies["bad_message"])
        if seen[-1] < last:
            server.loop.call_soon(look)

    server.loop.call_soon_threadsafe(look)
    eventually(lambda: seen)
    peer.send(request("nonsense", 1) * 200)

    eventually(lambda: seen[-1] == last)
    assert len(set(seen)) > 10


def test_a_silent_peer_is_pinged_and_then_dropped(server, monkeypatch):
    monkeypatch.setattr(keep_alive, "QUIET_SECONDS", 0.03)
    peer = server.peer()

    peer.send(UPGRADE)

    assert (peer.status(), peer.frame()) == (101, (PING, b""))
    eventually(server.is_empty)


def test_stuck_peers_do_not_hold_up_a_shutdown(server):
    """The last test for each server, since it closes the port."""
    fall_behind(server, server.peer().greet(), by=1)
    mute, pinging, half_way = server.peer().greet(), server.peer().greet(), server.peer()
    half_way.send(UPGRADE[:20])

    stopping = server.start(server.listener.shut_down())

    def has_stopped():
        with suppress(OSError):
            pinging.send(frame(PING))
        return stopping.done()

    eventually(has_stopped)
    assert mute.message()["kind"] == "shutdown"
    assert mute.frame() == (CLOSE, (1001).to_bytes(2))
