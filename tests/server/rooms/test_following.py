"""Codes, keys, snapshots and seq: getting into a room and keeping up with it."""

import re
from random import Random

from tests.support.in_memory import open_island, start_duel


def test_a_code_is_read_in_any_case_and_with_a_hyphen(server):
    ann = server.player()
    room = ann.ok("create", game="duel")["room"]
    assert re.fullmatch("[0-9A-HJKMNP-TV-Z]{8}", room)
    for spelling in (room.lower(), f"{room[:4]}-{room[4:]}".lower()):
        assert ann.ok("watch", room=spelling)["room"] == room


def test_every_request_about_an_unknown_room_says_so(server):
    ann = server.player()
    for request in ("join", "watch", "peek", "leave", "history", "act", "check"):
        for code in ("00000000", "", "x" * 5000):
            assert ann.refused(request, room=code, action={"kind": "start"}) == "no_such_room"


def test_a_code_is_never_used_again_even_once_its_game_is_forgotten(server):
    ann = server.player()
    first = ann.ok("create", game="duel", key="k")["room"]
    ann.act(first, "abort")
    ann.ok("leave", room=first)
    assert server.loop.finish(server.manager.store.forget_games(server.clock.date() + 1, 10)) == 1
    assert ann.refused("watch", room=first) == "no_such_room"
    server.rng.setstate(Random(0).getstate())  # the same draws again
    assert ann.ok("create", game="duel", key="k")["room"] != first


