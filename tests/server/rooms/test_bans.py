"""What a ban does to the rooms in which the player sits."""

import pytest

from tests.support.in_memory import open_island


def ban(server, player):
    server.damage("INSERT INTO bans VALUES (?, 0)", player.welcome["player"])
    server.loop.finish(server.service.enforce_bans())


@pytest.mark.parametrize("is_started", [False, True])
def test_the_seat_and_the_name_are_gone_from_a_party(server, is_started):
    ann, troll = server.player("Ann"), server.player("Troll")
    room = ann.ok("create", game="party")["room"]
    troll.ok("join", room=room)
    if is_started:
        ann.act(room, "start")
    ban(server, troll)
    assert "Troll" not in repr(ann.state(room))
    assert ann.state(room)["phase"] == ("playing" if is_started else "waiting")


@pytest.mark.parametrize("has_left", [False, True])
def test_their_animals_go_from_a_waiting_island(server, has_left):
    ann, troll = server.player("Ann"), server.player("Troll")
    troll.ok("join", room=(room := open_island(ann)))
    troll.act(room, "add_animal", name="Troll's pet", row=1, col=1, moves="RRRR")
    if has_left:
        troll.ok("leave", room=room)
    ban(server, troll)
    assert "Troll" not in repr(ann.state(room))
    assert [animal["name"] for animal in ann.state(room)["animals"]] == ["Duck"]


@pytest.mark.parametrize(
    ("game", "phase"), [("duel", "waiting"), ("island", "over"), ("party", "over")]
)
def test_a_waiting_room_of_theirs_leaves_the_lobby(server, game, phase):
    ann, troll = server.player("Ann"), server.player("Troll")
    room = troll.ok("create", game=game, options={"public": True})["room"]
    ann.ok("watch", room=room)
    ban(server, troll)
    assert "Troll" not in repr([ann.state(room), ann.ok("list")])
    assert ann.state(room)["phase"] == phase
