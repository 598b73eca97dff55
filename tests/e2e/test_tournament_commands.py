"""Tournaments, the host's words and exports in plain mode, through real processes and pipes."""

import asyncio
import csv
import io
import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from fowlplay_client import Client, Refusal, Start
from fowlplay_client.games import GameLauncher
from tests.support.own_games import unfinished
from tests.support.processes import ServerProcess, run
from tests.support.workbooks import read_workbook

pytestmark = pytest.mark.long

BOT = "def choose(state):\n    return state.legal[0]\n"


@pytest.fixture
def bots(tmp_path):
    (folder := tmp_path / "bots").mkdir()
    (folder / "steady.py").write_text(BOT)
    (folder / "broken.py").write_text("def choose(state):\n    return 1 / 0\n")
    return folder


def test_a_piped_start_runs_the_hosts_bots_to_the_end_and_the_results_leave(server, bots, tmp_path):
    there = "--server", server.url
    flags = "--bots", bots, "--computer", "easy", "--entry", "closed", "--pause-seconds", 0
    host = run("tournament", "host", *flags, "--format", "round-robin", *there, input="start\n")
    assert host.returncode == 0, host.stderr
    for told in ("Bots entered: 2", "ZeroDivisionError", "The tournament is over."):
        assert told in host.stdout
    code = host.stdout.partition("/#")[2][:8]

    results = "tournament", "results", code, *there
    assert "(bot)" in run(*results).stdout and "crashed" in run(*results, "--games").stdout
    assert len(json.loads(run(*results, "--json").stdout)) == 3
    run(*results, "--output", file := tmp_path / "results.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbf") and file.read_bytes().count(b"\r\n") == 4
    printed = run(*results, "--csv", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert printed == file.read_text(encoding="utf-8")
    assert [*csv.DictReader(io.StringIO(printed))][-1]["name"].startswith("broken")
    run(*results, "--output", file := tmp_path / "results.xlsx")
    columns, *rows = read_workbook(file.read_bytes())["standings"]
    listed = json.loads(run(*results, "--json").stdout)
    assert [dict(zip(columns, row, strict=True)) for row in rows] == listed
    assert "Round 3 of 3 begins." in run("replay", code, *there).stdout


def test_a_killed_host_and_a_killed_entrant_get_it_all_back(start, bots, home, tmp_path):
    (bots / "steady.py").unlink()
    host = start("tournament", "host", "--bots", bots, "--rounds", 2, "--port", 0)
    code = host.expect(r"`\S*fowlplay join (\w+)` gets it all back")[1]
    invite = host.expect(r"fowlplay join (\S+)")[1]
    elsewhere = {"FOWLPLAY_HOME": str(tmp_path / "ann")}
    ann = start("join", invite, "--name", "Ann", env=elsewhere)
    host.expect("Ann joins")
    os.kill(json.loads((home / "local/address.json").read_text())["pid"], signal.SIGKILL)
    host.kill()

    host = start("join", code)
    host.expect("Bots entered: 1")
    host.expect(f"fowlplay join {invite}")
    ann.expect("Connected again")
    ann.kill()
    host.type("start")
    host.expect("Round 1 of 2 begins")
    ann = start("join", invite, env=elsewhere)
    ann.expect("Your duel: ")
    ann.type("fire")
    host.expect("Ann beats broken")
    host.type("card ann", "end")
    host.expect(r"broken \(crashed\)")
    ann.expect("You are in place 1 of 2")
    assert (host.wait(), ann.wait()) == (0, 0)


def test_a_script_plays_its_duels_in_order_and_can_sit_out(server, start):
    flags = "--play", "--computer", "easy", "--rounds", 3, "--pause-seconds", 0
    host = start("tournament", "host", *flags, "--server", server.url)
    host.type("start", "resign", "fire", "out", "resign", "watch 9", "in", "resign")
    assert host.wait() == 0
    assert "tournament  played" in run("record", "--server", server.url).stdout
    for told in ("Type in to return", "no such duel", "wins with 3 points"):
        assert told in host.stdout


def test_a_host_who_stays_out_approves_names_pauses_and_ends_a_party(server, start):
    there = "--server", server.url
    host = start("island", "party", "--no-play", "--entry", "approve", "--name", "Sir", *there)
    code = host.expect(r"in room (\w+)")[1]
    rude = start("join", code, "--name", "Vileword", *there)
    host.expect("Waiting for your approval: 1")
    kind = start("join", code, "--name", "=Kind", *there)
    host.expect("Waiting for your approval: 2")
    assert "Vileword" not in host.stdout
    host.type("names", "remove vileword", "admit", "start", "pause")
    rude.expect("The host has not let you in")
    kind.expect("Next to hide the cats: ")
    kind.expect("The host has paused")
    scores = json.loads(run("island", "scores", code, "--json", *there).stdout)
    assert "=Kind" in (names := [score["name"] for score in scores]) and "Sir" not in names
    host.type("end now")
    assert (host.wait(), rude.wait(), kind.wait()) == (0, 0, 0)


@pytest.mark.parametrize(
    "flags", [("--clock", "none"), ("--breed", "plain"), ("--no-bots", "--computer", "easy")]
)
def test_flags_that_cannot_work_are_bad_input(flags):
    refused = run("tournament", "host", *flags)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


async def test_a_renamed_player_and_one_with_a_new_key_stay_themselves(start, tmp_path):
    server = start(tmp_path / "data", kind=ServerProcess)
    launcher = GameLauncher(server.url, "Rude")
    opened = await launcher.create(Client.create_party)
    await opened.room.act(Start())
    await asyncio.to_thread(run, "admin", "rename", "Rude", "Kind", "--data", server.data)
    async for _ in opened.room.news():
        if opened.client.name == "Kind" and opened.room.connected:
            break
    async with launcher.connect() as client:
        assert (client.name, launcher.shown_name) == ("Kind", "Kind")
    async with GameLauncher(server.url, "Kind").connect() as client:
        assert client.player == opened.client.player

    replacing = "admin", "key", "Kind", "--data", server.data, "--server", server.url
    key = (await asyncio.to_thread(run, *replacing)).stdout
    with pytest.raises(Refusal, match="replaced your key"):
        async for _ in opened.room.news():
            pass
    await opened.close()
    await launcher.import_identity(key)
    assert await unfinished(launcher) == [opened.room.code]


def test_the_leaderboard_as_a_json_file_has_every_player(start, tmp_path):
    server = start(tmp_path / "data", kind=ServerProcess)
    with closing(sqlite3.connect(server.data / "fowlplay.db")) as db, db:
        for n in range(101):
            row = "INSERT INTO players (id, name, name_key, token_hash, bot, created_at) VALUES"
            db.execute(f"{row} (?1, 'Hen ' || ?1, ?1, ?1, 0, 0)", (n,))
            db.execute("INSERT INTO ratings VALUES (?, 'fuse', 25, 1, 1, 0, 0)", (n,))

    run("leaderboard", "--server", server.url, "--output", file := tmp_path / "all.json")

    assert len(json.loads(file.read_bytes())) == 101
    assert run("leaderboard", "--server", server.url, "--json").stdout == file.read_text()
