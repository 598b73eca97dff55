"""Bots in a tournament, run by its server or by the command, and the ways in which they fail."""

import json
import re
import zipfile

import pytest

from fowlplay_client import Start, connect
from tests.faults.rig import until
from tests.support.own_breeds import NINJA
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long

GOOD = "def choose(state):\n    return state.legal[0]\n"
CRASHER = "def choose(state):\n    print('so far so good')\n    return 1 / 0\n"
TYPO = NINJA.replace("max_hp", "max_HP")
GIANT = NINJA.replace("max_hp = 4", "max_hp = 50")


@pytest.fixture
def hand_in(tmp_path):
    def write(files):
        for name, code in files.items():
            (file := tmp_path / "class 7b" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code)
        return tmp_path / "class 7b"

    return write


def test_the_hosts_own_server_plays_each_pupils_breed_and_takes_mended_files(
    start, hand_in, tmp_path
):
    files = {"ann/bot.py": GOOD, "ann/breed.py": NINJA, "bob.py": CRASHER, "cy.py": "def choose(s)"}
    folder = hand_in(files | {"di/bot.py": GOOD, "di/breed.py": TYPO, "essay.docx": ""})
    flags = "--bots", folder, "--format", "round-robin", "--pause-seconds", 0, "--port", 0
    host = start("tournament", "host", "--any-breed", *flags)
    code = host.expect(r"`\S*fowlplay join (\w+)` gets it all back")[1]
    host.expect("cy is not entered: cy.py, line 1")
    host.expect("di plays plain: breed.py, line .*max_hp")
    host.expect("essay is not entered: essay.docx is not a Python file")
    hand_in({"cy.py": GOOD})
    host.expect("cy joins")
    host.type("start")
    assert host.wait() == 0

    errors = (folder / "bob.errors.txt").read_text()
    for told in "bob.py, line 3: ZeroDivisionError", "so far so good", "fowlplay replay":
        assert errors.count(told) == 3
    standings = json.loads(run("tournament", "results", code, "--json").stdout)
    assert {row["name"]: row["breed"] for row in standings if row["breed"] != "plain"} == {
        "ann": "ninja"
    }
    saving = "tournament", "entries", code, "--output", tmp_path / "entries"
    assert run(*saving).returncode == 0
    assert (tmp_path / "entries/ann/breed.py").read_text() == NINJA
    assert (tmp_path / "entries/cy/bot.py").read_text() == GOOD
    assert "is already there" in run(*saving).stderr


async def test_crashes_while_the_terminal_is_closed_are_written_when_it_is_back(
    start, hand_in, tmp_path
):
    folder = hand_in({"ann.py": GOOD, "bob.py": CRASHER, "cy.py": "def choose(s)"})
    server = start(tmp_path / "data", "--workshop", kind=ServerProcess)
    flags = "--bots", folder, "--rounds", 3, "--pause-seconds", 1, "--computer", "easy"
    host = start("tournament", "host", "--server", server.url, *flags, "--computer", "easy")
    code = host.expect(r"`\S*fowlplay join \S*/(\w+)` gets it all back")[1]
    host.type("start")
    host.expect("bob loses round 1")
    host.popen.kill()
    async with connect(server.url, "Fan") as client:
        async for _ in (await client.watch(code)).updates():
            pass

    back = run("join", f"{server.url}/{code}")

    assert "bob loses round 3" in back.stdout and "is over" not in back.stdout
    assert re.findall("loses round (.)", (folder / "bob.errors.txt").read_text()) == [*"123"]
    assert (folder / "cy.errors.txt").read_text().count("is not entered") == 1


async def test_a_guest_has_a_workshop_run_a_zip(start, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "7b.zip", "w") as packing:
        for name, code in ("ann/bot.py", GOOD), ("ann/breed.py", GIANT), ("bob.py", CRASHER):
            packing.writestr(name, code)
    server = start(tmp_path / "data", "--workshop", kind=ServerProcess)
    async with connect(server.url, "Host") as client:
        host = await client.create_tournament(rounds=1)
        bots = start("bot", archive, f"{server.url}/{host.code}")
        await until(lambda: len(host.state.standings) == 2)
        assert {(e.breed, e.entered) for e in host.state.standings} == {("plain", True)}
        await until(lambda: "Entered ann, bob" in bots.stderr)
        await host.act(Start())

    assert bots.wait() == 0 and "ann: place 1 of 2" in bots.stdout
    assert re.search("ann plays plain: .*too strong", bots.stderr)
    assert "so far so good" in (tmp_path / "bob.errors.txt").read_text()


