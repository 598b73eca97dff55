"""The power is cut, or the drive is slow."""

import asyncio
import itertools
import sys
from contextlib import asynccontextmanager
from signal import SIGKILL

import pytest

from fowlplay_client import Resign, Turn
from tests.faults.rig import Server, play, until
from tests.support.drive import Drive
from tests.support.processes import run

pytestmark = pytest.mark.long


async def serve_on(drive, rig, *flags, **how):
    server = Server(rig, ("--no-limits", *flags))
    server.data = drive.root / "new/data"
    await server.start(env=drive.env, **how)
    return server


@asynccontextmanager
async def busy(rig, server):
    """Plays 24 duels as fast as it can. Yields the room and seq of each acknowledged turn."""
    acknowledged = []

    async def keep_playing():
        clients = [await rig.client(server, name) for name in ("Ann", "Bob")]
        while True:
            first = await clients[0].create_duel()
            rooms = first, await clients[1].join(first.code)
            for way, room in itertools.product(["down", "left"] * 10, rooms):
                acknowledged.append((room.code, await play(room, Turn(way))))
            await first.act(Resign())

    async with asyncio.TaskGroup() as group:
        duels = [group.create_task(keep_playing()) for _ in range(24)]
        yield acknowledged
        for duel in duels:
            duel.cancel()


async def lost_in_a_power_cut(rig, folder, flags, turns):
    folder.mkdir()
    drive = Drive(folder, flush_ms=5)
    server = await serve_on(drive, rig, *flags)
    async with busy(rig, server) as acknowledged:
        await until(lambda: len(acknowledged) >= turns)
        await server.stop(SIGKILL)

    server.data = drive.after_power_cut() / "new/data"
    await server.start()

    kept = {(code, seq) for code, seqs in server.logged().items() for seq in seqs}
    lost = len(set(acknowledged) - kept)
    print(f"lost {lost} of {len(acknowledged)}")
    return lost


@pytest.mark.parametrize(("flags", "loses"), [((), False), (("--sync", "normal"), True)])
async def test_a_power_cut_loses_acknowledged_turns_only_with_sync_normal(
    rig, tmp_path, flags, loses
):
    """It cuts four times, since a cut that comes just after a checkpoint loses nothing."""
    cuts = 30, 300, 1000, 3000
    lost = [await lost_in_a_power_cut(rig, tmp_path / f"cut-{n}", flags, n) for n in cuts]

    assert any(lost) == loses
    assert lost[-1] < cuts[-1]  # so the drive does keep what a checkpoint has flushed


async def test_what_a_command_reports_as_done_outlasts_a_power_cut(rig, tmp_path):
    drive = Drive(tmp_path)
    server = await serve_on(drive, rig)
    await rig.client(server, "Ann")
    (drive.root / "exports").mkdir()
    export = "admin", "games", "--output", drive.root / "exports/games.csv"
    for command in export, ["backup", drive.root / "copy.db"], ["ban", "Ann"]:
        assert run(*command, "--data", server.data, env=drive.env).returncode == 0
    await server.stop(SIGKILL)

    left = drive.after_power_cut()

    assert "Ann" in run("ban", "--data", left / "new/data").stdout
    for file in "copy.db", "exports/games.csv":
        assert (left / file).read_bytes() == (drive.root / file).read_bytes()


async def test_a_players_identity_and_replay_outlast_a_power_cut(rig, tmp_path):
    drive, server = Drive(tmp_path), await rig.server()
    (drive.root / "replays").mkdir()
    env = drive.env | {"FOWLPLAY_HOME": str(drive.root / "new/home")}
    assert run("play", "--server", server.url, input="resign\n", env=env).returncode == 0
    ((code,),) = server.stored("SELECT code FROM rooms")
    save = "--server", server.url, "--export", drive.root / "replays/duel.fowl"
    assert run("replay", code, *save, env=env).returncode == 0

    left = drive.after_power_cut()

    for file in "new/home/profile.json", "replays/duel.fowl":
        assert (left / file).read_bytes() == (drive.root / file).read_bytes()


async def test_commands_on_a_drive_of_150_ms_cost_a_busy_server_no_turn(rig, tmp_path):
    drive = Drive(tmp_path, flush_ms=150)
    server = await serve_on(drive, rig)
    async with busy(rig, server) as acknowledged:
        await until(lambda: len(acknowledged) > 48)
        for command in ["admin", "who"], ["ban", "192.0.2.7"], ["backup", tmp_path / "copy.db"]:
            done = await asyncio.to_thread(run, *command, "--data", server.data, env=drive.env)
            assert done.returncode == 0, done.stderr

    assert await server.metric("fowlplay_failed_commits_total") == 0


# Players leave gaps between commits, and the more so on a loaded machine. This leaves the least.
ALWAYS_COMMITTING = """
from fowlplay_server.background import spawn
from fowlplay_server.commands.cli import main
from fowlplay_server.net.service import Service

async def commit_for_ever(store):
    while True:
        await store.probe()

async def start(service):
    spawn(commit_for_ever(service.manager.store))

Service.start = start
main()
"""


async def test_commands_work_beside_a_server_that_is_always_flushing_for_25_ms(rig, tmp_path):
    drive = Drive(tmp_path, flush_ms=25)
    server = await serve_on(drive, rig, program=[sys.executable, "-c", ALWAYS_COMMITTING])
    for n in range(3):
        for command in ["admin", "who"], ["ban", f"192.0.2.{n}"], ["backup", tmp_path / f"{n}.db"]:
            done = run(*command, "--data", server.data, env=drive.env)
            assert done.returncode == 0, done.stderr
