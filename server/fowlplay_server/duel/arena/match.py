"""Schedules the games of a match, and plays one of them from its seed."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import lru_cache, partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from fowlplay_protocol.bots import BotError
from fowlplay_protocol.duel import DuelState, Result, Shot, TurnAction
from fowlplay_protocol.events import Healed, Hit, Idled
from fowlplay_protocol.programs import Crashed, Fault
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.duel import BREEDS, Game, referee
from fowlplay_server.duel.arena import replays
from fowlplay_server.duel.arena.contestants import (
    BREED_PROGRAMS,
    Contestant,
    bot_for,
    breed_name,
    load_bots,
)
from fowlplay_server.duel.arena.time_limit import OutOfTime, within
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.ladder import nearest_level
from fowlplay_server.duel.openings import opening
from fowlplay_server.player import COMPUTER, Player


class Settings(NamedTuple):
    """The settings that all the games of a run share."""

    rules: str
    shot: Shot | None
    seed: int
    positions: int | None
    turn_seconds: float = 0  # for a bot; 0 is no limit
    sandbox: bool = False  # a crash then loses its game, and does not stop the run


class GameSpec(NamedTuple):
    """One game to play. Games 2n and 2n + 1 share an opening, and side 0 acts first in game 2n."""

    settings: Settings
    sides: tuple[Contestant, Contestant]  # both with a breed
    number: int
    replay: Path | None = None  # where to save it. The verdict of side 0 is added to the name
    quiet: bool = False  # what sandboxed code prints, and its crashes, are not shown

    def side_in(self, seat: int) -> int:
        return (seat + self.number) % 2

    @property
    def seats(self) -> list[Contestant]:
        return [self.sides[self.side_in(seat)] for seat in (0, 1)]


class GameResult(NamedTuple):
    winner: int | None  # a side, not a seat
    first: int  # the side that acted first
    reason: str
    rounds: int
    shot_damage: int
    damage: int
    first_hit: int | None = None  # its round
    fault: Fault | None = None  # of the side that lost by a crash

    def points(self, side: int) -> float:
        return 0.5 if self.winner is None else float(self.winner == side)


def schedule(
    settings: Settings,
    sides: tuple[Contestant, Contestant],
    games: int,
    breeds: Sequence[str],
    shuffled: bool,
) -> Iterator[GameSpec]:
    """Yields the games. A side with no breed takes the next of `breeds` for each opening."""
    rng = random.Random(f"{settings.seed}/breeds")
    for pair in range(games // 2):
        breed = rng.choice(breeds) if shuffled else breeds[pair % len(breeds)]
        one, other = (side.with_breed(breed) for side in sides)
        for number in (2 * pair, 2 * pair + 1):
            yield GameSpec(settings, (one, other), number)


def new_game(spec: GameSpec) -> Game:
    return _new_game(spec.settings, [side.breed or "plain" for side in spec.seats])


def _new_game(settings: Settings, breeds: Sequence[str]) -> Game:
    return Game(*(BREEDS[key]() for key in breeds), rules=settings.rules, shot=settings.shot)


def opening_of(spec: GameSpec) -> tuple[TurnAction, ...]:
    breeds = [side.breed or "plain" for side in spec.sides]
    return _opening(spec.settings, spec.number // 2, *breeds)


@lru_cache(maxsize=1024)  # since a whole class plays the same ones against each level
def _opening(settings: Settings, pair: int, *breeds: str) -> tuple[TurnAction, ...]:
    games = [_new_game(settings, breeds), _new_game(settings, breeds[::-1])]
    return opening(games, random.Random(f"{settings.seed}/{list(map(breed_name, breeds))}/{pair}"))


def play(spec: GameSpec) -> GameResult | BotError:
    """Plays the game. A bot's error is returned, so that it survives the trip from a worker."""
    try:
        with redirect_stdout(sys.stderr):  # what a bot prints is not part of the results
            return _play(spec)
    except BotError as error:
        return error


