"""`Room`, the class that a game implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from math import inf
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol, Self, cast

from msgspec import Struct, msgpack

from fowlplay_protocol.common import Action, Offers, Phase
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Ended, Event, Joined, Left, Renamed, Started
from fowlplay_protocol.replies import Away, OwnGame, State
from fowlplay_protocol.requests import Act, Create, Join, Watch
from fowlplay_server.limits import Limits
from fowlplay_server.player import FormerName, Outcome, Player
from fowlplay_server.rooms.calendar import Calendar
from fowlplay_server.workers.code_jobs import CodeJob

_MOST_FORMER_NAMES = 200
_NO_PROGRAMS: Set[str] = frozenset()


class Repeat(NamedTuple):
    """The answer to an action that was accepted before, as update `seq`, and is not done again."""

    seq: int


class Child(NamedTuple):
    """A room that its parent wants opened."""

    game: str
    saved: bytes


class CallOff(NamedTuple):
    """A parent's wish that one of its children be ended."""

    reason: str


class Table(NamedTuple):
    """Results, to be exported."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


class Progress(NamedTuple):
    """How a game stands for one player, as their list of games shows it."""

    my_turn: bool
    about: str
    due: float = inf
    clock_ms: int | None = None
    is_away: bool = False  # `due` is when their absence loses the game


class WorkerJob(Protocol):
    """Works out the computer's next choice. It is pickled, and runs in another process."""

    def __call__(self, share: float) -> Any:
        """`share` is how much of its usual time it may take. At 0 it has to answer at once."""


