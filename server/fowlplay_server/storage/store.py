"""What the server needs from a database. A write returns only once it is committed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from fowlplay_server.rooms.room import Outcome, Player

if TYPE_CHECKING:
    from fowlplay_server.storage.bans import Bans
    from fowlplay_server.storage.records import Records
    from fowlplay_server.storage.talk import Talk

Status = Literal["running", "resting", "over"]
"""Only running rooms are loaded at start-up. The others are read when somebody asks."""


class StorageError(Exception):
    """The database could not do it, and has changed nothing."""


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


def rematch_key(code: str) -> Key:
    return Key("rematch", code)


class Entry(NamedTuple):
    """One update and the room as it leaves it. They are stored together or not at all."""

    room: StoredRoom
    message: bytes  # the update, exactly as it is sent
    date: float
    key: Key | None = None  # in the first update
    seated: Collection[str] = ()  # the players who take a seat in this update
    outcomes: Sequence[Outcome] = ()  # in the last update
    rated_rules: str | None = None


class Log(Protocol):
    async def append(self, entry: Entry) -> None: ...

    async def updates(
        self, code: str, after: int, most: int, most_bytes: float = inf
    ) -> list[bytes]:
        """The first is given whatever its size."""


def fitting(messages: Iterable[bytes], most_bytes: float) -> list[bytes]:
    """The first message and those that fit after it. The rest are not even read."""
    taken: list[bytes] = []
    for message in messages:
        most_bytes -= len(message)
        if taken and most_bytes < 0:
            break
        taken.append(message)
    return taken


@dataclass
class Tally:
    """The work done since start-up, for the metrics."""

    updates: int = 0
    commits: int = 0
    failed_commits: int = 0
    commit_seconds: float = 0


class Store(Log, Protocol):
    tally: Tally
    records: "Records"
    talk: "Talk"
    bans: "Bans"

    async def probe(self) -> None:
        """Commits a write that changes nothing, to find out whether one can be."""

    async def room(self, code: str) -> StoredRoom | None: ...

    async def was_used(self, code: str) -> bool:
        """Also true once the room itself has been forgotten."""

    async def has_sat(self, player: str, code: str) -> bool: ...

    async def room_by_key(self, key: Key) -> str | None: ...

    async def running_rooms_of(self, player: str) -> list[str]:
        """Among their latest, so that a long career costs nothing."""

    async def running_rooms(self) -> list[StoredRoom]: ...

    async def resting_since(self, before: float, most: int) -> list[str]: ...

    async def forget_games(self, finished_before: float, most: int) -> int: ...

    async def add_player(self, player: Player, token_hash: bytes, date: float) -> bool:
        """False if the name is taken."""

    async def player(self, token_hash: bytes) -> Player | None: ...

    async def mark_seen(self, players: Collection[str], date: float) -> None: ...

    async def forget_unplayed(self, seen_before: float, most: int) -> int: ...
