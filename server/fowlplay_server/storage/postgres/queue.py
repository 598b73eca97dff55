"""The `seekers` table, which is a cluster's quick-match queue.

A row is deleted when its node leaves. Its `room` is set with the update that seats its player.
"""

from collections.abc import Collection

from fowlplay_server.player import Player, Seeker
from fowlplay_server.storage.postgres.sql import PostgresSql


class QueuedPlayer(Seeker, frozen=True):
    """A row of the table. Its `since` is the database's date."""

    node: int
    ticket: int
    room: str | None  # the room where they have since started to play
    matched: bool  # whether the queue sent them there


class QueueTable:
    def __init__(self, sql: PostgresSql, node: int) -> None:
        self._sql, self._node = sql, node

    async def add(self, player: str, ticket: int, rules: str, breed: str, rating: int) -> bool:
        """Queues the player, replacing any row of theirs. Returns False if that one was matched."""
        return bool(
            await self._sql.change(
                "INSERT INTO seekers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (player) DO UPDATE SET"
                " (node, ticket, rules, breed, rating, since, room, matched) = (excluded.node,"
                " excluded.ticket, excluded.rules, excluded.breed, excluded.rating, now(), NULL,"
                " false) WHERE NOT seekers.matched",
                *(player, self._node, ticket, rules, breed, rating),
            )
        )

    async def remove(self, tickets: Collection[int]) -> dict[int, str]:
        """Deletes the tickets. Returns the room of each one that had already been matched."""
        rows = await self._sql.returning(
            "DELETE FROM seekers WHERE ticket = ANY(?) RETURNING ticket, room, matched", tickets
        )
        return {ticket: room for ticket, room, matched in rows if matched}

    async def locked(self, tickets: Collection[int]) -> set[int]:
        """Returns the tickets whose row, or whose player's row, another session has locked."""
        rows = await self._sql.rows(
            "SELECT ticket FROM seekers WHERE ticket = ANY(?) AND ticket <> ALL(ARRAY("
            " SELECT ticket FROM seekers JOIN players ON id = player WHERE ticket = ANY(?)"
            " FOR SHARE SKIP LOCKED))",
            *(tickets, tickets),
        )
        return {ticket for (ticket,) in rows}

    async def all(self) -> list[QueuedPlayer]:
        rows = await self._sql.rows(
            "SELECT id, name, bot, rules, breed, rating, extract(epoch FROM since)::float8,"
            " node, ticket, room, matched"
            " FROM seekers JOIN players ON id = player ORDER BY since, id"
        )
        return [QueuedPlayer(Player(id, name, bot), *rest) for id, name, bot, *rest in rows]
