"""The `Store` base class, with its data types and errors. A write returns once it is committed."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from fowlplay_protocol.lookalikes import skeletons
from fowlplay_protocol.text import name_key
from fowlplay_server.player import Outcome, Player
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.chat import ChatStore
from fowlplay_server.storage.deadlines import Deadline, Deadlines
from fowlplay_server.storage.devices import Devices
from fowlplay_server.storage.orders import Orders
from fowlplay_server.storage.programs import DraftStore, ProgramStore, ProgramUses
from fowlplay_server.storage.records import Records
from fowlplay_server.storage.sql import Sql, column

Status = Literal["running", "resting", "over"]
"""Only running rooms are loaded at start-up. The others are read when somebody asks."""

_SELECT_ROOMS = "SELECT code, game, status, seq, saved FROM rooms"
_UNFINISHED = "status IN ('running', 'resting')"


class StorageError(Exception):
    """A database operation failed. Unless this is an `InDoubt`, nothing has changed."""


class InDoubt(StorageError):
    """The reply to a write was lost on the network, so the write may have been committed."""


class NotOwner(StorageError):
    """This node does not own the room. `node` is the one to ask, if that is known."""

    def __init__(self, code: str, node: int | None) -> None:
        self.code, self.node = code, node

    def __str__(self) -> str:
        return f"room {self.code} is on another node"


class NoLease(StorageError):
    """This node has lost its lease. The cause has been logged, so callers need not log it."""

    def __str__(self) -> str:
        return "this node is out of the cluster"


class WriteConflict(StorageError):
    """Another node took a new room's key, or one of its players, first."""


class StoredRoom(Struct, frozen=True, gc=False):
    code: str
    game: str
    status: Status
    seq: int
    saved: bytes


class Key(NamedTuple):
    """An idempotency key: at most one room is ever created under it."""

    owner: str
    name: str


class LogEntry(Struct, frozen=True):
    """One update and the room's state after it. They are stored together or not at all."""

    room: StoredRoom
    message: bytes  # the update, exactly as it is sent
    date: float
    key: Key | None = None  # in the first update
    seated: Collection[str] = ()  # the players who take a seat in this update
    starting: Collection[str] = ()  # the players whose game begins with this update
    outcomes: Sequence[Outcome] = ()  # in the last update
    queued_for: str | None = None  # the rule set, in the first update of a quick match
    deadline: Deadline | None = None  # of a room that keeps it while it rests
    programs: ProgramUses | None = None

    @property
    def has_related_rows(self) -> bool:
        """Whether it changes any table but those of the log."""
        changes = self.seated or self.outcomes or self.deadline or self.programs
        return self.room.seq == 1 or bool(changes)

    def writes(self) -> dict[str, list[tuple[object, ...]]]:
        """Returns the SQL that stores its deadline and its uses of programs, with the rows."""
        writes = self.deadline.writes(self.room.code) if self.deadline else {}
        return writes | self.programs.writes(self.room.code) if self.programs else writes

    def rating_keys(self) -> list[tuple[str, str]]:
        """Returns the player and rule set of each rating that this update changes."""
        return [(each.player, each.rated_under) for each in self.outcomes if each.rated_under]


class Log(Protocol):
    """Where a room's updates are kept."""

    @abstractmethod
    async def append(self, entry: LogEntry) -> None: ...

    @abstractmethod
    async def updates(
        self, code: str, after: int, limit: int, max_bytes: float = inf
    ) -> list[bytes]:
        """Returns the updates above seq `after`. The first is returned whatever its size."""


def limit_bytes(messages: Iterable[bytes], max_bytes: float) -> list[bytes]:
    """Returns the first message and those that fit after it, without reading the rest."""
    taken: list[bytes] = []
    for message in messages:
        max_bytes -= len(message)
        if taken and max_bytes < 0:
            break
        taken.append(message)
    return taken


@dataclass
class WriteStats:
    """Counts of the writes since start-up, for the metrics."""

    updates: int = 0
    commits: int = 0
    failed_commits: int = 0
    commit_seconds: float = 0