def _play(spec: GameSpec) -> GameResult:
    game, first_turns = new_game(spec), opening_of(spec)
    load_bots(spec.sides)  # before the seed is set, because loading changes it
    random.seed(f"{spec.settings.seed}/{spec.number}")  # makes a bot that uses `random` repeatable
    seed = random.getrandbits(32)
    players = [_player(spec, seat, seed) for seat in (0, 1)]
    shot_damage = damage = 0
    first_hit = fault = None
    actions = []
    while not game.result:
        try:
            action = (
                first_turns[game.ply] if game.ply < len(first_turns) else players[game.turn](game)
            )
        except OutOfTime:
            who, seconds = spec.seats[game.turn].name, spec.settings.turn_seconds
            print(f"{who} loses game {spec.number + 1}: a turn took over {seconds:g} s.")
            game.result = Result(1 - game.turn, "timeout")
            break
        except Crashed as crash:
            game.result, fault = Result(1 - game.turn, "crashed"), crash.fault
            break
        actions.append(action)
        hp = [chicken.hp for chicken in game.chickens]
        events, outputs = referee.play(game, action)
        for output in outputs:
            _show(spec, output.text)
            fault = fault or output.fault
        for event in events:
            if isinstance(event, Hit | Idled | Healed):
                lost, hp[event.seat] = max(0, hp[event.seat] - event.hp), event.hp
                damage += lost
                shot_damage += lost if isinstance(event, Hit) else 0
            if isinstance(event, Hit):
                first_hit = first_hit or (game.ply + 1) // 2
    if fault and not spec.settings.sandbox:
        raise BotError(fault.traceback or str(fault))
    if fault:
        who = spec.seats[1 - (game.result.winner or 0)].name
        _show(spec, f"{who} crashed in game {spec.number + 1}: {fault}\n")
    seat, reason = game.result.winner, game.result.reason
    winner = None if seat is None else spec.side_in(seat)
    if spec.replay:
        verdict = {0: "won", 1: "lost", None: "drawn"}[winner]
        path = spec.replay.with_name(f"{spec.replay.name}-{verdict}.json")
        names = [side.name for side in spec.seats]
        replays.save(path, new_game(spec), names, actions, game.result)
    rounds = (game.ply + 1) // 2
    return GameResult(
        winner, spec.side_in(0), reason, rounds, shot_damage, damage, first_hit, fault
    )


def _player(spec: GameSpec, seat: int, seed: int) -> Callable[[Game], TurnAction]:
    """Returns what chooses that seat's actions in this game."""
    player, settings = spec.seats[seat].player, spec.settings
    if isinstance(player, str):
        return lambda game: choose(
            game.save(), player, seed, seconds=inf, positions=settings.positions
        )
    if isinstance(player, Path):
        native = bot_for(player, spec.side_in(seat))
        return lambda game: within(
            settings.turn_seconds, partial(native.choose, _state_for_bot(spec, game))
        )
    own, rivals = (BREED_PROGRAMS.get(spec.seats[each].breed or "") for each in (seat, 1 - seat))
    bot = SandboxedBot(player.program, f"{seed}/{seat}", rivals, own)

    def choose_in_sandbox(game: Game) -> TurnAction:
        try:
            return bot.choose(_state_for_bot(spec, game))
        finally:
            _show(spec, bot.take_output())

    return choose_in_sandbox


def _show(spec: GameSpec, text: str) -> None:
    if not spec.quiet:
        print(text, end="", flush=True)


def _state_for_bot(spec: GameSpec, game: Game) -> DuelState:
    seats = [
        COMPUTER if isinstance(side.player, str) else Player(f"seat {seat}", side.name)
        for seat, side in enumerate(spec.seats)
    ]
    level = next((side.player for side in spec.seats if isinstance(side.player, str)), None)
    return replays.view(game, seats, nearest_level(level) if level else None)
