"""How a request becomes a duel."""

from collections.abc import Mapping
from random import Random
from typing import Literal

import msgspec
from msgspec import UNSET

from fowlplay_protocol.codec import read
from fowlplay_protocol.duel import (
    USUAL_CLOCK,
    DuelOptions,
    TimeControl,
)
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import Create
from fowlplay_protocol.text import quoted
from fowlplay_server.duel import (
    BREEDS,
    RULE_SETS,
    Game,
    offered_breeds,
    puzzles,
)
from fowlplay_server.duel.ladder import RIVALS, nearest_level
from fowlplay_server.duel.openings import opening
from fowlplay_server.duel.referee import ReportedGame
from fowlplay_server.duel.saved import BY_LETTER, SavedDuel, SavedPuzzle
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.player import COMPUTER, Player

_TODAY = 0  # in place of a puzzle's number


def set_up(request: Create, rng: Random) -> SavedDuel:
    options = read(request.options or {}, DuelOptions, Code.INVALID_OPTIONS)
    check_breed(request.breed)  # now, so that it is refused ahead of any limit
    if options.rung or options.puzzle:
        options = _for_playing_alone(options, request.options or {})
    if options.puzzle:
        return set_up_puzzle(_shipped(options.puzzle), options.public)
    duel = SavedDuel(
        rules=check_rules(options.rules),
        shot=options.shot,
        public=options.public,
        seats=[None, None],
        breeds=["plain", "plain"],
        first_seat=options.seat,
    )
    computer_breed = check_breed(options.computer_breed, default=rng.choice(list(BUILT_IN)))
    if options.opponent == "computer":
        duel.seats[1 - options.seat] = COMPUTER
        duel.breeds[1 - options.seat] = computer_breed
        duel.level, duel.seed = options.level, rng.getrandbits(32)
    if options.rung:
        rival = RIVALS[options.rung - 1]
        duel.seats[1 - options.seat] = Player(COMPUTER.id, rival.name)
        duel.breeds[1 - options.seat] = check_breed(options.computer_breed, default=rival.breed)
        duel.level = nearest_level(f"rung{options.rung}")
        duel.rung, duel.is_practice = options.rung, options.computer_breed is not None
    clock = options.clock
    if options.days:
        if clock or duel.level:
            reason = "`days` is for a duel between people, in place of a `clock`."
            raise Refusal(Code.INVALID_OPTIONS, reason)
        duel.days = options.days
    elif clock is UNSET:
        clock = USUAL_CLOCK if options.opponent == "human" else None
    if clock:
        set_clock(duel, clock)
    return duel


def _for_playing_alone(options: DuelOptions, given: Mapping[str, object]) -> DuelOptions:
    """Returns the options with what a rung or a puzzle implies, and refuses any other."""
    implied: dict[str, object] = {"rules": "fuse", "opponent": "computer", "shot": "lane"}
    if options.puzzle:
        implied |= {"seat": 0, "clock": None, "computer_breed": None, "rung": None}
    for name, value in (implied | {"level": None, "days": None}).items():
        if given.get(name) not in (None, value):
            kind = "A puzzle" if options.puzzle else "A rung of the ladder"
            raise Refusal(Code.INVALID_OPTIONS, f"{kind} has its own `{name}`. Leave that out.")
    return msgspec.structs.replace(options, **implied)


def _shipped(number: int | Literal["today"]) -> SavedPuzzle:
    if number == "today":  # which is known once the player joins, since a set-up has no clock
        return msgspec.structs.replace(_shipped(1), number=_TODAY)
    if number > puzzles.count():
        raise Refusal(Code.INVALID_OPTIONS, f"The puzzles go from 1 to {puzzles.count()}.")
    return SavedPuzzle(number, *puzzles.puzzle(number))


def set_up_puzzle(puzzle: SavedPuzzle, public: bool = False) -> SavedDuel:
    return SavedDuel(
        rules=puzzle.start.rules,
        shot=puzzle.start.shot,
        public=public,
        seats=[None, COMPUTER],
        breeds=[chicken.breed for chicken in puzzle.start.chickens],
        first_seat=0,
        level="hard",
        puzzle=puzzle,
    )


def day_of(date: float) -> int:
    return int(date // 86_400)


def take_breed(duel: SavedDuel, seat: int, breed: str | None, date: float) -> None:
    """Gives a player who joins their chicken: the one that they ask for, or their puzzle's."""
    if puzzle := duel.puzzle:
        day = day_of(date)
        if puzzle.number in (_TODAY, today := puzzles.daily(day)):
            puzzle = SavedPuzzle(today, *puzzles.puzzle(today), day)
        elif puzzle.day != day - 1:  # whoever was at it before midnight may keep trying
            puzzle = msgspec.structs.replace(puzzle, day=None)
        duel.puzzle, duel.breeds = puzzle, [chicken.breed for chicken in puzzle.start.chickens]
    elif breed or not duel.follows:  # a rematch's seat has its breed already
        duel.breeds[seat] = check_breed(breed)


def set_up_match(rules: str, first: Player, breed: str) -> bytes:
    """Returns a rated duel with its first seat taken. Anybody may watch it."""
    duel = SavedDuel(
        rules=rules,
        shot=None,
        public=True,
        seats=[first, None],
        breeds=[breed, "plain"],
        first_seat=0,
        rated=True,
    )
    set_clock(duel, USUAL_CLOCK)
    return msgspec.msgpack.encode(duel)


def load_game(duel: SavedDuel, kind: type[Game]) -> Game:
    if duel.is_refereed:
        saved = duel.report.game if duel.report else duel.game
        return ReportedGame.of(saved or Game(rules=duel.rules, shot=duel.shot).save(), duel.report)
    if saved := duel.game or (duel.puzzle.start if duel.puzzle else None):
        return kind.restore(saved)
    game = kind(*(BREEDS[key]() for key in duel.breeds), rules=duel.rules, shot=duel.shot)
    if duel.has_opening and not duel.opening and all(duel.seats):
        duel.take_opening(opening([game], Random(duel.seed)))
    for turn in duel.opening:
        game.play(BY_LETTER[turn])
    return game


def set_clock(duel: SavedDuel, clock: TimeControl) -> None:
    duel.initial, duel.increment = clock.initial, clock.increment
    duel.seconds_left = [clock.initial] * 2


def check_rules(rules: str) -> str:
    if rules not in RULE_SETS:
        raise _unknown("rule set", rules, list(RULE_SETS))
    return rules


def check_breed(breed: str | None, default: str = "plain") -> str:
    """Returns the key under which the breed is stored."""
    if (key := offered_breeds.key_of(default if breed is None else breed)) is None:
        raise _unknown(
            "breed", breed or "", [info.name for info in offered_breeds.infos("classic")]
        )
    return key


def _unknown(what: str, name: str, choices: list[str]) -> Refusal:
    return Refusal(
        Code.INVALID_OPTIONS,
        f"There is no {what} {quoted(name)}. Choose from {', '.join(choices)}.",
    )
