"""No step of the event loop grows with the server. SQLite's work is counted in instructions."""

import asyncio
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from types import NoneType

import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_server import slices
from fowlplay_server.storage import bans, chat, records
from fowlplay_server.storage.sqlite import journal
from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import StorageError
from tests.server.storage.test_store import entry
from tests.support.in_memory import start_duel

ROWS = 3000
IDS = [f"p{n:04}" for n in range(ROWS)]


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path / "test.db")) as db:
        db.execute("PRAGMA synchronous = OFF")
        yield db


@pytest.fixture
def rated(db, monkeypatch):
    """A store whose players rank in the order of `IDS`, in ties of ten. The second is banned."""
    monkeypatch.setattr(records, "_TOP_RANKS", 20)
    db.execute("BEGIN")
    for n, id in enumerate(IDS):
        db.execute("INSERT INTO players VALUES (?, ?, ?, ?, 0, 0, 0, ?, ?, 1)", [id] * 6)
        db.execute("INSERT INTO ratings VALUES (?, 'classic', ?, 1, 1, 0, 0)", (id, -(n // 10)))
    db.execute("INSERT INTO bans VALUES (?, 0)", (IDS[1],))
    db.execute("COMMIT")
    return SqliteStore(db)


async def in_short_steps(db, work):
    """Returns the work's result. No pass of the loop may run as many instructions as rows."""
    hundreds = []
    db.set_progress_handler(lambda: hundreds.append(1), 100)
    task = asyncio.ensure_future(work)
    while not task.done():
        await asyncio.sleep(0)
        assert len(hundreds) * 100 < ROWS
        hundreds.clear()
    return task.result()


@pytest.mark.parametrize("skip", [0, 19, 20, ROWS - 4])
async def test_any_page_and_rank_is_exact_and_short(db, rated, skip):
    expected = list(enumerate([IDS[0], *IDS[2:]], 1))[skip : skip + 5]
    page = await in_short_steps(db, rated.records.leaderboard("classic", skip, 5))
    assert [(each.rank, each.name) for each in page] == expected
    assert await in_short_steps(db, rated.records.ratings_of(page[-1].name)) == page[-1:]


async def test_only_so_many_scans_wait_and_the_top_needs_none(rated, monkeypatch):
    monkeypatch.setattr(records, "_MOST_SCANS", 2)
    pages = (rated.records.leaderboard("classic", skip, 1) for skip in (50, 50, 50, 0))
    answers = await asyncio.gather(*pages, return_exceptions=True)
    assert [type(answer) for answer in answers] == [list, list, Refusal, list]
    assert await rated.records.leaderboard("classic", 50, 1) == answers[0]


async def test_bans_and_visits_go_in_short_steps(db, rated, monkeypatch):
    monkeypatch.setattr(bans, "_PAGE", 100)
    monkeypatch.setattr(slices, "_SIZE", 30)
    db.execute("INSERT OR IGNORE INTO bans SELECT id, 0 FROM players")
    assert await in_short_steps(db, rated.bans.ids_and_addresses()) == set(IDS)
    await in_short_steps(db, rated.mark_seen(IDS, 7))
    assert db.execute("SELECT DISTINCT unplayed_seen_at FROM players").fetchall() == [(7,)]


async def test_chat_behind_many_hidden_lines_is_found_in_short_steps(db, monkeypatch):
    monkeypatch.setattr(chat, "_LINES_AT_ONCE", 50)
    await (store := SqliteStore(db)).append(entry("A", 1))
    lines = [(id, None if n % 1000 else 0) for n, id in enumerate(IDS)]
    db.executemany("INSERT INTO chat VALUES (1, ?, 0, 'p', 'P', ?, 'hi')", lines)
    seen = await in_short_steps(db, store.chat.latest("A", "reader", False, 10))
    assert [said.line for said in seen] == IDS[::1000]
    assert [said.line for said in await store.chat.latest("A", "reader", True, 120)] == IDS[-120:]


async def test_the_journal_behind_an_idle_room_goes_a_little_at_a_time(db, monkeypatch):
    sizes = {"_COMPACT_EVERY_BYTES": 1000, "_DELETE_BYTES": 2000, "_MAX_BYTES": 20_000}
    for name, size in sizes.items():
        monkeypatch.setattr(journal, name, size)
    store, lengths = SqliteStore(db), []
    for code, seq in [("IDLE", 1), ("IDLE", 2), *(("BUSY", seq) for seq in range(1, 500))]:
        await store.append(entry(code, seq, message=bytes(100)))
        lengths += db.execute("SELECT count(*) FROM journal").fetchone()
    assert max(lengths) > 170 > 80 > max(lengths[-50:])
    assert max(before - after for before, after in pairwise(lengths)) <= 40


async def test_the_loop_runs_while_a_commit_waits_and_nothing_is_read_early(db):
    drive = threading.Event()
    db.set_trace_callback(lambda statement: statement == "COMMIT" and drive.wait(5))
    with ThreadPoolExecutor(1) as thread:
        store, tasks = SqliteStore(db, thread), []
        writes = (store.append(entry(code, 1)) for code in "BBC")
        for work in (store.append(entry("A", 1)), store.room("A"), *writes):
            tasks.append(asyncio.create_task(work))
            for _ in range(5):
                await asyncio.sleep(0)
        assert not any(task.done() for task in tasks)
        drive.set()
        _, room, *answers = await asyncio.gather(*tasks, return_exceptions=True)
    assert room.seq == 1
    assert [type(answer) for answer in answers] == [NoneType, StorageError, NoneType]


async def test_a_long_loop_lets_other_tasks_run_between_its_slices():
    seen = []
    async for some in slices.in_slices(range(600)):
        seen.append(len(some))
        asyncio.get_running_loop().call_soon(seen.append, "other")
    assert seen == [250, "other", 250, "other", 100]


def test_rooms_are_counted_as_they_open_change_go_and_load(server):
    def check(**expected):
        manager = server.manager
        counted = {key: len(codes) for key, codes in manager.codes_by_phase.items() if codes}
        assert counted == {("duel", phase): count for phase, count in expected.items()}
        assert counted == Counter((r.room.game, r.room.phase) for r in manager.rooms.values())

    ann, bob, room = start_duel(server)
    server.player("Cy").ok("create", game="duel")
    check(waiting=1, playing=1)
    server.restart()
    check(waiting=1, playing=1)
    ann = ann.again(room)
    ann.act(room, "resign")
    check(waiting=1, over=1)
    ann.drop()
    check(waiting=1)
    bob.again(room)
    check(waiting=1, over=1)
