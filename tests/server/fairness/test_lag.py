"""A clock is charged for thinking, and not for the network or for the server's own delays."""

import asyncio

from tests.support.in_memory import start_duel

CLOCK = {"initial": 10}
MOVE = {"kind": "move"}


def test_a_measured_round_trip_is_given_back_but_never_more_than_the_turn_took(server):
    ann, bob, room = start_duel(server, clock=CLOCK)
    ann.lag = bob.lag = 0.3
    server.clock.advance(2)
    ann.act(room, "move")
    server.clock.advance(0.1)
    bob.act(room, "move")
    assert ann.state(room)["clocks"] == [8_300, 10_000]


def test_the_flag_waits_for_a_turn_that_may_be_on_its_way(server):
    ann, bob, room = start_duel(server, clock=CLOCK)
    bob.lag = 0.3
    bob.ok("join", room=room)
    ann.act(room, "move")
    server.clock.advance(10.2)
    assert bob.act(room, "move")["type"] == "ok"
    ann.act(room, "move")
    server.clock.advance(0.39)
    assert ann.state(room)["phase"] == "playing"
    server.clock.advance(0.02)
    assert ann.state(room)["result"] == {"winner": 0, "reason": "timeout"}


def test_a_turn_that_waits_in_the_server_past_its_flag_is_charged_as_it_came(start_server):
    server = start_server(cpu_percent_per_address=40)
    ann, bob, room = start_duel(server, clock=CLOCK)
    server.clock.advance(9)
    ann._requests.session.payer.address.cpu.charge(1_210_000, server.clock.now())  # 3 s of it
    ann.send("act", room=room, action=MOVE, ply=0)
    server.clock.advance(2.9)
    assert bob.state(room)["ply"] == 0
    server.clock.advance(0.2)
    assert (bob.state(room)["ply"], bob.state(room)["clocks"]) == (1, [1_000, 10_000])


def test_another_request_in_hand_buys_no_time_to_think(server):
    ann, _, room = start_duel(server, clock=CLOCK)
    server.clock.advance(9)
    lock = server.service.context.queue._lock
    server.loop.finish(lock.acquire())
    ann.again(room).send("unqueue")
    server.clock.advance(2)
    assert ann.act(room, "move")["code"] == "illegal_action"
    server.loop.call_soon(lock.release)
    server.clock.advance(0.1)
    assert ann.state(room)["result"] == {"winner": 1, "reason": "timeout"}


def test_a_slow_commit_is_charged_to_nobody(server, monkeypatch):
    ann, bob, room = start_duel(server, clock=CLOCK)
    store = server.manager.store
    append = store.append

    async def slowly(entry):
        server.clock.jump(3)
        await asyncio.sleep(0)
        await append(entry)

    monkeypatch.setattr(store, "append", slowly)
    ann.act(room, "move")
    server.clock.advance(1)
    bob.act(room, "move")
    assert ann.state(room)["clocks"] == [10_000, 9_000]