class Room(ABC):
    """One game's state machine. It is synchronous, and is handed time and randomness.

    A command that returns events has changed the room, and becomes update `seq + 1`. A command
    that raises `Refusal`, or returns no events, has changed nothing. A game has to define only
    `phase`, `view` and `act`, as docs/develop/adding-a-game.md shows.
    """

    game: ClassVar[str]
    """Its name on the wire and in the database."""
    actions: ClassVar[Sequence[type[Action]]]
    """The actions that `act` understands."""
    state: ClassVar[type[State]]
    """What `view` returns."""
    saved_type: ClassVar[type[Struct]]
    """What it stores. The default methods use that struct's `seats` and `called_off`."""
    choices: ClassVar[Mapping[str, list[Any]]] = {}
    """For clients' menus: the values of each option that has only a few."""
    computer_names: ClassVar[Sequence[str]] = ()
    """The names that it gives its computers, which the operator cannot give to a player."""
    has_clocks: ClassVar[bool] = False
    """Whether a player pays for each moment's delay, so that its turns must never wait."""
    calendar = Calendar()
    """The server's, which it is given once it is built."""
    pending: CodeJob | None = None
    """Users' code that has to run before the room can be stored or shown. See `settle`."""
    remark = ""
    """What the server's log adds to the line about its end."""

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self.limits = limits
        self.seq = seq
        self.load(saved, now)

    @property
    @abstractmethod
    def phase(self) -> Phase: ...

    @abstractmethod
    def view(self, now: float) -> State:
        """Returns the state that everybody sees, so it holds no secret."""

    @abstractmethod
    def act(self, player: Player, request: Act, now: float) -> list[Event] | Repeat: ...

    # What it stores:

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        """Returns a new and empty room, as `save` would. Its creator joins next."""
        return msgpack.encode(cls.saved_type())

    def save(self) -> bytes:
        """Returns all that has to outlive the process, secrets included."""
        return msgpack.encode(self._saved)

    def load(self, saved: bytes, now: float) -> None:
        """Goes back to `saved`. Deadlines start afresh, so that no downtime is charged."""
        self._saved: Any = msgpack.decode(saved, type=self.saved_type)
        self._since = now  # when the present wait began

    @property
    def programs(self) -> Set[str]:
        """The versions of users' code that it needs, which are kept for as long as it is."""
        return _NO_PROGRAMS

    # Its seats:

    @property
    def public(self) -> bool:
        """Whether the lobby lists it."""
        return False

    @property
    def about(self) -> str:
        """A few words for the lobby, such as its rules and its clock."""
        return ""

    @property
    def seats(self) -> list[Player | None]:
        return cast("list[Player | None]", self._saved.seats)

    def free_seat(self, player: Player) -> int | None:
        """Returns the seat that `player`, who has none, would get."""
        return self.seats.index(None) if self.phase == "waiting" and None in self.seats else None

    def why_no_seat(self, player: Player) -> str | None:
        """Returns why `player`, who has no seat, would get none."""
        is_full = self.free_seat(player) is None
        return f"That {self.game} has no free seat." if is_full else None

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        """Seats a player who has no seat yet."""
        if (seat := self.free_seat(player)) is None:
            raise Refusal(Code.ROOM_FULL, "That game has no free seat.")
        self.seats[seat], self._since = player, now
        return [Joined(seat, player.name), *([Started()] if self.phase == "playing" else [])]

    def leave(self, player: Player, now: float) -> list[Event]:
        """Frees the player's seat, if they have one and the game allows it."""
        if (seat := self.seat_of(player)) is None or self.phase != "waiting":
            return []
        self._remember_name(player, self.seq + 1)
        self.seats[seat] = None
        return [Left(seat, player.name)]

    # Its end:

    def deadline(self) -> float:
        """Returns when `expire` is due. Every room that is not over has a deadline."""
        return self._since + self.limits.waiting_seconds

    def expire(self, now: float) -> list[Event]:
        return self.call_off("expired", now)

    def call_off(self, reason: str, now: float) -> list[Event]:
        """Ends the game with no winner."""
        self._saved.called_off = reason
        return [Ended(None, reason)]

    # Who is there:

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:  # noqa: B027
        """Tells the room who is connected. `by_choice` means that whoever has gone asked to."""

    def note_look(self, player: Player, is_looking: bool, now: float) -> bool:
        """Tells the room whether a player can see it. Returns True if that changes its state."""
        return False

    def note_outage(self, now: float) -> None:  # noqa: B027
        """Tells the room that its players have been cut off by the server's side."""

    def note_lag(self, player: Player, seconds: float) -> None:  # noqa: B027
        """Tells the room how long this player's actions take to reach it, before each of them."""

    def note_delay(self, seconds: float) -> None:  # noqa: B027
        """Tells the room that its last update took this long to store, and is only now sent."""

    def away(self, present: Set[str], now: float) -> tuple[Away, ...]:
        return tuple(Away(seat) for seat, id in self.people().items() if id not in present)

    @property
    def away_seconds(self) -> float | None:
        """How long an absence loses the game by itself, if any does."""
        return None

    def rejoin(self, player: Player, request: Create | Join | Watch, now: float) -> list[Event]:
        """Takes a `join`, or a `watch` that is not hidden, from a player who has a seat."""
        return []

    @property
    def offers(self) -> Offers | None:
        """The `offers` of its state, if that has them."""
        return None

    def may_chat(self, player: Player) -> bool:
        return True

    def seconds_to_wait(self, now: float) -> float:
        """Returns how long an action has to wait, so that spectators can follow the game."""
        return 0

    def expel(self, player: Player, now: float) -> list[Event]:
        """Takes one of `players`, who has been banned, out of the room as far as the game can."""
        return self.leave(player, now)

    @property
    def forfeits(self) -> bool:
        """Whether its deadline would cost a player the game. The players are then pinged first."""
        return False

    @property
    def resting(self) -> bool:
        """Whether it is put down: it can wait on disk, as nothing happens without its players."""
        return False

    @property
    def due(self) -> float | None:
        """Its deadline as a `Calendar`'s uptime, if that has to hold while it rests on disk."""
        return None

    # Names, which `names.py` keeps up to date:

    @property
    def everybody(self) -> list[Player]:
        """All whose names it holds, also those that only its host sees."""
        return self.players

    @property
    def former_names(self) -> list[FormerName]:
        """The list, which it saves, of names that are in its log and no longer in its state."""
        return []

    @property
    def removed(self) -> Mapping[str, FormerName]:
        """The last name of each player whom its host has removed, by id."""
        return {}

    @property
    def host_id(self) -> str | None:
        """The player who opened it for guests, and can get a device code for any of its seats."""
        return None

    @property
    def host_room(self) -> str | None:
        """The code of its parent, if whoever is removed there is removed here too."""
        return None

    def children_of(self, players: Set[str]) -> list[str]:
        """Returns the codes of these players' rooms that have this one as their `host_room`."""
        return []

    def rename(self, present: Mapping[str, Player], now: float) -> list[Event]:
        """Gives its players their present names, by id. All change at once, so two can swap."""
        events: list[Event] = []
        for old in self.players:
            if (new := present.get(old.id, old)).name != old.name:
                self._remember_name(old, self.seq)
                self._replace_player(new)
                events.append(Renamed(new.name))
        return events

    def hide(self, removed: Set[str], now: float) -> list[Event]:
        """Takes out the players who have been removed from its `host_room`."""
        return []

    def piece_names(self, seq: int, names: Mapping[str, str]) -> Mapping[str, str]:
        """Returns what to call the pieces of an old update, given what its players are called."""
        return names

    def _replace_player(self, player: Player) -> None:
        self.seats[self.require_seat(player)] = player

    def _remember_name(self, player: Player, until: int) -> None:
        kept = [e for e in self.former_names if (e.name, e.player) != (player.name, player.id)]
        kept.append(FormerName(player.name, player.id, until))
        self.former_names[:] = kept[-_MOST_FORMER_NAMES:]

    # What it shows beside its state:

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        """Returns what this player has chosen in secret, for their own snapshot alone."""
        return None

    def notices(self) -> dict[str, Struct]:
        """Returns, by kind, what it shows outside its log. `Snapshot` needs a field for each."""
        return {}

    def progress(self, seat: int, now: float) -> Progress:
        return Progress(False, self.game)

    def outcomes(self) -> list[Outcome]:
        """Returns what a finished game adds to its players' records."""
        return []

    def table(self, name: str) -> Table | None:
        """Returns its results of that name, if it has any."""
        return None

    # The computer:

    def worker_job(self) -> WorkerJob | CodeJob | None:
        """Returns what the computer has to work out now. The same position gives an equal job."""
        return None

    def job_done(self, answer: Any, now: float) -> list[Event]:
        """Plays the answer to the current `worker_job`."""
        raise NotImplementedError

    def settle(self, answer: Any, now: float) -> list[Event]:
        """Takes the answer to `pending`, and finishes the command that set that."""
        raise NotImplementedError

    # Parents and children, which `children.py` describes:

    @property
    def parent(self) -> str | None:
        """The code of the room that has this one among its children."""
        return None

    def children(self, code: str) -> Mapping[str, Child | CallOff | None]:
        """Returns the children that it waits for, by name. None is one that it only reads.

        `code` is its own, which each child keeps as its `parent`.
        """
        return {}

    def children_changed(self, found: Mapping[str, tuple[str, "Room"]], now: float) -> list[Event]:
        """Shows it the code and a stored copy of each child, which it may have seen before."""
        return []

    # Helpers

    @property
    def players(self) -> list[Player]:
        """The people whose names it shows."""
        return [who for who in self.seats if who and not who.is_computer]

    def people(self) -> dict[int, str]:
        """Returns the ids of the seated people, by seat."""
        return {seat: who.id for seat, who in enumerate(self.seats) if who and not who.is_computer}

    def seat_of(self, player: Player) -> int | None:
        for seat, who in enumerate(self.seats):
            if who and who.id == player.id:
                return seat
        return None

    @property
    def is_listed(self) -> bool:
        """Whether it is among its players' unfinished games."""
        return True

    def own_game(self, code: str, player: Player, now: float) -> OwnGame | None:
        seat = self.seat_of(player)
        if self.phase == "over" or seat is None or seat not in self.people() or not self.is_listed:
            return None
        my_turn, about, due, clock_ms, is_away = self.progress(seat, now)
        date = None if due == inf else self.calendar.date(due)
        return OwnGame(
            code, self.game, self.phase, my_turn, about, date, clock_ms, is_away, self.resting
        )

    def require_seat(self, player: Player) -> int:
        if (seat := self.seat_of(player)) is None:
            raise Refusal(Code.NOT_SEATED, "You are not playing in this room.")
        return seat


class PermanentRoom(Room):
    """A room that every server has under a fixed code, such as the public island.

    It is always in the lobby, and goes on after `over`. It stays in memory, with no timer while it
    is unwatched and `resting` or over. It is never stored, and nor are its log and its chat. So it
    may answer an action with `Repeat(seq + 1)` and show it in its next update, to spare a crowd.
    """

    code: ClassVar[str]

    @classmethod
    @abstractmethod
    def start(cls, rng: Random, limits: Limits, now: float) -> Self: ...


def illegal(reason: str) -> Refusal:
    return Refusal(Code.ILLEGAL_ACTION, reason)
