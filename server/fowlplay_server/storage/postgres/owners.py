"""Claims and releases rooms. A room has an owner only while it is in that node's memory."""

import asyncio
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from fowlplay_server.batches import Batcher
from fowlplay_server.storage.postgres.connection import Db
from fowlplay_server.storage.postgres.lease import Lease
from fowlplay_server.storage.postgres.locks import Locked, retry_while_locked
from fowlplay_server.storage.store import InDoubt, NoLease, StoredRoom

OWNED_BY_NODE = "coalesce(owner, -1) = $1"  # coalesce keeps queries off the index on owner

_CLAIM_SECONDS = 0.3  # long enough for another node's claim, and too short to hold up a takeover

# Returns the rooms that are still this node's, because their rows are locked.
_RELEASE = f"""
    WITH released AS (
        UPDATE rooms SET owner = NULL WHERE id = ANY(ARRAY(
            SELECT id FROM rooms WHERE code = ANY($2) AND {OWNED_BY_NODE}
            FOR NO KEY UPDATE SKIP LOCKED
        ))
        RETURNING code
    )
    SELECT code FROM rooms WHERE code = ANY($2) AND {OWNED_BY_NODE}
    EXCEPT SELECT code FROM released
"""
_CLAIM = """
    UPDATE rooms SET owner = $1 WHERE id = ANY(ARRAY(
        SELECT id FROM rooms WHERE code = ANY($2) AND owner IS NULL AND status <> 'forgotten'
        FOR NO KEY UPDATE SKIP LOCKED
    ))
"""
_READ = """
    SELECT owner, code, game, status, seq, CASE WHEN owner = $1 THEN saved END
    FROM rooms WHERE code = ANY($2) AND status <> 'forgotten'
"""
_ORPHANS = """
    SELECT code FROM rooms WHERE owner IS NULL AND status = 'running' AND code <> ALL($2)
    ORDER BY random() LIMIT $1
"""


class Claim(NamedTuple):
    owner: int
    room: StoredRoom  # `saved` is filled in only for the owner


class Owners:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._claims: Batcher[str | None, Claim | None] = Batcher(self._run_batch)
        self._to_release: set[str] = set()

    async def claim(self, code: str) -> Claim | None:
        """Takes the room if it has no owner, and returns the claim, or None if it does not exist.

        Raises `Locked` if no live node owns it and its row is locked.
        """
        return await retry_while_locked(partial(self._claims.add, code), _CLAIM_SECONDS)

    def release(self, code: str) -> None:
        self._to_release.add(code)
        self.send_releases()

    def send_releases(self) -> None:
        """Starts a batch for the releases still to be made, such as those that met a lock."""
        if self._to_release:
            self._claims.add(None).add_done_callback(asyncio.Future.exception)

    async def orphans(self, limit: int, but: Collection[str] = ()) -> list[str]:
        """Returns running rooms without an owner, at random so that nodes try different ones."""
        rows = await self._lease.run(lambda db: db.fetch(_ORPHANS, limit, list(but)))
        return [code for (code,) in rows]

    async def _run_batch(self, codes: list[str | None]) -> list[Claim | Locked | None]:
        try:
            claims = await self._lease.run(partial(self._write, set(filter(None, codes))))
        except InDoubt as error:  # the lease has gone, and with it whatever was claimed
            raise NoLease from error
        return [claims.get(code) if code else None for code in codes]

    async def _write(self, wanted: set[str], db: Db) -> dict[str, Claim | Locked]:
        """Makes all outstanding releases, and then the claims."""
        node = self._lease.node
        if releasing := self._to_release.copy():
            kept = await db.fetch(_RELEASE, node, releasing)
            self._to_release -= releasing - {code for (code,) in kept}
        if not wanted:
            return {}
        self._to_release |= wanted  # if a statement fails, the node must not keep them unloaded
        await db.execute(_CLAIM, node, wanted)
        rows = await db.fetch(_READ, node, wanted)
        self._to_release -= wanted
        nobody = {None, *self._lease.dead_nodes}
        return {
            room[0]: Locked() if owner in nobody else Claim(owner, StoredRoom(*room))
            for owner, *room in rows
        }
