"""Duels through real client processes and a real server process."""

import json
import re
import signal
import sys
import time

import pytest

from tests.support.processes import PATIENCE, run
from tests.support.scripts import HUNTER, SITTER

JOIN_LINE = r"\./fowlplay join (\S+)"


def test_two_people_duel_to_a_knock_out_with_a_late_spectator(server, start, tmp_path):
    ann = start("host", "--server", server.url, "--name", "Ann")
    invite = ann.expect(JOIN_LINE)[1]
    name = ann.expect("You are (.+), in room")[1]  # the server is shared, so it may be a variant
    bob = start("join", invite, "--name", "Bob", env={"FOWLPLAY_HOME": str(tmp_path / "bob")})
    bob.type(*SITTER)
    ann.type(*HUNTER[:3])
    bob.expect(f"{name} moves to 0,6")

    spectator = start("watch", invite, "--name", "Cy")
    spectator.expect(r"A: Ann.* \(plain\): 10/10 HP, at 0,6")
    ann.type(*HUNTER[3:])

    for process in (ann, bob, spectator):
        assert process.wait() == 0
        assert process.stdout.endswith("wins by a knock-out.\nGame over.\n")
        assert process.stdout.count(f"{name} fires and hits!") == 10
        assert "\x1b" not in process.stdout
        assert process.stderr == ""


def test_the_computer_hunts_down_a_player_who_stays_put_with_no_server_started_first():
    done = run("play", "--name", "Ann", input="fire\n" * 400)

    assert done.returncode == 0
    assert "Computer wins by a knock-out." in done.stdout


def test_a_refused_word_gets_its_reason_and_the_game_goes_on(server):
    done = run("play", "--server", server.url, input="turn right\ncluck\nspecial\nMOVE\nresign\n")

    assert "You already face right.\n'cluck' is not a word here." in done.stdout
    assert "A plain chicken has no special." in done.stdout
    assert "moves to 0,2." in done.stdout
    assert "resigned" in done.stdout


def test_the_end_of_input_puts_a_duel_down_and_says_how_to_pick_it_up(server):
    first = run("play", "--server", server.url, "--breed", "Rubber", input="move\n")
    command = first.stdout.splitlines()[-1].partition(": fowlplay ")[2]

    second = run(*command.split())

    assert (first.returncode, second.returncode) == (0, 0)
    assert "(rubber, you)" in second.stdout
    assert "at 0,2 facing right" in second.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is no signal there")
def test_ctrl_c_while_waiting_calls_the_duel_off_quietly(server, start):
    # A shell's background jobs ignore Ctrl-C, and pass that on unless it is handled here.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    host = start("host", "--server", server.url)
    signal.signal(signal.SIGINT, before)
    invite = host.expect(JOIN_LINE)[1]
    host.expect("Waiting for a second player")

    host.popen.send_signal(signal.SIGINT)

    assert (host.wait(), host.stderr) == (0, "")
    assert "That duel is over" in run("join", invite, "--name", "Late").stderr


def test_a_public_duel_is_listed_and_a_private_one_is_not(server, start):
    hosts = [start("host", "--server", server.url, *flag) for flag in (["--public"], [])]
    public, private = (host.expect(r"in room (\w+)")[1] for host in hosts)

    listed = {
        r["room"]: r for r in json.loads(run("rooms", "--json", "--server", server.url).stdout)
    }

    assert listed[public]["phase"] == "waiting"
    assert private not in listed


def test_the_plain_menu_reaches_a_duel(server):
    done = run("--server", server.url, input="nonsense\nplay\neasy\neggs\nfried\nresign\nquit\n")

    assert done.returncode == 0
    assert "(fried, you)" in done.stdout
    assert "'nonsense' is not one of" in done.stderr


@pytest.mark.long
def test_an_egg_duel_shows_eggs_the_idle_warning_and_a_hint(server):
    script = "move\nfire\nhint\nfire\nresign\n"

    said = run("play", "--server", server.url, "--rules", "eggs", input=script).stdout

    assert " 0  o  o  A> *  *  ." in said
    assert said.index("Move or land a hit, or lose 1 HP.") < said.index("idles and loses 1 HP")
    assert re.search(r"^Hint: (move|turn \w+)\. \w", said, re.MULTILINE)


@pytest.mark.long
def test_a_review_from_a_pipe_marks_where_a_duel_was_lost(server, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_SERVER", server.url)
    played = run("play", "--rules", "eggs", "--level", "easy", input="fire\n" * 11).stdout
    code = re.search(r"in room (\w+)", played)[1]

    done = run("review", code)

    assert done.returncode == 0
    assert re.search(r'Turn \d+: .*"fire" cost .*\. Better: move\. \w', done.stdout)
    assert " wins" in done.stdout


@pytest.mark.long
def test_the_plain_menu_has_the_guided_duel(server):
    done = run("--server", server.url, input="guide\nmove\n")

    first, second = re.findall("Coach: (.*)", done.stdout)
    assert first.startswith("You are chicken A.") and second != first
    assert all(re.search(r"Type \w+\.$", lesson) for lesson in (first, second))


@pytest.mark.long
def test_a_slow_duel_is_played_a_command_at_a_time_and_listed(server, tmp_path):
    bob = {"FOWLPLAY_HOME": str(tmp_path / "bob")}
    hosted = run("host", "--server", server.url, "--clock", "3d").stdout
    invite = re.search(JOIN_LINE, hosted)[1]
    assert "The invitation waits for" in hosted
    assert "to move." in run("join", invite, env=bob).stdout
    assert re.match(rf"{invite}  YOUR TURN \dd \d+h, v ", run("games").stdout)

    moved = run("join", invite, input="move\n").stdout

    assert re.search(rf"Your move! http://\S+#{invite[-8:]}", moved)
    [game] = json.loads(run("games", "--json", env=bob).stdout)
    assert (game["invite"], game["my_turn"]) == (invite, True)


@pytest.mark.long
def test_a_host_in_the_plain_menu_keeps_the_room_and_goes_back_by_its_code(server, start, tmp_path):
    ann = start("host", "--server", server.url)
    invite = ann.expect(JOIN_LINE)[1]
    ann.type("menu")
    ann.expect("resume .*waiting for a rival")
    bob = start("join", invite, env={"FOWLPLAY_HOME": str(tmp_path / "bob")})
    bob.expect("'s turn")
    deadline = time.monotonic() + PATIENCE
    while "Your turn: v " not in ann.stderr:
        assert time.monotonic() < deadline, ann.stderr
        time.sleep(0.05)

    ann.type(invite[-8:], "move")

    bob.expect("moves to 0,2")
    assert "is away" not in bob.stdout
