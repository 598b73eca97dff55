"""The computer's seat. How well it plays is tested with the computer."""

import msgpack

from fowlplay_protocol.duel import Fire
from tests.support.in_memory import start_duel


def against_computer(player, **options):
    return player.ok("create", game="duel", options={"opponent": "computer", **options})["room"]


def test_by_default_it_starts_at_once_at_normal_with_no_clock_and_any_breed(server):
    ann = server.player()
    states = [ann.state(against_computer(ann)) for _ in range(8)]
    expected = {"phase": "playing", "clocks": None, "computer": 1, "level": "normal", "ply": 0}
    assert states[0].items() >= expected.items()
    assert len({state["chickens"][1]["breed"] for state in states}) > 2


def test_it_answers_each_turn_with_an_update_of_its_own(server):
    ann = server.player()
    room = against_computer(ann, level="hard", computer_breed="plain")
    server.engine.script.append(Fire())
    ann.act(room, "move")
    events = [update["events"][0] for update in ann.updates()]
    assert [(event["kind"], event["seat"]) for event in events] == [("moved", 0), ("fired", 1)]
    assert [level for _, level, _ in server.engine.asked] == ["hard"]


def test_from_seat_0_it_opens_right_after_the_snapshot(server):
    ann = server.player()
    made = ann.ok("create", game="duel", options={"opponent": "computer", "seat": 1})
    assert (made["seat"], made["state"]["ply"]) == (1, 0)
    assert [update["state"]["ply"] for update in ann.updates()] == [1]


def test_it_is_never_away_takes_no_draws_and_gives_its_seat_to_nobody(server):
    ann = server.player()
    room = against_computer(ann)
    assert ann.ok("join", room=room)["presence"] == {
        "away": [],
        "watchers": 0,
        "away_seconds": None,
    }
    assert ann.act(room, "draw")["code"] == "illegal_action"
    assert server.player("Computer").refused("join", room=room) == "room_full"


def test_while_it_thinks_every_room_goes_on_and_it_is_asked_once(server):
    ann, _, duel = start_duel(server)
    server.engine.pause()
    room = against_computer(ann, seat=1)
    assert ann.act(room, "move")["code"] == "not_your_turn"
    assert ann.act(duel, "move")["type"] == "ok"
    server.clock.advance(5)
    server.engine.resume()
    server.settle()
    assert (ann.state(room)["ply"], len(server.engine.asked)) == (1, 1)


def test_its_answer_is_dropped_if_its_rival_has_resigned_and_gone(server):
    ann = server.player()
    server.engine.pause()
    room = against_computer(ann, seat=1)
    ann.act(room, "resign")
    ann.ok("leave", room=room)
    server.engine.resume()
    assert [update["seq"] for update in ann.history(room)] == [1, 2]
    server.settle()
    assert server.manager.rooms == {}


def test_after_a_crash_it_takes_the_turn_that_it_owed(server):
    ann = server.player()
    server.engine.pause()
    room = against_computer(ann, seat=1)
    server.engine.resume()
    server.restart()
    assert server.stored("SELECT seq FROM latest") == [(2,)]
    assert ann.again(room).state(room)["turn"] == 1


def test_a_clock_runs_against_it_if_asked_for(server):
    ann = server.player()
    room = against_computer(ann, clock={"initial": 5, "increment": 0})
    server.clock.advance(5)
    assert ann.state(room)["result"] == {"winner": 1, "reason": "timeout"}


def test_its_seed_is_never_on_the_wire(server):
    ann = server.player()
    room = against_computer(ann, seat=1, public=True)
    ann.history(room)
    ann.ok("list")
    [(_, _, seed)] = server.engine.asked
    [(saved,)] = server.stored("SELECT saved FROM latest")
    assert msgpack.packb(seed) in saved
    assert msgpack.packb(seed) not in msgpack.packb(ann.received)
