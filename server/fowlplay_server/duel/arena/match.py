"""Schedules the games of a match, and plays one of them from its seed."""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from math import inf
from pathlib import Path
from typing import NamedTuple

import msgspec

from fowlplay_protocol.bots import BotError
from fowlplay_protocol.duel import DuelState, Shot, TurnAction
from fowlplay_protocol.events import Healed, Hit, Idled
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.arena.contestants import Contestant, bot_for, load_bots
from fowlplay_server.duel.arena.openings import opening
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.setup import SavedDuel
from fowlplay_server.limits import Limits
from fowlplay_server.player import COMPUTER, Player


class Settings(NamedTuple):
    """The settings that all the games of a run share."""

    rules: str
    shot: Shot | None
    seed: int
    positions: int | None


class GameSpec(NamedTuple):
    """One game to play. Games 2n and 2n + 1 share an opening, and side 0 acts first in game 2n."""

    settings: Settings
    sides: tuple[Contestant, Contestant]  # both with a breed
    number: int

    def side_in(self, seat: int) -> int:
        return (seat + self.number) % 2


class GameResult(NamedTuple):
    winner: int | None  # a side, not a seat
    first: int  # the side that acted first
    reason: str
    rounds: int
    shot_damage: int
    damage: int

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
        one, other = (Contestant(side.player, side.breed or breed) for side in sides)
        for number in (2 * pair, 2 * pair + 1):
            yield GameSpec(settings, (one, other), number)


def start(spec: GameSpec) -> Game:
    """Returns the game after its random opening."""
    settings, breeds = spec.settings, [side.breed or "plain" for side in spec.sides]
    games = [
        Game(BREEDS[first](), BREEDS[second](), rules=settings.rules, shot=settings.shot)
        for first, second in (breeds, breeds[::-1])
    ]
    game = games[spec.side_in(0)]
    for action in opening(games, random.Random(f"{settings.seed}/{breeds}/{spec.number // 2}")):
        game.play(action)
    return game


def play(spec: GameSpec) -> GameResult | BotError:
    """Plays the game. A bot's error is returned, so that it survives the trip from a worker."""
    try:
        with redirect_stdout(sys.stderr):  # what a bot prints is not part of the results
            return _play(spec)
    except BotError as error:
        return error


def _play(spec: GameSpec) -> GameResult:
    game = start(spec)
    load_bots(spec.sides)  # before the seed is set, because loading changes it
    random.seed(f"{spec.settings.seed}/{spec.number}")  # makes a bot that uses `random` repeatable
    seed = random.getrandbits(32)
    shot_damage = damage = 0
    while not game.result:
        hp = [chicken.hp for chicken in game.chickens]
        for event in game.play(_choice(spec, game, seed)):
            if isinstance(event, Hit | Idled | Healed):
                lost, hp[event.seat] = max(0, hp[event.seat] - event.hp), event.hp
                damage += lost
                shot_damage += lost if isinstance(event, Hit) else 0
    seat, reason = game.result.winner, game.result.reason
    winner = None if seat is None else spec.side_in(seat)
    return GameResult(winner, spec.side_in(0), reason, (game.ply + 1) // 2, shot_damage, damage)


def _choice(spec: GameSpec, game: Game, seed: int) -> TurnAction:
    side = spec.side_in(game.turn)
    player = spec.sides[side].player
    if isinstance(player, Path):
        return bot_for(player, side).choose(_state_for_bot(spec, game))
    return choose(game.save(), player, seed, seconds=inf, positions=spec.settings.positions)


def _state_for_bot(spec: GameSpec, game: Game) -> DuelState:
    """Builds the state with a real room, so that a bot sees what it would see on a server."""
    players = [spec.sides[spec.side_in(seat)].player for seat in (0, 1)]
    duel = SavedDuel(
        rules=game.rules,
        shot=game.shot,
        public=False,
        seats=[Player(str(p), p.stem) if isinstance(p, Path) else COMPUTER for p in players],
        breeds=[chicken.breed for chicken in game.chickens],
        first_seat=0,
        level=next((player for player in players if not isinstance(player, Path)), None),
        game=game.save(),
    )
    return DuelRoom(msgspec.msgpack.encode(duel), 0, Limits(), now=0).view(now=0)
