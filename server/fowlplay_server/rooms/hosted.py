"""The base class of rooms that have a host, who starts the game and can remove members."""

from abc import abstractmethod
from typing import ClassVar, Protocol

from msgspec import Struct

from fowlplay_protocol.common import HOST_SEAT, Abort, Action, Remove, Start
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Ended, Event, Joined, Left, Removed
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_protocol.text import name_key, quoted
from fowlplay_server.player import Player
from fowlplay_server.rooms.room import Repeat, Room, illegal

HOST_ACTIONS = Start, Abort, Remove


class Removal(Struct, frozen=True):
    """Who was sent away, and in which update. It is a stored format."""

    player: Player
    seq: int


class SavedHosted(Protocol):
    """The fields that a hosted room's saved state has to have."""

    removals: list[Removal]
    start_seq: int | None
    called_off: str | None

    @property
    def host(self) -> str | None: ...


class HostedRoom(Room):
    """Members join until the host starts. The host has seat 0, and can abort or remove a member."""

    noun: ClassVar[str]
    """What refusals call the game, as in "The party has started"."""
    _saved: SavedHosted

    @property
    @abstractmethod
    def _capacity(self) -> tuple[int, str | None]:
        """The most seats, and the name of the limit that sets that, if one does."""

    @abstractmethod
    def _set_seat(self, seat: int, player: Player | None, now: float) -> None:
        """Fills or frees a seat before the start. The seat may be one past the last."""

    @abstractmethod
    def _drop_member(self, member: Player, now: float) -> None:
        """Takes one of `players` out of the game for good, before or after the start."""

    @abstractmethod
    def _begin(self, now: float) -> list[Event]:
        """Starts the game, which includes setting `start_seq`."""

    @abstractmethod
    def _play(self, player: Player, seat: int, action: Action, now: float) -> list[Event] | Repeat:
        """Takes any action but the host's three."""

    def free_seat(self, player: Player) -> int | None:
        if self.phase != "waiting" or self._was_removed(player):
            return None
        if player.id == self._saved.host:
            return HOST_SEAT
        seat = [*self.seats, None].index(None, HOST_SEAT + 1)
        return seat if seat < self._capacity[0] else None

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        if self._was_removed(player):
            raise Refusal(Code.NOT_ALLOWED, "The host has removed you from that room.")
        if self.phase != "waiting":
            why = "is over" if self.phase == "over" else "has already started"
            raise Refusal(Code.ROOM_FULL, f"That {self.noun} {why}.")
        if (seat := self.free_seat(player)) is None:
            most, limit = self._capacity
            raise Refusal(Code.ROOM_FULL, f"That {self.game} is full, with {most} players.", limit)
        self._set_seat(seat, player, now)
        return [Joined(seat, player.name)]

    def leave(self, player: Player, now: float) -> list[Event]:
        seat = self.seat_of(player)
        if seat is None or self.phase != "waiting":
            return []
        self._set_seat(seat, None, now)
        return [Left(seat, player.name)]

    def act(self, player: Player, request: Act, now: float) -> list[Event] | Repeat:
        seat, saved = self.require_seat(player), self._saved
        match request.action:
            case Start() | Abort() | Remove() if seat != HOST_SEAT:
                raise illegal("Only the host can do that.")
            case Start() if saved.start_seq is not None:
                return Repeat(saved.start_seq)
            case Start():
                self._require_waiting()
                return self._begin(now)
            case Abort() if saved.called_off == "aborted":
                return Repeat(self.seq)
            case Abort():
                self._require_waiting()
                return self.call_off("aborted", now)
            case Remove(name):
                return self._remove(name, now)
        return self._play(player, seat, request.action, now)

    def expel(self, player: Player, now: float) -> list[Event]:
        self._saved.removals.append(Removal(player, self.seq + 1))
        self._drop_member(player, now)
        if player.id == self._saved.host and self.phase == "waiting":  # nobody else can start it
            return [Removed(player.name), *self.call_off("aborted", now)]
        return [Removed(player.name)]

    def call_off(self, reason: str, now: float) -> list[Event]:
        self._saved.called_off = reason
        return [Ended(None, reason)]

    def _remove(self, name: str, now: float) -> list[Event] | Repeat:
        member = next((who for who in self.players if name_key(who.name) == name_key(name)), None)
        if member is None:
            for removal in self._saved.removals:
                if name_key(removal.player.name) == name_key(name):
                    return Repeat(removal.seq)
            raise illegal(f"No member here is called {quoted(name)}.")
        if self.phase == "over":
            raise illegal("The game is over.")
        if member.id == self._saved.host:
            raise illegal("The host cannot be removed.")
        return self.expel(member, now)

    def _was_removed(self, player: Player) -> bool:
        return any(removal.player.id == player.id for removal in self._saved.removals)

    def _require_waiting(self) -> None:
        if self.phase != "waiting":
            why = "is over" if self.phase == "over" else "has started"
            raise illegal(f"The {self.noun} {why}.")
