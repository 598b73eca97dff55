"""The deadlines of rooms that wait on disk, and the downtime by which they are put off."""

from typing import Any, NamedTuple

from fowlplay_server.storage.sql import Sql, column

_ROOM = "(SELECT id FROM rooms WHERE code = ?)"


class Deadline(NamedTuple):
    """When a room is due, as an uptime, and its line in each player's list of games."""

    due: float
    phase: str
    lines: list[tuple[str, bool, str]]  # a player, whether it is their turn, and words to show

    def writes(self, code: str) -> dict[str, list[tuple[object, ...]]]:
        """Returns each SQL statement that stores it, with the rows to run it on."""
        return {
            f"DELETE FROM deadlines WHERE room = {_ROOM}": [(code,)],
            f"INSERT INTO deadlines VALUES ({_ROOM}, ?, ?, ?, ?, ?)": [
                (code, player, self.due, self.phase, int(my_turn), about)
                for player, my_turn, about in self.lines
            ],
        }


class Deadlines:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def passed(self, uptime: float, limit: int) -> set[str]:
        """Returns the codes of the rooms that have been due for longest."""
        query = "SELECT code FROM deadlines JOIN rooms ON id = room WHERE due <= ? ORDER BY due"
        return set(await column(self._sql, f"{query} LIMIT ?", uptime, limit))

    async def games_of(self, player: str, limit: int) -> list[Any]:
        """Returns the code, game, phase, turn, words and due of a player's most pressing rooms."""
        return await self._sql.rows(
            "SELECT code, game, phase, my_turn, about, due FROM deadlines JOIN rooms ON id = room"
            " WHERE player = ? ORDER BY my_turn DESC, due LIMIT ?",
            *(player, limit),
        )

    async def downtime(self, date: float, longest_gap: float) -> float:
        """Returns all the downtime. A longer gap than that since `note_alive` counts as more."""
        for downtime, alive_at in await self._sql.rows("SELECT downtime, alive_at FROM uptime"):
            return float(downtime + (date - alive_at if date - alive_at > longest_gap else 0))
        return 0

    async def note_alive(self, date: float, downtime: float) -> None:
        await self._sql.change(
            "INSERT INTO uptime VALUES (1, ?, ?) ON CONFLICT (id)"
            " DO UPDATE SET downtime = excluded.downtime, alive_at = excluded.alive_at",
            *(downtime, date),
        )
