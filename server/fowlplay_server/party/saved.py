"""All that there is to know about a party, and the part of it that everybody may see."""

from bisect import bisect_right
from typing import Any

from msgspec import Struct

from fowlplay_protocol.common import HOST_SEAT, Phase
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.party import PartyAction, PartyOptions, PartyState, Score, Stage
from fowlplay_server.island.room import animal_state
from fowlplay_server.party.layout import BRIDGE, SIZE, STEPS, safe_squares
from fowlplay_server.party.round import Round, keeper_of
from fowlplay_server.party.scoring import ESCAPE_POINTS, meal_points, usual_rounds
from fowlplay_server.player import Player
from fowlplay_server.rooms.hosted import SavedHosted


class Guest(Struct, omit_defaults=True):
    name: str
    player: Player | None = None  # None for the computer
    points: int = 0
    gained: int = 0
    escape_moves: int = 0
    idle: bool = False
    choice: PartyAction | None = None  # the latest, as it was sent
    choice_seq: int = 0

    @property
    def merit(self) -> tuple[int, int]:
        return self.points, -self.escape_moves


class SavedParty(SavedHosted, kw_only=True):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    options: PartyOptions
    seed: str
    seats: list[Guest | None]  # from the start on, none is empty
    round: Round | None = None
    stage: Stage | None = None
    paused: bool = False
    last_round: int | None = None  # set if the host has cut the party short
    stopped: bool = False  # in the middle of that round

    @property
    def guests(self) -> dict[int, Guest]:
        """Those who play, by seat."""
        seats = {seat: guest for seat, guest in enumerate(self.seats) if guest}
        if not self.options.host_plays:
            seats.pop(HOST_SEAT, None)
        return seats

    @property
    def names(self) -> list[str]:
        return [guest.name for guest in self.seats if guest]

    @property
    def rounds(self) -> int:
        usual = usual_rounds(max(len(self.guests), self.options.fill_to))
        return self.last_round or self.options.rounds or usual

    @property
    def phase(self) -> Phase:
        if self.called_off or self.stopped:
            return "over"
        if self.round is None:
            return "waiting"
        return "over" if (self.stage, self.round.number) == ("scores", self.rounds) else "playing"

    def scores(self) -> tuple[Score, ...]:
        guests, round = self.guests, self.round
        merits = sorted(guest.merit for guest in guests.values())
        lines = (
            Score(
                seat=seat,
                place=1 + len(merits) - bisect_right(merits, guest.merit),
                points=guest.points,
                gained=guest.gained,
                escape_moves=guest.escape_moves,
                computer=guest.player is None,
                ready=round is not None and (guest.player is None or round.has_chosen(seat)),
                idle=guest.idle,
            )
            for seat, guest in guests.items()
        )
        return tuple(sorted(lines, key=lambda line: line.place))

    def keepers(self) -> tuple[int, ...]:
        """Returns who keeps the cats in each round that is still to come."""
        if self.round is None or self.phase == "over":
            return ()
        seats = list(self.guests)
        return tuple(keeper_of(n + 1, seats) for n in range(self.round.number, self.rounds))

    def view(self, ms_left: int | None, **hosted_fields: Any) -> PartyState:
        """Returns the public state. While people choose, it shows only who is ready."""
        round, names, cats, animals = self.round, self.names, [], []
        if round and self.stage == "planning":
            animals = [
                AnimalState(name=names[seat], row=row, col=col, fate=None, seat=seat)
                for seat, (row, col) in round.starts.items()
            ]
        elif round:
            island = round.island(names)
            cats = island.cats_in_sight
            animals = list(map(animal_state, island.walkers, round.starts))
        return PartyState(
            phase=self.phase,
            size=SIZE,
            cats=cats,
            bridge=BRIDGE,
            step=round.step if round else 0,
            animals=animals,
            steps=STEPS,
            members=tuple(guest.name if guest else None for guest in self.seats),
            round=round.number if round else None,
            called_off=self.called_off,
            stage=self.stage,
            rounds=self.rounds,
            keeper=round.keeper if round else None,
            ms_left=ms_left if (self.phase, self.stage) == ("playing", "planning") else None,
            escape_points=ESCAPE_POINTS,
            meal_points=meal_points(max(len(self.guests), self.options.fill_to) - 1),
            scores=self.scores(),
            safe=safe_squares(round.starts.values()) if round and self.stage == "planning" else (),
            host_plays=self.options.host_plays,
            paused=self.paused,
            keepers=self.keepers(),
            **hosted_fields,
        )
