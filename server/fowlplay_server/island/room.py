"""A shared island: members bring animals, the host starts, and the animals walk a step a tick."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from random import Random
from typing import Any, ClassVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fowlplay_protocol.codec import read
from fowlplay_protocol.common import HOST_SEAT, Action, Phase, Square, Start
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import AnimalAdded, AnimalRemoved, Ended, Event, Started
from fowlplay_protocol.island import (
    AddAnimal,
    AnimalState,
    IslandOptions,
    IslandState,
    RemoveAnimal,
)
from fowlplay_protocol.island_layout import SIZES
from fowlplay_protocol.lookalikes import NameSet
from fowlplay_protocol.narration import counted
from fowlplay_protocol.requests import Create
from fowlplay_protocol.text import TooLong, clean_name, name_key, quoted
from fowlplay_server.island import Island, Walker, random_cats
from fowlplay_server.player import Outcome, Player, removed_name
from fowlplay_server.rooms.hosted import HOST_ACTIONS, HostedRoom, Newcomer, SavedHosted
from fowlplay_server.rooms.room import Progress, Repeat, illegal

_COUNTDOWN_SECONDS = 3


class Entrant(Struct, frozen=True):
    """An animal, with who brought it and in which update."""

    animal: AddAnimal
    player: str | None
    seq: int


class HiddenAnimal(Struct, frozen=True, array_like=True):
    """The name that a removed member's animal has in the log up to `until`, and the one to show."""

    name: str
    shown: str
    until: int


class SavedIsland(SavedHosted, kw_only=True):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    size: int
    cats: tuple[Square, Square]
    steps: int
    tick_ms: int
    public: bool
    seats: list[Player | None]
    entrants: list[Entrant]
    step: int = 0
    hidden_cats: bool = False
    finished: bool = False
    gone: list[Player] = msgspec.field(default_factory=list)  # who left their animals behind
    hidden_animals: list[HiddenAnimal] = msgspec.field(default_factory=list)
    taken_back: list[Entrant] = msgspec.field(default_factory=list)  # whose names are in the log


