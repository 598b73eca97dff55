"""`fowlplay bot`, with the example from the docs."""

import re
from pathlib import Path

import pytest

from fowlplay_client.session.profile import read_profile
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long

PAGE = (Path(__file__).parents[2] / "docs/program/bots.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def write(tmp_path, server, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_SERVER", server.url)

    def write(code=EXAMPLE, name="mybot.py"):
        (tmp_path / name).write_text(code)
        return tmp_path / name

    return write


def test_the_example_is_short_and_finishes_a_duel_against_the_computer(write):
    done = run("bot", write(), "--level", "easy", "--rules", "eggs", "--breed", "buffalo")

    assert len(EXAMPLE.splitlines()) < 20
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    assert " wins" in done.stdout
    assert (read_profile().name, read_profile().bookmarks) == (None, [])


def test_a_bot_plays_a_match_against_itself(write):
    done = run("bot", write(), write(), "--games", 2)

    score = re.fullmatch(r"mybot won (\d), lost (\d) and drew (\d)\.", done.stdout.splitlines()[-1])
    assert sum(map(int, score.groups())) == 2


def test_a_bot_takes_an_invite_and_plays_on_through_a_restart(write, start, tmp_path):
    server = start(tmp_path / "data", kind=ServerProcess)
    host = start("host", "--server", server.url, "--name", "Ann")
    invite = host.expect(r"fowlplay join (\S+)")[1]
    bot = start("bot", write("def choose(state): return {'kind': 'move'}"), invite)
    host.type("fire")
    host.expect("mybot moves to 9,7")

    server.kill()
    start(server.data, kind=ServerProcess, port=server.port)
    host.type("fire")
    host.expect("mybot moves to 9,5")
    host.type("resign")

    assert (bot.wait(), bot.stdout) == (0, "mybot wins: Ann resigned.\n")


def test_an_exception_is_shown_with_the_bots_own_traceback_and_the_seat_is_kept(write):
    broken = run("bot", write("def half(n):\n    return n / 0\ndef choose(state):\n    half(1)\n"))

    assert broken.returncode == 1
    assert re.findall(r'File ".*?(\w+\.py)", line (\d)', broken.stderr) == [
        ("mybot.py", "4"),
        ("mybot.py", "2"),
    ]
    assert broken.stderr.endswith("ZeroDivisionError: division by zero\n")
    assert run("bot", write(), re.search(r"watch (\S+)", broken.stderr)[1]).returncode == 0


@pytest.mark.parametrize(
    ("code", "status", "cause"),
    [
        ("def chose(state): pass", 2, "has no function choose(state)"),
        ("def choose(state:", 1, "SyntaxError"),
        ("def choose(state): return 'fire'", 1, "mybot, at ply 0: choose returned the text 'fire'"),
        ("def choose(): pass", 1, "choose must take the state"),
    ],
)
def test_a_file_that_will_not_do_gets_the_cause(write, code, status, cause):
    done = run("bot", write(code))

    assert done.returncode == status
    assert cause in done.stderr


@pytest.mark.parametrize("stuck", ["pass", "time.sleep(1000)", "input()"])
def test_a_bot_that_never_chooses_loses_on_time_and_the_command_ends(write, start, stuck):
    bot = write(f"import time\ndef choose(state):\n    while True: {stuck}")

    done = start("bot", bot, "--clock", "1+0")

    assert done.wait() == 0
    assert done.stdout.endswith("ran out of time.\n")


def test_a_bots_record_is_shown_by_its_name(write):
    run("bot", write(name="look.py"), "--level", "easy")
    before = read_profile()

    done = run("record", "--name", "look")

    assert "duel" in done.stdout
    assert read_profile() == before
