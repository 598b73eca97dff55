"""A node's right to own rooms: one PostgreSQL session, which holds an advisory lock.

PostgreSQL alone decides who is alive. It frees the lock when the session ends, and ends a session
that falls silent. Whoever finds a node's lock free frees its rooms and deletes its row.

That is also the fence. Every write to a room goes through this session, and only where the node is
the room's owner. So by the time that another node can have a room, its last owner cannot write.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from fowlplay_server.storage.postgres.connection import (
    IDLE_TIMEOUT_SECONDS,
    Db,
    connect,
    run_with_timeout,
)
from fowlplay_server.storage.postgres.locks import TIMEOUTS, Locked, retry_while_locked
from fowlplay_server.storage.postgres.release import RELEASE, refuse_other_releases
from fowlplay_server.storage.postgres.schema import read_version
from fowlplay_server.storage.store import InDoubt, NoLease, StorageError

T = TypeVar("T")

# A session that falls silent between preparing a statement and running it does not count as idle.
_TERMINATE_STUCK_SESSIONS = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = 'fowlplay' AND datname = current_database() AND usename = current_user
    AND state = 'active' AND wait_event = 'ClientRead'
    AND state_change < now() - interval '{IDLE_TIMEOUT_SECONDS}s'
"""
_LOCK_IS_FREE = "pg_try_advisory_xact_lock_shared(id)"  # true of this session's own lock as well
_LIST_NODES = f"SELECT id, id <> $1 AND {_LOCK_IS_FREE} FROM nodes"
_DATE = "SELECT extract(epoch FROM now())::float8"

# Each statement tests the nodes' locks again, since a node can come back at any moment. Locked rows
# are left for a later heartbeat. So is their node's row, whose foreign keys would wait for them.
_DEAD_NODES = f"ANY(ARRAY(SELECT id FROM unnest($1::bigint[]) AS id WHERE {_LOCK_IS_FREE}))"
_REMOVE_NODES = (
    f"""UPDATE rooms SET owner = NULL WHERE id = ANY(ARRAY(
        SELECT id FROM rooms WHERE owner = {_DEAD_NODES} FOR NO KEY UPDATE SKIP LOCKED
    ))""",
    f"""DELETE FROM seekers WHERE player = ANY(ARRAY(
        SELECT player FROM seekers WHERE node = {_DEAD_NODES} FOR UPDATE SKIP LOCKED
    ))""",
    f"""DELETE FROM nodes WHERE id = ANY(ARRAY(
        SELECT id FROM nodes WHERE id = {_DEAD_NODES}
        AND NOT EXISTS (SELECT FROM rooms WHERE owner = nodes.id)
        AND NOT EXISTS (SELECT FROM seekers WHERE node = nodes.id)
        FOR UPDATE SKIP LOCKED
    ))""",
)


class Lease:
    """One node's session. `node` is its id, and also the key of its advisory lock."""

    def __init__(self, url: str, name: str) -> None:
        self.node = secrets.randbits(63)
        self.on_loss: Callable[[], None] = lambda: None
        self.dead_nodes: frozenset[int] = frozenset()  # with a row, at the last heartbeat
        self._url, self._name = url, name
        self._db: Db | None = None
        self._in_use = asyncio.Lock()
        self._valid_until = 0.0
        self._date_offset: float | None = None  # the database's date less the monotonic time

    @property
    def is_held(self) -> bool:
        return self._db is not None and not self._db.is_closed()

    def require(self) -> None:
        """Raises `NoLease` unless the lease is certain to be held still.

        A node that was frozen or cut off may have lost its rooms without knowing, and must not
        answer from memory. A failure here ends the lease, so the caller need not retry.
        """
        if not self.is_held or time.monotonic() > self._valid_until:
            self.drop()
            raise NoLease

    def date(self) -> float:
        """Returns the database's time in seconds since 1970, counted from the last heartbeat."""
        if self._date_offset is None:
            raise NoLease
        return self._date_offset + time.monotonic()

    async def acquire(self) -> list[str]:
        """Joins the cluster, and frees the rooms that the node had before.

        Returns the codes of those that it could not free, because their rows are locked.
        """

        async def register(db: Db) -> list[str]:
            await db.execute("SELECT pg_advisory_lock($1)", self.node)
            await _remove_nodes([self.node], db)
            await db.execute(
                "INSERT INTO nodes (id, name, release) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                *(self.node, self._name, RELEASE),
            )
            await refuse_other_releases(db)  # only now, so that two that start together meet
            await read_version(db)  # the cluster may have been upgraded while this node was out
            await self._read_date(db)
            rows = await db.fetch("SELECT code FROM rooms WHERE owner = $1", self.node)
            return [code for (code,) in rows]

        # Its statements all find a few rows by key. These settings keep them on the indexes, even
        # if they were planned while a table was empty.
        self._db = db = await connect(
            self._url,
            idle_session_timeout=f"{IDLE_TIMEOUT_SECONDS}s",
            plan_cache_mode="force_generic_plan",
            enable_seqscan="off",
            enable_hashjoin="off",
            enable_mergejoin="off",
            **TIMEOUTS,
        )
        db.add_termination_listener(lambda _: self.on_loss())
        try:
            return await retry_while_locked(partial(self.run, register))
        except BaseException:
            self.drop()
            raise

    async def release(self) -> None:
        """Frees the node's rooms at once, without waiting for another node to notice."""
        with suppress(StorageError):
            await self.run(partial(_remove_nodes, [self.node]))
        self.drop()

    def drop(self) -> None:
        """Closes the session, which frees the lock."""
        if db := self._db:
            self._db = None
            db.terminate()

    async def heartbeat(self) -> frozenset[int]:
        """Keeps the session from timing out, removes dead nodes, and returns the live ones."""
        await self.run(lambda db: db.execute(_TERMINATE_STUCK_SESSIONS))
        await self.run(self._read_date)
        rows = await self.run(lambda db: db.fetch(_LIST_NODES, self.node))
        live_nodes = frozenset(id for id, is_dead in rows if not is_dead)
        self.dead_nodes = frozenset(id for id, is_dead in rows if is_dead)
        if self.node not in live_nodes:  # an operator has deleted its row
            self.drop()
            raise NoLease
        if self.dead_nodes:
            with suppress(Locked):  # a whole table is locked, and the next heartbeat tries again
                await self.run(partial(_remove_nodes, list(self.dead_nodes)))
        return live_nodes

    async def _read_date(self, db: Db) -> None:
        self._date_offset = await db.fetchval(_DATE) - time.monotonic()

    async def run(self, job: Callable[[Db], Awaitable[T]]) -> T:
        """Runs `job` on the session. If its outcome is unknown, the node gives up its lease."""
        async with self._in_use:
            if self._db is None or self._db.is_closed():
                raise NoLease
            began = time.monotonic()
            try:
                result = await run_with_timeout(self._db, job)
            except InDoubt:
                self.drop()
                raise
            self._valid_until = began + IDLE_TIMEOUT_SECONDS
            return result


async def _remove_nodes(nodes: list[int], db: Db) -> None:
    """Frees the rooms of nodes that have left, and deletes their queue rows and their own rows."""
    for statement in _REMOVE_NODES:
        await db.execute(statement, nodes)
