"""The players and addresses that the operator has banned."""

import asyncio

from fowlplay_protocol.lookalikes import skeletons
from fowlplay_server.storage.sql import Sql, column

_PAGE = 1000


class Bans:
    """Queries on the `bans` table. It holds player ids and addresses, which never look alike."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def find_players(self, name_or_id: str) -> dict[str, str]:
        """Returns names by id, for the player with that id and all whose names look like it."""
        rows = await self._sql.rows(
            "SELECT id, name FROM players WHERE id = ? OR skeleton = ? OR caseless_skeleton = ?"
            " ORDER BY created_at",
            *(name_or_id, *skeletons(name_or_id)),
        )
        return dict(rows)

    async def add(self, banned: str, date: float) -> None:
        await self._sql.change(
            "INSERT INTO bans VALUES (?, ?) ON CONFLICT DO NOTHING", banned, date
        )

    async def lift(self, banned: str) -> bool:
        return bool(await self._sql.change("DELETE FROM bans WHERE banned = ?", banned))

    async def covers(self, player: str, address: str) -> bool:
        query = "SELECT 1 FROM bans WHERE banned IN (?, ?)"
        return bool(await self._sql.rows(query, player, address))

    async def ids_and_addresses(self) -> set[str]:
        """Returns all that is banned. It reads a page in each pass of the event loop."""
        query = "SELECT banned FROM bans WHERE banned > ? ORDER BY banned LIMIT ?"
        banned = set(page := await column(self._sql, query, "", _PAGE))
        while len(page) == _PAGE:
            await asyncio.sleep(0)
            banned.update(page := await column(self._sql, query, page[-1], _PAGE))
        return banned

    async def all(self) -> dict[str, str | None]:
        """Returns each banned id with its player's name, and each banned address with None."""
        query = "SELECT banned, name FROM bans LEFT JOIN players ON id = banned ORDER BY at"
        return dict(await self._sql.rows(query))
