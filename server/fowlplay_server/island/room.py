"""A shared island: members bring animals, the host starts, and the animals walk a step a tick."""

from collections import defaultdict
from random import Random

import msgspec
from msgspec import Struct

from fowlplay_protocol.codec import read
from fowlplay_protocol.common import Abort, Action, Phase, Square
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import AnimalAdded, Ended, Event, Joined, Left, Removed, Started
from fowlplay_protocol.island import (
    HOST_SEAT,
    AddAnimal,
    AnimalState,
    IslandOptions,
    IslandState,
    Remove,
    Start,
)
from fowlplay_protocol.lookalikes import look_alike
from fowlplay_protocol.requests import Create
from fowlplay_protocol.text import TooLong, clean_name, name_key, quoted
from fowlplay_server.island import Island, Walker, random_cats
from fowlplay_server.rooms.hosted import (
    Removal,
    refuse_if_removed,
    seat_to_remove,
    was_removed,
)
from fowlplay_server.rooms.room import Outcome, Player, Repeat, Room, illegal

_COUNTDOWN_SECONDS = 3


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
    hidden_cats: bool = False
    finished: bool = False
    removals: list[Removal] = []
    gone: list[Player] = []  # members who have left their animals behind


class IslandRoom(Room):
    game = "island"

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        options = read(request.options or {}, IslandOptions, Code.INVALID_OPTIONS)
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
                hidden_cats=options.hidden_cats,
            )
        )

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self._saved)

    def load(self, saved: bytes, now: float) -> None:
        self._saved = msgspec.msgpack.decode(saved, type=SavedIsland)
        self._laid_out: Island | None = None
        self._wait(now)

    @property
    def _island(self) -> Island:
        """Only when needed: walking a full island again is too dear for a look or a refusal."""
        if self._laid_out is None:
            room = self._saved
            island = Island(room.size, room.cats, room.steps, hidden_cats=room.hidden_cats)
            for animal in (entrant.animal for entrant in room.entrants):
                island.add(animal.name, animal.row, animal.col, animal.moves)
            for _ in range(room.step):
                island.tick()
            self._laid_out = island
        return self._laid_out

    def view(self, now: float) -> IslandState:
        room, island = self._saved, self._island
        seats = {who.id: seat for seat, who in enumerate(room.seats) if who}
        return IslandState(
            phase=self.phase,
            size=room.size,
            cats=list(room.cats) if room.called_off else island.cats_in_sight,
            bridge=island.board.bridge,
            step=island.step,
            animals=[
                animal_state(walker, seats.get(entrant.player or ""))
                for walker, entrant in zip(island.walkers, room.entrants, strict=True)
            ],
            steps=room.steps,
            members=tuple(who.name if who else None for who in room.seats),
            gone=tuple(who.name for who in room.gone),
            called_off=room.called_off,
        )

    @property
    def phase(self) -> Phase:
        if self._saved.called_off:
            return "over"
        if self._saved.start_seq is None:
            return "waiting"
        return "over" if self._saved.finished else "playing"

    @property
    def public(self) -> bool:
        return self._saved.public

    @property
    def seats(self) -> list[Player | None]:
        return self._saved.seats

    def free_seat(self, player: Player) -> int | None:
        if self.phase != "waiting" or was_removed(player, self._saved.removals):
            return None
        if player.id == self._saved.host:
            return HOST_SEAT
        seat = [*self.seats, None].index(None, HOST_SEAT + 1)
        return seat if seat < self.limits.members_per_island else None

    def join(self, player: Player, breed: str | None, now: float) -> list[Event]:
        if self.seat_of(player) is not None:
            return []
        refuse_if_removed(player, self._saved.removals)
        if self.phase != "waiting":
            why = "is over" if self.phase == "over" else "has already started"
            raise Refusal(Code.ROOM_FULL, f"That island's walk {why}.")
        seat = self.free_seat(player)
        if seat is None:
            reason = f"An island holds at most {self.limits.members_per_island} players."
            raise Refusal(Code.ROOM_FULL, reason, "members_per_island")
        self.seats[seat : seat + 1] = [player]
        self._saved.gone = [who for who in self._saved.gone if who.id != player.id]
        self._wait(now)
        return [Joined(seat, player.name)]

    def leave(self, player: Player, now: float) -> list[Event]:
        """Their animals stay, and walk without them."""
        seat = self.seat_of(player)
        if seat is None or self.phase != "waiting":
            return []
        self.seats[seat] = None
        if seat != HOST_SEAT and any(e.player == player.id for e in self._saved.entrants):
            self._saved.gone.append(player)
        return [Left(seat, player.name)]

    def act(
        self, player: Player, action: Action, ply: int | None, now: float
    ) -> list[Event] | Repeat:
        seat = self._require_seat(player)
        match action:
            case AddAnimal():
                return self._add(player, seat, action, now)
            case Start() | Abort() | Remove() if seat != HOST_SEAT:
                raise illegal("Only the host can do that.")
            case Start():
                return self._start(now)
            case Remove():
                return self._remove(action.name, now)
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
            for other in (entrant.animal.name for entrant in room.entrants):
                if look_alike(name, other):  # not in `Island`, which also loads older rooms
                    raise ValueError(f"There is already an animal called {quoted(other)}.")
            self._island.add(name, animal.row, animal.col, animal.moves)
        except TooLong as error:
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

    def _remove(self, name: str, now: float) -> list[Event] | Repeat:
        for who in self._saved.gone if self.phase == "waiting" else ():
            if name_key(who.name) == name_key(name):
                return self.expel(who, now)
        seat = seat_to_remove(name, self, self._saved.removals)
        if isinstance(seat, Repeat):
            return seat
        member = self.seats[seat]
        assert member
        return self.expel(member, now)

    @property
    def players(self) -> list[Player]:
        return super().players + self._saved.gone

    def expel(self, member: Player, now: float) -> list[Event]:
        """Their animals go too, unless the walk has started."""
        room = self._saved
        room.seats = [None if who == member else who for who in room.seats]
        room.gone = [who for who in room.gone if who != member]
        room.removals.append(Removal(member, self.seq + 1))
        if self.phase == "waiting":
            room.entrants = [entrant for entrant in room.entrants if entrant.player != member.id]
            self._laid_out = None
            self._wait(now)
            if member.id == room.host:  # nobody else could start it
                return [Removed(member.name), *self.call_off("aborted", now)]
        return [Removed(member.name)]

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
        self._saved.step, self._saved.finished = self._island.step, self._island.finished
        return [*events, Ended(None, "finished")] if self._saved.finished else events

    def call_off(self, reason: str, now: float) -> list[Event]:
        self._saved.called_off = reason
        return [Ended(None, reason)]

    def outcomes(self) -> list[Outcome]:
        if self._saved.called_off:
            return []
        escapes: dict[str | None, list[bool]] = defaultdict(list)
        for walker, entrant in zip(self._island.walkers, self._saved.entrants, strict=True):
            escapes[entrant.player].append(walker.fate == "escaped")
        return [Outcome(who.id, "played", _tally(escapes[who.id])) for who in self.seats if who]


def animal_state(walker: Walker, seat: int | None) -> AnimalState:
    return AnimalState(
        name=walker.name,
        row=walker.row,
        col=walker.col,
        fate=walker.fate,
        seat=seat,
        walked=walker.walked,
    )


def _tally(escapes: list[bool]) -> str:
    return f"{sum(escapes)} of {len(escapes)} escaped" if escapes else "brought no animal"
