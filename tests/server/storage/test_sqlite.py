import asyncio
from contextlib import closing

import pytest

from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import Entry, StorageError, StoredRoom
from tests.support.in_memory import start_duel


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path / "test.db")) as db:
        yield db


def entry(code, seq, message=b"update"):
    return Entry(StoredRoom(code, "duel", "running", seq, b"saved %d" % seq), message, date=0)


async def test_writes_of_one_pass_share_one_commit(db):
    store, statements = SqliteStore(db), []
    db.set_trace_callback(statements.append)
    await asyncio.gather(*(store.append(entry(f"ROOM{n}", 1)) for n in range(20)))
    assert statements.count("COMMIT") == 1
    assert len(await store.running_rooms()) == 20


async def test_a_faulty_write_fails_alone_and_leaves_no_part_behind(db):
    store = SqliteStore(db)
    await store.append(entry("B", 1))
    await store.append(entry("B", 2))
    await store.append(entry("B", 3))
    writes = [entry("A", 1), entry("B", 2), entry("C", 1)]
    outcomes = await asyncio.gather(*map(store.append, writes), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [type(None), StorageError, type(None)]
    assert {r.code: r.seq for r in await store.running_rooms()} == {"A": 1, "B": 3, "C": 1}


async def test_a_full_database_refuses_the_write_and_recovers(db):
    store = SqliteStore(db)
    await store.append(entry("A", 1))
    db.execute("PRAGMA max_page_count = 1")  # no more than it has now
    with pytest.raises(StorageError, match="full"):
        await store.append(entry("A", 2, bytes(100_000)))
    assert (await store.room("A")).saved == b"saved 1"
    db.execute("PRAGMA max_page_count = 1000")
    await store.append(entry("A", 2))
    assert len(await store.updates("A", 0, 10)) == 2


async def test_reading_updates_stops_at_a_count_or_a_size_but_gives_at_least_one(db):
    store = SqliteStore(db)
    for seq in range(1, 6):
        await store.append(entry("A", seq, bytes([seq]) * 100))
    assert [m[0] for m in await store.updates("A", 1, 3)] == [2, 3, 4]
    assert [m[0] for m in await store.updates("A", 1, 3, most_bytes=299)] == [2, 3]
    assert [m[0] for m in await store.updates("A", 1, 3, most_bytes=1)] == [2]


def test_a_file_that_is_no_database_is_refused_by_name(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("not a database, but long enough to have a header\n" * 5)
    with pytest.raises(StorageError, match=r"notes\.db"):
        open_database(path)


def test_tokens_reach_neither_the_disk_nor_the_log(server, caplog):
    caplog.set_level("DEBUG")
    ann, _, room = start_duel(server)
    ann.again(room)
    files = b"".join(path.read_bytes() for path in server.path.parent.glob("*.db*"))
    assert ann.welcome["player"].encode() in files
    assert ann.welcome["player"] in caplog.text
    assert ann.welcome["token"].encode() not in files
    assert ann.welcome["token"] not in caplog.text
