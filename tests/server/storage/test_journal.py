"""Compares the journal with a plain list, with its sizes scaled down to reach every path."""

import asyncio
import random
from contextlib import closing

import pytest

from fowlplay_server.storage.sqlite import journal
from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import LogEntry, StorageError, StoredRoom

PACE = {"FAST": 1, "ALSO": 0.9, "SLOW": 0.15, "RARE": 0.02}


@pytest.mark.parametrize("seed", range(4))
async def test_every_update_is_read_back_whatever_was_bundled_deleted_or_lost(
    tmp_path, monkeypatch, seed
):
    for name, size in {"_BUNDLE_UPDATES": 5, "_COMPACT_EVERY_BYTES": 30, "_MAX_BYTES": 150}.items():
        monkeypatch.setattr(journal, name, size)
    rng, logs, rooms = random.Random(seed), {code: [] for code in PACE}, {}

    async def write(code):
        for _ in range(rng.randrange(3)):  # so that writes and compaction meet in every order
            await asyncio.sleep(0)
        status = "resting" if rng.random() < 0.03 else "running"
        room = StoredRoom(code, "duel", status, len(logs[code]) + 1, rng.randbytes(4))
        try:
            await store.append(LogEntry(room, message := rng.randbytes(8), date=0))
        except StorageError:
            assert disk_is_full
        else:
            logs[code].append(message)
            rooms[code] = room
            await check(code)

    async def check(code):
        after = rng.randrange(len(logs[code]) + 2)
        assert await store.updates(code, after, 1000) == logs[code][after:]
        assert await store.room(code) == rooms[code]

    with closing(open_database(tmp_path / "test.db")) as db:
        db.execute("PRAGMA synchronous = OFF")
        store = SqliteStore(db)
        for _ in range(300):
            db.execute(f"PRAGMA query_only = {(disk_is_full := rng.random() < 0.1)}")
            await asyncio.gather(*(write(code) for code in PACE if rng.random() < PACE[code]))
            if rng.random() < 0.05:
                while store._journal._compacting:  # it would end with its process
                    await asyncio.sleep(0)
                store = SqliteStore(db)
            for code in rooms:
                await check(code)

        running = {room for room in rooms.values() if room.status == "running"}
        assert set(await store.running_rooms()) == running
        assert db.execute("SELECT count(*) FROM journal").fetchone()[0] < 30 < len(logs["FAST"])


async def test_a_large_commit_with_slow_rooms_behind_it_fails_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_COMPACT_EVERY_BYTES", 100)
    monkeypatch.setattr(journal, "_MAX_BYTES", 1000)

    def append(code, seq):
        return store.append(LogEntry(StoredRoom(code, "duel", "running", seq, b""), bytes(100), 0))

    with closing(open_database(tmp_path / "test.db")) as db:
        store = SqliteStore(db)
        for seq in (1, 2):
            await asyncio.gather(*(append(f"ROOM{n}", seq) for n in range(100)))
        for _ in range(50):
            await asyncio.sleep(0)

        assert store.stats.failed_commits == 0
        assert db.execute("SELECT count(*) FROM journal").fetchone()[0] <= 11
