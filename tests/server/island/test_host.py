import pytest

from fowlplay_server.island.room import IslandRoom
from tests.support.in_memory import open_island


@pytest.fixture
def island(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = open_island(ann, [("Turtle", 5, 5, "URRR"), ("Duck", 1, 1, "DDDD")])
    bob.ok("join", room=room)
    bob.act(room, "add_animal", name="Goat", row=0, col=0, moves="RRRR")
    return ann, bob, room


def animals(state):
    return [(animal["name"], animal["seat"]) for animal in state["animals"]]


@pytest.mark.parametrize("game", ["island", "party"])
def test_only_the_host_removes_a_repeat_is_harmless_and_it_lasts(server, game):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game=game)["room"]
    bob.ok("join", room=room)
    assert "Only the host" in bob.act(room, "remove", name="Bob")["message"]
    assert "host cannot" in ann.act(room, "remove", name="Ann")["message"]
    assert "No member" in ann.act(room, "remove", name="Cy")["message"]
    seq = ann.act(room, "remove", name="bob")["seq"]
    assert bob.updates()[-1]["events"] == [{"kind": "removed", "name": "Bob"}]
    assert bob.state(room)["members"] == ["Ann", None]
    assert bob.act(room, "start")["code"] == "not_seated"

    server.restart()
    ann, bob = ann.again(room), bob.again()
    assert bob.refused("join", room=room) == "not_allowed"
    assert not bob.ok("peek", room=room)["free_seat"]
    assert server.player("Cy").ok("join", room=room)["seat"] == 1
    assert ann.act(room, "remove", name="Bob")["seq"] == seq
    assert ann.state(room)["members"] == ["Ann", "Cy"]


def test_waiting_animals_go_with_their_member_and_free_their_names(island):
    ann, _, room = island
    ann.act(room, "remove", name="Bob")
    assert animals(ann.state(room)) == [("Turtle", 0), ("Duck", 0)]
    assert ann.act(room, "add_animal", name="Goat", row=0, col=0, moves="RRRR")["type"] == "ok"


def test_walking_animals_walk_on(server, island):
    ann, _, room = island
    ann.act(room, "start")
    ann.act(room, "remove", name="Bob")
    server.clock.advance(10)
    assert ann.state(room)["phase"] == "over"
    assert animals(ann.state(room))[-1] == ("(removed)", None)


def test_each_member_has_an_outcome_and_nobody_is_removed_after_the_end(server, island):
    ann, _, room = island
    ann.act(room, "start")
    server.clock.advance(10)
    assert ann.act(room, "remove", name="Bob")["code"] == "illegal_action"
    ((saved,),) = server.stored("SELECT saved FROM latest WHERE code = ?", room)
    outcomes = IslandRoom(saved, 0, server.limits, 0).outcomes()
    assert [outcome.about for outcome in outcomes] == ["1 of 2 escaped", "0 of 1 escaped"]


def test_a_member_who_left_their_animals_behind_can_still_be_removed(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = open_island(ann)
    bob.ok("join", room=room)
    bob.act(room, "add_animal", name="Pest", row=0, col=0, moves="UUUU")
    bob.ok("leave", room=room)
    assert ann.state(room)["gone"] == ["Bob"]

    ann.act(room, "remove", name="bob")

    assert ([a["name"] for a in ann.state(room)["animals"]], ann.state(room)["gone"]) == (
        ["Duck"],
        [],
    )
    assert bob.refused("join", room=room) == "not_allowed"


def test_only_its_owner_takes_an_animal_back_and_its_name_goes_with_them(server):
    host, rude = server.player("Host"), server.player("Rude")
    room = host.ok("create", game="island", options={"cats": [[8, 0], [8, 1]]})["room"]
    rude.ok("join", room=room)
    rude.act(room, "add_animal", name="Bad word", row=1, col=1, moves="DDDD")
    assert rude.ok("peek", room=room)["mine"] == {"moves": {"Bad word": "DDDD"}}
    assert host.ok("peek", room=room)["mine"] is None
    assert "You have no animal" in host.act(room, "remove_animal", name="Bad word")["message"]

    seq = rude.act(room, "remove_animal", name="bad word")["seq"]
    assert rude.act(room, "remove_animal", name="Bad word")["seq"] == seq
    assert host.state(room)["animals"] == []
    host.act(room, "remove", name="Rude")
    assert "Bad word" not in str(host.history(room))

    host.act(room, "add_animal", name="Duck", row=1, col=1, moves="DDDD")
    host.act(room, "start")
    assert host.act(room, "remove_animal", name="Duck")["message"] == "The walk has started."
