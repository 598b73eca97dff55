"""Bots and computer chickens as entrants."""

import pytest

from tests.server.tournament.rig import Tournament


def test_a_newcomer_sees_who_is_a_bot_before_joining(server):
    event = Tournament(server, 1, bot=True, start=False, computers=["easy", "easy"])
    event.enter()

    state = server.connect().ok("preview", room=event.code)["state"]
    assert state["bots"]
    assert {line["name"]: line["bot"] for line in state["standings"]} == {
        "Easy CPU": True,
        "Easy CPU 2": True,
        "P1": True,
        "P2": False,
    }
    assert server.player("Easy CPU").refused("join", room=event.code) == "not_allowed"


def test_bots_can_be_kept_out(server):
    event = Tournament(server, 0, start=False, bots=False)
    assert server.player("Bot", bot=True).refused("join", room=event.code) == "not_allowed"


def test_duels_between_bots_start_from_different_openings_and_others_do_not(server):
    def starts(event):
        return [event.host.ok("watch", room=board["room"])["state"] for board in event.boards]

    duels = starts(Tournament(server, 6, bot=True))
    assert len({str(duel["eggs"]) for duel in duels}) == 3
    assert all(duel["ply"] >= 10 and duel["turn"] == 0 for duel in duels)

    host = server.player("Other")
    options = {"host_plays": True, "computers": ["easy"]}
    host.act(code := host.ok("create", game="tournament", options=options)["room"], "start")
    assert host.history(host.state(code)["pairings"][0]["room"])[0]["state"]["ply"] == 0


@pytest.mark.parametrize(("is_watched", "seconds"), [(True, 0.4), (False, 0)])
def test_bots_are_slowed_only_for_a_spectator_and_at_no_cost(server, is_watched, seconds):
    event = Tournament(server, 2, bot=True)
    first, second = event.sit_down(board := event.boards[0])
    room = board["room"]
    if is_watched:
        event.host.ok("watch", room=room)
    server.clock.advance(1)
    ply = first.state(room)["ply"]
    first.act(room, "fire")

    second.send("act", room=room, action={"kind": "fire"}, ply=ply + 1)
    server.clock.advance(seconds - 0.01)
    assert first.state(room)["ply"] == ply + (1 if is_watched else 2)
    server.clock.advance(0.02)
    assert (first.state(room)["ply"], first.state(room)["clocks"][1]) == (ply + 2, 123_000)


def test_computers_play_each_other_to_the_end_through_a_restart(server):
    event = Tournament(server, 0, computers=["easy", "hard"])
    room = event.boards[0]["room"]
    event.host.ok("watch", room=room)
    server.clock.advance(2)
    assert event.host.state(room)["phase"] == "playing"
    event.restart()
    server.clock.advance(10)

    assert (event.state["phase"], sum(event.points.values())) == ("over", 1)
    assert {getattr(job, "level", None) for job in server.engine.asked} >= {"easy", "hard"}


def test_nobody_gets_half_a_point_by_deserting_a_computer(server):
    event = Tournament(server, 1, computers=["easy"])
    room, person = event.boards[0]["room"], event.people["P1"]
    person.ok("join", room=room)
    person.act(room, "move")
    assert person.refused("hint", room=room) == "not_allowed"
    assert "no draws" in person.act(room, "draw")["message"]
    person.drop()
    server.clock.advance(120)

    assert event.points == {"Easy CPU": 1, "P1": 0}


def test_a_duel_with_an_opening_can_be_reviewed(server):
    event = Tournament(server, 2, bot=True)
    first, second = event.sit_down(board := event.boards[0])
    server.clock.advance(1)
    first.act(board["room"], "move")
    second.act(board["room"], "resign")

    assert first.ok("review", room=board["room"])["marks"] == []
