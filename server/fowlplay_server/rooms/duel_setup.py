"""A duel as it is stored, and how a `create` request becomes one."""

from random import Random

from msgspec import UNSET, Struct

from fowlplay_protocol.codec import read
from fowlplay_protocol.duel import DuelOptions, Level, Result, Shot, TimeControl, TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import Create
from fowlplay_protocol.text import quoted
from fowlplay_server.duel import BREEDS, RULE_SETS, SavedGame
from fowlplay_server.rooms.room import COMPUTER, Player

_CLOCK_BETWEEN_PEOPLE = TimeControl(initial=300, increment=3)


class SavedDuel(Struct, kw_only=True, omit_defaults=True):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    rules: str
    shot: Shot | None
    public: bool
    seats: list[Player | None]
    breeds: list[str]
    first_seat: int  # the one given out first, so the creator's
    level: Level | None = None  # set if the computer plays
    seed: int = 0
    seconds_left: list[float] | None = None
    increment: float = 0
    game: SavedGame | None = None  # from the start on
    ending: Result | None = None  # a result that the rules did not give: time, resignation...
    draw_offer: int | None = None
    # A letter and a seq for each turn played, by which a repeated action is known.
    turns: str = ""
    turn_seqs: list[int] = []


class Transcript(Struct, frozen=True, kw_only=True):
    """All that it takes to play a finished duel again."""

    rules: str
    shot: Shot
    names: list[str]
    breeds: list[str]
    actions: list[TurnAction]
    seqs: list[int]  # of the update that each action made
    winner: int | None


def set_up(request: Create, rng: Random) -> SavedDuel:
    options = read(request.options or {}, DuelOptions, Code.INVALID_OPTIONS)
    if options.rules not in RULE_SETS:
        raise _unknown("rule set", options.rules, list(RULE_SETS))
    check_breed(request.breed)  # now, so that it is refused ahead of any limit
    duel = SavedDuel(
        rules=options.rules,
        shot=options.shot,
        public=options.public,
        seats=[None, None],
        breeds=["plain", "plain"],
        first_seat=options.seat,
    )
    computer_breed = check_breed(options.computer_breed, default=rng.choice(list(BREEDS)))
    if options.opponent == "computer":
        duel.seats[1 - options.seat] = COMPUTER
        duel.breeds[1 - options.seat] = computer_breed
        duel.level, duel.seed = options.level, rng.getrandbits(32)
    clock = options.clock
    if clock is UNSET:
        clock = _CLOCK_BETWEEN_PEOPLE if options.opponent == "human" else None
    if clock:
        duel.seconds_left, duel.increment = [clock.initial] * 2, clock.increment
    return duel


def check_breed(breed: str | None, default: str = "plain") -> str:
    if breed is not None and breed not in BREEDS:
        raise _unknown("breed", breed, list(BREEDS))
    return breed or default


def _unknown(what: str, name: str, choices: list[str]) -> Refusal:
    return Refusal(
        Code.INVALID_OPTIONS,
        f"There is no {what} {quoted(name)}. Choose from {', '.join(choices)}.",
    )
