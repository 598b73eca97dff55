"""Stores updates in two steps: first in one shared journal, and later in bundles by room.

An ordinary turn is one row at the end of a table with no index, so a commit for many rooms touches
few pages. Every so often, and whenever a room's status or seats change, its rows are packed into
one compressed bundle, and the room's own row is brought up to date. A journal row counts only while
its seq is above that of its room's row, so compaction can delete bundled rows from the front, a
bounded stretch at a time.
"""

import asyncio
import zlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

import msgspec

from fowlplay_server.storage.sqlite.sql import SqliteSql
from fowlplay_server.storage.store import StorageError, StoredRoom

_BUNDLE_UPDATES = 64
_BUNDLE_BYTES = 128 * 1024
_COMPACT_EVERY_BYTES = 256 * 1024
_DELETE_BYTES = 512 * 1024  # in one compaction: more than was written, so that it catches up
_MAX_BYTES = 100_000_000  # start-up reads the journal, so slow rooms are bundled to keep it short
_MAX_BUNDLED_AT_ONCE = 16
_APPEND = "INSERT INTO journal (room, seq, message, saved) VALUES (?, ?, ?, ?)"


@dataclass(slots=True)
class Tail:
    """A room's updates that are in the journal and not yet in a bundle."""

    room_id: int
    status: str
    seq: int  # of its last update
    rows: "array[int]" = field(default_factory=lambda: array("q"))
    size: int = 0
    begins_at: int = 0  # in bytes written to the journal

    @property
    def is_full(self) -> bool:
        return len(self.rows) >= _BUNDLE_UPDATES or self.size >= _BUNDLE_BYTES


