"""An island's options, actions and state, as they are sent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from fowlplay_protocol.common import HOST_SEAT as HOST_SEAT
from fowlplay_protocol.common import Action, HostedOptions, HostedState, Square
from fowlplay_protocol.common import Remove as Remove
from fowlplay_protocol.common import Start as Start

Fate = Literal["eaten", "escaped", "drowned", "starved"]

FATE_MESSAGES: dict[Fate, str] = {
    "eaten": "Eaten by the cat.",
    "escaped": "Escaped through the bridge.",
    "drowned": "Drowned outside the island.",
    "starved": "Starved Stuck inside the board.",
}

MOVE_LETTERS = "UDLR"

FARM_ANIMALS = {
    "Alpaca": "🦙", "Duck": "🦆", "Foal": "🐴", "Goat": "🐐", "Hen": "🐔", "Mouse": "🐭",
    "Ox": "🐂", "Pig": "🐷", "Rabbit": "🐰", "Sheep": "🐑", "Turtle": "🐢",
}  # fmt: skip
"""The public island's animals, with their emoji."""


class IslandOptions(HostedOptions, frozen=True, kw_only=True):
    size: int = 9
    cats: tuple[Square, Square] | None = None
    steps: int = 4
    tick_ms: Annotated[int, Meta(ge=0, le=10_000)] = 500
    hidden_cats: bool = False


class AddAnimal(Action, frozen=True, tag="add_animal"):
    name: str
    row: int
    col: int
    moves: str


class RemoveAnimal(Action, frozen=True, tag="remove_animal"):
    """A member takes back an animal of theirs, for good or to correct it."""

    name: str


class AnimalState(Struct, frozen=True, kw_only=True):
    name: str
    row: int
    col: int
    fate: Fate | None
    seat: int | None = None  # the member who brought it
    walked: str = ""  # the moves made so far; the rest are secret
    player: str | None = None  # the watcher who sent it to the public island


class Leader(Struct, frozen=True):
    """A watcher's score on the public island."""

    name: str
    points: int
    stake: int | None = None  # what an escape pays their animal on this island, if they have one


class IslandState(HostedState, frozen=True, kw_only=True, tag="island"):
    size: int
    cats: list[Square]
    bridge: Square
    step: int
    animals: list[AnimalState]
    steps: int = 4
    gone: tuple[str, ...] = ()  # members who have left their animals behind
    round: int | None = None
    ms_left: int | None = None  # the time left to choose, on the public island and in a party
    # Only the public island has the rest.
    starts: tuple[Square, ...] = ()  # while it takes animals
    wave: int | None = None  # the one that an animal sent now would join, from 1
    pays: tuple[int, ...] = ()  # the points for an escape, by wave
    penalty: int = 0  # what any other fate costs
    grass: tuple[Square, ...] = ()  # where a cat may still hide, by the footprints alone
    shivers: tuple[Square, ...] = ()  # where an animal has stood right beside a cat
    leaders: tuple[Leader, ...] = ()  # the best first
