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
"""The public island's animals, with their emoji.

Plain mode shows initials, so no two share one, and none has the cats' C or the bridge's B.
"""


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
    walked: str = ""  # the moves made so far; the rest are secret, but for `routes`


class IslandState(HostedState, frozen=True, kw_only=True, tag="island"):
    size: int
    cats: list[Square]
    bridge: Square
    step: int
    animals: list[AnimalState]
    steps: int = 4
    gone: tuple[str, ...] = ()  # members who have left their animals behind
    round: int | None = None
    routes: tuple[str, ...] = ()  # each animal's moves, on the public island only
    ms_left: int | None = None  # the time left to choose, on the public island and in a party
