"""One game of a match, from its seed to its record."""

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
from fowlplay_server.duel.arena.openings import opening
from fowlplay_server.duel.arena.sides import Side, bot_for
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.limits import Limits
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.setup import SavedDuel
from fowlplay_server.rooms.room import COMPUTER, Player


class Terms(NamedTuple):
    """What all the games of a run have in common."""

    rules: str
    shot: Shot | None
    seed: int
    positions: int | None


class Bout(NamedTuple):
    """Games 2n and 2n + 1 have one opening. Side 0 acts first in the even one."""

    terms: Terms
    sides: tuple[Side, Side]  # both with a breed
    number: int

    def side_in(self, seat: int) -> int:
        return (seat + self.number) % 2


class Record(NamedTuple):
    winner: int | None  # a side, not a seat
    first: int  # the side that acted first
    reason: str
    rounds: int
    shot_damage: int
    damage: int


def schedule(
    terms: Terms, sides: tuple[Side, Side], games: int, breeds: Sequence[str], shuffled: bool
) -> Iterator[Bout]:
    """A side with no breed of its own takes the next of `breeds` for each opening."""
    dice = random.Random(f"{terms.seed}/breeds")
    for pair in range(games // 2):
        breed = dice.choice(breeds) if shuffled else breeds[pair % len(breeds)]
        one, other = (Side(side.player, side.breed or breed) for side in sides)
        for number in (2 * pair, 2 * pair + 1):
            yield Bout(terms, (one, other), number)


def start(bout: Bout) -> Game:
    """The game as its opening leaves it."""
    terms, breeds = bout.terms, [side.breed or "plain" for side in bout.sides]
    games = [
        Game(BREEDS[first](), BREEDS[second](), rules=terms.rules, shot=terms.shot)
        for first, second in (breeds, breeds[::-1])
    ]
    game = games[bout.side_in(0)]
    for action in opening(games, random.Random(f"{terms.seed}/{breeds}/{bout.number // 2}")):
        game.play(action)
    return game


def play(bout: Bout) -> Record | BotError:
    """A bot's failure is returned, so that it comes back whole from another process."""
    try:
        with redirect_stdout(sys.stderr):  # what a bot prints is no part of the results
            return _play(bout)
    except BotError as error:
        return error


def _play(bout: Bout) -> Record:
    game = start(bout)
    for side, (player, _) in enumerate(bout.sides):
        if isinstance(player, Path):
            bot_for(player, side)
    random.seed(f"{bout.terms.seed}/{bout.number}")  # a bot's dice are part of the match
    seed = random.getrandbits(32)
    shot_damage = damage = 0
    while not game.result:
        hp = [chicken.hp for chicken in game.chickens]
        for event in game.play(_choice(bout, game, seed)):
            if isinstance(event, Hit | Idled | Healed):
                lost, hp[event.seat] = max(0, hp[event.seat] - event.hp), event.hp
                damage += lost
                shot_damage += lost if isinstance(event, Hit) else 0
    seat, reason = game.result.winner, game.result.reason
    winner = None if seat is None else bout.side_in(seat)
    return Record(winner, bout.side_in(0), reason, (game.ply + 1) // 2, shot_damage, damage)


def _choice(bout: Bout, game: Game, seed: int) -> TurnAction:
    side = bout.side_in(game.turn)
    player = bout.sides[side].player
    if isinstance(player, Path):
        return bot_for(player, side).choose(_as_on_the_wire(bout, game))
    return choose(game.save(), player, seed, seconds=inf, positions=bout.terms.positions)


def _as_on_the_wire(bout: Bout, game: Game) -> DuelState:
    """Asks a real room, so that a bot sees here just what it would see on a server."""
    players = [bout.sides[bout.side_in(seat)].player for seat in (0, 1)]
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
