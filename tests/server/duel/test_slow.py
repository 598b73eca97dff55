"""Slow duels, with days for each turn, and a player's list of games."""

import pytest

from fowlplay_server.rooms import timekeeper
from tests.support.in_memory import start_duel

DAY = 86_400


def pass_time(server, seconds):
    """The server is up all that time, without the thousands of beats that it would take."""
    manager = server.manager
    server.clock.advance(seconds)
    server.damage("UPDATE uptime SET alive_at = ?", server.clock.date())
    server.loop.finish(timekeeper.beat(manager))


def put_down(server, **options):
    """A slow duel in which both have had a turn and gone."""
    ann, bob, room = start_duel(server, days=3, **options)
    ann.act(room, "move"), bob.act(room, "move")
    ann.drop(), bob.drop()
    return ann.again(), bob.again(), room


def status(server, room):
    return server.stored("SELECT status FROM rooms WHERE code = ?", room)[0][0]


def test_each_turn_has_its_days_and_an_offer_of_a_draw_adds_none(server):
    ann, bob, room = start_duel(server, days=3)
    began = server.clock.date()
    state = ann.state(room)
    assert (state["days"], state["due"], state["clocks"]) == (3, began + 3 * DAY, None)
    pass_time(server, DAY)
    ann.act(room, "draw")
    assert bob.state(room)["due"] == began + 3 * DAY
    ann.act(room, "move")
    assert bob.state(room)["due"] == began + 4 * DAY


def test_it_rests_on_disk_and_is_lost_on_time_with_nobody_there(server):
    ann, _, room = put_down(server)
    assert not server.manager.rooms and not server.manager.store._journal._tails

    pass_time(server, 2 * DAY)
    ann.ok("watch", room=room), ann.ok("unwatch", room=room)
    pass_time(server, DAY - 1)
    assert status(server, room) == "resting"
    pass_time(server, 1)

    assert status(server, room) == "over" and server.stored("SELECT * FROM deadlines") == []
    assert ann.ok("watch", room=room)["state"]["result"] == {"winner": 1, "reason": "timeout"}
    assert ann.ok("record")["games"][0]["verdict"] == "lost"


def test_nobody_is_ever_away(server):
    ann, bob, room = start_duel(server, days=1)
    bob.drop()
    pass_time(server, 3600)

    assert ann.ok("watch", room=room)["presence"]["away"] == []
    assert ann.act(room, "claim")["code"] == "illegal_action"


@pytest.mark.parametrize("outage", ["restart", "sleep"])
def test_time_for_which_the_server_was_down_is_not_charged(server, outage):
    ann, _, room = put_down(server)
    pass_time(server, DAY)
    if outage == "restart":
        server.restart(downtime=10 * DAY)
        ann = ann.again()
    else:  # the date goes on, and the server's clock does not
        server.clock._booted += 10 * DAY
        assert ann.ok("peek", room=room)["phase"] == "playing"
        server.loop.finish(timekeeper.beat(server.manager))

    assert ann.ok("games")["games"][0]["due"] == server.clock.date() + 2 * DAY
    pass_time(server, 2 * DAY - 1)
    assert status(server, room) == "resting"
    pass_time(server, 1)
    assert status(server, room) == "over"


@pytest.mark.parametrize("leaves", [False, True])
def test_the_invitation_waits_as_long_as_a_turn(server, leaves):
    ann = server.player()
    room = ann.ok("create", game="duel", options={"days": 14})["room"]
    ann.ok("leave" if leaves else "unwatch", room=room)

    pass_time(server, 14 * DAY - 1)
    assert status(server, room) == "resting" and not server.manager.rooms
    pass_time(server, 1)

    assert ann.ok("watch", room=room)["state"]["result"]["reason"] == "expired"


def test_a_host_who_never_saw_it_start_loses_nothing(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", options={"days": 1})["room"]
    ann.drop()
    bob.ok("join", room=room), bob.drop()

    pass_time(server, DAY)

    assert ann.again(room).state(room)["result"] == {"winner": None, "reason": "aborted"}


def test_it_is_not_taken_for_a_duel_that_was_put_down(start_server):
    server = start_server(put_down_days=1)
    _, _, room = put_down(server)
    pass_time(server, 2 * DAY)
    assert status(server, room) == "resting"


def test_its_rematch_is_slow_too_and_the_offer_stands(server):
    ann, bob, room = start_duel(server, days=2)
    ann.act(room, "resign")
    ann.ok("rematch", room=room), ann.drop()
    pass_time(server, DAY)

    state = bob.ok("rematch", room=room)["state"]

    assert (state["phase"], state["days"]) == ("playing", 2)


@pytest.mark.parametrize(
    "options",
    [
        {"days": 0},
        {"days": 15},
        {"days": 1, "clock": {"initial": 5}},
        {"days": 1, "opponent": "computer"},
    ],
)
def test_impossible_days_are_refused(server, options):
    reply = server.player().ask("create", game="duel", options=options)
    assert reply["code"] == "invalid_options" and "days" in reply["message"]


def test_games_lists_yours_to_move_first_on_any_device_and_loads_nothing(server):
    ann, bob, slow = put_down(server, rules="fuse")
    timed = bob.ok("create", game="duel")["room"]
    ann.ok("join", room=timed)
    waiting = ann.ok("create", game="duel")["room"]
    for _ in range(101):  # which must not push the slow duel off the list
        ann.act(ann.ok("create", game="duel")["room"], "abort")
    ann.ok("join", room=(newest := bob.ok("create", game="duel")["room"]))

    games = ann.again().ok("games")["games"]

    assert (games[0]["room"], games[0]["my_turn"], games[0]["about"]) == (slow, True, "v Bob, fuse")
    assert games[0]["due"] == server.clock.date() + 3 * DAY
    assert (games[1]["room"], games[1]["my_turn"], games[1]["clock_ms"]) == (newest, False, 300_000)
    assert set(server.manager.rooms) >= {timed, waiting} and slow not in server.manager.rooms
    assert [game["room"] for game in bob.ok("games")["games"]] == [newest, timed, slow]
