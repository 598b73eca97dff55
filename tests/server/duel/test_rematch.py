import pytest

from tests.support.in_memory import open_island, start_duel


def told(viewer):
    return [(n["next"], n["offered_by"], n["started"]) for n in viewer.notices() if "next" in n]


def test_a_rematch_swaps_seats_keeps_the_options_and_runs_a_score(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    options = {"rules": "eggs", "clock": {"initial": 60, "increment": 1}}
    room = ann.ok("create", game="duel", breed="fried", options=options)["room"]
    bob.ok("join", room=room, breed="rubber")
    server.clock.advance(5)
    scores = []
    for loser in (bob, bob, ann):
        loser.act(room, "resign")
        room, _ = (player.ok("rematch", room=room)["room"] for player in (ann, bob))
        state = ann.state(room)
        scores.append(
            [
                (c["name"], c["breed"], n)
                for c, n in zip(state["chickens"], state["score"], strict=True)
            ]
        )

    assert scores == [
        [("Bob", "rubber", 0), ("Ann", "fried", 1)],
        [("Ann", "fried", 2), ("Bob", "rubber", 0)],
        [("Bob", "rubber", 1), ("Ann", "fried", 2)],
    ]
    assert (state["rules"], state["clocks"], state["phase"]) == ("eggs", [60_000] * 2, "playing")


def test_the_old_room_hears_of_an_offer_its_withdrawal_and_the_start(server):
    ann, bob, room = start_duel(server)
    (spectator := server.player("Cy")).ok("watch", room=room)
    ann.act(room, "resign")

    after = ann.ok("rematch", room=room)["room"]
    assert spectator.refused("join", room=after) == "room_full"
    ann.ok("leave", room=after)
    bob.ok("rematch", room=room), bob.ok("rematch", room=room), ann.ok("rematch", room=room)

    steps = [(0, False), (None, False), (1, False), (None, True)]
    assert told(spectator) == [(after, *step) for step in steps]


def test_an_offer_survives_a_restart_and_two_at_once_make_one_duel(server):
    ann, bob, room = start_duel(server)
    ann.act(room, "resign")
    after = ann.ok("rematch", room=room)["room"]
    server.restart()
    ann, bob = ann.again(), bob.again()

    assert bob.ok("join", room=room)["rematch"] == {
        "next": after,
        "offered_by": 0,
        "started": False,
    }
    assert bob.ok("rematch", room=room)["state"]["phase"] == "playing"

    bob.act(after, "resign")
    ids = [player.send("rematch", room=after) for player in (ann, bob)]
    assert ann.reply(ids[0])["room"] == bob.reply(ids[1])["room"]


def test_the_computer_takes_a_rematch_at_once_and_moves_first(server):
    ann = server.player()
    room = ann.ok("create", game="duel", options={"opponent": "computer", "level": "hard"})["room"]
    ann.act(room, "resign")

    after = ann.ok("rematch", room=room)["room"]

    state = ann.state(after)
    assert (state["computer"], state["level"], state["ply"], state["score"]) == (
        0,
        "hard",
        1,
        [1, 0],
    )


def test_only_a_player_of_a_finished_duel_can_ask(server):
    ann, _, room = start_duel(server)

    assert ann.refused("rematch", room=room) == "illegal_action"
    assert server.player("Cy").refused("rematch", room=room) == "not_seated"
    assert ann.refused("rematch", room=open_island(ann)) == "not_allowed"


@pytest.mark.parametrize("how", ["drop", "restart"])
def test_an_offer_lapses_when_its_player_has_gone(server, how):
    ann, bob, room = start_duel(server)
    ann.act(room, "resign")
    after = ann.ok("rematch", room=room)["room"]
    server.clock.advance(600)
    assert told(bob) == [(after, 0, False)]
    ann.drop() if how == "drop" else server.restart()
    bob = bob.again(room)
    server.clock.advance(60)
    assert told(bob) == [(after, None, False)]
    assert bob.ok("rematch", room=room)["state"]["phase"] == "waiting"


def test_an_offer_taken_just_after_its_player_went_loses_them_nothing(server):
    ann, bob, room = start_duel(server)
    ann.act(room, "resign")
    ann.ok("rematch", room=room), ann.drop()
    after = bob.ok("rematch", room=room)["room"]
    server.clock.advance(60)
    bob.act(after, "claim")
    assert bob.state(after)["result"] == {"winner": None, "reason": "aborted"}
