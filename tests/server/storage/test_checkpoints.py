"""Only the server's commits checkpoint. `database_file.py` says why any other loses updates.

A checkpoint is the only thing that writes to the main file, so these tests watch its size.
"""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from fowlplay_server.commands import startup
from fowlplay_server.commands.ban import change_bans
from fowlplay_server.limits import Limits
from fowlplay_server.storage.sqlite.database_file import back_up, open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from tests.server.storage.test_store import entry


@pytest.mark.long
async def test_a_server_does_not_checkpoint_between_its_commits(tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "collect_on_a_timer", lambda counts: None)
    async with startup.open_service(tmp_path, Limits(), "normal") as service:
        await asyncio.gather(*(service.manager.store.append(entry(f"R{n}", 1)) for n in range(300)))
        before = (tmp_path / startup.DATABASE_FILE).stat().st_size

        await asyncio.sleep(0.5)

        assert (tmp_path / startup.DATABASE_FILE).stat().st_size == before


async def test_ban_and_backup_do_not_checkpoint_however_long_the_log_is(tmp_path):
    with closing(open_database(path := tmp_path / "fowlplay.db")) as db:
        db.execute("PRAGMA wal_autocheckpoint = 0")
        db.execute("INSERT INTO journal VALUES (1, 1, 1, zeroblob(5000000), x'')")
        before = path.stat().st_size

        await change_bans(path, "192.0.2.7", lift=False, exactly=False)
        back_up(path, tmp_path / "copy.db")

        assert path.stat().st_size == before
        assert db.execute("SELECT banned FROM bans").fetchall() == [("192.0.2.7",)]
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT length(message) FROM journal").fetchall() == [(5000000,)]


async def test_the_servers_own_commits_keep_the_log_short(tmp_path):
    with closing(open_database(tmp_path / "fowlplay.db")) as db:
        db.execute("PRAGMA synchronous = OFF")
        store = SqliteStore(db)

        for seq in range(1, 25):
            update = entry("A", seq)
            await store.append(
                replace(update, room=replace(update.room, saved=bytes([seq]) * 10**6))
            )

        assert (tmp_path / "fowlplay.db-wal").stat().st_size < 10 * 10**6
