"""The players and addresses that the operator has shut out."""

from fowlplay_protocol.text import name_key
from fowlplay_server.storage.sql import Sql


class Bans:
    """A ban is on a player's id or on an address. The two cannot be mistaken for each other."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def find_players(self, name_or_id: str) -> dict[str, str]:
        """Names by id. There are two if somebody has taken another's id as a name."""
        query = "SELECT id, name FROM players WHERE id = ? OR name_key = ?"
        return dict(await self._sql.rows(query, name_or_id, name_key(name_or_id)))

    async def add(self, banned: str, date: float) -> None:
        await self._sql.change(
            "INSERT INTO bans VALUES (?, ?) ON CONFLICT DO NOTHING", banned, date
        )

    async def lift(self, banned: str) -> bool:
        return bool(await self._sql.change("DELETE FROM bans WHERE banned = ?", banned))

    async def covers(self, player: str, address: str) -> bool:
        query = "SELECT 1 FROM bans WHERE banned IN (?, ?)"
        return bool(await self._sql.rows(query, player, address))

    async def all(self) -> dict[str, str | None]:
        """Each banned id with its player's name, and each address with None."""
        query = "SELECT banned, name FROM bans LEFT JOIN players ON id = banned ORDER BY at"
        return dict(await self._sql.rows(query))
