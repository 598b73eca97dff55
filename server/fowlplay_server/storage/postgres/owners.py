"""Which node has which room. A room has an owner only while it is in that node's memory."""

import asyncio
from functools import partial
from typing import NamedTuple

from fowlplay_server.batches import Batches
from fowlplay_server.storage.postgres.connecting import Db
from fowlplay_server.storage.postgres.lease import Lease
from fowlplay_server.storage.store import NoLease, StorageError, StoredRoom

IS_MINE = "coalesce(owner, -1) = $1"  # written so that a room is never looked for by its owner

_RELEASE = f"UPDATE rooms SET owner = NULL WHERE code = ANY($2) AND {IS_MINE}"
# Rows are locked in order, so that two nodes that want the same rooms cannot deadlock.
_CLAIM = """
    UPDATE rooms SET owner = $1 WHERE id = ANY(ARRAY(
        SELECT id FROM rooms WHERE code = ANY($2) AND owner IS NULL AND status <> 'forgotten'
        ORDER BY code FOR NO KEY UPDATE
    ))
"""
_READ = """
    SELECT owner, code, game, status, seq, CASE WHEN owner = $1 THEN saved END
    FROM rooms WHERE code = ANY($2) AND status <> 'forgotten'
"""
_ORPHANS = """
    SELECT code FROM rooms WHERE owner IS NULL AND status = 'running' ORDER BY random() LIMIT $1
"""


class Claim(NamedTuple):
    owner: int | None  # None if another node has let it go this instant
    room: StoredRoom  # whole only for its owner


class Owners:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._changes = Batches(self._change)

    async def claim(self, code: str) -> Claim | None:
        """Takes the room if nobody has it. None if there is no such room."""
        return await self._changes.add((code, True))

    def release(self, code: str) -> None:
        self._changes.add((code, False)).add_done_callback(asyncio.Future.exception)

    async def orphans(self, most: int) -> list[str]:
        """Running rooms that nobody has. At random, so that nodes do not all want the same."""
        return [code for (code,) in await self._lease.run(lambda db: db.fetch(_ORPHANS, most))]

    async def _change(self, changes: list[tuple[str, bool]]) -> list[Claim | None]:
        try:
            claims = await self._lease.run(partial(self._write, changes))
        except StorageError as error:
            self._lease.drop()  # or it might keep a room that it does not run
            raise NoLease from error
        return [claims.get(code) for code, _ in changes]

    async def _write(self, changes: list[tuple[str, bool]], db: Db) -> dict[str, Claim]:
        node = self._lease.node
        # A claim is waited for, so a release of the same room can only have come before it.
        if released := [code for code, wanted in changes if not wanted]:
            await db.execute(_RELEASE, node, released)
        if not (claimed := [code for code, wanted in changes if wanted]):
            return {}
        await db.execute(_CLAIM, node, claimed)
        rows = await db.fetch(_READ, node, claimed)
        return {room[0]: Claim(owner, StoredRoom(*room)) for owner, *room in rows}
