"""The `Store` on PostgreSQL. Each node has one."""

import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing
from functools import partial
from math import inf

from fowlplay_protocol.social import ChatLine
from fowlplay_server.batches import Batcher
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.chat import ChatStore
from fowlplay_server.storage.orders import Orders
from fowlplay_server.storage.postgres.append import append_all
from fowlplay_server.storage.postgres.lease import Lease
from fowlplay_server.storage.postgres.locks import Locked, retry_while_locked
from fowlplay_server.storage.postgres.owners import OWNED_BY_NODE, Owners
from fowlplay_server.storage.postgres.queue import QueueTable
from fowlplay_server.storage.postgres.schema import migrate
from fowlplay_server.storage.postgres.sql import PostgresSql
from fowlplay_server.storage.store import (
    InDoubt,
    Key,
    LogEntry,
    NoLease,
    StorageError,
    Store,
    StoredRoom,
    WriteConflict,
    WriteStats,
    limit_bytes,
)

_FORGET_GAMES = """
    WITH old AS (
        UPDATE rooms SET status = 'forgotten', saved = NULL, key_owner = NULL, key = NULL
        WHERE id = ANY(ARRAY(
            SELECT id FROM rooms WHERE status = 'over' AND status_at < ? LIMIT ?
            FOR UPDATE SKIP LOCKED
        ))
        RETURNING id
    ),
    a AS (DELETE FROM updates WHERE room = ANY(ARRAY(SELECT id FROM old))),
    b AS (DELETE FROM seats WHERE room = ANY(ARRAY(SELECT id FROM old))),
    c AS (DELETE FROM past_games WHERE room = ANY(ARRAY(SELECT id FROM old))),
    d AS (DELETE FROM chat WHERE room = ANY(ARRAY(SELECT id FROM old))),
    e AS (DELETE FROM room_programs WHERE room = ANY(ARRAY(SELECT id FROM old)))
    SELECT id FROM old
"""


@asynccontextmanager
async def open_store(
    url: str, name: str = "", may_migrate: bool = True
) -> AsyncIterator["PostgresStore"]:
    """Migrates and opens the database. Writing to rooms also needs `store.lease.acquire()`."""
    await migrate(url, may_migrate)
    with closing(PostgresSql(url)) as sql:
        await sql.open()
        lease = Lease(url, name)
        try:
            yield PostgresStore(sql, lease)
        finally:
            await lease.release()


