"""Crashes, a log that cannot be written, and rules that raise."""

import pytest

from fowlplay_protocol.duel import Turn
from fowlplay_server.duel import Chicken
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.island import Island
from fowlplay_server.island.room import IslandRoom
from tests.support.in_memory import open_island, start_duel

MOVE = {"kind": "move"}


def broken(*args, **kwargs):
    raise RuntimeError("a secret detail")


@pytest.mark.parametrize("passes", range(6))
def test_a_crash_at_any_point_of_a_turn_loses_nothing_seen_and_a_resend_happens_once(
    server, passes
):
    ann, bob, room = start_duel(server)
    id = ann.send("act", room=room, action=MOVE, ply=0)
    for _ in range(passes):
        server.loop.step()
    server.restart()
    seen = any(m.get("id") == id for m in ann.received) or bool(bob.updates())
    assert seen == (passes >= 4)  # so these cases fall on both sides of the commit
    back = ann.again(room)
    assert back.state(room)["ply"] == 1 or not seen
    assert back.act(room, "move", ply=0)["seq"] == 3
    assert (back.state(room)["ply"], back.state(room)["chickens"][0]["col"]) == (1, 2)


def test_an_action_whose_ok_was_lost_with_the_link_happens_once(server):
    ann, bob, room = start_duel(server)
    ann.send("act", room=room, action=MOVE, ply=0)
    ann.drop()
    assert ann.again(room).act(room, "move", ply=0)["seq"] == 3
    assert len(bob.updates()) == 1


def test_an_island_walks_on_by_itself_after_a_crash(server):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "start")
    server.clock.advance(3.5)
    server.restart()
    server.clock.advance(10)
    assert server.stored("SELECT status FROM rooms") == [("over",)]
    assert [u["state"]["step"] for u in ann.again().history(room)] == [0, 0, 0, 1, 2, 3, 4]


def test_what_cannot_be_stored_is_refused_and_seen_by_nobody(server):
    ann, bob, room = start_duel(server)
    waiting = ann.ok("create", game="duel")["room"]
    before = bob.state(room)
    with server.failing_disk():
        assert ann.act(room, "move")["code"] == "unavailable"
        assert ann.act(room, "resign")["code"] == "unavailable"
        assert bob.refused("join", room=waiting) == "unavailable"
        assert ann.refused("leave", room=waiting) == "unavailable"
        assert ann.refused("create", game="island", key="k") == "unavailable"
        assert server.connect().refused("hello", protocol=1, name="Cy") == "unavailable"
        assert bob.again(room).state(room) == before
    assert ann.updates() == bob.updates() == []
    assert server.manager.rooms.keys() == {room, waiting}
    assert ann.act(room, "fire")["seq"] == 3
    assert bob.ok("join", room=waiting)["seat"] == 1
    assert ann.state(waiting)["phase"] == "playing"


def test_ticks_and_the_computer_wait_for_the_disk_and_nobody_loses_on_time(server):
    ann, _, duel = start_duel(server, clock={"initial": 10})
    island = open_island(ann)
    ann.act(island, "start")
    server.engine.pause()
    solo = ann.ok("create", game="duel", options={"opponent": "computer", "seat": 1})["room"]
    ann.updates()
    with server.failing_disk():
        server.engine.resume()
        server.clock.advance(25)
        assert ann.updates() == []
    assert ann.act(duel, "move")["type"] == "ok"
    server.clock.advance(6)
    assert ann.state(island)["animals"][0]["fate"] == "starved"
    assert ann.state(solo)["ply"] == 1


def test_a_turn_on_which_the_rules_raise_is_undone_and_other_rooms_go_on(server, monkeypatch):
    ann, bob, room = start_duel(server)
    island = open_island(bob, tick_ms=0)
    with monkeypatch.context() as patch:
        patch.setattr(Chicken, "end_turn", broken)  # after the chicken has moved
        reply = ann.act(room, "move")
        assert reply["code"] == "internal"
        assert "secret" not in reply["message"]
        bob.act(island, "start")
    assert bob.state(island)["phase"] == "over"
    assert ann.act(room, "move")["seq"] == 3
    assert bob.state(room)["chickens"][0]["col"] == 2


