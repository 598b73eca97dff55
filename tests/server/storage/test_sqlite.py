import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest

from fowlplay_server.storage.sqlite import group_commit
from fowlplay_server.storage.sqlite.database_file import open_database, open_for_command
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import StorageError
from tests.server.storage.test_store import entry
from tests.support.in_memory import start_duel


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path / "test.db")) as db:
        yield db


async def test_writes_of_one_pass_share_one_commit(db):
    store, statements = SqliteStore(db), []
    db.set_trace_callback(statements.append)
    await asyncio.gather(*(store.append(entry(f"ROOM{n}", 1)) for n in range(20)))
    assert statements.count("COMMIT") == 1
    assert len(await store.running_rooms()) == 20


async def test_a_full_database_refuses_the_write_and_recovers(db):
    store = SqliteStore(db)
    await store.append(entry("A", 1))
    db.execute("PRAGMA max_page_count = 1")  # no more than it has now
    with pytest.raises(StorageError, match="full"):
        await store.append(entry("A", 2, message=bytes(100_000)))
    assert (await store.room("A")).saved == b"saved 1"
    db.execute("PRAGMA max_page_count = 1000")
    await store.append(entry("A", 2))
    assert len(await store.updates("A", 0, 10)) == 2


async def test_a_write_waits_for_another_process_while_reads_go_on(db, tmp_path):
    store = SqliteStore(db)
    with closing(open_for_command(tmp_path / "test.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(store.append(entry("A", 1)))
        await asyncio.sleep(0.01)
        assert await store.room("A") is None and not writing.done()
    await writing
    assert await store.room("A")


async def test_a_write_gives_up_only_on_a_process_that_commits_nothing(db, tmp_path, monkeypatch):
    now = 0
    monkeypatch.setattr(group_commit, "time", SimpleNamespace(perf_counter=lambda: now))
    with closing(open_for_command(tmp_path / "test.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(SqliteStore(db).append(entry("A", 1)))
        for now in range(0, 50, 10):
            other.execute("INSERT INTO bans VALUES (?, 0)", (now,))
            other.execute("COMMIT")
            other.execute("BEGIN IMMEDIATE")
            await asyncio.sleep(0.01)
        assert not writing.done()
        with pytest.raises(StorageError, match="locked"):
            while not writing.done():
                now += 1
                await asyncio.sleep(0.001)
            await writing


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
