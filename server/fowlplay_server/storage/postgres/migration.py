"""Copies all that a SQLite server has stored into an empty PostgreSQL database, and verifies it."""

import hashlib
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import astuple

from fowlplay_server.storage.postgres.connection import FAILURES, Db, connect, describe_error
from fowlplay_server.storage.postgres.schema import SCHEMA_LOCK, fill_in_skeletons, migrate
from fowlplay_server.storage.sqlite.journal import Journal
from fowlplay_server.storage.sqlite.sql import SqliteSql
from fowlplay_server.storage.store import StorageError, StoredRoom

Row = tuple[Any, ...]
Progress = Callable[[str], None]

_ROWS_PER_REPORT = 10_000


class Table(NamedTuple):
    name: str
    columns: str
    order: str
    counter: str | None = None  # the column that PostgreSQL numbers by itself


_TABLES = [
    Table("players", "id, name, name_key, token_hash, bot, created_at, unplayed_seen_at", "id"),
    Table("rooms", "code, game, status, seq, saved, id, key_owner, key, status_at", "id", "id"),
    Table("updates", "room, seq, message", "room, seq"),
    Table("seats", "room, player", "room, player"),
    Table("past_games", "number, room, player, verdict, about, rating_change", "number", "number"),
    Table("ratings", "player, rules, mu, sigma, wins, losses, draws", "player, rules"),
    Table("chat", "rowid, room, line, at, player, name, seat, text", "rowid", "rowid"),
    Table("mutes", "player, muted", "player, muted"),
    Table("deadlines", "room, player, due, phase, my_turn, about", "room, player"),
    Table("uptime", "id, downtime, alive_at", "id"),
    Table("devices", "hash, player, room, expires_at", "hash"),
    Table("programs", "version, unused_since, data", "version"),
    Table("room_programs", "room, version", "room, version"),
    Table("drafts", "player, kind, revision, code", "player, kind"),
    Table("feats", "player, feat, won, tries", "player, feat"),
    Table("bans", "banned, at", "banned"),
    Table("orders", "id, body", "id"),  # their answers were for a command that has ended
]


async def copy_to_postgres(
    source: sqlite3.Connection, url: str, progress: Progress
) -> dict[str, int]:
    """Copies every table and returns the row counts. It commits only after verifying them all."""
    await migrate(url)
    db = await connect(
        url,
        application_name="fowlplay migrate",
        idle_in_transaction_session_timeout="0",
        tcp_user_timeout="0",
    )
    try:
        async with db.transaction(isolation="read_committed"):
            await _require_unused(db)
            old = _Source(source)
            rows = {table.name: await _copy_table(table, old, db, progress) for table in _TABLES}
            await fill_in_skeletons(db)
            return rows
    except (*FAILURES, sqlite3.Error) as error:
        raise StorageError(
            f"Cannot move the data: {describe_error(error)}. Nothing was moved."
        ) from error
    finally:
        db.terminate()


async def _require_unused(db: Db) -> None:
    await db.execute(f"SELECT {SCHEMA_LOCK}")  # a node that starts now has to wait
    if await db.fetchval("SELECT true FROM nodes WHERE NOT pg_try_advisory_xact_lock(id)"):
        raise StorageError("A node is running on that database. Stop it first.")
    await db.execute("DELETE FROM uptime")  # of a node that was only tried
    for table in _TABLES:
        if await db.fetchval(f"SELECT true FROM {_copied_rows(table)} LIMIT 1"):
            raise StorageError(f"That database already has {table.name}, and has to be empty.")


async def _copy_table(table: Table, old: "_Source", db: Db, progress: Progress) -> int:
    written = _Digest(f"copying {table.name}", progress)
    read = _Digest(f"verifying {table.name}", progress)

    async def rows() -> AsyncIterator[Row]:
        for row in old.rows(table):
            written.add(row)
            yield row

    await db.copy_records_to_table(table.name, records=rows(), columns=table.columns.split(", "))
    query = f"SELECT {table.columns} FROM {_copied_rows(table)} ORDER BY {table.order}"
    async for row in db.cursor(query, prefetch=1000):
        read.add(tuple(row))
    if read.value() != written.value():
        raise StorageError(f"The copy of {table.name} is not the same. Nothing was moved.")
    if table.counter:
        await db.execute(
            f"SELECT setval(pg_get_serial_sequence('{table.name}', '{table.counter}'),"
            f" coalesce(max({table.counter}), 0) + 1, false) FROM {table.name}"
        )
    await db.execute(f"ANALYZE {table.name}")
    return read.rows


def _copied_rows(table: Table) -> str:
    return "rooms WHERE status <> 'unstored'" if table.name == "rooms" else table.name


class _Source:
    """Reads the SQLite file's rows, converted to PostgreSQL's layout."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._journal = Journal(SqliteSql(db))

    def rows(self, table: Table) -> Iterable[Row]:
        if table.name == "updates":
            return self._updates()
        if not self._db.execute(f"PRAGMA table_info({table.name})").fetchall():
            return ()  # the file is from a release before that table
        rows = self._db.execute(f"SELECT {table.columns} FROM {table.name} ORDER BY {table.order}")
        if table.name == "players":
            return ((*row[:4], bool(row[4]), *row[5:]) for row in rows)
        if table.name == "rooms":
            return (
                (*astuple(self._journal.latest(StoredRoom(*room))), id, owner, _bytes(key), at)
                for *room, id, owner, key, at in rows
            )
        return rows

    def _updates(self) -> Iterator[Row]:
        for id, *row in self._db.execute(
            "SELECT id, code, game, status, seq, x'' FROM rooms WHERE status != 'forgotten'"
            " ORDER BY id"
        ):
            room, seq = self._journal.latest(StoredRoom(*row)), 0
            for seq, message in enumerate(self._journal.read(room.code, after=0), 1):
                yield id, seq, message
            if seq != room.seq:
                raise StorageError(
                    f"Room {room.code} is damaged: it has {seq} of its {room.seq} updates."
                    " Nothing was moved."
                )


def _bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode()


class _Digest:
    """Hashes and counts rows, and reports progress."""

    def __init__(self, doing: str, progress: Progress) -> None:
        self.rows = 0
        self._doing, self._progress = doing, progress
        self._hash = hashlib.sha256()

    def add(self, row: Row) -> None:
        self._hash.update(msgpack.encode(row))
        self.rows += 1
        if self.rows % _ROWS_PER_REPORT == 0:
            self._progress(f"{self._doing}: {self.rows:,}")

    def value(self) -> bytes:
        return self._hash.digest()
