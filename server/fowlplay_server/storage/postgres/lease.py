"""A node's right to own rooms: one PostgreSQL session, which holds an advisory lock.

PostgreSQL alone decides who is alive. It frees the lock when the session ends, and ends a session
that falls silent. Whoever finds a node's lock free deletes its row, which frees its rooms.

That is also the fence. Every write to a room goes through this session, and only where the node is
the room's owner. So by the time that another node can have a room, its last owner cannot write.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from fowlplay_server.storage.postgres.connecting import SILENCE_SECONDS, Db, bounded, connect
from fowlplay_server.storage.store import InDoubt, NoLease, StorageError

T = TypeVar("T")

# A session that falls silent between preparing a statement and running it does not count as idle.
_END_THE_STUCK = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = 'fowlplay' AND datname = current_database() AND usename = current_user
    AND state = 'active' AND wait_event = 'ClientRead'
    AND state_change < now() - interval '{SILENCE_SECONDS}s'
"""
_ROLL_CALL = """
    WITH dead AS (
        DELETE FROM nodes WHERE id <> $1 AND pg_try_advisory_xact_lock(id) RETURNING id
    )
    SELECT id FROM nodes WHERE id NOT IN (SELECT id FROM dead)
"""


class Lease:
    def __init__(self, url: str, name: str) -> None:
        self.node = secrets.randbits(63)
        self.on_loss: Callable[[], None] = lambda: None
        self._url, self._name = url, name
        self._db: Db | None = None
        self._in_use = asyncio.Lock()
        self._sure_until = 0.0

    @property
    def is_held(self) -> bool:
        return self._db is not None and not self._db.is_closed()

    def require(self) -> None:
        """A node that was frozen or cut off has not heard yet, and must not answer from memory.

        Once this has failed the lease is over, so whatever it stopped needs no second try.
        """
        if not self.is_held or time.monotonic() > self._sure_until:
            self.drop()
            raise NoLease

    async def take(self) -> None:
        """The node starts with no rooms, whatever it had before."""

        async def enrol(db: Db) -> None:
            await db.execute("SELECT pg_advisory_lock($1)", self.node)
            await db.execute("DELETE FROM nodes WHERE id = $1", self.node)
            await db.execute("INSERT INTO nodes VALUES ($1, $2)", self.node, self._name)

        # Each of its statements is a few rows by key, even if it was planned on an empty table.
        self._db = db = await connect(
            self._url,
            idle_session_timeout=f"{SILENCE_SECONDS}s",
            plan_cache_mode="force_generic_plan",
            enable_seqscan="off",
            enable_hashjoin="off",
            enable_mergejoin="off",
        )
        db.add_termination_listener(lambda _: self.on_loss())
        try:
            await self.run(enrol)
        except BaseException:
            self.drop()
            raise

    async def give_up(self) -> None:
        """Frees the node's rooms at once, without waiting for another node to notice."""
        with suppress(StorageError):
            await self.run(lambda db: db.execute("DELETE FROM nodes WHERE id = $1", self.node))
        self.drop()

    def drop(self) -> None:
        if db := self._db:
            self._db = None
            db.terminate()

    async def roll_call(self) -> frozenset[int]:
        """The living nodes. It clears away the dead ones, and keeps this session from silence."""
        await self.run(lambda db: db.execute(_END_THE_STUCK))
        rows = await self.run(lambda db: db.fetch(_ROLL_CALL, self.node))
        living = frozenset(id for (id,) in rows)
        if self.node not in living:  # an operator has deleted its row
            self.drop()
            raise NoLease
        return living

    async def run(self, job: Callable[[Db], Awaitable[T]]) -> T:
        """Call it from a task. If the outcome is in doubt the lease is over, and so is memory."""
        async with self._in_use:
            if self._db is None or self._db.is_closed():
                raise NoLease
            began = time.monotonic()
            try:
                result = await bounded(self._db, job)
            except InDoubt:
                self.drop()
                raise
            self._sure_until = began + SILENCE_SECONDS
            return result
