"""An island party's options, actions and state, as they are sent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from fowlplay_protocol.common import Action, HostedOptions, Square
from fowlplay_protocol.island import IslandState

MOST_PLAYERS = 30

Stage = Literal["planning", "walking", "scores"]


class PartyOptions(HostedOptions, frozen=True, kw_only=True):
    rounds: Annotated[int, Meta(ge=1, le=60)] | None = None
    plan_seconds: Annotated[int, Meta(ge=5, le=600)] = 30
    fill_to: Annotated[int, Meta(ge=2, le=MOST_PLAYERS)] = 4
    tick_ms: Annotated[int, Meta(ge=0, le=10_000)] = 500
    host_plays: bool = True


class PlaceCats(Action, frozen=True, tag="place_cats"):
    round: int
    cats: tuple[Square, Square]


class PlanRoute(Action, frozen=True, tag="plan_route"):
    round: int
    moves: str


PartyAction = PlaceCats | PlanRoute


class Score(Struct, frozen=True, kw_only=True):
    """A line of the scoreboard."""

    seat: int
    place: int  # from 1; shared only when the tie-break is equal too
    points: int
    gained: int  # in this round, once it has been walked
    escape_moves: int  # the moves in all their escapes; fewer wins a tie
    computer: bool
    ready: bool
    idle: bool  # let the last timer run out, so a stand-in played


class PartyState(IslandState, frozen=True, kw_only=True, tag="party"):
    """A party's state. The island is the current round's, and animals have their players' names."""

    stage: Stage | None = None
    rounds: int | None = None
    keeper: int | None = None
    escape_points: int = 0
    meal_points: int = 0
    scores: tuple[Score, ...] = ()  # the leader first
    safe: tuple[Square, ...] = ()  # where no cat may be put in this round
    host_plays: bool = True  # if not, seat 0 has no animal and no score
    paused: bool = False
    keepers: tuple[int, ...] = ()  # the seats that keep the cats in the rounds to come
