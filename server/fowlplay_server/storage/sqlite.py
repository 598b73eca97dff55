"""The `Store` on one SQLite file: the rooms' log and the players."""

import sqlite3
from collections.abc import Collection
from functools import partial
from itertools import islice
from math import inf

from fowlplay_protocol.text import name_key
from fowlplay_server.rooms.room import Player
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.journal import Journal
from fowlplay_server.storage.records import Records
from fowlplay_server.storage.schema import APPLICATION_ID
from fowlplay_server.storage.sql import Sql
from fowlplay_server.storage.store import Entry, Key, StoredRoom, fitting
from fowlplay_server.storage.talk import Talk

_ROOM = "SELECT code, game, status, seq, saved FROM rooms"


class SqliteStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._sql = sql = Sql(db)
        self._journal = Journal(sql)
        self.tally = sql.tally
        self.records, self.talk, self.bans = Records(sql), Talk(sql), Bans(sql)

    async def probe(self) -> None:
        await self._sql.write(lambda: self._db.execute(f"PRAGMA application_id = {APPLICATION_ID}"))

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
        (id,) = db.execute("SELECT id FROM rooms WHERE code = ?", (room.code,)).fetchone()
        if entry.outcomes:
            self.records.count(id, entry)
        for player in entry.seated:
            db.execute("INSERT OR IGNORE INTO seats VALUES (?, ?)", (id, player))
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
        rows = self._sql.rows(f"{_ROOM} WHERE code = ? AND status != 'forgotten'", code)
        return self._journal.latest(StoredRoom(*rows[0])) if rows else None

    async def was_used(self, code: str) -> bool:
        return bool(self._sql.rows("SELECT 1 FROM rooms WHERE code = ?", code))

    async def has_sat(self, player: str, code: str) -> bool:
        query = "SELECT 1 FROM rooms JOIN seats ON room = id WHERE code = ? AND player = ?"
        return bool(self._sql.rows(query, code, player))

    async def room_by_key(self, key: Key) -> str | None:
        codes = self._sql.column("SELECT code FROM rooms WHERE key_owner = ? AND key = ?", *key)
        return codes[0] if codes else None

    async def running_rooms_of(self, player: str) -> list[str]:
        return self._sql.column(
            "SELECT code FROM rooms WHERE +status = 'running' AND id IN"  # +: not by that index
            " (SELECT room FROM seats WHERE player = ? ORDER BY room DESC LIMIT 50)",
            player,
        )

    async def running_rooms(self) -> list[StoredRoom]:
        rows = self._sql.rows(f"{_ROOM} WHERE status = 'running'")
        return [self._journal.latest(StoredRoom(*row)) for row in rows]

    async def resting_since(self, before: float, most: int) -> list[str]:
        return self._sql.column(
            "SELECT code FROM rooms WHERE status = 'resting' AND status_at < ? LIMIT ?",
            before,
            most,
        )

    async def forget_games(self, finished_before: float, most: int) -> int:
        def forget() -> int:
            ids = self._sql.rows(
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

    async def add_player(self, player: Player, token_hash: bytes, date: float) -> bool:
        return bool(
            await self._sql.change(
                "INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?, ?, ?, ?)",
                (player.id, player.name, name_key(player.name), token_hash, player.bot, date, date),
            )
        )

    async def player(self, token_hash: bytes) -> Player | None:
        rows = self._sql.rows("SELECT id, name, bot FROM players WHERE token_hash = ?", token_hash)
        return next((Player(id, name, bool(bot)) for id, name, bot in rows), None)

    async def mark_seen(self, players: Collection[str], date: float) -> None:
        await self._sql.change(
            "UPDATE players SET unplayed_seen_at = ? WHERE id = ? AND unplayed_seen_at IS NOT NULL",
            *((date, id) for id in players),
        )

    async def forget_unplayed(self, seen_before: float, most: int) -> int:
        return await self._sql.change(
            "DELETE FROM players WHERE rowid IN"
            " (SELECT rowid FROM players WHERE unplayed_seen_at < ?"
            " AND id NOT IN (SELECT banned FROM bans) LIMIT ?)",
            (seen_before, most),
        )