@pytest.mark.parametrize("flags", [(), ("--sandbox",)])
async def test_a_single_file_loses_only_the_duel_in_which_it_crashes(flags, start, server, hand_in):
    file = hand_in({"bob.py": CRASHER}) / "bob.py"
    async with connect(server.url, "Host") as client:
        host = await client.create_tournament(computers=["easy"], rounds=2, pause_seconds=2)
        bot = start("bot", file, f"{server.url}/{host.code}", *flags)
        await until(lambda: len(host.state.standings) == 2)
        await host.act(Start())
        await until(lambda: host.state.stage == "break")
        file.write_text(GOOD.replace("return", "print('mended'); return"))
        await until(lambda: host.state.phase == "over")
        name = next(e.name for e in host.state.standings if e.name.startswith("bob"))
        first, second = (score.reason for score in (await host.scorecard(name)).rounds)

    assert first == "crashed" != second
    assert bot.wait() == 0 and "so far so good" in bot.stdout and "mended" in bot.stdout
    assert file.with_suffix(".errors.txt").read_text().count("loses round") == 1


def test_the_sandbox_shows_a_bots_prints_and_its_line(hand_in):
    done = run("bot", hand_in({"bob.py": CRASHER}) / "bob.py", "--sandbox")

    assert "so far so good" in done.stdout and "bob's code crashed" in done.stdout
    assert "bob.py, line 3: ZeroDivisionError" in done.stderr


def test_errors_are_not_written_through_a_link(hand_in, tmp_path):
    folder = hand_in({"ann.py": GOOD, "bob.py": CRASHER})
    (folder / "bob.errors.txt").symlink_to(tmp_path / "marks.csv")

    done = run("tournament", "host", "--bots", folder, "--rounds", 1, "--port", 0, input="start\n")

    assert "bob loses round 1" in done.stdout and not (tmp_path / "marks.csv").exists()


def test_a_host_cannot_turn_on_the_workshop_of_another_server(server):
    refused = run("tournament", "host", "--workshop", "--server", server.url)
    assert refused.returncode and "serve --workshop" in refused.stderr


async def test_a_folder_plays_to_the_end_through_broken_bots_and_a_crash(start, hand_in, tmp_path):
    files = {"ann/bot.py": GOOD, "ann/breed.py": NINJA, "Žofie.py": GOOD, "helper.py": ""}
    folder = hand_in(files | {"bob.py": "def choose(state): 1 / 0", "_x.py": GOOD})
    server = start(tmp_path / "data", kind=ServerProcess)
    async with connect(server.url, "Host") as client:
        host = await client.create_tournament(format="round_robin", pause_seconds=0)
        bots = start("bot", folder, f"{server.url}/{host.code}")
        await until(lambda: len(host.state.standings) == 3)
        await host.act(Start())
        await until(lambda: host.state.round == 2)
        server.kill()
        start(server.data, kind=ServerProcess, port=server.port)
        async for _ in host.updates():
            pass

    assert bots.wait() == 0
    assert {line.name: line.points for line in host.state.standings}["bob"] == 1  # its bye
    assert "bob: place 3 of 3, 1 point." in bots.stdout
    assert (folder / "bob.errors.txt").read_text().count("line 1: ZeroDivisionError") == 2
    assert "helper.py has no function choose" in bots.stderr
    assert "need `serve --workshop`" in bots.stderr


async def test_a_bot_is_the_same_entrant_whatever_else_is_in_its_folder(start, server, tmp_path):
    (folder := tmp_path / "bots").mkdir()
    for name in "Alexandria Richardson_bot", "Alexandria Richardson_bot (1)":
        (file := folder / f"{name}.py").write_text(GOOD)
    async with connect(server.url, "Host") as client:
        host = await client.create_tournament()
        bots = start("bot", folder, f"{server.url}/{host.code}")
        await until(lambda: len(host.state.standings) == 2)
        before = {line.name for line in host.state.standings}
        bots.popen.kill()
        file.rename(folder / "zed.py")
        start("bot", folder, f"{server.url}/{host.code}")
        await until(lambda: "zed" in [line.name for line in host.state.standings])

        assert {line.name for line in host.state.standings} == {*before, "zed"}


def test_a_folder_needs_a_tournament(tmp_path):
    done = run("bot", tmp_path)
    assert (done.returncode, "is for a tournament" in done.stderr) == (2, True)
