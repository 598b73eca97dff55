"""A duel's options, actions and state, as they are sent."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from fowlplay_protocol.common import NO_OFFERS, Action, Offers, Options, Phase, Square

Facing = Literal["up", "right", "down", "left"]
Level = Literal["easy", "normal", "hard"]
Shot = Literal["exact", "lane"]


class TimeControl(Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds on each clock at the start, and seconds added after each turn."""

    initial: Annotated[float, Meta(gt=0, le=86_400)]
    increment: Annotated[float, Meta(ge=0, le=3_600)] = 0


USUAL_CLOCK = TimeControl(initial=300, increment=3)  # between people


class DuelOptions(Options, frozen=True, kw_only=True):
    rules: str = "classic"
    shot: Shot | None = None
    opponent: Literal["human", "computer"] = "human"
    level: Level = "normal"
    computer_breed: str | None = None
    seat: Annotated[int, Meta(ge=0, le=1)] = 0
    clock: TimeControl | UnsetType | None = UNSET  # omit it for the default; nil means no clock
    days: Annotated[int, Meta(ge=1, le=14)] | None = None  # for each turn, in place of a clock
    rung: Annotated[int, Meta(ge=1, le=10)] | None = None  # that rival of the ladder
    puzzle: Annotated[int, Meta(ge=1)] | Literal["today"] | None = None


class Move(Action, frozen=True, tag="move"):
    pass


class Fire(Action, frozen=True, tag="fire"):
    pass


class Turn(Action, frozen=True, tag="turn"):
    direction: Facing


class Special(Action, frozen=True, tag="special"):
    pass


class Resign(Action, frozen=True, omit_defaults=True, tag="resign"):
    crashed: bool = False  # its bot has, which the result then says


class Draw(Action, frozen=True, tag="draw"):
    """Offers a draw, or accepts the one on offer."""


class Claim(Action, frozen=True, tag="claim"):
    """Wins a duel whose rival has been away for too long."""


class PlayOut(Action, frozen=True, tag="play_out"):
    """Has the server play this seat's remaining turns, once the winner is certain."""


TurnAction = Move | Fire | Turn | Special
"""The actions that use up a turn."""


class Result(Struct, frozen=True):
    winner: int | None
    reason: str


class BreedInfo(Struct, frozen=True, kw_only=True):
    name: str
    family: str
    description: str
    hp: int
    damage: int
    range: int
    stride: int
    special: str | None
    specials: int


class Traits(Struct, frozen=True):
    """What is public of a user's own breed. A bot can look ahead with it."""

    parent: str  # the built-in breed or family that it extends
    numbers: dict[str, bool | int | str | None]
    hooks: tuple[str, ...]  # those that it replaces


class ChickenState(Struct, frozen=True, kw_only=True):
    name: str
    breed: str
    row: int
    col: int
    facing: Facing
    hp: int
    max_hp: int
    aim: list[Square]
    specials_left: int
    special: str | None = None  # what its special is called
    status: tuple[str, ...] = ()  # temporary conditions to show, such as "reloading"
    bot: bool = False
    idle_warning: bool = False  # its free idle turn is used: the next one costs a hit point
    fuse: tuple[Square, ...] = ()  # the eggs joined to it under fuse rules, the nearest first
    on_target: bool = False  # its shot would land now
    hits_taken: int = 0
    conditions: dict[str, int] = {}  # how many more of its own turns each one lasts
    traits: Traits | None = None  # unless its breed is built in


class Puzzle(Struct, frozen=True):
    """The duel has to be won within `turns` of the player's own, and the replies to them."""

    number: int | None  # nil for a position from a review
    turns: int
    turns_left: int
    today: bool = False  # it counts as the daily puzzle


class DuelState(Struct, frozen=True, kw_only=True, tag_field="game", tag="duel"):
    phase: Phase
    ply: int
    turn: int
    chickens: list[ChickenState | None]
    legal: list[TurnAction]
    clocks: list[int] | None
    result: Result | None
    size: int = 10
    eggs: tuple[Square, ...] = ()
    rules: str = "classic"
    shot: str = "exact"
    computer: int | None = None  # the computer's seat
    level: str | None = None  # how well the computer plays
    quiet_turns_left: int | None = None  # turns without a hit until hit points decide
    rated: bool = False
    score: tuple[int, int] | None = None  # wins by seat over a run of rematches, this duel included
    draw_offer: int | None = None  # the seat whose offer stands
    numbers: str | None = None  # the rule set whose numbers the breeds have
    certain_winner: int | None = None  # in a walled-off egg duel, who wins if they play it right
    playing_out: tuple[int, ...] = ()  # the seats whose remaining turns the server plays
    tournament: str | None = None  # the code of the tournament that it is part of
    days: int | None = None  # for each turn of a slow duel
    due: float | None = None  # the date by which a turn with no clock has to be taken
    rung: int | None = None
    counts: bool = False  # a win goes on the player's ladder
    hinted: bool = False  # so it earns no star
    puzzle: Puzzle | None = None
    offers: Offers = NO_OFFERS
