"""Tests `fowlplay migrate`, and that a release's data in either database opens in a cluster."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from fowlplay_server.storage.postgres import migration, schema
from fowlplay_server.storage.store import StorageError
from tests.support.processes import run
from tests.test_released_data import RELEASED, assert_kept

pytestmark = pytest.mark.long

DUMPS = sorted(RELEASED.glob("*/postgres.sql"))


@pytest.fixture
def file(tmp_path):
    return shutil.copy(RELEASED / "1/fowlplay.db", tmp_path / "fowlplay.db")


@pytest.fixture
def source(file):
    with closing(sqlite3.connect(file)) as db:
        yield db


async def check_contents(cluster, folder):
    contents = json.loads((folder / "contents.json").read_text(encoding="utf-8"))
    node, wires = await cluster.node(), []
    for player, record in zip(contents["players"], contents["records"], strict=True):
        wires.append(wire := await cluster.wire(node))
        welcome = await wire.ask("hello", protocol=1, name="", token=player["token"])
        assert player.items() <= welcome.items()
        assert record.items() <= (await wire.ask("record")).items()
    (ann, bob), rooms = wires, contents["rooms"]
    for code, history in contents["histories"].items():
        assert (await ann.ask("history", room=code))["updates"][: len(history)] == history
    assert (await ann.ask("chat", room=rooms["rated duel"]))["lines"][0]["text"] == "Good luck"
    finished = await ann.ask("watch", room=rooms["rated duel"])
    assert finished["rematch"]["next"] == rooms["offered rematch"]
    for code, state in contents.get("hosted", {}).get("states", {}).items():
        found = (await ann.ask("watch", room=code))["state"]
        assert_kept(found, {field: state[field] for field in state.keys() & {"phase", "standings"}})
    assert await cluster.query("SELECT FROM players WHERE skeleton IS NULL") == []
    # New rows do not collide with the old.
    duel = rooms["running duel"]
    assert (await bob.ask("say", room=duel, text="Still here"))["type"] == "ok"
    assert (await bob.ask("act", room=duel, action={"kind": "resign"}))["type"] == "ok"
    assert (await bob.ask("create", game="duel"))["type"] == "ok"


@pytest.mark.parametrize("version", sorted(folder.name for folder in RELEASED.iterdir()))
async def test_a_released_sqlite_file_moves_whole_and_only_once(cluster, tmp_path, version):
    shutil.copy((folder := RELEASED / str(version)) / "fowlplay.db", tmp_path)
    command = "migrate", "--data", tmp_path, "--database", cluster.database
    assert "fsync = off" in (await asyncio.to_thread(run, *command)).stderr
    done = await asyncio.to_thread(run, *command, "--sync", "normal")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Copied and verified" in done.stdout
    with (
        closing(sqlite3.connect(tmp_path / "fowlplay.db")) as source,
        pytest.raises(StorageError, match="already has players"),
    ):
        await migration.copy_to_postgres(source, cluster.database, print)
    await check_contents(cluster, folder)


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.parent.name)
async def test_a_released_postgres_database_opens_whole(cluster, dump):
    text = dump.read_text(encoding="utf-8")
    cluster.postgres.run("psql", "-v", "ON_ERROR_STOP=1", cluster.database, input=text)
    await check_contents(cluster, dump.parent)


async def test_a_copy_that_differs_is_noticed_and_nothing_is_kept(cluster, source):
    await schema.migrate(cluster.database)
    await cluster.query("ALTER TABLE ratings ALTER mu TYPE real")
    with pytest.raises(StorageError, match="copy of ratings is not the same"):
        await migration.copy_to_postgres(source, cluster.database, print)
    assert await cluster.query("SELECT FROM players") == []


async def test_a_file_with_updates_missing_is_refused(cluster, source):
    source.execute("DELETE FROM bundles WHERE rowid = (SELECT min(rowid) FROM bundles)")
    with pytest.raises(StorageError, match="is damaged"):
        await migration.copy_to_postgres(source, cluster.database, print)
    assert await cluster.query("SELECT FROM players") == []


async def test_nothing_moves_in_under_a_running_node(cluster, source):
    await cluster.node()
    with pytest.raises(StorageError, match="A node is running"):
        await migration.copy_to_postgres(source, cluster.database, print)
