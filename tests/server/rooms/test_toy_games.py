"""Games from outside the server's package run on its core unchanged."""

import os
import subprocess
import sys

import pytest

from tests.support.toy_games import NIM_PY, PLAY_PY, TUTORIAL, WITH_TOYS


@pytest.fixture
def server(start_server):
    return start_server(games=WITH_TOYS)


def start(server, game):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game=game)["room"]
    bob.ok("join", room=room)
    return ann, bob, room


def play_nim(room, players, takes):
    for ply, grains in enumerate(takes):
        assert players[ply % 2].act(room, "take", ply=ply, grains=grains)["type"] == "ok"


def test_the_tutorial_runs_as_printed(tmp_path):
    (tmp_path / "nim.py").write_text(NIM_PY)
    (tmp_path / "play.py").write_text(PLAY_PY)
    flags = "serve --host 127.0.0.1 --data nim-data"
    here = {"cwd": tmp_path, "text": True, "env": os.environ | {"FOWLPLAY_PORT": "0"}}
    serve = [sys.executable, "nim.py", *flags.split()]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **here) as server:
        try:
            url = server.stdout.readline().split()[-1]
            printed = subprocess.check_output([sys.executable, "play.py", url], timeout=30, **here)
        finally:
            server.terminate()
    assert f"nim.py {flags}`" in TUTORIAL
    assert f"```text\n{printed}```" in TUTORIAL


def test_by_default_a_room_frees_a_seat_refuses_a_third_player_and_expires(server):
    ann, bob, eve = map(server.player, ("Ann", "Bob", "Eve"))
    room = ann.ok("create", game="nim")["room"]
    ann.ok("leave", room=room)
    assert [each.ok("join", room=room)["seat"] for each in (bob, eve)] == [0, 1]
    assert ann.refused("join", room=room) == "room_full"
    server.clock.advance(server.manager.limits.waiting_seconds + 1)
    assert eve.updates()[-1]["events"] == [{"kind": "ended", "winner": None, "reason": "expired"}]


def test_a_new_game_is_created_played_stored_recovered_and_watched(server):
    ann, bob, room = start(server, "nim")
    assert ann.act(room, "take", ply=0, grains=4)["code"] == "bad_message"
    assert ann.act(room, "take", ply=0, grains=3)["seq"] == 3
    assert bob.state(room) == {"game": "nim", "phase": "playing", "grains": 2, "ply": 1}

    server.restart()
    ann, bob, eve = ann.again(room), bob.again(room), server.player("Eve")
    assert eve.ok("watch", room=room)["state"]["grains"] == 2
    assert ann.act(room, "take", ply=0, grains=3)["seq"] == 3  # a repeat
    bob.act(room, "take", ply=1, grains=2)
    assert eve.updates()[-1]["events"][-1] == {"kind": "ended", "winner": 1, "reason": "won"}

    server.restart()
    eve = eve.again()
    assert eve.ok("watch", room=room)["state"]["phase"] == "over"
    assert [update["state"]["grains"] for update in eve.history(room)] == [5, 5, 2, 0]


def test_a_server_without_the_game_refuses_its_name_and_its_actions(start_server):
    ann = start_server().player()
    assert ann.refused("create", game="nim") == "bad_message"
    room = ann.ok("create", game="duel")["room"]
    assert ann.act(room, "take", ply=0, grains=1)["code"] == "bad_message"


def test_a_parent_opens_its_children_and_learns_how_they_ended(server):
    ann, bob, series = start(server, "series")
    for takes in ([3, 2], [1, 1, 3], [2, 3]):
        play_nim(ann.state(series)["games"][-1], [ann, bob], takes)
    assert (bob.state(series)["phase"], bob.state(series)["wins"]) == ("over", [1, 0, 1])
    assert len(set(bob.state(series)["games"])) == 3


@pytest.mark.parametrize("passes", range(16))
def test_a_crash_as_a_child_ends_loses_no_result_and_opens_no_child_twice(server, passes):
    ann, bob, series = start(server, "series")
    (first,) = ann.state(series)["games"]
    ann.act(first, "take", ply=0, grains=3)
    bob.send("act", room=first, action={"kind": "take", "grains": 2}, ply=1)
    for _ in range(passes):
        server.clock.step()
    server.restart()

    bob = bob.again(series)
    assert bob.act(first, "take", ply=1, grains=2)["type"] == "ok"
    assert (bob.state(series)["wins"], len(bob.state(series)["games"])) == ([1], 2)
    assert server.stored("SELECT count(*) FROM rooms WHERE game = 'nim'") == [(2,)]
