"""Stores users' code: the programs that rooms play, and each player's drafts in the workshop."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from fowlplay_server.storage.sql import Sql, column

_ROOM = "(SELECT id FROM rooms WHERE code = ?)"
_UNUSED = "NOT EXISTS (SELECT 1 FROM room_programs AS uses WHERE uses.version = programs.version)"
_AT_ONCE = 200


class ProgramUses(NamedTuple):
    """The versions that a room begins and ceases to need in one update."""

    added: Collection[str]
    dropped: Collection[str]

    def writes(self, code: str) -> dict[str, list[tuple[object, ...]]]:
        """Returns each SQL statement that stores it, with the rows to run it on."""
        return {
            f"INSERT INTO room_programs VALUES ({_ROOM}, ?) ON CONFLICT DO NOTHING": [
                (code, version) for version in self.added
            ],
            f"DELETE FROM room_programs WHERE room = {_ROOM} AND version = ?": [
                (code, version) for version in self.dropped
            ],
        }


class ProgramStore:
    """Programs by version. Each is kept for as long as a stored room has it in `Room.programs`."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def put(self, version: str, data: bytes) -> None:
        """Stores a program. Even if no room comes to need it, it is kept for a while from now."""
        await self._sql.change(
            "INSERT INTO programs VALUES (?, NULL, ?) ON CONFLICT (version)"
            " DO UPDATE SET unused_since = NULL WHERE programs.unused_since IS NOT NULL",
            *(version, data),
        )

    async def get(self, version: str) -> bytes | None:
        found = await column(self._sql, "SELECT data FROM programs WHERE version = ?", version)
        return found[0] if found else None

    async def forget_unused(self, date: float, grace: float) -> None:
        """Marks the programs that no room needs, and deletes those marked `grace` seconds ago."""
        query = (
            f"SELECT version, unused_since, {_UNUSED} FROM programs WHERE version > ?"
            " ORDER BY version LIMIT ?"
        )
        delete = f"DELETE FROM programs WHERE version = ? AND unused_since = ? AND {_UNUSED}"
        version = ""
        while rows := await self._sql.rows(query, version, _AT_ONCE):
            for version, since, is_unused in rows:
                if is_unused and since is not None and since < date - grace:
                    await self._sql.change(delete, version, since)
                elif bool(is_unused) == (since is None):
                    mark = "UPDATE programs SET unused_since = ? WHERE version = ?"
                    await self._sql.change(mark, date if is_unused else None, version)
            await asyncio.sleep(0)


class DraftStore:
    """A player's drafts, one of each kind. They are deleted with the player."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def of(self, player: str) -> dict[str, tuple[str, int]]:
        """Returns the text and revision of each draft that has been saved, by kind."""
        query = "SELECT kind, code, revision FROM drafts WHERE player = ?"
        rows = await self._sql.rows(query, player)
        return {kind: (code.decode(), revision) for kind, code, revision in rows}

    async def save(self, player: str, kind: str, text: str, replaces: int) -> bool:
        """Stores the next revision. Returns False if the stored one is not the one it replaces."""
        if not replaces:  # from now on they have something to lose, as if they had had a seat
            keep = "UPDATE players SET unplayed_seen_at = NULL WHERE id = ?"
            await self._sql.change(keep, player)
        return bool(
            await self._sql.change(
                "INSERT INTO drafts VALUES (?, ?, ?, ?) ON CONFLICT (player, kind)"
                " DO UPDATE SET revision = excluded.revision, code = excluded.code"
                " WHERE drafts.revision = excluded.revision - 1",
                *(player, kind, replaces + 1, text.encode()),
            )
        )