class IslandRoom(HostedRoom):
    game = "island"
    noun = "walk"
    actions = (AddAnimal, RemoveAnimal, *HOST_ACTIONS)
    own_offers = (AddAnimal,)
    has_rounds = False
    state = IslandState
    choices: ClassVar = {"size": list(SIZES)}
    saved_type = SavedIsland
    _saved: SavedIsland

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
                entry=options.entry,
            )
        )

    def load(self, saved: bytes, now: float) -> None:
        super().load(saved, now)
        self._laid_out: Island | None = None
        self._names: NameSet | None = None  # of the animals, from when one is next added
        self._wait(now)

    @property
    def _island(self) -> Island:
        """The island as it stands. It is laid out lazily, since a full one is slow to replay."""
        if self._laid_out is None:
            room = self._saved
            island = Island(room.size, room.cats, room.steps, hidden_cats=room.hidden_cats)
            for animal in (entrant.animal for entrant in room.entrants):
                island.add(animal.name, animal.row, animal.col, animal.moves)
            island.skip(room.step)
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
            **self._hosted_fields(),
        )

    def progress(self, seat: int, now: float) -> Progress:
        if self.phase != "waiting":
            return Progress(False, f"step {self._saved.step} of {self._saved.steps}")
        line, player = super().progress(seat, now), self.people()[seat]
        has_animal = any(entrant.player == player for entrant in self._saved.entrants)
        return line if has_animal else Progress(True, "add your animal", line.due)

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
    def about(self) -> str:
        return f"{counted(self._saved.steps, 'move')} each"

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        """A member gets their waiting animals' moves back, so that they can correct them."""
        secrets = super().secrets_of(player) or {}
        own = {e.animal.name: e.animal.moves for e in self._saved.entrants if e.player == player.id}
        if own and self.phase == "waiting" and self.seat_of(player) is not None:
            secrets["moves"] = own
        return secrets or None

    @property
    def players(self) -> list[Player]:
        return super().players + self._saved.gone

    @property
    def _capacity(self) -> tuple[int, str | None]:
        return self.limits.members_per_island, "members_per_island"

    def _seat(self, seat: int, newcomer: Newcomer, now: float) -> None:
        room = self._saved
        room.gone = [who for who in room.gone if who.id != newcomer.player.id]
        room.seats[seat : seat + 1] = [newcomer.player]
        self._wait(now)

    def _unseat(self, seat: int) -> None:
        """A member who leaves is remembered, because their animals stay and walk without them."""
        room = self._saved
        left = room.seats[seat]
        if seat != HOST_SEAT and left and any(each.player == left.id for each in room.entrants):
            room.gone.append(left)
        room.seats[seat] = None

    def _drop_member(self, member: Player, now: float) -> None:
        """Their animals go too, unless the walk has started."""
        room = self._saved
        room.seats = [None if who == member else who for who in room.seats]
        room.gone = [who for who in room.gone if who != member]
        self._hide_animals(member)
        self._laid_out = self._names = None
        if self.phase == "waiting":
            room.entrants = [entrant for entrant in room.entrants if entrant.player != member.id]
            self._wait(now)

    def _hide_animals(self, member: Player) -> None:
        """Takes away the names of a removed member's animals, since those are their words too."""
        room = self._saved
        taken = {entrant.animal.name for entrant in room.entrants}
        taken.update(each.shown for each in room.hidden_animals)
        free = (name for name in map(removed_name, count(1)) if name not in taken)
        for entrant in room.taken_back:
            if entrant.player == member.id:
                room.hidden_animals.append(
                    HiddenAnimal(entrant.animal.name, next(free), entrant.seq)
                )
        for index, entrant in enumerate(room.entrants):
            if entrant.player == member.id:
                animal = replace(entrant.animal, name=next(free))
                room.hidden_animals.append(HiddenAnimal(entrant.animal.name, animal.name, self.seq))
                room.entrants[index] = replace(entrant, animal=animal)

    def piece_names(self, seq: int, names: Mapping[str, str]) -> Mapping[str, str]:
        hidden = reversed(self._saved.hidden_animals)
        return {each.name: each.shown for each in hidden if each.until >= seq}

    def _replace_player(self, player: Player) -> None:
        room = self._saved
        room.gone = [player if who.id == player.id else who for who in room.gone]
        room.seats = [player if who and who.id == player.id else who for who in room.seats]

    def _objection(self, kind: type[Action], seat: int) -> str | None:
        if kind is Start and self.phase == "waiting" and not self._saved.entrants:
            return "Add at least one animal before you start."
        if kind is AddAnimal and self.phase == "playing":
            return "The walk has started."
        return super()._objection(kind, seat)

    def _play(self, player: Player, seat: int, action: Action, now: float) -> list[Event] | Repeat:
        if isinstance(action, RemoveAnimal):
            return self._take_back(player, seat, action.name)
        if not isinstance(action, AddAnimal):
            raise illegal("That cannot be done on an island.")
        room = self._saved
        try:
            name = clean_name(action.name, self.limits.name_length)
            animal = AddAnimal(name, action.row, action.col, action.moves)
            for entrant in room.entrants:
                if (entrant.animal, entrant.player) == (animal, player.id):
                    return Repeat(entrant.seq)
            self._require(AddAnimal, seat)
            if len(room.entrants) >= self.limits.animals_per_island:
                reason = f"An island holds at most {self.limits.animals_per_island} animals."
                raise Refusal(Code.ROOM_FULL, reason, "animals_per_island")
            self._names = self._names or NameSet(entrant.animal.name for entrant in room.entrants)
            if other := self._names.look_alike(name):  # not in `Island`, which loads older rooms
                raise ValueError(f"There is already an animal called {quoted(other)}.")
            self._island.add(name, animal.row, animal.col, animal.moves)
        except TooLong as error:
            raise Refusal(Code.ILLEGAL_ACTION, str(error), "name_length") from None
        except ValueError as error:
            raise illegal(str(error)) from None
        self._names.add(name)
        room.entrants.append(Entrant(animal, player.id, self.seq + 1))
        self._wait(now)
        return [AnimalAdded(name, seat)]

    def _take_back(self, player: Player, seat: int, name: str) -> list[Event] | Repeat:
        def is_meant(entrant: Entrant) -> bool:
            return entrant.player == player.id and name_key(entrant.animal.name) == name_key(name)

        room = self._saved
        if not (entrant := next(filter(is_meant, room.entrants), None)):
            if earlier := next(filter(is_meant, room.taken_back), None):
                return Repeat(earlier.seq)
            raise illegal(f"You have no animal called {quoted(name)}.")
        self._require(AddAnimal, seat)
        others = [
            e for e in room.taken_back if not is_meant(e) or e.animal.name != entrant.animal.name
        ]
        if len(others) >= self.limits.animals_per_island:
            reason = "Too many animals have been taken back from this island."
            raise Refusal(Code.ROOM_FULL, reason, "animals_per_island")
        room.entrants.remove(entrant)
        room.taken_back = [*others, replace(entrant, seq=self.seq + 1)]
        self._laid_out = self._names = None
        return [AnimalRemoved(entrant.animal.name, seat)]

    def _begin(self, now: float) -> list[Event]:
        self._saved.start_seq = self.seq + 1
        self._wait(now)
        return [Started(round((self._due - now) * 1000))]

    def _wait(self, now: float) -> None:
        """Waits for the start, or counts down to the next tick, which gives people time to look."""
        if self.phase == "waiting":
            self._due = now + self.limits.waiting_seconds
        else:
            self._due = now + (_COUNTDOWN_SECONDS if self._saved.tick_ms else 0)

    def _game_deadline(self) -> float:
        return self._due

    def _game_expire(self, now: float) -> list[Event]:
        if self.phase == "waiting":
            return self.call_off("expired", now)
        self._due = now + self._saved.tick_ms / 1000
        events = self._island.tick()
        self._saved.step, self._saved.finished = self._island.step, self._island.finished
        return [*events, Ended(None, "finished")] if self._saved.finished else events

    def outcomes(self) -> list[Outcome]:
        if self._saved.called_off:
            return []
        escapes: dict[str | None, list[bool]] = defaultdict(list)
        for walker, entrant in zip(self._island.walkers, self._saved.entrants, strict=True):
            escapes[entrant.player].append(walker.fate == "escaped")
        return [Outcome(who.id, "played", _describe(escapes[who.id])) for who in self.seats if who]


def animal_state(walker: Walker, seat: int | None) -> AnimalState:
    return AnimalState(
        name=walker.name,
        row=walker.row,
        col=walker.col,
        fate=walker.fate,
        seat=seat,
        walked=walker.walked,
    )


def _describe(escapes: list[bool]) -> str:
    return f"{sum(escapes)} of {len(escapes)} escaped" if escapes else "brought no animal"