class Journal:
    """Reads and writes the journal and the bundles. Its state changes only after a commit."""

    def __init__(self, sql: SqliteSql) -> None:
        self._sql = sql
        self._tails: dict[str, Tail] = {}  # the one with the oldest row first
        self._writing: set[str] = set()
        self._newest = self._written = 0
        self._compacting = False
        for row, size, code, *room in sql.read(
            "SELECT journal.id, length(message) + length(journal.saved),"
            " code, rooms.id, status, journal.seq"
            " FROM journal CROSS JOIN rooms ON rooms.id = room WHERE journal.seq > rooms.seq"
            " ORDER BY journal.id"
        ):
            self._extend(code, Tail(*room), room[-1], row, size)
        self._compacted_at = self._written

    async def append(
        self, room: StoredRoom, message: bytes, date: float, extra_writes: Callable[[], None] | None
    ) -> None:
        """Stores an update. `extra_writes` runs in its transaction, and has it bundled at once."""
        code = room.code

        def job() -> tuple[Tail, int | None]:
            if extra_writes:
                extra_writes()
            tail = self._tails.get(code) or self._empty_tail(code)
            if room.seq != tail.seq + 1:
                raise StorageError(f"room {code} is at seq {tail.seq}, and cannot take {room.seq}")
            if extra_writes or tail.status != room.status or tail.is_full:
                self._write_bundle(
                    tail.room_id, room.seq, [*self._messages(tail), message], room.saved
                )
                if tail.status != room.status:
                    self._sql.db.execute(
                        "UPDATE rooms SET status = ?, status_at = ? WHERE id = ?",
                        (room.status, date, tail.room_id),
                    )
                return tail, None
            values = tail.room_id, room.seq, message, room.saved
            return tail, self._sql.db.execute(_APPEND, values).lastrowid

        self._writing.add(code)
        try:
            tail, row = await self._sql.write(job)
        finally:
            self._writing.discard(code)
        if row is None:
            self._tails.pop(code, None)
        else:
            self._extend(code, tail, room.seq, row, len(message) + len(room.saved))
            self._compact_if_due()

    def latest(self, room: StoredRoom) -> StoredRoom:
        """Returns the room as its last update left it, given its row in `rooms`."""
        if (tail := self._tails.get(room.code)) is None:
            return room
        return msgspec.structs.replace(room, seq=tail.seq, saved=self._saved(tail))

    def read(self, code: str, after: int) -> Iterator[bytes]:
        """Yields a room's updates above that seq, in order. Each bundle is read only if reached."""
        query = (
            "SELECT last_seq, messages FROM bundles WHERE room ="
            " (SELECT id FROM rooms WHERE code = ?) AND last_seq > ? ORDER BY last_seq LIMIT 1"
        )
        while bundles := self._sql.read(query, code, after):
            ((last_seq, packed),) = bundles
            yield from _unpack(packed)[after - last_seq :]
            after = last_seq
        if (tail := self._tails.get(code)) and tail.seq > after:
            yield from self._messages(tail)[after - tail.seq :]

    def _compact_if_due(self) -> None:
        if self._written - self._compacted_at >= _COMPACT_EVERY_BYTES and not self._compacting:
            self._compacted_at += _COMPACT_EVERY_BYTES
            self._compact_soon()

    def _compact_soon(self) -> None:
        self._compacting = True  # two in one transaction would bundle the same rooms
        self._sql.write(self._compact).add_done_callback(self._after_compaction)

    def _compact(self) -> list[str]:
        """Deletes bundled rows, bundles the slow rooms that are in the way, and returns those."""
        oldest = list(islice(self._tails.items(), _MAX_BUNDLED_AT_ONCE))
        # The newest row always stays, or SQLite would start its numbering again.
        self._delete_some_before(oldest[0][1].rows[0] if oldest else self._newest)
        bundled, size = [], 0
        for code, tail in oldest:
            is_slow = self._written - tail.begins_at > _MAX_BYTES
            if is_slow and code not in self._writing and size < _BUNDLE_BYTES:
                self._write_bundle(tail.room_id, tail.seq, self._messages(tail), self._saved(tail))
                bundled.append(code)
                size += tail.size
        return bundled

    def _delete_some_before(self, needed: int) -> None:
        db, end, deleted = self._sql.db, needed, 0
        query = "SELECT id, length(message) + length(saved) FROM journal WHERE id < ? ORDER BY id"
        with closing(db.execute(query, (needed,))) as rows:
            for row, size in rows:
                if deleted >= _DELETE_BYTES:
                    end = row
                    break
                deleted += size
        db.execute("DELETE FROM journal WHERE id < ?", (end,))

    def _after_compaction(self, compaction: asyncio.Future[list[str]]) -> None:
        self._compacting = False
        if compaction.exception():  # the next ones do its work too
            return
        for code in (bundled := compaction.result()):
            del self._tails[code]
        # Rooms that began together grow old together. Bundling them all at once would take a tenth
        # of the core for seconds, so it hurries only when the journal is far too long.
        oldest = next(iter(self._tails.values()), None)
        if bundled and oldest and self._written - oldest.begins_at > 2 * _MAX_BYTES:
            self._compact_soon()
        else:
            self._compact_if_due()

    def _empty_tail(self, code: str) -> Tail:
        return Tail(*self._sql.read("SELECT id, status, seq FROM rooms WHERE code = ?", code)[0])

    def _extend(self, code: str, tail: Tail, seq: int, row: int, size: int) -> None:
        tail = self._tails.setdefault(code, tail)
        if not tail.rows:
            tail.begins_at = self._written
        tail.rows.append(row)
        self._written += size
        tail.seq, tail.size, self._newest = seq, tail.size + size, row

    def _messages(self, tail: Tail) -> list[bytes]:
        if not tail.rows:
            return []
        marks = ",".join("?" * len(tail.rows))
        query = f"SELECT message FROM journal WHERE id IN ({marks}) ORDER BY id"
        return [message for (message,) in self._sql.read(query, *tail.rows)]

    def _saved(self, tail: Tail) -> bytes:
        saved: bytes = self._sql.read("SELECT saved FROM journal WHERE id = ?", tail.rows[-1])[0][0]
        return saved

    def _write_bundle(
        self, room_id: int, last_seq: int, messages: list[bytes], saved: bytes
    ) -> None:
        db, packed = self._sql.db, zlib.compress(msgspec.msgpack.encode(messages), level=1)
        db.execute("INSERT INTO bundles VALUES (?, ?, ?)", (room_id, last_seq, packed))
        db.execute("UPDATE rooms SET seq = ?, saved = ? WHERE id = ?", (last_seq, saved, room_id))


def _unpack(packed: bytes) -> list[bytes]:
    try:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=list[bytes])
    except (zlib.error, msgspec.DecodeError) as error:
        raise StorageError(f"a room's updates are damaged: {error}") from error
