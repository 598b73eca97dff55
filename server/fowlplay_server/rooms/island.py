"""A shared island: members bring animals, the host starts, and the animals walk a step a tick."""

from random import Random

import msgspec
from msgspec import Struct

from fowlplay_protocol.codec import read
from fowlplay_protocol.common import Abort, Action, Phase, Square
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import AnimalAdded, Ended, Event, Joined, Left, Started
from fowlplay_protocol.island import AddAnimal, AnimalState, IslandOptions, IslandState, Start
from fowlplay_protocol.requests import Create
from fowlplay_protocol.text import NameTooLong, clean_name
from fowlplay_server.island import Island, random_cats
from fowlplay_server.rooms.room import Player, Repeat, Room, illegal

_COUNTDOWN_SECONDS = 3
_HOST_SEAT = 0


class Entrant(Struct, frozen=True):
    """An animal, with who brought it and in which update."""

    animal: AddAnimal
    player: str | None
    seq: int


class SavedIsland(Struct, kw_only=True, omit_defaults=True):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    size: int
    cats: tuple[Square, Square]
    steps: int
    tick_ms: int
    public: bool
    host: str | None
    seats: list[Player | None]
    entrants: list[Entrant]
    start_seq: int | None = None
    step: int = 0
    called_off: str | None = None