def test_the_same_player_and_key_get_the_same_room_again(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", key="k")["room"]
    assert ann.ok("create", game="duel", key="other")["room"] != room
    assert bob.ok("create", game="duel", key="k")["room"] != room
    server.restart()
    ann = ann.again()
    again = ann.ok("create", game="duel", key="k")
    assert (again["room"], again["seat"], again["seq"]) == (room, 0, 1)
    bob.again(room)
    assert ann.state(room)["phase"] == "playing"


def test_two_creates_at_once_with_one_key_make_one_room(server):
    ann = server.player()
    twin = ann.again()
    first, second = (c.send("create", game="island", key="") for c in (ann, twin))
    assert ann.reply(first)["room"] == twin.reply(second)["room"]
    assert len(server.stored("SELECT * FROM rooms")) == 1


def test_a_refused_create_does_not_use_up_its_key(server):
    ann = server.player()
    assert ann.refused("create", game="duel", key="k", breed="dodo") == "invalid_options"
    assert ann.ok("create", game="duel", key="k")["seq"] == 1


def test_a_key_seats_its_creator_again_after_a_leave_if_there_is_room(server):
    ann = server.player()
    room = ann.ok("create", game="duel", key="k")["room"]
    ann.ok("leave", room=room)
    assert ann.ok("create", game="duel", key="k")["seat"] == 0
    ann.ok("leave", room=room)
    for name in ("Bob", "Cy"):
        server.player(name).ok("join", room=room)
    again = ann.ok("create", game="duel", key="k")
    assert (again["room"], again["seat"]) == (room, None)


def test_of_two_who_join_at_once_one_gets_the_seat(server):
    ann, bob, cy = map(server.player, ("Ann", "Bob", "Cy"))
    room = ann.ok("create", game="duel")["room"]
    first, second = bob.send("join", room=room), cy.send("join", room=room)
    assert (bob.reply(first)["seat"], cy.reply(second)["code"]) == (1, "room_full")


def test_spectators_who_arrive_in_the_middle_of_commits_miss_nothing(server):
    ann, bob, room = start_duel(server)
    crowd = [server.player(f"Fan {n}") for n in range(12)]
    for ply, fan in enumerate(crowd):
        (ann, bob)[ply % 2].send("act", room=room, action={"kind": "fire"}, ply=ply)
        for _ in range(ply % 4):
            server.loop.step()
        fan.send("watch", room=room)
        server.settle()
    played = ann.updates()
    assert [update["seq"] for update in played] == list(range(3, 15))
    for fan in crowd:
        snapshot = fan.received[1]
        assert snapshot["state"] == played[snapshot["seq"] - 3]["state"]
        assert fan.updates() == played[snapshot["seq"] - 2 :]


def test_watching_twice_or_then_joining_brings_each_update_once(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    assert bob.ok("watch", room=room)["seat"] is None
    bob.ok("watch", room=room)
    bob.ok("join", room=room)
    ann.act(room, "move")
    assert [update["seq"] for update in bob.updates()] == [2, 3]


def test_spectators_are_counted_in_notices_outside_seq_and_history(server):
    ann, _, room = start_duel(server)
    for n in range(10):
        server.player(f"Fan {n}").ok("watch", room=room)
    server.clock.advance(1)
    notice = {"type": "notice", "kind": "presence", "room": room, "away": [], "watchers": 10}
    notice["away_seconds"] = None
    assert ann.notices() == [notice]
    assert ann.updates() == []
    assert len(ann.history(room)) == 2


def test_leaving_a_waiting_duel_frees_the_seat_and_dropping_does_not(server):
    ann, bob, cy = map(server.player, ("Ann", "Bob", "Cy"))
    room = ann.ok("create", game="duel", breed="fried")["room"]
    bob.ok("watch", room=room)
    ann.ok("leave", room=room)
    assert bob.updates()[0]["events"] == [{"kind": "left", "seat": 0, "name": "Ann"}]
    assert bob.ok("join", room=room)["state"]["chickens"][0]["breed"] == "plain"
    bob.drop()
    assert cy.ok("join", room=room)["seat"] == 1
    assert ann.updates() == []


def test_leaving_during_play_stops_the_updates_and_keeps_the_seat(server):
    ann, bob, room = start_duel(server)
    bob.ok("leave", room=room)
    bob.ok("leave", room=room)
    ann.act(room, "move")
    assert bob.updates() == []
    back = bob.ok("join", room=room, breed="fried")
    assert (back["seat"], back["seq"], back["state"]["chickens"][1]["breed"]) == (1, 3, "plain")


def test_a_player_can_sit_in_several_rooms(server):
    ann, bob, duel = start_duel(server)
    island = open_island(ann)
    bob.ok("join", room=island)
    ann.act(duel, "move")
    ann.act(island, "start")
    assert [update["room"] for update in bob.updates()] == [duel, island]


def test_a_player_is_present_while_any_of_their_connections_is(server):
    ann, bob, room = start_duel(server)
    second, third = bob.again(room), bob.again(room)
    bob.again()  # connected, but not to the room
    bob.drop()
    second.ok("leave", room=room)
    server.clock.advance(100)
    assert all(notice["away"] == [] for notice in ann.notices())
    third.drop()
    server.clock.advance(60)
    ann.act(room, "claim")
    assert ann.state(room)["result"] == {"winner": 0, "reason": "abandoned"}


def test_two_connections_of_a_player_cannot_take_one_turn_twice(server):
    ann, bob, room = start_duel(server)
    racers = [(ann, "move"), (ann.again(room), "move"), (ann.again(room), "fire")]
    ids = [c.send("act", room=room, action={"kind": kind}, ply=0) for c, kind in racers]
    replies = [c.reply(id) for (c, _), id in zip(racers, ids, strict=True)]
    assert [reply.get("seq") or reply["code"] for reply in replies] == [3, 3, "stale"]
    assert [len(c.updates()) for c in (bob, *dict(racers))] == [1, 1, 1, 1]


def test_a_finished_room_can_be_watched_and_rejoined_for_ever(server):
    ann, bob, room = start_duel(server)
    server.clock.advance(7)
    bob.act(room, "resign")
    server.restart(downtime=10**7)
    eve = server.player("Eve")
    seen, back = eve.ok("watch", room=room), bob.again().ok("join", room=room)
    assert seen["state"] == back["state"] == ann.state(room)
    assert (seen["seq"], back["seat"]) == (3, 1)
    assert eve.refused("join", room=room) == "room_full"
