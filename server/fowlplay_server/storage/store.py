"""What the server needs from a database. A write returns only once it is committed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple, Protocol

from fowlplay_protocol.lookalikes import skeletons
from fowlplay_protocol.text import name_key
from fowlplay_server.player import Outcome, Player
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.chat import ChatStore
from fowlplay_server.storage.records import Records
from fowlplay_server.storage.sql import Sql, column

Status = Literal["running", "resting", "over"]
"""Only running rooms are loaded at start-up. The others are read when somebody asks."""

WITHOUT_SKELETONS = "SELECT id, name FROM players WHERE skeleton IS NULL"
SET_SKELETONS = "UPDATE players SET skeleton = ?, caseless_skeleton = ? WHERE id = ?"


class StorageError(Exception):
    """The database could not do it, and has changed nothing."""


class InDoubt(StorageError):
    """The one exception: its answer was lost on the network, so it may have been done."""


class NotOwner(StorageError):
    """The room is another node's."""

    def __init__(self, code: str, node: int | None) -> None:
        self.code, self.node = code, node

    def __str__(self) -> str:
        return f"room {self.code} is on another node"


class NoLease(StorageError):
    """It has been logged once, with its cause, and need not be for each thing that it stops."""

    def __str__(self) -> str:
        return "this node is out of the cluster"


class WriteConflict(StorageError):
    """Another node was quicker to a new room's key, or to one of its players."""


class StoredRoom(NamedTuple):
    code: str
    game: str
    status: Status
    seq: int
    saved: bytes


class Key(NamedTuple):
    """Under one key only one room is ever made."""

    owner: str
    name: str


class Entry(NamedTuple):
    """One update and the room as it leaves it. They are stored together or not at all."""

    room: StoredRoom
    message: bytes  # the update, exactly as it is sent
    date: float
    key: Key | None = None  # in the first update
    seated: Collection[str] = ()  # the players who take a seat in this update
    starting: Collection[str] = ()  # those whose game begins with it
    outcomes: Sequence[Outcome] = ()  # in the last update
    queued_for: str | None = None  # the rule set, in the first update of a quick match


class Log(Protocol):
    async def append(self, entry: Entry) -> None: ...

    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]:
        """The first is given whatever its size."""


def limit_bytes(messages: Iterable[bytes], max_bytes: float) -> list[bytes]:
    """The first message and those that fit after it. The rest are not even read."""
    taken: list[bytes] = []
    for message in messages:
        max_bytes -= len(message)
        if taken and max_bytes < 0:
            break
        taken.append(message)
    return taken


@dataclass
class WriteStats:
    """The work done since start-up, for the metrics."""

    updates: int = 0
    commits: int = 0
    failed_commits: int = 0
    commit_seconds: float = 0


class Store(ABC):
    """The queries here are those that both databases take."""

    def __init__(self, sql: Sql, stats: WriteStats) -> None:
        self._sql = sql
        self.stats = stats
        self.records, self.chat, self.bans = Records(sql), ChatStore(sql), Bans(sql)

    @abstractmethod
    async def probe(self) -> None:
        """Commits a write that changes nothing, to find out whether one can be."""

    # Rooms

    @abstractmethod
    async def append(self, entry: Entry) -> None: ...

    @abstractmethod
    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]: ...

    @abstractmethod
    async def room(self, code: str) -> StoredRoom | None: ...

    @abstractmethod
    async def running_rooms(self) -> list[StoredRoom]: ...

    @abstractmethod
    async def forget_games(self, finished_before: float, limit: int) -> int: ...

    async def is_code_taken(self, code: str) -> bool:
        """Also true once the room itself has been forgotten."""
        return bool(await self._sql.rows("SELECT 1 FROM rooms WHERE code = ?", code))

    async def has_had_seat(self, player: str, code: str) -> bool:
        query = "SELECT 1 FROM rooms JOIN seats ON room = id WHERE code = ? AND player = ?"
        return bool(await self._sql.rows(query, code, player))

    async def room_by_key(self, key: Key) -> str | None:
        query = "SELECT code FROM rooms WHERE key_owner = ? AND key = ?"
        codes = await column(self._sql, query, *self._as_stored(key))
        return codes[0] if codes else None

    def _as_stored(self, key: Key) -> tuple[object, object]:
        return key

    async def running_rooms_of(self, player: str) -> list[str]:
        """Among their latest, so that a long career costs nothing."""
        return await column(
            self._sql,
            "SELECT code FROM rooms WHERE status || '' = 'running' AND id IN"  # not by that index
            " (SELECT room FROM seats WHERE player = ? ORDER BY room DESC LIMIT 50)",
            player,
        )

    async def resting_since(self, before: float, limit: int) -> list[str]:
        query = "SELECT code FROM rooms WHERE status = 'resting' AND status_at < ? LIMIT ?"
        return await column(self._sql, query, before, limit)

    # Players

    async def add_player(self, player: Player, token_hash: bytes, date: float) -> bool:
        """False if the name is taken, or looks like one that is."""
        for id, name in await self._sql.rows(WITHOUT_SKELETONS):  # added by an older node
            await self._sql.change(SET_SKELETONS, *skeletons(name), id)
        looks = skeletons(player.name)
        query = "SELECT 1 FROM players WHERE skeleton = ? OR caseless_skeleton = ?"
        if await self._sql.rows(query, *looks):
            return False
        # If two look-alikes get this far at once, the unique indexes let only one in.
        return bool(
            await self._sql.change(
                "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1) ON CONFLICT DO NOTHING",
                *(player.id, player.name, name_key(player.name), token_hash, player.bot),
                *(date, date, *looks),
            )
        )

    async def player(self, token_hash: bytes) -> Player | None:
        query = "SELECT id, name, bot FROM players WHERE token_hash = ?"
        rows = await self._sql.rows(query, token_hash)
        return next((Player(id, name, bool(bot)) for id, name, bot in rows), None)

    @abstractmethod
    async def mark_seen(self, players: Collection[str], date: float) -> None: ...

    async def forget_unplayed(self, seen_before: float, limit: int) -> int:
        # Asked twice, because one of them may take a seat on another node meanwhile.
        return await self._sql.change(
            "DELETE FROM players WHERE unplayed_seen_at < ? AND id IN"
            " (SELECT id FROM players WHERE unplayed_seen_at < ?"
            " AND id NOT IN (SELECT banned FROM bans) LIMIT ?)",
            *(seen_before, seen_before, limit),
        )
