"""What PostgreSQL has acknowledged stays, whatever it is set to."""

import asyncio

import pytest

from fowlplay_server.storage.postgres.connection import connect, require_fsync
from fowlplay_server.storage.postgres.store import open_store
from tests.server.storage.test_store import entry
from tests.support.engines import Postgres


async def execute(url, *statements):
    """Runs them in a session of their own, and returns the last one's value."""
    db = await connect(url)
    try:
        return [await db.fetchval(each) for each in statements][-1]
    finally:
        await db.close()


@pytest.mark.parametrize("of", ["DATABASE", "ROLE fowlplay IN DATABASE"])
async def test_a_weak_synchronous_commit_is_raised_and_a_stronger_one_stays(database, of):
    name = await execute(database, "SELECT current_database()")
    used = []
    for given in "off", "local", "remote_write", "on", "remote_apply":
        await execute(database, f"ALTER {of} {name} SET synchronous_commit = {given}")
        used.append(await execute(database, "SHOW synchronous_commit"))
    assert used == ["on", "on", "on", "on", "remote_apply"]


@pytest.mark.long
async def test_a_crash_loses_nothing_even_if_synchronous_commit_is_turned_off_meanwhile(
    start_engine,
):
    with start_engine(Postgres, True) as postgres:
        await require_fsync(url := postgres.url())
        async with open_store(url) as store:
            await store.lease.acquire()
            weak = {"synchronous_commit": "off", "wal_writer_delay": "10s"}
            changes = [f"ALTER SYSTEM SET {name} = '{value}'" for name, value in weak.items()]
            await execute(url, *changes, "SELECT pg_reload_conf()")
            while await store.lease.run(lambda db: db.fetchval("SHOW wal_writer_delay")) != "10s":
                await asyncio.sleep(0.01)
            for seq in range(1, 41):
                await store.append(entry("A", seq))
            postgres.stop()
        postgres.start()
        assert await execute(url, "SELECT count(*) FROM updates") == 40
