"""The `Store` on one SQLite file."""

import sqlite3
from collections.abc import Collection
from functools import partial
from itertools import islice
from math import inf

from fowlplay_server.storage.counting import count
from fowlplay_server.storage.records import SKILL, skill_in
from fowlplay_server.storage.sqlite.journal import Journal
from fowlplay_server.storage.sqlite.schema import APPLICATION_ID
from fowlplay_server.storage.sqlite.sql import SqliteSql
from fowlplay_server.storage.store import Entry, Store, StoredRoom, fitting

_ROOM = "SELECT code, game, status, seq, saved FROM rooms"


class SqliteStore(Store):
    _sql: SqliteSql

    def __init__(self, db: sqlite3.Connection) -> None:
        sql = SqliteSql(db)
        super().__init__(sql, sql.tally)
        self._db = db
        self._journal = Journal(sql)

    async def probe(self) -> None:
        await self._sql.change(f"PRAGMA application_id = {APPLICATION_ID}")

    async def append(self, entry: Entry) -> None:
        is_plain = entry.room.seq > 1 and not (entry.seated or entry.outcomes)
        also = None if is_plain else partial(self._note, entry)
        await self._journal.append(entry.room, entry.message, entry.date, also)
        self.tally.updates += 1

    def _note(self, entry: Entry) -> None:
        """What an update changes beside the log, in the same transaction."""
        db, room = self._db, entry.room
        if room.seq == 1:
            db.execute(
                "INSERT INTO rooms (code, game, key_owner, key, status, status_at, seq)"
                " VALUES (?, ?, ?, ?, ?, ?, 0)",
                (room.code, room.game, *(entry.key or (None, None)), room.status, entry.date),
            )
        if entry.outcomes:
            rated = [(o.player, o.rated_under) for o in entry.outcomes if o.rated_under]
            skills = [skill_in(self._sql.read(SKILL, *key)) for key in rated]
            for statement, rows in count(entry, skills).items():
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
        self, code: str, after: int, most: int, most_bytes: float = inf
    ) -> list[bytes]:
        return fitting(islice(self._journal.read(code, after), most), most_bytes)

    async def room(self, code: str) -> StoredRoom | None:
        rows = self._sql.read(f"{_ROOM} WHERE code = ? AND status != 'forgotten'", code)
        return self._journal.latest(StoredRoom(*rows[0])) if rows else None

    async def running_rooms(self) -> list[StoredRoom]:
        rows = self._sql.read(f"{_ROOM} WHERE status = 'running'")
        return [self._journal.latest(StoredRoom(*row)) for row in rows]

    async def forget_games(self, finished_before: float, most: int) -> int:
        def forget() -> int:
            ids = self._sql.read(
                "SELECT id FROM rooms WHERE status = 'over' AND status_at < ? LIMIT ?",
                finished_before,
                most,
            )
            for table in ("bundles", "seats", "past_games", "chat"):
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
        await self._sql.write(partial(self._db.executemany, mark, [(date, id) for id in players]))
