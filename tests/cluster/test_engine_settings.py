"""URLs, values and rights that PostgreSQL, Redis or their drivers treat specially."""

import asyncio
import re
import socket
from itertools import cycle
from pathlib import Path
from unittest.mock import Mock

import pytest
from redis.asyncio import Redis

from fowlplay_server.cluster.redis_bus import RedisBus
from fowlplay_server.storage.postgres import connection
from fowlplay_server.storage.postgres.connection import RESPONSE_TIMEOUT_SECONDS, connect
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.store import InDoubt, LogEntry, StorageError, StoredRoom


async def test_a_url_can_have_a_connect_timeout(database):
    async with open_store(f"{database}&connect_timeout=10") as store:
        await store.lease.acquire()
        assert not await store.is_code_taken("A")


@pytest.mark.long
async def test_a_connect_timeout_is_kept_to():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://u@127.0.0.1:{silent.getsockname()[1]}/d?connect_timeout=1"
        async with asyncio.timeout(RESPONSE_TIMEOUT_SECONDS - 1):
            with pytest.raises(StorageError, match="it does not answer"):
                await connect(url)


@pytest.mark.parametrize("option", ["connect_timeout", "keepalives"])
async def test_an_option_that_cannot_be_used_is_named(database, option):
    with pytest.raises(StorageError, match=f"URL.*{option}|{option}.*URL"):
        await connect(f"{database}&{option}=soon")


@pytest.mark.parametrize(("game", "seq"), [("secret \ud800", 1), ("duel", 2**70)])
async def test_a_value_that_cannot_be_encoded_fails_alone_and_keeps_the_lease(database, game, seq):
    async with open_store(database) as store:
        await store.lease.acquire()
        rooms = (
            StoredRoom("A", game, "running", seq, b""),
            StoredRoom("B", "duel", "running", 1, b""),
        )
        appends = (store.append(LogEntry(room, b"update", 0)) for room in rooms)
        bad, good = await asyncio.gather(*appends, return_exceptions=True)
        assert isinstance(bad, StorageError) and not isinstance(bad, InDoubt)
        assert "secret" not in str(bad)
        assert good is None and store.lease.is_held


@pytest.mark.parametrize("sessions", [1, 2, 3])
async def test_a_pooler_that_shares_out_its_sessions_is_refused(database, monkeypatch, sessions):
    pool = [await connect(database) for _ in range(sessions)]
    in_turn = cycle(pool)

    async def open_pooled(url, **options):
        return Mock(fetchval=lambda query: next(in_turn).fetchval(query))

    monkeypatch.setattr(connection, "_open", open_pooled)
    with pytest.raises(StorageError, match="pooler in transaction or statement mode"):
        async with open_store(database):
            pass
    assert await pool[0].fetchval("SELECT to_regclass('migrations')") is None
    for db in pool:
        await db.close()


async def test_a_redis_user_without_channel_rights_is_told_what_to_grant(redis):
    url = redis.url().replace("//", "//hen:hunter2@") + "/1"
    async with Redis.from_url(redis.url()) as admin:
        grant = "ACL", "SETUSER", "hen", "reset", "on", ">hunter2", "resetchannels"
        await admin.execute_command(*grant, "+@all")
        with pytest.raises(StorageError, match="ACL SETUSER") as refused:
            await RedisBus(url, 1, b"secret").open()
        rights = re.search("<user> (.*)\\.", str(refused.value))[1]
        await admin.execute_command(*grant, *rights.split())
    bus = RedisBus(url, 1, b"secret")
    await bus.open()
    await bus.close()
    page = Path(__file__).parents[2] / "docs/host/cluster.md"
    assert rights in page.read_text(encoding="utf-8")
