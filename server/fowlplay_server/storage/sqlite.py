"""The `Store` on one SQLite file.

Queries run on the event loop: each one is a short walk of an index, cheaper than a thread hop.
"""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from math import inf
from typing import Any

from fowlplay_protocol.text import name_key
from fowlplay_server.rooms.room import Player
from fowlplay_server.storage.group_commit import GroupCommit
from fowlplay_server.storage.schema import APPLICATION_ID
from fowlplay_server.storage.store import Entry, StorageError, StoredRoom, Tally, fitting

_ROOM = "SELECT code, game, status, seq, saved FROM rooms"


class SqliteStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.tally = Tally()
        self._write = GroupCommit(db, self.tally).write

    async def probe(self) -> None:
        await self._write(lambda: self._db.execute(f"PRAGMA application_id = {APPLICATION_ID}"))

    async def append(self, entry: Entry) -> None:
        await self._write(lambda: self._append(entry))
        self.tally.updates += 1

    def _append(self, entry: Entry) -> None:
        db, room = self._db, entry.room
        if room.seq == 1:
            db.execute(
                "INSERT INTO rooms (code, game, creator, key, status, status_at, seq)"
                " VALUES (?, ?, ?, ?, ?, ?, 0)",
                (room.code, room.game, entry.joined, entry.key, room.status, entry.date),
            )
        id, status = db.execute(
            "SELECT id, status FROM rooms WHERE code = ?", (room.code,)
        ).fetchone()
        db.execute("UPDATE rooms SET seq = ?, saved = ? WHERE id = ?", (room.seq, room.saved, id))
        db.execute(
            "INSERT INTO updates VALUES (?, ?, ?, ?)", (id, room.seq, entry.date, entry.message)
        )
        if status != room.status:  # apart, so that an ordinary turn leaves that index alone
            db.execute(
                "UPDATE rooms SET status = ?, status_at = ? WHERE id = ?",
                (room.status, entry.date, id),
            )
        if entry.joined:
            db.execute("INSERT OR IGNORE INTO seats VALUES (?, ?)", (id, entry.joined))
            db.execute("UPDATE players SET unplayed_seen_at = NULL WHERE id = ?", (entry.joined,))

    async def updates(
        self, code: str, after: int, most: int, most_bytes: float = inf
    ) -> list[bytes]:
        query = (
            "SELECT message FROM updates WHERE room = (SELECT id FROM rooms WHERE code = ?)"
            " AND seq > ? ORDER BY seq LIMIT ?"
        )
        with self._reading(query, code, after, most) as rows:
            return fitting((message for (message,) in rows), most_bytes)

    async def room(self, code: str) -> StoredRoom | None:
        rows = self._rows(f"{_ROOM} WHERE code = ? AND status != 'forgotten'", code)
        return StoredRoom(*rows[0]) if rows else None

    async def was_used(self, code: str) -> bool:
        return bool(self._rows("SELECT 1 FROM rooms WHERE code = ?", code))

    async def has_sat(self, player: str, code: str) -> bool:
        query = "SELECT 1 FROM rooms JOIN seats ON room = id WHERE code = ? AND player = ?"
        return bool(self._rows(query, code, player))

    async def room_by_key(self, creator: str, key: str) -> str | None:
        codes = self._column("SELECT code FROM rooms WHERE creator = ? AND key = ?", creator, key)
        return codes[0] if codes else None

    async def running_rooms(self) -> list[StoredRoom]:
        return [StoredRoom(*row) for row in self._rows(f"{_ROOM} WHERE status = 'running'")]

    async def resting_since(self, before: float, most: int) -> list[str]:
        return self._column(
            "SELECT code FROM rooms WHERE status = 'resting' AND status_at < ? LIMIT ?",
            before,
            most,
        )

    async def forget_games(self, finished_before: float, most: int) -> int:
        def forget() -> int:
            ids = self._rows(
                "SELECT id FROM rooms WHERE status = 'over' AND status_at < ? LIMIT ?",
                finished_before,
                most,
            )
            self._db.executemany("DELETE FROM updates WHERE room = ?", ids)
            self._db.executemany("DELETE FROM seats WHERE room = ?", ids)
            self._db.executemany(
                "UPDATE rooms SET status = 'forgotten', saved = NULL, creator = NULL, key = NULL"
                " WHERE id = ?",
                ids,
            )
            return len(ids)

        return await self._write(forget)

    async def add_player(self, player: Player, token_hash: bytes, date: float) -> bool:
        return bool(
            await self._change(
                "INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?, ?, ?)",
                (player.id, player.name, name_key(player.name), token_hash, date, date),
            )
        )

    async def player(self, token_hash: bytes) -> Player | None:
        rows = self._rows("SELECT id, name FROM players WHERE token_hash = ?", token_hash)
        return Player(*rows[0]) if rows else None

    async def mark_seen(self, players: Collection[str], date: float) -> None:
        await self._change(
            "UPDATE players SET unplayed_seen_at = ? WHERE id = ? AND unplayed_seen_at IS NOT NULL",
            *((date, id) for id in players),
        )

    async def forget_unplayed(self, seen_before: float, most: int) -> int:
        return await self._change(
            "DELETE FROM players WHERE rowid IN"
            " (SELECT rowid FROM players WHERE unplayed_seen_at < ? LIMIT ?)",
            (seen_before, most),
        )

    async def _change(self, statement: str, *rows: tuple[object, ...]) -> int:
        return await self._write(lambda: self._db.executemany(statement, rows).rowcount)

    @contextmanager
    def _reading(self, query: str, *values: object) -> Iterator[sqlite3.Cursor]:
        try:
            with closing(self._db.execute(query, values)) as rows:
                yield rows
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._reading(query, *values) as rows:
            return rows.fetchall()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._rows(query, *values)]
