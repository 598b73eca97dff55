"""The `Store` on one SQLite file."""

import sqlite3
from collections.abc import Collection
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from math import inf

from fowlplay_server.slices import in_slices
from fowlplay_server.storage.records import SELECT_SKILL, skill_from_rows
from fowlplay_server.storage.results import result_rows
from fowlplay_server.storage.sqlite.journal import Journal
from fowlplay_server.storage.sqlite.schema import APPLICATION_ID
from fowlplay_server.storage.sqlite.sql import SqliteSql
from fowlplay_server.storage.store import LogEntry, Store, StoredRoom, limit_bytes

_GAMES_AT_ONCE = 10  # to forget, which happens on the event loop


class SqliteStore(Store):
    _sql: SqliteSql

    def __init__(self, db: sqlite3.Connection, thread: Executor | None = None) -> None:
        sql = SqliteSql(db, thread)
        super().__init__(sql, sql.stats)
        self._db = db
        self._journal = Journal(sql)

    async def probe(self) -> None:
        await self._sql.change(f"PRAGMA application_id = {APPLICATION_ID}")

    async def append(self, entry: LogEntry) -> None:
        extra_writes = partial(self._write_related_rows, entry) if entry.has_related_rows else None
        await self._journal.append(entry.room, entry.message, entry.date, extra_writes)
        self.stats.updates += 1

    def _write_related_rows(self, entry: LogEntry) -> None:
        """Writes the room's row, seats, deadline, ratings and past games that an update changes."""
        db, room = self._db, entry.room
        if room.seq == 1:
            db.execute(
                "INSERT INTO rooms (code, game, key_owner, key, status, status_at, seq)"
                " VALUES (?, ?, ?, ?, ?, ?, 0)",
                (room.code, room.game, *(entry.key or (None, None)), room.status, entry.date),
            )
        if entry.outcomes:
            skills = [
                skill_from_rows(self._sql.read(SELECT_SKILL, *key)) for key in entry.rating_keys()
            ]
            for statement, rows in result_rows(entry, skills).items():
                db.executemany(statement, rows)
        for statement, rows in entry.writes().items():
            db.executemany(statement, rows)
        for player in entry.seated:
            db.execute(
                "INSERT OR IGNORE INTO seats SELECT id, ? FROM rooms WHERE code = ?",
                (player, room.code),
            )
            db.execute(
                "UPDATE players SET unplayed_seen_at = NULL"
                " WHERE id = ? AND unplayed_seen_at NOT NULL",
                (player,),
            )

    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]:
        await self._sql.wait_for_connection()
        return limit_bytes(islice(self._journal.read(code, after), limit), max_bytes)

    def _latest(self, row: StoredRoom) -> StoredRoom:
        return self._journal.latest(row)

    async def forget_games(self, finished_before: float, limit: int) -> int:
        def forget() -> int:
            ids = self._sql.read(
                "SELECT id FROM rooms WHERE status = 'over' AND status_at < ? LIMIT ?",
                finished_before,
                min(limit, _GAMES_AT_ONCE),
            )
            for table in ("bundles", "seats", "past_games", "chat", "room_programs"):
                self._db.executemany(f"DELETE FROM {table} WHERE room = ?", ids)
            self._db.executemany(
                "UPDATE rooms SET status = 'forgotten', saved = NULL, key_owner = NULL, key = NULL"
                " WHERE id = ?",
                ids,
            )
            return len(ids)

        return await self._sql.write(forget)

    async def mark_seen(self, players: Collection[str], date: float) -> None:
        mark = "UPDATE players SET unplayed_seen_at = ? WHERE id = ? AND unplayed_seen_at NOT NULL"
        async for some in in_slices(players):
            await self._sql.write(partial(self._db.executemany, mark, [(date, id) for id in some]))

    async def forget_unplayed(self, seen_before: float, limit: int) -> int:
        return await self._sql.change(
            "DELETE FROM players WHERE id IN (SELECT id FROM players WHERE unplayed_seen_at < ?"
            " AND id NOT IN (SELECT banned FROM bans) LIMIT ?)",
            *(seen_before, limit),
        )
