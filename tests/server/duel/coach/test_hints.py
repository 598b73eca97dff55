import pytest

from fowlplay_client import connect
from fowlplay_protocol.duel import Fire, Move, Resign
from fowlplay_server.duel.coach.analysis import hint
from tests.server.duel.drawing import duel, play
from tests.support.in_memory import open_island, start_duel
from tests.support.processes import ServerProcess


@pytest.mark.parametrize("rules", ["classic", "eggs"])
def test_a_hint_takes_a_knock_out(rules):
    game = duel("A> . Bv", rules=rules)
    game.chickens[1].hp = 1

    advice = hint(game.save())

    assert (advice.action, advice.why) == (Fire(), "Firing knocks your rival out.")


def test_a_hint_gets_you_out_of_the_line_of_fire():
    advice = hint(duel("Av . B<").save())

    assert advice.action == Move()
    assert advice.why == "Moving to 2,0 gets you out of your rival's line of fire."


def test_a_hint_does_not_idle_twice():
    game = duel("", rules="eggs")
    play(game, "down move")

    advice = hint(game.save())

    assert (advice.ply, advice.action) == (2, Move())
    assert "idling" in advice.why


def against_the_computer(server):
    ann = server.player("Ann")
    return ann, ann.ok("create", game="duel", options={"opponent": "computer"})["room"]


def test_a_hint_is_a_legal_action_and_plays_nothing(server):
    ann, room = against_the_computer(server)

    advice = ann.ok("hint", room=room)

    assert advice["ply"] == 0 and advice["action"] in ann.state(room)["legal"]
    assert ann.updates() == []


def test_there_are_no_hints_between_people_or_on_an_island(server):
    ann, bob, room = start_duel(server)

    for asker in (ann, bob, server.player("Cy")):
        assert asker.refused("hint", room=room) == "not_allowed"
    assert ann.refused("hint", room=open_island(ann)) == "not_allowed"


def test_a_hint_is_only_for_the_player_on_their_own_turn(server):
    ann, room = against_the_computer(server)
    assert server.player("Cy").refused("hint", room=room) == "not_seated"

    server.engine.pause()
    ann.act(room, "move")
    assert ann.refused("hint", room=room) == "not_your_turn"

    ann.act(room, "resign")
    assert ann.refused("hint", room=room) == "not_allowed"


def test_the_room_is_not_held_while_the_coach_thinks(server):
    ann, room = against_the_computer(server)
    server.engine.pause()
    asked = ann.send("hint", room=room)
    server.settle()

    assert ann.again(room).act(room, "move")["type"] == "ok"

    server.engine.resume()
    assert ann.reply(asked)["ply"] == 0


def test_hints_are_limited_for_an_address(start_server):
    ann, room = against_the_computer(start_server(hints_per_minute=1))
    ann.ok("hint", room=room)

    reply = ann.ask("hint", room=room)

    assert (reply["code"], reply["limit"]) == ("rate_limited", "hints_per_minute")


async def test_a_real_server_gives_a_hint_and_a_review_from_its_worker(start, tmp_path):
    async with connect(start(tmp_path / "data", kind=ServerProcess).url, "Ann") as client:
        room = await client.create_duel(opponent="computer", level="easy", rules="eggs")
        advice = await room.hint()
        assert advice.action in room.state.legal
        await room.act(advice.action)
        await room.act(Resign())

        [page] = [page async for page in client.review(room.code)]

    assert page.turns == room.state.ply


def test_a_hint_speaks_of_fuses():
    advice = hint(duel("A> . . o\n. . . o\n. . . Bv", rules="fuse").save())

    assert advice.why == "Firing lights your rival's fuse and hits for 1."