class Store(Log):
    """A server's database. This base class has the queries that SQLite and PostgreSQL share."""

    def __init__(self, sql: Sql, stats: WriteStats) -> None:
        self._sql = sql
        self.stats = stats
        self.records, self.chat, self.bans = Records(sql), ChatStore(sql), Bans(sql)
        self.orders, self.deadlines, self.devices = Orders(sql), Deadlines(sql), Devices(sql)
        self.programs, self.drafts = ProgramStore(sql), DraftStore(sql)

    @abstractmethod
    async def probe(self) -> None:
        """Commits a write that changes nothing, to check that the database accepts writes."""

    async def live_nodes(self) -> dict[int, str]:
        """Returns the name of each running node by its id, if this is a cluster's database."""
        return {}

    # Rooms

    async def room(self, code: str) -> StoredRoom | None:
        rows = await self._sql.rows(f"{_SELECT_ROOMS} WHERE code = ? AND saved IS NOT NULL", code)
        return self._latest(StoredRoom(*rows[0])) if rows else None

    async def running_rooms(self) -> list[StoredRoom]:
        rows = await self._sql.rows(f"{_SELECT_ROOMS} WHERE status = 'running'")
        return [self._latest(StoredRoom(*row)) for row in rows]

    async def unfinished_rooms(self) -> list[StoredRoom]:
        rows = await self._sql.rows(f"{_SELECT_ROOMS} WHERE {_UNFINISHED} ORDER BY id")
        return [self._latest(StoredRoom(*row)) for row in rows]

    async def status_of(self, code: str) -> str | None:
        statuses = await column(self._sql, "SELECT status FROM rooms WHERE code = ?", code)
        return statuses[0] if statuses else None

    def _latest(self, row: StoredRoom) -> StoredRoom:
        """Returns the room as its last update left it. In SQLite its row can lag behind."""
        return row

    @abstractmethod
    async def forget_games(self, finished_before: float, limit: int) -> int:
        """Deletes up to `limit` old games, keeping only their codes, and returns how many."""

    async def is_code_taken(self, code: str) -> bool:
        """Returns whether any room has had the code, even one that has since been deleted."""
        return bool(await self._sql.rows("SELECT 1 FROM rooms WHERE code = ?", code))

    async def has_had_seat(self, player: str, code: str) -> bool:
        query = "SELECT 1 FROM rooms JOIN seats ON room = id WHERE code = ? AND player = ?"
        return bool(await self._sql.rows(query, code, player))

    async def room_by_key(self, key: Key) -> str | None:
        query = "SELECT code FROM rooms WHERE key_owner = ? AND key = ?"
        codes = await column(self._sql, query, *self._as_stored(key))
        return codes[0] if codes else None

    async def last_room_under(self, owner: str) -> tuple[str, str] | None:
        """Returns the last key name of that owner, in their order as text, and its room's code."""
        query = (
            "SELECT key, code FROM rooms WHERE key_owner = ? AND key IS NOT NULL"
            " ORDER BY key DESC LIMIT 1"
        )
        for name, code in await self._sql.rows(query, owner):
            return name if isinstance(name, str) else name.decode(), code
        return None

    def _as_stored(self, key: Key) -> tuple[object, object]:
        return key

    async def running_rooms_of(self, player: str) -> list[str]:
        """Returns the running rooms among the player's latest 50, so that the query stays cheap."""
        return await column(
            self._sql,
            # || '' keeps the query off the index on status.
            "SELECT code FROM rooms WHERE status || '' = 'running' AND id IN"
            " (SELECT room FROM seats WHERE player = ? ORDER BY room DESC LIMIT 50)",
            player,
        )

    async def recent_rooms_of(self, player: str, seats: int, limit: int) -> list[str]:
        """Returns the unfinished rooms with no `Deadline` among the player's latest seats."""
        return await column(
            self._sql,
            "SELECT code FROM rooms WHERE status || '' IN ('running', 'resting') AND id IN"
            " (SELECT room FROM seats WHERE player = ? ORDER BY room DESC LIMIT ?)"
            " AND NOT EXISTS (SELECT 1 FROM deadlines WHERE room = id) ORDER BY id DESC LIMIT ?",
            *(player, seats, limit),
        )

    async def unfinished_rooms_of(self, player: str) -> list[str]:
        """Reads every seat that the player has had, so it is not for a server's event loop."""
        query = f"SELECT code FROM seats JOIN rooms ON id = room WHERE player = ? AND {_UNFINISHED}"
        return await column(self._sql, query, player)

    async def names_seated_in(self, code: str) -> list[str]:
        """Returns the names of all who have had a seat in the room."""
        return await column(
            self._sql,
            "SELECT name FROM seats JOIN players ON id = player"
            " WHERE room = (SELECT id FROM rooms WHERE code = ?) ORDER BY name",
            code,
        )

    async def resting_since(self, before: float, limit: int) -> list[str]:
        """Returns the rooms that were put down before that date, and have no deadline."""
        query = (
            "SELECT code FROM rooms WHERE status = 'resting' AND status_at < ?"
            " AND NOT EXISTS (SELECT 1 FROM deadlines WHERE room = id) LIMIT ?"
        )
        return await column(self._sql, query, before, limit)

    # Players

    async def add_player(self, player: Player, token_hash: bytes, date: float) -> bool:
        """Adds the player. Returns False if the name is taken, or looks like one that is."""
        if not await self._is_free(looks := skeletons(player.name), player.id):
            return False
        # If two look-alikes get this far at once, the unique indexes let only one in.
        return bool(
            await self._sql.change(
                "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1) ON CONFLICT DO NOTHING",
                *(player.id, player.name, name_key(player.name), token_hash, player.bot),
                *(date, date, *looks),
            )
        )

    async def rename_player(self, id: str, name: str) -> bool:
        """Returns False if the name is another player's, or looks like one that is."""
        return await self._is_free(looks := skeletons(name), id) and bool(
            await self._sql.change(
                "UPDATE players SET name = ?, name_key = ?, skeleton = ?, caseless_skeleton = ?,"
                " looks_unique = 1 WHERE id = ?",
                *(name, name_key(name), *looks, id),
            )
        )

    async def _is_free(self, looks: Sequence[str], player: str) -> bool:
        """Says whether nobody but this player has a name with one of these skeletons."""
        query = "SELECT 1 FROM players WHERE (skeleton = ? OR caseless_skeleton = ?) AND id <> ?"
        return not await self._sql.rows(query, *looks, player)

    async def set_token(self, id: str, token_hash: bytes) -> None:
        await self._sql.change("UPDATE players SET token_hash = ? WHERE id = ?", token_hash, id)

    async def player(self, token_hash: bytes) -> Player | None:
        return await self._player_where("token_hash", token_hash)

    async def token_hash(self, start: bytes) -> bytes | None:
        """Returns the stored hash that starts with these bytes."""
        rows = await self._sql.rows(
            "SELECT token_hash FROM players WHERE token_hash BETWEEN ? AND ? UNION ALL"
            " SELECT hash FROM devices WHERE hash BETWEEN ? AND ? AND expires_at IS NULL",
            *(start, start.ljust(32, b"\xff")) * 2,
        )
        return rows[0][0] if rows else None

    async def player_by_id(self, id: str) -> Player | None:
        return await self._player_where("id", id)

    async def players_by_id(self, ids: Collection[str]) -> dict[str, Player]:
        query = f"SELECT id, name, bot FROM players WHERE id IN ({','.join('?' * len(ids))})"
        rows = await self._sql.rows(query, *ids) if ids else []
        return {id: Player(id, name, bool(bot)) for id, name, bot in rows}

    async def _player_where(self, key: str, value: object) -> Player | None:
        rows = await self._sql.rows(f"SELECT id, name, bot FROM players WHERE {key} = ?", value)
        return next((Player(id, name, bool(bot)) for id, name, bot in rows), None)

    @abstractmethod
    async def mark_seen(self, players: Collection[str], date: float) -> None: ...

    @abstractmethod
    async def forget_unplayed(self, seen_before: float, limit: int) -> int:
        """Deletes up to `limit` players who never had a seat, and returns how many."""