class IslandRoom(Room):
    game = "island"

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        options = read(request.options or {}, IslandOptions, Code.INVALID_OPTIONS)
        if options.hidden_cats:
            raise Refusal(Code.INVALID_OPTIONS, "This server cannot hide the cats.")
        try:
            cats = options.cats or random_cats(options.size, rng)
            Island(options.size, cats, options.steps)
        except ValueError as error:
            raise Refusal(Code.INVALID_OPTIONS, str(error)) from None
        return msgspec.msgpack.encode(
            SavedIsland(
                size=options.size,
                cats=cats,
                steps=options.steps,
                tick_ms=options.tick_ms,
                public=options.public,
                host=creator.id,
                seats=[None],
                entrants=[],
            )
        )

    def save(self) -> bytes:
        self._saved.step = self._island.step
        return msgspec.msgpack.encode(self._saved)

    def load(self, saved: bytes, now: float) -> None:
        self._saved = room = msgspec.msgpack.decode(saved, type=SavedIsland)
        self._island = Island(room.size, room.cats, room.steps)
        for animal in (entrant.animal for entrant in room.entrants):
            self._island.add(animal.name, animal.row, animal.col, animal.moves)
        for _ in range(room.step):
            self._island.tick()
        self._wait(now)

    def view(self, now: float) -> IslandState:
        room, island = self._saved, self._island
        seats = {who.id: seat for seat, who in enumerate(room.seats) if who}
        return IslandState(
            phase=self.phase,
            size=room.size,
            cats=list(room.cats),
            bridge=island.board.bridge,
            step=island.step,
            animals=[
                AnimalState(
                    name=walker.name,
                    row=walker.row,
                    col=walker.col,
                    fate=walker.fate,
                    seat=seats.get(entrant.player or ""),
                    walked=walker.walked,
                )
                for walker, entrant in zip(island.walkers, room.entrants, strict=True)
            ],
            steps=room.steps,
            members=tuple(who.name if who else None for who in room.seats),
            called_off=room.called_off,
        )

    @property
    def phase(self) -> Phase:
        if self._saved.called_off:
            return "over"
        if self._saved.start_seq is None:
            return "waiting"
        return "over" if self._island.finished else "playing"

    @property
    def public(self) -> bool:
        return self._saved.public

    @property
    def seats(self) -> list[Player | None]:
        return self._saved.seats

    def free_seat(self, player: Player) -> int | None:
        if self.phase != "waiting":
            return None
        if player.id == self._saved.host:
            return _HOST_SEAT
        seat = [*self.seats, None].index(None, _HOST_SEAT + 1)
        return seat if seat < self.limits.members_per_island else None

    def join(self, player: Player, breed: str | None, now: float) -> list[Event]:
        if self.seat_of(player) is not None:
            return []
        if self.phase != "waiting":
            why = "is over" if self.phase == "over" else "has already started"
            raise Refusal(Code.ROOM_FULL, f"That island's walk {why}.")
        seat = self.free_seat(player)
        if seat is None:
            reason = f"An island holds at most {self.limits.members_per_island} players."
            raise Refusal(Code.ROOM_FULL, reason, "members_per_island")
        self.seats[seat : seat + 1] = [player]
        self._wait(now)
        return [Joined(seat, player.name)]

    def leave(self, player: Player, now: float) -> list[Event]:
        """Their animals stay, and walk without them."""
        seat = self.seat_of(player)
        if seat is None or self.phase != "waiting":
            return []
        self.seats[seat] = None
        return [Left(seat, player.name)]

    def act(
        self, player: Player, action: Action, ply: int | None, now: float
    ) -> list[Event] | Repeat:
        seat = self._require_seat(player)
        match action:
            case AddAnimal():
                return self._add(player, seat, action, now)
            case Start() | Abort() if seat != _HOST_SEAT:
                raise illegal("Only the host can do that.")
            case Start():
                return self._start(now)
            case Abort() if self._saved.called_off == "aborted":
                return Repeat(self.seq)
            case Abort():
                self._require_waiting()
                return self.call_off("aborted", now)
        raise illegal("That cannot be done on an island.")

    def _add(self, player: Player, seat: int, asked: AddAnimal, now: float) -> list[Event] | Repeat:
        room = self._saved
        try:
            name = clean_name(asked.name, self.limits.name_length)
            animal = AddAnimal(name, asked.row, asked.col, asked.moves)
            for entrant in room.entrants:
                if (entrant.animal, entrant.player) == (animal, player.id):
                    return Repeat(entrant.seq)
            self._require_waiting()
            if len(room.entrants) >= self.limits.animals_per_island:
                reason = f"An island holds at most {self.limits.animals_per_island} animals."
                raise Refusal(Code.ROOM_FULL, reason, "animals_per_island")
            self._island.add(name, animal.row, animal.col, animal.moves)
        except NameTooLong as error:
            raise Refusal(Code.ILLEGAL_ACTION, str(error), "name_length") from None
        except ValueError as error:
            raise illegal(str(error)) from None
        room.entrants.append(Entrant(animal, player.id, self.seq + 1))
        self._wait(now)
        return [AnimalAdded(name, seat)]

    def _start(self, now: float) -> list[Event] | Repeat:
        if self._saved.start_seq is not None:
            return Repeat(self._saved.start_seq)
        self._require_waiting()
        if not self._saved.entrants:
            raise illegal("Add at least one animal before you start.")
        self._saved.start_seq = self.seq + 1
        self._wait(now)
        return [Started(round((self._due - now) * 1000))]

    def _require_waiting(self) -> None:
        if self.phase != "waiting":
            raise illegal("The walk is over." if self.phase == "over" else "The walk has started.")

    def _wait(self, now: float) -> None:
        """Waits for the start, or counts down to the next tick, which gives people time to look."""
        if self.phase == "waiting":
            self._due = now + self.limits.waiting_seconds
        else:
            self._due = now + (_COUNTDOWN_SECONDS if self._saved.tick_ms else 0)

    def deadline(self) -> float:
        return self._due

    def expire(self, now: float) -> list[Event]:
        if self.phase == "waiting":
            return self.call_off("expired", now)
        self._due = now + self._saved.tick_ms / 1000
        events = self._island.tick()
        return [*events, Ended(None, "finished")] if self._island.finished else events

    def call_off(self, reason: str, now: float) -> list[Event]:
        self._saved.called_off = reason
        return [Ended(None, reason)]