@pytest.mark.parametrize("good_ticks", [0, 1])
def test_an_island_whose_ticks_keep_raising_is_called_off(server, monkeypatch, good_ticks):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "start")
    server.clock.advance(2.5 + good_ticks / 2)
    tick = Island.tick
    monkeypatch.setattr(Island, "tick", lambda i: tick(i) if i.step < good_ticks else broken())
    server.clock.advance(30)
    assert (ann.state(room)["called_off"], ann.state(room)["step"]) == ("server_error", good_ticks)


def test_faults_that_pass_do_not_add_up_to_calling_a_game_off(server, monkeypatch):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "start")
    tick, failed = Island.tick, set()

    def fails_once_a_step(island):
        if island.step not in failed:
            failed.add(island.step)
            broken()
        return tick(island)

    monkeypatch.setattr(Island, "tick", fails_once_a_step)
    server.clock.advance(30)
    assert ann.state(room)["animals"][0]["fate"] == "starved"


def test_a_room_that_cannot_even_be_rolled_back_leaves_memory_and_comes_back_from_the_log(
    server, monkeypatch
):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "start")
    server.clock.advance(3.5)
    with monkeypatch.context() as patch:
        patch.setattr(Island, "tick", broken)
        patch.setattr(IslandRoom, "load", broken)
        server.clock.advance(30)
        assert server.manager.rooms == {}
        assert ann.refused("watch", room=room) == "internal"
    assert ann.ok("watch", room=room)["state"]["step"] == 2


@pytest.mark.parametrize("fault", [RuntimeError(), Turn("right")], ids=["raises", "illegal"])
def test_a_computer_that_keeps_failing_costs_its_rival_nothing(server, fault):
    ann = server.player()
    server.engine.script.extend([fault] * 3)
    room = ann.ok("create", game="duel", options={"opponent": "computer", "seat": 1})["room"]
    server.clock.advance(5)
    assert ann.state(room)["result"] == {"winner": None, "reason": "server_error"}


def test_a_fault_after_the_ok_does_not_bring_a_second_reply(server, monkeypatch):
    ann, bob, room = start_duel(server)
    monkeypatch.setattr(DuelRoom, "worker_job", broken)
    assert ann.act(room, "move")["type"] == "ok"
    assert bob.state(room)["ply"] == 1


def test_a_room_that_raises_does_not_keep_a_dropped_player_in_the_others(server, monkeypatch):
    ann, bob = server.player("Ann"), server.player("Bob")
    islands = [open_island(ann) for _ in range(3)]
    for _ in range(8):
        ann.ok("create", game="duel")
    monkeypatch.setattr(DuelRoom, "attend", broken)
    ann.drop()
    assert not any(live.audience for live in server.manager.rooms.values())
    assert bob.ok("join", room=islands[0])["presence"]["away"][0]["seat"] == 0


def test_one_unreadable_room_does_not_stop_the_others_coming_back(server):
    ann, _, good = start_duel(server)
    bad = open_island(ann)
    server.damage(
        "UPDATE journal SET saved = x'c1' WHERE room = (SELECT id FROM rooms WHERE code = ?)", bad
    )
    server.restart()
    ann = ann.again(good)
    assert ann.refused("join", room=bad) == "internal"
    assert ann.act(good, "move")["type"] == "ok"


def test_no_deadline_falls_once_the_server_is_stopping(server):
    ann, bob, room = start_duel(server, clock={"initial": 1})
    server.loop.finish(server.manager.scheduler.stop())
    server.clock.advance(5)
    bob.drop()
    assert ann.state(room)["phase"] == "playing"


def test_a_stored_action_is_acknowledged_and_sent_even_if_a_listener_fails(server):
    ann, bob, room = start_duel(server)
    told = []
    server.manager.listeners += [lambda *_: 1 / 0, lambda live, _: told.append(live.code)]
    assert ann.act(room, "resign")["type"] == "ok"
    assert (bob.state(room)["phase"], told) == ("over", [room])