class PostgresStore(Store):
    _sql: PostgresSql

    def __init__(self, sql: PostgresSql, lease: Lease) -> None:
        super().__init__(sql, WriteStats())
        self.lease = lease
        self.owners = Owners(lease)
        self.queue = QueueTable(sql, lease.node)
        self.chat = _FencedChatStore(sql, lease)
        self.bans = _DatabaseDatedBans(sql)
        self.orders = Orders(sql, lease.node)
        self._appends = Batcher(self._commit)

    async def probe(self) -> None:
        await self._sql.change(
            "UPDATE nodes SET name = name"
            " WHERE id = (SELECT id FROM nodes WHERE id = ? FOR NO KEY UPDATE SKIP LOCKED)",
            self.lease.node,
        )

    async def cluster_secret(self) -> bytes:
        return bytes((await self._sql.rows("SELECT secret FROM cluster_secret"))[0][0])

    async def live_nodes(self) -> dict[int, str]:
        query = "SELECT id, name FROM nodes WHERE NOT pg_try_advisory_xact_lock_shared(id)"
        return dict(await self._sql.rows(query))

    async def append(self, entry: LogEntry) -> None:
        try:
            await self._appends.add(entry)
        except Locked:
            await self._append_alone(entry)
        self.stats.updates += 1

    async def _append_alone(self, entry: LogEntry) -> None:
        """Retries an entry that met a lock, outside the batches so that it delays no other."""

        async def attempt() -> None:
            if error := (await self._commit([entry]))[0]:
                raise error

        try:
            await retry_while_locked(attempt)
        except Locked:
            self.stats.failed_commits += 1
            raise

    async def _commit(self, entries: list[LogEntry]) -> list[Exception | None]:
        began = time.perf_counter()
        try:
            taken = await self.lease.run(partial(append_all, self.lease.node, entries))
        except Exception as error:
            self.stats.failed_commits += not isinstance(error, Locked)
            if len(entries) == 1 or isinstance(error, InDoubt | NoLease):
                return [error] * len(entries)
            # The fault may be one entry's, and then the others need not fail with it.
            half = len(entries) // 2
            return await self._commit(entries[:half]) + await self._commit(entries[half:])
        self.stats.commits += 1
        self.stats.commit_seconds += time.perf_counter() - began
        return [
            None if entry.room.code in taken else _append_error(entry.room) for entry in entries
        ]

    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]:
        rows = await self._sql.rows(
            "SELECT message FROM ("
            "  SELECT seq, message, sum(length(message)) OVER (ORDER BY seq) AS size FROM updates"
            "  WHERE room = (SELECT id FROM rooms WHERE code = ?) AND seq > ? ORDER BY seq LIMIT ?"
            ") AS page WHERE size - length(message) <= ?::float8 ORDER BY seq",
            *(code, after, limit, max_bytes),
        )
        return limit_bytes((message for (message,) in rows), max_bytes)

    async def owner(self, code: str) -> int | None:
        rows = await self._sql.rows("SELECT owner FROM rooms WHERE code = ?", code)
        return rows[0][0] if rows else None

    async def forget_games(self, finished_before: float, limit: int) -> int:
        return len(await self._sql.returning(_FORGET_GAMES, finished_before, limit))

    async def mark_seen(self, players: Collection[str], date: float) -> None:
        await self._sql.change(  # a locked player is taking a seat, or being marked already
            "UPDATE players SET unplayed_seen_at = ? WHERE id = ANY(ARRAY(SELECT id FROM players"
            " WHERE id = ANY(?) AND coalesce(unplayed_seen_at, -1) >= 0"
            " FOR NO KEY UPDATE SKIP LOCKED))",
            *(date, players),
        )

    async def forget_unplayed(self, seen_before: float, limit: int) -> int:
        return await self._sql.change(
            "DELETE FROM players WHERE id = ANY(ARRAY("
            " SELECT id FROM players WHERE unplayed_seen_at < ?"
            " AND id NOT IN (SELECT banned FROM bans) LIMIT ? FOR UPDATE SKIP LOCKED))",
            *(seen_before, limit),
        )

    def _as_stored(self, key: Key) -> tuple[object, object]:
        return key.owner, key.name.encode()


class _DatabaseDatedBans(Bans):
    """Dates a ban by the database's clock, since `fowlplay ban` can run on any machine."""

    async def add(self, banned: str, date: float) -> None:
        await self._sql.change(
            "INSERT INTO bans VALUES (?, extract(epoch FROM now())) ON CONFLICT DO NOTHING", banned
        )


class _FencedChatStore(ChatStore):
    """Adds a chat line only if this node owns the room."""

    def __init__(self, sql: PostgresSql, lease: Lease) -> None:
        super().__init__(sql)
        self._lease = lease

    async def add(self, code: str, said: ChatLine) -> None:
        insert = (
            "INSERT INTO chat (room, line, at, player, name, seat, text)"
            f" SELECT id, $3, $4, $5, $6, $7, $8 FROM rooms WHERE code = $2 AND {OWNED_BY_NODE}"
            " RETURNING true"
        )
        line = said.line, said.at, said.player, said.name, said.seat, said.text
        lease = self._lease
        if not await retry_while_locked(
            lambda: lease.run(lambda db: db.fetchval(insert, lease.node, code, *line))
        ):
            raise StorageError(f"room {code} is not this node's")


def _append_error(room: StoredRoom) -> StorageError:
    if room.seq == 1:
        return WriteConflict(f"room {room.code} is no longer wanted")
    return StorageError(f"room {room.code} is not this node's, or cannot take seq {room.seq}")
