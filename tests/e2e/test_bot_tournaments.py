"""Bots in a tournament, each in its own process, and the ways in which a pupil's bot can fail."""

import asyncio
import os
from pathlib import Path

import pytest

from fowlplay_client import Start, connect
from fowlplay_client.session import bot_process
from fowlplay_client.session.bot_entrants import bot_names
from fowlplay_client.session.bot_process import BotProcess
from fowlplay_protocol.bots import BotError
from fowlplay_protocol.duel import DuelState, Move
from tests.faults.rig import until
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long

GOOD = "def choose(state):\n    return state.legal[0]\n"
STATE = DuelState(
    phase="playing", ply=0, turn=0, chickens=[], legal=[Move()], clocks=None, result=None
)
FAILURES = {
    "1 / 0": r'(?s)mybot.py", line 3, in choose.*ZeroDivisionError',
    "print('hello')": r"(?s)line 3, in choose.*may not print",
    "sys.exit(3)": "SystemExit: 3",
    "os._exit(4)": "ended, with status 4",
    "input()": "EOFError",
    "while True: pass": "more than 1 seconds for a turn",
    "return 'up'": "chose 'up' at ply 0",
    "raise ValueError('\\ud800' * 99_999)": r"^\?+$",
    "def (": "SyntaxError",
}


@pytest.mark.parametrize("line", FAILURES)
async def test_a_failure_is_its_authors_to_read_and_a_mended_file_plays(
    line, tmp_path, monkeypatch
):
    monkeypatch.setattr(bot_process, "TURN_SECONDS", 1)
    (file := tmp_path / "mybot.py").write_text(f"import os, sys\ndef choose(state):\n    {line}\n")
    process = BotProcess(file, asyncio.Semaphore())
    with pytest.raises(BotError, match=FAILURES[line]):
        await process.choose(STATE)

    file.write_text(f"import os\nprint('loading')\nos.write(1, b'junk')\n{GOOD}")
    assert await process.choose(STATE) == Move()
    await process.stop()


async def test_a_folder_plays_to_the_end_through_broken_bots_and_a_crash(start, tmp_path):
    (folder := tmp_path / "class 7b").mkdir()
    files = {
        "ann": GOOD,
        "Žofie": GOOD,
        "bob": "def choose(state): 1 / 0",
        "helper": "",
        "_x": GOOD,
    }
    for name, code in files.items():
        (folder / f"{name}.py").write_text(code)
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
    assert (folder / "bob.errors.txt").read_text().count("ZeroDivisionError") == 2
    assert "has no function choose" in (folder / "helper.errors.txt").read_text()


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


async def test_a_hung_bot_does_not_outlive_its_killed_command(start, server, tmp_path):
    code = "import os\ndef choose(state):\n    open(__file__ + '.pid', 'w').write(str(os.getpid()))"
    (file := tmp_path / "hung.py").write_text(f"{code}\n    while True: pass\n")
    pid = tmp_path / "hung.py.pid"
    async with connect(server.url, "Host") as client:
        host = await client.create_tournament(computers=["easy"])
        command = start("bot", file, f"{server.url}/{host.code}")
        await until(lambda: len(host.state.standings) == 2)
        await host.act(Start())
        await until(lambda: pid.exists() and pid.read_text())
    command.popen.kill()

    def is_gone():
        try:
            os.kill(int(pid.read_text()), 0)
        except ProcessLookupError:
            return True

    await until(is_gone)


def test_a_folder_needs_a_tournament(tmp_path):
    done = run("bot", tmp_path)
    assert (done.returncode, "is for a tournament" in done.stderr) == (2, True)


async def test_a_quick_bot_does_not_wait_for_a_core(tmp_path):
    (file := tmp_path / "quick.py").write_text(GOOD)
    process = BotProcess(file, cores := asyncio.Semaphore())
    while not process._is_quick:
        await process.choose(STATE)
    async with cores:
        assert await process.choose(STATE) == Move()
    await process.stop()


@pytest.mark.parametrize("stems", ["{}", "chicken_bot_homework_{}", "x" * 20 + "{}" + "y" * 20])
def test_every_file_gets_a_name_of_its_own(stems):
    names = bot_names([Path(f"{stems.format(pupil)}.py") for pupil in ("ann", "bob")])
    assert len(set(names)) == 2 and max(map(len, names)) <= 20
    assert names[0].endswith("ann") or names[0].startswith("1 ")
