"""What the server needs from a game. Rooms are synchronous, and are handed time and randomness."""

from abc import ABC, abstractmethod
from collections.abc import Set
from random import Random
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from fowlplay_protocol.common import Action, Phase
from fowlplay_protocol.duel import Level
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event
from fowlplay_protocol.replies import Away, State
from fowlplay_protocol.requests import Create
from fowlplay_protocol.social import Rematch, Verdict
from fowlplay_server.duel import SavedGame
from fowlplay_server.limits import Limits


class Player(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    bot: bool = False


class Repeat(NamedTuple):
    """The action was accepted before, as update `seq`, and is not done again."""

    seq: int


class Outcome(NamedTuple):
    """How a finished game went for one player, for their record."""

    player: str
    verdict: Verdict
    about: str


class Question(NamedTuple):
    """A position in which the computer has to choose."""

    game: SavedGame
    level: Level
    seed: int


COMPUTER = Player("computer", "Computer")


class Room(ABC):
    """A command that returns events has changed the room, and becomes update `seq + 1`.

    A command that raises `Refusal`, or returns no events, has changed nothing.
    """

    game: ClassVar[str]

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self.limits = limits
        self.seq = seq
        self.load(saved, now)

    @classmethod
    @abstractmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        """A new and empty room, saved. Its creator joins next."""

    @abstractmethod
    def save(self) -> bytes:
        """All that has to outlive the process, secrets included."""

    @abstractmethod
    def load(self, saved: bytes, now: float) -> None:
        """Goes back to `saved`. Deadlines start afresh, so that no downtime is charged."""

    @abstractmethod
    def view(self, now: float) -> State:
        """All that anybody may see. Nothing else about a room's game reaches the wire."""

    @property
    @abstractmethod
    def phase(self) -> Phase: ...

    @property
    @abstractmethod
    def public(self) -> bool: ...

    @property
    @abstractmethod
    def seats(self) -> list[Player | None]: ...

    @abstractmethod
    def free_seat(self, player: Player) -> int | None:
        """The seat that `player`, who has none, would get."""

    @abstractmethod
    def join(self, player: Player, breed: str | None, now: float) -> list[Event]: ...

    @abstractmethod
    def leave(self, player: Player, now: float) -> list[Event]: ...

    @abstractmethod
    def act(
        self, player: Player, action: Action, ply: int | None, now: float
    ) -> list[Event] | Repeat: ...

    @abstractmethod
    def deadline(self) -> float:
        """When `expire` is due. Every room that is not over has a deadline."""

    @abstractmethod
    def expire(self, now: float) -> list[Event]: ...

    @abstractmethod
    def call_off(self, reason: str, now: float) -> list[Event]:
        """Ends the game with no winner."""

    @property
    def resting(self) -> bool:
        """Whether it can wait for its players on disk, because nothing happens without them."""
        return False

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:  # noqa: B027
        """Tells the room who is connected. `by_choice` means that whoever has gone asked to."""

    def note_outage(self, now: float) -> None:  # noqa: B027
        """Tells the room that its players have been cut off by the server's side."""

    @property
    def players(self) -> list[Player]:
        """The people whose names it shows."""
        return [who for who in self.seats if who and who != COMPUTER]

    def expel(self, player: Player, now: float) -> list[Event]:
        """Takes one of `players`, who has been banned, out of the room as far as the game can."""
        return self.leave(player, now)

    def away(self, present: Set[str], now: float) -> tuple[Away, ...]:
        return tuple(
            Away(seat) for seat, who in enumerate(self.seats) if who and who.id not in present
        )

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        """What this player has chosen in secret, for their own snapshot alone."""
        return None

    def outcomes(self) -> list[Outcome]:
        """Once it is over. Empty for a game that was called off."""
        return []

    @property
    def rated_rules(self) -> str | None:
        """The rule set under which its outcomes are rated, if they are."""
        return None

    @property
    def forfeits(self) -> bool:
        """Whether its deadline would cost a player the game."""
        return False

    def as_rematch(self, code: str) -> tuple[str, Rematch] | None:
        """The code of the room that this one follows, and what that room's audience is told."""
        return None

    def question(self) -> Question | None:
        """What the computer has to answer, if it is the computer's turn."""
        return None

    def seat_of(self, player: Player) -> int | None:
        for seat, who in enumerate(self.seats):
            if who and who.id == player.id:
                return seat
        return None

    def _require_seat(self, player: Player) -> int:
        if (seat := self.seat_of(player)) is None:
            raise Refusal(Code.NOT_SEATED, "You are not playing in this room.")
        return seat


def illegal(reason: str) -> Refusal:
    return Refusal(Code.ILLEGAL_ACTION, reason)
