"""All of a cluster's nodes run one release."""

import asyncpg
import pytest

from fowlplay_server.storage.postgres import lease, schema
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.store import StorageError
from tests.cluster.rig import eventually
from tests.test_released_data import RELEASED

pytestmark = pytest.mark.long

JOIN_AS_RELEASED = "INSERT INTO nodes VALUES (7, 'the barn'); SELECT pg_advisory_lock(7)"
NO_LOCKS = (
    "SELECT WHERE NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 7)"
)


async def test_a_node_refuses_to_start_beside_another_release(cluster):
    other = await cluster.node()
    await cluster.query("UPDATE nodes SET release = 'next', name = 'the barn'")
    async with open_store(cluster.database) as store:
        with pytest.raises(StorageError, match="Stop them first: the barn"):
            await store.lease.acquire()
        await other.stop()
        await store.lease.acquire()
        assert await cluster.query("SELECT release FROM nodes") == [(lease.RELEASE,)]


async def test_nothing_is_migrated_under_a_released_node_and_it_cannot_come_back(cluster):
    dump = (RELEASED / "3/postgres.sql").read_text(encoding="utf-8")
    cluster.postgres.run("psql", "-v", "ON_ERROR_STOP=1", cluster.database, input=dump)
    old = await asyncpg.connect(cluster.database)
    await old.execute(JOIN_AS_RELEASED)
    with pytest.raises(StorageError, match="Stop them first: the barn"):
        await schema.migrate(cluster.database)
    assert await cluster.query("SELECT version FROM migrations") == [(1,)]

    await old.close()
    await eventually(lambda: cluster.query(NO_LOCKS))
    await schema.migrate(cluster.database)
    with pytest.raises(asyncpg.NotNullViolationError):
        await cluster.query("INSERT INTO nodes VALUES (7, 'the barn') ON CONFLICT DO NOTHING")


async def test_a_node_that_was_out_during_an_upgrade_stays_out(cluster):
    async with open_store(cluster.database) as store:
        await cluster.query("INSERT INTO migrations VALUES (99)")
        with pytest.raises(StorageError, match="newer Fowlplay"):
            await store.lease.acquire()
