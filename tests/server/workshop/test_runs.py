"""Run, and checking a breed."""

import pytest

from fowlplay_server.workshop.drafts import STARTERS
from tests.server.duel.arena.test_command import run_for_json
from tests.server.workshop.rig import CRASHER, GIANT, TALKER, said, save

pytestmark = pytest.mark.long


def finished(server, pupil, **fields):
    room = pupil.ok("run", **fields)["room"]
    server.clock.advance(1)
    state = pupil.ok("watch", room=room)["state"]
    assert state["phase"] == "over"
    return room, state


def test_the_starters_play_a_whole_duel_that_is_in_nobodys_record(server):
    ann = server.player("Ann")
    room, state = finished(server, ann, level="easy")
    assert state["result"]["reason"] != "crashed"
    assert (state["chickens"][0]["name"], state["chickens"][0]["breed"]) == ("Ann", "ninja")
    assert (state["rules"], state["rated"]) == ("fuse", False)
    assert any(line.startswith("I have 4 hit points") for line in said(ann, room))
    assert said(server.player("Bob"), room) == set()
    assert ann.ok("record")["games"] == ann.ok("games")["games"] == []
    assert [each["room"] for each in ann.ok("list")["rooms"]] == ["ISLAND"]


def test_the_starter_bot_has_ten_lines_and_often_beats_easy(tmp_path):
    (bot := tmp_path / "bot.py").write_text(STARTERS["bot"])
    found = run_for_json(bot, "easy", "--rules", "fuse", "--breeds", "all", "--games", 90)
    assert found["sides"][0]["win_rate"]["rate"] > 0.25
    assert len([*filter(None, STARTERS["bot"].splitlines())]) == 10


def test_the_starter_breed_is_fair_and_a_giant_is_not(server):
    ann = server.player("Ann")
    checked = ann.ok("check_breed")
    assert (checked["fault"], checked["breed"]["hp"]) == (None, 4)
    assert 0 < checked["trial"] <= checked["most_trial"] == 0.65
    save(ann, breed=GIANT)
    assert ann.ok("check_breed")["trial"] > 0.65


def test_a_fault_is_given_at_its_own_line(server):
    ann = server.pupil("Ann", bot=CRASHER)
    room, state = finished(server, ann, level="easy")
    assert state["result"] == {"winner": 1, "reason": "crashed"}
    (output,) = ann.ok("output", room=room)["outputs"]
    assert (output["fault"]["file"], output["fault"]["line"]) == ("bot.py", 2)
    save(ann, breed=GIANT + "    def (\n")
    for reply in ann.ok("run", level="easy"), ann.ok("check_breed"):
        assert (reply["fault"]["file"], reply["fault"]["line"]) == ("breed.py", 7)


def test_a_pupil_duels_their_own_bot_and_the_next_duel_ends_the_last(server):
    ann = server.pupil("Ann", bot=TALKER.format(word="cluck"))
    first = ann.ok("run", by_hand=True)["room"]
    assert ann.ok("join", room=first)["seat"] == 0
    ann.act(first, "move")
    assert (ann.state(first)["ply"], said(ann, first)) == (2, {"cluck"})
    second = ann.ok("run", by_hand=True, level="easy")["room"]
    assert ann.state(first)["result"]["reason"] == "aborted"
    assert [each["room"] for each in ann.ok("games")["games"]] == [second]


def test_a_player_has_one_run_going_at_a_time(server):
    ann = server.player("Ann")
    server.engine.pause()
    rooms = [tab.ok("run", level="easy")["room"] for tab in (ann, ann.again(), ann)]
    phases = [ann.ok("peek", room=room)["phase"] for room in rooms]
    assert phases == ["over", "over", "playing"]


def test_a_run_meets_a_classmates_entry_under_their_rules_and_shows_none_of_its_output(server):
    host, eve = server.player("Host"), server.player("Eve")
    code = host.ok("create", game="tournament", options={"rules": "eggs"})["room"]
    ann, bob = (server.pupil(name, bot=TALKER.format(word=name)) for name in ("Ann", "Bob"))
    bob.ok("enter", room=code, breed="fried")
    ann.ok("join", room=code)
    room, state = finished(server, ann, tournament=code, rival="bob")
    assert (state["rules"], state["chickens"][1]["breed"]) == ("eggs", "fried")
    assert [said(who, room) for who in (ann, bob, host)] == [{"Ann"}, set(), set()]
    assert eve.refused("run", tournament=code, rival="Bob") == "not_seated"
    assert bob.refused("run", tournament=code, rival="Ann") == "not_allowed"
